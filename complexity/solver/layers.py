"""The sweep by layers: any Φ of the best loss, with all the states of a round in one array.

A state is the best loss and the gaps to it, both counted in steps of the losses' lattice. Which gaps follow which does
not depend on the best loss, so the gaps are listed once, and each holds a vector of values, one for each best loss.
For regret that vector has one entry. Exact values are Python integers over a denominator that doubles each round.
"""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from complexity.budget import Meter
from complexity.common.numbers import Number, divide, is_rounded
from complexity.phi.loss_folds import RegretFold
from complexity.solver.cost_table import CostTable
from complexity.solver.engine import Engine
from complexity.solver.gap_graph import GapGraph
from complexity.solver.problem import State

MAX_BEST_LOSSES = 20_000
MAX_GAP = 2**40
_CELLS_AT_ONCE = 200_000
_FORBIDDEN = Decimal("inf")
"""A float's inf overflows when it is added to a large int."""


class Layer(NamedTuple):
    values: Any
    denominator: int


def fits_in_layers(table: CostTable) -> bool:
    steps = table.n * table.fold.lattice.span
    return steps <= (MAX_GAP if isinstance(table.fold, RegretFold) else MAX_BEST_LOSSES)


class LayersEngine(Engine):
    may_be_infinite = True

    def __init__(self, table: CostTable, meter: Meter) -> None:
        super().__init__(table.problem, meter)
        self._table, self._fold = table, table.fold
        self._least, self._spacing, self._span = table.fold.lattice
        self._is_regret = isinstance(table.fold, RegretFold)
        self._layers: list[Layer] = []

    def value(self, state: State) -> Number:
        if not self._layers:
            self._solve()
        t, totals = state
        best = min(totals)
        row = self._graph.index(t, [(totals[f] - best) // self._spacing for f in self._table.rows])
        values, denominator = self._layers[t]
        value = values[row, 0 if self._is_regret else (best - t * self._least) // self._spacing]
        if value == math.inf:
            return math.inf
        value = float(value) if self.rounded else divide(value, denominator)
        return value + self._fold.as_loss(best - t * self._least) if self._is_regret else value

    def covers(self, state: State) -> bool:
        t, totals = state
        if not self._layers or not all(isinstance(total, int) for total in totals):
            return False
        gaps = [divmod(totals[f] - min(totals), self._spacing) for f in self._table.rows]
        return not any(rest for _, rest in gaps) and self._graph.holds(t, [gap for gap, _ in gaps])

    def _solve(self) -> None:
        table = self._table
        steps = np.array([[(cost - self._least) // self._spacing for cost in pair] for pair in table.costs])
        self._graph = GapGraph(steps[table.codes], self._span, table.n, table.F.is_symmetric, self.meter)
        bounds = self._bounds()
        numbers = [*(phi for row in bounds.values() for phi in row), *table.form[:2], self._fold.as_loss(self._spacing)]
        self.rounded = self.rounded or any(map(is_rounded, numbers))
        denominator = 1 if self.rounded else math.lcm(*(Fraction(x).denominator for x in numbers if x != math.inf))

        last = self._scaled(bounds[table.n], denominator)
        layers = [Layer(np.tile(last, (self._graph.size(table.n), 1)), denominator)]
        for t in reversed(range(table.n)):
            values, denominator = self._backed_up(t, layers[-1])
            if t in bounds:
                values = np.minimum(values, self._scaled(bounds[t], denominator))
            layers.append(Layer(values, denominator))
        self._layers = layers[::-1]

    def _bounds(self) -> dict[int, list[Number]]:
        """Φ at each best loss, for the rounds after which it must hold. It is called only where a sequence leads."""
        n = self._table.n
        rounds = range(1 if self.problem.anytime else n, n + 1)
        if self._is_regret:
            return {t: [self._fold.of_best(t * self._least, t)] for t in rounds}
        reached, bounds = self._graph.reachable_bests(self.meter), {}
        for t in rounds:
            self.meter.check()
            totals = enumerate(self._fold.lattice.totals(t))
            bounds[t] = [self._fold.of_best(total, t) if reached[t] >> i & 1 else 0 for i, total in totals]
        return bounds

    def _backed_up(self, t: int, after: Layer) -> Layer:
        graph, form = self._graph, self._table.form
        width = 1 if self._is_regret else t * self._span + 1
        step = self._fold.as_loss(self._spacing)
        toll, reach, step = self._scaled([form.toll, form.reach, step], after.denominator)
        self.meter.check(allocating=graph.size(t) * width * (8 if self.rounded else 48 + (self._table.n - t) // 8))
        values = np.empty((graph.size(t), width), after.values.dtype)
        count = max(_CELLS_AT_ONCE // (width * len(graph.pairs)), 1)
        for first in range(0, len(values), count):
            self.meter.check()
            successors, gains = (edges[first : first + count, :, None] for edges in graph.edges[t])
            if self._is_regret:
                reached = after.values[successors, 0] + gains.astype(values.dtype) * step
            else:
                reached = after.values[successors, gains + np.arange(width)]
            u, v = reached[:, graph.pairs[:, 0]], reached[:, graph.pairs[:, 1]]
            # Twice the backup. Its two terms can be minimised over the points one at a time.
            doubled = (u + v).min(axis=1) - toll if form.mixes else 2 * (np.maximum(u, v).min(axis=1) - toll)
            if form.reach != math.inf:
                doubled = np.minimum(doubled, 2 * (reached.min(axis=1) + reach))
            values[first : first + count] = doubled
        return Layer(values / 2, 1) if self.rounded else Layer(values, 2 * after.denominator)

    def _scaled(self, numbers: list[Number], denominator: int) -> Any:
        if self.rounded:
            return np.array(numbers, dtype=float)
        return np.array([_FORBIDDEN if x == math.inf else int(x * denominator) for x in numbers], dtype=object)
