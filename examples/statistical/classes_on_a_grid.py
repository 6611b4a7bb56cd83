"""Linear classifiers, linear functions of bounded norm and a ReLU network, each on a grid of weights.

Prints:
    linear_classifiers     1          7          5/2        11/4
    linear_classifiers   1/2          8          5/2           3
    norm_at_most_one     1/2         13            2           2
    two_relu_units       1/2        219          7/2         7/2
    So each figure is a lower bound
"""

import itertools
from fractions import Fraction

from complexity import FunctionClass, sequential_rademacher, statistical_rademacher

POINTS, n = [(1, 0), (0, 1), (1, 1), (1, -1)], 3


def dot(w, x):
    return sum(a * b for a, b in zip(w, x, strict=True))


def grid(steps):
    """The weights in [-1, 1]² that are multiples of 1/steps."""
    return list(itertools.product([Fraction(k, steps) for k in range(-steps, steps + 1)], repeat=2))


def linear_classifiers(steps):
    return [lambda x, w=w: 1 if dot(w, x) > 0 else -1 for w in grid(steps)]


def norm_at_most_one(steps):
    return [lambda x, w=w: dot(w, x) for w in grid(steps) if dot(w, w) <= 1]


def two_relu_units(steps):
    return [lambda x, u=u, v=v: max(dot(u, x), 0) - max(dot(v, x), 0) for u in grid(steps) for v in grid(steps)]


print(f"Rademacher complexities at n = {n} on the points {POINTS}.")
print("class               step  functions  statistical  sequential")
for family, steps in itertools.product((linear_classifiers, norm_at_most_one, two_relu_units), (1, 2)):
    F = FunctionClass.from_functions(family(steps), POINTS).distinct()
    statistical, sequential = statistical_rademacher(F, n).value, sequential_rademacher(F, n).value
    print(f"{family.__name__:18} {Fraction(1, steps)!s:>5} {len(F):10} {statistical!s:>12} {sequential!s:>11}")

print("Both complexities take a maximum over points and over functions, and a grid leaves out some of each.")
print("So each figure is a lower bound for the class with real weights, on any domain that holds these points.")
