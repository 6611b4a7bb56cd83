"""A class from a CSV or TSV file."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from complexity.classes.cells import VALUE_KINDS, Kind, cleaned, kind_of, meaning
from complexity.classes.function_class import FunctionClass, check_size
from complexity.classes.margins import has_header, has_names
from complexity.common.numbers import Number, as_number
from complexity.common.wording import brief, count_of, printable

MAX_BYTES = 500_000_000

Line = tuple[int, list[str]]


def read_class(
    path: str | os.PathLike[str],
    *,
    drop: Iterable[str | int] | str = (),
    missing: str | Number | None = None,
    transpose: bool = False,
    header: bool | None = None,
    names: bool | None = None,
) -> FunctionClass:
    """One function for each row of the file, or with `transpose` for each column.

    `drop` lists columns to leave out: by their header, or in a file without one by their position from 0. `missing` is
    "drop", to leave out rows with an empty cell, or a value to fill in. `header` and `names` say whether the first row
    and the first column hold labels, and are needed only where the file does not show it.
    """
    file = printable(path)
    fill = _fill_value(missing)
    lines = _read_lines(Path(path), file)
    dropped = [str(column) for column in ([drop] if isinstance(drop, str | int) else drop)]
    if header is None:
        header = _starts_with_header(lines, dropped, f"{file}, line {lines[0][0]}", names)
    titles: list[Any] = [cleaned(cell) for cell in lines[0][1]] if header else list(range(len(lines[0][1])))
    if not (lines := lines[header:]):
        raise ValueError(
            f"{file} has a header and no rows: a class needs at least one function. "
            "If that line holds values, separate them with commas, or with tabs in a .tsv file."
        )

    kept = _kept_columns(titles, dropped, file)
    titles, lines = [titles[j] for j in kept], [(number, [cells[j] for j in kept]) for number, cells in lines]
    if names is None:
        title = titles[0] if header and titles else None
        names = has_names([cells for _, cells in lines], f"{file}, first column", title)
    titles = titles[names:]
    _check_cells([(number, cells[names:]) for number, cells in lines], titles, file, missing)
    if missing == "drop":
        lines = [line for line in lines if Kind.MISSING not in map(kind_of, line[1][names:])]
        if not lines:
            raise ValueError(f"{file}: every row has an empty cell. Drop those columns, or fill them with --missing.")

    rows = [[fill if value is None else value for _, value in map(meaning, cells[names:])] for _, cells in lines]
    row_names = [cleaned(cells[0]) for _, cells in lines] if names else None
    column_names = titles if header else None
    try:
        if transpose:
            return FunctionClass(zip(*rows, strict=True), points=row_names, names=column_names)
        return FunctionClass(rows, points=column_names, names=row_names)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


def _fill_value(missing: str | Number | None) -> Number | None:
    if missing is None or missing == "drop":
        return None
    if not isinstance(missing, str | bool):
        return as_number(missing, "missing")
    if kind_of(str(missing)) not in VALUE_KINDS:
        raise ValueError(f'missing must be "drop" or a value to fill in, such as 0 or n, not {brief(missing)}.')
    return meaning(str(missing))[1]


def _read_lines(path: Path, file: str) -> list[Line]:
    """The rows that are not blank, each with its line number, without the blank columns that spreadsheets leave."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"{file} is too large: the limit is {MAX_BYTES:,} bytes.")
        with path.open(encoding="utf-8-sig", newline="") as text:
            delimiter = "\t" if path.suffix.lower() in (".tsv", ".tab") else ","
            reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
            lines = []
            for cells in reader:
                if any(map(str.strip, cells)):
                    lines.append((reader.line_num, cells))
                    check_size(len(lines), len(cells))
    except OSError as error:
        raise ValueError(f"Cannot read {file}: {error.strerror}.") from error
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f"{file} is not a table in UTF-8 text ({error}). Save it as CSV UTF-8.") from error
    if not lines:
        raise ValueError(f"{file} is empty: a class needs at least one function.")
    first, width = lines[0][0], len(lines[0][1])
    for number, cells in lines:
        if len(cells) != width:
            raise ValueError(
                f"{file}, line {number}: the rows are ragged. This one has {count_of(len(cells), 'cell')}, but line "
                f"{first} has {width}. Give every row one cell for each point, and remove any title or note."
            )
    used = [j for j in range(width) if any(cells[j].strip() for _, cells in lines)]
    return lines if len(used) == width else [(number, [cells[j] for j in used]) for number, cells in lines]


def _starts_with_header(lines: list[Line], dropped: list[str], where: str, names: bool | None) -> bool:
    first = [cleaned(cell) for cell in lines[0][1]]
    if any(kind_of(name) is Kind.TEXT and name in first for name in dropped):
        return True
    kept = [j for j in range(len(first)) if str(j) not in dropped] or [0]
    return has_header([[cells[j] for j in kept] for _, cells in lines], where, names)


def _kept_columns(titles: Sequence[Any], dropped: list[str], file: str) -> list[int]:
    known = [str(title) for title in titles]
    for name in dropped:
        if name not in known:
            raise ValueError(f"{file} has no column {brief(name)} to drop. Its columns are {brief(titles)}.")
    return [j for j, title in enumerate(known) if title not in dropped]


def _check_cells(lines: list[Line], titles: Sequence[Any], file: str, missing: object) -> None:
    """Names the first cell that is no value, is empty, or is a word among numbers or a number among words."""
    kinds = {kind_of(cell) for cell in {cell for _, cells in lines for cell in cells}}
    first_value = next((kind for _, cells in lines for kind in map(kind_of, cells) if kind in VALUE_KINDS), None)
    faults = kinds - {first_value} - (set() if missing is None else {Kind.MISSING})
    for number, cells in lines if faults else ():
        for title, cell in zip(titles, cells, strict=True):
            if kind_of(cell) in faults:
                name = f'"{printable(title)}"' if isinstance(title, str) else title
                raise ValueError(f"{file}, line {number}, column {name}: {_fault(cell, name, first_value)}")


def _fault(cell: str, column: object, first_value: Kind | None) -> str:
    text = cleaned(cell)
    if kind_of(cell) is Kind.MISSING:
        return (
            f"the cell is {f'{text!r}, a missing value' if text else 'empty'}. Use --missing drop to skip such rows, "
            f'or --missing {"n" if first_value is Kind.WORD else 0} to fill them in (missing="drop" or a value).'
        )
    if kind_of(cell) is Kind.TEXT:
        problem = "is not a number, y/n, yes/no or true/false"
    else:
        problem = "mixes numbers with yes/no words, which stand for ±1"
    if ";" in text or "\t" in text:
        return f"{brief(text)} {problem}. Separate cells with commas, or with tabs in a .tsv file."
    return f"{brief(text)} {problem}. Correct it, or leave the column out with --drop {column} (drop=[{column}])."
