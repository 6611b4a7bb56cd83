"""The treegame command: one file for each subcommand, and the options and output that they share."""
