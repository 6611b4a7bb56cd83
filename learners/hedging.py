"""Learners that spread their weight by the experts' total losses, held as gaps to the leader."""

import math
import operator
from collections.abc import Hashable, Sequence
from typing import Any

from complexity.classes.function_class import FunctionClass, Point, as_class
from complexity.common.arguments import as_count, as_nonnegative
from complexity.common.numbers import Number, Rounded, clip
from complexity.common.wording import brief
from complexity.common.writing import show
from complexity.games.losses.convex import Loss
from complexity.games.losses.logarithmic import Logarithmic
from complexity.games.losses.names import as_scoring
from complexity.games.losses.zero_one import ZeroOne
from complexity.phi.forms import Form, of_best_loss, of_summary
from learners.bounds import ForUnitLosses, RunningRegret

Gaps = tuple[Number, ...]


class GapLearner:
    def __init__(self, N: int) -> None:
        self._gaps: Gaps = (0,) * as_count(N, "N", least=1)

    def update(self, x: Point, y: Sequence[Number]) -> None:
        self._gaps = _gaps_after(self._gaps, y)

    def state_key(self) -> Hashable:
        return self._gaps


class FollowTheLeader(GapLearner):
    """Puts all its weight on the expert with the least loss so far, the lowest index in a tie."""

    def predict(self, x: Point) -> tuple[int, ...]:
        leader = self._gaps.index(0)
        return tuple(int(i == leader) for i in range(len(self._gaps)))

    def bound(self) -> Form:
        """The best loss plus the number of changes of leader, for losses in [0, 1]."""

        def step(summary: tuple[Gaps, Number], x: Point, y: Sequence[Number]) -> tuple[Gaps, Number]:
            gaps, bound = summary
            after = _gaps_after(gaps, y)
            return after, bound + min(map(operator.add, gaps, y)) + (after.index(0) != gaps.index(0))

        return ForUnitLosses(of_summary(((0,) * len(self._gaps), 0), step, operator.itemgetter(1)))


class Hedge(GapLearner):
    """Weighs each expert by exp(-η · its loss). For n rounds, the bound is least at η = √(8 ln N / n)."""

    def __init__(self, N: int, eta: Number) -> None:
        super().__init__(N)
        self.eta = _as_learning_rate(eta)

    def predict(self, x: Point) -> tuple[float, ...]:
        return _weights(self._gaps, self.eta)

    def bound(self) -> Form:
        """The best loss plus (ln N)/η + ηt/8 after t rounds, for losses in [0, 1]."""
        entry, eta = math.log(len(self._gaps)) / self.eta, self.eta
        return ForUnitLosses(of_best_loss(lambda best, t: Rounded(best + entry + eta * t / 8), with_round=True))


class AdaHedge(GapLearner):
    """Hedge with η = (ln N)/Δ, where Δ sums the mixability gaps (de Rooij, van Erven, Grünwald and Koolen, 2014)."""

    def __init__(self, N: int) -> None:
        super().__init__(N)
        self._delta = 0.0

    def predict(self, x: Point) -> tuple[float, ...]:
        return _weights(self._gaps, self._eta())

    def update(self, x: Point, y: Sequence[Number]) -> None:
        after, eta = _gaps_after(self._gaps, y), self._eta()
        # Measured from the round's least loss, so that a round in which all lose alike adds exactly 0.
        losses = [loss - min(y) for loss in y]
        mix_loss = min(map(operator.add, self._gaps, losses)) + (_soft_least(after, eta) - _soft_least(self._gaps, eta))
        self._delta += max(sum(map(operator.mul, self.predict(x), losses)) - mix_loss, 0)
        self._gaps = after

    def state_key(self) -> Hashable:
        return self._gaps, self._delta

    def bound(self) -> Form:
        """L* + 2√(L*(t - L*)/t · ln N) + (16/3) ln N + 2 after t rounds, for losses in [0, 1]."""
        ln_N = math.log(len(self._gaps))

        def phi(best: Number, t: int) -> float:
            return Rounded(best + 2 * math.sqrt(best * (t - best) / max(t, 1) * ln_N) + 16 / 3 * ln_N + 2)

        return ForUnitLosses(of_best_loss(phi, with_round=True))

    def _eta(self) -> float:
        return math.log(len(self._gaps)) / self._delta if self._delta else math.inf


class ExponentialWeights:
    """Predicts the mean of the functions under Hedge's weights; under 0-1 loss, the probability of each label."""

    def __init__(self, F: FunctionClass, eta: Number, *, loss: str | Loss) -> None:
        self._F, self._scoring, self.eta = as_class(F, "F"), as_scoring(loss), _as_learning_rate(eta)
        self._gaps: Gaps = (0,) * len(F)

    def predict(self, x: Point) -> Any:
        column, weights = self._F.at(x), _weights(self._gaps, self.eta)
        if not isinstance(self._scoring, ZeroOne):
            return clip(math.fsum(map(operator.mul, weights, column)), min(column), max(column))
        chances = dict.fromkeys(sorted(column), 0.0)
        for label, weight in zip(column, weights, strict=True):
            chances[label] += weight
        return chances

    def update(self, x: Point, y: Number) -> None:
        self._gaps = _gaps_after(self._gaps, self._losses(x, y))

    def state_key(self) -> Hashable:
        return self._gaps

    def bound(self) -> Form:
        """The best loss plus (ln N)/η + (η/8) Σ (the range of the round's losses)². Log loss needs no sum if η ≤ 1."""
        entry, eta = math.log(len(self._F)) / self.eta, self.eta
        if isinstance(self._scoring, Logarithmic) and eta <= 1:
            return RunningRegret(entry, lambda x, y: 0)
        if isinstance(self._scoring, Logarithmic):
            raise ValueError(f"Under log loss the bound needs eta of at most 1, not {show(eta)}.")
        return RunningRegret(entry, lambda x, y: eta * (max(losses := self._losses(x, y)) - min(losses)) ** 2 / 8)

    def _losses(self, x: Point, y: Number) -> list[Number]:
        return [self._scoring.cost(value, y) for value in self._F.at(x)]


def _as_learning_rate(eta: Number) -> float:
    if not (rate := as_nonnegative(eta, "eta")):
        raise ValueError("eta must be above 0. For n rounds and N experts, √(8 ln N / n) is the usual choice.")
    return float(rate)


def _gaps_after(gaps: Gaps, losses: Sequence[Number]) -> Gaps:
    if not hasattr(losses, "__len__") or len(losses) != len(gaps):
        raise ValueError(f"y must hold {len(gaps)} losses, as in hedge_game({len(gaps)}, n), not be {brief(losses)}.")
    totals = list(map(operator.add, gaps, losses))
    best = min(totals)
    # Once every expert has an infinite loss, there is nothing to tell them apart.
    return tuple([total - best for total in totals]) if best < math.inf else gaps


def _weights(gaps: Gaps, eta: float) -> tuple[float, ...]:
    weights = [math.exp(-eta * gap) if gap else 1.0 for gap in gaps]
    total = sum(weights)
    return tuple([weight / total for weight in weights])


def _soft_least(gaps: Gaps, eta: float) -> float:
    return -math.log(sum(math.exp(-eta * gap) for gap in gaps)) / eta if eta < math.inf else 0.0
