"""Function classes: the table, the families and the files."""
