"""A class built from an array of codes, so that a large file costs no step of Python for each cell."""

import contextlib
import functools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from complexity.classes.function_class import FunctionClass, distinct_points
from complexity.common.numbers import Number


class CodedClass(FunctionClass):
    """The value of function i at point j is values[codes[i, j]]. Each value is used, and they may repeat."""

    def __init__(
        self, codes: Any, values: Sequence[Number], points: Sequence[Hashable] | None, names: Sequence[Hashable] | None
    ) -> None:
        self._values, ranks = _ranked(values)
        self._codes = np.ascontiguousarray(ranks[codes])
        self._points = tuple(range(codes.shape[1])) if points is None else distinct_points(points)
        self._names = None if names is None else tuple(names)

    def __len__(self) -> int:
        return len(self._codes)

    @functools.cached_property
    def codes(self) -> Any:
        return self._codes

    @functools.cached_property
    def distinct_indices(self) -> Sequence[int]:
        first: dict[bytes, int] = {}
        for index, row in enumerate(self._codes):
            first.setdefault(row.tobytes(), index)
        return tuple(first.values())

    @functools.cached_property
    def _rows(self) -> tuple[tuple[Number, ...], ...]:  # type: ignore[override]
        values = np.fromiter(self._values, object)
        return tuple(tuple(values[row].tolist()) for row in self._codes)


def _ranked(values: Sequence[Number]) -> tuple[tuple[Number, ...], Any]:
    """The different values in rising order, and each value's place among them."""
    cells = np.fromiter(values, object)
    rough = np.zeros(len(cells))
    with contextlib.suppress(OverflowError):
        rough = cells.astype(float)
    # Rounding keeps order, so only values that round alike need comparing exactly, which is slow.
    order = np.argsort(rough)
    is_new = np.diff(rough[order], prepend=-np.inf) != 0
    starts = np.flatnonzero(is_new)
    ends = np.append(starts[1:], len(cells))[: len(starts)]
    for start, end in zip(starts[ends - starts > 1], ends[ends - starts > 1], strict=True):
        order[start:end] = sorted(order[start:end], key=cells.__getitem__)
        is_new[start + 1 : end] = cells[order[start + 1 : end]] != cells[order[start : end - 1]]
    ranks = np.empty(len(cells), np.min_scalar_type(is_new.sum()))
    ranks[order] = np.cumsum(is_new) - 1
    return tuple(cells[order[is_new]].tolist()), ranks
