"""A switching bound: regret to the best sequence of experts that changes expert at most k times.

The summary is the table of the usual dynamic programme: the least loss for each number of switches and last expert.

Prints:
    k = 0: regret 15/16
    k = 2: regret 79/32
"""

from complexity import check_achievable, families, of_summary, prediction_game

N, n = 2, 6
game = prediction_game(families.experts(N), n)


def step(table, advice, y):
    fewer = (table[0], *([min(row)] * N for row in table))
    return tuple(
        tuple(min(stay, switch) + (a != y) for stay, switch, a in zip(row, before, advice, strict=True))
        for row, before in zip(table, fewer, strict=False)
    )


for k in range(3):
    best_sequence = of_summary(((0,) * N,) * (k + 1), step, lambda table: min(table[-1]))
    print(f"k = {k}: regret {-check_achievable(game, best_sequence).slack}")
