"""A line of play against a copy of a learner, and the lines that continue it."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple, TypeAlias

from adversary import players
from complexity.classes.function_class import Point
from complexity.common.numbers import Number
from complexity.common.wording import brief
from complexity.games.game import size_of
from complexity.games.losses.scoring import Outcome
from complexity.solver.problem import Problem, State

Moves: TypeAlias = "tuple[Point, Outcome, Moves] | None"
"""A linked list, so that lines share what they have in common."""


def listed(moves: Moves) -> list[tuple[Point, Outcome]]:
    pairs = []
    while moves:
        x, y, moves = moves
        pairs.append((x, y))
    return pairs


class Place(NamedTuple):
    """Where a learner failed. It is put into words only then."""

    latest_first: Moves

    def __str__(self) -> str:
        history = listed(self.latest_first)[::-1]
        return f"Round {len(history) + 1}" + f", after the (x, y) pairs {brief(history)}" * bool(history)


class Line(NamedTuple):
    state: State
    learner: Any
    paid: Number = 0
    latest_first: Moves = None

    def continuations(self, problem: Problem) -> Iterator[tuple[Number, Line]]:
        """Each legal move's cost and line. This uses the learner up: the last branch gets it in place of a copy."""
        game, place = problem.game, Place(self.latest_first)
        points = game.points(self.state[0])
        for i, x in enumerate(points, 1):
            asked = self.learner if i == size_of(points) else copy.deepcopy(self.learner)
            prediction = players.predict(asked, x, game.scoring, place)
            outcomes = game.outcomes(self.state[0], x)
            for j, y in enumerate(outcomes, 1):
                told = asked if j == size_of(outcomes) else copy.deepcopy(asked)
                players.update(told, x, y, place)
                cost = game.scoring.cost(prediction, y)
                yield cost, Line(problem.step(self.state, x, y), told, self.paid + cost, (x, y, self.latest_first))

    def learner_key(self) -> Hashable:
        key = players.call(self.learner, "learner", "state_key", Place(self.latest_first))
        try:
            hash(key)
        except TypeError:
            raise TypeError(f"state_key() must return a hashable value, such as a tuple, not {brief(key)}.") from None
        return key  # type: ignore[no-any-return]


def has_state_key(learner: Any) -> bool:
    return callable(getattr(learner, "state_key", None))
