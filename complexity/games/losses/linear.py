"""Linear loss ŷ·y, which is also the cost of a bet."""

import math
from collections.abc import Sequence
from typing import Any

from complexity.common.numbers import Number, clip, divide, is_rounded
from complexity.common.writing import show
from complexity.games.losses.scoring import ClosedForm, Outcome, PointScoring, Prediction, Values


class Linear(PointScoring):
    name = "linear loss"

    def __init__(self, max_bet: Number = math.inf) -> None:
        self.max_bet, self.is_unbounded = max_bet, max_bet == math.inf
        self.works_in_floats = is_rounded(max_bet)

    def checked(self, prediction: Any) -> Prediction:
        bet = super().checked(prediction)
        if abs(bet) > self.max_bet:
            raise ValueError(f"The bet {show(bet)} is larger than max_bet = {show(self.max_bet)}.")
        return bet

    def cost(self, prediction: Number, y: Number) -> Number:
        return prediction * y

    def slope(self, prediction: Number, y: Number) -> Number:
        return y

    def backup(self, values: Values, randomized: bool) -> Number:
        return min(self._backup_of_bets(values), values.get(0, math.inf))

    def best_prediction(self, values: Values, randomized: bool, goal: Number) -> Prediction:
        level = self._backup_of_bets(values)
        if level == math.inf:
            level = values.get(0, goal)
        highest = [divide(value - level, y) for y, value in values.items() if y > 0]
        lowest = [divide(value - level, y) for y, value in values.items() if y < 0]
        return clip(min(highest) if highest else max(lowest, default=0), -self.max_bet, self.max_bet)

    def closed_form(self, labels: Sequence[Outcome], randomized: bool) -> ClosedForm | None:
        return ClosedForm(toll=0, reach=self.max_bet * labels[1]) if labels[0] == -labels[1] else None

    def _backup_of_bets(self, values: Values) -> Number:
        """Leaves out y = 0. The bet is held by two outcomes of opposite signs, or by one outcome and the limit."""
        levels = [
            divide(u + v, 2) if up == -down else divide(v * up - u * down, up - down)
            for up, u in values.items()
            if up > 0
            for down, v in values.items()
            if down < 0
        ]
        if not self.is_unbounded:
            levels += [value + self.max_bet * abs(y) for y, value in values.items() if y]
        return min(levels, default=math.inf)
