"""The conjugate update: a and s after n observations, found by matching terms."""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from .equations import solutions
from .evaluation import Point, agree, finite, value
from .kernels import Terms, combine, factored, logarithm, separate, tidy
from .models import Family, Likelihood
from .pairing import Pair
from .printing import aligned, latex, plain
from .regions import Domains, Region, draw, inside, is_table, outcomes
from .timelimit import TIMEOUT, within
from .validated import bounds_from_data
from .verdicts import FailsError, UndecidedError


@dataclass(frozen=True, repr=False, eq=False)
class Update(Mapping):
    """The posterior parameters: ``update[a]`` is a₁, and ``update[s]`` is s₁.

    Attributes
    ----------
    n : Symbol
        The sample size. It is ``Symbol("n")`` unless the model uses that name.
    means : dict
        The symbol that stands for the sample mean of each function of the data.
        For ``x`` it is ``Symbol("xbar")``. Where the data bound θ, their extremes
        appear too, as ``Symbol("x_max")`` and ``Symbol("x_min")``.
    """

    posterior: dict[sp.Symbol, sp.Expr]
    n: sp.Symbol
    means: dict[sp.Expr, sp.Symbol]

    def __getitem__(self, parameter: sp.Symbol) -> sp.Expr:
        return self.posterior[parameter]

    def __iter__(self) -> Iterator[sp.Symbol]:
        return iter(self.posterior)

    def __len__(self) -> int:
        return len(self.posterior)

    def __repr__(self) -> str:
        return ", ".join(f"{old} -> {plain(new)}" for old, new in self.items())

    def xreplace(self, names: Mapping) -> "Update":
        """The same update in other symbols."""
        posterior, means = (
            {key.xreplace(names): item.xreplace(names) for key, item in group.items()}
            for group in (self.posterior, self.means)
        )
        return Update(posterior, self.n.xreplace(names), means)

    def _repr_latex_(self) -> str:
        rows = [(latex(old), r"\mapsto", new) for old, new in self.items()]
        return rf"$\displaystyle {aligned(rows)}$"


def conjugate_update(
    family: Family, likelihood: Likelihood, *, timeout: float = TIMEOUT
) -> Update:
    r"""Solve :math:`\pi_{a_1,s_1} \propto \pi_{a,s} \prod_{i=1}^n f(x_i \mid \theta)`.

    Both logarithms are written as sums of coefficients times functions of θ, and the
    coefficients are matched. The result is checked against Bayes' theorem on samples.

    Raises
    ------
    FailsError
        If the family is not conjugate to the likelihood.
    UndecidedError
        If no update is found and confirmed within ``timeout`` seconds.

    Examples
    --------
    >>> from refprior.symbolic import families, likelihoods
    >>> conjugate_update(families.gamma_by_rate(), likelihoods.poisson())
    a -> (a*s + n*xbar)/(n + s), s -> n + s
    """
    pair = Pair(family, likelihood)
    return within(timeout, lambda: find_update(pair)).xreplace(pair.outward)


def find_update(pair: Pair) -> Update:
    """The update, in the library's own symbols."""
    pair.populate()
    region, parameters = pair.region, pair.prior.parameters
    matches = _matching_terms(pair) + _matching_support(pair)
    # Solving with a symbol for each right side keeps the elimination small.
    unknowns = {z: sp.Dummy(z.name, **z.assumptions0) for z in parameters}
    targets = {sp.Dummy(): new for _, new in matches}
    equations = [
        old.xreplace(unknowns) - y for (old, _), y in zip(matches, targets, strict=True)
    ]
    found = [
        {z: solution[u].xreplace(targets) for z, u in unknowns.items()}
        for solution in solutions(equations, list(unknowns.values()))
        if len(solution) == len(unknowns)
    ]
    # Of two roots, prefer one that stays in range, as a negative scale would not.
    found.sort(key=lambda new: not inside(parameters, _moved(new, region.points[0])))
    for posterior in found:
        posterior = {z: tidy(new, region) for z, new in posterior.items()}
        if _obeys_bayes(pair, posterior):
            return Update(posterior, pair.n, pair.means)
    rational = all(old.is_rational_function(*parameters) for old, _ in matches)
    matched = (region.equal(old.xreplace(*found), new) for old, new in matches)
    if rational and len(found) == 1 and not all(matched):
        raise _not_conjugate("no {} match every term of the posterior", [*parameters])
    raise UndecidedError("the posterior's {} could not be solved for", [*parameters])


def _not_conjugate(template: str, *parts: Any) -> FailsError:
    return FailsError("the family is not conjugate: " + template, *parts)


def _terms(logs: sp.Expr, variables: Domains, region: Region) -> Terms:
    terms = separate(logs, variables, region)
    return {term: terms[term] for term in sp.ordered(terms)}


def _matching_terms(pair: Pair) -> list[tuple[sp.Expr, sp.Expr]]:
    """The coefficient of each term of log π, before and after the sample."""
    prior, region = pair.prior, pair.region
    before = _terms(logarithm(prior.kernel, region), prior.theta, region)
    if tangled := [term for term in before if term.has(*prior.parameters)]:
        raise UndecidedError(
            "no conjugate update was found: {} does not separate from {} in the "
            "family's logarithm",
            list(prior.theta),
            [z for z in prior.parameters if sp.Tuple(*tangled).has(z)],
        )
    added = _terms(logarithm(pair.density, region), prior.theta, region)
    if any(term.has(*pair.data) for term in added) and is_table(pair.data):
        added = _terms(_interpolated(pair), prior.theta, region)
    before, added = _in_one_basis(pair, before, added)
    matches = []
    for term, old in before.items():
        parts = _terms(added.get(term, sp.S.Zero), pair.data, region)
        gain = combine({pair.mean(t): c for t, c in parts.items() if factored(c) != 0})
        if old.has(*prior.parameters):
            matches.append((old, old + pair.n * gain))
        elif not region.equal(gain, sp.S.Zero):
            raise _not_conjugate(
                "the data change the coefficient of {} in its logarithm, which is "
                "always {}",
                term,
                old,
            )
    return matches


def _interpolated(pair: Pair) -> sp.Expr:
    """However a table of probabilities is spelt, its logarithm is a polynomial in x."""
    rows = outcomes(pair.data)
    values = {x: {row[x] for row in rows} for x in pair.data}
    return sp.Add(
        *(
            logarithm(pair.density.xreplace(row), pair.region)
            * sp.Mul(
                *((x - v) / (row[x] - v) for x in row for v in values[x] - {row[x]})
            )
            for row in rows
        )
    )


def _in_one_basis(pair: Pair, before: Terms, added: Terms) -> tuple[Terms, Terms]:
    """Restate both in linearly independent terms, such as 1/(1+θ) for θ/(1+θ)."""
    rng, point = random.Random(0), pair.region.points[0]
    terms = list(before | added)
    places = [draw(pair.prior.support, point, rng, 2) for _ in range(len(terms) + 6)]
    basis = {sp.S.One: np.ones(len(places))}
    for term in terms:
        column = np.array([float(value(term, place)) for place in places])
        matrix = np.transpose(list(basis.values()))
        weights = np.linalg.lstsq(matrix, column)[0]
        if np.abs(matrix @ weights - column).max() > 1e-9 * np.abs(column).max():
            if term.has(*pair.data):
                raise _not_conjugate("the data bring in {}, which it lacks", term)
            basis[term] = column
            continue
        for kept, weight in list(zip(basis, weights, strict=True))[1:]:
            share = sp.Rational(weight).limit_denominator(1000)
            if abs(share - weight) > 1e-8 or term.has(*pair.data):
                raise UndecidedError("{} could not be matched with {}", term, kept)
            for group in before, added:
                group[kept] = group.get(kept, 0) + share * group.get(term, 0)
    del basis[sp.S.One]
    return {t: before.get(t, sp.S.Zero) for t in basis}, added


def _matching_support(pair: Pair) -> list[tuple[sp.Expr, sp.Expr]]:
    """Each moving end of θ's support, before and after the sample."""
    prior, matches = pair.prior, []
    after: dict = {z: list(domain) for z, domain in prior.support.items()}
    for x, upper, z, side, bound in bounds_from_data(
        pair.data, prior.theta, pair.region
    ):
        extreme = pair.fresh(f"{x}_{'max' if upper else 'min'}", **x.assumptions0)
        pair.statistic(extreme, x, max if upper else min)
        after[z][side] = (sp.Max, sp.Min)[side](after[z][side], bound.subs(x, extreme))
    for z, domain in prior.support.items():
        for old, new in zip(domain, after[z], strict=True):
            if old.has(*prior.parameters):
                matches.append((old, new))
            elif old != new:
                raise _not_conjugate("the data move the end {} of its support", old)
    return matches


def _moved(posterior: Mapping, point: Point) -> Point:
    return point | {z: value(new, point) for z, new in posterior.items()}


def _obeys_bayes(pair: Pair, posterior: Mapping) -> bool:
    """Whether the updated member is prior times likelihood, for actual samples."""
    prior, rng = pair.prior, random.Random(0)
    for point, sample in zip(pair.region.points[:4], pair.samples, strict=False):
        moved, ratios = _moved(posterior, point), []
        if not all(finite(moved[z]) for z in posterior):
            return False
        for place in (draw(prior.support, moved, rng) for _ in range(3)):
            theta = {z: place[z] for z in prior.theta}
            product = value(prior.kernel, point | theta)
            product *= math.prod(value(pair.density, x | theta) for x in sample)
            ratios.append(value(prior.kernel, place) / product)
        if not all(agree(ratio / ratios[0], 1) for ratio in ratios):
            return False
    return True
