"""Square loss (ŷ - y)². Its backup works in floats, because exact values double their digits each round."""

import itertools

from complexity.common.numbers import Number
from complexity.games.losses.scoring import PointScoring, Prediction, Values


class Square(PointScoring):
    name = "square loss"
    works_in_floats = True

    def cost(self, prediction: Number, y: Number) -> Number:
        return (prediction - y) * (prediction - y)

    def slope(self, prediction: Number, y: Number) -> Number:
        return 2 * (prediction - y)

    def backup(self, values: Values, randomized: bool) -> Number:
        return _highest_point(values)[0]

    def best_prediction(self, values: Values, randomized: bool, goal: Number) -> Prediction:
        return _highest_point(values)[1]


def _highest_point(values: Values) -> tuple[float, float]:
    """The least of the parabolas value - (ŷ - y)² peaks at the top of one, or where two cross."""
    tops = [(float(y), float(value)) for y, value in values.items()]
    crossings = [(a + b) / 2 + (u - v) / (2 * (b - a)) for (a, u), (b, v) in itertools.combinations(tops, 2)]
    low, high = min(tops)[0], max(tops)[0]
    candidates = [y for y, _ in tops] + [p for p in crossings if low < p < high]
    return max((min(value - (p - y) * (p - y) for y, value in tops), p) for p in candidates)
