"""RWMA expects at most (L* ln(1/β) + ln N) / (1 - β) mistakes, and tuned for L* ≤ K, L* + √(2K ln N) + ln N.

Given a file name, it plots the last learner's worst case against its bound.

Prints:
    not tight
"""

import sys

from adversary import SequenceAdversary, play, plot_loss, worst_case
from complexity import families, prediction_game
from learners import RandomizedWeightedMajority

H, n = families.experts(2), 10
game = prediction_game(H, n)
for learner in (RandomizedWeightedMajority(H, 0.5), RandomizedWeightedMajority.tuned(H, n)):
    closest = worst_case(game, learner, phi=learner.bound())
    bound = game.evaluate(learner.bound(), closest.xs, closest.ys)
    verdict = "tight" if closest > -1e-9 else "not tight"
    print(f"β = {learner.beta:.3f}: bound {bound:.3f}, worst case {bound + closest.value:.3f}: {verdict}")

for file in sys.argv[1:]:
    match = play(game, learner, SequenceAdversary(closest.xs, closest.ys))
    plot_loss(match, phi=learner.bound()).savefig(file)
