"""A quantile bound: regret c·√(n ln(N/k)) to the k-th best of N experts, for every k < N at once.

Prints:
    to the best alone needs c = 0.531
    to every quantile needs c = 0.592
"""

import math

from complexity import families, of_losses, prediction_game, smallest_constant

N, n = 4, 4
game = prediction_game(families.experts(N), n)


def quantile_bound(c, ranks):
    return of_losses(lambda losses: min(sorted(losses)[k - 1] + c * math.sqrt(n * math.log(N / k)) for k in ranks))


for name, ranks in [("the best alone", [1]), ("every quantile", range(1, N))]:
    least = smallest_constant(game, lambda c, ranks=ranks: quantile_bound(c, ranks), 0, 2, width=1e-4)
    print(f"Regret to {name} needs c = {least:.3f}.")
