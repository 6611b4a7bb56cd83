import copy
import itertools
import math
import random
from fractions import Fraction

import networkx
import numpy as np
import pytest
from scipy.optimize import linprog

from complexity import FunctionClass, families


def test_rows_arrays_functions_and_graphs_agree():
    rows = ((1, 1, -1), (1, 1, 1), (-1, 1, 1))
    functions = [lambda x, v=v: 1 if abs(x - v) <= 1 else -1 for v in range(3)]
    for F in (
        FunctionClass(rows),
        FunctionClass(np.array(rows, float)),
        FunctionClass.from_functions(functions, range(3)),
        FunctionClass.from_graph(networkx.path_graph(3)),
    ):
        assert (F.rows, F.points, F.at(2), len(F)) == (rows, (0, 1, 2), (-1, 1, 1), 3)
        assert all(type(value) is int for row in F.rows for value in row)
        assert copy.deepcopy(F) is F


@pytest.mark.parametrize("values", [(-1, 1), (Fraction(1, 2), 3, 0.1), range(-128, 128), range(300, 0, -1)])
def test_the_codes_spell_the_table(values):
    rows = (tuple(values), tuple(values[::-1]))
    F = FunctionClass(rows)
    assert F.values == tuple(sorted(values)) and F.rows == rows
    assert tuple(tuple(F.values[code] for code in row) for row in F.codes) == rows


@pytest.mark.parametrize("labels", [(-1, 1), (1, 0)])
@pytest.mark.parametrize(("family", "size"), [("thresholds", 0), ("singletons", 1), ("parities", 0), ("experts", 3)])
def test_a_family_holds_only_the_values_that_occur(family, size, labels):
    F = getattr(families, family)(size, labels=labels)
    columns = [F.at(x) for x in F.points]
    G = FunctionClass([[column[i] for column in columns] for i in range(len(F))], points=F.points)
    assert (F.values, F.rows, F.codes.tolist(), F.is_symmetric) == (G.values, G.rows, G.codes.tolist(), G.is_symmetric)


def test_equal_rows_stay_until_distinct():
    F = FunctionClass([[0, 0.5], [1, Fraction(1, 3)], [0, 0.5]], points="ab", names="xyz")
    assert len(F) == 3
    assert (F.distinct().rows, F.distinct().names, F.distinct().points) == (F.rows[:2], ("x", "y"), ("a", "b"))


def test_the_points_of_experts_are_not_listed():
    F, advice = families.experts(10_000), (1, -1) * 5000
    assert advice in F.points and advice[1:] not in F.points and (0,) * 10_000 not in F.points
    assert F.at(advice) == advice and next(iter(F.points)) == (-1,) * 10_000
    assert families.experts(2) == FunctionClass([[-1, -1, 1, 1], [-1, 1, -1, 1]], points=families.experts(2).points)
    with pytest.raises(ValueError, match="too large"):
        _ = F.rows


@pytest.mark.parametrize(
    ("family", "sizes"),
    [
        (families.thresholds, [1, 2, 3, 4, 5]),
        (families.intervals, [1, 2, 4, 7, 11]),
        (families.rectangles, [1, 2, 10, 37, 101]),
        (families.conjunctions, [2, 4, 10, 28, 82]),
        (families.parities, [1, 2, 4, 8, 16]),
        (families.monotone, [2, 3, 6, 20, 168, 7581]),
        (families.cube_halfspaces, [2, 4, 14, 104, 1882]),
        (families.orders, [1, 1, 2, 6, 24]),
    ],
)
def test_families_have_their_known_sizes(family, sizes):
    for size, count in enumerate(sizes):
        assert len(family(size)) == len(family(size).distinct()) == count


def test_families_take_labels():
    assert families.thresholds(2, labels=(0, 1)).rows == ((1, 1), (0, 1), (0, 0))
    assert families.singletons(2).rows == ((1, -1), (-1, 1))
    assert families.parities(2).at((1, 1)) == (-1, 1, 1, -1)


@pytest.mark.parametrize("seed", range(12))
def test_halfspaces_are_the_labellings_that_a_linear_program_separates(seed):
    rng, bias = random.Random(seed), bool(seed % 2)
    grid = [x for x in itertools.product(range(-1, 3), repeat=rng.randint(1, 3)) if any(x)]
    points = rng.sample(grid, min(len(grid), 6))
    vectors = np.array([(*x, int(bias)) for x in points])
    separable = {
        ys
        for ys in itertools.product((-1, 1), repeat=len(points))
        if linprog(0 * vectors[0], -vectors * np.array(ys)[:, None], [-1] * len(ys), bounds=(None, None)).success
    }
    assert sorted(families.halfspaces(points, bias=bias).rows) == sorted(separable)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: FunctionClass([]), "at least one function"),
        (lambda: FunctionClass([[1, 1], [1]]), "ragged: row 1"),
        (lambda: FunctionClass([[1, math.nan]]), "row 0, column 1 .* NaN"),
        (lambda: FunctionClass([[1, math.inf]]), "finite"),
        (lambda: FunctionClass([[1, "y"]]), "must be a number"),
        (lambda: FunctionClass([[[1]]]), "must be a number"),
        (lambda: FunctionClass(np.ma.masked_equal([[1, 9]], 9)), "must be a number"),
        (lambda: FunctionClass([1, -1]), "Row 0"),
        (lambda: FunctionClass("class.csv"), "read_class"),
        (lambda: FunctionClass([[1, 1]], points="aa"), "twice"),
        (lambda: FunctionClass([[1, 1]], points="a"), "points has 1"),
        (lambda: FunctionClass([[1]], points=[[0]]), "hashable"),
        (lambda: FunctionClass([[1]], names="ab"), "names has 2"),
        (lambda: FunctionClass([[1]]).at(1), "1 is not a point"),
        (lambda: FunctionClass.from_functions([lambda x: 1 / x], [0]), "Function 0 raised ZeroDivisionError"),
        (lambda: families.experts(2).at((0, 1)), "not a point"),
        (lambda: families.experts(0), "at least 1"),
        (lambda: families.thresholds(2.5), "whole number"),
        (lambda: families.thresholds(2, labels=(1, 1)), "different"),
        (lambda: families.orders(10**9), "at most"),
        (lambda: families.halfspaces([(0, 0)], bias=False), "origin"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises((ValueError, TypeError), match=message):
        action()
