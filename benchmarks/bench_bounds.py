"""A small-loss bound as of_best_loss, beside the same bound as of_losses on the plain engine"""

import math

from benchmarks.timing import print_header, print_row, timed
from complexity import Budget, check_achievable, families, of_best_loss, of_losses, prediction_game, smallest_constant

SECONDS_FOR_THE_PEER = 10


def small_loss(best, c=1):
    return best + c * math.sqrt(best * math.log(4)) + 1


def compare(N, n):
    game, budget = prediction_game(families.experts(N), n), Budget(seconds=SECONDS_FOR_THE_PEER)
    result, seconds = timed(lambda: check_achievable(game, of_best_loss(small_loss)))
    peer, peer_seconds = timed(lambda: check_achievable(game, of_losses(lambda L: small_loss(min(L))), budget=budget))
    assert peer.lower - 1e-9 <= result.slack <= peer.upper + 1e-9
    more = "" if peer.lower == peer.upper else "over "
    print_row(f"{N} experts, n = {n}", f"{more}{peer_seconds:.3g}", seconds, f"{more}{peer_seconds / seconds:.0f}")


def main():
    print_header("Question", "Plain, s", "of_best_loss, s", "Times faster")
    for N, n in [(4, 8), (2, 200), (4, 40)]:
        compare(N, n)
    game = prediction_game(families.experts(4), 12)
    _, seconds = timed(lambda: smallest_constant(game, lambda c: of_best_loss(lambda best: small_loss(best, c)), 0, 5))
    print_row("smallest constant, 4 experts, n = 12", "not run", seconds, "")
