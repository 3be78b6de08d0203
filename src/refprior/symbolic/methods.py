"""Definitions 1, 2 and 3 of Gómez Sánchez-Manzano and Gómez-Villegas (1990)."""

from collections.abc import Iterable, Iterator

import sympy as sp

from .conjugacy import Pair, Update
from .derivation import Derivation, Steps, derive
from .equations import roots, solutions
from .evaluation import value
from .kernels import tidy
from .limiting import limiting_density
from .limits import Edge, is_finite
from .models import Family, Likelihood, Prior
from .regions import inside
from .timelimit import TIMEOUT
from .verdicts import FailsError, Sentence, UndecidedError, say

Centre = dict[sp.Symbol, sp.Expr]


def method1(family: Family, *, timeout: float = TIMEOUT) -> Derivation:
    """Reference density I."""
    prior = Family.read(family)

    def work(steps: Steps) -> sp.Expr:
        return limiting_density(prior, _ends(prior)[0], steps)

    return derive("Method 1", work, prior.theta, prior.symbols.outward, timeout)


def method2(
    family: Family, likelihood: Likelihood, *, timeout: float = TIMEOUT
) -> Derivation:
    """Reference density II."""
    pair = Pair(family, likelihood)

    def work(steps: Steps) -> sp.Expr:
        steps["update"] = update = pair.update()
        edge, statistic = _forgetting(pair, update)
        steps["statistic"] = _one_or_many(statistic)
        _require_one_value(pair.prior, edge)
        return limiting_density(pair.prior, edge, steps)

    return derive("Method 2", work, pair.prior.theta, pair.outward, timeout)


def method3(
    family: Family,
    likelihood: Likelihood,
    *,
    extension: str | None = None,
    timeout: float = TIMEOUT,
) -> Derivation:
    """Reference density III."""
    if extension not in (None, "weights", "equidistant"):
        raise ValueError(
            f'extension must be None, "weights" or "equidistant": {extension!r}'
        )
    pair = Pair(family, likelihood)

    def work(steps: Steps) -> sp.Expr:
        steps["update"] = update = pair.update()
        statistic = (_estimate if extension else _averaged)(pair, update)
        steps["statistic"] = _one_or_many(statistic)
        if extension == "equidistant":
            # |a₁ − a|² − |a₁ − t|², as a difference of squares.
            balance = sum(
                (t - a) * (2 * update[a] - a - t) for a, t in statistic.items()
            )
            steps["balance"] = balance = tidy(balance, pair.region)
        else:
            steps["weight"] = weight = _weight(pair, update, statistic)
            balance = weight - sp.S.Half
        steps["s_hat"] = target = _balancing(pair, balance)
        if not target.has(*pair.statistics):
            # Section 6: ŝ is asked only of samples whose estimate is its own a.
            target = target.xreplace(statistic)
        edge = _reaching(pair, update, target)
        if not extension:
            _require_one_value(pair.prior, edge)
        return limiting_density(pair.prior, edge, steps)

    title = f"Method 3 ({extension})" if extension else "Method 3"
    return derive(title, work, pair.prior.theta, pair.outward, timeout)


def _one_or_many(centre: Centre) -> sp.Basic:
    first, *others = centre.values()
    return sp.Tuple(first, *others) if others else first


def _ends(prior: Prior) -> list[Edge]:
    """The two ends of the range of s, the less informative first."""
    ends = [Edge(prior.s, prior.s_range.low, 1), Edge(prior.s, prior.s_range.high, -1)]
    return ends if prior.precise else ends[::-1]


def _is_value_of_s(pair: Pair, root: sp.Expr) -> Iterator[bool]:
    scale = {pair.prior.s: pair.prior.s_range}
    return (
        inside(scale, p | {pair.prior.s: value(root, p)}) for p in pair.region.points
    )


def _candidates(pair: Pair, condition: sp.Expr) -> Iterator[Edge]:
    """The values of s at which a condition might vanish for every sample."""
    yield from _ends(pair.prior)
    s = pair.prior.s
    factors = sp.Mul.make_args(tidy(condition, pair.region).as_numer_denom()[0])
    for factor in factors:
        if factor.free_symbols <= {s, *pair.constants}:
            for root in roots(factor, s):
                if all(_is_value_of_s(pair, root)):
                    yield Edge(s, root, 1)


def _require_one_value(prior: Prior, edge: Edge) -> None:
    if prior.region.variation(edge.at, prior.centre):
        raise FailsError(
            "the edge {} is not one value of {}: it depends on {}",
            edge.at,
            prior.s,
            list(prior.centre),
        )


def _first_variation(
    pair: Pair, exprs: Iterable[sp.Expr], symbols: Iterable[sp.Symbol]
) -> Sentence | None:
    for expr in exprs:
        if witness := pair.region.variation(expr, symbols):
            return witness
    return None


def _forgetting(pair: Pair, update: Update) -> tuple[Edge, Centre]:
    """The value of s at which a₁ is free of a, and what a₁ then is."""
    centre, region, witnesses = list(pair.prior.centre), pair.region, []
    for edge in _candidates(pair, update[centre[0]].diff(centre[0])):
        limits = [tidy(edge.limit(update[a], region), region) for a in centre]
        if all(map(is_finite, limits)):
            witnesses.append((edge.at, _first_variation(pair, limits, centre)))
            if not witnesses[-1][1]:
                free = [region.without(limit, centre) for limit in limits]
                return edge, dict(zip(centre, free, strict=True))
    raise FailsError(
        "at no value of {} is the posterior centre free of {}{}",
        pair.prior.s,
        centre,
        say("; in the limit at {}, {}", *witnesses[0]) if witnesses else "",
    )


def _averaged(pair: Pair, update: Update) -> Centre:
    """The statistic t in a₁ = w a + (1 − w) t, where w is free of a."""
    centre, region, statistic = list(pair.prior.centre), pair.region, {}
    for a in centre:
        slope = tidy(update[a].diff(a), region)
        if witness := region.variation(slope, centre):
            raise FailsError(
                "the weights depend on {}, since the posterior centre is not linear "
                "in it; as to its slope, {}",
                centre,
                witness,
            )
        if region.equal(slope, sp.S.One):
            raise FailsError(
                "the posterior centre is not a weighted average: its slope in {} is 1",
                a,
            )
        statistic[a] = tidy((update[a] - slope * a) / (1 - slope), region)
    return _as_statistic(pair, statistic)


def _estimate(pair: Pair, update: Update) -> Centre:
    """The statistic that a₁ moves towards, when a₁ need not be linear in a."""
    centre = list(pair.prior.centre)
    try:
        return _forgetting(pair, update)[1]
    except FailsError:
        for fixed in solutions([update[a] - a for a in centre], centre):
            return _as_statistic(pair, {a: tidy(fixed[a], pair.region) for a in centre})
        raise


def _as_statistic(pair: Pair, statistic: Centre) -> Centre:
    parameters = [*pair.prior.centre, pair.prior.s]
    if witness := _first_variation(pair, statistic.values(), parameters):
        raise FailsError(
            "the posterior centre is not a weighted average of the prior centre and a "
            "statistic; as to what would have to be that statistic, {}",
            witness,
        )
    return {a: pair.region.without(t, parameters) for a, t in statistic.items()}


def _weight(pair: Pair, update: Update, statistic: Centre) -> sp.Expr:
    """The weight w of the prior centre in a₁ = w a + (1 − w) t."""
    region = pair.region
    weights = [tidy((update[a] - t) / (a - t), region) for a, t in statistic.items()]
    if witness := _first_variation(pair, weights, pair.statistics):
        raise FailsError(
            "the weights depend on the data; as to the prior's weight, {}", witness
        )
    for other in weights:
        if not region.equal(weights[0], other):
            raise FailsError(
                "the centres have different weights, {} and {}", weights[0], other
            )
    return region.without(weights[0], pair.statistics)


def _balancing(pair: Pair, balance: sp.Expr) -> sp.Expr:
    """ŝ: the value of s at which prior and sample count equally."""
    s = pair.prior.s
    found = roots(balance, s)
    # A small sample may put ŝ out of range, so any one point is enough.
    valid = [root for root in found if any(_is_value_of_s(pair, root))]
    if len(valid) == 1 and pair.region.equal(
        balance.xreplace({s: valid[0]}), sp.S.Zero
    ):
        return tidy(valid[0], pair.region)
    if not valid and (found or not balance.has(s)):
        raise FailsError("no value of {} gives prior and sample equal weight", s)
    raise UndecidedError("{} = 0 could not be solved for one value of {}", balance, s)


def _reaching(pair: Pair, update: Update, target: sp.Expr) -> Edge:
    """The value of s from which the posterior's s is the target, whatever the sample."""
    s, region, reached = pair.prior.s, pair.region, []
    for edge in _candidates(pair, update[s] - target):
        reached.append(edge.limit(update[s], region))
        if is_finite(reached[-1]) and region.equal(reached[-1], target):
            return edge
    raise FailsError(
        "from no value of {} is the posterior's {} equal to ŝ for every sample: "
        "from {} it is {}, where ŝ is {}{}",
        s,
        s,
        _ends(pair.prior)[0].at,
        tidy(reached[0], region),
        target if sp.count_ops(target) < 20 else "another function",
        ", which depends on the data" if target.has(*pair.statistics) else "",
    )
