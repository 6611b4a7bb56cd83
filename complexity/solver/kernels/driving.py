"""The Python side of a kernel: its arrays, its growing table, and the loop that runs it a slice at a time."""

import time
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from complexity.budget import Meter
from complexity.solver.kernels.table import copy_rows

_SECONDS_PER_SLICE = 0.02
_WORDS_PER_COPY = 1 << 21


def as_words(flags: Any) -> Any:
    """Each row of flags as a bitset of int64 words."""
    padded = np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little")).view("<i8").astype(np.int64)


def compile_for(function: Any, *arguments: Any) -> None:
    if not numba.config.DISABLE_JIT:
        function.compile(tuple(map(numba.typeof, arguments)))


class Slices:
    """Sizes each call of a kernel by how long the last one took."""

    def __init__(self) -> None:
        self.steps = 64

    def run(self, call: Callable[[int], Any], limit: int = 2**62) -> Any:
        began = time.monotonic()
        outcome = call(min(self.steps, limit))
        if time.monotonic() - began > _SECONDS_PER_SLICE:
            self.steps = max(self.steps // 2, 1)
        elif self.steps < limit:
            self.steps = min(self.steps * 2, 1 << 20)
        return outcome


class Memory:
    """A kernel's table, kept at most two thirds full."""

    def __init__(self, key_width: int) -> None:
        self.table = np.zeros((64, key_width + 1), np.int64)
        self.used = 0

    def compile(self) -> None:
        compile_for(copy_rows, self.table, self.table, 0, 0)

    def drive(self, run: Callable[[Any, int], tuple[bool, int]], meter: Meter) -> None:
        """`run(table, steps)` stores at most one key a step, and returns whether it is done and how many it stored."""
        slices, done = Slices(), False
        while not done:
            meter.check()
            if 3 * self.used >= 2 * len(self.table):
                self._grow(meter)
            done, stored = slices.run(lambda steps: run(self.table, steps), 3 * len(self.table) // 4 - self.used)
            self.used += stored

    def _grow(self, meter: Meter) -> None:
        old = self.table
        meter.check(allocating=2 * old.nbytes)
        new = np.zeros((2 * len(old), old.shape[1]), np.int64)
        count = max(_WORDS_PER_COPY // old.shape[1], 1)
        for first in range(0, len(old), count):
            meter.check()
            copy_rows(old, new, first, min(first + count, len(old)))
        self.table = new
