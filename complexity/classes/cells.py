"""What the text of one cell of a table means."""

import enum
import functools
from fractions import Fraction

from complexity.common.numbers import parse_number

WORDS = {"y": 1, "n": -1, "yes": 1, "no": -1, "true": 1, "false": -1}
MISSING_MARKS = {"", "?", "na", "n/a", "nan"}


class Kind(enum.Enum):
    NUMBER = enum.auto()
    WORD = enum.auto()
    MISSING = enum.auto()
    TEXT = enum.auto()


VALUE_KINDS = (Kind.NUMBER, Kind.WORD)


def cleaned(cell: str) -> str:
    """Without stray spaces and single quotes. The csv module has removed double quotes."""
    text = cell.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == "'" else text


@functools.lru_cache(maxsize=4096)
def meaning(cell: str) -> tuple[Kind, int | Fraction | None]:
    text = cleaned(cell).lower()
    if text in WORDS:
        return Kind.WORD, WORDS[text]
    if text in MISSING_MARKS:
        return Kind.MISSING, None
    number = parse_number(text)
    return (Kind.TEXT, None) if number is None else (Kind.NUMBER, number)


def kind_of(cell: str) -> Kind:
    return meaning(cell)[0]
