"""A small-loss conjecture for four experts, L* + √(L* ln N) + 1, holds up to n = 9 and fails at n = 10.

Prints:
    It first fails at n = 10.
    At n = 12 the constant must be 1.053888.
"""

import math

from complexity import check_achievable, families, first_failure, of_best_loss, prediction_game, smallest_constant

F = families.experts(4)


def conjecture(c):
    return of_best_loss(lambda best: best + c * math.sqrt(best * math.log(len(F))) + 1)


n = first_failure(lambda n: prediction_game(F, n), lambda n: conjecture(1), 30)
print(f"It first fails at n = {n}.")
print(check_achievable(prediction_game(F, n), conjecture(1)))
print(f"At n = 12 the constant must be {smallest_constant(prediction_game(F, 12), conjecture, 0, 2):.6f}.")
