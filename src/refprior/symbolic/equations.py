"""Solve small systems by elimination, which is far quicker than ``sympy.solve``."""

from collections.abc import Iterator, Sequence

import sympy as sp

from .kernels import derivative, factored

Solution = dict[sp.Symbol, sp.Expr]


def solutions(
    equations: Sequence[sp.Expr], unknowns: Sequence[sp.Symbol]
) -> Iterator[Solution]:
    """Candidate roots of the equations.

    Each step solves one equation for one unknown, a linear one if possible. Equations
    left over are not looked at, and unknowns left over are absent, so the caller checks
    every candidate.
    """
    choices = [
        (equation, unknown)
        for equation in sorted(
            equations, key=lambda e: len(e.free_symbols & {*unknowns})
        )
        for present in [equation.free_symbols]
        for unknown in unknowns
        if unknown in present
    ]
    for equation, unknown in choices:
        if found := _linear_root(equation, unknown):
            break
    else:
        for equation, unknown in choices:
            if found := roots(equation, unknown):
                break
        else:
            yield {}
            return
    for root in found:
        rest = [e.xreplace({unknown: root}) for e in equations if e is not equation]
        for later in solutions(rest, [u for u in unknowns if u != unknown]):
            yield {unknown: root.xreplace(later)} | later


def _vanishing_factors(equation: sp.Expr, unknown: sp.Symbol) -> list[sp.Expr]:
    """The factors, without their powers, that the unknown might make zero."""
    factors = sp.Mul.make_args(factored(equation).as_numer_denom()[0])
    bases = (factor.base if factor.is_Pow else factor for factor in factors)
    return [base for base in bases if base.has(unknown) and base.is_zero is not False]


def _linear_root(equation: sp.Expr, unknown: sp.Symbol) -> list[sp.Expr]:
    constant, rest = equation.as_independent(unknown, as_Add=True)
    if not (slope := rest / unknown).has(unknown):
        return [-constant / slope] if factored(slope) != 0 else []
    factors = _vanishing_factors(equation, unknown)
    top = sp.Mul(*factors)
    if len(factors) != 1 or not top.is_polynomial(unknown):
        return []
    slope = derivative(top, unknown)
    return [] if slope.has(unknown) else [-top.subs(unknown, 0) / slope]


def roots(equation: sp.Expr, unknown: sp.Symbol) -> list[sp.Expr]:
    """Candidate roots of one equation, factor by factor."""
    found = []
    for base in _vanishing_factors(equation, unknown):
        if linear := _linear_root(base, unknown):
            found += linear
        elif base.is_polynomial(unknown):
            found += sp.roots(base, unknown, cubics=False, quartics=False)
        else:
            try:
                found += sp.solve(base, unknown, check=False, simplify=False)
            except (NotImplementedError, TypeError, ValueError):
                continue
    return sorted(found, key=sp.default_sort_key)


def kinks(expr: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """The values of x at which an expression may change from one formula to another."""
    switches = {f.args[0] for f in expr.atoms(sp.Abs, sp.sign)}
    switches |= {test.lhs - test.rhs for test in expr.atoms(sp.Rel)}
    return [root for switch in sp.ordered(switches) for root in roots(switch, x)]
