"""The labels that a class implies."""

from complexity.classes.function_class import FunctionClass
from complexity.common.numbers import Number


def default_labels(F: FunctionClass) -> tuple[Number, ...] | None:
    """The labels that a class within ±1 or within 0/1 implies."""
    return next((labels for labels in ((-1, 1), (0, 1)) if set(F.values) <= set(labels)), None)


def labels_of(F: FunctionClass) -> tuple[Number, ...]:
    """The labels of a class under 0-1 loss."""
    return default_labels(F) or F.values
