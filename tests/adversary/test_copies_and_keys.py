"""Learners whose copies, or whose inherited key, would stand for a different learner."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from adversary import audit, pac_failure_probability, worst_case
from complexity import FunctionClass, check_potential, hedge_game, of_best_loss, prediction_game
from learners import AdaHedge, FollowTheLeader, Hedge, Perceptron, PotentialLearner
from tests.support.cases import Always


def holding(attach):
    learner = Always((1, 0))
    learner.totals = np.zeros(3)
    learner.rounds = []
    learner.extra = attach(learner)
    return learner


@pytest.mark.parametrize(
    ("attach", "message"),
    [
        (lambda self: lambda: len(self.rounds), "Make it a method"),
        (lambda self: lambda rounds=self.rounds: len(rounds), "Make it a method"),
        (lambda self: self.rounds.append, "Make it a method"),
        (lambda self: self.totals[:2], "share memory"),
    ],
)
def test_a_learner_that_deepcopy_would_change_is_refused(attach, message):
    with pytest.raises(ValueError, match=message):
        worst_case(hedge_game(2, 2), holding(attach))


@pytest.mark.parametrize("attach", [lambda self: math.exp, lambda self: self.predict, lambda self: np.ones(4)[:2]])
def test_functions_and_views_that_copy_well_are_accepted(attach):
    assert worst_case(hedge_game(2, 2), holding(attach)) == 2


def test_an_inherited_key_is_not_trusted_with_the_state_that_a_subclass_adds():
    class Averaged(Perceptron):
        total = (0, 0)

        def predict(self, x):
            return 1 if sum(a * b for a, b in zip(self.total, x, strict=True)) > 0 else -1

        def update(self, x, y):
            super().update(x, y)
            self.total = tuple(a + b for a, b in zip(self.total, self._w, strict=False))

    target = {(1, 1): -1, (2, 1): 1, (3, 1): 1}
    failures = 0
    for xs in itertools.product(target, repeat=6):
        learner = Averaged()
        for x in xs:
            learner.update(x, target[x])
        failures += any(learner.predict(x) != y for x, y in target.items())
    H, uniform = FunctionClass([target.values()], points=target), dict.fromkeys(target, Fraction(1, 3))
    assert pac_failure_probability(H, Averaged(), uniform, 0, 6, 0) == Fraction(failures, 3**6)


def test_an_audit_sees_the_state_that_a_subclass_adds():
    class Tiring(Hedge):
        run = 0

        def predict(self, x):
            return (1, 0) if self.run >= 5 else super().predict(x)

        def update(self, x, y):
            super().update(x, y)
            self.run = self.run + 1 if y == (1, 1) or self.run >= 5 else 0

    assert not audit(hedge_game(2, 14), Tiring(2, 0.6), of_best_loss(lambda best: best + 3))


@pytest.mark.parametrize("learner", [FollowTheLeader(2), Hedge(2, 1), AdaHedge(2)])
def test_a_bound_for_unit_losses_refuses_others(learner):
    with pytest.raises(ValueError, match=r"losses in \[0, 1\], and the game has -1"):
        audit(hedge_game(2, 3, losses=(-1, 1)), learner, learner.bound())


def test_a_potential_learner_goes_on_after_an_infinite_loss():
    game = prediction_game(FunctionClass([[0]]), 3, loss="log")
    assert check_potential(game, lambda losses, t: min(losses))
    assert worst_case(game, PotentialLearner(game, lambda losses, t: min(losses))) == 0
