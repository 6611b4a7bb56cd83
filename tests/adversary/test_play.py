import math
import random
from fractions import Fraction

import pytest

from adversary import STOP, MinimaxAdversary, SequenceAdversary, ShatteringAdversary, play
from complexity import (
    Budget,
    FunctionClass,
    betting_game,
    check_achievable,
    families,
    hedge_game,
    littlestone_dimension,
    minimax_regret,
    mistake_game,
    natarajan_dimension,
    of_best_loss,
    opt,
    prediction_game,
    sequential_rademacher,
)
from complexity.classes.labels import labels_of
from learners import Halving, MinimaxLearner
from tests.support.cases import Always, Erratic, probabilities, random_class, random_phi
from tests.support.definitions import worst_excess
from trees import Tree

H3 = families.thresholds(3)
BETS = [-3, -1, Fraction(-1, 4), 0, Fraction(1, 2), 1]


@pytest.mark.parametrize("seed", range(32))
def test_the_minimax_players_keep_their_promises(seed):
    F, n = random_class(seed, (2, 7), (1, 3)), 1 + seed % 4
    game, predictions = [(betting_game(F, n), BETS), (prediction_game(F, n), probabilities((-1, 1)))][seed // 4 % 2]
    phi = [random_phi(seed), of_best_loss(lambda best: best + 1)][seed // 8 % 2]
    result = check_achievable(game, phi)
    learner = MinimaxLearner(result)
    assert worst_excess(game, learner, phi) == -result.slack
    assert worst_excess(game, learner, learner.bound()) == 0
    for rival in [learner, *(Erratic(i, predictions) for i in range(6))]:
        match = play(game, rival, MinimaxAdversary(result))
        assert match.loss >= game.evaluate(phi, match.xs, match.ys) - result.slack
        assert match.xs == result.tree.path(match.ys)
        assert match.xs[-1] == result.best_point(zip(match.xs[:-1], match.ys, strict=False))


def test_the_karate_club_players_meet_at_the_value():
    result = sequential_rademacher(families.karate(), 8)
    assert play(result.game, MinimaxLearner(result), MinimaxAdversary(result)).regret == Fraction(195, 32)
    rng = random.Random(0)
    for _ in range(10):
        wanderer = SequenceAdversary(rng.choices(range(34), k=8), rng.choices((-1, 1), k=8))
        assert play(result.game, MinimaxLearner(result), wanderer).regret <= result.value
    assert result.best_point([(0, 1)] * 8) is STOP


def test_the_adversary_of_an_open_bracket_forces_its_lower_end():
    result = sequential_rademacher(families.thresholds(63), 30, budget=Budget(seconds=0.2))
    for seed in range(3):
        assert play(result.game, Erratic(seed, BETS), MinimaxAdversary(result)).regret >= result.lower > 0


def test_the_minimax_adversary_stops_when_it_can_force_no_more():
    match = play(mistake_game(H3, 10), Halving(H3), MinimaxAdversary(opt(H3)))
    assert (len(match.xs), match.loss, match.regret) == (2, 2, 2)


def test_a_game_of_2000_rounds():
    result = sequential_rademacher(FunctionClass([[-1], [1]]), 2000, width=1000)
    assert play(result.game, Always(0), MinimaxAdversary(result)).regret >= result.lower == result.upper


def test_play_copies_the_players_and_the_predictions():
    class Reusing:
        def __init__(self):
            self.chances = {-1: 1, 1: 0}

        def predict(self, x):
            return self.chances

        def update(self, x, y):
            self.chances.update({y: 1, -y: 0})

    learner, adversary = Reusing(), SequenceAdversary([0, 1], [1.0, -1])
    first, second = (play(prediction_game(H3, 5), learner, adversary) for _ in range(2))
    assert first == second.__class__(first.game, second.xs, second.predictions, second.ys, second.losses)
    assert (first.predictions, first.loss, repr(first.ys)) == (({-1: 1, 1: 0}, {-1: 0, 1: 1}), 2, "(1, -1)")
    assert play(betting_game([0], 1), Always(2), SequenceAdversary([0], [1])).regret is None


@pytest.mark.parametrize("seed", range(40))
def test_the_shattering_adversary_commits_first_and_then_forces_its_mistakes(seed):
    H = random_class(seed, (1, 25), (1, 6), [(-1, 1), (0, 1), (0, 1, 2)][seed % 3])
    labels, game, tree = labels_of(H), mistake_game(H, None), littlestone_dimension(H).tree
    for tree_, d in [(None, natarajan_dimension(H).value)] + [(tree, opt(H).value)] * (tree is not None):
        for learner in (Erratic(seed, labels), Halving(H), Erratic(seed, probabilities(labels) if d else labels)):
            adversary = ShatteringAdversary(H, learner, tree=tree_)
            target = H.rows[adversary.target]
            match = play(game, learner, adversary)
            assert match.ys == tuple(target[x] for x in match.xs) and len(match.xs) == d
            is_deterministic = not any(isinstance(prediction, dict) for prediction in match.predictions)
            assert match.loss == d if is_deterministic else match.loss >= Fraction(d, 2)


def test_points_may_compare_by_identity():
    H = FunctionClass(families.intervals(2).rows, points=[object(), object()])
    for adversary in (ShatteringAdversary(H, Halving(H)), MinimaxAdversary(opt(H))):
        assert play(mistake_game(H, 2), Halving(H), adversary).loss == 2


def test_the_shattering_adversary_notices_a_learner_that_changes():
    draws = iter([1, 1, -1, -1])

    class Drawing(Always):
        def predict(self, x):
            return next(draws)

    H = families.intervals(2)
    with pytest.raises(ValueError, match=r"Round 1.*in the simulation it predicted 1"):
        play(mistake_game(H, 2), Drawing(0), ShatteringAdversary(H, Drawing(0)))
    with pytest.raises(ValueError, match="not shattered"):
        ShatteringAdversary(H3, Always(1), tree=Tree.constant([1, 1]))


@pytest.mark.parametrize(
    ("game", "prediction", "message"),
    [
        (prediction_game(H3, 1), None, "None is not a label"),
        (prediction_game(H3, 1), 0.5, "0.5 is not a label"),
        (prediction_game(H3, 1), [1], "is not a label"),
        (prediction_game(H3, 1), {1: 0.5}, "sum to 1"),
        (prediction_game(H3, 1), {1: 2, -1: -1}, "negative"),
        (prediction_game(H3, 1), {1: math.nan}, "NaN"),
        (prediction_game(H3, 1), {0: 1}, "0 is not a label"),
        (betting_game(H3, 1), "1", "must be a number"),
        (betting_game(H3, 1), math.inf, "finite"),
        (betting_game(H3, 1, max_bet=1), 2, "max_bet"),
        (prediction_game(families.thresholds(3, labels=(0, 1)), 1, loss="log"), 2, "probability"),
        (hedge_game(2, 1), (1,), "2 weights"),
        (hedge_game(2, 1), (1, 1), "sum to 1"),
    ],
)
def test_a_learner_that_returns_nonsense(game, prediction, message):
    with pytest.raises(ValueError, match=f"Round 1: the learner predicted .*{message}"):
        play(game, Always(prediction), MinimaxAdversary(minimax_regret(game)))


@pytest.mark.parametrize(
    ("learner", "xs", "ys", "message"),
    [
        (Always(1), [0, 7], [1, 1], "Round 2: 7 is not a legal point"),
        (Always(1), [[0]], [1], "Round 1: .* is not a legal point"),
        (Always(1), [0], [0], "Round 1: 0 is not a label"),
        (Always(1), [0, 0], [1, -1], "Round 2: .*No function in H explains"),
        (Erratic(0, []), [0], [1], "Round 1: the learner's predict raised ZeroDivisionError"),
        (Always, [0], [1], "not the class"),
        (print, [0], [1], "predict and update"),
        (Always(1), [0], [], "ys has 0"),
    ],
)
def test_illegal_play(learner, xs, ys, message):
    with pytest.raises((ValueError, TypeError), match=message):
        play(mistake_game(H3, 3), learner, SequenceAdversary(xs, ys))
