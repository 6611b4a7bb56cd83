"""Proofs that others can check: the code that writes them, and a verifier that never imports the solver."""
