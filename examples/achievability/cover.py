"""Cover's game: with a single point, Φ is achievable exactly when its mean over uniform signs is at least 0.

Prints:
    n = 7: regret 35/16, and E|S_n| = 35/16
    with bets of at most 1: slack -2
"""

import math

from complexity import betting_game, check_achievable, of_summary
from trees import Tree

for n in (1, 3, 7):
    # The better of the two constant bets, +1 and -1, pays -|y_1 + ... + y_n|.
    better_constant = of_summary(0, lambda total, x, y: total + y, lambda total: -abs(total))
    slack = check_achievable(betting_game([0], n), better_constant).slack
    walk = Tree.constant([0] * n).expectation(lambda xs, signs: abs(sum(signs)))
    print(f"n = {n}: regret {-slack}, and E|S_n| = {walk}")

print("Φ = 3·y₁y₂y₃ has mean 0, but the mean decides only when bets are unbounded.")
for max_bet in (3, 1):
    verdict = check_achievable(betting_game([0], 3, max_bet=max_bet), lambda xs, ys: 3 * math.prod(ys))
    print(f"with bets of at most {max_bet}: slack {verdict.slack}")
