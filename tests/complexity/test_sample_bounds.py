import itertools
import math
from fractions import Fraction

import pytest
from scipy.stats import binom

from complexity import FunctionClass, bernstein_deviation, bernstein_tail, finite_class_bound, sample_size


def lower_tail(n, mu, theta):
    """P(μ - mean > θ)."""
    return binom.cdf(math.ceil(n * (mu - theta)) - 1, n, float(mu))


SIZES = (1, 7, 100, 10_000)
MEANS = tuple(Fraction(k, 100) for k in (0, 1, 10, 50, 90, 100))


def test_the_tail_bounds_the_binomial_tail():
    for n, mu, k in itertools.product(SIZES, MEANS, range(20)):
        theta = Fraction(k * k, 400)
        assert lower_tail(n, mu, theta) <= bernstein_tail(n, mu, theta)
    assert bernstein_tail(100, 0.5, 0.3) == pytest.approx(math.exp(-9 / 1.1))


def test_the_deviation_holds_and_follows_from_the_tail():
    for n, mu, delta in itertools.product(SIZES, MEANS, (0.9, 0.05, 1e-3, 1e-9)):
        theta = bernstein_deviation(n, mu, delta)
        assert lower_tail(n, mu, theta) <= bernstein_tail(n, mu, theta) <= delta * (1 + 1e-12)


def test_the_deviation_is_false_without_the_two_under_the_root():
    n, mu, delta = 10_000, 0.1, 0.001
    misprinted = math.log(1 / delta) / (3 * n) + math.sqrt(mu * math.log(1 / delta) / n)
    assert lower_tail(n, mu, misprinted) == pytest.approx(0.00197, abs=5e-6)
    assert lower_tail(n, mu, bernstein_deviation(n, mu, delta)) < delta < lower_tail(n, mu, misprinted)
    assert bernstein_deviation(n, mu / 2, delta) == pytest.approx(misprinted)


def test_each_function_breaks_the_finite_class_bound_within_its_share_of_delta():
    for n, mu, size, delta in itertools.product((5, 40, 300), MEANS, (1, 12), (0.5, 0.01)):
        breaking = [k for k in range(n + 1) if mu > finite_class_bound(size, n, delta, training_error=Fraction(k, n))]
        assert binom.pmf(breaking, n, float(mu)).sum() <= delta / size


def test_the_finite_class_bound_counts_distinct_functions():
    F = FunctionClass([[0, 1], [0, 1], [1, 1]])
    assert finite_class_bound(F, 50, 0.1, training_error=0.25) == pytest.approx(0.5 + 2 * math.log(20) / 50)
    assert finite_class_bound(10**400, 1, Fraction(1, 10**400)) == pytest.approx(1600 * math.log(10))


def test_the_sample_size_is_the_least_that_the_bound_allows():
    assert sample_size(64, 0.1, 0.05) == 144
    for n, error in itertools.product(range(1, 200), (0, 0.1, Fraction(1, 3))):
        epsilon = finite_class_bound(9, n, 0.05, training_error=error)
        assert sample_size(9, epsilon, 0.05, training_error=error) == n
        assert sample_size(9, math.nextafter(epsilon, 0), 0.05, training_error=error) == n + 1


def test_an_empty_sample_promises_nothing():
    assert bernstein_tail(0, 0.5, 0.1) == 1
    assert bernstein_deviation(0, 0.5, 0.1) == finite_class_bound(3, 0, 0.1) == math.inf


@pytest.mark.parametrize("delta", [0, 1, -0.1, 2])
def test_delta_must_be_a_proper_probability(delta):
    for bound in (bernstein_deviation, finite_class_bound, sample_size):
        with pytest.raises(ValueError, match="delta must lie strictly between 0 and 1"):
            bound(5, 1, delta)


def test_other_bad_arguments():
    with pytest.raises(ValueError, match="mu is a rate"):
        bernstein_tail(5, 1.5, 0.1)
    with pytest.raises(ValueError, match="theta must be at least 0"):
        bernstein_tail(5, 0.5, -0.1)
    with pytest.raises(ValueError, match="at least 1"):
        finite_class_bound(0, 5, 0.1)
    with pytest.raises(ValueError, match="twice the training error"):
        sample_size(5, 0.2, 0.1, training_error=0.1)
