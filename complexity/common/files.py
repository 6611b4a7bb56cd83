"""Writes that a crash cannot leave half done."""

import os
import shutil
from pathlib import Path


def write_through(path: Path, mode: str, data: bytes) -> None:
    """Returns once the data is on the disk."""
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def replace_whole(target: Path, data: bytes, draft: Path) -> None:
    """The target keeps its permissions, and holds all the old data or all the new. `draft` is a name beside it."""
    try:
        write_through(draft, "wb", data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
