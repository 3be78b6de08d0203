"""Bernardo's limit: a reference prior from the sampling distribution alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import AccuracyError
from .expected_log_posterior import expected_log_posterior
from .inputs import Floats, as_floats, as_number, require_finite
from .statistic import Statistic

RUNGS = 5  # one extrapolation uses k, 2k, 4k, 8k and 16k
GAIN = 8  # the most that it magnifies rounding error
# The largest k is 2 to one of these powers. Too small a k leaves the limit far off
# and too large a k loses digits in SciPy's densities, so start in between.
TOPS = sorted(range(6, 25), key=lambda top: abs(top - 13.25))
DEEPER = np.array([0, 5, 15, 35])  # added to the quadrature's depth, until it settles


@dataclass(frozen=True, eq=False)
class Limit:
    """A reference prior at a few points, scaled to be 1 at the first.

    Attributes
    ----------
    theta, density : numpy.ndarray
        The points, and the prior there with respect to dθ.
    relative_error : float
        An estimate of the largest relative error in ``density``.
    k : int
        The largest sample size that was used.

    Examples
    --------
    >>> from scipy import stats
    >>> limit = reference_limit(lambda theta, k: stats.poisson(k * theta), [1, 4])
    >>> limit.density.round(6), limit.relative_error < 1e-8, limit.k
    (array([1. , 0.5]), True, 8192)
    """

    theta: Floats
    density: Floats
    relative_error: float
    k: int


def reference_limit(
    statistic: Callable[..., Any] | Sequence[Callable[..., Any]],
    theta: ArrayLike,
    *,
    rtol: float = 1e-8,
) -> Limit:
    r"""The reference prior of one parameter, as Bernardo's limit.

    .. math::

        \pi(\theta) = \lim_{k\to\infty} \frac{f_k(\theta)}{f_k(\theta_0)}, \qquad
        \log f_k(\theta) = E[\log p(\theta \mid t_k) \mid \theta],

    where :math:`t_k` is sufficient for :math:`k` observations and the posterior is
    that of a flat prior. Fisher information plays no part. The expectation is found
    by quadrature for five values of :math:`k`, none above :math:`2^{24}`, and
    extrapolated in :math:`1/k`. Only the posterior's peak around θ counts, so a
    distant θ with the same distribution, such as −θ, is taken to be out of range.

    Parameters
    ----------
    statistic : callable, or a pair of them
        ``statistic(theta, k)`` returns the SciPy distribution of the sufficient
        statistic, and must accept arrays. For a statistic with two components give
        ``[first, second]``, where ``second(theta, k, t)`` is the distribution of the
        second given that the first is ``t``. A statistic that is not sufficient
        gives the prior of an experiment in which nothing else is observed.
    theta : array_like
        Where to evaluate the prior. The first point is :math:`\theta_0`.
    rtol : float
        The relative error allowed.

    Raises
    ------
    AccuracyError
        If the estimated error stays above ``rtol``.

    Examples
    --------
    >>> from scipy import stats
    >>> def successes(theta, k):
    ...     return stats.binom(k, theta)
    >>> reference_limit(successes, [0.5, 0.2, 0.1]).density.round(6)
    array([1.      , 1.25    , 1.666667])

    The largest of k draws from Uniform(0, θ), where Jeffreys's rule does not apply:

    >>> def largest(theta, k):
    ...     return stats.beta(k, 1, scale=theta)
    >>> reference_limit(largest, [1, 2, 5]).density.round(6)
    array([1. , 0.5, 0.2])
    """
    model = Statistic(statistic)
    points = as_floats(theta, "theta")
    require_finite(points, "theta")
    if points.ndim != 1 or points.size < 2:
        raise ValueError(
            "theta must list two or more points: a prior gives only ratios"
        )
    rtol = as_number(rtol, "rtol")
    if rtol <= 0:
        raise ValueError(f"rtol must be positive, not {rtol:g}")
    known: dict[tuple[int, float], Floats] = {}

    def logs_at(powers: Sequence[int], depth: float) -> Floats:
        if missing := [power for power in powers if (power, depth) not in known]:
            found = expected_log_posterior(model, points, 2 ** np.array(missing), depth)
            known.update({(power, depth): found[i] for i, power in enumerate(missing)})
        return np.stack([known[power, depth] for power in powers], axis=1)

    depths = np.clip(4 - np.log(rtol), 15, 30) + DEEPER
    require_learning(logs_at(rungs(TOPS[0]), depths[0])[0])
    best = np.inf
    for top in TOPS:
        for depth, deeper in pairwise(depths):
            ladder, noise = logs_at(rungs(top), depth)
            error = truncation(ladder) + GAIN * noise[-1].max() + 3 * np.exp(-depth)
            if not error <= rtol:
                break
            # The quadrature errs alike at every k, so only the largest is tested.
            error += 2 * np.ptp(logs_at([top], deeper)[0] - ladder[-1])
            if error <= rtol:
                limit = extrapolate(ladder)
                density = np.exp(limit - limit[0])
                return Limit(points.copy(), density, float(error), 2**top)
        best = np.fmin(best, error)
    raise AccuracyError(
        f"the limit did not settle to rtol={rtol:g}: its least error was {best:.0e}. "
        "Try points that are closer together and away from any edge, or a larger rtol"
    )


def rungs(top: int) -> range:
    """The powers of 2 that k takes in one extrapolation."""
    return range(top - RUNGS + 1, top + 1)


def require_learning(ladder: Floats) -> None:
    """Refuse a statistic that tells nothing of θ, or no more as k grows."""
    if np.isnan(ladder).all():
        raise ValueError(
            "the statistic does not locate theta: its posterior under a flat prior "
            "is improper, or too narrow for floating point"
        )
    if (np.abs(ladder[-1] - ladder[-2]) < 1e-3).any():
        raise ValueError(
            "the posterior does not sharpen as k grows: use k in statistic"
        )


def truncation(ladder: Floats) -> float:
    """The largest error that extrapolation leaves in a ratio of two points."""
    # What its last order changed can be small by luck, so a share of what the order
    # before it changed is counted too.
    changes = np.diff([extrapolate(ladder[i:]) for i in range(3)], axis=0)
    last, before = np.ptp(changes, axis=1)
    return 3 * last + before / 4


def extrapolate(ladder: Floats) -> Floats:
    """Richardson's limit of rows that belong to k, 2k, 4k and so on."""
    for order in range(1, len(ladder)):
        ladder = ladder[1:] + np.diff(ladder, axis=0) / (2**order - 1)
    return ladder[0]
