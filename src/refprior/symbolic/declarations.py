"""Read a model as its author wrote it, and restate it in symbols of known sign."""

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from .regions import Domain, Domains, Interval, Lattice, Region, defining, rename
from .verdicts import ModelError


def read_expression(thing: Any, role: str) -> sp.Expr:
    """A SymPy expression, with each decimal made the fraction that it stands for."""
    try:
        expr = sp.sympify(thing, strict=True)
    except sp.SympifyError:
        expr = None
    if not isinstance(expr, sp.Expr) or expr.is_Matrix:
        raise ModelError(f"{role} must be a SymPy expression or a number: {thing!r}")
    if expr.has(sp.nan, sp.zoo, sp.I) or expr.atoms(AppliedUndef):
        raise ModelError(f"{role} has no real value: {expr}")
    return expr.xreplace({f: _fraction(f) for f in expr.atoms(sp.Float)})


def read_density(thing: Any) -> sp.Expr:
    """A density, with every way of writing a choice of cases made a Piecewise."""
    choice = sp.Max, sp.Min, sp.Heaviside, sp.KroneckerDelta
    return read_expression(thing, "the density").replace(
        lambda f: isinstance(f, choice), lambda f: f.rewrite(sp.Piecewise)
    )


def _fraction(decimal: sp.Float) -> sp.Expr:
    """1/3 for 0.333…, 2π for 6.283…, and otherwise the decimal's 15 digits."""
    digits = sp.Rational(f"{float(decimal):.15g}")
    for unit in sp.S.One, sp.pi:
        simple = sp.Rational(float(digits / unit)).limit_denominator(1000) * unit
        if math.isclose(simple, digits, rel_tol=1e-14):
            return simple
    return digits


def read_domains(given: Any, role: str, *, discrete: bool = False) -> Domains:
    """A dictionary of symbols and their domains, in standard form."""
    if not (
        isinstance(given, Mapping)
        and given
        and all(isinstance(symbol, sp.Symbol) for symbol in given)
    ):
        raise ModelError(f"{role} must map symbols to domains, as in {{x: (0, 1)}}")
    return {z: read_domain(d, f"the domain of {z}", discrete) for z, d in given.items()}


def read_domain(given: Any, role: str, discrete: bool = False) -> Domain:
    """One domain in standard form."""
    if isinstance(given, sp.Interval):
        given = given.start, given.end
    if isinstance(given, tuple | list | sp.Tuple) and len(given) == 2:
        return Interval(*(read_expression(end, role) for end in given))
    if not discrete:
        raise ModelError(f"{role} must be an interval (low, high): {given!r}")
    if isinstance(given, range | sp.Range) and given.step > 0:
        return Lattice(*sp.Tuple(given.start, given.stop - 1, given.step))
    if isinstance(given, type(sp.Naturals) | type(sp.Integers)):
        return Lattice(given.inf, sp.oo, sp.S.One)
    if isinstance(given, set | frozenset | sp.FiniteSet) and given:
        return sp.FiniteSet(*(read_expression(x, role) for x in given))
    raise ModelError(
        f"{role} must be an interval (low, high), a FiniteSet, an increasing Range, "
        f"Naturals0, Naturals or Integers: {given!r}"
    )


def simplex(name: str, k: int) -> dict[sp.Symbol, tuple]:
    """Domains for k numbered symbols that are positive and sum to less than 1."""
    if not (isinstance(k, numbers.Integral) and k >= 1):
        raise ModelError(f"k must be a positive whole number: {k!r}")
    symbols = sp.symbols(f"{name}_1:{k + 1}")
    return {z: (0, 1 - sp.Add(*symbols[:i])) for i, z in enumerate(symbols)}


class Symbols:
    """The caller's symbols, each paired with one whose assumptions suit its domain.

    Symbols are matched by name, so it does not matter what the caller assumed.
    A symbol with no domain is a known constant, positive unless it is declared real.
    """

    def __init__(self, groups: Iterable[Domains], formulas: Iterable[sp.Basic]) -> None:
        declared = [item for group in groups for item in group.items()]
        ends = defining(*(domain for _, domain in declared))
        used = sorted(sp.Tuple(ends, *formulas).free_symbols, key=sp.default_sort_key)
        names = [symbol.name for symbol, _ in declared]
        counts = defining(*(d for _, d in declared if isinstance(d, Lattice)))
        known = {
            z.name: constant(z, counts.has(z)) for z in used if z.name not in names
        }
        self.constants = list(known.values())
        self.inward = {z: known[z.name] for z in used if z.name in known}
        self.outward = {ours: theirs for theirs, ours in self.inward.items()}
        for symbol, domain in declared:
            if names.count(symbol.name) > 1:
                raise ModelError(f"{symbol} is given two roles")
            if early := defining(domain).free_symbols - self.inward.keys():
                raise ModelError(
                    f"the domain of {symbol} uses {min(map(str, early))}, "
                    "which is not declared before it"
                )
            ours = _variable(symbol, rename({symbol: domain}, self.inward)[symbol])
            self.inward |= {z: ours for z in [*used, symbol] if z.name == symbol.name}
            self.outward[ours] = symbol

    def region(self, domains: Domains, density: sp.Expr) -> Region:
        """Points through some of the domains, which are in our symbols."""
        region = Region.spanning(domains, self.constants, density)
        for theirs, ours in self.inward.items():
            # SymPy has already simplified the density on that false assumption.
            if theirs.is_nonnegative and any(p[ours] < 0 for p in region.points):
                raise ModelError(f"{theirs} is assumed positive, but its domain is not")
        return region


def constant(symbol: sp.Symbol, counts: bool = False) -> sp.Symbol:
    """A known constant, with what is assumed of it."""
    if counts or symbol.is_integer:
        return sp.Symbol(symbol.name, positive=True, integer=True)
    if symbol.is_real and not symbol.is_nonnegative:
        return sp.Symbol(symbol.name, **symbol.assumptions0)
    return sp.Symbol(symbol.name, positive=True)


def _variable(symbol: sp.Symbol, domain: Domain) -> sp.Symbol:
    lowest = domain if isinstance(domain, sp.FiniteSet) else [domain.low]
    sign = "positive" if isinstance(domain, Interval) else "nonnegative"
    if not all(x.is_nonnegative for x in lowest):
        sign = "real"
    return sp.Symbol(symbol.name, **{sign: True})
