"""Drives the compiled bounded search in slices, so that budgets and Ctrl-C are seen."""

from typing import Any

import numpy as np

from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number, is_rounded
from complexity.solver.engine import Engine
from complexity.solver.problem import State
from complexity.solver.two_valued import TwoValued, volume_bound


def fits_in_words(game: TwoValued) -> bool:
    """Sums of path counts reach size·2^n, and a cost of up to n·2^(n-1) shares its word with two flags."""
    return max(game.size, game.n) << game.n < 1 << 61


class SearchEngine(Engine):
    def __init__(self, game: TwoValued, meter: Meter) -> None:
        super().__init__(game.table.problem, meter)
        with meter.paused():
            from complexity.solver.kernels import bounded_search
            from complexity.solver.kernels.driving import Memory, as_words, compile_for

        self._game, self._kernel, self._as_words = game, bounded_search, as_words
        self.rounded = self.rounded or is_rounded(game.fold.allowance)
        self._workspace = bounded_search.workspace(as_words(game.splits[0]), game.n)
        self._memory = Memory(len(self._workspace.key))
        self._words = bounded_search.width_of(self._workspace)
        with meter.paused():
            compile_for(bounded_search.run, self._workspace, self._memory.table, self._words, 0)
            self._memory.compile()

    def value(self, state: State) -> Number:
        k, gaps = self._game.gaps(state)
        if _is_simple(k, gaps):
            return self._game.value(state, volume_bound(k, np.bincount(gaps).tolist()))
        return self._game.value(state, self._search(k, gaps)[0])

    def covers(self, state: State) -> bool:
        return all(isinstance(total, int) and (total - state[1][0]) % self._game.stake == 0 for total in state[1])

    def best_point(self, state: State) -> Point:
        k, gaps = self._game.gaps(state)
        if _is_simple(k, gaps):
            return self._game.point_between(np.flatnonzero(gaps < k).tolist())
        return self._game.splits[1][self._search(k, gaps)[1]]

    def _search(self, k: int, gaps: Any) -> tuple[int, int]:
        """The state's cost, and a column that attains it."""
        levels = self._as_words(gaps == np.arange(gaps[gaps < k].max() + 1)[:, None])
        self._kernel.begin(self._workspace, k, levels)
        self._memory.drive(
            lambda table, steps: self._kernel.run(self._workspace, table, self._words, steps), self.meter
        )
        return self._kernel.answer(self._workspace)


def _is_simple(k: int, gaps: Any) -> bool:
    return k <= 1 or int(np.count_nonzero(gaps < k)) <= 2
