"""The engine for the plain mistake game, whose value is the Littlestone dimension of the version space."""

from __future__ import annotations

import copy
import math

from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number, is_rounded
from complexity.dimensions.bitsets import Bitsets, floor_lg
from complexity.dimensions.version_spaces import VersionSearch
from complexity.games.game import STOP
from complexity.games.losses.scoring import Outcome
from complexity.games.mistake import MistakeGame
from complexity.phi.folds import ConstantFold
from complexity.solver.engine import Engine
from complexity.solver.problem import Problem, State


def is_littlestone(problem: Problem) -> bool:
    game, fold = problem.game, problem.fold
    is_basic = isinstance(game, MistakeGame) and not game.errors and not problem.randomized
    return is_basic and isinstance(fold, ConstantFold) and fold.value != math.inf


class LittlestoneEngine(Engine):
    """In place of Φ's summary, a state holds the rounds left, or None where there is no limit."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        super().__init__(problem, meter)
        assert problem.game.F is not None
        self._phi = problem.phi(problem.start)
        self.rounded = is_rounded(self._phi)
        self.start = (problem.game.start, problem.game.n)
        self._bitsets = Bitsets(problem.game.F, meter)
        self._search = VersionSearch(self._bitsets, meter)
        self._known: dict[int, list[int]] = {}

    def step(self, state: State, x: Point, y: Outcome) -> State:
        return self.problem.game.step(state[0], x, y), state[1] and state[1] - 1

    def value(self, state: State) -> Number:
        return self._phi - self._dimension(state)

    def best_point(self, state: State) -> Point:
        if not (d := self._dimension(state)):
            return STOP
        forcing = self._search.force(self._bitsets.space(state[0].within[0]), d, self.meter)
        assert forcing is not None
        return self._bitsets.move(forcing)[0]

    def bracket(self) -> tuple[Number, Number]:
        low, high = self._range(self.start)
        return self._phi - high, self._phi - low

    def witness(self) -> Engine:
        """Plays the game of as many rounds as are proved, whose tree is already in the table."""
        shorter = copy.copy(self)
        shorter.start = (self.start[0], self._range(self.start)[0])
        return shorter

    def _range(self, state: State) -> tuple[int, int]:
        rows, left = state[0].within[0], math.inf if state[1] is None else state[1]
        if rows not in self._known:
            self._known[rows] = [0, floor_lg(min(rows.bit_count(), self._bitsets.size))]
        low, high = self._known[rows]
        return int(min(low, left)), int(min(high, left))

    def _dimension(self, state: State) -> int:
        rows = state[0].within[0]
        low, high = self._range(state)
        space = self._bitsets.space(rows) if low < high else None
        while low < high:
            if self._search.force(space, low + 1, self.meter) is None:
                self._known[rows][1] = high = low
            else:
                self._known[rows][0] = low = low + 1
        return low
