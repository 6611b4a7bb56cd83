"""Makes a sequence that breaks Φ shorter and plainer, for as long as it still breaks it."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator

from adversary.auditing.arena import Arena
from adversary.auditing.lines import Line, Move, moves_of
from complexity.budget import EXHAUSTED

_MOST_STEPS, _MOST_STEPS_IN_VAIN = 300_000, 20_000
_PLAINEST_TRIED = 4


def first_breach(arena: Arena, moves: Iterable[Move]) -> Line | None:
    start = arena.start()
    for line in itertools.chain([start], arena.follow(start, moves)):
        if (phi := arena.phi(line)) is not None and arena.exceeds(line.paid, phi):
            return line
    return None


def shrunk(arena: Arena, breach: Line) -> Line:
    """Edits blocks of rounds, from the whole sequence down to single ones, until no edit helps."""
    began = improved = arena.steps
    moves, settled = moves_of(breach.trail), None
    game = arena.game
    earliest = list(itertools.product(*(itertools.islice(each, 64) for each in (game.all_points, game.labels))))
    ranks = {move: rank for rank, move in enumerate(dict.fromkeys(earliest + moves))}

    def intricacy(moves: list[Move]) -> tuple[int, int, list[int]]:
        return len(moves), sum(a != b for a, b in itertools.pairwise(moves)), [ranks[move] for move in moves]

    with contextlib.suppress(*EXHAUSTED):
        while moves != settled:
            settled = moves
            for at, size in _blocks(len(moves)):
                for edited in _edits(moves, at, size, earliest[:_PLAINEST_TRIED]):
                    arena.meter.check()
                    if arena.steps > min(began + _MOST_STEPS, improved + _MOST_STEPS_IN_VAIN):
                        return breach
                    if not (game.may_stop or arena.problem.anytime):
                        edited += edited[-1:] * (len(moves) - len(edited))
                    if intricacy(edited) < intricacy(moves) and (found := first_breach(arena, edited)):
                        breach, moves, improved = found, moves_of(found.trail), arena.steps
                        break
    return breach


def _blocks(length: int) -> Iterator[tuple[int, int]]:
    for size in (1 << power for power in reversed(range(length.bit_length()))):
        yield from ((at, size) for at in reversed(range(0, length, size)))


def _edits(moves: list[Move], at: int, size: int, plainest: list[Move]) -> Iterator[list[Move]]:
    before, block, after = moves[:at], moves[at : at + size], moves[at + size :]
    if not block:
        return
    yield before + after
    yield before + after[:size] + block + after[size:]
    for move in dict.fromkeys(before[-1:] + after[:1] + plainest):
        yield before + [move] * len(block) + after
    yield plainest[:1] * len(block) + before + after
