"""The gaps to the leader that each round can reach, and how they follow one another."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from complexity.budget import Meter

_CELLS_AT_ONCE = 2_000_000


class GapGraph:
    """`steps[f, x, y]`, in 0..span, is what function f pays. A gap too wide to be closed is cut to that width.

    `edges[t]` holds two arrays, by state and move: the next state, and how much the best loss grows. A move is a
    distinct vector of payments, and each row of `pairs` has the two moves of a point, in either order.
    """

    def __init__(self, steps: Any, span: int, n: int, is_symmetric: bool, meter: Meter) -> None:
        self._span, self._n, self._is_symmetric = span, n, is_symmetric
        self._type = np.min_scalar_type(-(n + 2) * span - 1)
        moves, move_of = np.unique(steps.reshape(len(steps), -1).T.astype(self._type), axis=0, return_inverse=True)
        self.pairs = np.unique(np.sort(move_of.reshape(-1, 2), axis=1), axis=0)
        self.edges: list[tuple[Any, Any]] = []
        gaps = np.zeros((1, len(steps)), self._type)
        self._keys = [self._keyed(0, gaps)]
        for t in range(1, n + 1):
            gaps = self._add_layer(t, gaps, moves, meter)

    def size(self, t: int) -> int:
        return len(self._keys[t])

    def index(self, t: int, gaps: Sequence[int]) -> int:
        return int(np.searchsorted(self._keys[t], self._key_of(t, gaps))[0])

    def holds(self, t: int, gaps: Sequence[int]) -> bool:
        row = self.index(t, gaps)
        return max(gaps) <= t * self._span and row < self.size(t) and self._keys[t][row] == self._key_of(t, gaps)[0]

    def reachable_bests(self, meter: Meter) -> list[int]:
        """For each round, the best losses that some sequence leads to, as bits."""
        reached, by_round = np.array([1], dtype=object), [1]
        for t, (successors, gains) in enumerate(self.edges, 1):
            after = np.zeros(self.size(t), dtype=object)
            for move in range(successors.shape[1]):
                meter.check()
                np.bitwise_or.at(after, successors[:, move], reached << gains[:, move].astype(object))
            reached = after
            by_round.append(functools.reduce(operator.or_, reached))
        return by_round

    def _add_layer(self, t: int, gaps: Any, moves: Any, meter: Meter) -> Any:
        meter.check(allocating=len(gaps) * len(moves) * 16)
        successors = np.empty((len(gaps), len(moves)), np.int32)
        gains = np.empty(successors.shape, self._type)
        found_keys, found_gaps, found = [], [], 0
        count = max(_CELLS_AT_ONCE // moves.size, 1)
        for first in range(0, len(gaps), count):
            meter.check()
            part = slice(first, first + count)
            after = gaps[part, None, :] + moves
            gains[part] = after.min(axis=2)
            after = self._canonical(t, (after - gains[part, :, None]).reshape(-1, gaps.shape[1]))
            keys, examples, local = np.unique(self._keyed(t, after), return_index=True, return_inverse=True)
            successors[part] = local.reshape(-1, len(moves)) + found
            found_keys.append(keys)
            found_gaps.append(after[examples])
            found += len(keys)
        meter.check(allocating=found * (32 + 3 * keys.itemsize + 2 * gaps[0].nbytes))
        keys, examples, merged = np.unique(np.concatenate(found_keys), return_index=True, return_inverse=True)
        self._keys.append(keys)
        self.edges.append((merged.astype(np.int32)[successors], gains))
        return np.concatenate(found_gaps)[examples]

    def _key_of(self, t: int, gaps: Sequence[int]) -> Any:
        return self._keyed(t, self._canonical(t, np.array([gaps], self._type)))

    def _canonical(self, t: int, gaps: Any) -> Any:
        gaps = np.minimum(gaps, (self._n - t) * self._span)
        return np.sort(gaps, axis=1) if self._is_symmetric else gaps

    def _keyed(self, t: int, gaps: Any) -> Any:
        """One sortable item for each row: an integer where it fits, which is several times faster, or its bytes."""
        base, size = min(t, self._n - t) * self._span + 1, gaps.shape[1]
        if size < 64 and base**size < 2**63:
            return gaps @ base ** np.arange(size)
        return np.ascontiguousarray(gaps).view(f"V{gaps[0].nbytes}").ravel()
