"""Spots a Φ that is linear in the best loss. Only the gaps to the leader then shape a line's future."""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction

from complexity.common.numbers import Number, divide, is_rounded, modulus
from complexity.phi.folds import Summary
from complexity.phi.loss_folds import BestLossFold, RegretFold
from complexity.solver.problem import Problem

MAX_PROBES = 50_000
_NOISE = 1e-14


def rebasing(problem: Problem) -> Callable[[Summary], tuple[Summary, Number]]:
    """Like Fold.rebased. Φ is tried at every best loss that can occur, so its linearity is checked and not assumed."""
    fold, game = problem.fold, problem.game
    if not isinstance(fold, BestLossFold) or isinstance(fold, RegretFold) or game.loss_cap < math.inf:
        return fold.rebased
    try:
        slope = _slope(problem, fold)
    except (ValueError, TypeError):
        # Φ need not have a value at a loss that no sequence reaches.
        slope = None
    if slope is None:
        return fold.rebased

    def rebased(totals: Summary) -> tuple[Summary, Number]:
        best = min(totals)
        return tuple([total - best for total in totals]), slope * best

    return rebased


def _slope(problem: Problem, fold: BestLossFold) -> Number | None:
    """What Φ gains for each unit of the best total, if that is the same wherever Φ must hold."""
    n, steps = problem.game.n or 0, [fold.in_units[loss] for loss in problem.game.possible_losses]
    if math.inf in steps or not n or not steps or (low := min(steps)) == (high := max(steps)):
        return None
    rounds = range(1, n + 1) if problem.anytime else [n]
    if sum(rounds) * (high - low) > MAX_PROBES:
        return None
    rows = [[fold.of_best(total, t) for total in range(t * low, t * high + 1)] for t in rounds]
    if math.inf in itertools.chain(*rows):
        return None
    # A float sum is whole now and then, and so comes back as an int.
    rounded = any(map(is_rounded, itertools.chain(*rows)))
    slope = divide(rows[-1][-1] - rows[-1][0], len(rows[-1]) - 1)
    slope = float(slope) if rounded and isinstance(slope, Fraction) else slope
    for row in rows:
        noise = _NOISE * max(map(modulus, row)) if rounded else 0
        if any(modulus(value - row[0] - slope * i) > noise for i, value in enumerate(row)):
            return None
    return float(slope) if rounded else slope
