"""Whether a table's first row is a header, and whether its first column holds names. Doubt is an error."""

from collections.abc import Iterable, Sequence

from complexity.classes.cells import VALUE_KINDS, Kind, cleaned, kind_of, meaning
from complexity.common.wording import brief

Table = Sequence[Sequence[str]]


def has_header(table: Table, where: str, names: bool | None) -> bool:
    if names is None:
        below = [row[0] for row in table[1:] or table]
        names = len(table[0]) > 1 and all(kind_of(cell) is Kind.TEXT for cell in below)
    if names and not cleaned(table[0][0]):
        return True
    first = table[0][names:]
    body = {cell for row in table[1:] for cell in row[names:]}
    if any(kind_of(cell) is Kind.TEXT for cell in first):
        # A row of values with a typing error in it must not pass for a header.
        kinds = {kind_of(cell) for cell in body}.intersection(VALUE_KINDS)
        if 2 * sum(kind_of(cell) in kinds for cell in first) < len(first):
            return True
    elif not _may_be_labels(first, body) and not _may_be_labels(first[1:], {c for r in table[1:] for c in r[1:]}):
        return False
    raise ValueError(
        f"{where}: the row {brief([cleaned(cell) for cell in table[0]])} may be a header or a function's values. "
        "Say which with --header or --no-header (header=True or False)."
    )


def has_names(rows: Table, where: str, title: str | None) -> bool:
    """`title` is the header's cell above the first column."""
    first = [row[0] for row in rows]
    if len(rows[0]) < 2:
        return False
    is_distinct = len(set(map(cleaned, first))) == len(first)
    if is_distinct and (title == "" or all(kind_of(cell) is Kind.TEXT for cell in first)):
        return True
    if _may_be_labels(first, {cell for row in rows for cell in row[1:]}):
        raise ValueError(
            f"{where}: the column {brief([cleaned(cell) for cell in first])} may hold names or values. "
            "Say which with --names or --no-names (names=True or False)."
        )
    return False


def _may_be_labels(margin: Sequence[str], body: Iterable[str]) -> bool:
    """Whether the margin is all different and unlike the rest: a count, or new values beside a two-valued table."""
    edge = [meaning(cell) for cell in margin if kind_of(cell) in VALUE_KINDS]
    inside = {meaning(cell) for cell in body if kind_of(cell) in VALUE_KINDS}
    if not edge or not inside or len(set(edge)) < len(edge) or len(inside.union(edge)) <= max(len(inside), 2):
        return False
    values = [value for kind, value in edge if kind is Kind.NUMBER]
    is_count = len(values) > 2 and any(values == list(range(start, start + len(values))) for start in (0, 1))
    is_two_valued = any({value for _, value in inside} <= pair for pair in ({-1, 1}, {0, 1}))
    return is_count or (is_two_valued and len(values) > 1)
