"""The adversary that a solved game gives."""

from typing import Any

from complexity.classes.function_class import Point
from complexity.common.numbers import Number
from complexity.games.losses.scoring import Outcome
from complexity.solutions import Solution, as_solution


class MinimaxAdversary:
    """Makes every learner pay at least Φ - slack. Where it may stop, it does so once it can force no more."""

    def __init__(self, result: Solution) -> None:
        self._policy = as_solution(result).adversary_policy
        self._position = self._policy.start
        self._surplus: Number = 0

    def next_point(self) -> Point:
        return self._policy.point(self._position)

    def label(self, x: Point, prediction: Any) -> Outcome:
        gains = self._policy.gains(self._position, x, prediction)
        y = max(gains, key=gains.__getitem__) if self._policy.game.n is not None else self._unlimited_label(x, gains)
        self._position = self._policy.advance(self._position, x, y)
        return y

    def _unlimited_label(self, x: Point, gains: dict[Outcome, Number]) -> Outcome:
        """A label that changes nothing could be repeated for ever, so it is played only while moving on costs too much.

        Each repeat earns what moving on would have lost, so the surplus doubles and the game ends.
        """
        engine, state = self._policy.engine, self._position.state
        value = engine.value(state)
        best = max(gains, key=gains.__getitem__)
        onward = max((y for y in gains if engine.step(state, x, y) != state), key=gains.__getitem__, default=best)
        y = best if self._surplus + gains[onward] + value < 0 < gains[best] + value else onward
        self._surplus += gains[y] + value
        return y
