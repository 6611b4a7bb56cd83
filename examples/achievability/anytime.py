"""With two experts, regret √t / 2 is achievable at every horizon, but no one learner keeps it at all of them.

Given a file name, it plots both slacks against n.

Prints:
    For each horizon up to 20 on its own: achievable.
    Anytime, it first fails at n = 7.
    The constant must then be 0.508402.
"""

import math
import sys

from complexity import check_achievable, first_failure, hedge_game, of_best_loss, plot_values, smallest_constant


def root_t(c):
    return of_best_loss(lambda best, t: best + c * math.sqrt(t), with_round=True)


fixed = first_failure(lambda n: hedge_game(2, n), lambda n: root_t(0.5), 20)
print("For each horizon up to 20 on its own:", "achievable." if fixed is None else f"fails at {fixed}.")
n = first_failure(lambda n: hedge_game(2, n), lambda n: root_t(0.5), 20, anytime=True)
print(f"Anytime, it first fails at n = {n}.")
print(f"The constant must then be {smallest_constant(hedge_game(2, n), root_t, 0, 1, anytime=True, width=1e-7):.6f}.")

for file in sys.argv[1:]:
    curves = {
        name: {n: check_achievable(hedge_game(2, n), root_t(0.5), anytime=anytime) for n in range(1, 13)}
        for name, anytime in [("at the horizon", False), ("anytime", True)]
    }
    plot_values(curves | {"achievable from 0 up": {1: 0, 12: 0}}, ylabel="slack").savefig(file)
