"""Adversaries to pass to play."""
