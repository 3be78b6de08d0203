"""Interpolation on [−1, 1], as matrices that act on a last axis of values."""

import numpy as np
from numpy.polynomial import chebyshev

from .inputs import Floats


class Rule:
    """Chebyshev's extreme points, drawn in by a nudge where an end may be singular."""

    def __init__(self, size: int, nudge: float = 0) -> None:
        self.nodes = chebyshev.chebpts2(size) * (1 - nudge)
        self.to_series = np.linalg.inv(chebyshev.chebvander(self.nodes, size - 1)).T
        self.to_integral = chebyshev.chebint(self.to_series, lbnd=-1, axis=1)
        self.weights = self.to_integral.sum(axis=1)

    def to_values(self, points: Floats) -> Floats:
        """The matrix that takes values at the nodes to values at these points."""
        return self.to_series @ chebyshev.chebvander(points, len(self.nodes) - 1).T

    def roughness(self, values: Floats) -> Floats:
        """The size of the last two coefficients: an estimate of the error."""
        last = np.abs(values @ self.to_series[:, -2:])
        return last[..., 0] + last[..., 1]
