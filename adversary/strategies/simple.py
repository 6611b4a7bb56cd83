"""Adversaries that do not look at the predictions."""

import copy
from collections.abc import Iterable
from typing import Any

from complexity.classes.function_class import Point
from complexity.common.wording import count_of
from complexity.games.game import STOP
from complexity.games.losses.scoring import Outcome


class SequenceAdversary:
    """Shows the points xs with the labels ys, and then stops."""

    def __init__(self, xs: Iterable[Point], ys: Iterable[Outcome]) -> None:
        self._xs, self._ys, self._played = tuple(xs), tuple(ys), 0
        if len(self._xs) != len(self._ys):
            raise ValueError(
                f"xs has {count_of(len(self._xs), 'point')}, but ys has {count_of(len(self._ys), 'label')}."
            )

    def next_point(self) -> Point:
        return self._xs[self._played] if self._played < len(self._xs) else STOP

    def label(self, x: Point, prediction: Any) -> Outcome:
        self._played += 1
        return self._ys[self._played - 1]

    def __deepcopy__(self, memo: object) -> "SequenceAdversary":
        """The sequence may be long, and points that compare by identity must stay the same objects."""
        return copy.copy(self)
