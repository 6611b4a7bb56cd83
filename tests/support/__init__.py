"""Random cases, and the definitions written out with no help from the solvers."""
