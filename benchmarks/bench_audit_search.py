"""The search beyond enumeration, beside random sequences and Hypothesis, on equal time."""

import contextlib
import itertools
import math
import time
from fractions import Fraction

from adversary import RandomAdversary, SequenceAdversary, play, worst_case
from benchmarks.bench_audit_exact import Diarist
from benchmarks.timing import print_header, print_row
from complexity import Budget, FunctionClass, families, halving_mistakes, hedge_game, mistake_game, prediction_game
from learners import (
    AdaHedge,
    FollowTheLeader,
    Halving,
    Hedge,
    OnlineGradientDescent,
    RandomizedWeightedMajority,
    WeightedMajority,
)

ROUNDS, SECONDS = 100, 2


class Restarting(Hedge):
    """Forgets everything after round 40."""

    t = 0

    def update(self, x, y):
        self.t += 1
        super().update(x, y)
        if self.t == 40:
            self._gaps = (0,) * len(y)


def cases():
    """A name, a game, a learner, and a function of those two that gives the exact worst case, if one can finish."""
    n, pair, H = ROUNDS, families.experts(2), families.thresholds(7)
    club = families.karate()
    eta = math.sqrt(8 * math.log(2) / n)
    corners = list(itertools.product((-1, 1), repeat=2))
    linear = FunctionClass([[Fraction(a * u + b * v, 2) for u, v in corners] for a, b in corners], points=corners)
    return [
        ("Follow the leader, 2 experts", hedge_game(2, n), FollowTheLeader(2), worst_case),
        ("Hedge, 2 experts, tuned", hedge_game(2, n), Hedge(2, eta), worst_case),
        ("Hedge, 2 experts, 4 × the rate", hedge_game(2, n), Hedge(2, 4 * eta), worst_case),
        ("Hedge, 2 experts, restarts at 40", hedge_game(2, n), Restarting(2, eta), worst_case),
        ("Hedge, 3 experts, tuned", hedge_game(3, n), Hedge(3, math.sqrt(8 * math.log(3) / n)), None),
        ("Hedge, 10 experts, tuned", hedge_game(10, n), Hedge(10, math.sqrt(8 * math.log(10) / n)), None),
        ("AdaHedge, 2 experts", hedge_game(2, n), AdaHedge(2), None),
        ("AdaHedge, 4 experts", hedge_game(4, n), AdaHedge(4), None),
        ("Halving, karate club", mistake_game(club, n), Halving(club), lambda *_: halving_mistakes(club)),
        ("WMA, 2 experts", prediction_game(pair, n), WeightedMajority(pair, 0.5), worst_case),
        ("RWMA, 2 experts", prediction_game(pair, n), RandomizedWeightedMajority(pair, 0.7), worst_case),
        ("RWMA, thresholds(7)", prediction_game(H, n), RandomizedWeightedMajority.tuned(H, n), None),
        (
            "Gradient descent, absolute loss",
            prediction_game(linear, n, loss="absolute", labels=(-1, 1)),
            OnlineGradientDescent(0.05, 1, loss="absolute"),
            None,
        ),
    ]


def by_search(game, learner):
    return worst_case(game, learner, budget=Budget(seconds=SECONDS)).lower


def by_random_sequences(game, learner):
    deadline = time.monotonic() + SECONDS
    seeds = itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count())
    return max(play(game, learner, RandomAdversary(game, seed=seed)).regret for seed in seeds)


class TimeIsUp(BaseException):
    """Hypothesis would take an Exception for a failure, and shrink it."""


def made_legal(game, sequence):
    state = game.start
    for x, y in sequence:
        legal = game.outcomes(state, x)
        y = y if y in legal else next(iter(legal))
        state = game.step(state, x, y)
        yield x, y


def by_hypothesis(game, learner):
    from hypothesis import HealthCheck, Phase, given, seed, settings, strategies, target

    moves = strategies.sampled_from(list(itertools.product(game.all_points, game.labels)))
    deadline, regrets = time.monotonic() + SECONDS, []
    # It turns to target() only after half of max_examples, so that must be about what the time allows.
    examples = 50

    def test(sequence):
        regrets.append(play(game, learner, SequenceAdversary(*zip(*made_legal(game, sequence), strict=True))).regret)
        target(float(regrets[-1]))
        if time.monotonic() > deadline:
            raise TimeIsUp

    options = settings(
        max_examples=examples,
        deadline=None,
        database=None,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
    )
    with contextlib.suppress(TimeIsUp):
        for attempt in itertools.count():
            seed(attempt)(options(given(strategies.lists(moves, min_size=game.n, max_size=game.n))(test)))()
    return max(regrets)


def main():
    print(f"The worst regret found in {SECONDS} s at n = {ROUNDS}. The learner's key is hidden, and nothing merges.\n")
    print_header("Learner", "random", "Hypothesis", "search", "exact", "search / exact")
    for name, game, learner, solve in cases():
        found = [float(way(game, Diarist(learner))) for way in (by_random_sequences, by_hypothesis, by_search)]
        exact = float(solve(game, learner)) if solve else None
        known = [f"{exact:.3f}", f"{found[-1] / exact:.1%}"] if exact else ["unknown", ""]
        print_row(name, *(f"{value:.3f}" for value in found), *known)
