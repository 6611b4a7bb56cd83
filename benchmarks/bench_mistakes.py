"""opt(H) beside littlestone.py, and weighted majority beside bare numpy"""

import statistics

import numpy as np

from adversary import SequenceAdversary, play
from benchmarks.cases import available, named, shuffled
from benchmarks.peers import yardstick
from benchmarks.timing import print_header, print_row, timed
from complexity import families, opt, prediction_game, vc_dimension
from learners import RandomizedWeightedMajority

TIMED = [("intervals:200", 13), ("intervals:256", 14), ("rectangles:16", 13)]
CHECKED = [("rectangles:12", 4, 11), ("vote", 5, 7)]


def compare(name, known):
    H = named(name)
    mixed_up, (peer_value, peer_seconds) = shuffled(H), yardstick("littlestone.py", H)
    (value, seconds), (same, mixed) = timed(lambda: opt(H)), timed(lambda: opt(mixed_up))
    assert value == same == peer_value == known
    print_row(name, known, peer_seconds, seconds, mixed, peer_seconds / seconds)
    return peer_seconds / seconds


def bare_weights(xs, ys, beta):
    weights, loss = np.ones(len(xs[0])), 0
    for x, y in zip(xs, ys, strict=True):
        wrong = np.array(x) != y
        loss += weights @ wrong / weights.sum()
        weights = weights * np.where(wrong, beta, 1)
    return loss


def main():
    for name, vc, optimum in available(CHECKED):
        assert (vc_dimension(named(name)), opt(named(name))) == (vc, optimum)
    print_header("Class", "opt", "Python, s", "treegame, s", "Shuffled, s", "Times faster")
    print_row("geometric mean", "", "", "", "", statistics.geometric_mean([compare(*case) for case in TIMED]))

    rng, H = np.random.default_rng(0), families.experts(10_000)
    xs, ys = list(map(tuple, rng.choice((-1, 1), (1000, len(H))).tolist())), rng.choice((-1, 1), 1000).tolist()
    match, seconds = timed(
        lambda: play(prediction_game(H, 1000), RandomizedWeightedMajority(H, 0.9), SequenceAdversary(xs, ys))
    )
    peer_loss, peer_seconds = timed(lambda: bare_weights(xs, ys, 0.9))
    assert np.isclose(match.loss, peer_loss)
    print(f"\nRWMA, 10,000 experts for 1,000 rounds: {seconds:.2f} s: {seconds / peer_seconds:.1f} times bare numpy.")
