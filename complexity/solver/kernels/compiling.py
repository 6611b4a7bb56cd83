"""The decorators for compiled functions."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# numba notices a change in a function's own file only, and kernels call across files.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:12]
_OPTIONS = {"error_model": "numpy", "nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
"""Kernels allocate nothing, so they can do without reference counts, which would cost most of their time."""


def kernel(function: F) -> F:
    """For a function that Python calls. Its machine code is kept on disk, if there is anywhere to write it."""
    function.__qualname__ += f"_{_VERSION}"
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(F, numba.njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """For a part of a kernel."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
