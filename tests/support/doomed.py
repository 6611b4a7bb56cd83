"""Questions for a sweep's workers, in a module that is quick to import."""

import os
import signal
from fractions import Fraction


def reciprocal(n):
    return Fraction(1, n)


def dying(folder, n, once=(), always=()):
    """Kills its own process, as a system short of memory would. The folder remembers where it did."""
    mark = folder / f"died-{n}"
    if n in always or (n in once and not mark.exists()):
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return reciprocal(n)
