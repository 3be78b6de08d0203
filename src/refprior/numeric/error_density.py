"""What quadrature needs to know of a standard error density f: found by probing it."""

from typing import Any

import numpy as np

from ..errors import AccuracyError
from .distributions import quantiles, require_continuous
from .inputs import Floats
from .quadrature import integrate

# Irregular, because a kink at a cut of the search would go unseen.
SCORES = np.array([-2.13, -0.71, 0.037, 0.64, 2.09])
FAR = 10.0 ** np.array([3, 4, 6, 8, 12, 16, 24, 32])
HORIZON = 1e150  # where z² is about to overflow


class ErrorDensity:
    """A continuous SciPy distribution, with its support, size, kinks and tails."""

    @np.errstate(all="ignore")
    def __init__(self, errors: Any) -> None:
        require_continuous(errors)
        support = np.array(errors.support(), float)
        self.distribution = errors
        self.low, self.high = support
        self.ends = support[np.isfinite(support)]
        marks = quantiles(errors, SCORES).ravel()
        self.centre, self.width = marks[2], marks[3] - marks[1]
        # Some of SciPy's formulas come back to life far beyond where they underflow.
        self.far = np.outer([-1, 1], FAR) * (abs(self.centre) + self.width)
        alive = np.isfinite(errors.logpdf(self.far))
        self.horizon = np.where(alive, HORIZON, np.abs(self.far)).min(axis=1)
        self.kinks = self.find_kinks(marks)

    def log(self, z: Floats) -> Floats:
        """log f(z). Far out in a tail, SciPy may give NaN where it means −∞."""
        logs = np.fmax(self.distribution.logpdf(z), -np.inf)
        logs[(z < -self.horizon[0]) | (z > self.horizon[1])] = -np.inf
        return logs

    def find_kinks(self, marks: Floats) -> Floats:
        """The inner points where f is not smooth: where quadrature of f closes in."""
        whole = integrate(
            lambda _, cut, step: (self.log(cut + step), -np.inf),
            self.low,
            self.high,
            marks[None],
            self.width,
            rtol=1e-13,
        )
        if not abs(whole.log_value[0]) < 0.05:
            raise AccuracyError(
                "quadrature does not find a total of 1 under errors.pdf"
            )
        panels = whole.panels
        widths = panels["far"] - panels["near"]
        places = whole.origins + panels["sign"] * (panels["near"] + widths / 2)
        room = np.minimum(places - self.low, self.high - places).clip(max=self.width)
        (narrow,) = np.nonzero((widths < 2e-4 * room) & (room > 1e-6 * self.width))
        kinks: list[float] = []
        for i in narrow[np.argsort(widths[narrow])]:
            if all(abs(places[i] - kink) > 4e-3 * room[i] for kink in kinks):
                kinks.append(self.pinpoint(places[i], 4 * widths[i]))
        return np.array(kinks)

    def pinpoint(self, place: float, radius: float) -> float:
        """Zoom in on the sharpest bend of f, which is most often at a round number."""
        if abs(place) < radius:
            return 0.0
        while radius > 1e-14 * self.width:
            grid = place + np.linspace(-radius, radius, 129)
            bends = np.abs(np.diff(np.exp(self.log(grid)), 2))
            place, radius = grid[1 + np.argmax(bends)], radius / 32
        return round(float(place), 12 - int(np.log10(self.width)))

    def tail_index(self, side: int) -> float:
        """α, if f falls off as |z|^(−α−1) on side 0 (left) or 1. Light tails: huge."""
        slopes = -np.diff(self.log(self.far[side])) / np.diff(np.log(FAR))
        slopes = slopes[np.isfinite(slopes)]
        return round(float(slopes[-1]), 9) - 1 if slopes.size else np.inf

    def pole_order(self, point: float) -> float:
        """p > 0, if f grows as |z − point|^(−p) towards the point, and otherwise 0."""
        z = point + np.outer([-1, 1], [1e-8, 1e-10]) * (abs(point) + self.width)
        slopes = np.diff(self.log(z)) / -np.diff(np.log(np.abs(z - point)))
        return round(float(np.max(slopes, initial=0, where=np.isfinite(slopes))), 5)
