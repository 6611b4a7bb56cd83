"""Exact numbers where the input allows, and floats that are known to be floats where it does not."""

import math
import numbers
import re
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from complexity.common.wording import brief

Number: TypeAlias = int | Fraction | float

MAX_DIGITS = 1000
_NUMERAL = re.compile(r"[+-]?(\d+/\d+|(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?)", re.IGNORECASE | re.ASCII)


class Rounded(float):
    """A float that stays inexact even when it is whole, such as 1 - exp(-50)."""


def as_number(value: Any, what: str, *, allow_inf: bool = False) -> Number:
    """An int if the value is whole, a Fraction if it is rational, and otherwise a float."""
    # The usual cases skip the slow tests against abstract classes. inf % 1 and NaN % 1 are NaN.
    if type(value) is int or (type(value) is float and value % 1 > 0):
        return value
    if isinstance(value, Fraction):
        return simplify(value)
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, Decimal) and value.is_finite():
        return simplify(Fraction(value))
    if not isinstance(value, numbers.Real | Decimal):
        raise TypeError(f"{what} must be a number, not {brief(value)}.")
    real = float(value)
    if math.isnan(real):
        raise ValueError(f"{what} must be a number, not NaN.")
    if math.isinf(real) and not (allow_inf and real > 0):
        raise ValueError(f"{what} must be finite{' or inf' * allow_inf}, not {real}.")
    # From 2^53 on every float is whole, so being whole no longer shows that it was not rounded.
    return int(real) if real.is_integer() and abs(real) < 2**53 and not isinstance(value, Rounded) else real


def as_count(value: Any, what: str, *, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{what} must be a whole number of at least {least}, not {brief(value)}.")
    if not least <= value < math.inf or value != math.floor(value):  # type: ignore[operator]
        raise ValueError(f"{what} must be a whole number of at least {least}, not {value}.")
    return int(value)  # type: ignore[call-overload, no-any-return]


def as_nonnegative(value: Any, what: str, *, allow_inf: bool = False) -> Number:
    number = as_number(value, what, allow_inf=allow_inf)
    if number < 0:
        raise ValueError(f"{what} must be at least 0, not {show(number)}.")
    return number


def as_open_probability(value: Any, what: str) -> Number:
    probability = as_number(value, what)
    if not 0 < probability < 1:
        raise ValueError(f"{what} must lie strictly between 0 and 1, not {show(probability)}.")
    return probability


def parse_number(text: str) -> int | Fraction | None:
    """The exact value of text such as 3, -1/2 or 2.5e-3, or None if it is no such numeral."""
    text = text.strip().replace("−", "-")
    if len(text) > MAX_DIGITS or not _NUMERAL.fullmatch(text):
        return None
    try:
        return simplify(Fraction(text))
    except ZeroDivisionError:
        return None


def simplify(value: int | Fraction) -> int | Fraction:
    return value.numerator if value.denominator == 1 else value


def divide(value: Number, divisor: Number) -> Number:
    """Division that keeps integers exact."""
    if isinstance(value, float) or isinstance(divisor, float):
        return value / divisor
    return simplify(Fraction(value, divisor))


def modulus(value: Number) -> Number:
    """abs, which type checkers cannot follow through a union."""
    return -value if value < 0 else value


def clip(value: Number, low: Number, high: Number) -> Number:
    return max(low, min(value, high))


def ln(value: Number) -> float:
    """The natural logarithm, also of a Fraction that is too small for a float."""
    numerator, denominator = value.as_integer_ratio()
    return math.log(numerator) - math.log(denominator)


def is_rounded(value: Number) -> bool:
    """Infinity is a float, but it is not the outcome of rounding."""
    return isinstance(value, float) and math.isfinite(value)


def show(value: Number) -> str:
    """A number for a person to read. A fraction too long for that is shown as a decimal, marked as rounded."""
    if isinstance(value, float):
        return f"{value + 0.0:.10g}"
    if max(abs(value.numerator), value.denominator) < 10**24:
        return str(value)
    return f"≈{Decimal(value.numerator) / Decimal(value.denominator):.15g}"


def show_with_decimal(value: Number) -> str:
    text = show(value)
    if "/" not in text:
        return text
    decimal = f"{float(value):.10g}"
    return f"{text} {'=' if Fraction(decimal) == value else '≈'} {decimal}"


def show_end(value: Number, rounding: str) -> str:
    """An end of a bracket, rounded outward so that the printed bracket is still true."""
    if isinstance(value, int) or value in (math.inf, -math.inf):
        return show(value)
    ratio = Fraction(value)
    return f"{Context(prec=10, rounding=rounding).divide(Decimal(ratio.numerator), Decimal(ratio.denominator)):g}"
