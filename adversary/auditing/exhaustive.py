"""Every sequence of a game with a limit on the rounds, depth first, merging lines whose futures are the same."""

import math
from collections.abc import Generator, Hashable

from adversary.auditing.lines import Line, Moves, has_state_key, listed
from adversary.matches import excess
from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number, is_rounded
from complexity.games.losses.scoring import Outcome
from complexity.solver.problem import Problem

Future = tuple[Number, Moves]
"""The most that further loss can exceed Φ by, and the moves that do it."""


class ExhaustiveSearch:
    """`worst` and `moves` always belong to a whole legal sequence, or are -inf and empty."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        self._memo: dict[Hashable, Future] = {}
        self.worst: Number = -math.inf
        self.moves: list[tuple[Point, Outcome]] = []
        self.rounded = False

    def run(self, root: Line) -> None:
        self._merges = has_state_key(root.learner) and self._problem.fold.merges
        stack, future = [self._future(root)], None
        while stack:
            self._meter.check()
            try:
                stack.append(self._future(stack[-1].send(future)))  # type: ignore[arg-type]
                future = None
            except StopIteration as returned:
                future = returned.value
                stack.pop()

    def _future(self, line: Line) -> Generator[Line, Future, Future]:
        problem = self._problem
        if problem.game.is_over(line.state[0]):
            return self._stopping(line)
        if self._merges:
            summary, offset = problem.fold.rebased(line.state[1])
            key = (line.state[0], summary, line.learner_key())
            if known := self._memo.get(key):
                return self._offer(line, (known[0] - offset, known[1]))
        best = self._stopping(line) if problem.can_end(line.state) else (-math.inf, None)
        for cost, after in line.continuations(problem):
            self.rounded = self.rounded or is_rounded(cost)
            rest, moves = yield after
            if (total := excess(cost, -rest)) > best[0]:
                assert after.latest_first
                best = total, (after.latest_first[0], after.latest_first[1], moves)
        if self._merges:
            self._memo[key] = best[0] + offset, best[1]
        return best

    def _stopping(self, line: Line) -> Future:
        phi = self._problem.phi(line.state)
        self.rounded = self.rounded or is_rounded(phi)
        return self._offer(line, (-phi, None))

    def _offer(self, line: Line, future: Future) -> Future:
        if (total := excess(line.paid, -future[0])) > self.worst:
            self.worst, self.moves = total, listed(line.latest_first)[::-1] + listed(future[1])
        return future
