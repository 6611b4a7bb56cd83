import functools
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from adversary import MinimaxAdversary, play, worst_case
from complexity import (
    Budget,
    FunctionClass,
    families,
    halving_mistakes,
    littlestone_dimension,
    mistake_game,
    natarajan_dimension,
    opt,
    vc_dimension,
)
from complexity.classes.labels import labels_of
from learners import Halving, MinimaxLearner
from tests.support import definitions
from tests.support.cases import Always, Erratic, probabilities, random_class, table


@pytest.mark.parametrize(
    ("family", "first", "options", "values"),
    [
        (families.thresholds, 1, {}, "1 1 2 2 2 2 3 3"),
        (families.singletons, 2, {}, "1 1 1 1"),
        (families.intervals, 1, {}, "1 2 2 3 3 4 4 4 5 5"),
        (families.intervals, 1, {"randomized": True}, "1/2 1 11/8 27/16 63/32 139/64 303/128"),
        (families.rectangles, 8, {}, "9"),
        (families.rectangles, 10, {}, "10"),
        (families.conjunctions, 1, {}, "2 3 4 5 6"),
        (families.monotone, 5, {}, "10"),
        (families.cube_halfspaces, 1, {}, "2 3 6 9"),
        (families.orders, 1, {}, "0 1 2 4 6 9 11"),
        (families.parities, 1, {}, "1 2 3 4 5"),
        (lambda k: FunctionClass([[label] for label in range(k)]), 1, {"randomized": True}, "0 1/2 2/3 3/4 4/5"),
        (families.experts, 1, {"errors": 1}, "1 3 3 4 4"),
        (families.experts, 1, {"errors": 1, "randomized": True}, "1 7/4 67/32 19/8 165/64"),
        (families.experts, 1, {"errors": 2}, "2 5 5 6 6"),
        (families.experts, 1, {"randomized": True}, "0 1/2 3/4 1 9/8 5/4"),
    ],
)
def test_known_values_of_opt(family, first, options, values):
    for size, value in enumerate(values.split(), first):
        result = opt(family(size), **options)
        assert result.exact and result.value == Fraction(value)
        assert type(result.value) is (Fraction if options.get("randomized") else int)


@pytest.mark.parametrize("k", range(7))
def test_two_experts_with_k_errors(k):
    assert opt(families.experts(2), errors=k) == 2 * k + 1
    assert opt(families.experts(2), errors=k, randomized=True) == k + (k + Fraction(1, 2)) * math.comb(2 * k, k) / 4**k


def test_numpy_arguments_and_results_as_numbers():
    result = opt(families.experts(2), errors=np.int64(1), randomized=np.False_)
    assert (int(result), round(result), f"{result:d}") == (3, 3, "3")


def test_the_randomised_value_with_errors_is_reached_at_no_finite_n():
    values = [opt(families.experts(1), errors=1, randomized=True, n=n).value for n in (1, 2, 3, None)]
    assert values == [Fraction(1, 2), Fraction(3, 4), Fraction(7, 8), 1]


@pytest.mark.parametrize(
    ("H", "chain"),
    [
        (families.karate(labels=(0, 1)), (3, 4, 5, 4)),
        (families.thresholds(31, labels=(0, 1)), (1, 5, 5, 5)),
        (families.singletons(9, labels=(0, 1)), (1, 1, 1, 1)),
        (table("0000 0001 0010 0011 0100 1000 1011 1101"), (2, 2, 3, 2)),
        (table("0001 0110 1000 1001 1011 1100 1101 1110"), (2, 2, 3, 3)),
        (FunctionClass([[], []]), (0, 0, 0, 0)),
    ],
)
def test_known_chains(H, chain):
    assert (vc_dimension(H), opt(H), halving_mistakes(H), halving_mistakes(H, tie=1)) == chain


def test_the_worst_sequence_for_halving_can_need_rounds_that_it_gets_right():
    H = table("00001 00100 00101 01000 01100 01101 10101 11101 11111")

    def by_mistakes_alone(rows):
        splits = (definitions.parts_at(rows, x) for x in H.points)
        wrong = (parts[int(len(parts[1]) <= len(parts[0]))] for parts in splits if len(parts) > 1)
        return max((1 + by_mistakes_alone(part) for part in wrong), default=0)

    result = halving_mistakes(H)
    assert by_mistakes_alone(frozenset(H.rows)) == 2
    assert result == worst_case(mistake_game(H, None), Halving(H), phi=0) == 3 < len(result.xs)


def test_a_tree_is_shattered_by_its_paths_and_not_by_its_set_of_points():
    H = families.thresholds(7)
    tree = littlestone_dimension(H).tree
    assert tree.depth == 3 and definitions.is_shattered_tree(H, tree, (-1, 1))
    assert not definitions.is_shattered_set(H, tree.path([1, 1, 1]), [(-1, 1)] * 3)


@pytest.mark.parametrize("seed", range(80))
def test_the_chain_and_its_witnesses(seed):
    values = [(-1, 1), (-1, -1, 1), (0, 0, 0, 1), (0, 1, 2)][seed % 4]
    H = random_class(seed, (70, 200) if seed % 10 == 1 else (1, 30), (1, 5) if 2 in values else (2, 8), values)
    rows, labels = frozenset(H.rows), labels_of(H)
    shattered, optimum = natarajan_dimension(H), littlestone_dimension(H)
    assert shattered == definitions.natarajan(H) == len(shattered.points)
    assert definitions.is_shattered_set(H, shattered.points, shattered.labels)
    assert optimum == opt(H) == definitions.littlestone(rows)
    if len(labels) == 2:
        assert vc_dimension(H) == shattered
        assert optimum.tree.depth == optimum and definitions.is_shattered_tree(H, optimum.tree, labels)
    for tie in (None, labels[-1]):
        halving = halving_mistakes(H, tie=tie)
        assert halving == definitions.halving(rows, tie)
        assert halving == definitions.loss_on(mistake_game(H, None), Halving(H, tie=tie), halving.xs, halving.ys)
        assert shattered <= optimum <= halving <= math.log2(len(rows))


def by_definition(H, errors, randomized, n):
    labels = labels_of(H)

    @functools.cache
    def value(left, allowances):
        most = 0
        for x in H.points if left else ():
            after = (tuple(max(a - (v != y), -1) for a, v in zip(allowances, H.at(x), strict=True)) for y in labels)
            worths = sorted((value(left - 1, state) for state in after if max(state) >= 0), reverse=True)
            if randomized:
                most = max(most, *(Fraction(total + j, j + 1) for j, total in enumerate(itertools.accumulate(worths))))
            else:
                most = max(most, worths[0], *(worth + 1 for worth in worths[1:]))
        return most

    return value(n, (errors,) * len(H))


@pytest.mark.parametrize("seed", range(48))
def test_every_variant_of_opt_and_its_players(seed):
    H = random_class(seed, (1, 4), (1, 3), [(0, 1), (0, 1, 2)][seed % 2])
    errors, randomized, n = seed // 2 % 3, bool(seed // 6 % 2), [None, 1, 3, None][seed // 12]
    result, game = opt(H, errors=errors, randomized=randomized, n=n), mistake_game(H, n, errors=errors)
    if n is None:
        assert 0 <= result.value - by_definition(H, errors, randomized, 40) <= (1e-3 if randomized and errors else 0)
    else:
        assert result == by_definition(H, errors, randomized, n)
    assert worst_case(game, MinimaxLearner(result)) == result == MinimaxLearner(result).bound()
    labels = labels_of(H)
    predictions = probabilities(labels) if randomized and len(labels) > 1 else labels
    for learner in [MinimaxLearner(result), *map(Always, predictions), *(Erratic(i, predictions) for i in range(5))]:
        assert play(game, learner, MinimaxAdversary(result)).loss >= result.value


@pytest.mark.parametrize("seconds", [0, 0.005, 0.05])
def test_a_spent_budget_leaves_brackets_with_witnesses(seconds):
    H, budget = families.rectangles(10), Budget(seconds=seconds)
    shattered, optimum, halving = (
        vc_dimension(H, budget=budget),
        opt(H, budget=budget),
        halving_mistakes(H, budget=budget),
    )
    assert len(shattered.points) == shattered.lower <= 4 <= shattered.upper
    assert definitions.is_shattered_set(H, shattered.points, shattered.labels)
    assert optimum.tree.depth == optimum.lower <= 10 <= optimum.upper
    assert play(mistake_game(H, None), Halving(H), MinimaxAdversary(optimum)).loss >= optimum.lower
    assert definitions.loss_on(mistake_game(H, None), Halving(H), halving.xs, halving.ys) >= halving.lower
    assert halving.upper >= 10


def test_a_spent_budget_leaves_a_true_bracket_on_the_variants():
    result = opt(families.experts(3), errors=2, budget=Budget(seconds=0))
    assert result.lower <= 5 <= result.upper < math.inf and not result.exact


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: vc_dimension(FunctionClass([[0], [1], [2]])), "natarajan_dimension"),
        (lambda: opt(families.karate(), errors=-1), "errors"),
        (lambda: opt(families.karate(), n=0.5), "n must"),
        (lambda: halving_mistakes(families.karate(), tie=0), "tie must"),
        (lambda: opt([[1]]), "FunctionClass"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises((ValueError, TypeError), match=message):
        action()


def test_the_witness_wastes_no_round_while_there_are_some_to_spare():
    H = families.thresholds(3)
    tree = opt(H, randomized=True, n=6).tree
    assert len({tree[()], tree[-1], tree[1]}) == 3
