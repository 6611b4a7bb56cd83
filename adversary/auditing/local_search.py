"""Hill climbing on whole sequences, which needs nothing of Φ but its value where it must hold."""

import math
import random
from collections.abc import Iterator

from adversary.auditing.arena import Arena
from adversary.auditing.lines import Line, Move, moves_of
from adversary.matches import excess
from complexity.common.numbers import Number


class Climber:
    """Keeps one sequence, and copies of the learner along it, so that an edit is replayed only from where it begins."""

    def __init__(self, arena: Arena, rng: random.Random) -> None:
        self._arena, self._rng = arena, rng
        self._stride = max(math.isqrt(arena.game.n or 0), 1)
        self.moves: list[Move] = []
        self._stops: list[tuple[Line, Number]] = [(arena.start(), -math.inf)]
        self.height: Number = -math.inf

    def consider(self, line: Line) -> Iterator[None]:
        """Takes over a sequence that another search found, if it is no worse."""
        return self._try(moves_of(line.trail), 0)

    def climb(self) -> Iterator[None]:
        rng, moves = self._rng, self.moves.copy()
        if not moves:
            return self._try(moves, 0)
        at, source = rng.randrange(len(moves)), rng.randrange(len(moves))
        size = round(len(moves) ** (rng.random() ** 2 * 0.8))
        fresh = self._arena.random_move(self._stops[at // self._stride][0], rng) or moves[source]
        block = rng.choice([[fresh] * size, moves[source : source + size], (moves[at : at + 2] * size)[: 2 * size]])
        match rng.randrange(4):
            case 0:
                moves[at : at + len(block)] = block
            case 1:
                moves[at:at] = block
            case 2:
                moves = moves[:at] + moves[at + size :] + moves[-1:] * size
            case _:
                at, source = sorted((at, source))
                moves[source:source] = block
                del moves[at : at + len(block)]
        return self._try(moves, at // self._stride)

    def _try(self, moves: list[Move], kept: int) -> Iterator[None]:
        """Plays on from stop `kept`. A move that is missing or no longer legal gives way to a random one."""
        arena, stops = self._arena, self._stops[: kept + 1]
        line, height = arena.fork(stops[-1][0]), stops[-1][1]
        while True:
            is_usable = line.rounds < len(moves) and arena.is_legal(line, *moves[line.rounds])
            if not (move := moves[line.rounds] if is_usable else arena.random_move(line, self._rng)):
                break
            line = arena.advance(line, *move)
            if (phi := arena.phi(line)) is not None:
                height = max(height, excess(line.paid, phi))
            if line.rounds % self._stride == 0:
                stops.append((arena.fork(line), height))
                yield
        if height >= self.height:
            self.moves, self._stops, self.height = moves_of(line.trail), stops, height
        yield
