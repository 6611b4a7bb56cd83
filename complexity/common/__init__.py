"""Numbers, argument checks and wording that every part shares."""
