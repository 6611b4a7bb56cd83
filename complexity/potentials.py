"""Tests a potential, a claimed lower bound on the game's value, in every state that play can reach."""

import contextlib
import math
from collections.abc import Callable
from typing import Any

from complexity.achievability import TOLERANCE
from complexity.budget import EXHAUSTED, Budget, Meter, Undecided
from complexity.classes.function_class import Point
from complexity.common.arguments import as_nonnegative
from complexity.common.numbers import Number, is_rounded, modulus
from complexity.common.wording import brief, count_of
from complexity.common.writing import show, show_numbers, show_with_decimal
from complexity.games.game import Game, as_game
from complexity.games.losses.scoring import Outcome
from complexity.results import Result
from complexity.solver.potential import Potential
from complexity.solver.problem import State
from complexity.solver.reachable import Reachable
from complexity.solver.size import check_moves, check_rounds


class PotentialCheck(Result):
    """Its value is the regret that the potential guarantees, which is inf if it is violated."""

    verdict: str
    """One of "holds", "violated" and "undecided"."""
    history: tuple[tuple[Point, Outcome], ...] | None = None
    """The fewest (x, y) pairs that lead to a state where the potential is above the backup of its next values."""
    point: Point = None
    """The point at which it is."""

    def __init__(self, verdict: str, finding: str, regret: Number = math.inf, *, rounded: bool = False) -> None:
        lower = -math.inf if verdict == "undecided" else regret
        super().__init__("The regret that the potential guarantees", lower, regret, rounded=rounded)
        self.verdict, self._text = verdict, finding

    def __bool__(self) -> bool:
        if self.verdict == "undecided":
            raise Undecided(str(self))
        return self.verdict == "holds"

    def _finding(self) -> str:
        return f"{self.verdict.capitalize()}: {self._text}."


def check_potential(
    game: Game,
    potential: Callable[[Any, int], Any],
    *,
    randomized: bool = True,
    tolerance: Number = TOLERANCE,
    budget: Budget | None = None,
) -> PotentialCheck:
    """Whether potential(each row's loss, the rounds played) is everywhere at most the backup of its own next values.

    If it is, `PotentialLearner` pays at most the potential's final value less its starting value.
    """
    tolerance, meter = as_nonnegative(tolerance, "tolerance"), Meter(budget)
    check_rounds(as_game(game))
    check_moves(game)
    inspection = _Inspection(Potential(game, potential, randomized, meter), tolerance, meter)
    with contextlib.suppress(*EXHAUSTED):
        return inspection.run()
    return PotentialCheck(
        "undecided", f"the budget ran out, with no violation in the first {count_of(inspection.t, 'round')}"
    )


class _Inspection:
    def __init__(self, potential: Potential, tolerance: Number, meter: Meter) -> None:
        self._potential, self._tolerance, self._meter = potential, tolerance, meter
        self._problem, self._game = potential.problem, potential.problem.game
        self._rounded = self._game.has_rounded_losses or is_rounded(potential.initial)
        self.t = 0

    def run(self) -> PotentialCheck:
        potential, game, states = self._potential, self._game, Reachable(self._problem)
        regret: Number = -math.inf
        forgiven: dict[int, Number] = {}
        for state in states.walk(self._meter):
            self.t, here = game.round(state[0]), potential.value(state)
            if self._problem.can_end(state) and (best := min(potential.losses(state))) != math.inf:
                regret = max(regret, here - potential.initial - best)
            for x in () if game.is_over(state[0]) else game.points(state[0]):
                backup, noise = self._backup(state, x)
                if here > backup + noise:
                    return self._violation(states.history(state), state, x, backup)
                if here > backup:
                    forgiven[self.t] = max(forgiven.get(self.t, 0), here - backup)
        # What the tolerance forgave in each round, the learner may pay.
        regret += sum(forgiven.values())
        finding = (
            f"in all {count_of(len(states), 'state')}, so its learner pays at most its final less its starting value, "
            f"and has regret at most {show_with_decimal(float(regret) if self._rounded else regret)} {self._sureness()}"
        )
        return PotentialCheck("holds", finding, regret, rounded=self._rounded)

    def _backup(self, state: State, x: Point) -> tuple[Number, Number]:
        """With the float noise that is forgiven there."""
        self._meter.check()
        values = self._potential.values_after(state, x)
        backup, here = self._problem.worth(values), self._potential.value(state)
        if not any(map(is_rounded, (here, backup, *values.values()))):
            return backup, 0
        self._rounded = True
        # The largest next value would not do: a huge one has no say in the backup, and would forgive a real deficit.
        sizes = (here, backup, min(values.values()), self._game.least_loss)
        return backup, self._tolerance * max((modulus(size) for size in sizes if size != math.inf), default=0)

    def _violation(self, history: Any, state: State, x: Point, backup: Number) -> PotentialCheck:
        here, losses = self._potential.value(state), self._potential.losses(state)
        finding = (
            f"after {brief(history) if history else 'no moves'}, with the losses ({show_numbers(losses)}) at "
            f"t = {self.t}, the potential is {show(here)}, which is {show(here - backup)} above the backup of its next "
            f"values{'' if x is None else f' at the point {brief(x)}'} {self._sureness()}"
        )
        result = PotentialCheck("violated", finding, rounded=self._rounded)
        result.history, result.point = history, x
        return result

    def _sureness(self) -> str:
        return f"({f'in floats, tolerance {show(self._tolerance)}' if self._rounded else 'exact'}; {self._game})"
