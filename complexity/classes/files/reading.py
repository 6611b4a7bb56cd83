"""A class from a file."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from complexity.classes.files.cells import VALUE_KINDS, Kind, kind_of, meaning
from complexity.classes.files.faults import check_cells
from complexity.classes.files.margins import has_header, has_names
from complexity.classes.files.numerals import ranked
from complexity.classes.files.sources import name_of, table_at
from complexity.classes.files.strays import check_last_name, check_strays
from complexity.classes.files.tables import Table
from complexity.classes.function_class import FunctionClass, from_codes
from complexity.common.numbers import Number, as_number, nearest_float
from complexity.common.wording import brief, count_of
from complexity.common.writing import MOST_SHOWN, show, show_numbers


class Reading(NamedTuple):
    F: FunctionClass
    notes: tuple[str, ...]
    """Each choice that was made in reading it."""
    is_zero_one: bool


def read_class(
    path: str | os.PathLike[str],
    *,
    drop: Iterable[str | int] | str = (),
    missing: str | Number | None = None,
    transpose: bool = False,
    header: bool | None = None,
    names: bool | None = None,
    signs: bool = False,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> FunctionClass:
    """One function for each row of a text, xlsx or .npy file, or with `transpose` for each column. "-" is stdin.

    `drop` lists columns to leave out: by their header, or in a file without one by their position from 0. `missing` is
    "drop", to leave out rows with an empty cell, or a value to fill in. `signs` turns 0/1 into ±1. `header` and `names`
    say whether the first row and the first column hold labels. They, `delimiter` and `sheet` are needed only where the
    file does not show it.
    """
    return read_with_notes(path, drop, missing, transpose, header, names, signs, delimiter, sheet).F


def read_with_notes(
    path: str | os.PathLike[str],
    drop: Iterable[str | int] | str,
    missing: str | Number | None,
    transpose: bool,
    header: bool | None,
    names: bool | None,
    signs: bool,
    delimiter: str | None,
    sheet: str | None,
) -> Reading:
    for name, choice in (("header", header), ("names", names)):
        if not isinstance(choice, bool | None):
            raise TypeError(f"{name} must be True or False, not {brief(choice)}.")
    file, fill = name_of(path), _fill_value(missing)
    dropped = [str(column) for column in ([drop] if isinstance(drop, str | int) else drop)]
    table, titles = _below_header(table_at(path, delimiter, sheet), dropped, header, names, file)
    has_titles = isinstance(titles[0], str)
    kept = _kept_columns(titles, dropped, file)
    table, titles = table.columns(kept), [titles[j] for j in kept]
    if names is None and table.decimal_mark and titles:
        names = has_names(table, f"{file}, first column from line {table.lines[0]}", titles[0] if has_titles else None)
        check_strays(table, titles, names, file)
    names = bool(names)
    if names and not titles:
        raise ValueError(f"{file} has no column left to hold the names. Drop fewer columns.")
    check_cells(table, titles, file, names=names, allow_missing=missing is not None)
    table = _with_gaps_settled(table, names, missing, fill, file)

    row_names = table.texts(table.codes[:, 0]) if names else None
    column_names = titles[names:] if has_titles else None
    if row_names:
        check_last_name(table, file)
        table = table.noting("names in the first column").columns(slice(1, None))
    values, ranks = ranked(table.spellings, table.used(table.codes), fill)
    codes, values = ranks[table.codes], _as_signs(values, file) if signs else values
    parts = (codes.T, values, row_names, column_names) if transpose else (codes, values, column_names, row_names)
    try:
        F = from_codes(*parts)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    return Reading(F, (*table.notes, _described(values)), len(values) == 2 and F.values == (0, 1))


def _fill_value(missing: str | Number | None) -> Number | None:
    if missing is None or missing == "drop":
        return None
    if not isinstance(missing, str | bool):
        return as_number(missing, "missing")
    if kind_of(str(missing)) not in VALUE_KINDS:
        raise ValueError(f'missing must be "drop" or a value to fill in, such as 0 or n, not {brief(missing)}.')
    return meaning(str(missing))[1]


def _below_header(
    table: Table, dropped: list[str], header: bool | None, names: bool | None, file: str
) -> tuple[Table, list[Any]]:
    """The rows of values, and each column's title or else its position."""
    first = table.texts(table.codes[0])
    if header is None and table.decimal_mark:
        kept = [j for j in range(table.width) if str(j) not in dropped] or [0]
        header = any(kind_of(name) is Kind.TEXT and name in first for name in dropped) or has_header(
            table.columns(kept), f"{file}, line {table.lines[0]}", names
        )
    if not header:
        return table.noting("no header"), list(range(table.width))
    if len(table) == 1:
        raise ValueError(
            f"{file} has a header and no rows: a class needs at least one function. "
            f"If line {table.lines[0]} holds values, correct them, or say what separates them with --delimiter."
        )
    return table.noting(f"a header on line {table.lines[0]}").rows(slice(1, None)), first


def _kept_columns(titles: Sequence[Any], dropped: list[str], file: str) -> list[int]:
    known = [str(title) for title in titles]
    for name in dropped:
        if name not in known:
            raise ValueError(f"{file} has no column {brief(name)} to drop. Its columns are {brief(titles)}.")
    return [j for j, title in enumerate(known) if title not in dropped]


def _with_gaps_settled(table: Table, names: bool, missing: object, fill: Number | None, file: str) -> Table:
    is_gap = table.kinds[table.codes[:, names:]] == Kind.MISSING
    if not is_gap.any():
        return table
    if fill is None:
        is_whole = ~is_gap.any(axis=1)
        if not is_whole.any():
            raise ValueError(f"{file}: every row has an empty cell. Drop those columns, or fill them with --missing.")
        return table.noting(f"skipped {count_of(int((~is_whole).sum()), 'row')} with an empty cell").rows(is_whole)
    for line in table.lines[is_gap.all(axis=1) & names][:1]:
        raise ValueError(f'{file}, line {line}: the row has a name and no values. If it is a note, begin it with "# ".')
    if kind_of(str(missing)) is Kind.WORD:
        numbers = table.among(table.used(table.codes[:, names:]), [Kind.NUMBER])
        if not np.isin(table.floats[numbers], (-1, 1)).all():
            raise ValueError(f"{file} holds numbers, and {missing} stands for {fill}. Give --missing a number.")
    return table.noting(f"filled {count_of(int(is_gap.sum()), 'empty cell')} with {show(fill)}")


def _as_signs(values: Sequence[Number], file: str) -> Sequence[Number]:
    if all(value in (-1, 1) for value in values):
        return values
    if all(value in (0, 1) for value in values):
        return [2 * value - 1 for value in values]
    raise ValueError(f"--signs is for a table of 0 and 1, and {file} has {show_numbers(values)}. Leave it out.")


def _described(values: Sequence[Number]) -> str:
    if len(values) <= MOST_SHOWN:
        return f"values {show_numbers(values)}"
    return f"{len(values):,} different values from {nearest_float(values[0]):g} to {nearest_float(values[-1]):g}"
