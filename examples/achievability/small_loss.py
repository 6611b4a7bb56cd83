"""A small-loss conjecture for four experts, L* + √(L* ln N) + 1, holds up to n = 9 and fails at n = 10.

Given a file name, it plots the slack against n.

Prints:
    It first fails at n = 10.
    At n = 12 the constant must be 1.053888.
"""

import math
import sys

from complexity import (
    check_achievable,
    families,
    first_failure,
    of_best_loss,
    plot_values,
    prediction_game,
    smallest_constant,
)

F = families.experts(4)


def conjecture(c):
    return of_best_loss(lambda best: best + c * math.sqrt(best * math.log(len(F))) + 1)


n = first_failure(lambda n: prediction_game(F, n), lambda n: conjecture(1), 30)
print(f"It first fails at n = {n}.")
print(check_achievable(prediction_game(F, n), conjecture(1)))
print(f"At n = 12 the constant must be {smallest_constant(prediction_game(F, 12), conjecture, 0, 2):.6f}.")

for file in sys.argv[1:]:
    slacks = {n: check_achievable(prediction_game(F, n), conjecture(1)) for n in range(1, 13)}
    plot_values({"slack": slacks, "achievable from 0 up": dict.fromkeys(slacks, 0)}, ylabel="slack").savefig(file)
