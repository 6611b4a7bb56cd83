"""Shares a budget between the exhaustive search and the heuristic ones."""

import contextlib
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from adversary.auditing.arena import Arena
from adversary.auditing.checks import forbidding_global_randomness, try_protocol
from adversary.auditing.exhaustive import Enumeration
from adversary.auditing.hunting import Hunt
from adversary.auditing.unlimited import UnlimitedSearch
from complexity.budget import EXHAUSTED
from complexity.games.game import size_of
from complexity.results import Progress, Result
from complexity.solver.size import MAX_MOVES, MAX_PATHS, check_moves, check_paths, check_rounds

_SLICE = 500
_HEAD_START = 2000
_STEPS_AFTER_A_BREACH = 300_000
# The exhaustive search's steps for each one of the others'.
_SHARE_UNTIMED, _SHARE_IN_REACH, _SHARE_OUT_OF_REACH = 40, 4, 0.05


class Findings(NamedTuple):
    """What the arena does not hold."""

    is_complete: bool = False
    cycle: int = 0
    """If above 0, this many rounds at the end of the worst line hold a mistake and can be repeated for ever."""
    trusts_key: bool = False


@dataclass
class Strand:
    """A search that can be paused."""

    search: Iterator[object]
    share: float
    steps: int = 0
    seconds: float = 0
    turn: float = 0

    def work(self, arena: Arena, steps: int) -> bool:
        """Whether there is more to do."""
        first, began = arena.steps, time.monotonic()
        has_more = any(arena.steps - first >= steps or count >= steps for count, _ in enumerate(self.search))
        self.steps += arena.steps - first
        self.seconds += time.monotonic() - began
        self.turn += max(arena.steps - first, steps) / self.share
        return has_more


def search(arena: Arena, seed: int, title: str, progress: Progress | None, *, until_breach: bool = False) -> Findings:
    _refuse_the_hopeless(arena)
    if progress:
        arena.meter.on_beat = lambda: progress(Result(title, arena.worst, math.inf, rounded=arena.rounded))
    # A draw in some rare state would escape the first trials, so the whole search is watched for one.
    with forbidding_global_randomness(), contextlib.suppress(*EXHAUSTED):
        try_protocol(arena)
        if arena.game.n is None:
            is_complete, cycle = UnlimitedSearch(arena).run(until_breach=until_breach)
            return Findings(is_complete, cycle, trusts_key=True)
        enumeration = Enumeration(arena)
        is_complete = _take_turns(arena, enumeration, seed, until_breach)
        return Findings(is_complete, trusts_key=arena.has_key and enumeration.merged > 0)
    return Findings()


def _take_turns(arena: Arena, enumeration: Enumeration, seed: int, until_breach: bool) -> bool:
    """Whether every sequence was covered. Turns are counted in steps, so that an untimed search is repeatable."""
    game, exact = arena.game, Strand(enumeration.run(), math.inf)
    can_list = game.n == 0 or size_of(game.all_points) * size_of(game.labels) <= MAX_MOVES or not arena.meter.is_timed
    if can_list and not exact.work(arena, _HEAD_START):
        return True
    strands = [exact] * can_list + [Strand(*strand) for strand in Hunt(arena, seed).strands()]
    while not (until_breach and arena.breach):
        if (
            not arena.meter.is_timed
            and arena.offers_key
            and arena.merges
            and enumeration.digits_ahead > math.log10(MAX_PATHS)
        ):
            check_paths(game, "The learner's state_key() seldom repeats", "Use fewer rounds.")
        exact.share = _share(arena, enumeration, exact)
        strand = min(strands, key=lambda strand: strand.turn)
        if not strand.work(arena, _SLICE):
            if strand is exact:
                return True
            strands.remove(strand)
    # The verdict is settled. A little more work may still give the exact excess and the shortest sequence.
    limit = exact.steps + _STEPS_AFTER_A_BREACH
    while (
        can_list
        and exact.steps + enumeration.steps_ahead < limit
        and _share(arena, enumeration, exact) > _SHARE_OUT_OF_REACH
    ):
        if not exact.work(arena, _SLICE):
            return True
    return False


def _share(arena: Arena, enumeration: Enumeration, exact: Strand) -> float:
    if not arena.meter.is_timed:
        return _SHARE_UNTIMED
    is_in_reach = enumeration.steps_ahead * exact.seconds <= arena.meter.seconds_left * exact.steps
    return _SHARE_IN_REACH if is_in_reach else _SHARE_OUT_OF_REACH


def _refuse_the_hopeless(arena: Arena) -> None:
    check_rounds(arena.game)
    if arena.game.n is None or not arena.meter.is_timed:
        check_moves(arena.game)
    if arena.game.n is None or arena.meter.is_timed:
        return
    if arena.of_transcript:
        check_paths(arena.game, "Φ comes from of_transcript", "Use fewer rounds.")
    elif not arena.merges:
        check_paths(arena.game, "Φ is an arbitrary phi(xs, ys)", "Write it with of_best_loss, of_losses or of_summary.")
    elif not arena.offers_key:
        check_paths(arena.game, "The learner has no state_key()", "Add one, or use fewer rounds.")
