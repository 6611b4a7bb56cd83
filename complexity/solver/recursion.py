"""Recursion on a stack of our own, because Python's ends near round 200."""

from collections.abc import Callable, Generator, Hashable
from typing import Any, TypeVar

from complexity.budget import Meter

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Cycle(Exception):
    """A value depends on itself."""


def recurse(root: K, call: Callable[[K], Generator[K, V, V]], memo: dict[K, V], meter: Meter) -> V:
    """Evaluates call(root), where `yield key` stands for the memoised call(key)."""
    if root in memo:
        return memo[root]
    stack, unfinished = [(root, call(root))], {root}
    value: Any = None
    while stack:
        meter.check()
        key, running = stack[-1]
        try:
            needed = running.send(value)
        except StopIteration as returned:
            value = memo[key] = returned.value
            stack.pop()
            unfinished.remove(key)
            continue
        if (value := memo.get(needed)) is None:
            if needed in unfinished:
                raise Cycle
            stack.append((needed, call(needed)))
            unfinished.add(needed)
    return memo[root]
