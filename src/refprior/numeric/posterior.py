"""The interface that every posterior shares."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ImproperPosteriorError
from .inputs import Floats, as_level, as_points


class Law(Protocol):
    """The distribution of a parameter, on a scale where the data are of order 1."""

    def pdf(self, u: Floats) -> Floats:
        """The density at u."""

    def mass(self, low: Floats, high: Floats, width: Floats) -> Floats:
        """P(low < u < high). The width has digits that high − low has lost."""

    def interval(self, level: float) -> tuple[Any, Any]:
        """The ends of the equal-tailed interval."""


@dataclass(frozen=True, eq=False)
class Marginal:
    """The posterior distribution of one parameter.

    Every method broadcasts its arguments against the leading axes of the data, and
    returns a float where there are none.

    Examples
    --------
    >>> from refprior.numeric import normal_posterior
    >>> sigma = normal_posterior([4.1, 5.3, 5.6, 6.0, 9.2]).sigma
    >>> round(sigma.cdf(2.0), 4)
    0.4594
    """

    # The parameter is unit * (origin + offset + scale * u), where u follows the law.
    # The unit is a power of two and the origin an observation, so that neither
    # huge values nor a huge mean cost any digits.
    _law: Law
    _unit: Any
    _origin: Any
    _offset: Any
    _scale: Any

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of shape {np.shape(self._offset)}>"

    @np.errstate(over="ignore", invalid="ignore")
    def prob_between(self, low: ArrayLike, high: ArrayLike) -> Any:
        """P(low < parameter < high | data). Either end may be infinite."""
        low, high = as_points(low, "low"), as_points(high, "high")
        self._require_shapes(low, high)
        if (low > high).any():
            raise ValueError("low is above high: give the smaller end first")
        width = (high / self._unit - low / self._unit) / self._scale
        ends = np.broadcast_arrays(self._reduce(low), self._reduce(high), width)
        return plain(np.clip(self._law.mass(*ends), 0, 1))

    def cdf(self, x: ArrayLike) -> Any:
        """P(parameter < x | data)."""
        return self.prob_between(-np.inf, as_points(x, "x"))

    @np.errstate(over="ignore")
    def pdf(self, x: ArrayLike) -> Any:
        """The posterior density at x, with respect to dμ or dσ."""
        self._require_shapes(x := as_points(x, "x"))
        density = self._law.pdf(self._reduce(x))
        return plain(density / self._scale / self._unit)

    @np.errstate(over="ignore")
    def interval(self, level: float = 0.95) -> tuple[Any, Any]:
        """The ends (low, high) that leave (1 − level)/2 in each tail."""
        low, high = self._law.interval(as_level(level))
        return self._restore(low), self._restore(high)

    def _require_shapes(self, *points: Floats) -> None:
        try:
            np.broadcast(self._offset, *points)
        except ValueError:
            shapes = " and ".join(str(x.shape) for x in points if x.ndim)
            raise ValueError(
                f"points of shape {shapes} do not broadcast against {self!r}"
            ) from None

    def _reduce(self, x: Floats) -> Floats:
        return np.asarray((x / self._unit - self._origin - self._offset) / self._scale)

    def _restore(self, u: Any) -> Any:
        return plain((self._scale * u + self._offset + self._origin) * self._unit)


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Marginal):
    """The posterior of the location μ, with that of the scale σ as ``sigma``.

    Both have the methods of `Marginal`.

    Examples
    --------
    >>> from refprior.numeric import normal_posterior
    >>> posterior = normal_posterior([0, 1])
    >>> [round(end, 3) for end in posterior.interval(0.5)]
    [0.0, 1.0]
    >>> [round(end, 3) for end in posterior.sigma.interval(0.5)]
    [0.615, 2.219]
    """

    sigma: Marginal


def plain(values: Any) -> Any:
    """A float in place of an array with no axes."""
    return values if values.ndim else float(values)


def binary_unit(samples: Floats, axis: int | tuple[int, ...]) -> Floats:
    """The largest power of two that does not exceed the largest magnitude."""
    return np.ldexp(0.5, np.frexp(np.abs(samples).max(axis=axis))[1])


def degrees_of_freedom(n: int, k: int, lam: float) -> float:
    """ν = k(n − 1) + λ. Whatever the errors, σ has a tail like σ^(−ν−1)."""
    if n < 2:
        raise ImproperPosteriorError(
            "the posterior is improper: one observation says nothing of σ "
            "(observations lie along the last axis)"
        )
    residual = k * (n - 1)
    if lam <= -residual:
        raise ImproperPosteriorError(
            f"the posterior is improper at large σ: with {k * n} observations, "
            f"lam must be above {-residual}, not {lam:g}"
        )
    return residual + lam


def refuse_ties(tied: Any) -> None:
    """Raise if any sample is marked as having no spread."""
    if tied.any():
        where = f" of sample {np.argwhere(tied)[0].tolist()}" if tied.ndim else ""
        raise ImproperPosteriorError(
            f"the posterior is improper at σ = 0: the observations{where} are all tied"
        )
