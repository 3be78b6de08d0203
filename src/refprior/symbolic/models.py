"""A family of priors, and a likelihood, as their author declares them."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from .declarations import read_density, read_domain, read_domains
from .printing import latex, plain
from .regions import Domains, Interval
from .timelimit import TIMEOUT, within
from .validated import Prior, Sampling
from .verdicts import ModelError


class _Model:
    density: sp.Expr
    theta: Domains

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({plain(self.density)})"

    def _typeset(self, template: str, others: Any) -> str:
        left = template % tuple(",".join(map(latex, g)) for g in (others, self.theta))
        return rf"$\displaystyle {left} \propto {latex(self.density)}$"


class Family(_Model):
    r"""A family of prior densities :math:`\pi_{a,s}(\theta)`.

    A domain is a pair ``(low, high)`` for an open interval, whose ends may use earlier
    symbols. A symbol with no domain is a known constant, positive unless it was
    declared ``real=True``.

    Parameters
    ----------
    density : Expr
        Against Lebesgue measure in θ. Factors free of θ are optional.
    theta, centre : dict
        The domain of θ, and of the centre a. Several entries give k dimensions.
    dispersion, precision : dict
        The domain of s, under the name that says whether large or small s is the less
        informative. Give exactly one.
    support : pair, optional
        The interval of θ on which the density is positive, if it moves with a or s.
    timeout : float
        Seconds allowed for checking the model.

    Raises
    ------
    ValueError
        If a symbol is missing, a domain is reversed, or the density is not positive or
        cannot be normalised. Infinite mass goes unseen at a corner where the ranges of
        several parameters close up together.

    Examples
    --------
    >>> import sympy as sp
    >>> theta, a, s = sp.symbols("theta a s")
    >>> Family(
    ...     sp.exp(-abs(theta - a) / s),
    ...     theta={theta: (-sp.oo, sp.oo)},
    ...     centre={a: (-sp.oo, sp.oo)},
    ...     dispersion={s: (0, sp.oo)},
    ... )
    Family(exp(-Abs(a - theta)/s))
    """

    centre: Domains
    s: sp.Symbol
    s_range: Interval
    _prior: Prior

    def __init__(
        self,
        density: Any,
        *,
        theta: Mapping,
        centre: Mapping,
        dispersion: Mapping | None = None,
        precision: Mapping | None = None,
        support: Any = None,
        timeout: float = TIMEOUT,
    ) -> None:
        if (dispersion is None) == (precision is None):
            raise ModelError("give exactly one of dispersion= and precision=")
        role = "precision" if dispersion is None else "dispersion"
        scale = read_domains(dispersion or precision, role)
        if len(scale) > 1:
            raise ModelError(f"{role} must be a single symbol")
        ((s, s_range),) = scale.items()
        vars(self).update(
            density=read_density(density),
            theta=read_domains(theta, "theta"),
            centre=read_domains(centre, "centre"),
            s=s,
            s_range=s_range,
        )
        supports = self.theta
        if support is not None:
            if len(self.theta) > 1:
                raise ModelError("support= is for a single theta")
            supports = dict.fromkeys(self.theta, read_domain(support, "support"))
        parts = self.density, self.theta, self.centre, scale, supports
        vars(self)["_prior"] = within(timeout, lambda: Prior(*parts, role))

    def _repr_latex_(self) -> str:
        return self._typeset(r"\pi_{%s}(%s)", [*self.centre, self.s])


class Likelihood(_Model):
    r"""The density or probability :math:`f(x \mid \theta)` of one observation.

    Parameters
    ----------
    density : Expr
        Its total over the data must not depend on θ. Constant factors are optional.
        A symbol with no domain is a known constant, as in `Family`.
    theta : dict
        The interval ``(low, high)`` of each parameter.
    data : dict
        The domain of each part of an observation: a pair ``(low, high)`` if it is
        continuous, and otherwise a ``FiniteSet``, a ``Range``, ``Naturals0``,
        ``Naturals`` or ``Integers``. A domain may use θ and earlier parts.
    timeout : float
        Seconds allowed for checking the model.

    Raises
    ------
    ValueError
        If a symbol is missing, a domain is reversed, or the density is not positive or
        does not sum to 1.

    Examples
    --------
    >>> import sympy as sp
    >>> theta, x = sp.symbols("theta x")
    >>> geometric = theta * (1 - theta) ** x
    >>> Likelihood(geometric, theta={theta: (0, 1)}, data={x: sp.Naturals0})
    Likelihood(theta*(1 - theta)**x)
    """

    data: Domains
    _sampling: Sampling

    def __init__(
        self, density: Any, *, theta: Mapping, data: Mapping, timeout: float = TIMEOUT
    ) -> None:
        vars(self).update(
            density=read_density(density),
            theta=read_domains(theta, "theta"),
            data=read_domains(data, "data", discrete=True),
        )
        parts = self.density, self.theta, self.data
        vars(self)["_sampling"] = within(timeout, lambda: Sampling(*parts))

    def _repr_latex_(self) -> str:
        return self._typeset(r"f(%s \mid %s)", self.data)


def prior_of(family: Family) -> Prior:
    """A family in the library's own symbols."""
    if not isinstance(family, Family):
        raise ModelError(f"expected a Family: {family!r}")
    return family._prior


def sampling_of(likelihood: Likelihood) -> Sampling:
    """A likelihood in the library's own symbols."""
    if not isinstance(likelihood, Likelihood):
        raise ModelError(f"expected a Likelihood: {likelihood!r}")
    return likelihood._sampling
