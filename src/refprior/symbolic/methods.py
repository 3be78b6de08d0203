"""Definitions 1, 2 and 3 of Gómez Sánchez-Manzano and Gómez-Villegas (1990)."""

from collections.abc import Iterable, Iterator

import sympy as sp

from .conjugacy import Update, find_update
from .derivation import Derivation, Steps, derive
from .equations import roots, solutions
from .kernels import derivative, tidy
from .limiting import limiting_density
from .limits import Edge, edges, is_finite
from .models import Family, Likelihood, prior_of
from .pairing import Pair
from .timelimit import TIMEOUT
from .validated import Prior
from .verdicts import FailsError, Sentence, UndecidedError, say
from .witnesses import dependence, is_short

Centre = dict[sp.Symbol, sp.Expr]


def method1(family: Family, *, timeout: float = TIMEOUT) -> Derivation:
    r"""Definition 1: the limit of :math:`\rho = \pi_{a,s}(\theta) / \pi_{a,s}(a)`.

    The limit is taken at the least informative edge of s, and must be the same for
    every a, up to a constant. If a is not a possible value of θ, ρ divides by the
    density at a fixed point instead.

    Returns
    -------
    Derivation
        With the steps ``rho``, ``s``, ``edge`` and ``limit``. After ``timeout`` seconds
        it is undecided.

    Examples
    --------
    >>> from refprior.symbolic import families
    >>> method1(families.gamma_by_variance())
    Method 1 holds: density 1/theta
    """
    prior = prior_of(family)

    def work(steps: Steps) -> sp.Expr:
        return limiting_density(prior, _ends(prior)[0], steps)

    return derive("Method 1", work, prior.theta, prior.symbols.outward, timeout)


def method2(
    family: Family, likelihood: Likelihood, *, timeout: float = TIMEOUT
) -> Derivation:
    r"""Definition 2: the limiting density at the s for which :math:`a_1` is free of a.

    That s may be an end of its range or a point within it, but must be one value for
    every a.

    Returns
    -------
    Derivation
        With the steps ``update``, ``statistic`` (what :math:`a_1` becomes), and those
        of `method1`. After ``timeout`` seconds it is undecided.

    Examples
    --------
    >>> from refprior.symbolic import families, likelihoods
    >>> method2(families.normal(), likelihoods.normal_mean()).statistic
    xbar
    """
    pair = Pair(family, likelihood)

    def work(steps: Steps) -> sp.Expr:
        steps["update"] = update = find_update(pair)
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
    r"""Definition 3: the limiting density at the s for which :math:`s_1 = \hat s`.

    The posterior centre must be :math:`a_1 = w a + (1 - w) t` for a statistic t, with
    w a function of s and n alone. Then :math:`\hat s` is the s that makes w a half.

    Parameters
    ----------
    family : Family
    likelihood : Likelihood
    extension : {None, "weights", "equidistant"}
        The extensions of section 6. With ``"weights"``, w and the edge of s may depend
        on a, and :math:`\hat s` is taken at a = t. With ``"equidistant"`` there need
        be no w: :math:`\hat s` puts :math:`a_1` as far from a as from t, in Euclidean
        distance. If it then depends on the data, it must be met for every sample.
    timeout : float
        Seconds after which the result is undecided.

    Returns
    -------
    Derivation
        With the steps ``update``, ``statistic``, ``weight`` (or, for equidistance,
        ``balance``, the difference of squared distances), ``s_hat``, and those of
        `method1`.

    Examples
    --------
    >>> from refprior.symbolic import families, likelihoods
    >>> gamma, poisson = families.gamma_by_variance(), likelihoods.poisson()
    >>> method3(gamma, poisson).status
    'fails'
    >>> method3(gamma, poisson, extension="weights").s_hat
    a/n
    """
    if extension not in (None, "weights", "equidistant"):
        raise ValueError(
            f'extension must be None, "weights" or "equidistant": {extension!r}'
        )
    pair = Pair(family, likelihood)

    def work(steps: Steps) -> sp.Expr:
        steps["update"] = update = find_update(pair)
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
    ends = edges(prior.s, prior.s_range)
    return ends if prior.role == "precision" else ends[::-1]


def _candidates(pair: Pair, condition: sp.Expr) -> Iterator[Edge]:
    """The values of s at which a condition might vanish for every sample."""
    yield from _ends(pair.prior)
    s = pair.prior.s
    factors = sp.Mul.make_args(tidy(condition, pair.region).as_numer_denom()[0])
    for factor in factors:
        if factor.free_symbols <= {s, *pair.constants}:
            for root in roots(factor, s):
                if all(pair.region.holds(s, root)):
                    yield Edge(s, root, 1)


def _require_one_value(prior: Prior, edge: Edge) -> None:
    if prior.region.variation(edge.at, prior.centre):
        raise FailsError(
            "the edge {} is not one value of {}: it depends on {}",
            edge.at,
            prior.s,
            list(prior.centre),
        )


def _first_dependence(
    pair: Pair, exprs: Iterable[sp.Expr], symbols: list[sp.Symbol]
) -> Sentence | None:
    return next(
        filter(None, (dependence(e, symbols, pair.region) for e in exprs)), None
    )


def _without(expr: sp.Expr, idle: list[sp.Symbol]) -> sp.Expr:
    """An expression rid of symbols on which it has been shown not to depend."""
    return sp.simplify(expr) if expr.has(*idle) else expr


def _forgetting(pair: Pair, update: Update) -> tuple[Edge, Centre]:
    """The value of s at which a₁ is free of a, and what a₁ then is."""
    centre, region, witnesses = list(pair.prior.centre), pair.region, []
    first, *_ = centre
    for edge in _candidates(pair, derivative(update[first], first)):
        limits = [tidy(edge.limit(update[a], region), region) for a in centre]
        if all(map(is_finite, limits)):
            witnesses.append((edge.at, _first_dependence(pair, limits, centre)))
            if not witnesses[-1][1]:
                free = [_without(limit, centre) for limit in limits]
                return edge, dict(zip(centre, free, strict=True))
    raise FailsError(
        "at no value of {} is the posterior centre free of {}{}",
        pair.prior.s,
        centre,
        say("; in the limit at {} it is {}", *witnesses[0]) if witnesses else "",
    )


def _averaged(pair: Pair, update: Update) -> Centre:
    """The statistic t in a₁ = w a + (1 − w) t, where w is free of a."""
    centre, region, statistic = list(pair.prior.centre), pair.region, {}
    for a in centre:
        slope = tidy(derivative(update[a], a), region)
        if witness := dependence(slope, centre, region):
            raise FailsError(
                "the weights depend on {}, since the posterior centre is not linear "
                "in it: its slope is {}",
                centre,
                witness,
            )
        if region.equal(slope, sp.S.One):
            raise FailsError(
                "the posterior centre is no weighted average: its slope in {} is 1",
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
            if len(fixed) == len(centre):
                return _as_statistic(
                    pair, {a: tidy(fixed[a], pair.region) for a in centre}
                )
        raise


def _as_statistic(pair: Pair, statistic: Centre) -> Centre:
    parameters = [*pair.prior.centre, pair.prior.s]
    if witness := _first_dependence(pair, statistic.values(), parameters):
        raise FailsError(
            "the posterior centre is not a weighted average of the prior centre and a "
            "statistic: the statistic would be {}",
            witness,
        )
    return {a: _without(t, parameters) for a, t in statistic.items()}


def _weight(pair: Pair, update: Update, statistic: Centre) -> sp.Expr:
    """The weight w of the prior centre in a₁ = w a + (1 − w) t."""
    region = pair.region
    weights = [tidy((update[a] - t) / (a - t), region) for a, t in statistic.items()]
    if witness := _first_dependence(pair, weights, pair.statistics):
        raise FailsError("the weights depend on the data: the prior's is {}", witness)
    for other in weights:
        if not region.equal(weights[0], other):
            raise FailsError(
                "the centres have different weights, {} and {}", weights[0], other
            )
    return _without(weights[0], pair.statistics)


def _balancing(pair: Pair, balance: sp.Expr) -> sp.Expr:
    """ŝ: the value of s at which prior and sample count equally."""
    s = pair.prior.s
    found = roots(balance, s)
    # A small sample may put ŝ out of range, so any one point is enough.
    valid = [root for root in found if any(pair.region.holds(s, root))]
    match valid:
        case [root] if pair.region.equal(balance.xreplace({s: root}), sp.S.Zero):
            return tidy(root, pair.region)
    if not valid and (found or not balance.has(s)):
        raise FailsError("no value of {} gives prior and sample equal weight", s)
    raise UndecidedError("{} = 0 could not be solved for one value of {}", balance, s)


def _reaching(pair: Pair, update: Update, target: sp.Expr) -> Edge:
    """The prior s from which the posterior s is the target, whatever the sample."""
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
        target if is_short(target) else "another function",
        ", which depends on the data" if target.has(*pair.statistics) else "",
    )
