"""Long runs of one move, which drive a learner to extremes: weights that underflow, counters that run out."""

import itertools
import math
from collections.abc import Iterator

from adversary.auditing.arena import Arena
from adversary.auditing.beam import Beam
from adversary.auditing.lines import Line, Move

_STOPS = 12
_PROBE = 4


def run_then_greed(arena: Arena, beam: Beam, move: Move) -> Iterator[Line]:
    """Repeats the move, and then plays greedily from the round at which that promises most.

    A short greedy probe at a few stops tells where the learner keeps losing, and the stops close in on the best one.
    """
    line, end = arena.start(), arena.game.n or 0
    while True:
        stride = max(math.ceil((end - line.rounds) / _STOPS), 1)
        stops = [arena.fork(line)]
        for after in arena.follow(line, itertools.repeat(move, end - line.rounds)):
            if (after.rounds - line.rounds) % stride == 0:
                stops.append(arena.fork(after))
            yield after
        promises = [_promise(arena, beam, stop) for stop in stops]
        if max(promises) == -math.inf:
            return
        best = promises.index(max(promises))
        if stride == 1:
            yield from _greedily(arena, beam, stops[best])
            return
        line, end = stops[max(best - 1, 0)], min(stops[best].rounds + stride, end)


def _promise(arena: Arena, beam: Beam, stop: Line) -> float:
    """The excess at the last round if greed goes on paying as it does after its first few rounds."""
    probe = [beam.standing(line) for line in itertools.islice(_greedily(arena, beam, arena.fork(stop)), 2 * _PROBE)]
    if len(probe) < 2 * _PROBE or not (rate := (probe[-1] - probe[_PROBE - 1]) / _PROBE) > 0:
        return -math.inf
    return probe[-1] + rate * max((arena.game.n or 0) - stop.rounds - len(probe), 1e-9)


def _greedily(arena: Arena, beam: Beam, line: Line) -> Iterator[Line]:
    while move := beam.greedy_move(line):
        yield (line := arena.advance(line, *move))
