"""Reading a class from a file: its bytes, a table of cells, the table's margins, and then its values."""
