"""All that a referee has to trust. It imports only the standard library: read rules.py, sides.py and claims.py."""
