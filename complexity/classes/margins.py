"""Whether a table's first row is a header, and whether its first column holds names. Doubt is an error."""

import itertools
from typing import Any

import numpy as np

from complexity.classes.cells import VALUE_KINDS, Kind
from complexity.classes.tables import Table
from complexity.common.wording import brief

ID_TITLES = {"#", "id", "index", "name", "unnamed: 0"}
_CORNER_TITLES = {*ID_TITLES, "function", "hypothesis", "expert"}


def has_header(table: Table, where: str, names: bool | None) -> bool:
    codes = table.codes
    if names is None:
        names = table.width > 1 and bool((table.kinds[codes[len(table) > 1 :, 0]] == Kind.TEXT).all())
    if names and table.texts(codes[0, :1]) == [""]:
        return True
    first, body = codes[0, names:], codes[1:, names:]
    if (table.kinds[first] == Kind.TEXT).any():
        # A row of values with a typing error in it must not pass for a header.
        kinds = np.intersect1d(table.kinds[table.used(body)], VALUE_KINDS)
        if 2 * np.isin(table.kinds[first], kinds).sum() < len(first):
            return True
    elif not (
        (names and table.texts(codes[0, :1])[0].lower() in _CORNER_TITLES)
        or _may_be_labels(table, first, body)
        or _may_be_labels(table, first[1:], body[:, 1:])
    ):
        return False
    raise ValueError(
        f"{where}: the row {brief(table.texts(codes[0]))} may be a header or a function's values. "
        "Say which with --header or --no-header (header=True or False)."
    )


def has_names(table: Table, where: str, title: str | None) -> bool:
    """`title` is the header's cell above the first column."""
    if table.width < 2:
        return False
    first = table.codes[:, 0]
    if (title == "" or table.are_names(first)) and len(set(table.texts(first))) == len(first):
        return True
    if (title or "").lower() in ID_TITLES or _may_be_labels(table, first, table.codes[:, 1:].T):
        raise ValueError(
            f"{where}: the column {brief(table.texts(first[:13]))} may hold names or values. "
            "Say which with --names or --no-names (names=True or False)."
        )
    return False


def _may_be_labels(table: Table, margin: Any, body: Any) -> bool:
    """Whether the margin is all different and unlike the rest.

    That is a scale, a count, whole numbers beyond the range of the rest, or new values beside a two-valued table.
    The rows of `body` run along the margin.
    """
    edge = _meanings(table, margin)
    if not edge or len(set(edge)) < len(edge):
        return False
    values = [value for kind, value in edge if kind == Kind.NUMBER]
    if len(body) and _is_scale(values):
        return True
    are_whole = len(values) > 2 and all(isinstance(value, int) for value in values)
    used = table.used(body)
    # Two values have only so many spellings, and a table with more is costly to look through.
    if not are_whole and len(used) > 1000:
        return False
    inside = _meanings(table, used)
    if not inside:
        return False
    low, high = min(value for _, value in inside), max(value for _, value in inside)
    if are_whole and not any(low <= value <= high for value in values):
        return True
    whole = {meaning for meaning in inside if isinstance(meaning[1], int) or not are_whole}
    if len(whole.union(edge)) <= max(len(whole), 2):
        return False
    is_count = are_whole and values == list(range(values[0], values[0] + len(values)))
    is_two_valued = any(all(value in pair for _, value in inside) for pair in ((-1, 1), (0, 1)))
    return is_count or (is_two_valued and len(values) > 1)


def _is_scale(values: list[Any]) -> bool:
    """Even steps, or a longer rise than chance would give."""
    is_even = len(values) > 3 and all(b - a == values[1] - values[0] for a, b in itertools.pairwise(values))
    return _rises(values) and (is_even or len(values) > 5)


def _rises(values: list[Any]) -> bool:
    return all(a < b for a, b in itertools.pairwise(values))


def _meanings(table: Table, codes: Any) -> list[tuple[int, Any]]:
    codes = codes[np.isin(table.kinds[codes], VALUE_KINDS)]
    return list(zip(table.kinds[codes].tolist(), map(table.values.__getitem__, codes.tolist()), strict=True))
