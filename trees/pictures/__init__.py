"""A tree as a picture: one scene, and a file for each way to write it."""
