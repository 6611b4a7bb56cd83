"""Experts, and the karate club."""

from collections.abc import Iterable

from complexity.classes.advice import Experts
from complexity.classes.function_class import FunctionClass
from complexity.classes.indicators import as_size, from_indicators
from complexity.common.arguments import as_labels
from complexity.common.numbers import Number


def experts(N: int, *, labels: Iterable[Number] = (-1, 1)) -> FunctionClass:
    """N experts. A point is a tuple of their advice, from two labels or more."""
    advice = as_labels(labels)
    if len(advice) < 2:
        raise ValueError(f"labels must be two or more numbers, such as (0, 1), not {advice}.")
    return Experts(as_size(N, "N", least=1, most=1_000_000), advice)


def karate(*, labels: Iterable[Number] = (-1, 1)) -> FunctionClass:
    """The closed neighbourhoods of the 34 members of Zachary's karate club (1977), as networkx ships it."""
    import networkx

    club = FunctionClass.from_graph(networkx.karate_club_graph())
    return from_indicators(club.codes, labels, club.points, club.names)
