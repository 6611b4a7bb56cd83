"""X-valued trees: the point of round t depends on the earlier signs only."""

from trees.tree import Tree

__all__ = ["Tree"]
