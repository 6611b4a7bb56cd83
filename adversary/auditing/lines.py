"""A line of play against a copy of a learner."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple, TypeAlias

from adversary.auditing.snippets import as_code
from adversary.matches import Transcript
from complexity.classes.function_class import Point
from complexity.common.numbers import Number
from complexity.games.game import Game
from complexity.games.losses.scoring import Outcome, Prediction
from complexity.solver.problem import State

Move: TypeAlias = tuple[Point, Outcome]
Trail: TypeAlias = "tuple[Point, Outcome, Prediction, Number, Trail] | None"
"""The latest round's x, y, prediction and cost, and then the earlier rounds, which lines share."""


class Spot(NamedTuple):
    """A state of the game and of Φ, with what the searches ask of it."""

    state: State
    is_over: bool
    phi: Number | None
    """None unless Φ must hold here."""
    future: Hashable
    """Equal for spots from which every continuation has the same Φ, but for their offsets."""
    offset: Number


class Line(NamedTuple):
    spot: Spot
    learner: Any
    paid: Number = 0
    rounds: int = 0
    trail: Trail = None


def transcript_of(game: Game, trail: Trail) -> Transcript:
    rounds = []
    while trail:
        rounds.append(trail[:4])
        trail = trail[4]
    xs, ys, predictions, losses = zip(*reversed(rounds), strict=True) if rounds else ((), (), (), ())
    return Transcript(game, xs, predictions, ys, losses)


def moves_of(trail: Trail) -> list[Move]:
    moves = []
    while trail:
        moves.append(trail[:2])
        trail = trail[4]
    return moves[::-1]


def spelled_out(moves: list[Move], *unlabelled: Point) -> str:
    return f"xs = {as_code([*(x for x, _ in moves), *unlabelled])}, ys = {as_code([y for _, y in moves])}"


class Place:
    """Where a learner is called: after a trail, and perhaps at a further point. Only a failure puts it into words."""

    __slots__ = ("_trail", "_unlabelled")

    def __init__(self, trail: Trail, *unlabelled: Point) -> None:
        self._trail, self._unlabelled = trail, unlabelled

    def __str__(self) -> str:
        moves = moves_of(self._trail)
        rounds = len(moves) + len(self._unlabelled)
        return f"Round {rounds} of {spelled_out(moves, *self._unlabelled)}" if rounds else "Before round 1"
