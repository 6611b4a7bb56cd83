"""Results go to standard output, and everything else to standard error."""

import contextlib
import enum
import json
import logging
import math
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

from complexity import Result, Undecided
from complexity.common.numbers import show_end
from complexity.results import Progress


class Status(enum.IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70
    INTERRUPTED = 130
    BROKEN_PIPE = 141


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def show_notices() -> None:
    """The library logs when it compiles. Each notice is shown once."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        count = len(seen)
        seen.add(record.getMessage())
        return len(seen) > count

    handler, log = logging.StreamHandler(), logging.getLogger("treegame")
    handler.addFilter(is_new)
    log.addHandler(handler)
    log.setLevel(logging.INFO)


def print_json(fields: Mapping[str, Any]) -> None:
    print(json.dumps(as_json(fields), allow_nan=False))


def as_json(value: Any) -> Any:
    """Integers and floats are numbers, and other exact values are strings such as "5663/1024" or "inf"."""
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else str(value)
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [as_json(item) for item in value]
    if value is None or isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return str(value)


def value_of(result: Result) -> Any:
    try:
        return result.value
    except Undecided:
        return None


def bracket_of(result: Result) -> dict[str, Any]:
    """An end at infinity of an open bracket is unknown."""
    lower, upper = (
        None if abs(end) == math.inf and result.lower != result.upper else end for end in (result.lower, result.upper)
    )
    return {"lower": lower, "upper": upper, "exact": result.exact}


def status_of(*results: Result) -> Status:
    return Status.UNDECIDED if any(value_of(result) is None for result in results) else Status.YES


def bracket_bar(first: Result, now: Result, cells: int = 30) -> str:
    """The first bracket, with # on the part of it that is still open."""
    span = first.upper - first.lower
    if not 0 < span < math.inf:
        return f"|{'#' * cells}|"
    left = min(math.floor((now.lower - first.lower) / span * cells), cells - 1)
    right = max(math.ceil((now.upper - first.lower) / span * cells), left + 1)
    return f"|{'.' * left}{'#' * (right - left)}{'.' * (cells - right)}|"


@contextlib.contextmanager
def watching() -> Iterator[Progress]:
    """Shows the bracket on a terminal as it closes, and hands the latest one to Ctrl-C's message."""
    latest, first, began = "", None, time.monotonic()

    def report(result: Result) -> None:
        nonlocal latest, first
        latest = str(result)
        if first is None or first.upper - first.lower == math.inf:
            first = result
        if sys.stderr.isatty():
            ends = f"[{show_end(result.lower, ROUND_FLOOR)}, {show_end(result.upper, ROUND_CEILING)}]"
            line = f"{bracket_bar(first, result)} {ends} {time.monotonic() - began:.0f} s"
            print(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    except KeyboardInterrupt:
        raise KeyboardInterrupt(latest) from None
    finally:
        if latest and sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
