"""The learners that a solved game gives."""

import math
from collections.abc import Hashable
from typing import Any

from complexity.classes.function_class import FunctionClass, Point
from complexity.common.numbers import Number
from complexity.mistake_bounds import opt
from complexity.phi.forms import Constant, as_form
from complexity.solutions import Solution, as_solution


class MinimaxLearner:
    """Pays at most Φ - slack on every sequence of a solved game."""

    def __init__(self, result: Solution) -> None:
        self._result, self._policy = as_solution(result), result.learner_policy
        self._position = self._policy.start

    def predict(self, x: Point) -> Any:
        return self._policy.prediction(self._position, x)

    def update(self, x: Point, y: Any) -> None:
        self._position = self._policy.advance(self._position, x, y)

    def state_key(self) -> Hashable:
        return self._policy.key(self._position)

    def bound(self) -> Any:
        """Φ - slack, or Φ itself where the slack is infinite."""
        slack = self._result.solved.lower
        bound = as_form(self._result.phi).plus(0 if slack == math.inf else -slack)
        return bound.value if isinstance(bound, Constant) else bound


class StandardOptimal:
    """Predicts the label after which the most mistakes could still be forced, the lower one in a tie."""

    def __init__(self, H: FunctionClass, *, errors: int = 0) -> None:
        self._opt = opt(H, errors=errors)
        self._minimax = MinimaxLearner(self._opt)

    def predict(self, x: Point) -> Any:
        return self._minimax.predict(x)

    def update(self, x: Point, y: Number) -> None:
        self._minimax.update(x, y)

    def state_key(self) -> Hashable:
        return self._minimax.state_key()

    def bound(self) -> Number:
        """opt(H, errors=errors) mistakes."""
        return self._opt.value
