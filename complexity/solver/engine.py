"""What every engine offers: the value of a state, and the adversary's best point there."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number
from complexity.games.game import STOP
from complexity.games.losses.scoring import Outcome
from complexity.solver.problem import Problem, State


class Engine(ABC):
    may_be_infinite = False
    """Whether a Φ of inf or a rule can let the learner win any amount."""
    bounds_from_below = False
    """For an engine that only estimates: whether it serves the learner, not the adversary."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        self.problem, self.meter, self.start = problem, meter, problem.start
        self.rounded = problem.game.has_rounded_losses or problem.game.scoring.works_in_floats

    @abstractmethod
    def value(self, state: State) -> Number:
        """V: the slack that is left from this state on, before the learner's loss so far is taken off."""

    def covers(self, state: State) -> bool:
        """Whether `value` works on this state of a regret game, to which no legal sequence need lead."""
        return False

    def step(self, state: State, x: Point, y: Outcome) -> State:
        return self.problem.step(state, x, y)

    def bracket(self) -> tuple[Number, Number]:
        """What the work so far shows of the slack, while the value at the start is not known."""
        return -math.inf, math.inf

    def release(self) -> None:  # noqa: B027 (most engines have nothing to free)
        """Frees the memory of a search that will not go on."""

    def witness(self) -> Engine | None:
        """An adversary that attains the upper end of that bracket."""
        return None

    def values_after(self, state: State, x: Point) -> dict[Outcome, Number]:
        return {y: self.value(self.step(state, x, y)) for y in self.problem.game.outcomes(state[0], x)}

    def best_point(self, state: State) -> Point:
        """The first point that attains the value with the most labels left open, or STOP if going on forces no more."""
        problem = self.problem
        best, least = STOP, problem.phi(state) if problem.can_end(state) else None
        most = math.inf
        for x in problem.game.points(state[0]):
            values = self.values_after(state, x)
            choices = len(values)
            may_repeat = values if problem.game.n is None else ()
            repeating = next((y for y in may_repeat if self.step(state, x, y) == state), None)
            values.pop(repeating, None)
            worth = problem.worth(values, repeating)
            if least is None or (worth, -choices) < (least, -most):
                best, least, most = x, worth, choices
        return best
