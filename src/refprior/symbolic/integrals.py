"""Exact integrals over one variable: a weight's total, and averages under it.

SymPy's ``integrate`` hangs or raises on most Fisher informations. Nearly all of them
become a gamma or a beta integral when part of the density is made the variable, and a
logarithm in the integrand is then a derivative of that integral.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import sympy as sp

from .equations import kinks, roots
from .evaluation import agree, value, vectorised
from .kernels import (
    combine,
    derivative,
    exponential,
    factored,
    logarithm,
    resolve,
    separate,
    varying,
)
from .limits import edges, is_finite
from .quadrature import Block
from .regions import Domain, Interval, Lattice, Region
from .verdicts import UndecidedError

W = sp.Dummy("w", positive=True)
ALPHA, BETA = sp.Dummy("alpha"), sp.Dummy("beta")


class Form(NamedTuple):
    """∫ w^(α − 1) exp(β × term) dw from 0 to `end`, finite for positive shapes."""

    end: sp.Expr
    term: sp.Expr
    total: sp.Expr
    shapes: tuple[sp.Expr, sp.Expr]


def _beta_form(end: sp.Expr, term: sp.Expr, second: sp.Expr) -> Form:
    total = sp.gamma(ALPHA) * sp.gamma(second) / sp.gamma(ALPHA + second)
    return Form(end, term, total, (ALPHA, second))


FORMS = (
    Form(sp.oo, W, sp.gamma(ALPHA) * (-BETA) ** -ALPHA, (ALPHA, -BETA)),
    _beta_form(sp.oo, sp.log(1 + W), -BETA - ALPHA),
    _beta_form(sp.S.One, sp.log(1 - W), BETA + 1),
)


class Integral(NamedTuple):
    """A weight's total, finite if the shapes are positive, and averages under it."""

    total: sp.Expr
    means: list[sp.Expr]
    shapes: list[sp.Expr]


def averages(
    weight: sp.Expr, factors: Sequence[sp.Expr], x: sp.Symbol, region: Region
) -> Integral:
    """Average each factor under the weight, over x's domain in the region."""
    domain = region.domains[x]
    if isinstance(domain, Interval):
        found = standard(weight, factors, x, region) or _pivotal(
            weight, factors, x, region
        )
    else:
        found = None
    if found := found or _by_sympy(weight, factors, x, region):
        return found
    raise UndecidedError("no closed form was found for the expectation over {}", x)


def standard(
    weight: sp.Expr, factors: Sequence[sp.Expr], x: sp.Symbol, region: Region
) -> Integral | None:
    """As gamma or beta integrals, with the range cut where the weight turns."""
    corners = kinks(weight, x)
    turns = (roots(derivative(part, x), x) for part, _ in _parts(weight, x))
    for extra in chain([[]], filter(None, turns)):
        found = []
        for piece in _pieces(x, corners + extra, region):
            smooth = [resolve(f, piece) for f in (weight, *factors)]
            if not (integral := _substituted(smooth[0], smooth[1:], x, piece)):
                break
            found.append(integral)
        else:
            return _pooled(found)
    return None


def _pieces(x: sp.Symbol, cuts: list[sp.Expr], region: Region) -> list[Region]:
    inner = {cut for cut in cuts if all(region.holds(x, cut))}
    low, high = region.domains[x]
    ends = [low, *sorted(inner, key=lambda cut: value(cut, region.points[0])), high]
    return [region.on({x: Interval(*pair)}) for pair in pairwise(ends)]


def _pooled(parts: list[Integral]) -> Integral:
    if len(parts) == 1:
        return parts[0]
    total = sp.factor_terms(sp.Add(*(part.total for part in parts)))
    shares = [factored(part.total / total) for part in parts]
    columns = zip(*(part.means for part in parts), strict=True)
    means = [sp.Add(*map(sp.Mul, shares, column)) for column in columns]
    return Integral(total, means, [shape for part in parts for shape in part.shapes])


def _parts(weight: sp.Expr, x: sp.Symbol) -> list[tuple[sp.Expr, bool]]:
    """The weight's exponent and its bases, and for each whether it is the exponent."""
    pairs = [factor.as_base_exp() for factor in sp.Mul.make_args(weight)]
    exponent = sp.Add(*(p * sp.log(b) for b, p in pairs if p.has(x) and not b.has(x)))
    parts = [(exponent, True), *((base, False) for base, _ in pairs)]
    return [part for part in parts if part[0].has(x)]


def _candidates(weight: sp.Expr, x: sp.Symbol, region: Region) -> Iterator[sp.Expr]:
    """Functions of x that might serve as w: the parts, measured from an end."""
    low, high = region.domains[x]
    for part, is_exponent in _parts(weight, x):
        levels = [part.subs(x, end) for end in (low, high) if not end.is_infinite]
        constant, _ = part.as_independent(x, as_Add=True)
        for level in filter(is_finite, dict.fromkeys([*levels, constant])):
            if is_exponent:
                yield level - part
            elif factored(level) != 0:
                yield region.sign(part / level - 1) * (part / level - 1)
        if is_exponent:
            terms = varying(part, [x], region)
            yield from (-c * t for t, c in sorted(terms.items(), key=str))
        elif not part.is_Add:
            yield part
    if not low.is_infinite:
        yield x - low if high.is_infinite else (x - low) / (high - low)


def _substituted(
    weight: sp.Expr, factors: list[sp.Expr], x: sp.Symbol, region: Region
) -> Integral | None:
    for candidate in _candidates(weight, x, region):
        if not (end := _reach(candidate, x, region)):
            continue
        inverse = _inverse(candidate, W, x, region)
        if inverse is None:
            continue
        new = region.on({W: Interval(sp.S.Zero, end)})
        density = _restate(weight * derivative(inverse, W), x, inverse, new)
        for form in (form for form in FORMS if form.end == end):
            if found := _match(form, density, factors, x, inverse, new):
                return found
    return None


def _reach(candidate: sp.Expr, x: sp.Symbol, region: Region) -> sp.Expr | None:
    """1 or ∞, if the candidate runs between 0 and that as x crosses its domain."""
    point, seen = region.points[0], set()
    for edge in edges(x, region.domains[x]):
        near = edge.approach(candidate, point, 128)
        seen |= {target for target in (0, 1) if abs(near - target) < 1e-20}
        seen |= {sp.oo} if edge.runaway(candidate, point) > 0 else set()
    return sp.S(max(seen)) if len(seen) == 2 and 0 in seen else None


def _inverse(
    candidate: sp.Expr, w: sp.Symbol, x: sp.Symbol, region: Region
) -> sp.Expr | None:
    """x as a function of w, if one formula holds throughout the region."""
    points = [p | {w: value(candidate, p)} for p in region.points[:6]]
    for root in roots(candidate - w, x):
        if all(agree(value(root, p), p[x]) for p in points):
            return root
    return None


def _restate(expr: sp.Expr, x: sp.Symbol, inverse: sp.Expr, region: Region) -> sp.Expr:
    """Put w for x, and clear up each power from the inside outwards."""
    (w,) = (z for z in inverse.free_symbols if isinstance(z, sp.Dummy))

    def cleared(f: sp.Expr) -> sp.Expr:
        if isinstance(f, sp.exp):
            return exponential(combine(separate(f.exp, [w], region)), region)
        if f.is_Pow:
            return sp.expand_power_base(factored(f.base, symbols=40) ** f.exp)
        return f.func(*map(factored, f.args))

    return expr.xreplace({x: inverse}).replace(
        lambda f: (f.is_Pow or f.is_Function) and f.has(w), cleared
    )


def _exponents(form: Form, expr: sp.Expr, region: Region) -> list[sp.Expr] | None:
    """log c, p and q, if |expr| is c w^p exp(q × the form's term)."""
    terms = separate(logarithm(expr, region), [W], region)
    found = [terms.pop(term, sp.S.Zero) for term in (sp.S.One, sp.log(W), form.term)]
    return None if any(factored(c) != 0 for c in terms.values()) else found


def _match(
    form: Form,
    density: sp.Expr,
    factors: list[sp.Expr],
    x: sp.Symbol,
    inverse: sp.Expr,
    region: Region,
) -> Integral | None:
    if not (exponents := _exponents(form, density, region)):
        return None
    scale, alpha, beta = exponents[0], exponents[1] + 1, exponents[2]

    def total(p: sp.Expr = 0, q: sp.Expr = 0, i: int = 0, j: int = 0) -> sp.Expr:
        at = {ALPHA: sp.expand(alpha + p), BETA: sp.expand(beta + q)}
        return _reduced(form.total.diff((ALPHA, i), (BETA, j)).xreplace(at))

    def mean(term: sp.Expr) -> sp.Expr:
        powers = term.as_powers_dict()
        logs = [sp.log(W), form.term if form.term != W else None]
        counts = [sp.S(powers.pop(log, 0)) for log in logs]
        rest = sp.Mul(*(base**power for base, power in powers.items()))
        found = _exponents(form, rest, region)
        if not found or not all(n.is_Integer and n >= 0 for n in counts):
            return sp.nan
        size = region.sign(rest) * exponential(found[0], region)
        return size * factored(total(*found[1:], *counts) / total())

    restated = [_restate(factor, x, inverse, region) for factor in factors]
    means = _linear(restated, W, mean, region)
    if not all(map(is_finite, means)):
        return None
    shapes = [s.xreplace({ALPHA: alpha, BETA: beta}) for s in form.shapes]
    return Integral(exponential(scale, region) * total(), means, shapes)


def _reduced(expr: sp.Expr) -> sp.Expr:
    """Take whole numbers out of gamma functions' arguments, so that they cancel."""

    def reduce(f: sp.Expr) -> sp.Expr:
        *order, argument = f.args
        whole = sp.floor(argument.as_coeff_Add()[0])
        if argument.is_number or abs(whole) > 20:
            return f
        return sp.expand_func(f.func(*order, ALPHA + whole)).subs(
            ALPHA, argument - whole
        )

    return expr.replace(lambda f: isinstance(f, sp.gamma | sp.polygamma), reduce)


def _linear(
    factors: Sequence[sp.Expr],
    x: sp.Symbol,
    mean: Callable[[sp.Expr], sp.Expr],
    region: Region,
) -> list[sp.Expr]:
    """Average each factor, finding the mean of each distinct term once."""
    known = {sp.S.One: sp.S.One}
    split = [separate(factor, [x], region) for factor in factors]
    for term in sp.ordered({term for terms in split for term in terms} - known.keys()):
        known[term] = mean(term)
        if not is_finite(known[term]):
            return [sp.nan]
    return [sp.Add(*(known[t] * c for t, c in terms.items())) for terms in split]


def _pivotal(
    weight: sp.Expr, factors: Sequence[sp.Expr], x: sp.Symbol, region: Region
) -> Integral | None:
    """By a variable z whose distribution is fixed, so that each mean is a mere number.

    The numbers come from quadrature, and stay decimal unless they are simple fractions.
    """
    z = sp.Dummy("z", real=True)
    inner = [f for f in sp.preorder_traversal(weight) if f.is_Add or f.is_Mul]
    for candidate in sp.ordered({f for f in inner if f.has(x) and f != weight}):
        if (
            candidate.count(x) > 1
            or (inverse := _inverse(candidate, z, x, region)) is None
        ):
            continue
        ends = [edge.guess(candidate) for edge in edges(x, region.domains[x])]
        if ends[0] == ends[1] or not all(end.is_comparable for end in ends):
            continue
        domain = {z: Interval(*sorted(ends))}
        new = region.on(domain)
        density = _restate(weight * derivative(inverse, z), x, inverse, new)
        scale, fixed = logarithm(density, new).as_independent(z, as_Add=True)
        if fixed.free_symbols != {z}:
            continue
        number = functools.partial(_number, z=z, block=Block(fixed, domain))
        restated = [_restate(factor, x, inverse, new) for factor in factors]
        means = _linear(restated, z, number, new)
        if all(map(is_finite, means)):
            return Integral(exponential(scale, new), means, [])
    return None


def _number(term: sp.Expr, z: sp.Symbol, block: Block) -> sp.Expr:
    if term.free_symbols != {z}:
        return sp.nan
    function = vectorised(term)
    mean = block.settle(
        {}, lambda grid, p, _: np.array([function(grid) @ p, 1]), 1e-11
    )[1].flat[0]
    if np.isnan(mean):
        return sp.nan
    simple = sp.Rational(mean).limit_denominator(100)
    return simple if abs(simple - mean) < 1e-10 else sp.Float(mean)


def _by_sympy(
    weight: sp.Expr, factors: Sequence[sp.Expr], x: sp.Symbol, region: Region
) -> Integral | None:
    domain: Domain = region.domains[x]
    if isinstance(domain, sp.FiniteSet):
        head, pieces = list(domain), []
    elif isinstance(domain, Lattice):
        # A count's first value often has a formula of its own.
        head = [domain.low] if weight.has(sp.Piecewise) else []
        pieces = [
            region.on({x: domain._replace(low=domain.low + len(head) * domain.step)})
        ]
    else:
        head, pieces = [], _pieces(x, kinks(weight, x), region)

    def over(piece: Region, term: sp.Expr) -> sp.Expr:
        outer, inner = (resolve(weight, piece) * term).as_independent(x, as_Add=False)
        found = resolve(_sum_or_integral(inner, x, piece.domains[x]), piece)
        return sp.nan if found.has(sp.Integral, sp.Sum) else outer * found

    def total(term: sp.Expr) -> sp.Expr:
        parts = [(weight * term).subs(x, first) for first in head]
        for piece in pieces:
            terms = separate(resolve(term, piece), [x], piece)
            parts += [c * over(piece, t) for t, c in terms.items()]
        return sp.Add(*parts)

    mass = factored(total(sp.S.One))
    if not is_finite(mass):
        return None
    means = _linear(factors, x, lambda term: factored(total(term) / mass), region)
    return Integral(mass, means, []) if all(map(is_finite, means)) else None


@sp.cacheit
def _sum_or_integral(expr: sp.Expr, x: sp.Symbol, domain: Domain) -> sp.Expr:
    if isinstance(domain, Interval):
        return sp.integrate(expr, (x, *domain))
    low, high, step = domain
    k = sp.Dummy(integer=True, nonnegative=x.is_nonnegative)
    offset = 0 if low.is_infinite else low % step
    first, last = (sp.floor((end - offset) / step) for end in (low, high))
    return sp.summation(expr.subs(x, offset + step * k), (k, first, last))
