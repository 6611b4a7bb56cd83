"""The losses that go by a name."""

from typing import Any

from complexity.common.wording import brief
from complexity.games.losses.absolute import Absolute
from complexity.games.losses.hinge import Hinge
from complexity.games.losses.linear import Linear
from complexity.games.losses.logarithmic import Logarithmic
from complexity.games.losses.scoring import PointScoring
from complexity.games.losses.square import Square
from complexity.games.losses.zero_one import ZeroOne

LOSSES: dict[str, PointScoring] = {
    "zero_one": ZeroOne(),
    "linear": Linear(),
    "absolute": Absolute(),
    "hinge": Hinge(),
    "square": Square(),
    "log": Logarithmic(),
}


def as_scoring(loss: Any) -> PointScoring:
    if isinstance(loss, PointScoring):
        return loss
    if not isinstance(loss, str) or loss not in LOSSES:
        raise ValueError(f"loss must be one of {', '.join(LOSSES)}, or a Loss, not {brief(loss)}.")
    return LOSSES[loss]
