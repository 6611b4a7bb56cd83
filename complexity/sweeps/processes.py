"""Local worker processes, of which one may die without harm to the others."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any

from complexity.sweeps.dispatch import KilledWorker


class Processes(ThreadPoolExecutor):
    """Each thread drives a pool of one process, because one death breaks a whole ProcessPoolExecutor for good."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        # Spawned, since a solve's threads do not survive a fork.
        self._context = multiprocessing.get_context("spawn")
        self._lifeline, self._held_end = self._context.Pipe(duplex=False)
        self._own = threading.local()
        self._pools: list[ProcessPoolExecutor] = []

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._call, fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Ends the processes at once, whatever they are doing."""
        super().shutdown(wait=False, cancel_futures=cancel_futures)
        self._held_end.close()
        super().shutdown(wait=wait)
        for pool in self._pools:
            pool.shutdown(wait=wait)
        self._lifeline.close()

    def _call(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if getattr(self._own, "pool", None) is None:
            self._own.pool = ProcessPoolExecutor(1, self._context, _prepare, (self._lifeline,))
            self._pools.append(self._own.pool)
            if sys.platform != "win32":
                # The process inherits this, which keeps Ctrl-C from it while it is still starting.
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._own.pool.submit(fn, *args, **kwargs).result()
        except BrokenExecutor:
            self._own.pool = None
            raise KilledWorker from None


def _prepare(lifeline: Connection) -> None:
    """Ctrl-C is for the parent to handle. The pipe closes when it shuts down or is killed, so no orphan computes on."""

    def end_with_parent() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
