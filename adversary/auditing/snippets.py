"""Sequences written as Python, in full and with their repeats folded."""

from collections.abc import Sequence
from typing import Any

_LONGEST_PATTERN = 4
_FEWEST_FOLDED = 4


def as_code(items: Sequence[Any]) -> str:
    """Such as `[0] * 40 + [1, 2] * 5 + [3]`."""
    words, parts, at = [repr(item) for item in items], list[tuple[list[str], int]](), 0
    while at < len(words):
        times, size = max((_repeats(words, at, size), -size) for size in range(1, _LONGEST_PATTERN + 1))
        pattern, times = (
            (words[at : at - size], times) if times * -size >= _FEWEST_FOLDED and times > 2 else ([words[at]], 1)
        )
        at += len(pattern) * times
        if times == 1 and parts and parts[-1][1] == 1:
            parts[-1][0].extend(pattern)
        else:
            parts.append((pattern, times))
    return " + ".join(f"[{', '.join(pattern)}]" + f" * {times}" * (times > 1) for pattern, times in parts) or "[]"


def _repeats(words: list[str], at: int, size: int) -> int:
    times = 1
    while words[at + times * size : at + (times + 1) * size] == words[at : at + size]:
        times += 1
    return times
