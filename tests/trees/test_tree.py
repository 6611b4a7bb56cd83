import copy
import itertools
import math
from fractions import Fraction

import networkx
import pytest

from trees import Tree


def binary_search(depth):
    return Tree.from_function(lambda signs: sum(s * 2 ** (depth - 2 - t) for t, s in enumerate(signs)), depth)


def test_points_depend_on_the_earlier_signs():
    tree = binary_search(3)
    assert (tree.depth, tree[()], tree[1], tree[1, -1], tree[[-1, -1]]) == (3, 0, 2, 1, -3)
    assert tree.path([1, -1, 1]) == tree.path([1, -1, -1]) == (0, 2, 1)


def test_mirror_and_map():
    tree = binary_search(4)
    assert tree.mirror() == tree.map(lambda x: -x) != tree
    assert tree.mirror().mirror() == tree
    assert hash(tree.mirror().mirror()) == hash(tree)


def test_expectation_is_the_exact_mean():
    tree = binary_search(4)

    def phi(points, signs):
        return Fraction(abs(sum(p * s for p, s in zip(points, signs, strict=True))), 3)

    paths = list(itertools.product((-1, 1), repeat=4))
    assert tree.expectation(phi) == sum(phi(tree.path(signs), signs) for signs in paths) / 16
    assert isinstance(tree.expectation(lambda points, signs: 2.0), Fraction)
    assert isinstance(tree.expectation(lambda points, signs: math.exp(40)), float)
    assert tree.expectation(lambda points, signs: 0.25) == 0.25
    assert tree.expectation(lambda points, signs: math.inf if min(signs) > 0 else 0) == math.inf


def test_export_shares_equal_subtrees_and_keeps_every_path():
    tree = Tree.from_function(sum, 6)
    graph = tree.to_networkx()
    assert len(graph) == 21 and networkx.is_directed_acyclic_graph(graph)
    for signs in itertools.product((-1, 1), repeat=5):
        node = 0
        for sign in signs:
            (node,) = (child for _, child, edge in graph.out_edges(node, data="sign") if edge == sign)
        assert graph.nodes[node] == {"point": tree[signs], "level": 5}


def test_depth_2000():
    tree = Tree.constant(range(2000))
    assert tree.mirror().path([1] * 2000) == tuple(range(2000))
    assert len(tree.to_networkx()) == 2000
    assert tree == tree.mirror() and copy.deepcopy(tree) is tree
    assert Tree.from_function(len, 2000)[[1] * 1999] == 1999
    assert "1996 more levels" in str(tree)
    with pytest.raises(ValueError, match="2\\^2000 paths"):
        tree.expectation(lambda points, signs: 0)


def test_drawing():
    assert str(binary_search(2)).splitlines() == ["0", "├─ -1: -1", "└─ +1: 1"]
    assert "\x1b" not in str(Tree.constant(["\x1b[2J"]))


def test_the_empty_tree():
    tree = Tree.constant([])
    assert (tree.depth, tree.path([]), len(tree.to_networkx())) == (0, (), 0)
    assert tree.expectation(lambda points, signs: 7) == 7


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: binary_search(2)[1, 1], IndexError, "depth 2"),
        (lambda: binary_search(2)[0], ValueError, "-1 or 1"),
        (lambda: binary_search(2).path([1]), ValueError, "each of the 2 levels"),
        (lambda: Tree.from_function(len, -1), ValueError, "depth"),
        (lambda: Tree.constant([[1]]), TypeError, "hashable"),
        (lambda: list(binary_search(2)), TypeError, "path"),
        (lambda: binary_search(2).expectation(lambda points, signs: None), ValueError, "number"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()
