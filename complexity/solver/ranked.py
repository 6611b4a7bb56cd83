"""The compiled sweep by layers, for regret against interchangeable two-valued functions, such as experts.

With the gaps capped it brackets games of thousands of rounds. Treating a larger gap as the cap only hurts the learner,
and forgetting that function only helps it. Each rounds its sums the same way, so both ends are true.
"""

import enum
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from complexity.budget import Meter
from complexity.common.numbers import Number, ln
from complexity.games.losses.scoring import Outcome
from complexity.solver.engine import Engine
from complexity.solver.problem import State
from complexity.solver.two_valued import TwoValued

MAX_SPARSE_EDGES = 50_000_000
_EDGES_AT_ONCE = 2_000_000
_BYTES_KEPT_WHOLE = 1 << 26


class Side(enum.Enum):
    EXACT = enum.auto()
    LEARNER = enum.auto()
    ADVERSARY = enum.auto()


def suits_ranking(two_valued: TwoValued) -> bool:
    """With every split as a column, every ranked state is reached. With few, as for singletons, most are not."""
    if two_valued.size == 1 or not two_valued.table.F.is_symmetric:
        return False
    columns = len(two_valued.splits[0])
    return (
        columns + 1 >= 1 << (two_valued.size - 1)
        or _states(two_valued.size, two_valued.n // 2 + 1) * columns <= MAX_SPARSE_EDGES
    )


class RankedEngine(Engine):
    """Keeps one layer in every √n, and works the others out again when a player comes to them."""

    def __init__(self, two_valued: TwoValued, meter: Meter, side: Side = Side.EXACT, cap: int | None = None) -> None:
        super().__init__(two_valued.table.problem, meter)
        # A function that is more than n/2 behind has too few rounds left to come back.
        self._cap = two_valued.n // 2 + 1 if cap is None else cap
        self._two_valued, self._side = two_valued, side
        self._fraction_bits = two_valued.n if side is Side.EXACT else 60 - two_valued.n.bit_length()
        self.bounds_from_below = side is Side.LEARNER
        self._kept: dict[int, Any] = {}
        self._block: dict[int, Any] = {}

    def step(self, state: State, x: Any, y: Outcome) -> State:
        t, totals = super().step(state, x, y)
        edge = min(totals) + self._cap * self._two_valued.stake
        beyond = edge if self._side is Side.LEARNER else math.inf
        return t, totals if self._side is Side.EXACT else tuple(total if total < edge else beyond for total in totals)

    def covers(self, state: State) -> bool:
        return self._side is Side.EXACT and self._two_valued.is_whole(state)

    def value(self, state: State) -> Number:
        k, gaps = self._two_valued.gaps(state)
        layer = self._layer(k)
        rank = self._places[np.arange(len(gaps)), np.sort(gaps).clip(max=self._cap)].sum()
        cost = sum(int(limb) << self._kernel.LIMB_BITS * i for i, limb in enumerate(layer[rank]))
        return self._two_valued.value(state, Fraction(cost << max(k - self._fraction_bits, 0)))

    def _layer(self, k: int) -> Any:
        n = self._two_valued.n
        if n not in self._kept:
            self._set_up()
            self._block = self._sweep(0, n)
        if k not in self._kept and k not in self._block:
            first = k - k % self._spacing
            self._block = self._sweep(first, min(first + self._spacing, n))
        return self._kept[k] if k in self._kept else self._block[k]

    def _set_up(self) -> None:
        two_valued, cap = self._two_valued, self._cap
        flags = two_valued.splits[0][two_valued.splits[0].any(axis=1)]
        count = _states(two_valued.size, cap)
        self._limbs = -(-(self._fraction_bits + two_valued.n.bit_length()) // 61)
        layer_bytes = 8 * self._limbs * count
        self._spacing = 1 if layer_bytes * two_valued.n < _BYTES_KEPT_WHOLE else math.isqrt(two_valued.n) + 1
        needed = 8 * count * len(flags) + layer_bytes * (two_valued.n // self._spacing + 2 * self._spacing)
        self.meter.check(allocating=needed if count < 2**30 else 2**100)
        with self.meter.paused():
            from complexity.solver.kernels import driving, ranked_sweep

        self._kernel, self._compile_for = ranked_sweep, driving.compile_for
        self._places = np.array(
            [[math.comb(g + i - 1, i) if i else 0 for g in range(cap + 1)] for i in range(two_valued.size)]
        )
        self._successors = np.empty((count, len(flags)), np.int64)
        self._compiled: set[Any] = set()
        drops, scratch = self._side is not Side.LEARNER, np.zeros((2, two_valued.size), np.int64)
        self._in_parts(ranked_sweep.list_successors, count, flags, self._places, drops, scratch, self._successors)
        self._kept = {0: np.zeros((count, self._limbs), np.int64)}

    def _sweep(self, first: int, last: int) -> dict[int, Any]:
        """From a kept layer up to `last` rounds left. Returns the layers since the last one that is kept."""
        block: dict[int, Any] = {}
        layer = self._kept[first]
        for k in range(first + 1, last + 1):
            after, count = layer, _states(self._two_valued.size, min(self._two_valued.n - k, self._cap))
            layer, bit = np.zeros((count, self._limbs), np.int64), min(k - 1, self._fraction_bits)
            if self._limbs == 1:
                halving = int(k > self._fraction_bits)
                bias = halving * (self._side is Side.ADVERSARY)
                self._in_parts(self._kernel.sweep_words, count, self._successors, after, layer, 1 << bit, halving, bias)
            else:
                total = np.zeros(min((k + k.bit_length()) // 61 + 1, self._limbs), np.int64)
                self._in_parts(self._kernel.sweep_limbs, count, self._successors, after, layer, bit, total)
            if k % self._spacing == 0 or k == self._two_valued.n:
                self._kept[k] = layer
            if k % self._spacing == 1 and k < last:
                block = {}
            block[k] = layer
        return block

    def _in_parts(self, function: Any, count: int, *arguments: Any) -> None:
        if function not in self._compiled:
            self._compile_for(self.meter, function, *arguments, 0, 0)
            self._compiled.add(function)
        part = max(_EDGES_AT_ONCE // (self._successors[0].size * self._limbs), 1)
        for first in range(0, count, part):
            self.meter.check()
            function(*arguments, first, min(first + part, count))


def capped_engines(two_valued: TwoValued, meter: Meter, width: Number) -> Iterator[RankedEngine]:
    """The learner's and the adversary's engine for ever larger caps.

    A walk goes to a gap of G and back with a chance of about exp(-2G²/n), which tells where to begin for a width.
    """
    exponent = max(ln(two_valued.fold.as_loss(two_valued.stake)) - ln(width), 0) if width else 0
    cap = 2 + math.ceil(math.sqrt(two_valued.n * exponent / 2))
    while True:
        yield from (
            RankedEngine(two_valued, meter, side, min(cap, two_valued.n // 2 + 1))
            for side in (Side.LEARNER, Side.ADVERSARY)
        )
        if cap > two_valued.n // 2:
            return
        cap += 1 + cap // (6 if width else 2)


def _states(size: int, cap: int) -> int:
    return math.comb(cap + size - 1, size - 1)
