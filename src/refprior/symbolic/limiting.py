"""The limiting density of a family at a value of s, which all three methods end on."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from .derivation import Steps
from .evaluation import Point, log, value
from .kernels import Terms, combine, factored, kernel, logarithm, separate
from .limits import Edge, is_finite
from .models import Prior
from .regions import Domains, Interval, Region, inside
from .verdicts import FailsError, UndecidedError


def limiting_density(prior: Prior, edge: Edge, steps: Steps) -> sp.Expr:
    """The limit of ρ = π(θ) / π(a) at the edge, if it is the same for every a."""
    anchor = _anchor(prior)
    steps["rho"] = _ratio(prior.kernel, anchor)
    steps["s"], steps["edge"] = prior.s, edge.at
    steps["support"] = support = _limiting_support(prior, edge)
    scale = {prior.s: prior.s_range}
    region = Region.spanning(prior.centre | scale | support, prior.symbols.constants)

    def log_rho(point: Point, digits: int) -> Any:
        there = point | {z: value(at, point, digits) for z, at in anchor.items()}
        here = value(prior.kernel, point, digits)
        return log(here) - log(value(prior.kernel, there, digits))

    terms = separate(logarithm(prior.kernel, region), prior.theta, region)
    terms.pop(sp.S.One, None)
    for guess in _guesses(terms, anchor, edge):
        if is_finite(guess):
            if edge.confirms(log_rho, guess, region):
                break
        elif guess is not sp.nan and (ways := set(edge.runaways(log_rho, region))):
            raise FailsError(
                "ρ tends to {} as {} tends to {}, so there is no limiting density",
                " or ".join("0" if way < 0 else "infinity" for way in sorted(ways)),
                prior.s,
                edge.at,
            )
    else:
        raise UndecidedError(
            "no limit of ρ as {} tends to {} could be confirmed", prior.s, edge.at
        )

    density = kernel(guess, prior.theta, region)
    steps["limit"] = _ratio(density, anchor)
    if density.has(*prior.centre):
        fixed = _interior_point(support)
        shape = density / density.xreplace(fixed)
        if witness := region.variation(shape, prior.centre):
            raise FailsError(
                "the limit {} depends on {}: relative to its value at {}, {}",
                density,
                [a for a in prior.centre if density.has(a)],
                list(fixed.values()),
                witness,
            )
        shape = region.without(shape, prior.centre)
        density = kernel(logarithm(shape, region), prior.theta, region)
    if not region.equal(sp.log(density / density.xreplace(anchor)), guess):
        raise UndecidedError("the density {} failed its numerical check", density)
    return density


def _anchor(prior: Prior) -> dict[sp.Symbol, sp.Expr]:
    """Where ρ is 1: at the centre, unless that is not a possible value of θ."""
    anchor = dict(zip(prior.theta, prior.centre, strict=False))
    if len(prior.theta) == len(prior.centre):
        moved = [p | {z: p[a] for z, a in anchor.items()} for p in prior.region.points]
        if all(inside(prior.theta, p) and value(prior.kernel, p) > 0 for p in moved):
            return anchor
    return _interior_point(prior.theta)


def _interior_point(domains: Domains) -> dict[sp.Symbol, sp.Expr]:
    point: dict[sp.Symbol, sp.Expr] = {}
    for symbol, domain in domains.items():
        low, high = (end.xreplace(point) for end in domain)
        options = (low + high) / 2, low + 1, high - 1, sp.S.Zero
        point[symbol] = next(filter(is_finite, options))
    return point


def _ratio(density: sp.Expr, anchor: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    """π(θ) / π(anchor), with like powers kept together."""
    factors = []
    for factor in sp.Mul.make_args(density):
        base, power = factor.as_base_exp()
        if power.has(*anchor) and not base.has(*anchor):
            rise = power - power.xreplace(anchor)
            factors.append(base ** min(rise, sp.factor_terms(rise), key=sp.count_ops))
        elif power.has(*anchor):
            factors.append(factor / factor.xreplace(anchor))
        else:
            factors.append((base / base.xreplace(anchor)) ** power)
    return sp.Mul(*factors)


def _limiting_support(prior: Prior, edge: Edge) -> Domains:
    support: Domains = {}
    for symbol, domain in prior.support.items():
        low, high = (factored(edge.limit(end, prior.region)) for end in domain)
        if low == high:
            raise FailsError("the support shrinks to the point {}", low)
        for end in low, high:
            if prior.region.variation(end, prior.centre):
                raise FailsError(
                    "the limit's support, from {} to {}, depends on {}",
                    low,
                    high,
                    list(prior.centre),
                )
        support[symbol] = (
            domain if not sp.Tuple(*domain).has(edge.s) else Interval(low, high)
        )
    return support


def _guesses(terms: Terms, anchor: dict, edge: Edge) -> Iterator[sp.Expr]:
    """Candidates for the limit of log ρ, the cheapest first."""
    rises = {t - t.xreplace(anchor): c for t, c in terms.items()}
    # A term free of s needs only the limit of its coefficient.
    plain = combine({t: edge.guess(c) for t, c in rises.items() if not t.has(edge.s)})
    rest = combine({t: c for t, c in rises.items() if t.has(edge.s)})
    if (
        rest == 0
        and not is_finite(plain)
        and not any(edge.guess(c) is sp.nan for c in rises.values())
    ):
        yield sp.zoo
    yield plain + edge.guess(rest)
    # With θ = a exp(z), powers of θ / a become exponentials, which SymPy expands well.
    logs = {t: sp.Dummy(real=True) for t in anchor if t.is_positive}
    moved = combine(rises).xreplace({t: anchor[t] * sp.exp(z) for t, z in logs.items()})
    yield edge.guess(moved).xreplace(
        {z: sp.log(t / anchor[t]) for t, z in logs.items()}
    )
