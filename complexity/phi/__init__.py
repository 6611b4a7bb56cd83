"""The forms of a bound Φ, the fold that each becomes, and formulas."""
