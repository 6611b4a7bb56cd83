"""Adding a constant to a column of scores, or negating it, changes no expectation over signs."""

import math
from collections.abc import Iterable
from typing import Any

from complexity.classes.function_class import Point


def centred_columns(points: Iterable[Point], scores: Any) -> tuple[dict[tuple[int, ...], Point], int]:
    """The columns of integers `scores[f, x]` that differ in more than that, each with its first point.

    They are centred, which makes bounds tightest, and counted in halves of the divisor that comes with them.
    """
    centred = 2 * scores - (scores.max(axis=0) + scores.min(axis=0))
    divisor = math.gcd(*set(centred.flat)) or 1
    distinct: dict[tuple[int, ...], Point] = {}
    for x, column in zip(points, (centred // divisor).T, strict=True):
        distinct.setdefault(max(tuple(column), tuple(-column)), x)
    return distinct, divisor
