"""Certificates beside the solver, and the relaxation learner beside exponential weights"""

import random
import tempfile
from pathlib import Path

import numpy as np

from adversary import SequenceAdversary, play
from benchmarks.timing import print_header, print_row, timed
from complexity import (
    FunctionClass,
    betting_game,
    families,
    save_certificate,
    sequential_rademacher,
    verify_certificate,
)
from learners import RelaxationLearner

SIZE = 1000


class FloatWeights:
    """The peer: exponential weights in numpy."""

    def __init__(self, F, n):
        self.table, self.losses = np.array(F.rows, float).T, np.zeros(len(F))
        self.eta = np.sqrt(2 * np.log(len(F)) / n)

    def predict(self, x):
        weights = np.exp(-self.eta * (self.losses - self.losses.min()))
        return float(weights @ self.table[x] / weights.sum())

    def update(self, x, y):
        self.losses += y * self.table[x]


def measure_certificate(name, F, n, path):
    result, solving = timed(lambda: sequential_rademacher(F, n))
    _, saving = timed(lambda: save_certificate(result, path))
    report, verifying = timed(lambda: verify_certificate(path))
    assert report.claims[0].lower == report.claims[0].upper == result.value
    print_row(name, n, path.stat().st_size // 1000, solving, saving, verifying, round(verifying / solving))


def measure_learner(name, draw):
    F = FunctionClass([[draw() for _ in range(SIZE)] for _ in range(SIZE)])
    game, rng = betting_game(F, SIZE), random.Random(1)
    adversary = SequenceAdversary(rng.choices(F.points, k=SIZE), rng.choices((-1, 1), k=SIZE))
    match, seconds = timed(lambda: play(game, RelaxationLearner(F, SIZE), adversary))
    _, peer = timed(lambda: play(game, FloatWeights(F, SIZE), adversary))
    bound = game.evaluate(RelaxationLearner(F, SIZE).bound(), (), ())
    assert match.regret <= bound
    print_row(name, float(bound), seconds, peer, seconds / peer)


def main():
    sequential_rademacher(families.karate(), 3)
    print_header("Class", "n", "kB", "Solve, s", "Save, s", "Verify, s", "Verify / solve")
    with tempfile.TemporaryDirectory() as folder:
        for name, F, n in (("thresholds(7)", families.thresholds(7), 12), ("karate", families.karate(), 8)):
            measure_certificate(name, F, n, Path(folder, "proof.json"))
    print()
    rng = random.Random(0)
    print_header(f"{SIZE:,} functions, points and rounds", "Bound", "Relaxation, s", "Exponential weights, s", "Ratio")
    measure_learner("±1", lambda: rng.choice((-1, 1)))
    measure_learner("floats in [-1, 1]", lambda: rng.uniform(-1, 1))
