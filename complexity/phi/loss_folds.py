"""The folds whose summary is each row's total loss."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from complexity.common.numbers import Number, divide
from complexity.phi.folds import Fold, value_of_phi

if TYPE_CHECKING:
    from complexity.games.game import Game

Totals = tuple[Any, ...]

_CACHED_CELLS = 2_000_000


class Lattice(NamedTuple):
    """A round's finite losses, in a fold's units, are least + i·spacing for i in 0..span."""

    least: int
    spacing: int
    span: int

    def totals(self, t: int) -> range:
        """All that t rounds can add up to, and perhaps more."""
        return range(t * self.least, t * (self.least + self.span * self.spacing) + 1, self.spacing)


class LossesFold(Fold):
    """Totals are whole multiples of 1/unit, floats too, so that they do not depend on the order of the rounds."""

    def __init__(self, game: Game, f: Callable[..., Any], with_round: bool) -> None:
        if game.row_count is None:
            raise ValueError(
                "This Φ speaks of the losses of a class, and the game has only points. "
                "Use betting_game(F, n) with a FunctionClass, or write Φ as phi(xs, ys)."
            )
        self._game, self._f, self.with_round = game, f, with_round
        finite = {loss: Fraction(loss) for loss in game.possible_losses if loss != math.inf}
        self.unit = math.lcm(*(loss.denominator for loss in finite.values()))
        self.in_units: dict[Number, Any] = {loss: int(exact * self.unit) for loss, exact in finite.items()}
        self.in_units[math.inf] = math.inf
        self.start = (0,) * game.row_count
        self._increments = functools.lru_cache(_CACHED_CELLS // game.row_count)(self._increments_of)

    def step(self, summary: Totals, x: Any, y: Any) -> Totals:
        return tuple(map(operator.add, summary, self._increments(x, y)))

    def finish(self, summary: Totals, t: int) -> Number:
        return self._phi(tuple(map(self.as_loss, summary)), t)

    @functools.cached_property
    def lattice(self) -> Lattice:
        losses = [loss for loss in self.in_units.values() if loss != math.inf] or [0]
        least = min(losses)
        spacing = math.gcd(*(loss - least for loss in losses)) or 1
        return Lattice(least, spacing, (max(losses) - least) // spacing)

    def as_loss(self, total: Any) -> Number:
        if self._game.has_rounded_losses:
            return float(total / self.unit)
        return total if self.unit == 1 else divide(total, self.unit)

    def _phi(self, argument: Any, t: int) -> Number:
        return value_of_phi(self._f, argument, t) if self.with_round else value_of_phi(self._f, argument)

    def _increments_of(self, x: Any, y: Any) -> Totals:
        return tuple(map(self.in_units.__getitem__, self._game.row_losses(x, y)))


class BestLossFold(LossesFold):
    def __init__(self, game: Game, f: Callable[..., Any], with_round: bool) -> None:
        super().__init__(game, f, with_round)
        self.is_finite_state = not with_round
        self._cap = None if game.loss_cap == math.inf else game.loss_cap * self.unit
        self.of_best = functools.lru_cache(65_536)(self._of_best)

    def step(self, summary: Totals, x: Any, y: Any) -> Totals:
        totals = super().step(summary, x, y)
        return totals if (cap := self._cap) is None else tuple(total if total < cap else cap for total in totals)

    def finish(self, summary: Totals, t: int) -> Number:
        return self.of_best(min(summary), t)

    def _of_best(self, total: Any, t: int) -> Number:
        return self._phi(self.as_loss(total), t)


class RegretFold(BestLossFold):
    """The best loss plus a constant, so that only the gaps to the leader matter."""

    def __init__(self, game: Game, allowance: Number) -> None:
        super().__init__(game, functools.partial(operator.add, allowance), with_round=False)
        self.allowance = allowance

    def rebased(self, summary: Totals) -> tuple[Totals, Number]:
        best = min(summary)
        if best in (0, math.inf) or self._cap is not None:
            return summary, 0
        return tuple(total - best for total in summary), self.as_loss(best)

    def of_mean(self, total: int | Fraction) -> Number:
        """Φ at an expected best total, which need not be a whole number of units."""
        return divide(total, self.unit) + self.allowance

    def _of_best(self, total: Any, t: int) -> Number:
        return self.as_loss(total) + self.allowance
