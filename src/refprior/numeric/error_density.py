"""What quadrature needs to know of a standard error density f: found by probing it."""

import time
import timeit
from typing import Any

import numpy as np

from ..errors import AccuracyError
from .distributions import quantiles, require_continuous
from .inputs import Floats
from .quadrature import Integrals, integrate

# Irregular, because a kink at a cut of the search would go unseen.
SCORES = np.array([-2.13, -0.71, 0.037, 0.64, 2.09])
ZOOMS = np.geomspace(1, 9, 12)  # each spreads those cuts for one survey of f
SLOWEST = 2e-4  # seconds for one value of f; SciPy's formulas take about 1e-7
FAR = 10 ** np.geomspace(3, 32, 8)  # where the tails are probed, in sizes of f
SWEEP = np.geomspace(1e-6, 1e12, 200)  # where its shape is probed, besides the surveys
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
        self.require_speed(np.resize(marks, 100))
        # Some of SciPy's formulas come back to life far beyond where they underflow.
        self.far = np.outer([-1, 1], FAR) * (abs(self.centre) + self.width)
        alive = np.isfinite(errors.logpdf(self.far))
        self.horizon = np.where(alive, HORIZON, np.abs(self.far)).min(axis=1)
        surveys = self.survey(marks)
        self.kinks = self.find_kinks(surveys)
        self.is_unimodal = self.count_peaks(surveys) < 2
        self.has_one_scale = self.is_smooth(surveys) and self.is_concave_in_log(surveys)

    def log(self, z: Floats) -> Floats:
        """log f(z). Far out in a tail, SciPy may give NaN where it means −∞."""
        logs = np.fmax(self.distribution.logpdf(z), -np.inf)
        logs[(z < -self.horizon[0]) | (z > self.horizon[1])] = -np.inf
        return logs

    def require_speed(self, z: Floats) -> None:
        """Refuse a density that SciPy finds by a numerical method of its own."""
        timer = timeit.Timer(
            lambda: self.distribution.logpdf(z), timer=time.thread_time
        )
        if all(timer.timeit(1) > SLOWEST * z.size for _ in range(2)):
            raise ValueError(
                f"errors.logpdf takes over {SLOWEST * 1000:g} ms a value, and "
                "quadrature needs at least 100,000 values"
            )

    def survey(self, marks: Floats) -> Integrals:
        """Integrate f from several sets of cuts. Each time, all of it must be found."""
        surveys = integrate(
            lambda _, cut, step: (self.log(cut + step), -np.inf),
            self.low,
            self.high,
            self.centre + np.outer(ZOOMS, marks - self.centre),
            self.width,
            rtol=1e-13,
        )
        # Beside a pole the error is large, and its estimate is rough.
        allowed = min(3e-9 + 100 * np.exp(surveys.log_error).max(), 0.05)
        if not np.abs(surveys.log_value).max() < allowed:
            raise AccuracyError(
                "quadrature does not find a total of 1 under errors.pdf: it is no "
                "density on the line, or has a peak so narrow that it can be missed"
            )
        return surveys

    def count_peaks(self, surveys: Integrals) -> int:
        """The number of inner maxima of f."""
        logs = self.log(np.unique(surveys.middles()))
        changes = np.diff(logs)
        rises = changes[np.abs(changes) > 1e-6] > 0  # anything less may be rounding
        return int(np.sum(rises[:-1] & ~rises[1:]))

    def is_smooth(self, surveys: Integrals) -> bool:
        """Whether f has no end, and away from 0 no jump even in a high derivative."""
        widths = surveys.panels["far"] - surveys.panels["near"]
        fine = widths < 0.02 * np.abs(surveys.middles())
        return not (self.ends.size or fine.any())

    def is_concave_in_log(self, surveys: Integrals) -> bool:
        """Whether log f is concave in log |z|, so that σ has a single peak."""
        for side in -1, 1:
            z = np.append(side * surveys.middles(), SWEEP * self.width)
            depths = np.unique(np.log(z[z > 0]).round(3))
            slopes = np.diff(self.log(side * np.exp(depths))) / np.diff(depths)
            if (np.diff(slopes) > 1e-6 * (1 + np.abs(slopes[1:]))).any():
                return False
        return True

    def find_kinks(self, surveys: Integrals) -> Floats:
        """The inner points where f is not smooth: where quadrature of f closes in."""
        panels = surveys.panels
        widths = panels["far"] - panels["near"]
        places = surveys.middles()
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
        """α, if f falls off as |z|^(−α−1) on side 0 (left) or 1. Light tails: ∞."""
        slopes = -np.diff(self.log(self.far[side])) / np.diff(np.log(FAR))
        before, last = np.append([np.inf, np.inf], slopes[np.isfinite(slopes)])[-2:]
        # A slope that is still growing, as the log-normal's is, outdoes every power.
        return round(float(last), 9) - 1 if last < 1.05 * before else np.inf

    def pole_order(self, point: float) -> float:
        """p > 0, if f grows as |z − point|^(−p) towards the point, and otherwise 0."""
        z = point + np.outer([-1, 1], [1e-8, 1e-10]) * (abs(point) + self.width)
        slopes = np.diff(self.log(z)) / -np.diff(np.log(np.abs(z - point)))
        return round(float(np.max(slopes, initial=0, where=np.isfinite(slopes))), 5)
