"""Seeded random classes, bounds and learners."""

import hashlib
import random
from fractions import Fraction

from complexity import FunctionClass


def random_class(seed, functions=(1, 6), points=(1, 4), values=(-1, 1)):
    rng = random.Random(seed)
    size, width = rng.randint(*functions), rng.randint(*points)
    return FunctionClass([[rng.choice(values) for _ in range(width)] for _ in range(size)])


def table(text):
    """A 0/1 class from words such as "0110"."""
    return FunctionClass([[int(bit) for bit in word] for word in text.split()])


def noise(*things, below):
    """A number that depends only on the things, and looks random."""
    return int(hashlib.sha256(repr(things).encode()).hexdigest(), 16) % below


def random_phi(seed):
    return lambda xs, ys: Fraction(noise(seed, xs, ys, below=25) - 6, 3)


class Erratic:
    """A deterministic learner that chooses among the predictions by its whole history."""

    def __init__(self, seed, predictions):
        self.history, self.predictions = [seed], predictions

    def predict(self, x):
        return self.predictions[noise(self.history, x, below=len(self.predictions))]

    def update(self, x, y):
        self.history.append((x, y))


class Forgetful(Erratic):
    """The same with a few states, and a key for them."""

    def update(self, x, y):
        self.history = [self.history[0], noise(self.history, x, y, below=3)]

    def state_key(self):
        return tuple(self.history)


class Always:
    def __init__(self, prediction):
        self.prediction = prediction

    def predict(self, x):
        return self.prediction

    def update(self, x, y):
        pass

    def state_key(self):
        return None


def probabilities(labels):
    """Some randomised predictions, and the labels themselves."""
    first, *others = labels
    spread = [
        {first: 1 - p, **dict.fromkeys(others, p / len(others))}
        for p in (Fraction(1, 2), Fraction(1, 5), Fraction(6, 7))
    ]
    return [*labels, *spread]
