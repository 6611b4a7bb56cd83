"""Files for pictures. The end of the name chooses the format, and a file is opened only once its picture is ready."""

import importlib.util
import os
from collections.abc import Collection
from pathlib import Path

from trees.pictures.scene import Scene
from trees.pictures.svg import as_svg
from trees.pictures.tikz import as_tikz

_WRITERS = {".svg": as_svg, ".tex": as_tikz, ".tikz": as_tikz}


def require_matplotlib() -> None:
    if importlib.util.find_spec("matplotlib") is None:
        raise ModuleNotFoundError(
            'This picture needs matplotlib. Run: pip install matplotlib (or, in a clone: pip install ".[plot]")',
            name="matplotlib",
        )


def checked_tree_path(path: str | os.PathLike[str]) -> Path:
    file = _checked_path(path, (*_WRITERS, ".png", ".pdf"))
    if file.suffix.lower() not in _WRITERS:
        require_matplotlib()
    return file


def checked_plot_path(path: str | os.PathLike[str]) -> Path:
    file = _checked_path(path, (".svg", ".png", ".pdf"))
    require_matplotlib()
    return file


def save_scene(scene: Scene, file: Path) -> None:
    if (suffix := file.suffix.lower()) in _WRITERS:
        write(file, _WRITERS[suffix](scene).encode())
    else:
        from trees.pictures.figures import as_figure, rendered

        write(file, rendered(as_figure(scene), suffix))


def write(file: Path, picture: bytes) -> None:
    try:
        file.write_bytes(picture)
    except OSError as error:
        raise ValueError(f"Cannot write {str(file)!r}: {error.strerror}. Choose another file.") from error


def _checked_path(path: str | os.PathLike[str], suffixes: Collection[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'path must be a file name, such as "tree.svg", not {path!r}.')
    file = Path(os.path.expanduser(path))
    name, folder = repr(str(path)), repr(str(file.parent))
    if file.suffix.lower() not in suffixes:
        raise ValueError(f"{name} names no format for this picture. End it with one of {', '.join(suffixes)}.")
    try:
        is_file, is_writable = file.stat() and not file.is_dir(), os.access(file, os.W_OK)
    except FileNotFoundError:
        if not file.parent.is_dir():
            raise ValueError(f"Cannot write {name}: there is no folder {folder}. Create it first.") from None
        is_file, is_writable = True, os.access(file.parent, os.W_OK)
    except OSError as error:
        raise ValueError(f"Cannot write {name}: {error.strerror}. Choose another file.") from None
    if not is_file or not is_writable:
        raise ValueError(f"Cannot write {name}: it is {'read-only' if is_file else 'a folder'}. Choose another file.")
    return file
