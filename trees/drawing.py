"""The top of a tree as text."""

from collections.abc import Hashable, Iterator

from trees.unfolding import Unfolding

SHOWN_LEVELS = 4


def draw_text(tree: Unfolding) -> str:
    if not tree.depth:
        return "(empty tree)"
    lines = list(_lines(tree, tree.root, 1, "", ""))
    if hidden := max(tree.depth - SHOWN_LEVELS, 0):
        lines.append(f"… marks {hidden} more level{'s' * (hidden > 1)}")
    return "\n".join(lines)


def _lines(tree: Unfolding, node: Hashable, level: int, head: str, indent: str) -> Iterator[str]:
    is_cut = level == SHOWN_LEVELS < tree.depth
    yield head + _printable(tree.point(node)) + " …" * is_cut
    if level < min(tree.depth, SHOWN_LEVELS):
        yield from _lines(tree, tree.child(node, -1), level + 1, indent + "├─ -1: ", indent + "│      ")
        yield from _lines(tree, tree.child(node, 1), level + 1, indent + "└─ +1: ", indent + "       ")


def _printable(point: object) -> str:
    """A name from a file may hold line breaks or terminal escapes."""
    text = str(point)
    return text if text.isprintable() else repr(text)
