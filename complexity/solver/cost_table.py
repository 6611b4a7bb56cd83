"""A problem whose Φ depends on the best loss, in a game with two labels and a closed-form backup, as arrays."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from complexity.classes.function_class import FunctionClass
from complexity.common.numbers import Number, is_rounded, modulus
from complexity.games.losses.scoring import ClosedForm, PointScoring
from complexity.phi.loss_folds import BestLossFold, RegretFold
from complexity.solver.problem import Problem

MAX_PROBES = 300_000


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
        """[f, x]: how much more the higher label costs than the lower, as Python integers."""
        return np.array([high - low for low, high in self.costs], dtype=object)[self.codes]


def lattice(fold: BestLossFold) -> tuple[int, int, int]:
    """A round's least finite loss in the fold's units, the spacing of the losses, and how many spaces they span."""
    losses = [loss for loss in fold.in_units.values() if loss != math.inf] or [0]
    least = min(losses)
    spacing = math.gcd(*(loss - least for loss in losses)) or 1
    return least, spacing, (max(losses) - least) // spacing


def as_regret(problem: Problem) -> Problem:
    """The same problem with Φ known to be the best loss plus a constant, if it is that at every possible best loss."""
    game, fold = problem.game, problem.fold
    if type(fold) is not BestLossFold or not game.n or game.may_stop or problem.anytime:
        return problem
    least, spacing, span = lattice(fold)
    if game.n * span > MAX_PROBES or math.inf in game.possible_losses:
        return problem
    allowance: Number | None = None
    for total in sorted((game.n * least + spacing * i for i in range(game.n * span + 1)), key=abs):
        try:
            phi = fold.of_best(total, game.n)
        except (TypeError, ValueError):
            # No sequence may reach this loss. If one does, the engine reports it.
            return problem
        extra = phi - fold.as_loss(total)
        allowance = extra if allowance is None else allowance
        noise = 2 * math.ulp(modulus(phi) + modulus(extra)) if is_rounded(extra) else 0
        if phi == math.inf or modulus(extra - allowance) > noise:
            return problem
        allowance = float(allowance) if is_rounded(extra) else allowance
    return replace(problem, fold=RegretFold(game, 0 if allowance is None else allowance))
