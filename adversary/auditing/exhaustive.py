"""Every sequence of a game with a limit on the rounds, a layer at a time, merging lines whose futures are the same."""

import random
from collections.abc import Hashable, Iterator

from adversary.auditing.arena import Arena
from adversary.auditing.checks import check_equal_keys
from adversary.auditing.lines import Line

# A layer that is this wide and still grows fast is taken in pieces, depth first, to bound the memory.
_WIDEST_MERGING, _WIDEST_PLAIN, _PIECE = 100_000, 1000, 100
_FAST_GROWTH = 1.5
_MERGES_FOR_EACH_CHECK = 256
_LOOKUPS_ON_TRIAL = 1000


class Sweep:
    """Of two lines with the same future, the one that has paid more is at least as bad on every continuation."""

    def __init__(self, arena: Arena) -> None:
        self._arena, self._rng = arena, random.Random(0)
        self._lookups = self.merged = 0
        self.steps_ahead = 0
        """The steps still needed if the layers stay as wide as the last."""

    def run(self) -> Iterator[None]:
        arena, root = self._arena, self._arena.start()
        pending = [] if root.spot.is_over else [[root]]
        while pending:
            layer, following = pending.pop(), dict[Hashable, Line]()
            width, rounds_left, steps, merged = len(layer), (arena.game.n or 0) - layer[0].rounds - 1, 0, self.merged
            layer.reverse()
            while layer:
                began = arena.steps
                for line in arena.branches(layer.pop()):
                    self._keep(line, following, is_first=self.merged == merged)
                steps += arena.steps - began
                yield
            lines = list(following.values())
            self.steps_ahead = steps * len(lines) // width * rounds_left + len(pending) * steps
            if len(lines) > max(_WIDEST_MERGING if self._is_merging() else _WIDEST_PLAIN, _FAST_GROWTH * width):
                pending += [lines[i : i + _PIECE] for i in reversed(range(0, len(lines), _PIECE))]
            elif lines:
                pending.append(lines)

    def _is_merging(self) -> bool:
        """A learner that keeps its whole history never merges, and its fingerprints would only cost time."""
        return self._arena.merges and (self._arena.has_key or self.merged > 0 or self._lookups < _LOOKUPS_ON_TRIAL)

    def _keep(self, line: Line, layer: dict[Hashable, Line], *, is_first: bool) -> None:
        if not self._is_merging():
            layer[len(layer)] = line
            return
        self._lookups += 1
        key = (line.spot.future, self._arena.key(line))
        if (rival := layer.setdefault(key, line)) is line:
            return
        self.merged += 1
        if self._arena.has_key and (is_first or self._rng.random() * _MERGES_FOR_EACH_CHECK < 1):
            check_equal_keys(self._arena, rival, line, self._rng)
        if line.paid - line.spot.offset > rival.paid - rival.spot.offset:
            layer[key] = line
