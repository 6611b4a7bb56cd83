"""Points, predictions and numbers as a person would write them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from complexity.common.numbers import show
from complexity.common.wording import printable


def as_text(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{as_text(key)}: {as_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(as_text, value)) + ")"
    return show(value) if isinstance(value, int | Fraction | float) else printable(value)
