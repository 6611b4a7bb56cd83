"""RWMA2 expects at most (L* ln(1/β) + ln N) / (2 ln(2/(1 + β))) mistakes. Tuned for L* ≤ K, that is at most
L* + √(K ln N) + (lg N)/2.

Given a file name, it plots the last learner's worst case against its bound.

Prints:
    K = 0: bound 0.500, worst case 0.500: tight
    not tight
"""

import sys

from adversary import SequenceAdversary, play, plot_loss, worst_case
from complexity import families, mistake_game
from learners import RWMA2

H, n = families.experts(2), 6
for K in (0, 1, 2):
    learner, game = RWMA2.tuned(H, K), mistake_game(H, n, errors=K)
    worst = worst_case(game, learner)
    bound = game.evaluate(learner.bound(), worst.xs, worst.ys)
    print(f"K = {K}: bound {bound:.3f}, worst case {worst:.3f}:", "tight" if worst > bound - 1e-9 else "not tight")

for file in sys.argv[1:]:
    match = play(game, learner, SequenceAdversary(worst.xs, worst.ys))
    plot_loss(match, phi=learner.bound()).savefig(file)
