"""A problem whose Φ depends on the best loss, in a game with two labels and a closed-form backup, as arrays."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from complexity.classes.function_class import FunctionClass
from complexity.common.arrays import integers
from complexity.games.losses.scoring import ClosedForm, PointScoring
from complexity.phi.loss_folds import BestLossFold, RegretFold
from complexity.solver.problem import Problem


@dataclass(frozen=True)
class CostTable:
    problem: Problem
    F: FunctionClass
    n: int
    fold: BestLossFold
    form: ClosedForm
    costs: tuple[tuple[int, ...], ...]
    """For each of the class's values, its cost under the lower and the higher label, in the fold's units."""

    @staticmethod
    def of(problem: Problem) -> CostTable | None:
        game, fold, F = problem.game, problem.fold, problem.game.F
        if not (game.is_free and game.n and F is not None and len(game.labels) == 2):
            return None
        form = game.scoring.closed_form(tuple(game.labels), problem.randomized)
        if form is None or not isinstance(fold, BestLossFold) or not isinstance(game.scoring, PointScoring):
            return None
        costs = tuple(tuple(fold.in_units[game.scoring.cost(value, y)] for y in game.labels) for value in F.values)
        return CostTable(problem, F, game.n, fold, form, costs)

    @functools.cached_property
    def is_mean_of_regret(self) -> bool:
        """Whether Φ bounds regret, and the backup is always the mean less half the toll, as each function pays."""
        fold, (toll, reach, mixes) = self.fold, self.form
        return (isinstance(fold, RegretFold) and mixes and not self.problem.anytime) and all(
            fold.as_loss(low + high) == toll and fold.as_loss(abs(low - high)) <= 2 * reach + toll
            for low, high in self.costs
        )

    def try_phi(self) -> None:
        """Calls Φ on one sequence, so that a faulty Φ is reported before the states are listed and not after."""
        first_round = self.fold.step(self.fold.start, next(iter(self.F.points)), next(iter(self.problem.game.labels)))
        self.fold.of_best(self.n * min(first_round), self.n)

    @functools.cached_property
    def rows(self) -> Any:
        """One of each group of equal rows."""
        return np.array(self.F.distinct_indices)

    @functools.cached_property
    def codes(self) -> Any:
        return self.F.codes[self.rows]

    @functools.cached_property
    def swings(self) -> Any:
        """[f, x]: how much more the higher label costs than the lower."""
        return integers([high - low for low, high in self.costs])[self.codes]
