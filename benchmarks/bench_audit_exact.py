"""Exact audits beside a plain deep-copy recursion."""

import copy
import math

import numpy as np

from adversary import audit
from benchmarks.timing import print_header, print_row, timed
from complexity import families, hedge_game, of_best_loss, prediction_game
from learners import AdaHedge, Hedge


class Keyless:
    """Hides a learner's state_key."""

    def __init__(self, learner):
        self.learner = learner

    def predict(self, x):
        return self.learner.predict(x)

    def update(self, x, y):
        self.learner.update(x, y)


class Diarist(Keyless):
    """Also keeps its history, so that no two sequences leave it in the same state."""

    def __init__(self, learner):
        self.learner, self.history = learner, []

    def update(self, x, y):
        self.history.append((x, y))
        self.learner.update(x, y)


class ArrayHedge:
    def __init__(self, N, eta):
        self.weights, self.eta = np.full(N, 1 / N), eta

    def predict(self, x):
        return self.weights

    def update(self, x, y):
        self.weights = self.weights * np.exp(-self.eta * np.array(y))
        self.weights /= self.weights.sum()


class ListRWMA:
    def __init__(self, H, beta):
        self.H, self.beta, self.weights = H, beta, [1.0] * len(H)

    def predict(self, x):
        share = sum(w for w, advice in zip(self.weights, self.H.at(x), strict=True) if advice == 1) / sum(self.weights)
        return {-1: 1 - share, 1: share}

    def update(self, x, y):
        self.weights = [w if a == y else w * self.beta for w, a in zip(self.weights, self.H.at(x), strict=True)]


def plain_regret(game, learner):
    """What an author would write. It checks no prediction, and keeps no sequence."""
    cost = game.scoring.cost
    moves = [(x, [(y, game.row_losses(x, y)) for y in game.labels]) for x in game.all_points]

    def regret(learner, totals, rounds):
        if not rounds:
            return -min(totals)
        worst = -math.inf
        for x, outcomes in moves:
            prediction = learner.predict(x)
            for y, losses in outcomes:
                twin = copy.deepcopy(learner)
                twin.update(x, y)
                after = [total + loss for total, loss in zip(totals, losses, strict=True)]
                worst = max(worst, cost(prediction, y) + regret(twin, after, rounds - 1))
        return worst

    return regret(learner, [0] * game.row_count, game.n)


def main():
    H, phi = families.thresholds(3), of_best_loss(lambda best: best + 10)
    cases = [
        ("AdaHedge, 2 experts", hedge_game(2, 8), Keyless(AdaHedge(2))),
        ("Hedge on numpy weights, 3 experts", hedge_game(3, 5), ArrayHedge(3, 0.7)),
        ("RWMA on a list, thresholds(3)", prediction_game(H, 6), ListRWMA(H, 0.7)),
        ("Hedge that keeps its history, 2 experts", hedge_game(2, 7), Diarist(Hedge(2, 0.7))),
        ("RWMA that keeps its history, thresholds(3)", prediction_game(H, 6), Diarist(ListRWMA(H, 0.7))),
    ]
    print_header("Learner, with no state_key", "n", "plain, s", "audit, s", "ratio")
    for name, game, learner in cases:
        regret, plain = timed(lambda game=game, learner=learner: plain_regret(game, learner), repeats=3)
        result, ours = timed(lambda game=game, learner=learner: audit(game, learner, phi), repeats=3)
        assert result.verdict == "holds" and math.isclose(result.value + 10, regret)
        print_row(name, game.n, plain, ours, plain / ours)

    print()
    n = 200
    learner = Hedge(2, math.sqrt(8 * math.log(2) / n))
    print_header("Tuned Hedge, 2 experts, n = 200, with state_key", "verdict", "worst excess", "s")
    for name, anytime in (("at the end", False), ("after every round", True)):
        result, seconds = timed(lambda t=anytime: audit(hedge_game(2, n), learner, learner.bound(), anytime=t))
        print_row(name, result.verdict, result.value, seconds)
