"""A good tree for a two-valued class that is too large to solve: the adversary's end of a bracket.

The adversary shows the point that best balances the functions near the lead, and forgets the others. Forgetting only
helps the learner, so the tree is worth at least the figure found.
"""

import itertools
import math
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number
from complexity.games.losses.scoring import Outcome
from complexity.solver.engine import Engine
from complexity.solver.problem import State
from complexity.solver.recursion import recurse
from complexity.solver.two_valued import TwoValued, volume_bound

Node = tuple[int, bytes]
"""The rounds left, and the array of the remembered functions and their gaps."""

_FEW = 5


class GreedyEngine(Engine):
    """Remembers only the best `keep` functions from round `patience` on. A forgotten function's total is inf."""

    def __init__(self, game: TwoValued, meter: Meter, keep: int, patience: int) -> None:
        super().__init__(game.table.problem, meter)
        self._game, self._keep, self._patience = game, keep, patience
        self._signs = np.ascontiguousarray(game.splits[0].T).astype(np.int8) * 2 - 1
        self._memo: dict[Node, int] = {}
        self.start = self._forgetting(self.start)

    def step(self, state: State, x: Point, y: Outcome) -> State:
        return self._forgetting(super().step(state, x, y))

    def value(self, state: State) -> Number:
        return self._game.value(state, recurse(self._node(state), self._cost, self._memo, self.meter))

    def best_point(self, state: State) -> Point:
        return self._game.splits[1][self._balanced_column(*_unpacked(self._node(state)))]

    def _cost(self, node: Node) -> Generator[Node, int, int]:
        k, live, gaps = _unpacked(node)
        if k <= 1 or len(live) <= 2:
            return volume_bound(k, np.bincount(gaps).tolist())
        wrong = self._signs[live, self._balanced_column(k, live, gaps)] > 0
        cost = 0
        for after in (gaps + wrong, gaps + ~wrong):
            lead = int(after.min())
            cost += (lead << (k - 1)) + (yield self._remembered(k - 1, live, after - lead))
        return cost

    def _balanced_column(self, k: int, live: Any, gaps: Any) -> int:
        signs = self._signs[live]
        imbalance = np.abs(np.exp(-gaps * (3 / math.sqrt(k) + gaps / k)) @ signs)
        # Weights far behind round to 0, but a column on which all agree must still come last.
        return int(np.argmin(np.where((signs == signs[0]).all(axis=0), np.inf, imbalance)))

    def _remembered(self, k: int, live: Any, gaps: Any) -> Node:
        kept = np.flatnonzero(gaps < max(min(k, 1.2 * math.sqrt(k) if len(live) > 2 else k), 1))
        if len(kept) > self._keep and self._game.n - k >= self._patience:
            kept = np.sort(kept[np.argsort(gaps[kept], kind="stable")[: self._keep]])
        return k, np.array([live[kept], gaps[kept]], dtype=np.int32).tobytes()

    def _node(self, state: State) -> Node:
        """For a state that has already forgotten."""
        k, totals = self._game.n - state[0], [state[1][row] for row in self._game.table.rows]
        best = min(totals)
        remembered = [(f, (total - best) // self._game.stake) for f, total in enumerate(totals) if total != math.inf]
        return k, np.array(remembered, dtype=np.int32).T.tobytes()

    def _forgetting(self, state: State) -> State:
        _, live, _ = _unpacked(self._remembered(*_unpacked(self._node(state))))
        rows = set(self._game.table.rows[live].tolist())
        return state[0], tuple(total if row in rows else math.inf for row, total in enumerate(state[1]))


def greedy_engines(game: TwoValued, meter: Meter) -> Iterator[GreedyEngine]:
    """In rising order of effort. The first has a closed form, and needs no budget."""
    yield GreedyEngine(game, Meter(), 2, 0)
    efforts = itertools.chain(((keep, 0) for keep in range(3, _FEW)), ((_FEW, depth) for depth in range(game.n)))
    for keep, patience in efforts:
        yield GreedyEngine(game, meter, keep, patience)
        if keep >= game.size:
            return


def _unpacked(node: Node) -> tuple[int, Any, Any]:
    live, gaps = np.frombuffer(node[1], np.int32).reshape(2, -1)
    return node[0], live, gaps
