"""Models of river and scikit-learn as learners. Each adapter works on its own copy of the model."""

import copy
from collections.abc import Iterable
from typing import Any

from complexity.classes.function_class import Point
from complexity.common.arguments import as_labels
from complexity.common.numbers import Number
from complexity.common.wording import brief
from complexity.common.writing import show_numbers
from learners.linear import features_of
from learners.protocol import Learner


class Adapter:
    """`labels` is None for a regressor."""

    def __init__(self, model: Any, labels: Iterable[Number] | None) -> None:
        self._model = copy.deepcopy(model)
        self._labels = None if labels is None else tuple(sorted(as_labels(labels)))

    def _checked(self, y: Number) -> Number:
        if self._labels is None:
            return float(y)
        if y not in self._labels:
            raise ValueError(
                f"The classifier has the labels {show_numbers(self._labels)}, and was shown {brief(y)}. "
                "Pass the game's labels to the adapter, as in labels=(0, 1)."
            )
        return y


class RiverLearner(Adapter):
    """river's binary classifiers speak of False and True, which stand for the lower and the higher label."""

    def predict(self, x: Point) -> Any:
        prediction = self._model.predict_one(_as_dict(x))
        if self._labels is None:
            return 0 if prediction is None else prediction
        return self._labels[int(prediction or 0)]

    def update(self, x: Point, y: Number) -> None:
        y = self._checked(y)
        if self._labels is not None:
            y = y == self._labels[1] if len(self._labels) == 2 else self._labels.index(y)
        self._model.learn_one(_as_dict(x), y)


class SklearnLearner(Adapter):
    def __init__(self, estimator: Any, labels: Iterable[Number] | None, is_fitted: bool) -> None:
        super().__init__(estimator, labels)
        self._is_fitted = is_fitted
        # With random_state=None it would draw from numpy's global generator, and its copies could disagree.
        for name, value in self._model.get_params().items():
            if name.endswith("random_state") and value is None:
                self._model.set_params(**{name: 0})

    def predict(self, x: Point) -> Any:
        if not self._is_fitted:
            return 0 if self._labels is None else self._labels[0]
        return self._model.predict([_as_floats(x)])[0].item()

    def update(self, x: Point, y: Number) -> None:
        classes = {} if self._labels is None else {"classes": list(self._labels)}
        self._model.partial_fit([_as_floats(x)], [self._checked(y)], **classes)
        self._is_fitted = True


def from_river(model: Any, *, labels: Iterable[Number] = (-1, 1)) -> Learner:
    """A river regressor, or a classifier with these labels. It sees the features of a point as {0: …, 1: …}.

    Where the model has no prediction yet, the learner says 0, or the lowest label.
    """
    from river import base

    if not isinstance(model, base.Classifier | base.Regressor):
        raise TypeError(f"model must be a river classifier or regressor, such as Perceptron(), not {brief(model)}.")
    if not isinstance(model, base.Classifier):
        return RiverLearner(model, None)
    labels = as_labels(labels)
    if len(labels) > 2 and not model._multiclass:
        raise ValueError(f"{type(model).__name__} tells only two labels apart. Wrap it in OneVsRestClassifier.")
    return RiverLearner(model, labels)


def from_sklearn(estimator: Any, *, labels: Iterable[Number] = (-1, 1)) -> Learner:
    """A scikit-learn regressor, or a classifier with these labels, trained by one `partial_fit` in each round.

    Until it is fitted, the learner says 0, or the lowest label. A `random_state` of None becomes 0.
    """
    from sklearn.base import is_classifier
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    if isinstance(estimator, type) or not all(hasattr(estimator, name) for name in ("partial_fit", "predict")):
        raise TypeError(
            f"estimator must be an object with partial_fit and predict, such as SGDRegressor(), not {brief(estimator)}."
        )
    try:
        check_is_fitted(estimator)
        is_fitted = True
    except NotFittedError:
        is_fitted = False
    return SklearnLearner(estimator, labels if is_classifier(estimator) else None, is_fitted)


def _as_floats(x: Point) -> list[float]:
    return list(map(float, features_of(x)))


def _as_dict(x: Point) -> dict[int, float]:
    return dict(enumerate(_as_floats(x)))
