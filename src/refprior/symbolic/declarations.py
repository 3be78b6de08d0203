"""Read a model as its author wrote it, and restate it in symbols that know their sign."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from .evaluation import value
from .regions import Domain, Domains, Interval, Lattice, Region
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
    return expr.xreplace(
        {f: sp.nsimplify(f, rational=True) for f in expr.atoms(sp.Float)}
    )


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


def rename(domain: Domain, names: Mapping) -> Domain:
    """The same domain in other symbols."""
    return type(domain)(*(end.xreplace(names) for end in domain))


class Symbols:
    """The caller's symbols, each paired with one whose assumptions suit its domain.

    Symbols are matched by name, so it does not matter what the caller assumed.
    A symbol with no domain is a known constant, positive unless it is declared real.
    """

    def __init__(self, groups: Iterable[Domains], formulas: Iterable[sp.Expr]) -> None:
        declared = [item for group in groups for item in group.items()]
        ends = sp.Tuple(*(end for _, domain in declared for end in domain))
        used = sorted(sp.Tuple(ends, *formulas).free_symbols, key=sp.default_sort_key)
        names = [symbol.name for symbol, _ in declared]
        counts = sp.Tuple(*(d for _, d in declared if isinstance(d, Lattice)))
        known = {
            z.name: _constant(z, counts.has(z)) for z in used if z.name not in names
        }
        self.constants = list(known.values())
        self.inward = {z: known[z.name] for z in used if z.name in known}
        domains: Domains = {}
        for symbol, domain in declared:
            if names.count(symbol.name) > 1:
                raise ModelError(f"{symbol} is given two roles")
            if early := sp.Tuple(*domain).free_symbols - self.inward.keys():
                raise ModelError(
                    f"the domain of {symbol} uses {min(map(str, early))}, "
                    "which is not declared before it"
                )
            domain = rename(domain, self.inward)
            ours = sp.Symbol(symbol.name, **{_sign(domain): True})
            self.inward |= {z: ours for z in [*used, symbol] if z.name == symbol.name}
            domains[ours] = domain
        self.outward = {ours: theirs for theirs, ours in self.inward.items()}
        self.region = Region.spanning(domains, self.constants)
        for theirs, ours in self.inward.items():
            values = [value(ours, point) for point in self.region.points]
            if theirs.is_nonnegative and min(values) < 0:
                raise ModelError(f"{theirs} is assumed positive, but its domain is not")

    def domains(self, group: Domains) -> Domains:
        """One of the declared groups, in our symbols."""
        return {self.inward[z]: self.region.domains[self.inward[z]] for z in group}


def _constant(symbol: sp.Symbol, counts: bool) -> sp.Symbol:
    if counts or symbol.is_integer:
        return sp.Symbol(symbol.name, positive=True, integer=True)
    if symbol.is_real and not symbol.is_nonnegative:
        return sp.Symbol(symbol.name, **symbol.assumptions0)
    return sp.Symbol(symbol.name, positive=True)


def _sign(domain: Domain) -> str:
    if isinstance(domain, Interval):
        return "positive" if domain.low.is_nonnegative else "real"
    lowest = [domain.low] if isinstance(domain, Lattice) else domain
    return "nonnegative" if all(x.is_nonnegative for x in lowest) else "real"


def simplex(name: str, k: int) -> dict[sp.Symbol, tuple]:
    """Domains for k numbered symbols that are positive and sum to less than 1."""
    if not (isinstance(k, numbers.Integral) and k >= 1):
        raise ModelError(f"k must be a positive whole number: {k!r}")
    symbols = sp.symbols(f"{name}_1:{k + 1}")
    return {z: (0, 1 - sp.Add(*symbols[:i])) for i, z in enumerate(symbols)}
