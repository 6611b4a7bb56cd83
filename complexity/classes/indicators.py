"""From sets of points to a class of two-valued functions."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from complexity.classes.function_class import FunctionClass
from complexity.common.numbers import Number, as_count, as_number
from complexity.common.wording import brief


def as_labels(labels: Any, what: str = "labels") -> tuple[Number, ...]:
    """Distinct numbers, in the order given."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise TypeError(f"{what} must be a sequence of numbers, such as (0, 1), not {brief(labels)}.")
    numbers = tuple(as_number(label, f"Each of the {what}") for label in labels)
    if not numbers or len(set(numbers)) < len(numbers):
        raise ValueError(f"{what} must be one or more different numbers, not {brief(numbers)}.")
    return numbers


def as_size(value: Any, what: str, *, least: int = 0, most: int) -> int:
    size = as_count(value, what, least=least)
    if size > most:
        raise ValueError(f"{what} can be at most {most:,} for this family, not {size}: its table would be too large.")
    return size


def from_indicators(
    members: Any, labels: Any, points: Iterable[Hashable] | None = None, names: Iterable[Hashable] | None = None
) -> FunctionClass:
    """`members[f][x]` says whether function f takes the second label at x."""
    pair = as_labels(labels)
    if len(pair) != 2:
        raise ValueError(f"labels must be two numbers, such as (0, 1), not {brief(labels)}.")
    return FunctionClass(np.array(pair, dtype=object)[np.array(members, dtype=np.uint8)], points=points, names=names)
