"""Whether a prior, or its posterior for some data, has finite mass."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import sympy as sp
from sympy.core.assumptions import check_assumptions

from .declarations import Symbols, constant, read_expression
from .equations import roots
from .evaluation import finite, value
from .integrals import standard
from .kernels import combine, factored, kernel, logarithm, varying
from .limits import Edge, edges
from .models import Likelihood, sampling_of
from .observations import read_observations, require_possible
from .regions import Domains, Interval, Region, defining, rename
from .tails import converges, diverges
from .validated import Sampling, bounds_from_data
from .verdicts import ModelError, UndecidedError

# Without a value for a known constant, the answer must be the same at each of these.
TRIALS = (sp.Rational(1, 10**4), sp.Rational(7, 10), sp.S.One, sp.Integer(10**4))
LINE, POSITIVE = Interval(-sp.oo, sp.oo), Interval(sp.S.Zero, sp.oo)


def known_values(constants: Mapping | None, density: sp.Expr, domains: Domains) -> dict:
    """The caller's values for known constants, matched by name to a model's."""
    if not isinstance(constants, Mapping | None):
        raise ModelError(f"constants must map symbols to numbers: {constants!r}")
    names = {str(c): read_expression(v, str(c)) for c, v in (constants or {}).items()}
    for name, number in names.items():
        if not (number.is_number and number.is_finite):
            raise ModelError(f"the constant {name} must be a finite number: {number}")
        if name in map(str, domains):
            raise ModelError(f"{name} is not a known constant")
    used = sp.Tuple(density, defining(*domains.values())).free_symbols
    known = {z: names[z.name] for z in used if z.name in names}
    for z, number in known.items():
        if number < 0 and constant(z).is_positive:
            raise ModelError(f"{z} was taken to be positive: declare it real=True")
    return known


def is_proper(density: sp.Expr, domains: Domains, constants: Mapping | None) -> bool:
    """Whether a density, in the caller's symbols, has a finite integral."""
    known = known_values(constants, density, domains)
    density, domains = density.xreplace(known), rename(domains, known)
    symbols, verdicts = Symbols([domains], [density]), set()
    density, domains = density.xreplace(symbols.inward), rename(domains, symbols.inward)
    for trial in itertools.product(*(_trials(c, density) for c in symbols.constants)):
        values = dict(zip(symbols.constants, trial, strict=True))
        ranges = rename(domains, values)
        if not any((low >= high) is sp.true for low, high in ranges.values()):
            region = Region.spanning(ranges, [], sp.S.One)
            verdicts.add(_has_finite_mass(density.xreplace(values), region))
    if len(verdicts) != 1:
        raise UndecidedError("that depends on {}: give constants=", symbols.constants)
    return verdicts.pop()


def _trials(c: sp.Symbol, density: sp.Expr) -> list[sp.Expr]:
    """Values of a constant: the usual ones, and those at which an exponent turns."""
    powers = {f.exp for f in density.atoms(sp.Pow) if f.exp.free_symbols == {c}}
    turns = {root for power in powers for root in roots(power.diff(c), c)}
    return [
        x
        for x in sp.ordered({*TRIALS, *(-x for x in TRIALS), *turns})
        if check_assumptions(x, c)
    ]


def posterior_is_proper(
    density: sp.Expr,
    domains: Domains,
    likelihood: Likelihood,
    data: Any,
    constants: Mapping | None,
) -> bool:
    """Whether prior times likelihood has a finite integral."""
    model = sampling_of(likelihood)
    model.require_parameters(domains)
    names = {z.name: z for z in model.symbols.outward}
    used = sp.Tuple(density, *domains, defining(*domains.values())).free_symbols
    inward = {z: names.get(z.name, z) for z in used}
    domains, counts = rename(domains, inward), read_observations(data, model.data)
    others = {*inward.values(), *model.symbols.constants} - {*domains}
    model.require_cover(Region.spanning(domains, others, sp.S.One))
    rows = [dict(zip(model.data, row, strict=True)) for row in counts]
    known = known_values(constants, model.density, model.theta | model.data)
    for row in rows:
        require_possible(row, rename(model.data, known))
    for x, _, z, side, bound in bounds_from_data(model.data, model.theta, model.region):
        ends: list = list(domains[z])
        ends[side] = (sp.Max, sp.Min)[side](
            ends[side], *(bound.subs(x, row[x]) for row in rows)
        )
        if (ends[0] >= ends[1]) is sp.true:
            raise ModelError(f"no value of {z} could have given these data")
        domains[z] = Interval(*ends)
    density = density.xreplace(inward)
    known |= known_values(constants, density, domains)
    verdict = _location_scale(density.xreplace(known), domains, model, known, counts)
    if verdict is not None:
        return verdict
    logs = combine(varying(model.log_density, model.theta, model.region))
    total = sp.Add(
        *(n * logs.xreplace(row) for row, n in zip(rows, counts.values(), strict=True))
    )
    product = density * sp.exp(total, evaluate=False)
    return is_proper(product, domains, constants)


def _location_scale(
    prior: sp.Expr, domains: Domains, model: Sampling, known: dict, counts: Counter
) -> bool | None:
    """The verdict for f((x − μ)/σ)/σ with f bounded, under a power of σ. Else None.

    μ contributes a width of order σ. For large σ every observation lies in the body of
    f. For small σ those tied at one value do, and the rest lie out in its tails.
    """
    ranges = {domain: z for z, domain in domains.items()}
    if (len(domains), {*ranges}, [*model.data.values()]) != (
        2,
        {LINE, POSITIVE},
        [LINE],
    ):
        return None
    mu, sigma, (x,), region = ranges[LINE], ranges[POSITIVE], model.data, model.region
    shape = model.log_density.xreplace({mu: sp.S.Zero, sigma: sp.S.One})
    standardised = shape.xreplace({x: (x - mu) / sigma}) - sp.log(sigma)
    power = factored(sigma * prior.diff(sigma) / prior)
    if prior.has(mu) or not region.equal(standardised, model.log_density):
        return None
    shape = shape.xreplace(known)
    if shape.free_symbols != {x} or not power.is_number:
        return None
    poles, complete = _poles(shape, x, region)
    if not (complete and all(finite(value(shape.subs(x, z), {})) for z in poles)):
        return None
    n, below, splits = counts.total(), 0, defaultdict(list)
    for _, ties in sorted(counts.items()):
        # The exponent is linear in the split, so its first and last are the extremes.
        splits[ties].append((below, n - ties - below))
        below += ties
    body = (power + 1 - n) * sp.log(sigma)
    left, right = (shape.xreplace({x: side / sigma}) for side in (-1, 1))
    small, large = edges(sigma, POSITIVE)
    verdicts = {converges(body, large, {})} | {
        converges(body + i * left + j * right, small, {})
        for split in splits.values()
        for i, j in (split[0], split[-1])
    }
    return False if False in verdicts else None if None in verdicts else True


def _has_finite_mass(density: sp.Expr, region: Region) -> bool:
    """Integrate out one parameter at a time, and judge the last by its exponents."""
    theta = region.domains
    if not theta:
        return True
    logs = logarithm(density, region)
    terms = varying(logs, theta, region)
    density = kernel(logs, theta, region)
    innermost = [z for z in reversed(theta) if not defining(*theta.values()).has(z)]
    for z in innermost:
        rest = Region({y: d for y, d in theta.items() if y != z}, region.points)
        own = combine({t: c for t, c in terms.items() if t.has(z)})
        if not sp.Tuple(own, *theta[z]).has(*rest.domains):
            if not _converges_everywhere(own, z, region):
                return False
            return _has_finite_mass(kernel(logs, rest.domains, region), rest)
    for z in innermost:
        rest = Region({y: d for y, d in theta.items() if y != z}, region.points)
        if found := standard(density, [], z, region):
            shapes = [factored(shape) for shape in found.shapes]
            if any(value(shape, p) <= 0 for shape in shapes for p in region.points):
                return False
            if all(shape.is_positive for shape in shapes):
                return _has_finite_mass(found.total, rest)
    for z in innermost:
        for edge in edges(z, theta[z]):
            if any(diverges(combine(terms), edge, p) for p in region.points):
                return False
    raise UndecidedError("no one of {} could be integrated out", list(theta))


def _poles(logs: sp.Expr, z: sp.Symbol, region: Region) -> tuple[set[sp.Expr], bool]:
    """Where a log-density may be infinite within z's range, and whether that is all."""
    # Where a factor with a positive power vanishes, there is no pole.
    risky = sp.Tuple(
        *(
            term.args[0] if isinstance(term, sp.log) and power.is_positive else term
            for term, power in varying(logs, [z], region).items()
        )
    )
    bases = {f.args[0] for f in risky.atoms(sp.log)}
    bases |= {f.base for f in risky.atoms(sp.Pow) if not f.exp.is_positive}
    bases |= {sp.cos(*f.args) for f in risky.atoms(sp.tan, sp.sec)}
    bases |= {sp.sin(*f.args) for f in risky.atoms(sp.cot, sp.csc)}
    gammas = risky.atoms(sp.gamma, sp.loggamma, sp.polygamma)
    complete, zeros = all(region.sign(f.args[-1]) > 0 for f in gammas), set()
    for base in {f.args[0] if isinstance(f, sp.Abs) else f for f in bases}:
        if base.is_positive or not base.has(z):
            continue
        zeros |= {*roots(base, z)}
        if base.has(sp.sin, sp.cos) or not region.sign(base):
            # `roots` gives only those that it can, and only in one period.
            every = sp.solveset(base, z, sp.Interval.open(*region.domains[z]))
            listed = isinstance(every, sp.FiniteSet) or every is sp.EmptySet
            zeros |= {*every} if listed else set()
            complete &= listed
    return {
        r for r in zeros if finite(value(r, {})) and region.holds(z, r)[0]
    }, complete


def _converges_everywhere(logs: sp.Expr, z: sp.Symbol, region: Region) -> bool:
    """For a function of z alone: at both ends, and at each pole between them."""
    poles, complete = _poles(logs, z, region)
    ends = edges(z, region.domains[z])
    ends += [Edge(z, pole, side) for pole in sp.ordered(poles) for side in (1, -1)]
    absolute = logs.replace(sp.log, lambda base: sp.log(abs(base)))
    verdicts = {edge: converges(absolute, edge, {}) for edge in ends}
    if False in verdicts.values():
        return False
    for edge, verdict in verdicts.items():
        if verdict is None:
            raise UndecidedError(
                "the density has no clear exponent at {} = {}", z, edge.at
            )
    if not complete:
        raise UndecidedError("the density's poles in {} could not all be found", z)
    return True
