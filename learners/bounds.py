"""The forms of Φ that only the learners' own theorems need."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from complexity.common.numbers import Number, Rounded
from complexity.common.writing import show
from complexity.games.game import Game
from complexity.phi.folds import Fold, Summary
from complexity.phi.forms import REGRET, Form


@dataclass(frozen=True)
class ForUnitLosses(Form):
    """A bound that is a theorem only for losses in [0, 1]."""

    form: Form

    def fold(self, game: Game) -> Fold:
        if outside := [loss for loss in game.possible_losses if not 0 <= loss <= 1]:
            raise ValueError(f"This learner's bound is for losses in [0, 1], and the game has {show(outside[0])}.")
        return self.form.fold(game)


@dataclass(frozen=True)
class RunningRegret(Form):
    """The best row's loss, plus `constant`, plus term(x, y) for each round."""

    constant: float
    term: Callable[[Any, Any], float]

    def fold(self, game: Game) -> Fold:
        return _RunningFold(self, REGRET.fold(game))


class _RunningFold(Fold):
    """The sum is held exactly, so that it does not depend on the order of the rounds."""

    def __init__(self, form: RunningRegret, regret: Fold) -> None:
        self._constant, self._regret, self.start = form.constant, regret, (regret.start, Fraction(0))
        self._term = functools.lru_cache(65_536)(lambda x, y: Fraction(form.term(x, y)))

    def step(self, summary: Summary, x: Any, y: Any) -> Summary:
        return self._regret.step(summary[0], x, y), summary[1] + self._term(x, y)

    def finish(self, summary: Summary, t: int) -> Number:
        return Rounded(self._regret.finish(summary[0], t) + self._constant + summary[1])

    def rebased(self, summary: Summary) -> tuple[Summary, Number]:
        gaps, best = self._regret.rebased(summary[0])
        return (gaps, Fraction(0)), best + summary[1]
