"""Lines such as 0110, with or without a name before them, in which each bit is a cell."""

import dataclasses
import itertools
import re

from complexity.classes.files.cells import is_prose
from complexity.classes.files.tables import Table, check_extent, table_of, without_titles
from complexity.common.wording import brief

_BITS = re.compile(r"[01]+")


def with_bits_apart(table: Table, file: str) -> Table:
    """The same table, unless its values are one column of bits."""
    if table.width > 2 or not table.decimal_mark:
        return table
    words = table.texts(table.codes[:, -1])
    start = sum(1 for _ in itertools.takewhile(is_prose, words))
    if not _are_bits(table.rows(slice(start, None)), words[start:]):
        return table
    table, words = without_titles(table, start), words[start:]
    check_extent(len(words), sum(map(len, words)), file)
    for line, word in zip(table.lines, words, strict=True):
        if not _BITS.fullmatch(word) or len(word) != len(words[0]):
            raise ValueError(
                f"{file}, line {line}: {brief(word)} is not {len(words[0])} bits, like the other lines. Correct it, "
                "and restore any leading zeros that a spreadsheet took. If these are numbers, write 10 as 10.0."
            )
    names = (table.texts(row[:-1]) for row in table.codes)
    rows = ([*name, *word] for name, word in zip(names, words, strict=True))
    bits = table_of(zip(table.lines.tolist(), rows, strict=True), file)
    return dataclasses.replace(bits, notes=(*table.notes, "lines of bits"))


def _are_bits(table: Table, words: list[str]) -> bool:
    """A few lines that are not bits are mistyped, unless they are numbers such as 2 or 0.5."""
    bits = [word for word in words if _BITS.fullmatch(word)]
    long = [word for word in bits if len(word) > 1]
    is_sure = any(word[0] == "0" or len(word) > 3 for word in long)
    if table.width == 2 and not (is_sure and table.are_names(table.codes[:, 0])):
        return False
    return bool(long) and (len(bits) == len(words) or (is_sure and 2 * len(long) >= len(words)))
