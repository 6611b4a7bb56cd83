"""The plain engine: the definition, memoised, for any game and any Φ. The other engines are tested against it."""

import math
from collections.abc import Generator

from complexity.budget import Meter
from complexity.common.numbers import Number, is_rounded
from complexity.phi.folds import ConstantFold
from complexity.phi.loss_folds import BestLossFold
from complexity.solver.engine import Engine
from complexity.solver.problem import Problem, State
from complexity.solver.recursion import Cycle, recurse
from complexity.solver.size import MAX_ROUNDS


class PlainEngine(Engine):
    may_be_infinite = True

    def __init__(self, problem: Problem, meter: Meter) -> None:
        super().__init__(problem, meter)
        self._memo: dict[State, Number] = {}
        self._ceiling: Number = math.inf
        self._depth = 0
        game = problem.game
        self._sorts_totals = isinstance(problem.fold, BestLossFold) and game.is_free and game.is_symmetric
        self._sorts_rows = isinstance(problem.fold, ConstantFold) and not game.is_free and game.is_symmetric

    def value(self, state: State) -> Number:
        key, offset = self._canonical(state)
        self._depth = 0
        try:
            return recurse(key, self._value, self._memo, self.meter) + offset
        except Cycle:
            raise ValueError("The game's rule can go on for ever, so give the game a number of rounds n.") from None

    def covers(self, state: State) -> bool:
        return True

    def bracket(self) -> tuple[Number, Number]:
        return -math.inf, self._ceiling

    def _value(self, state: State) -> Generator[State, Number, Number]:
        problem, game = self.problem, self.problem.game
        least = self._phi(state) if problem.can_end(state) else math.inf
        if game.is_over(state[0]):
            return least
        self._descend()
        for x in game.points(state[0]):
            if state == self.start:
                self._ceiling = least
            values, repeating = {}, None
            for y in game.outcomes(state[0], x):
                after = problem.step(state, x, y)
                if game.n is None and after == state:
                    repeating = y
                else:
                    values[y] = yield from self._value_of(after)
            least = min(least, problem.worth(values, repeating))
        self._depth -= 1
        return least

    def _value_of(self, state: State) -> Generator[State, Number, Number]:
        # Whole histories never meet again, and most of them are final.
        if not self.problem.fold.merges and self.problem.game.is_over(state[0]):
            self.meter.check()
            return self._phi(state)
        key, offset = self._canonical(state)
        value = yield key
        return value + offset if offset else value

    def _phi(self, state: State) -> Number:
        value = self.problem.phi(state)
        self.rounded = self.rounded or is_rounded(value)
        return value

    def _canonical(self, state: State) -> tuple[State, Number]:
        """A state that is worth the same, up to an offset, and stands for all that are."""
        summary, offset = self.problem.fold.rebased(state[1])
        if self._sorts_totals:
            summary = tuple(sorted(summary))
        return (self.problem.game.sorted_rows(state[0]) if self._sorts_rows else state[0], summary), offset

    def _descend(self) -> None:
        """A rule that counts the rounds never repeats a state, and would fill the memory."""
        self._depth += 1
        if self.problem.game.n is None and self._depth > MAX_ROUNDS:
            raise Cycle
