"""Weighted majority makes at most (L* lg(1/β) + lg N) / lg(2/(1 + β)) mistakes.

Given a file name, it plots the last learner's worst case against its bound.

Prints:
    β = 0, L* ≤ 0: bound 1.00, worst case 1: tight
    β = 0.5, L* ≤ 1: bound 4.82, worst case 3: not tight
"""

import math
import sys

from adversary import SequenceAdversary, play, plot_loss, worst_case
from complexity import families, mistake_game
from learners import WeightedMajority

H, n = families.experts(2), 8
for beta, errors in [(0, 0), (0.5, 1)]:
    learner, game = WeightedMajority(H, beta), mistake_game(H, n, errors=errors)
    worst = worst_case(game, learner)
    bound = game.evaluate(learner.bound(), worst.xs, worst.ys)
    verdict = "tight" if math.isclose(worst, bound) else "not tight"
    print(f"β = {beta}, L* ≤ {errors}: bound {bound:.2f}, worst case {worst.value}: {verdict}")

for file in sys.argv[1:]:
    match = play(game, learner, SequenceAdversary(worst.xs, worst.ys))
    plot_loss(match, phi=learner.bound()).savefig(file)
