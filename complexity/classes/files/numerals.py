"""A table's values in rising order. An exact value costs ten times as much as a float, so it waits until it is used."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from complexity.classes.files.cells import meaning
from complexity.common.numbers import Number, as_number


class Numerals(Sequence[Number]):
    """The values of an array of spellings, each of which is a cell's text or a number."""

    def __init__(self, spellings: Any) -> None:
        self._spellings = spellings

    def __len__(self) -> int:
        return len(self._spellings)

    def __getitem__(self, place: Any) -> Any:
        return value_of(self._spellings[place])


def value_of(spelling: Any) -> Any:
    return meaning(spelling)[1] if isinstance(spelling, str) else as_number(spelling, "A value")


def ranked(spellings: Any, floats: Any) -> tuple[Numerals, Any]:
    """The different values in rising order, and each spelling's place among them.

    Rounding keeps order, so only different spellings with the same nearest float need their exact values.
    """
    order = np.argsort(floats)
    rising = floats[order]
    is_new = np.ones(len(order), bool)
    is_new[1:] = rising[1:] != rising[:-1]
    tied = np.flatnonzero(~is_new)
    doubtful = tied[spellings[order[tied]] != spellings[order[tied - 1]]]
    shared = np.unique(rising[doubtful])
    for start, end in zip(*(rising.searchsorted(shared, side).tolist() for side in ("left", "right")), strict=True):
        exact = {spelling: value_of(spelling) for spelling in set(spellings[order[start:end]])}
        if len(set(exact.values())) > 1:
            order[start:end] = sorted(order[start:end], key=lambda code: exact[spellings[code]])
            values = [exact[spelling] for spelling in spellings[order[start:end]]]
            is_new[start + 1 : end] = [a != b for a, b in itertools.pairwise(values)]
    ranks = np.empty(len(order), np.min_scalar_type(is_new.sum()))
    ranks[order] = np.cumsum(is_new) - 1
    return Numerals(spellings[order[is_new]]), ranks
