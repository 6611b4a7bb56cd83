"""The learner that a potential defines."""

import math
from collections.abc import Callable, Hashable
from typing import Any

from complexity.classes.function_class import Point
from complexity.games.game import Game
from complexity.phi.forms import Form
from complexity.potentials import Potential


class PotentialLearner:
    """Predicts by the backup of the next values of potential(losses, t). It does not test them: see check_potential."""

    def __init__(self, game: Game, potential: Callable[[Any, int], Any], *, randomized: bool = True) -> None:
        self._potential = Potential(game, potential, randomized)
        self._state, self._goal = self._potential.problem.start, self._potential.initial

    def predict(self, x: Point) -> Any:
        problem = self._potential.problem
        problem.game.check_point(self._state[0], x, "This round")
        values = self._potential.values_after(self._state, x)
        return problem.game.best_prediction(values, problem.randomized, self._goal)

    def update(self, x: Point, y: Any) -> None:
        problem = self._potential.problem
        y = problem.game.checked_move(self._state[0], x, y, "This round")
        after = problem.step(self._state, x, y)
        # Where the potential is inf the learner could win any amount, and it settles for what keeps its guarantee.
        goal = self._potential.at(after)
        if goal == math.inf:
            goal = self._goal + problem.game.cost(self.predict(x), y)
        self._goal = self._goal if goal == math.inf else goal
        self._state = after

    def state_key(self) -> Hashable:
        return self._state, self._goal

    def bound(self) -> Form:
        """The potential's final value less its starting value, provided that check_potential finds that it holds."""
        return self._potential.bound()
