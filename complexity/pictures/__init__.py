"""Results as pictures: plots, and views for a notebook."""
