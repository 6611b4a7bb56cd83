"""A tree as a networkx graph."""

from collections.abc import Hashable
from typing import Any

from trees.unfolding import SIGNS, Unfolding


def to_graph(tree: Unfolding) -> Any:
    import networkx

    # Numbering subtrees from the leaves up, by their point and their children's numbers, merges the equal ones.
    subtrees: dict[tuple[int, Hashable, tuple[int, ...]], int] = {}
    below: dict[Hashable, int] = {}
    for level, nodes in reversed(list(enumerate(tree.levels()))):
        numbered = {}
        for node in nodes:
            children = tuple(below[tree.child(node, sign)] for sign in SIGNS) if below else ()
            numbered[node] = subtrees.setdefault((level, tree.point(node), children), len(subtrees))
        below = numbered

    graph = networkx.MultiDiGraph(depth=tree.depth)
    root = len(subtrees) - 1
    for (level, point, children), number in reversed(subtrees.items()):
        graph.add_node(root - number, point=point, level=level)
        for sign, child in zip(SIGNS, children, strict=False):
            graph.add_edge(root - number, root - child, key=sign, sign=sign)
    return graph
