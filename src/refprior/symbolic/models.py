"""A family of priors, and a likelihood."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from .declarations import (
    Symbols,
    read_domain,
    read_domains,
    read_expression,
    rename,
)
from .printing import latex, plain
from .regions import Domains, Interval, Region
from .timelimit import TIMEOUT, within
from .verdicts import ModelError


class _Model:
    """What the two share. Public attributes are in the caller's symbols."""

    density: sp.Expr
    theta: Domains

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({plain(self.density)})"


class Prior:
    """A family in the library's own symbols."""

    def __init__(self, family: "Family") -> None:
        groups = [family.centre, {family.s: family.s_range}, family.theta]
        self.symbols = symbols = Symbols(
            groups, [family.density, *(family.support or ())]
        )
        self.centre, scale, self.theta = map(symbols.domains, groups)
        ((self.s, self.s_range),) = scale.items()
        self.precise = family.precise
        density = family.density.xreplace(symbols.inward)
        self.kernel = sp.Mul(
            *(f for f in sp.Mul.make_args(density) if f.has(*self.theta))
        )
        self.support = dict(self.theta)
        if family.support:
            self.support = dict.fromkeys(
                self.theta, rename(family.support, symbols.inward)
            )
        self.region = Region.spanning(
            self.centre | scale | self.support, symbols.constants
        )


class Family(_Model):
    r"""A family of prior densities :math:`\pi_{a,s}(\theta)`."""

    centre: Domains
    s: sp.Symbol
    s_range: Interval
    precise: bool
    support: Interval | None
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
        (s, s_range), *others = read_domains(dispersion or precision, role).items()
        if others:
            raise ModelError(f"{role} must be a single symbol")
        vars(self).update(
            density=read_expression(density, "the density"),
            theta=read_domains(theta, "theta"),
            centre=read_domains(centre, "centre"),
            s=s,
            s_range=s_range,
            precise=dispersion is None,
            support=None if support is None else read_domain(support, "support"),
        )
        vars(self)["_prior"] = within(timeout, lambda: Prior(self))

    def read(self) -> Prior:
        """The family in the library's own symbols."""
        if not isinstance(self, Family):
            raise ModelError(f"expected a Family: {self!r}")
        return self._prior

    def _repr_latex_(self) -> str:
        index, theta = (
            ",".join(map(latex, g)) for g in ([*self.centre, self.s], self.theta)
        )
        return (
            rf"$\displaystyle \pi_{{{index}}}({theta}) \propto {latex(self.density)}$"
        )


class Sampling:
    """A likelihood in the library's own symbols."""

    def __init__(self, likelihood: "Likelihood") -> None:
        groups = [likelihood.theta, likelihood.data]
        self.symbols = symbols = Symbols(groups, [likelihood.density])
        self.theta, self.data = map(symbols.domains, groups)
        self.density = likelihood.density.xreplace(symbols.inward)
        self.region = symbols.region


class Likelihood(_Model):
    r"""The density or probability :math:`f(x \mid \theta)` of one observation."""

    data: Domains
    _sampling: Sampling

    def __init__(
        self, density: Any, *, theta: Mapping, data: Mapping, timeout: float = TIMEOUT
    ) -> None:
        vars(self).update(
            density=read_expression(density, "the density"),
            theta=read_domains(theta, "theta"),
            data=read_domains(data, "data", discrete=True),
        )
        vars(self)["_sampling"] = within(timeout, lambda: Sampling(self))

    def read(self) -> Sampling:
        """The likelihood in the library's own symbols."""
        if not isinstance(self, Likelihood):
            raise ModelError(f"expected a Likelihood: {self!r}")
        return self._sampling

    def _repr_latex_(self) -> str:
        data, theta = (",".join(map(latex, g)) for g in (self.data, self.theta))
        return rf"$\displaystyle f({data} \mid {theta}) \propto {latex(self.density)}$"
