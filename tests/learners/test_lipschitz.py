import itertools
from fractions import Fraction

import pytest

from adversary import SequenceAdversary, play, worst_case
from complexity import FunctionClass, Loss, families, minimax_regret, prediction_game, sequential_rademacher
from learners import LipschitzReduction, RandomizedLipschitzReduction
from tests.support.cases import random_class

HALF = Fraction(1, 2)
HUBER = Loss(
    lambda p, y: (p - y) ** 2 / 2 if abs(p - y) < 1 else abs(p - y) - HALF,
    lambda p, y: max(-1, min(1, p - y)),
    low=-1,
    high=1,
)
LOSSES = [
    ("absolute", 1, (-1, 0, HALF, 1)),
    ("hinge", 1, (-1, 1)),
    ("square", 4, (-1, 0, 1)),
    ("linear", 2, (-2, 0, 1)),
    (HUBER, 1, (-1, 0, 1)),
]
CLASSES = [families.experts(2), families.thresholds(2), random_class(1, (3, 3), (2, 2), (-1, -HALF, 0, 1))]


@pytest.mark.parametrize(("loss", "lipschitz", "labels"), LOSSES)
@pytest.mark.parametrize("F", CLASSES)
def test_the_deterministic_form_keeps_its_bound_on_every_sequence(F, loss, lipschitz, labels):
    n = 3 if len(F.points) > 2 else 4
    result, game = sequential_rademacher(F, n), prediction_game(F, n, loss=loss, labels=labels)
    learner = LipschitzReduction(result, loss, lipschitz)
    regret = worst_case(game, learner)
    assert minimax_regret(game).value - 1e-9 <= regret <= lipschitz * result.value + (0 if regret.exact else 1e-9)
    assert regret.exact == (loss in ("absolute", "hinge", "linear"))
    excess = worst_case(game, learner, phi=learner.bound())
    assert excess.value == pytest.approx(regret.value - lipschitz * result.value, abs=1e-9)


class Reacting:
    """Shows a label that teaches nothing, and then punishes the bet that the learner's coin led to."""

    def next_point(self):
        return 0

    def label(self, x, prediction):
        return (prediction > 0) - (prediction < 0)


CONSTANTS = FunctionClass([[-1], [1]])
GAME = prediction_game(CONSTANTS, 2, loss="linear", labels=(-1, 0, 1))
COMPLEXITY = sequential_rademacher(CONSTANTS, 2)


def test_a_reacting_adversary_beats_the_randomised_form_only():
    assert COMPLEXITY == 1
    for seed in range(10):
        assert play(GAME, RandomizedLipschitzReduction(COMPLEXITY, "linear", 1, seed=seed), Reacting()).regret == 2
    assert worst_case(GAME, LipschitzReduction(COMPLEXITY, "linear", 1)) == 1


def test_the_randomised_form_keeps_its_bound_in_the_mean_on_fixed_sequences():
    """With L = 4 and a slope of 2 the sign is +1 with chance 3/4. Without the division by L it would always be."""
    game = prediction_game(CONSTANTS, 2, loss="linear", labels=(-4, 0, 2))
    for ys in itertools.product(game.labels, repeat=2):
        learners = (RandomizedLipschitzReduction(COMPLEXITY, "linear", 4, seed=seed) for seed in range(200))
        matches = [play(game, learner, SequenceAdversary([0, 0], ys)) for learner in learners]
        assert sum(match.predictions[1] for match in matches) / 200 == pytest.approx(-ys[0] / 4, abs=0.2)
        assert sum(match.regret for match in matches) / 200 <= 4 + 0.8


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: LipschitzReduction(minimax_regret(GAME), "linear", 1), "sequential_rademacher"),
        (lambda: LipschitzReduction(COMPLEXITY, "zero_one", 1), "convex"),
        (lambda: LipschitzReduction(COMPLEXITY, "linear", 0), "above 0"),
        (lambda: LipschitzReduction(COMPLEXITY, "square", 1).update(0, 1), "too small"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises((ValueError, TypeError), match=message):
        action()
