"""The conjugate update: a and s after n observations, found by matching terms."""

import itertools
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from .equations import roots, solutions
from .evaluation import Point, agree, finite, log, value
from .kernels import Terms, combine, factored, logarithm, separate, tidy
from .models import Family, Likelihood, Prior, Sampling
from .printing import aligned, latex, plain
from .regions import Interval, Region, draw, inside, outcomes
from .timelimit import TIMEOUT, within
from .verdicts import FailsError, ModelError, UndecidedError


class _Mean(sp.Symbol):
    """The sample mean of a function of the data."""

    function: sp.Expr

    def _latex(self, printer: Any) -> str:
        return rf"\overline{{{latex(self.function)}}}"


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
    r"""Solve :math:`\pi_{a_1,s_1}(\theta) \propto \pi_{a,s}(\theta) \prod_i f(x_i \mid \theta)`."""
    pair = Pair(family, likelihood)
    return within(timeout, pair.update).xreplace(pair.outward)


class Pair:
    """A family with a likelihood, and points at which to test their update."""

    def __init__(self, family: Family, likelihood: Likelihood) -> None:
        self.prior: Prior = Family.read(family)
        self.sampling: Sampling = Likelihood.read(likelihood)
        prior, sampling = self.prior, self.sampling
        ours, theirs = (
            {z.name: d for z, d in m.theta.items()} for m in (prior, sampling)
        )
        if ours.keys() != theirs.keys():
            raise ModelError(
                f"the family is a prior for {', '.join(ours)}, but the likelihood's "
                f"parameters are {', '.join(theirs)}"
            )
        names = {z.name: z for z in prior.symbols.outward}
        roles = [*prior.centre, prior.s, *sampling.data]
        for z in sampling.symbols.outward:
            if z.name in names and (z in roles or names[z.name] in roles):
                raise ModelError(f"{z} has different roles in family and likelihood")
        shared = {z: names.get(z.name, z) for z in sampling.symbols.outward}
        self.density = sampling.density.xreplace(shared)
        self.data = {
            x: type(d)(*sp.Tuple(*d).xreplace(shared)) for x, d in sampling.data.items()
        }
        self.allowed = {
            shared[z]: type(d)(*sp.Tuple(*d).xreplace(shared))
            for z, d in sampling.theta.items()
        }
        self.outward = sampling.symbols.outward | prior.symbols.outward
        self.constants = {
            *prior.symbols.constants,
            *map(shared.get, sampling.symbols.constants),
        }
        self.n = self._fresh("n", positive=True)
        self.statistics: list[sp.Symbol] = []

    def _fresh(self, name: str, **assumptions: bool) -> sp.Symbol:
        while name in {z.name for z in self.outward}:
            name += "'"
        symbol = sp.Symbol(name, **assumptions)
        self.outward[symbol] = sp.Symbol(name)
        return symbol

    def update(self) -> Update:
        """Derive the update and check it against Bayes' theorem."""
        prior = self.prior
        self.region = Region.spanning(prior.region.domains | self.data, self.constants)
        if not all(inside(self.allowed, p) for p in self.region.points):
            raise ModelError(
                "the family gives mass where the likelihood's theta cannot be"
            )
        self.samples = [self._sample(i, p) for i, p in enumerate(self.region.points)]
        for point, sample in zip(self.region.points, self.samples, strict=True):
            point[self.n] = len(sample)
        self.means: dict[sp.Expr, sp.Symbol] = {}
        matches = self._matching_terms() + self._matching_support()

        unknowns = {
            z: sp.Dummy(z.name, **z.assumptions0) for z in [*prior.centre, prior.s]
        }
        targets = {sp.Dummy(): new for _, new in matches}
        equations = [
            old.xreplace(unknowns) - y
            for (old, _), y in zip(matches, targets, strict=True)
        ]
        found = [
            {z: solution[u].xreplace(targets) for z, u in unknowns.items()}
            for solution in solutions(equations, list(unknowns.values()))
        ]
        for posterior in sorted(found, key=self._misplaced):
            posterior = {z: tidy(new, self.region) for z, new in posterior.items()}
            if self._obeys_bayes(posterior):
                return Update(posterior, self.n, self.means)
        if len(found) == 1 and all(
            e.is_rational_function(*unknowns.values()) for e in equations
        ):
            for old, new in matches:
                if not self.region.equal(old.xreplace(found[0]), new):
                    raise FailsError(
                        "the family is not conjugate: no values of {} match every "
                        "term of the posterior",
                        list(unknowns),
                    )
        raise UndecidedError(
            "the posterior's {} could not be solved for", list(unknowns)
        )

    def _sample(self, seed: int, point: Point) -> list[Point]:
        """A small sample. Every value of finite data occurs, so no mean is extreme."""
        rng = random.Random(seed)
        if all(not isinstance(d, Interval) and d_finite(d) for d in self.data.values()):
            values = list(itertools.islice(outcomes(self.data, point), 200))
            return values + rng.choices(values, k=1 + seed)
        return [draw(self.data, point, rng) for _ in range(3 + seed)]

    def _statistic(
        self, symbol: sp.Symbol, function: sp.Expr, summary: Any
    ) -> sp.Symbol:
        for point, sample in zip(self.region.points, self.samples, strict=True):
            point[symbol] = summary([value(function, x) for x in sample])
        self.statistics.append(symbol)
        return symbol

    def _mean(self, function: sp.Expr) -> sp.Expr:
        if function == 1:
            return function
        if function not in self.means:
            sign = {"positive" if function.is_nonnegative else "real": True}
            if function.is_Symbol:
                head, *tail = sp.printing.conventions.split_super_sub(function.name)
                symbol = self._fresh(head + "bar" + function.name[len(head) :], **sign)
            else:
                symbol = _Mean(f"mean({function})", **sign)
                symbol.function = function
            self.means[function] = self._statistic(
                symbol, function, lambda v: sum(v) / len(v)
            )
        return self.means[function]

    def _terms(self, density: sp.Expr) -> Terms:
        terms = separate(logarithm(density, self.region), self.prior.theta, self.region)
        return {t: terms[t] for t in sorted(terms, key=sp.default_sort_key) if t != 1}

    def _matching_terms(self) -> list[tuple[sp.Expr, sp.Expr]]:
        """The coefficient of each term of log π, before and after the sample."""
        prior, region = self.prior, self.region
        before, added = self._terms(prior.kernel), self._terms(self.density)
        if tangled := [t for t in before if t.has(*prior.centre, prior.s)]:
            raise UndecidedError(
                "no conjugate update was found: in the family's logarithm, {} does "
                "not separate {} from the other parameters",
                tangled[0],
                list(prior.theta),
            )
        if any(t.has(*self.data) for t in added) and len(self.data) == 1:
            ((x, domain),) = self.data.items()
            if not isinstance(domain, Interval) and d_finite(domain):
                # However a finite table is spelt, its logarithm is a polynomial in x.
                xs = [sp.nsimplify(p[x]) for p in outcomes(self.data, region.points[0])]
                table = [(v, logarithm(self.density.subs(x, v), region)) for v in xs]
                added = self._terms(sp.exp(sp.interpolate(table, x), evaluate=False))
        before, added = self._in_one_basis(before, added)
        matches = []
        for term, old in before.items():
            parts = separate(added.get(term, sp.S.Zero), self.data, region)
            parts = {t: parts[t] for t in sorted(parts, key=sp.default_sort_key)}
            gain = combine(
                {self._mean(t): c for t, c in parts.items() if factored(c) != 0}
            )
            if old.has(*prior.centre, prior.s):
                matches.append((old, old + self.n * gain))
            elif not region.equal(gain, sp.S.Zero):
                raise FailsError(
                    "the family is not conjugate: the data change the coefficient "
                    "of {} in its logarithm, which is always {}",
                    term,
                    old,
                )
        return matches

    def _in_one_basis(self, before: Terms, added: Terms) -> tuple[Terms, Terms]:
        """Restate both in linearly independent terms, such as 1/(1+θ) for θ/(1+θ)."""
        terms = [sp.S.One, *(before | added)]
        rng, point = random.Random(0), self.region.points[0]
        places = [
            draw(self.prior.support, point, rng, 2) for _ in range(len(terms) + 6)
        ]
        columns = {t: np.array([float(value(t, p)) for p in places]) for t in terms}
        basis = [sp.S.One]
        for term in terms[1:]:
            matrix = np.transpose([columns[t] for t in basis])
            weights = np.linalg.lstsq(matrix, columns[term])[0]
            if (
                np.abs(matrix @ weights - columns[term]).max()
                > 1e-9 * np.abs(columns[term]).max()
            ):
                basis.append(term)
                continue
            if term.has(*self.data):
                raise UndecidedError("{} does not separate the data from θ", term)
            for group in before, added:
                coefficient = group.pop(term, 0)
                for t, weight in zip(basis[1:], weights[1:], strict=True):
                    share = sp.Rational(weight).limit_denominator(1000)
                    group[t] = group.get(t, 0) + share * coefficient
        for term, coefficient in added.items():
            if term.has(*self.data):
                raise FailsError(
                    "the family is not conjugate: the data bring in {}, which its "
                    "logarithm lacks",
                    term,
                )
            before.setdefault(term, sp.S.Zero * coefficient)
        return before, added

    def _matching_support(self) -> list[tuple[sp.Expr, sp.Expr]]:
        """Each moving end of θ's support, before and after the sample."""
        (theta, support), *others = self.prior.support.items()
        after = list(support)
        for x, domain in self.data.items():
            for upper, end in enumerate(list(domain)[:2]):
                if not end.has(*self.prior.theta):
                    continue
                extreme = self._fresh(
                    f"{x}_{'max' if upper else 'min'}", **x.assumptions0
                )
                self._statistic(extreme, x, max if upper else min)
                bounds = roots(end - extreme, theta)
                slope = self.region.sign(end.diff(theta))
                if others or len(bounds) != 1 or not slope:
                    raise UndecidedError(
                        "{} could not be turned into a bound on θ", end
                    )
                side = int((slope > 0) != upper)
                after[side] = (sp.Max, sp.Min)[side](after[side], bounds[0])
        matches = []
        for old, new in zip(support, after, strict=True):
            if old.has(*self.prior.centre, self.prior.s):
                matches.append((old, new))
            elif old != new:
                raise FailsError(
                    "the family is not conjugate: the data move the end {} of its support",
                    old,
                )
        return matches

    def _moved(self, posterior: Mapping, point: Point) -> Point:
        return point | {z: value(new, point) for z, new in posterior.items()}

    def _misplaced(self, posterior: Mapping) -> int:
        """Whether a root leaves the declared ranges, as a negative scale would."""
        ranges = self.prior.centre | {self.prior.s: self.prior.s_range}
        return not inside(ranges, self._moved(posterior, self.region.points[0]))

    def _obeys_bayes(self, posterior: Mapping) -> bool:
        """Whether the updated member is prior × likelihood, for actual samples."""
        prior, rng, verdicts = self.prior, random.Random(0), []
        for point, sample in zip(self.region.points[:5], self.samples, strict=False):
            moved = self._moved(posterior, point)
            if not all(map(finite, moved.values())):
                return False
            gaps = []
            for place in (draw(prior.support, moved, rng) for _ in range(3)):
                theta = {z: place[z] for z in prior.theta}
                gap = log(value(prior.kernel, place)) - log(
                    value(prior.kernel, point | theta)
                )
                gaps.append(
                    gap - sum(log(value(self.density, x | theta)) for x in sample)
                )
            verdicts.append(agree(gaps[0], gaps[1]) and agree(gaps[0], gaps[2]))
        return all(verdicts)


def d_finite(domain: Any) -> bool:
    return not sp.Tuple(*domain).has(sp.oo, -sp.oo)
