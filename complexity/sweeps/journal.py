"""A sweep's file. Each row is on the disk before the next is taken, and a kill can tear only the last line."""

import contextlib
import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from complexity.common.files import replace_whole, write_through
from complexity.common.wording import printable
from complexity.sweeps.formats import FORMAT, FORMATS
from complexity.sweeps.grid import Key
from complexity.sweeps.outcomes import Row
from complexity.sweeps.spelling import spelled


class Journal:
    """Holds the last row of each cell. Nothing is written until a row is added."""

    def __init__(self, path: Path, axes: Sequence[str]) -> None:
        self.rows: dict[Key, Row] = {}
        self._path, self._format = path, FORMATS[path.suffix.lower()](axes)
        self._lines: dict[Key, str] = {}
        self._may_append = self._has_repeats = False
        if path.exists():
            self._read()

    def add(self, row: Row) -> None:
        line = self._format.line_of(row | {"format": FORMAT})
        # Reading it back makes a new row and a resumed one the same in every type.
        self._keep(self._format.row_of(line), line)
        with _explained(self._path):
            if self._may_append:
                write_through(self._path, "ab", line.encode())
            else:
                self._rewrite()

    def tidy(self) -> None:
        """Removes the rows that a second try has replaced."""
        if self._has_repeats:
            with _explained(self._path):
                self._rewrite()

    def _read(self) -> None:
        lines = self._path.read_text(encoding="utf-8-sig", errors="surrogateescape").split("\n")
        filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(", \t")]
        self._may_append = bool(filled) and not lines[-1]
        for index, (number, line) in enumerate(filled):
            try:
                line.encode()
                if index or not self._format.take_header(line):
                    self._keep(self._format.row_of(line), line + "\n")
            except (ValueError, csv.Error) as error:
                # The first line is written whole or not at all, so a torn one belongs to some other file.
                if not index or number < len(lines):
                    raise ValueError(
                        f"Cannot resume from {printable(self._path)}, line {number}: {error}. The file is unchanged. "
                        "Write to a new one" + ", or delete that line to compute it again" * bool(index) + "."
                    ) from None

    def _keep(self, row: Row, line: str) -> None:
        key = tuple(spelled(row[axis]) for axis in self._format.axes)
        self._has_repeats = self._has_repeats or key in self.rows
        self.rows[key], self._lines[key] = row, line

    def _rewrite(self) -> None:
        target = self._path.resolve()
        text = self._format.header + "".join(self._lines.values())
        replace_whole(target, text.encode(), _beside(target, "draft"))
        self._may_append, self._has_repeats = True, False


@contextlib.contextmanager
def opened(path: Path, axes: Sequence[str]) -> Iterator[Journal]:
    """The file, for this sweep alone. The system frees the lock of a process that is killed."""
    import filelock

    if path.suffix.lower() not in FORMATS:
        raise ValueError(f"The name of a sweep's file must end in .csv or .jsonl, and {printable(path)} does not.")
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {printable(path.parent)} for the sweep's file. Create it first.")
    with contextlib.ExitStack() as stack:
        with _explained(path):
            try:
                stack.enter_context(filelock.FileLock(_beside(path.resolve(), "lock"), timeout=0))
            except filelock.Timeout:
                raise ValueError(f"Another sweep is writing {printable(path)}. Wait, or use a new file.") from None
            journal = Journal(path, axes)
        stack.callback(journal.tidy)
        yield journal


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{ending}")


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"Cannot use {printable(path)}: {error.strerror}. Put that right, and run again.") from error
