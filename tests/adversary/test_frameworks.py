import math
import statistics
from collections import Counter
from fractions import Fraction

import pytest
from scipy.stats import chisquare, kstest

from adversary import PAC, Agnostic, Regression, play
from complexity import FunctionClass, families, mistake_game, prediction_game
from learners import Halving
from tests.support.cases import Always

H, LINES = families.thresholds(3), FunctionClass([[0, 0, 0], [0, 1, 2], [0, 2, 4]])
HALF = Fraction(1, 2)
POINTS = {0: HALF, 1: Fraction(1, 3), 2: Fraction(1, 6)}
JOINT = {(0, -1): HALF, (0, 1): Fraction(1, 8), (1, 1): Fraction(1, 4), (2, -1): Fraction(1, 8), (2, 1): 0}


def test_pac_risks():
    source = PAC(H, POINTS, 1)
    assert [source.risk(i) for i in range(4)] == [HALF, 0, Fraction(1, 3), HALF]
    assert source.excess_risk(lambda x: -1) == HALF
    assert source.risk(lambda x: {-1: Fraction(1, 4), 1: Fraction(3, 4)} if x == 0 else 1) == Fraction(3, 8)


def test_regression_risks():
    source = Regression(LINES, POINTS, 1, HALF)
    assert (source.excess_risk(2), source.risk(2), source.risk(1)) == (1, Fraction(5, 4), Fraction(1, 4))
    xs, ys = source.sample(20_000, seed=0)
    assert statistics.fmean((2 * x - y) ** 2 for x, y in zip(xs, ys, strict=True)) == pytest.approx(1.25, abs=0.05)
    assert kstest([y - x for x, y in zip(xs, ys, strict=True)], "norm", (0, 0.5)).pvalue > 0.01


def test_agnostic_risks():
    source = Agnostic(H, JOINT)
    assert [source.risk(i) * 8 for i in range(4)] == [5, 2, 4, 3]
    assert source.excess_risk(3) == Fraction(1, 8) == -source.excess_risk(lambda x: 1 if x == 1 else -1)
    assert Agnostic(H, JOINT, loss="hinge").risk(lambda x: HALF) == Fraction(9, 8)


def test_infinite_losses():
    source = Agnostic(FunctionClass([[1], [HALF]]), {(0, 0): HALF, (0, 1): HALF}, loss="log")
    assert source.excess_risk(0) == math.inf and source.risk(1) == math.log(2)
    assert Agnostic(FunctionClass([[1]]), {(0, 0): 0, (0, 1): 1}, loss="log").risk(0) == 0
    with pytest.raises(ValueError, match="infinite risk"):
        Agnostic(FunctionClass([[1]]), {(0, 0): 1}, loss="log").excess_risk(0)


def test_samples_follow_the_distribution_and_the_seed():
    source = Agnostic(H, JOINT)
    counts = Counter(zip(*source.sample(8000, seed=1), strict=True))
    assert len(counts) == 4
    assert chisquare(list(counts.values()), [float(8000 * JOINT[pair]) for pair in counts]).pvalue > 0.01
    assert source.sample(30, seed=1) == source.sample(30, seed=1) != source.sample(30, seed=2)
    assert source.sample(0, seed=1) == ((), ())


@pytest.mark.parametrize(
    ("source", "game_of", "learner"),
    [
        (PAC(H, POINTS, 1), lambda ys: mistake_game(H, 20), Halving(H)),
        (Agnostic(H, JOINT), lambda ys: prediction_game(H, 20), Always(1)),
        (Regression(LINES, POINTS, 1, 1), lambda ys: prediction_game(LINES, 20, loss="square", labels=ys), Always(1)),
    ],
)
def test_the_adversary_plays_the_sample(source, game_of, learner):
    xs, ys = source.sample(20, seed=3)
    adversary = source.adversary(seed=3)
    for _ in range(2):
        match = play(game_of(ys), learner, adversary)
        assert (match.xs, match.ys) == (xs, ys) and match.regret <= match.loss


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: PAC(H, {0: 1.5, 1: -0.5}, 0), "must not be negative"),
        (lambda: PAC(H, {0: 0.5, 1: 0.4}, 0), "must sum to 1, but they sum to 0.9"),
        (lambda: PAC(H, {}, 0), "must sum to 1"),
        (lambda: PAC(H, [0.5, 0.5], 0), "must be a dict"),
        (lambda: PAC(H, {7: 1}, 0), "not a point"),
        *((lambda target=target: PAC(H, POINTS, target), "from 0 to 3") for target in (4, -1, 0.5, (1, 1, 1))),
        (lambda: Regression(H, POINTS, 0, -1), "sigma must be at least 0"),
        (lambda: Agnostic(H, POINTS), r"pair \(x, y\)"),
        (lambda: Agnostic(H, {(0, 0): 1}), "0 is not one"),
        (lambda: PAC(H, POINTS, 0).risk(lambda x: 0.3), "At the point 0: the predictor gave 0.3"),
        (lambda: PAC(H, POINTS, 0).risk(lambda x: 1 / x), "At the point 0.*ZeroDivisionError"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises((TypeError, ValueError), match=message):
        attempt()
