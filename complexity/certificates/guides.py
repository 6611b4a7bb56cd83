"""Reads an engine in the verifier's terms, whose states are merged in other ways than the engine's."""

from typing import Any, NamedTuple

from complexity.certificates.verifier.rules import INF, Exact, Rules, State
from complexity.games.game import STOP
from complexity.solver.engine import Engine


class Guide(NamedTuple):
    """One real play that leads to a state of the rules."""

    state: Any
    """The engine's own."""
    offset: Exact
    order: tuple[int, ...]
    """Where the rules sort the losses, the real row that stands in each place."""


class Guides:
    def __init__(self, rules: Rules, engine: Engine) -> None:
        self._rules, self._engine = rules, engine
        self._column_of_point = {x: i for i, x in enumerate(rules.points)}
        self._column_of_costs = {tuple(pair): x for x, pair in enumerate(rules.costs)}
        self.start = Guide(engine.start, 0, tuple(range(len(rules.start.losses) * rules.is_sorted)))

    def after(self, guide: Guide, state: State, x: int, y: int, offset: Exact) -> Guide:
        rules, order = self._rules, guide.order
        if order:
            losses = [loss + cost for loss, cost in zip(state.losses, rules.costs[x][y], strict=True)]
            x = self._permuted(x, sorted(range(len(order)), key=order.__getitem__))
            order = tuple(row for _, row in sorted(zip(losses, order, strict=True)))
        return Guide(self._engine.step(guide.state, rules.points[x], rules.labels[y]), guide.offset + offset, order)

    def value(self, guide: Guide) -> Exact:
        value = self._engine.value(guide.state)
        return INF if value == INF else value - guide.offset

    def best_point(self, guide: Guide) -> int | None:
        if (point := self._engine.best_point(guide.state)) is STOP:
            return None
        x = self._column_of_point[point]
        return self._permuted(x, list(guide.order)) if guide.order else x

    def _permuted(self, x: int, rows: list[int]) -> int:
        """The point at which row i pays what rows[i] pays at x."""
        return self._column_of_costs[tuple(tuple(costs[row] for row in rows) for costs in self._rules.costs[x])]
