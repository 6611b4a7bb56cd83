"""The search beyond enumeration. It only ever raises the lower end of a bracket."""

import itertools
import math
import random
from collections.abc import Iterator

from adversary.auditing.arena import Arena
from adversary.auditing.beam import Beam, Style
from adversary.auditing.lines import Line
from adversary.auditing.local_search import Climber
from adversary.auditing.runs import run_then_greed
from complexity.phi.loss_folds import BestLossFold

_PATIENCES = (0.5, 0.0, 2.0, 0.15)
# In a mistake game this values the version space at about lg of its size.
_HALVING_PATIENCE = (0.55, 0.75)
_DRAWS_OF_RUNS = 256


class Hunt:
    """Takes turns among ever wider beams, runs of one move, and hill climbing from the best that they found."""

    def __init__(self, arena: Arena, seed: int) -> None:
        self._arena, self._rng = arena, random.Random(seed)
        self._beam, self._climber = Beam(arena, self._rng), Climber(arena, self._rng)

    def strands(self) -> list[tuple[Iterator[object], float]]:
        """Each search, and its share of the steps. Runs find what builds up slowly, so theirs grows with n."""
        return [(self.beams(), 0.6), (self.runs(), (1 + (self._arena.game.n or 0)) / 1000), (self.climbs(), 0.3)]

    def beams(self) -> Iterator[object]:
        game, problem = self._arena.game, self._arena.problem
        for number in itertools.count():
            is_short = (game.may_stop or problem.anytime) and number % 3
            layer: list[Line] = []
            for layer in self._short_beam(number) if is_short else self._whole_beam(number):
                yield layer
            if layer:
                yield from self._climber.consider(max(layer, key=self._beam.standing))
            yield None

    def runs(self) -> Iterator[object]:
        start = self._arena.start()
        moves = dict.fromkeys(self._arena.random_move(start, self._rng) for _ in range(_DRAWS_OF_RUNS))
        for move in filter(None, moves):
            line = start
            for line in run_then_greed(self._arena, self._beam, move):
                yield line
            if self._beam.standing(line) > self._climber.height:
                yield from self._climber.consider(line)

    def climbs(self) -> Iterator[object]:
        while True:
            yield from self._climber.climb()

    def _whole_beam(self, number: int) -> Iterator[list[Line]]:
        """Many narrow beams in different styles were measured to find more than a few wide ones."""
        rng, game, n = self._rng, self._arena.game, self._arena.game.n or 0
        is_opaque = not isinstance(self._arena.problem.fold, BestLossFold) and not game.may_stop
        lap, turn = divmod(number, len(_PATIENCES))
        opening = self._climber.moves[: rng.randrange(n + 1)] if lap and rng.random() < 0.5 else []
        width = int(self._width(number)) + 1
        style = Style(
            width,
            patience=_PATIENCES[turn] * (2 ** rng.uniform(-1, 1) if lap else 1),
            deadline=rng.randint(len(opening), n) if lap and rng.random() < 0.5 else n,
            quota=max(width // 2, 1) if lap % 2 else 1,
            by_regret=is_opaque and rng.random() < 0.5,
        )
        return self._beam.layers(style, opening)

    def _short_beam(self, number: int) -> Iterator[list[Line]]:
        """Where the adversary may stop, the worst sequence is often short, and a short beam can be wide."""
        n = self._arena.game.n or 1
        rounds = round(3 * (n / 3) ** self._rng.random())
        width = int(self._width(number) * n / rounds) + 1
        style = Style(width, self._rng.uniform(*_HALVING_PATIENCE), deadline=n, quota=1, is_restless=True)
        return itertools.islice(self._beam.layers(style, []), rounds)

    def _width(self, number: int) -> float:
        return math.sqrt(1 + number) * self._rng.uniform(0.3, 1)
