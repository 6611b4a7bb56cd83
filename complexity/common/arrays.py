"""What numpy does slowly or not at all."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from complexity.common.numbers import Number


def first_of_each(rows: Any) -> Any:
    """The index of the first of each group of equal rows, in the rows' sorted order."""
    if not rows.size:
        return np.arange(min(len(rows), 1))
    return np.unique(np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}"), return_index=True)[1]


def integers(numbers: Sequence[int]) -> Any:
    """In machine words if they leave room for a few sums, and otherwise as Python's own."""
    return np.array(numbers, np.int64 if max(map(abs, numbers), default=0) < 2**56 else object)


def to_bitset(flags: Any) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def bitsets_by_value(column: tuple[Number, ...]) -> dict[Number, int]:
    cells = np.array(column, dtype=object)
    return {value: to_bitset(cells == value) for value in sorted(set(column))}
