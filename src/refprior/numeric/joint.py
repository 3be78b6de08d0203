"""The joint posterior of (μ, σ), with one parameter or the other integrated out."""

from typing import Any

import numpy as np

from ..errors import AccuracyError
from .error_density import ErrorDensity
from .inputs import Floats
from .likelihood import LogLikelihood
from .panels import PANEL
from .propriety import check_propriety
from .quadrature import Integrals, integrate
from .trapezoid import NEARLY_NORMAL, SKEWED, integrate_peaks

RTOL = 3e-10  # for the inner integrals
EXTREME = 300  # past this |log σ|, overflow may cut the integrand short


class Joint:
    """σ^(−n−λ−1) ∏ f((xᵢ − μ)/σ), for a sorted sample whose range is of order 1."""

    def __init__(self, sample: Floats, errors: ErrorDensity, lam: float) -> None:
        self.sample, self.errors = sample, errors
        self.poles = check_propriety(sample, errors, lam)
        self.values = np.unique(sample)
        self.power = sample.size + lam
        self.log_likelihood = LogLikelihood(errors.log, sample)
        lower, self.middle, upper = np.quantile(self.values, [0.25, 0.5, 0.75])
        self.spread = upper - lower
        # The least σ at which a bounded support can hold the sample.
        self.least_sigma = np.ptp(sample) / (errors.high - errors.low)

    def mu_layout(self) -> tuple[float, float, Floats, float]:
        """The range of μ, where its density may peak or bend, and its reach."""
        low, high, first, last = (
            self.errors.low,
            self.errors.high,
            *self.sample[[0, -1]],
        )
        # The μ at which the sample just fills a bounded support.
        corner = last if high == 0 else first - low * self.least_sigma
        if not self.least_sigma:
            corner = first if low >= 0 else last
        cuts = np.append(self.sample, corner)
        return (
            corner if high <= 0 else -np.inf,
            corner if low >= 0 else np.inf,
            cuts,
            self.spread * np.hypot(1, self.errors.centre / self.errors.width),
        )

    def sigma_layout(self) -> tuple[float, float, Floats, float]:
        """The same for σ."""
        sizes = np.array([self.spread, np.ptp(self.sample)]) / self.errors.width
        return self.least_sigma, np.inf, sizes, sizes[0]

    def typical_sigma(self, mu: Floats) -> Floats:
        """A first guess at the likeliest σ for each μ."""
        size = np.hypot(self.errors.centre, self.errors.width / 2)
        return np.hypot(self.middle - mu, self.spread / 2) / size

    def mu_density(self, cut: Floats, step: Floats) -> Integrals:
        """Integrate over log σ: on a fixed grid if that will do, else adaptively."""
        if not self.errors.has_one_scale:
            return self.over_sigma(cut, step)

        def logs_at(log_sigma: Floats) -> Floats:
            cuts, steps = np.tile([cut, step], len(log_sigma))
            logs = self.log_likelihood(cuts, steps, np.exp(log_sigma).ravel())
            logs = logs.reshape(log_sigma.shape) - self.power * log_sigma
            return np.where(np.abs(log_sigma) > EXTREME, np.nan, logs)

        guess = np.log(self.typical_sigma(cut + step))
        grid = NEARLY_NORMAL if self.power > 50 else SKEWED
        value, relative = integrate_peaks(logs_at, guess, grid)
        error, left = value + np.log(relative), ~(relative < RTOL)
        if not left.any():
            return Integrals(value, error, np.zeros(0, PANEL), np.zeros(0))
        rest = self.over_sigma(cut[left], step[left])
        value[left], error[left] = rest.log_value, rest.log_error
        return rest._replace(log_value=value, log_error=error)

    def over_sigma(self, cut: Floats, step: Floats) -> Integrals:
        """Integrate over log σ, at each μ = cut + step."""
        errors = self.errors

        def gaps(points: Floats) -> Floats:
            return points - cut[:, None] - step[:, None]

        # The support asks that end × σ ≤ gap, for two pairs of an end and a gap.
        least, most = np.zeros(cut.size), np.full(cut.size, np.inf)
        below, above = gaps(self.sample[[0, -1]]).T
        for end, gap in (errors.low, below), (-errors.high, -above):
            if end < 0:
                least = np.maximum(least, gap / end)
            else:
                most = np.minimum(most, np.where(gap > 0, gap / abs(end), 0))
        typical = self.typical_sigma(cut + step)
        bends = [gaps(self.values) / kink for kink in errors.kinks if kink]
        cuts = np.column_stack([typical, *bends])
        cuts = np.log(np.where(cuts > 0, cuts, typical[:, None]))

        def integrand(row: Any, start: Floats, rest: Floats) -> tuple[Floats, Floats]:
            sigma, log_sigma = np.exp(start) * np.exp(rest), start + rest
            logs = self.log_likelihood(cut[row], step[row], sigma)
            logs -= self.power * log_sigma
            return logs, np.where(np.abs(log_sigma) > EXTREME, logs, -np.inf)

        return integrate(integrand, np.log(least), np.log(most), cuts, 1.5, RTOL)

    def over_mu(self, cut: Floats, step: Floats) -> Integrals:
        """Integrate over μ, at each σ = cut + step."""
        errors, sigma = self.errors, cut + step
        # The variable is μ + shift × σ, which meets an observation just when its error
        # is at a landmark of f, however small σ is.
        shift = (*errors.kinks, *errors.ends, errors.centre)[0]
        low = self.sample[-1] - (errors.high - shift) * sigma
        high = self.sample[0] - (errors.low - shift) * sigma
        bends = [
            self.sample - (kink - shift) * sigma[:, None]
            for kink in {shift, *errors.kinks}
        ]

        def integrand(row: Any, start: Floats, rest: Floats) -> tuple[Floats, float]:
            logs = self.log_likelihood(start, rest, sigma[row], shift)
            return logs - (self.power + 1) * np.log(sigma[row]), -np.inf

        reach = sigma * np.hypot(errors.width, errors.centre - shift)
        return integrate(integrand, low, high, np.column_stack(bends), reach, RTOL)

    def refuse_underflow(self, mu: float) -> None:
        """Raise if, at this typical μ, SciPy's log f is about to underflow to −∞."""
        errors = self.errors
        sigma = np.exp(self.over_sigma(np.array([mu]), np.zeros(1)).quantile(0.5))
        z = (self.sample[[0, -1]] - mu) / sigma
        beyond = np.clip(
            1.5 * z - errors.centre / 2, (z + errors.low) / 2, (z + errors.high) / 2
        )
        if ((errors.log(z) < -200) & (errors.log(beyond) == -np.inf)).any():
            raise AccuracyError(
                "an observation lies so far out that the logpdf of errors underflows"
            )
