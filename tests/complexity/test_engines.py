"""Every fast engine against the plain one, at the start and in states off the optimal tree."""

import math
import random
from fractions import Fraction

import pytest

from complexity import FunctionClass, betting_game, families, mistake_game, of_best_loss, prediction_game
from complexity.budget import Meter
from complexity.dimensions.littlestone import LittlestoneEngine
from complexity.games.game import STOP
from complexity.phi.forms import REGRET, as_form
from complexity.solver.cost_table import CostTable, as_regret
from complexity.solver.greedy import GreedyEngine
from complexity.solver.layers import LayersEngine
from complexity.solver.plain import PlainEngine
from complexity.solver.problem import Problem
from complexity.solver.search import SearchEngine
from complexity.solver.two_valued import TwoValued, volume_bound
from tests.support.cases import noise, random_class


def problem_of(game, phi=REGRET, **options):
    return Problem(game, as_form(phi).fold(game), **options)


def two_valued(game):
    return TwoValued.of(CostTable.of(problem_of(game)))


def assert_agrees_with_plain(engine, seed):
    rng, game, plain = random.Random(seed), engine.problem.game, PlainEngine(engine.problem, Meter())
    for _ in range(3):
        ours, theirs = engine.start, plain.start
        for _ in range(6 if game.n is None else game.n):
            assert engine.value(ours) == plain.value(theirs)
            if (best := engine.best_point(ours)) is not STOP:
                assert engine.problem.worth(plain.values_after(theirs, best)) == plain.value(theirs)
            x = rng.choice(list(game.points(theirs[0])))
            y = rng.choice(game.outcomes(theirs[0], x))
            ours, theirs = engine.step(ours, x, y), plain.step(theirs, x, y)
        assert engine.value(ours) == plain.value(theirs)


@pytest.mark.parametrize("seed", range(60))
def test_the_compiled_search(seed):
    F = random_class(seed, (3, 14), (3, 5), [(-1, 1), (0, 1)][seed % 2])
    game = [betting_game, prediction_game][seed % 3 == 0](F, 1 + seed % 8)
    assert_agrees_with_plain(SearchEngine(two_valued(game), Meter()), seed)


@pytest.mark.parametrize("size", [63, 64, 65, 130, 300])
def test_the_compiled_search_with_many_functions(size):
    rng = random.Random(size)
    # Few ones in a row keep the class from shattering a tree, which would end the search at once.
    masks = rng.sample([mask for mask in range(1 << 13) if mask.bit_count() <= (2 if size < 90 else 3)], size)
    F = FunctionClass([[mask >> x & 1 for x in range(13)] for mask in masks])
    shape = two_valued(prediction_game(F, 4))
    assert_agrees_with_plain(SearchEngine(shape, Meter()), size)


@pytest.mark.parametrize("seed", range(25))
def test_the_search_and_the_layers_agree_on_longer_games(seed):
    shape = two_valued(betting_game(random_class(seed, (4, 6), (4, 6)), 12 + seed % 7))
    search, layers = SearchEngine(shape, Meter()), LayersEngine(shape.table, Meter())
    assert search.value(search.start) == layers.value(layers.start)


def test_the_search_at_its_longest_horizon():
    shape = two_valued(betting_game(families.thresholds(2), 55))
    search, layers = SearchEngine(shape, Meter()), LayersEngine(shape.table, Meter())
    assert search.value(search.start) == layers.value(layers.start)


@pytest.mark.parametrize("seed", range(120))
def test_the_layers(seed):
    rng = random.Random(seed)
    F = rng.choice([families.experts(3), families.singletons(4), *[random_class(seed, (1, 5), (1, 3))] * 3])
    real = random_class(seed, (1, 4), (1, 3), (-2, Fraction(-1, 2), 0, 1))
    n = rng.randint(1, 5)
    game = rng.choice(
        [
            prediction_game(F, n),
            prediction_game(real, n, labels=(0, 1)),
            betting_game(rng.choice([F, real]), n, max_bet=rng.choice([None, Fraction(1, 3), 1])),
            prediction_game(real, n, loss=rng.choice(["hinge", "absolute", "linear"]), labels=(-1, 1)),
        ]
    )

    def erratic(best, t):
        return math.inf if seed % 3 == 0 and not noise(seed, best, below=5) else Fraction(noise(best, t, below=40), 7)

    phi = rng.choice([REGRET, of_best_loss(erratic, with_round=True)])
    problem = problem_of(game, phi, randomized=rng.random() < 0.7, anytime=rng.random() < 0.3)
    assert_agrees_with_plain(LayersEngine(CostTable.of(problem), Meter()), seed)


def test_the_layers_call_phi_only_on_losses_that_occur():
    game = prediction_game(FunctionClass([[-1], [1]]), 8)
    problem = problem_of(game, of_best_loss(lambda best: [5, 4, 6, 5, 7][best]))
    assert as_regret(problem) is problem
    assert_agrees_with_plain(LayersEngine(CostTable.of(problem), Meter()), 0)


@pytest.mark.parametrize("seed", range(40))
def test_the_littlestone_search(seed):
    H = random_class(seed, (1, 24), (1, 6), [(0, 1), (0, 1, 2)][seed % 2])
    problem = problem_of(mistake_game(H, [None, 2, 3][seed % 3]), 3, randomized=False)
    assert_agrees_with_plain(LittlestoneEngine(problem, Meter()), seed)


@pytest.mark.parametrize("seed", range(30))
def test_the_volume_bound_and_every_greedy_tree_bracket_the_value(seed):
    shape = two_valued(betting_game(random_class(seed, (4, 12), (3, 6)), 3 + seed % 7))
    exact = SearchEngine(shape, Meter())
    assert shape.value(exact.start, volume_bound(shape.n, [shape.size])) <= exact.value(exact.start)
    for keep, patience in [(2, 0), (3, 1), (5, 0), (5, 3)]:
        greedy = GreedyEngine(shape, Meter(), keep, patience)
        assert greedy.value(greedy.start) >= exact.value(exact.start)


def test_a_bound_that_is_nearly_regret_is_not_taken_for_it():
    game = prediction_game(families.thresholds(3), 6)
    assert as_regret(problem_of(game, of_best_loss(lambda best: best + 0.1))).fold.allowance == 0.1
    for f in (lambda best: best + (best == 3), lambda best: best * (1 + 1e-12) + 0.1):
        problem = problem_of(game, of_best_loss(f))
        assert as_regret(problem) is problem


def test_the_search_is_not_used_where_the_backup_is_not_a_mean():
    F = families.thresholds(3)
    assert two_valued(betting_game(F, 4, max_bet=1))
    assert not two_valued(betting_game(F, 4, max_bet=Fraction(99, 100)))
    assert not two_valued(prediction_game(families.thresholds(3, labels=(-2, 2)), 4, loss="hinge"))
    assert not TwoValued.of(CostTable.of(problem_of(prediction_game(F, 4), randomized=False)))
