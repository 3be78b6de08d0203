"""The limiting density of a family at a value of s, which all three methods end on."""

from collections.abc import Iterator

import sympy as sp

from .derivation import Steps
from .evaluation import value
from .kernels import combine, factored, kernel, logarithm, varying
from .limits import Edge, is_finite
from .regions import Domains, Interval, Region, inside
from .validated import Prior
from .verdicts import FailsError, UndecidedError, say
from .witnesses import dependence, is_short

Place = dict[sp.Symbol, sp.Expr]


def limiting_density(prior: Prior, edge: Edge, steps: Steps) -> sp.Expr:
    """The limit of ρ = π(θ) / π(a) at the edge, if it is the same for every a."""
    support = _limiting_support(prior, edge)
    region, anchor = prior.region.on(support), _anchor(prior, support)
    steps["rho"] = _ratio(prior.kernel, anchor)
    steps["s"], steps["edge"], steps["support"] = prior.s, edge.at, support

    # For the numerical checks: straight from the density as the caller wrote it.
    log_rho = sp.log(prior.kernel / prior.kernel.xreplace(anchor), evaluate=False)
    log_limit = _log_limit(prior, edge, anchor, log_rho, region)
    density = kernel(log_limit, prior.theta, region)
    steps["limit"] = _ratio(density, anchor)
    if density.has(*prior.centre):
        fixed = _interior_point(support)
        shape = density / density.xreplace(fixed)
        if witness := dependence(shape, prior.centre, region, quote=False):
            raise FailsError(
                "the limit{} depends on {}: divided by its value at {}, it is {}",
                say(" {}", density) if is_short(density) else "",
                [a for a in prior.centre if density.has(a)],
                fixed,
                witness,
            )
        density = kernel(logarithm(sp.simplify(shape), region), prior.theta, region)
    if not region.equal(sp.log(density / density.xreplace(anchor)), log_limit):
        raise UndecidedError("the density {} failed its numerical check", density)
    return density


def _limiting_support(prior: Prior, edge: Edge) -> Domains:
    support = dict(prior.support)
    for symbol, domain in prior.support.items():
        if not any(end.has(*prior.parameters) for end in domain):
            continue
        low, high = (factored(edge.limit(end, prior.region)) for end in domain)
        if low == high:
            raise FailsError("the support shrinks to the point {}", low)
        if any(prior.region.variation(end, prior.centre) for end in (low, high)):
            raise FailsError(
                "the limit's support, from {} to {}, depends on {}",
                low,
                high,
                list(prior.centre),
            )
        support[symbol] = Interval(low, high)
    return support


def _anchor(prior: Prior, support: Domains) -> Place:
    """Where ρ is 1: at the centre, unless that is not a possible value of θ."""
    anchor = dict(zip(prior.theta, prior.centre, strict=False))
    if len(prior.theta) == len(prior.centre):
        moved = [p | {z: p[a] for z, a in anchor.items()} for p in prior.region.points]
        if all(
            inside(support, p) and 0 < value(prior.kernel, p) < sp.oo for p in moved
        ):
            return anchor
    return _interior_point(support)


def _interior_point(domains: Domains) -> Place:
    point: Place = {}
    for symbol, domain in domains.items():
        point[symbol] = domain.interior.xreplace(point)
    return point


def _ratio(density: sp.Expr, anchor: Place) -> sp.Expr:
    """π(θ) / π(anchor), with like powers kept together."""
    factors = []
    for factor in sp.Mul.make_args(density):
        base, power = factor.as_base_exp()
        if power.has(*anchor) and not base.has(*anchor):
            rise = power - power.xreplace(anchor)
            factors.append(base ** min(rise, sp.factor_terms(rise), key=sp.count_ops))
        elif power.has(*anchor) or base.xreplace(anchor).is_number:
            factors.append(factor / factor.xreplace(anchor))
        else:
            factors.append((base / base.xreplace(anchor)) ** power)
    return sp.Mul(*factors)


def _log_limit(
    prior: Prior, edge: Edge, anchor: Place, log_rho: sp.Expr, region: Region
) -> sp.Expr:
    """The first of SymPy's answers that the numbers bear out."""
    for guess in _guesses(prior.kernel, anchor, edge, region):
        if is_finite(guess):
            if edge.confirms(log_rho, guess, region):
                return guess
        elif guess is not sp.nan and (ways := edge.runaways(log_rho, region)):
            raise FailsError(
                "ρ tends to {} as {} tends to {}, so there is no limiting density",
                " or ".join("0" if way < 0 else "infinity" for way in sorted(ways)),
                prior.s,
                edge.at,
            )
    raise UndecidedError(
        "no limit of ρ as {} tends to {} could be confirmed", prior.s, edge.at
    )


def _guesses(
    density: sp.Expr, anchor: Place, edge: Edge, region: Region
) -> Iterator[sp.Expr]:
    """Candidates for the limit of log ρ, the cheapest first."""
    if is_finite(direct := edge.substitute(density)):
        logs = logarithm(direct, region)
        yield logs - logs.xreplace(anchor)
    terms = varying(logarithm(density, region), anchor, region)
    rises = {t - t.xreplace(anchor): c for t, c in terms.items()}
    # A term free of s needs only the limit of its coefficient.
    limits = {t: edge.guess(c) for t, c in rises.items() if not t.has(edge.s)}
    tangled = [t * c for t, c in rises.items() if t.has(edge.s)]
    yield combine(limits) + sp.Add(*map(edge.guess, tangled))
    # With θ = a exp(z), powers of θ / a become exponentials, which SymPy expands well.
    logs = {t: sp.Dummy(real=True) for t in anchor if t.is_positive}
    moved = combine(rises).xreplace({t: anchor[t] * sp.exp(z) for t, z in logs.items()})
    yield edge.guess(moved).xreplace(
        {z: sp.log(t / anchor[t]) for t, z in logs.items()}
    )
