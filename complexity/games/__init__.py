"""The rules: one file for each game, the losses, and restrictions on the adversary."""
