"""The posterior of any location-scale family, by nested quadrature."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import AccuracyError
from .error_density import ErrorDensity
from .inputs import Floats, as_number, as_samples, require_finite
from .joint import Joint
from .posterior import Marginal, Posterior, binary_unit, degrees_of_freedom, refuse_ties
from .quadrature import Integrals, integrate

ACCURACY = 1e-8
RTOL = 2e-9  # what the outer integral aims for
SMALL = 1e-4  # a probability below this is integrated afresh, for its relative accuracy
LEAST_TAIL = 1e-7
MOST_OBSERVATIONS = 100_000
CUTS_AT_ONCE = 2**19  # bounds the memory of the inner integrals


def location_scale_posterior(data: ArrayLike, errors: Any, lam: float = 0) -> Posterior:
    r"""The posterior of x = μ + σz under dμ dσ/σ^(λ+1), where z has density f.

    .. math::

        p(\mu, \sigma \mid x) \propto
        \sigma^{-n-\lambda-1} \prod_{i=1}^n f\Big(\frac{x_i - \mu}{\sigma}\Big).

    Probabilities come from adaptive quadrature, and are good to 1e−8. The density f
    may have kinks, heavy tails or a bounded support.

    A small sample takes about 10⁵ evaluations of f, so a distribution whose density
    SciPy finds by integration, such as ``levy_stable``, is very slow. So is a large
    sample if f has a kink away from 0. If f is infinite anywhere but at 0, rounding
    may put 1e−8 out of reach.

    Parameters
    ----------
    data : array_like
        Up to 100,000 observations along the last axis. Leading axes are independent
        samples, which are integrated one after another.
    errors : continuous SciPy distribution
        The distribution of z, such as ``scipy.stats.t(4)``. It fixes what μ and σ
        mean: for ``scipy.stats.uniform()``, the lower end and the length.
    lam : float
        λ: 0 is the right Haar measure, and 1 the left.

    Returns
    -------
    Posterior
        The posterior of μ, with that of σ as its attribute ``sigma``.

    Raises
    ------
    ImproperPosteriorError
        If there are too few observations or too many ties for this λ and these tails.
    AccuracyError
        If the estimated error is above 1e−8.

    Examples
    --------
    >>> from scipy import stats
    >>> data = [4.1, 5.3, 5.6, 6.0, 9.2]
    >>> round(location_scale_posterior(data, stats.laplace()).prob_between(5, 6), 7)
    0.5752531
    >>> posterior = location_scale_posterior(data, stats.t(4))
    >>> [round(end, 3) for end in posterior.sigma.interval(0.95)]
    [0.595, 4.584]
    """
    samples, lam = as_samples(data), as_number(lam, "lam")
    require_finite(samples, "data")
    shape, n = samples.shape[:-1], samples.shape[-1]
    if n > MOST_OBSERVATIONS:
        raise ValueError(
            f"data has {n:,} observations: at most {MOST_OBSERVATIONS:,} fit"
        )
    degrees_of_freedom(n, 1, lam)
    samples = np.sort(samples)
    refuse_ties(samples[..., 0] == samples[..., -1])
    density = ErrorDensity(errors)

    # Every step is exact: an origin is subtracted only from values close to it.
    unit = binary_unit(samples, axis=-1)
    samples = samples / unit[..., None]
    origin = np.where(np.ptp(samples, axis=-1) < 0.5, samples[..., 0], 0)
    samples = samples - origin[..., None]
    scale = binary_unit(samples, axis=-1)
    joints = [
        Joint(row, density, lam) for row in (samples / scale[..., None]).reshape(-1, n)
    ]

    mus = [location_table(joint) for joint in joints]
    sigmas = [
        Table(joint, joint.over_mu, *joint.sigma_layout(), twin=mu)
        for joint, mu in zip(joints, mus, strict=True)
    ]
    zero = np.zeros(shape)
    sigma = Marginal(Tables(sigmas, shape), unit, zero, zero, scale)
    return Posterior(Tables(mus, shape), unit, origin, zero, scale, sigma)


@np.errstate(all="ignore")
def location_table(joint: Joint) -> "Table":
    """The marginal of μ, integrated at once so that any refusal comes at once."""
    table = Table(joint, joint.over_sigma, *joint.mu_layout())
    joint.refuse_underflow(table.whole.quantile(0.5))
    return table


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
        self.batch = (
            CUTS_AT_ONCE // (joint.sample.size * len(joint.errors.kinks) + 500) + 1
        )

    def log_density(self, _: Any, cut: Floats, step: Floats) -> tuple[Floats, Floats]:
        """The log of the unnormalised density at cut + step, and of its error."""
        logs, errors = np.empty((2, cut.size))
        for start in range(0, cut.size, self.batch):
            rows = slice(start, start + self.batch)
            result = self.inner(cut[rows], step[rows])
            logs[rows], errors[rows] = result.log_value, result.log_error
        return logs, errors

    def between(self, low: float, high: float) -> Integrals:
        low, high = max(low, self.low), min(high, self.high)
        return integrate(self.log_density, low, high, self.cuts[None], self.reach, RTOL)

    @cached_property
    def whole(self) -> Integrals:
        whole = self.between(-np.inf, np.inf)
        error = np.exp(whole.log_error - whole.log_value)[0]
        if self.twin:  # The order of integration must not matter.
            error = np.maximum(
                error, abs(whole.log_value - self.twin.whole.log_value)[0]
            )
        if not error <= ACCURACY:
            raise AccuracyError(
                f"quadrature reached an error of {error:.0e}, not {ACCURACY:g}: the "
                "posterior is nearly improper, or errors.logpdf is rough or underflows"
            )
        return whole

    def pdf(self, u: float) -> float:
        if u in self.poles:
            return np.inf
        if not (self.low <= u <= self.high and np.isfinite(u)):
            return 0.0
        logs = self.log_density(None, np.array([u]), np.zeros(1))
        density, error = np.exp(np.ravel(logs) - self.whole.log_value)
        if not error <= ACCURACY * max(density, 1):
            raise AccuracyError("quadrature could not find the density at this point")
        return density

    def mass(self, low: float, high: float) -> float:
        mass = self.whole.cdf(high) - self.whole.cdf(low)
        if mass < SMALL:
            part = self.between(low, high)
            if part.log_error[0] <= self.whole.log_error[0]:
                return np.exp(part.log_value - self.whole.log_value)[0]
        return mass


class Tables:
    """The law of one parameter in every sample."""

    def __init__(self, tables: list[Table], shape: tuple[int, ...]) -> None:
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
