"""One question over a grid of inputs, into a file that survives being killed."""
