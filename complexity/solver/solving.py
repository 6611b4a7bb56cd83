"""Runs the chosen engine under a budget, and keeps a true bracket on the slack all the while."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from complexity.budget import EXHAUSTED, Meter, OutOfBudget
from complexity.common.numbers import Number, is_rounded
from complexity.solver.choice import choose_engine
from complexity.solver.cost_table import CostTable
from complexity.solver.engine import Engine
from complexity.solver.greedy import greedy_engines
from complexity.solver.linearity import as_regret
from complexity.solver.problem import Problem
from complexity.solver.ranked import capped_engines, suits_ranking
from complexity.solver.size import check_moves, check_paths, check_rounds
from complexity.solver.two_valued import TwoValued
from complexity.solver.volume_players import MAX_ROUNDS_OF_MANY_VALUES, TwoValuedVolume, Volume, WidestPair

SHARE_FOR_EXACT = 0.5
"""Of a time limit, where the rest can go to a good bracket."""
SHARE_FOR_PROGRESS = 0.05
SECONDS_BEFORE_ESTIMATES = 3
SECONDS_FOR_FIRST_ESTIMATE = 0.25
SECONDS_FOR_LAST_ESTIMATE = 2
"""When there is no time limit, and the memory has run out."""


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


Report = Callable[[Solved], object]


def solve(problem: Problem, meter: Meter, width: Number = 0, report: Report | None = None) -> Solved:
    check_rounds(problem.game)
    check_moves(problem.game)
    if not problem.fold.merges and not meter.is_timed:
        cure = "Write it with of_best_loss, of_losses or of_summary, which merge sequences."
        check_paths(problem.game, "Φ is an arbitrary phi(xs, ys)", cure)
    solved = _Solving(as_regret(problem), meter, width, report).run()
    # Play may leave the optimal tree long after the budget's time is over.
    for player in filter(None, (solved.learner, solved.adversary)):
        player.meter = Meter()
    return solved


class _Solving:
    """The exact engine, interrupted now and then for an estimate if someone is waiting for the bracket."""

    def __init__(self, problem: Problem, meter: Meter, width: Number, report: Report | None) -> None:
        self._meter, self._width, self._report, self._solved = meter, width, report, Solved()
        self._table = table = CostTable.of(problem)
        self._two_valued = TwoValued.of(table)
        if table and not self._two_valued:
            table.try_phi()
        self._engine = choose_engine(problem, table, self._two_valued, meter)
        self._began, self._next_estimate = time.monotonic(), 1.0 if width else SECONDS_BEFORE_ESTIMATES

    def run(self) -> Solved:
        meter, engine, solved = self._meter, self._engine, self._solved
        if self._width or self._report:
            meter.on_beat = self._on_beat
            is_ranked = self._two_valued and suits_ranking(self._two_valued)
            self._estimate(0 if not self._width else math.inf if is_ranked else SECONDS_FOR_FIRST_ESTIMATE)
        if not self._is_narrow():
            with (
                contextlib.suppress(*EXHAUSTED),
                meter.within(meter.seconds_left * SHARE_FOR_EXACT if self._two_valued else math.inf),
            ):
                slack = engine.value(engine.start)
                return Solved(slack, slack, engine.rounded or is_rounded(slack), engine, engine)
        if not self._is_narrow():
            solved.adversary = solved.adversary or engine.witness()
            engine.release()
            self._estimate(meter.seconds_left if meter.is_timed else SECONDS_FOR_LAST_ESTIMATE)
        if solved.lower == solved.upper:
            # The estimates have met at the start, but only the exact engine is right in every state.
            solved.learner = engine
        self._take_stock()
        return solved

    def _is_narrow(self) -> bool:
        return self._solved.upper - self._solved.lower <= self._width

    def _on_beat(self) -> None:
        if (seconds := time.monotonic() - self._began) > self._next_estimate:
            self._estimate(seconds * (0.5 if self._width else SHARE_FOR_PROGRESS))
            self._next_estimate = 2 * seconds
            if self._is_narrow():
                raise OutOfBudget
        self._take_stock()

    def _take_stock(self) -> None:
        self._solved.narrow(*self._engine.bracket())
        self._solved.rounded = self._solved.rounded or self._engine.rounded
        if self._report:
            self._report(self._solved)

    def _estimate(self, seconds: float) -> None:
        meter, solved, due = self._meter, self._solved, self._next_estimate
        self._next_estimate = math.inf
        with contextlib.suppress(*EXHAUSTED), meter.within(seconds):
            for engine in self._estimators():
                slack = engine.value(engine.start)
                if engine.bounds_from_below and slack >= solved.lower:
                    solved.narrow(slack, math.inf)
                    solved.learner = engine
                elif not engine.bounds_from_below and slack < solved.upper:
                    solved.narrow(-math.inf, slack)
                    solved.adversary = engine
                if self._is_narrow():
                    break
        self._next_estimate = due

    def _estimators(self) -> Iterator[Engine]:
        """The volume bound and ever better greedy trees, or for interchangeable functions ever larger caps."""
        table, two_valued, meter = self._table, self._two_valued, self._meter
        if two_valued:
            yield TwoValuedVolume(two_valued, meter)
            greedy = greedy_engines(two_valued, meter)
            yield next(greedy)
            yield from capped_engines(two_valued, meter, self._width) if suits_ranking(two_valued) else greedy
        elif table and table.is_mean_of_regret and table.n <= MAX_ROUNDS_OF_MANY_VALUES:
            yield from (Volume(table, meter), WidestPair(table, meter))
