"""A game together with a Φ: the states of the recursion, and its rule for one round."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from complexity.classes.function_class import Point, check_values
from complexity.common.numbers import Number
from complexity.games.game import Game, GameState, as_game
from complexity.games.losses.scoring import Outcome
from complexity.phi.folds import Fold, Summary
from complexity.phi.forms import as_form

State: TypeAlias = tuple[GameState, Summary]


@dataclass(frozen=True)
class Problem:
    game: Game
    fold: Fold
    randomized: bool = True
    anytime: bool = False

    @staticmethod
    def of(game: Game, phi: Any, *, randomized: bool = True, anytime: bool = False) -> "Problem":
        check_values(as_game(game).F)
        return Problem(game, as_form(phi).fold(game), randomized, anytime)

    def __post_init__(self) -> None:
        if self.game.n is None and not self.fold.is_finite_state:
            raise ValueError(
                "With n=None, Φ must be a number or of_best_loss(f), without the round. "
                "For any other Φ, give the game a number of rounds."
            )

    @property
    def start(self) -> State:
        return self.game.start, self.fold.start

    def step(self, state: State, x: Point, y: Outcome) -> State:
        return self.game.step(state[0], x, y), self.fold.step(state[1], x, y)

    def can_end(self, state: State) -> bool:
        """Whether Φ must hold here, so that the adversary may as well stop."""
        game = self.game
        if self.anytime and game.n:
            return game.round(state[0]) > 0
        return game.may_stop or game.is_over(state[0])

    def phi(self, state: State) -> Number:
        return self.fold.finish(state[1], self.game.round(state[0]))

    def worth(self, values: Mapping[Outcome, Number], repeating: Outcome | None = None) -> Number:
        """What a point is worth, given the values after its outcomes.

        An outcome that leads back to the same state is not among the values. It could be repeated for ever, so the
        learner has to predict it outright.
        """
        if repeating is None:
            return self.game.backup(values, self.randomized)
        return min((value - self.game.cost(repeating, y) for y, value in values.items()), default=math.inf)
