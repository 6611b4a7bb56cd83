"""A tree as a rule for walking it, and the walks that need no recursion."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

SIGNS = (-1, 1)
MAX_NODES = 500_000


class Unfolding(NamedTuple):
    """Nodes are hashable states. Paths that reach the same state on the same level share their subtree."""

    depth: int
    root: Hashable
    point: Callable[[Any], Any]
    child: Callable[[Any, int], Hashable]

    def levels(self) -> Iterator[list[Hashable]]:
        """The distinct states of each level, from the root down."""
        nodes, seen = [self.root], 0
        for level in range(self.depth):
            if level:
                nodes = list(dict.fromkeys(self.child(node, sign) for node in nodes for sign in SIGNS))
            seen += len(nodes)
            if seen > MAX_NODES:
                raise ValueError(
                    f"This tree has more than {MAX_NODES:,} nodes by level {level}, too many to list. "
                    "Walk the paths that you need with tree.path(signs)."
                )
            yield nodes

    def listed(self) -> list[list[tuple[Any, ...]]]:
        """For each level, each node's point and the places of its children in the next level."""
        levels = list(self.levels())
        places = [{node: place for place, node in enumerate(nodes)} for nodes in (*levels[1:], ())]
        return [
            [(self.point(node), *(below[self.child(node, sign)] for sign in SIGNS if below)) for node in nodes]
            for nodes, below in zip(levels, places, strict=False)
        ]

    def paths(self) -> Iterator[tuple[tuple[Any, ...], tuple[int, ...]]]:
        """The points and the signs of each of the 2^depth paths."""
        stack: list[tuple[Hashable, tuple[Any, ...], tuple[int, ...]]] = [(self.root, (), ())]
        while stack:
            node, points, signs = stack.pop()
            if len(signs) == self.depth:
                yield points, signs
                continue
            points = (*points, self.point(node))
            for sign in reversed(SIGNS):
                stack.append((self.child(node, sign) if len(points) < self.depth else None, points, (*signs, sign)))
