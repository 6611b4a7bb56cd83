"""Absolute loss |ŷ - y|."""

from collections.abc import Sequence

from complexity.common.numbers import Number, divide, modulus
from complexity.games.losses.scoring import ClosedForm, Outcome, PointScoring, Prediction, Values


class Absolute(PointScoring):
    name = "absolute loss"

    def cost(self, prediction: Number, y: Number) -> Number:
        return modulus(prediction - y)

    def slope(self, prediction: Number, y: Number) -> Number:
        return (prediction > y) - (prediction < y)

    def backup(self, values: Values, randomized: bool) -> Number:
        falling, rising = _intercepts(values)
        return divide(falling + rising, 2)

    def best_prediction(self, values: Values, randomized: bool, goal: Number) -> Prediction:
        falling, rising = _intercepts(values)
        return divide(falling - rising, 2)

    def closed_form(self, labels: Sequence[Outcome], randomized: bool) -> ClosedForm:
        return ClosedForm(toll=labels[1] - labels[0], reach=0)


def _intercepts(values: Values) -> tuple[Number, Number]:
    """The least of value - |ŷ - y| over y is min(falling - ŷ, rising + ŷ)."""
    return min(value + y for y, value in values.items()), min(value - y for y, value in values.items())
