"""What an adversary is."""

from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class Adversary(Protocol):
    """`next_point` returns a point or STOP. `label` sees a randomised learner's probabilities, never a draw."""

    def next_point(self) -> Any: ...

    def label(self, x: Any, prediction: Any) -> Any: ...
