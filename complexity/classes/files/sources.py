"""From a path, or standard input, to a table. The content decides the format, since a pipe has no name."""

import os
import sys
from typing import BinaryIO

from complexity.classes.files.array_files import array_table
from complexity.classes.files.bit_lines import with_bits_apart
from complexity.classes.files.tables import Table
from complexity.classes.files.text_files import delimiter_from, text_table
from complexity.common.wording import brief, printable

MAX_BYTES = 500_000_000
STANDARD_INPUT = "-"


def name_of(path: str | os.PathLike[str]) -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'path must name a file, or be "-" for standard input, not {brief(path)}.')
    return "standard input" if path == STANDARD_INPUT else printable(os.fspath(path))


def table_at(path: str | os.PathLike[str], delimiter: str | None, sheet: str | None) -> Table:
    file, delimiter = name_of(path), delimiter_from(delimiter)
    try:
        if path == STANDARD_INPUT:
            content = _content(sys.stdin.buffer, 0, file)
        else:
            with open(path, "rb") as stream:
                content = _content(stream, os.path.getsize(path), file)
    except OSError as error:
        raise ValueError(f"Cannot read {file}: {error.strerror}.") from error
    is_workbook, is_array = content.startswith(b"PK\3\4"), content.startswith(b"\x93NUMPY")
    if sheet is not None and not is_workbook:
        raise ValueError(f"{file} is not an xlsx workbook. Leave out --sheet.")
    if delimiter is not None and (is_workbook or is_array):
        raise ValueError(f"{file} is not text. Leave out --delimiter.")
    if is_workbook:
        from complexity.classes.files.workbooks import workbook_table  # Its imports would slow every start.

        table = workbook_table(content, file, sheet)
    else:
        table = array_table(content, file) if is_array else text_table(content, file, delimiter)
    return with_bits_apart(table, file)


def _content(stream: BinaryIO, known_size: int, file: str) -> bytes:
    if known_size > MAX_BYTES or len(content := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise ValueError(f"{file} is too large: the limit is {MAX_BYTES:,} bytes.")
    return content
