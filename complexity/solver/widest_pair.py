"""A bracket for regret against a class of many values: the volume bound, and the two functions that differ most."""

from fractions import Fraction
from typing import cast

import numpy as np

from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number, divide
from complexity.phi.loss_folds import RegretFold
from complexity.solver.cost_table import CostTable
from complexity.solver.engine import Engine
from complexity.solver.problem import State
from complexity.solver.relaxation import relaxed_value

MAX_ROUNDS = 5000
"""The bound keeps n binomials of n bits."""


class WidestPair(Engine):
    """Always shows the point where they differ, and minds no other function. For two, the volume bound is exact."""

    def __init__(self, table: CostTable, meter: Meter) -> None:
        super().__init__(table.problem, meter)
        self._table, self._fold = table, cast(RegretFold, table.fold)
        swings = np.array([high - low for low, high in table.costs], dtype=object)[table.codes]
        x = int(np.argmax(swings.max(axis=0) - swings.min(axis=0)))
        self._point, self._spread = tuple(table.F.points)[x], swings[:, x].max() - swings[:, x].min()
        self._pair = table.rows[[swings[:, x].argmin(), swings[:, x].argmax()]]

    def value(self, state: State) -> Number:
        return self._volume_bound(state, list(self._pair))

    def best_point(self, state: State) -> Point:
        return self._point

    def bracket(self) -> tuple[Number, Number]:
        return self._volume_bound(self.start, list(self._table.rows)), self.value(self.start)

    def _volume_bound(self, state: State, rows: list[int]) -> Number:
        """A round moves a total by half its swing, so doubled totals move by whole swings."""
        doubled = relaxed_value(self._table.n - state[0], [-2 * state[1][row] for row in rows], self._spread)
        return divide(-Fraction(doubled), 2 * self._fold.unit) + self._fold.allowance
