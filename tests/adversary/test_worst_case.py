import math
from fractions import Fraction

import pytest

from adversary import worst_case
from complexity import Budget, betting_game, families, mistake_game, of_best_loss, prediction_game
from learners import Halving, RandomizedWeightedMajority, WeightedMajority
from tests.support.cases import Always, Erratic, Forgetful, probabilities, random_class, random_phi
from tests.support.definitions import loss_on, worst_excess

H3 = families.thresholds(3)


@pytest.mark.parametrize("seed", range(72))
def test_it_agrees_with_enumeration(seed):
    F, n = random_class(seed, (2, 4), (1, 3)), seed % 5
    game = [prediction_game(F, n), mistake_game(F, n, errors=seed % 2), betting_game(F, n)][seed % 3]
    learner = [Erratic, Forgetful][seed // 3 % 2](
        seed, [-1, Fraction(1, 3), 2] if seed % 3 == 2 else probabilities((-1, 1))
    )
    phi = [None, random_phi(seed), of_best_loss(lambda best: math.inf if best == 1 else 2 * best)][seed // 6 % 3]
    result, bound = worst_case(game, learner, phi=phi), game.default_phi if phi is None else phi
    assert result.exact and result == worst_excess(game, learner, bound)
    if result > -math.inf:
        assert loss_on(game, learner, result.xs, result.ys) - game.evaluate(bound, result.xs, result.ys) == result
    assert learner.history == [seed]


@pytest.mark.parametrize("seed", range(30))
def test_unlimited_rounds_are_the_limit_of_many(seed):
    class Lazy(Halving):
        """Sees only some rounds. Whether it can err for ever depends on which."""

        def update(self, x, y):
            if (x + seed) % 3 or (seed % 2 and self.predict(x) != y):
                super().update(x, y)

    H = random_class(seed, (2, 6), (2, 4))
    learner = Lazy(H) if seed % 3 else Forgetful(seed, (-1, 1))
    unlimited = worst_case(mistake_game(H, None), learner)
    short, long = (worst_case(mistake_game(H, n), learner).value for n in (25, 50))
    assert unlimited == (long if short == long else math.inf)
    repeats = 0 if short == long else 20
    xs, ys = (moves + moves[len(moves) - unlimited.cycle :] * repeats for moves in (unlimited.xs, unlimited.ys))
    assert loss_on(mistake_game(H, None), learner, xs, ys) >= min(unlimited.value, 20)


def test_a_cycle_counts_only_where_phi_allows_the_sequence():
    game = mistake_game(H3, None, errors=1)
    assert worst_case(game, Always(1)) == math.inf
    assert worst_case(game, Always(1), phi=math.inf) == -math.inf


def test_unlimited_rounds_ask_for_an_n_where_the_search_cannot_close():
    H = families.experts(2)
    for learner in (Erratic(0, (-1, 1)), WeightedMajority(H, 0.5)):
        with pytest.raises(ValueError, match="number of rounds n"):
            worst_case(mistake_game(H, None), learner)


def test_a_state_key_reaches_depth_2000():
    assert worst_case(prediction_game(families.experts(1), 2000), Always(1)) == 2000


def test_too_many_sequences_are_refused_or_bracketed():
    game, learner = prediction_game(H3, 30), Erratic(0, (-1, 1))
    with pytest.raises(ValueError, match="state_key"):
        worst_case(game, learner)
    result = worst_case(game, learner, budget=Budget(seconds=0.3))
    assert result.upper == math.inf and not result.exact


def test_floats_are_not_called_exact():
    game = prediction_game(H3, 3)
    exact, rounded = (worst_case(game, RandomizedWeightedMajority(H3, beta)) for beta in (Fraction(1, 2), 0.5))
    assert exact.exact and not rounded.exact and rounded.value == pytest.approx(exact.value)


def test_a_learner_that_raises_is_reported_with_the_sequence():
    with pytest.raises(ValueError, match=r"Round 2 of xs = \[2, 2\], ys = \[-1, 1\].*No function in H"):
        worst_case(prediction_game(H3, 2), Halving(H3))
