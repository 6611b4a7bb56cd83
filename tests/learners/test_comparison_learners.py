import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from adversary import RandomAdversary, assert_bound, check_learner, play, worst_case
from complexity import FunctionClass, families, hedge_game, mistake_game, prediction_game
from learners import (
    AdaHedge,
    ExponentialWeights,
    FollowTheLeader,
    Hedge,
    OnlineGradientDescent,
    Perceptron,
    RandomizedWeightedMajority,
)
from tests.support.definitions import predictions_along, worst_excess

HALF = Fraction(1, 2)
POINTS = [(1, 0), (HALF, -1)]
LINEAR = FunctionClass([[a * u + b * v for u, v in POINTS] for a, b in [(1, 0), (0, 1), (-HALF, HALF)]], points=POINTS)
CHANCES = FunctionClass([[0, HALF], [1, Fraction(1, 4)], [HALF, 1]])
H = families.thresholds(2)

CASES = [
    *((hedge_game(N, n), learner) for N, n in [(1, 3), (2, 4)] for learner in (FollowTheLeader(N), AdaHedge(N))),
    *((hedge_game(3, 2, losses=(0, HALF, 1)), learner) for learner in (FollowTheLeader(3), Hedge(3, 1), AdaHedge(3))),
    *((prediction_game(H, 4, loss=loss), ExponentialWeights(H, 0.7, loss=loss)) for loss in ("zero_one", "square")),
    (prediction_game(CHANCES, 4, loss="log"), ExponentialWeights(CHANCES, 1, loss="log")),
    *(
        (prediction_game(LINEAR, 4, loss=loss, labels=(-1, 1)), OnlineGradientDescent(0.4, 1, loss=loss))
        for loss in ("linear", "absolute", "hinge", "square")
    ),
    (prediction_game(FunctionClass([[1, -1, 1]], points=[(1, 0), (1, 2), (2, -1)]), 3), Perceptron()),
]


@pytest.mark.parametrize(("game", "learner"), CASES)
def test_each_keeps_the_protocol_and_its_bound(game, learner):
    check_learner(learner, game)
    assert_bound(game, learner, learner.bound(), anytime=True)
    excess = worst_case(game, learner, phi=learner.bound()).value
    assert -math.inf < excess == pytest.approx(worst_excess(game, learner, learner.bound()), abs=1e-9)


def test_the_bounds_are_the_published_ones():
    game, ys = hedge_game(2, 4), [(1, 0), (0, 1), (1, 0), (1, 1)]
    bounds = [game.evaluate(each.bound(), [None] * 4, ys) for each in (FollowTheLeader(2), Hedge(2, 2), AdaHedge(2))]
    ln_2 = math.log(2)
    assert bounds == pytest.approx([2 + 3, 2 + ln_2 / 2 + 1, 2 + 2 * math.sqrt(ln_2) + 16 / 3 * ln_2 + 2])
    game, descent = (
        prediction_game(LINEAR, 1, loss="absolute", labels=(1,)),
        OnlineGradientDescent(2, 3, loss="absolute"),
    )
    assert game.evaluate(descent.bound(), POINTS[1:], [1]) == pytest.approx(1 / 2 + 9 / 4 + 5 / 4)
    game = prediction_game(H, 1, loss="square")
    assert game.evaluate(ExponentialWeights(H, 2, loss="square").bound(), [0], [1]) == pytest.approx(
        math.log(3) / 2 + 4
    )


def test_exponential_weights_under_0_1_loss_is_rwma():
    game = prediction_game(H, 30)
    one, other = (
        play(game, learner, RandomAdversary(game, seed=0))
        for learner in (ExponentialWeights(H, math.log(2), loss="zero_one"), RandomizedWeightedMajority(H, 0.5))
    )
    assert one.losses == pytest.approx(other.losses)


def test_weights_do_not_underflow():
    ys = [(1, 1)] * 2000 + [(1, 0)] * 2000 + [(0, 1)] * 2001
    assert predictions_along(Hedge(2, 1), [None] * len(ys), ys)[-1] == (0.5, 0.5)


@pytest.mark.parametrize("m", [1, 2, 3, 4])
def test_the_perceptron_errs_once_on_each_basis_vector(m):
    cube = FunctionClass(itertools.product((-1, 1), repeat=m), points=map(tuple, np.eye(m, dtype=int).tolist()))
    assert worst_case(mistake_game(cube, None), Perceptron()) == m
    game = mistake_game(cube, m)
    assert game.evaluate(Perceptron().bound(), cube.points, [1] * m) == pytest.approx(m)


def test_the_perceptron_promises_nothing_without_a_margin():
    game = prediction_game(FunctionClass([[1]], points=[(1, 2)]), 2)
    assert game.evaluate(Perceptron().bound(), [(1, 2)] * 2, [1, -1]) == math.inf


def test_gradient_descent_steps_and_projects():
    learner = OnlineGradientDescent(HALF, 3, loss="linear")
    assert predictions_along(learner, [(3, 4)] * 3, [-1] * 3) == pytest.approx([0, 12.5, 15])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Hedge(2, 0), "eta must be above 0"),
        (lambda: AdaHedge(0), "N must be"),
        (lambda: Hedge(2, 1).update(None, 1), "hedge_game"),
        (lambda: OnlineGradientDescent(1, 1, loss="zero_one"), "convex loss"),
        (lambda: Perceptron().predict("a"), "tuple of numbers"),
        (lambda: Perceptron().update((1,), 0), "labels -1 and 1"),
        (lambda: ExponentialWeights(CHANCES, 2, loss="log").bound(), "at most 1"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()
