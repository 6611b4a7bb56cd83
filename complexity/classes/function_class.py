"""A finite class of functions, held as a table."""

from __future__ import annotations

import bisect
import functools
import itertools
import struct
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence, Set
from typing import Any, TypeAlias

import numpy as np

from complexity.common.arrays import bitsets_by_value
from complexity.common.numbers import Number, as_number
from complexity.common.shared import Shared
from complexity.common.wording import brief, count_of, describe_error

Point: TypeAlias = Any
Column: TypeAlias = tuple[Number, ...]

MAX_CELLS = 50_000_000


class FunctionClass(Shared):
    """One row of values for each function, and one column for each point. Equal rows are kept as given."""

    def __init__(
        self,
        rows: Iterable[Iterable[Any]],
        *,
        points: Iterable[Hashable] | None = None,
        names: Iterable[Hashable] | None = None,
    ) -> None:
        table = _checked_table(rows)
        self._rows, self._values = _exact_table(table)
        self._points = tuple(range(len(table[0]))) if points is None else distinct_points(points)
        self._names = None if names is None else tuple(names)
        if len(self._points) != len(table[0]):
            raise ValueError(f"points has {len(self._points)} entries, but each row has {len(table[0])} values.")
        if self._names is not None and len(self._names) != len(table):
            raise ValueError(f"names has {len(self._names)} entries, but there are {len(table)} rows.")

    @staticmethod
    def from_functions(functions: Iterable[Callable[[Any], Any]], points: Iterable[Hashable]) -> FunctionClass:
        """The table of each function's value at each point."""
        functions, points = tuple(functions), distinct_points(points)
        check_size(len(functions), len(points))
        rows = [[_value_of(f, index, x) for x in points] for index, f in enumerate(functions)]
        return FunctionClass(rows, points=points)

    @staticmethod
    def from_graph(graph: Any) -> FunctionClass:
        """One function for each node of a networkx graph: +1 on the node and its neighbours, and -1 elsewhere."""
        if not hasattr(graph, "has_edge"):
            raise TypeError(f"graph must be a networkx graph, not {brief(graph)}.")
        check_size(len(graph), len(graph))
        rows = [[1 if v == x or graph.has_edge(v, x) else -1 for x in graph] for v in graph]
        return FunctionClass(rows, points=graph, names=graph)

    @property
    def points(self) -> Collection[Point]:
        return self._points

    @property
    def rows(self) -> tuple[tuple[Number, ...], ...]:
        return self._rows

    @property
    def names(self) -> tuple[Hashable, ...] | None:
        return self._names

    def at(self, x: Point) -> Column:
        """Every function's value at x."""
        try:
            return self._columns[x]
        except (KeyError, TypeError):
            raise ValueError(f"{brief(x)} is not a point of this class. Its points are {brief(self.points)}.") from None

    def distinct(self) -> FunctionClass:
        """The class without repeats: the first of each group of equal rows stays."""
        kept = self.distinct_indices
        if len(kept) == len(self):
            return self
        names = self._names and [self._names[i] for i in kept]
        return FunctionClass([self._rows[i] for i in kept], points=self._points, names=names)

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, FunctionClass):
            return NotImplemented
        return self is other or (
            (len(self), self.point_count) == (len(other), other.point_count)
            and (self.points == other.points or tuple(self.points) == tuple(other.points))
            and self._has_rows_of(other)
        )

    def __hash__(self) -> int:
        return hash((len(self), self.point_count))

    def __repr__(self) -> str:
        return f"<FunctionClass: {self}>"

    def __str__(self) -> str:
        functions, points = count_of(len(self), "function"), count_of(self.point_count, "point")
        return f"{functions}, {len(self.distinct_indices):,} distinct, on {points}"

    # The rest serves the solvers and learners, and is not part of the public interface.

    @property
    def values(self) -> tuple[Number, ...]:
        """The values that occur, in rising order."""
        return self._values

    @property
    def point_count(self) -> int:
        return len(self._points)

    @functools.cached_property
    def distinct_indices(self) -> Sequence[int]:
        first: dict[tuple[Number, ...], int] = {}
        for index, row in enumerate(self._rows):
            first.setdefault(row, index)
        return tuple(first.values())

    @functools.cached_property
    def codes(self) -> Any:
        """The table as an array of indices into `values`."""
        if all(type(value) is int and -128 <= value < 128 for value in self.values):
            # Packing whole rows is several times faster than looking up each cell, and most tables are like this.
            packed = b"".join(itertools.starmap(struct.Struct(f"{self.point_count}b").pack, self.rows))
            codes = bytes(bisect.bisect_left(self.values, (byte + 128) % 256 - 128) % 256 for byte in range(256))
            return np.frombuffer(packed.translate(codes), np.uint8).reshape(len(self), self.point_count)
        code = {value: index for index, value in enumerate(self.values)}
        cells = map(code.__getitem__, itertools.chain.from_iterable(self.rows))
        return np.fromiter(cells, np.min_scalar_type(len(code))).reshape(len(self), self.point_count)

    @functools.cached_property
    def is_symmetric(self) -> bool:
        """Whether every permutation of the rows maps the columns to columns. A swap and a rotation generate them."""
        columns = set(self._columns.values())
        return all(c[1:] + c[:1] in columns and c[1::-1] + c[2:] in columns for c in columns)

    def rows_with(self, x: Point) -> Mapping[Number, int]:
        """For each value at x, the rows that have it, as the bits of an int."""
        column = self.at(x)
        if x not in self._bitsets:
            self._bitsets[x] = bitsets_by_value(column)
        return self._bitsets[x]

    @functools.cached_property
    def _columns(self) -> dict[Point, Column]:
        return dict(zip(self._points, zip(*self._rows, strict=True), strict=True))

    @functools.cached_property
    def _bitsets(self) -> dict[Point, dict[Number, int]]:
        return {}

    def _has_rows_of(self, other: FunctionClass) -> bool:
        return self.rows == other.rows


def as_class(F: Any, what: str) -> FunctionClass:
    if not isinstance(F, FunctionClass):
        raise TypeError(f"{what} must be a FunctionClass, not {brief(F)}. Build one with FunctionClass(rows).")
    return F


def check_size(functions: int, points: int) -> None:
    if functions * max(points, 1) > MAX_CELLS:
        raise ValueError(
            f"A table of {count_of(functions, 'function')} on {count_of(points, 'point')} is too large: "
            f"the limit is {MAX_CELLS:,} cells."
        )


def distinct_points(points: Iterable[Hashable]) -> tuple[Point, ...]:
    if not isinstance(points, Iterable):
        raise TypeError(f"points must be a sequence of points, such as range(3), not {brief(points)}.")
    seen: dict[Point, None] = {}
    for x in points.tolist() if isinstance(points, np.ndarray) else points:
        try:
            is_repeat = x in seen
        except TypeError:
            raise TypeError(f"A point must be hashable, and {brief(x)} is not. Use a tuple for features.") from None
        if is_repeat:
            raise ValueError(f"The point {brief(x)} occurs twice in points. Give each point its own name.")
        seen[x] = None
    return tuple(seen)


def _value_of(f: Callable[[Any], Any], index: int, x: Point) -> Any:
    try:
        return f(x)
    except Exception as error:
        raise ValueError(f"Function {index} raised {describe_error(error)} at the point {brief(x)}.") from error


def _checked_table(rows: Any) -> list[tuple[Any, ...]]:
    # Iterating over a data frame or a dict would give its keys, and read them as values.
    if hasattr(rows, "__array__"):
        rows = np.asanyarray(rows).tolist()
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise TypeError(f"rows must be a sequence of rows of numbers, not {brief(rows)}. For a file, use read_class.")
    table: list[tuple[Any, ...]] = []
    for index, row in enumerate(rows):
        if isinstance(row, str | bytes | Mapping | Set) or not isinstance(row, Iterable):
            raise TypeError(f"Row {index} must be a sequence of numbers, one for each point, not {brief(row)}.")
        table.append(tuple(row))
        if len(table[-1]) != len(table[0]):
            raise ValueError(
                f"The rows are ragged: row {index} has {count_of(len(table[-1]), 'value')}, but row 0 has "
                f"{len(table[0])}. Give every function a value at every point."
            )
        check_size(len(table), len(table[0]))
    if not table:
        raise ValueError("rows is empty: a class needs at least one function.")
    return table


def _exact_table(table: list[tuple[Any, ...]]) -> tuple[tuple[tuple[Number, ...], ...], tuple[Number, ...]]:
    """The rows and their distinct values. Each distinct cell is converted once."""
    try:
        exact = {cell: as_number(cell, "A value") for cell in set(itertools.chain.from_iterable(table))}
    except (TypeError, ValueError):
        for i, row in enumerate(table):
            for j, cell in enumerate(row):
                as_number(cell, f"The value in row {i}, column {j}")
        raise
    return tuple(tuple(map(exact.__getitem__, row)) for row in table), tuple(sorted(set(exact.values())))
