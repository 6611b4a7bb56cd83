"""The engine for regret against a two-valued class: a compiled depth-first search under the volume bound."""

import functools
from typing import Any

import numpy as np

from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number, is_rounded
from complexity.solver.engine import Engine
from complexity.solver.problem import State
from complexity.solver.two_valued import TwoValued

MAX_ROUNDS = 49
"""Twice a cost, of up to n·2^(n-1), must fit in a table's 55 bits."""


def fits_in_words(game: TwoValued) -> bool:
    """Sums of path counts reach size·2^n."""
    return game.n <= MAX_ROUNDS and game.size << game.n < 1 << 61


class SearchEngine(Engine):
    def __init__(self, game: TwoValued, meter: Meter) -> None:
        super().__init__(game.table.problem, meter)
        self._game = game
        self.rounded = self.rounded or is_rounded(game.fold.allowance)

    def value(self, state: State) -> Number:
        k, gaps = self._game.gaps(state)
        if self._game.is_simple(k, gaps):
            return self._game.volume_value(state)
        return self._game.value(state, self._search.solve(k, gaps, self.meter)[0])

    def covers(self, state: State) -> bool:
        return self._game.is_whole(state)

    def best_point(self, state: State) -> Point:
        k, gaps = self._game.gaps(state)
        if self._game.is_simple(k, gaps):
            return self._game.point_between(np.flatnonzero(gaps < k).tolist())
        self._search.solve(k, gaps, self.meter)
        return self._game.splits[1][self._search.solve(k, gaps, self.meter, alone=True)[1]]

    def release(self) -> None:
        vars(self).pop("_search", None)

    @functools.cached_property
    def _search(self) -> Any:
        with self.meter.paused():
            from complexity.solver.kernels.bounded_driver import BoundedSearch

        return BoundedSearch(self._game.splits[0], self._game.n, self.meter)
