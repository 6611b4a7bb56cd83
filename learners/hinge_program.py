"""Minimises Σ_i c_i max(0, 1 - z_i·w) + λ‖w‖₂, and checks the answer against the dual.

The dual maximises Σ α_i over 0 ≤ α_i ≤ c_i with ‖Σ α_i z_i‖₂ ≤ λ, so any such α gives a lower bound. Newton's method
runs on a smooth objective, in which each |u| is √(u² + μ²), while μ falls. Its steps do not depend on the scales of the
features, which in real data differ by factors of a million.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from complexity.budget import Undecided

Array: TypeAlias = Any

GAP_SOUGHT, GAP_PROMISED = 1e-8, 1e-5
"""Relative to the objective."""

_SMOOTHINGS = np.logspace(0, -15, 16)
_NEWTON_STEPS = 60


@dataclass(frozen=True)
class HingeProgram:
    z: Array
    counts: Array
    lam: float

    def objective(self, w: Array) -> float:
        return float(self.counts @ np.maximum(1 - self.z @ w, 0) + self.lam * np.linalg.norm(w))

    def solve(self) -> tuple[Array, float]:
        """w, and how far its objective can be above the least."""
        best, lower = np.zeros(self.z.shape[1]), 0.0
        if np.linalg.norm(self.counts @ self.z) <= self.lam:
            return best, 0.0  # α = c is feasible, and its value is that of w = 0.
        for w, bound in self._candidates():
            best, lower = min(best, w, key=self.objective), max(lower, bound)
            upper = self.objective(best)
            if upper - lower <= GAP_SOUGHT * upper:
                break
        if upper - lower > GAP_PROMISED * upper:
            raise Undecided(
                f"In floats the least objective is only known to lie in [{lower:.6g}, {upper:.6g}]. "
                "Standardise the features, or use a larger lam."
            )
        return best, max(upper - lower, 0.0)

    def _candidates(self) -> Iterator[tuple[Array, float]]:
        """Values of w, each with a lower bound on the least objective."""
        w = np.zeros(self.z.shape[1])
        for mu in _SMOOTHINGS if self.lam else ():
            w, alpha = self._smooth_minimum(w, mu)
            yield w, float(alpha.sum() * self.lam / max(np.linalg.norm(alpha @ self.z), self.lam))
        # A λ that is lost in the rounding of Σ α_i z_i leaves a linear program.
        w, lower = self._without_penalty()
        yield w, lower
        # Where w separates the sample, doubling it takes the margins clear of 1 and of the rounding there.
        yield 2 * w, lower

    def _smooth_minimum(self, w: Array, mu: float) -> tuple[Array, Array]:
        from scipy.linalg import cho_solve, lapack
        from scipy.optimize import brentq

        def slope(length: float) -> float:
            return float(self._gradient(w + length * step, mu) @ step)

        for _ in range(_NEWTON_STEPS):
            alpha, curvature = self._hinge_derivatives(w, mu)
            # A QR factor of the Hessian's root loses half as many digits as a Cholesky factor of the Hessian.
            root = np.vstack([np.sqrt(curvature)[:, None] * self.z, self._root_of_penalty_hessian(w, mu)])
            # The usual QR wakes the BLAS threads for every column, and is far slower when the cores are busy.
            factor = lapack.dgeqrt(min(len(w), 4), root)[0][: len(w)]
            step = -cho_solve((factor, False), self._gradient(w, mu))
            # The α that the step predicts meets the dual's constraint far more closely than the present one.
            alpha = np.clip(alpha - curvature * (self.z @ step), 0, self.counts)
            if not slope(0) < -1e-6 * mu:
                break
            w = w + step * (brentq(slope, 0, 1, xtol=1e-30, rtol=1e-3, disp=False) if slope(1) > 0 else 1)
        return w, alpha

    def _hinge_derivatives(self, w: Array, mu: float) -> tuple[Array, Array]:
        """The first and second, of c·(u + √(u² + μ²))/2 at u = 1 - z·w, in a form that does not cancel."""
        u = 1 - self.z @ w
        radius = np.hypot(u, mu)
        tail = mu**2 / (2 * radius * (radius + abs(u)))
        return self.counts * np.where(u > 0, 1 - tail, tail), self.counts * mu**2 / (2 * radius**3)

    def _gradient(self, w: Array, mu: float) -> Array:
        return self.lam**2 * w / self._penalty(w, mu) - self._hinge_derivatives(w, mu)[0] @ self.z

    def _penalty(self, w: Array, mu: float) -> float:
        return float(np.hypot(self.lam * np.linalg.norm(w), mu))

    def _root_of_penalty_hessian(self, w: Array, mu: float) -> Array:
        penalty, direction = self._penalty(w, mu), w / (np.linalg.norm(w) or 1)
        return self.lam / np.sqrt(penalty) * (np.eye(len(w)) - (1 - mu / penalty) * np.outer(direction, direction))

    def _without_penalty(self) -> tuple[Array, float]:
        """Solves the dual at λ = 0, whose multipliers are w."""
        from scipy.optimize import linprog

        # HiGHS takes very small entries for 0.
        scales = np.where(self.z.any(axis=0), abs(self.z).max(axis=0), 1)
        bounds = [(0, count) for count in self.counts]
        dual = linprog(-np.ones(len(self.z)), A_eq=(self.z / scales).T, b_eq=np.zeros(len(scales)), bounds=bounds)
        return (-dual.eqlin.marginals / scales, -float(dual.fun)) if dual.success else (np.zeros(len(scales)), 0.0)
