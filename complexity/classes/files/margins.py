"""Whether a table's first row is a header, and whether its first column holds names. Doubt is an error."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from complexity.classes.files.cells import VALUE_KINDS, Kind
from complexity.classes.files.numerals import Numerals
from complexity.classes.files.tables import Table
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
    if (title or "").lower() in ID_TITLES or _may_be_labels(table, first, table.codes[:, 1:]):
        raise ValueError(
            f"{where}: the column {brief(table.texts(first[:13]))} may hold names or values. "
            "Say which with --names or --no-names (names=True or False)."
        )
    return False


def column_of_ids(table: Table) -> int | None:
    """A column anywhere that is unlike the rest. Only the one with the largest value can be."""
    # In three rows, 0, 1, 2 are more likely labels than a count.
    if len(table) < 4 or table.width < 2:
        return None
    highest = np.fmax.reduce(table.floats[table.codes], axis=0, initial=-np.inf)
    column = int(highest.argmax())
    is_alone = (highest == highest[column]).sum() == 1
    is_odd = is_alone and _is_unlike(table, table.codes[:, column], np.delete(table.codes, column, axis=1))
    return column if is_odd else None


def _may_be_labels(table: Table, margin: Any, body: Any) -> bool:
    return (bool(body.size) and _is_scale(table, margin)) or _is_unlike(table, margin, body)


def _is_unlike(table: Table, margin: Any, body: Any) -> bool:
    """All different, and a count, whole numbers beyond the range of the rest, or new values beside two-valued ones."""
    margin = _among(table, margin, VALUE_KINDS)
    if not len(margin) or len(table.used(margin)) < len(margin):
        return False
    edge, used = _meanings(table, margin), table.used(body)
    numbers = edge[edge.imag == 0].real
    are_whole = len(numbers) > 2 and bool((numbers == numbers.round()).all())
    # Two values have only so many spellings, and a table with more is costly to look through.
    if not are_whole and len(used) > 1000:
        return False
    inside = _meanings(table, _among(table, used, VALUE_KINDS))
    # Long ids can differ and still round to one float.
    if not len(inside) or (len(np.unique(edge)) < len(edge) and abs(edge).max() < 2**53):
        return False
    if are_whole and not ((inside.real.min() <= numbers) & (numbers <= inside.real.max())).any():
        return True
    is_count = are_whole and bool((numbers[1:] == numbers[:-1] + 1).all())
    is_two_valued = any(np.isin(inside.real, pair).all() for pair in ((-1, 1), (0, 1)))
    if not (is_count or (is_two_valued and len(numbers) > 1)):
        return False
    known = np.unique(inside[inside == inside.round()])
    return len(np.union1d(known, edge)) > max(len(known), 2)


def _is_scale(table: Table, margin: Any) -> bool:
    """Even steps, or a longer rise than chance would give."""
    numbers = _among(table, margin, [Kind.NUMBER])
    floats = table.floats[numbers]
    if len(numbers) < 4 or (floats[1:] <= floats[:-1]).any():
        return False
    exact = Numerals(table.spellings, numbers, None)
    return len(exact) > 5 or len({b - a for a, b in itertools.pairwise(exact)}) == 1


def _among(table: Table, codes: Any, kinds: Sequence[Kind]) -> Any:
    return codes[np.isin(table.kinds[codes], kinds)]


def _meanings(table: Table, codes: Any) -> Any:
    """The values as floats. A word's has an imaginary part, so that yes differs from 1."""
    return table.floats[codes] + 1j * (table.kinds[codes] == Kind.WORD)
