"""What each kind of claim means, in terms of the two sides."""

import itertools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from complexity.certificates.verifier.rules import Exact, Invalid, Phi, Rules, plus
from complexity.certificates.verifier.sides import lower_bound, upper_bound

MAX_BEST_LOSSES = 1_000_000
MAX_SUBSET_CELLS = 30_000_000


def check_verdict(table: Mapping[str, Any], claim: Mapping[str, Any], phi: Phi) -> Exact:
    """Returns the margin: a proved lower bound on the slack, or on minus the slack if Φ is unachievable."""
    rules = Rules(table, claim, phi)
    least, most = allowances(rules, phi)
    if claim["verdict"] == "achievable":
        if claim["adversary"] or (margin := plus(lower_bound(rules, claim["learner"]), least)) < 0:
            raise Invalid("it does not show a learner that keeps Φ")
    elif claim["learner"] or (margin := -plus(upper_bound(rules, claim["adversary"]), most)) <= 0:
        raise Invalid("it does not show an adversary that defeats every learner")
    return margin


def check_bracket(table: Mapping[str, Any], claim: Mapping[str, Any], phi: Phi) -> None:
    """The quantity is minus the slack: of the best loss for regret and Rademacher complexity, and of 0 for opt."""
    rules = Rules(table, claim, phi)
    if claim["lower"] is not None and claim["lower"] > -upper_bound(rules, claim["adversary"]):
        raise Invalid("the adversary's strategy forces less than the lower end")
    if claim["upper"] is not None and claim["upper"] < -lower_bound(rules, claim["learner"]):
        raise Invalid("the learner's values do not keep to the upper end")


def allowances(rules: Rules, phi: Phi) -> tuple[Exact, Exact]:
    """The least and the most by which Φ exceeds the Φ that the rules use, over every loss that a row could end with."""
    if not rules.as_regret:
        return 0, 0
    if phi.allowance is not None:
        return phi.allowance, phi.allowance
    costs = {cost for pair in rules.costs for column in pair for cost in column} or {0}
    least, unit = min(costs), math.lcm(*(cost.denominator for cost in costs))
    spacing = Fraction(math.gcd(*(int((cost - least) * unit) for cost in costs)) or 1, unit)
    if (count := rules.n * (max(costs) - least) // spacing + 1) > MAX_BEST_LOSSES:
        raise ValueError(f"Φ would have to be tried at more than {MAX_BEST_LOSSES:,} losses, which is the limit.")
    totals = (rules.n * least + spacing * i for i in range(count))
    extras = [plus(phi.value((total,), None, rules.n), -total) for total in totals]
    return min(extras), max(extras)


def check_vc(table: Mapping[str, Any], claim: Mapping[str, Any]) -> None:
    rows, columns, points = set(table["rows"]), range(len(table["points"])), claim["shattered"]
    if any(x not in columns for x in points) or not _is_shattered(rows, points):
        raise Invalid("the points are not shattered by the class")
    if claim["lower"] is not None and claim["lower"] > len(points):
        raise Invalid("it has fewer shattered points than the lower end")
    if claim["upper"] is not None and claim["upper"] < len(rows).bit_length() - 1:
        size = max(math.floor(claim["upper"]) + 1, 0)
        if not can_try_subsets(len(rows), len(columns), size):
            raise Invalid(f"its upper end rests on more sets of {size} points than can be tried")
        if any(_is_shattered(rows, subset) for subset in itertools.combinations(columns, size)):
            raise Invalid(f"some {size} points are shattered, which is more than the upper end")


def can_try_subsets(rows: int, points: int, size: int) -> bool:
    return math.comb(points, size) * rows * size <= MAX_SUBSET_CELLS


def _is_shattered(rows: set[Sequence[Exact]], points: Sequence[int]) -> bool:
    """For a class with at most two values."""
    return len(points) < len(rows).bit_length() and len({tuple(row[x] for x in points) for row in rows}) == 1 << len(
        points
    )
