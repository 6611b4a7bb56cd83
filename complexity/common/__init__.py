"""Numbers, argument checks, wording and safe writes that every part shares."""
