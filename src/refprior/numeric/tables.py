"""The marginals of μ and σ, from an outer integral over the inner ones of `Joint`."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import AccuracyError
from .inputs import Floats
from .joint import Joint
from .quadrature import Integrals, integrate

ACCURACY = 1e-8
RTOL = 2e-9  # what the outer integral aims for
SMALL = 1e-4  # a probability below this is integrated afresh, for its relative accuracy
LEAST_TAIL = 1e-7
PANELS, PANELS_EACH = 200_000, 1000  # allowed to an integral, and for each observation
CUTS_AT_ONCE = 2**19  # bounds the memory of the inner integrals


@np.errstate(all="ignore")
def marginals(joint: Joint) -> tuple["Table", "Table"]:
    """Those of μ and σ. The first is integrated now, so that refusals come early."""
    mu = Table(joint, joint.mu_density, *joint.mu_layout())
    sigma = Table(joint, joint.over_mu, *joint.sigma_layout(), twin=mu)
    joint.refuse_underflow(mu.whole.quantile(0.5))
    if not joint.errors.is_unimodal:
        _ = sigma.whole  # One order of integration alone could overlook a peak.
    return mu, sigma


class Table:
    """One marginal of one sample. Its twin, if any, is the other marginal."""

    def __init__(
        self,
        joint: Joint,
        inner: Callable[[Floats, Floats], Integrals],
        low: float,
        high: float,
        cuts: Floats,
        reach: float,
        twin: "Table | None" = None,
    ) -> None:
        self.inner, self.twin = inner, twin
        self.low, self.high, self.cuts, self.reach = low, high, cuts, reach
        self.poles = () if twin else joint.poles
        n = joint.sample.size
        self.batch = CUTS_AT_ONCE // (n * len(joint.errors.kinks) + 500) + 1
        self.allowance = PANELS + PANELS_EACH * n

    def between(self, low: float, high: float) -> Integrals:
        spent = 0

        def log_density(_: Any, cut: Floats, step: Floats) -> tuple[Floats, Floats]:
            nonlocal spent
            logs, errors = np.empty((2, cut.size))
            for start in range(0, cut.size, self.batch):
                rows = slice(start, start + self.batch)
                result = self.inner(cut[rows], step[rows])
                logs[rows], errors[rows] = result.log_value, result.log_error
                spent += result.panels.size
                if spent > self.allowance:
                    raise AccuracyError(
                        "quadrature gave up: the density of errors has too many "
                        "jumps, poles or peaks"
                    )
            return logs, errors

        low, high = max(low, self.low), min(high, self.high)
        return integrate(log_density, low, high, self.cuts[None], self.reach, RTOL)

    @cached_property
    def whole(self) -> Integrals:
        whole = self.between(-np.inf, np.inf)
        error = np.exp(whole.log_error - whole.log_value).item()
        if self.twin:  # The order of integration must not matter.
            error = np.maximum(
                error, abs(whole.log_value - self.twin.whole.log_value).item()
            )
        if not error <= ACCURACY:
            raise AccuracyError(
                f"quadrature reached an error of {error:.0e}, not {ACCURACY:g}: the "
                "posterior is nearly improper, or errors.logpdf is rough, underflows, "
                "or is infinite away from 0"
            )
        return whole

    def pdf(self, u: float) -> float:
        if u in self.poles:
            return np.inf
        if not (self.low <= u <= self.high and np.isfinite(u)):
            return 0.0
        at_u = self.inner(np.array([u]), np.zeros(1))
        logs = np.append(at_u.log_value, at_u.log_error)
        density, error = np.exp(logs - self.whole.log_value)
        if not error <= ACCURACY * max(density, 1):
            raise AccuracyError("quadrature could not find the density at this point")
        return density

    def mass(self, low: float, high: float) -> float:
        mass = self.whole.cdf(high) - self.whole.cdf(low)
        if mass < SMALL:
            part = self.between(low, high)
            if part.log_error <= self.whole.log_error:
                return np.exp(part.log_value - self.whole.log_value).item()
        return mass


class Tables:
    """The law of one parameter in every sample."""

    def __init__(self, tables: tuple[Table, ...], shape: tuple[int, ...]) -> None:
        self.tables = np.reshape(np.array(tables), shape)

    @np.errstate(all="ignore")
    def each(self, method: Callable[..., float], *arguments: Any) -> Floats:
        return np.vectorize(method, otypes=[float])(self.tables, *arguments)

    def pdf(self, u: Floats) -> Floats:
        return self.each(Table.pdf, u)

    def mass(self, low: Floats, high: Floats, width: Floats) -> Floats:
        return self.each(Table.mass, low, high)

    def interval(self, level: float) -> tuple[Floats, Floats]:
        tail = (1 - level) / 2
        if tail < LEAST_TAIL:
            raise AccuracyError(
                f"quadrature cannot place a tail below {LEAST_TAIL:g}: lower the level"
            )
        low, high = (
            self.each(lambda table, p: table.whole.quantile(p), p)
            for p in (tail, 1 - tail)
        )
        return low, high
