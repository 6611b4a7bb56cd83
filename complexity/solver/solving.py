"""Runs the chosen engine under a budget, and keeps a true bracket on the slack all the while."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass

from complexity.budget import EXHAUSTED, Meter
from complexity.common.numbers import Number, is_rounded
from complexity.solver.choice import choose_engine
from complexity.solver.cost_table import CostTable, as_regret
from complexity.solver.engine import Engine
from complexity.solver.greedy import greedy_engines
from complexity.solver.problem import Problem
from complexity.solver.size import check_moves, check_paths, check_rounds
from complexity.solver.two_valued import TwoValued, volume_bound

SHARE_FOR_EXACT = 0.7
SECONDS_FOR_GREEDY = 2


@dataclass
class Solved:
    """lower ≤ slack ≤ upper. The learner's engine attains the lower end, and the adversary's the upper."""

    lower: Number = -math.inf
    upper: Number = math.inf
    rounded: bool = False
    learner: Engine | None = None
    adversary: Engine | None = None

    def narrow(self, lower: Number, upper: Number) -> None:
        self.lower, self.upper = max(self.lower, lower), min(self.upper, upper)
        self.rounded = self.rounded or is_rounded(lower) or is_rounded(upper)


def solve(
    problem: Problem, meter: Meter, width: Number = 0, report: Callable[[Solved], object] | None = None
) -> Solved:
    _refuse_the_hopeless(problem, meter)
    problem = as_regret(problem)
    table = CostTable.of(problem)
    two_valued = TwoValued.of(table)
    if table and not two_valued:
        table.try_phi()
    engine = choose_engine(problem, table, two_valued, meter)
    solved = Solved()

    def take_stock() -> None:
        solved.narrow(*engine.bracket())
        solved.rounded = solved.rounded or engine.rounded
        if report:
            report(solved)

    meter.on_beat = take_stock if report else None
    if two_valued and (width or report):
        _estimate(two_valued, solved, meter, width, min(SECONDS_FOR_GREEDY, meter.seconds_left / 2) if width else 0)
    if width and solved.upper - solved.lower <= width:
        solved.learner = engine
    else:
        try:
            with meter.within(meter.seconds_left * (SHARE_FOR_EXACT if two_valued else 1)):
                slack = engine.value(engine.start)
            solved = Solved(slack, slack, is_rounded(slack), engine, engine)
        except EXHAUSTED:
            if two_valued:
                _estimate(
                    two_valued, solved, meter, width, meter.seconds_left if meter.is_timed else SECONDS_FOR_GREEDY
                )
            else:
                solved.adversary = engine.witness()
    if solved.learner is not engine or solved.adversary is not engine:
        take_stock()
    solved.rounded = solved.rounded or engine.rounded
    # Play may leave the optimal tree long after the budget's time is over.
    for player in filter(None, (solved.learner, solved.adversary)):
        player.meter = Meter()
    return solved


def _refuse_the_hopeless(problem: Problem, meter: Meter) -> None:
    check_rounds(problem.game)
    check_moves(problem.game)
    if not problem.fold.merges and not meter.is_timed:
        check_paths(
            problem.game,
            "Φ is an arbitrary phi(xs, ys)",
            "Write it with of_best_loss, of_losses or of_summary, which merge sequences.",
        )


def _estimate(game: TwoValued, solved: Solved, meter: Meter, width: Number, seconds: float) -> None:
    """The volume bound for the learner's end, and ever better greedy trees for the adversary's."""
    start = game.table.problem.start
    solved.narrow(game.value(start, volume_bound(game.n, [game.size])), math.inf)
    with contextlib.suppress(*EXHAUSTED), meter.within(seconds):
        for greedy in greedy_engines(game, meter):
            if (slack := greedy.value(greedy.start)) < solved.upper:
                solved.narrow(-math.inf, slack)
                solved.adversary = greedy
            if solved.upper - solved.lower <= width:
                break
