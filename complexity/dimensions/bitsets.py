"""A class as the kernels see it: for each point and label, the distinct functions that agree."""

from typing import Any

import numpy as np

from complexity.budget import Meter
from complexity.classes.function_class import FunctionClass, Point, check_values
from complexity.common.arrays import first_of_each
from complexity.common.numbers import Number
from complexity.common.wording import count_of

MAX_BITS = 10**10


class Bitsets:
    """Leaves out repeated columns, and those on which all functions agree."""

    def __init__(self, H: FunctionClass, meter: Meter) -> None:
        check_values(H)
        with meter.paused():
            from complexity.solver.kernels.driving import as_words

        self._as_words, self._row_count = as_words, len(H)
        # In sorted order a version space has long runs of empty words, which the kernels skip.
        self._rows = first_of_each(H.codes)
        columns = np.ascontiguousarray(H.codes[self._rows].T)
        useful = [x for x in np.sort(first_of_each(columns)) if columns[x].min() < columns[x].max()]
        all_points = tuple(H.points)
        present = [np.unique(columns[x]) for x in useful]
        self.size = len(self._rows)
        if (pairs := sum(map(len, present))) * self.size > MAX_BITS:
            raise ValueError(
                f"Each value of H counts as a label, and {pairs:,} pairs of a point and a label are too many for "
                f"{count_of(self.size, 'function')}. Round the values, or turn them into two labels."
            )
        self.points: list[Point] = [all_points[x] for x in useful]
        self.starts = np.cumsum([0, *map(len, present)])
        self.labels: list[Number] = [H.values[code] for codes in present for code in codes]
        self.everyone = as_words(np.ones((1, self.size), bool))[0]
        self.sets = np.empty((len(self.labels), len(self.everyone)), np.int64)
        for x, codes, start in zip(useful, present, self.starts, strict=False):
            self.sets[start : start + len(codes)] = as_words(columns[x] == codes[:, None])

    def space(self, rows: int) -> Any:
        """A version space, from the bits of all the class's rows."""
        flags = np.unpackbits(np.frombuffer(rows.to_bytes(self._row_count // 8 + 1, "little"), "u1"), bitorder="little")
        return self._as_words(flags[None, self._rows])[0]

    def move(self, s: int) -> tuple[Point, Number]:
        """The point and the label of a set."""
        return self.points[np.searchsorted(self.starts, s, side="right") - 1], self.labels[s]


def count_bits(words: Any) -> Any:
    return np.bitwise_count(words.view(np.uint64)).sum(axis=-1, dtype=np.int64)


def floor_lg(size: int) -> int:
    return size.bit_length() - 1
