"""A table from a sheet of an xlsx workbook."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import python_calamine as calamine

from complexity.classes.files.cells import is_prose
from complexity.classes.files.tables import Line, Table, table_of
from complexity.classes.rows import MAX_CELLS
from complexity.common.wording import brief

MAX_UNPACKED = 2_000_000_000

_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')


def workbook_table(content: bytes, file: str, sheet: str | None) -> Table:
    try:
        _check_extent(content, file)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"{file} has no sheet {brief(sheet)}. Its sheets are {brief(book.sheet_names)}.")
        shown = [each.name for each in book.sheets_metadata if each.visible == calamine.SheetVisibleEnum.Visible]
        sheets = [each for each in map(book.get_sheet_by_name, shown if sheet is None else [sheet]) if each.height]
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ValueError(f"{file} is not a whole xlsx workbook ({error}). Save it as xlsx, CSV or .npy.") from None
    sheets = [each for each in sheets if not _is_only_words(each)] or sheets
    if len(sheets) > 1:
        raise ValueError(
            f"{file} has the sheets {brief([each.name for each in sheets])}. Choose one with --sheet NAME (sheet=...)."
        )
    return table_of(_lines(sheets[0]) if sheets else (), file).noting(*(f"sheet {brief(each.name)}" for each in sheets))


def _check_extent(content: bytes, file: str) -> None:
    """calamine lays a sheet out in full, so one stray cell in a far corner would take all the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise ValueError(f"{file} is too large: the limit is {MAX_UNPACKED:,} bytes once unpacked.")
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = _DIMENSION.search(part.read(4096))
            if corner and _column_number(corner[1]) * int(corner[2]) > MAX_CELLS:
                raise ValueError(
                    f"{file} is too large: a sheet reaches to {(corner[1] + corner[2]).decode()}, and the limit is "
                    f"{MAX_CELLS:,} cells. Copy the table to a new workbook."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _is_only_words(sheet: Any) -> bool:
    return all(is_prose(text) for _, texts in _lines(sheet) for text in texts if text.strip())


def _lines(sheet: Any) -> Iterator[Line]:
    # iter_rows begins at the sheet's first row, even where that is empty.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        texts = list(map(_as_text, cells))
        if not next(filter(None, texts), "").startswith("# "):
            yield number, texts


def _as_text(cell: Any) -> str:
    """The shortest decimal that gives the stored float, which is the one that was typed."""
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    return f"{cell:%Y-%m-%d} (a date)" if isinstance(cell, datetime.date) else str(cell)
