"""The players of the volume bound, who need no search: the learner of any bracket, and a first adversary."""

from typing import cast

import numpy as np

from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number
from complexity.phi.loss_folds import RegretFold
from complexity.solver.cost_table import CostTable
from complexity.solver.engine import Engine
from complexity.solver.problem import State
from complexity.solver.two_valued import TwoValued
from complexity.solver.volume_bound import relaxed_value

MAX_ROUNDS_OF_MANY_VALUES = 5000
"""Their bound keeps n binomials of n bits."""


class TwoValuedVolume(Engine):
    """The bound is a potential, so a learner who predicts by it keeps it."""

    bounds_from_below = True

    def __init__(self, two_valued: TwoValued, meter: Meter) -> None:
        super().__init__(two_valued.table.problem, meter)
        self._two_valued = two_valued

    def value(self, state: State) -> Number:
        return self._two_valued.volume_value(state)


class Volume(Engine):
    """The same for any values."""

    bounds_from_below = True

    def __init__(self, table: CostTable, meter: Meter) -> None:
        super().__init__(table.problem, meter)
        self._table, self._fold, self._rows = table, cast(RegretFold, table.fold), table.rows
        self._widest = int(np.argmax(table.swings.max(axis=0) - table.swings.min(axis=0)))
        self._swings = table.swings[:, self._widest]

    def value(self, state: State) -> Number:
        """A round moves a total by half its swing, so doubled totals move by whole swings."""
        scores, spread = [-2 * state[1][row] for row in self._rows], int(self._swings.max() - self._swings.min())
        doubled = relaxed_value(self._table.n - state[0], scores, spread)
        return self._fold.of_mean(-doubled / 2)


class WidestPair(Volume):
    """Minds only the two functions that differ most at one point, and always shows it. For two the bound is exact."""

    bounds_from_below = False

    def __init__(self, table: CostTable, meter: Meter) -> None:
        super().__init__(table, meter)
        self._rows = table.rows[[self._swings.argmin(), self._swings.argmax()]]

    def best_point(self, state: State) -> Point:
        return tuple(self._table.F.points)[self._widest]
