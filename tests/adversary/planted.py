"""Learners as an author might write them, each with a switch that plants a bug."""

import math

from learners import Halving


class RWMA:
    def __init__(self, H, beta, *, lazy=False):
        self.H, self.beta, self.lazy, self.weights = H, beta, lazy, [1.0] * len(H)

    def predict(self, x):
        share = sum(w for w, advice in zip(self.weights, self.H.at(x), strict=True) if advice == 1) / sum(self.weights)
        return {-1: 1 - share, 1: share}

    def update(self, x, y):
        likelier = 1 if self.predict(x)[1] > 0.5 else -1
        if not self.lazy or likelier != y:
            self.weights = [w if a == y else w * self.beta for w, a in zip(self.weights, self.H.at(x), strict=True)]


class FloatWMA(RWMA):
    """Its weights underflow."""

    def predict(self, x):
        return 1 if sum(w * advice for w, advice in zip(self.weights, self.H.at(x), strict=True)) > 0 else -1

    def update(self, x, y):
        self.weights = [w if a == y else w * self.beta for w, a in zip(self.weights, self.H.at(x), strict=True)]


class Perceptron:
    def __init__(self, d, *, strict=False):
        self.w, self.strict = [0] * d, strict

    def score(self, x):
        return sum(w * v for w, v in zip(self.w, x, strict=True))

    def predict(self, x):
        return 1 if self.score(x) > 0 else -1

    def update(self, x, y):
        if y * self.score(x) < 0 if self.strict else y * self.score(x) <= 0:
            self.w = [w + y * v for w, v in zip(self.w, x, strict=True)]


class Exponential:
    """Hedge for 2 experts, with no state_key."""

    def __init__(self, eta, *, normalises=True, memory=math.inf):
        self.eta, self.normalises, self.memory, self.lead, self.t = eta, normalises, memory, 0, 0

    def predict(self, x):
        weights = [1, math.exp(-self.eta * self.lead)]
        return [w / (sum(weights) if self.normalises else 2) for w in weights]

    def update(self, x, y):
        self.t += 1
        self.lead = self.lead + y[1] - y[0] if self.t <= self.memory else 0


class AmnesicHalving:
    """Starts afresh, once, after round 40."""

    def __init__(self, H):
        self.H, self.halving, self.t = H, Halving(H), 0

    def predict(self, x):
        return self.halving.predict(x)

    def update(self, x, y):
        self.t += 1
        self.halving.update(x, y)
        if self.t == 40:
            self.halving = Halving(self.H)


class Diarist:
    """Hides a learner's key and keeps its history, so that nothing merges."""

    def __init__(self, learner):
        self.learner, self.history = learner, ""

    def predict(self, x):
        return self.learner.predict(x)

    def update(self, x, y):
        self.history += f"{x}{y}"
        self.learner.update(x, y)
