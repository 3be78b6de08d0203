"""Time the symbolic library beside plain SymPy. Run it as a script.

Every job starts with the caches empty, and ours include their numerical checks. Each
race is shown twice: with the declaration of the model, which checks it, and without.
The models are those of ``tests/symbolic/cases.py``.
"""

import statistics
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import sympy as sp
from sympy import stats
from sympy.core.cache import clear_cache

from refprior import symbolic as rp
from refprior.symbolic import families, likelihoods
from refprior.symbolic.timelimit import within
from timing import RACE_HEADER, best_time, duration, print_table, race_row

sys.path.append(str(Path(__file__).parents[1] / "symbolic"))
import cases

PATIENCE = 2  # Seconds that a rival is given.
WAYS = ("declaring the model too", "from a declared model")


def cold(job, repeats=1):
    return best_time(job, repeats, reset=clear_cache)


def both_ways(function, declare):
    """A function's time in each of the `WAYS`. Like a rival, it has one run of each."""
    return cold(lambda: function(declare())), cold(partial(function, declare()))


def rival(job):
    """A rival's time, and whether it gave an answer."""
    answers = []

    def attempt():
        try:
            answers.append(within(PATIENCE, job))
        except rp.UndecidedError:
            answers.append(sp.nan)

    seconds = cold(attempt)
    return seconds, not answers[0].has(sp.nan, sp.Integral, sp.Sum, sp.Limit)


def expected_hessian(distribution, *theta):
    """Jeffreys's prior as a user of ``sympy.stats`` would write it."""
    variable, x = distribution("X", *theta), sp.Symbol("x", positive=True)
    logs = sp.expand_log(sp.log(stats.density(variable)(x)), force=True)
    hessian = sp.hessian(logs, theta).subs(x, variable)
    return sp.sqrt(sp.simplify(-hessian.applyfunc(stats.E)).det().factor())


def jeffreys_rows():
    real, (p, q) = sp.Symbol("m", real=True), sp.symbols("p q", positive=True)
    distributions = {
        "Poisson": (stats.Poisson, p),
        "geometric": (stats.Geometric, p),
        "exponential": (stats.Exponential, p),
        "normal": (stats.Normal, real, p),
        "log-normal": (stats.LogNormal, real, p),
        "Cauchy": (stats.Cauchy, real, p),
        "logistic": (stats.Logistic, real, p),
        "Laplace": (stats.Laplace, real, p),
        "gamma": (lambda name, k, rate: stats.Gamma(name, k, 1 / rate), p, q),
        "Weibull": (stats.Weibull, p, q),
        "inverse Gaussian": (stats.GaussianInverse, p, q),
        "beta": (stats.Beta, p, q),
        "N(θ, θ⁴)": (lambda name, t: stats.Normal(name, t, t**2), p),
    }
    ours = {
        name: both_ways(lambda model: held(rp.jeffreys(model)), case.likelihood)
        for name, case in cases.RULES.items()
    }
    theirs = {
        name: rival(lambda model=model: expected_hessian(*model))
        for name, model in distributions.items()
    }
    finished = [name for name, (_, answered) in theirs.items() if answered]
    for way, label in enumerate(WAYS):
        yield race_row(
            f"Jeffreys's prior, {label} (median of the {len(finished)} models in "
            f"{len(theirs)} that SymPy finishes in {PATIENCE} s; we solve all)",
            statistics.median(ours[name][way] for name in finished),
            "`sympy.stats.E` of the Hessian",
            statistics.median(theirs[name][0] for name in finished),
            goal=2,
        )
    slowest = max(ours, key=ours.get)
    yield budget_row(
        f"Jeffreys's prior: slowest of {len(ours)} ({slowest})", ours[slowest][0], 1
    )


def limit_of_ratio(family, edge):
    """The paper's limit, in symbols that know their signs."""
    (theta,), (a,), s = family.theta, family.centre, family.s
    ratio = family.density / family.density.subs(theta, a)
    domains = family.theta | family.centre
    signed = {
        z: sp.Symbol(
            z.name,
            **{
                "real"
                if z in domains and domains[z].low.is_extended_negative
                else "positive": True
            },
        )
        for z in ratio.free_symbols | {s}
    }
    side = "+" if edge == family.s_range.low else "-"
    return sp.limit(ratio.xreplace(signed), signed[s], edge.xreplace(signed), side)


def method_rows():
    ours, theirs, together = [], [], []
    for case in cases.METHODS.values():
        family = case.family()
        edge = rp.method1(family).steps.get("edge")
        if len(family.theta) == 1 and edge is not None:
            ours.append(both_ways(rp.method1, case.family))
            theirs.append(rival(lambda f=family, edge=edge: limit_of_ratio(f, edge)))
        if case.likelihood:
            together.append(
                cold(lambda case=case: all_three(case.family(), case.likelihood()))
            )
    answered = sum(answered for _, answered in theirs)
    for way, label in enumerate(WAYS):
        yield race_row(
            f"Method 1, {label} (total over {len(ours)} families; SymPy answers "
            f"{answered}, unchecked, within {PATIENCE} s each)",
            sum(times[way] for times in ours),
            "`sympy.limit` of the ratio",
            sum(seconds for seconds, _ in theirs),
            goal=2,
        )
    yield budget_row(
        f"All three methods: median of {len(together)} families",
        statistics.median(together),
        0.2,
    )


def all_three(family, likelihood):
    rp.method1(family), rp.method2(family, likelihood), rp.method3(family, likelihood)


def held(result):
    assert result.status == "holds", result
    return result


def budget_row(job, seconds, budget):
    result = "met" if seconds < budget else "missed"
    return [job, duration(seconds), "", "", f"{duration(budget)}: {result}"]


def length(thing):
    """The symbols and numbers that it takes to write a question or an answer."""
    match thing:
        case rp.Family():
            return length([thing.density, thing.theta, thing.centre])
        case rp.Likelihood():
            return length([thing.density, thing.theta, thing.data])
        case rp.Derivation():
            return length([thing.density, thing.domain])
        case Mapping():
            return length(list(thing.items()))
        case np.ndarray():
            return thing.size
        case list() | tuple() | sp.MatrixBase():
            return sum(map(length, thing))
        case sp.Basic() if thing.args:
            return length(thing.args)
    return 1


def growth_rows():
    """Each public function on an input, and on one ten times the size."""

    def pair(k):
        return families.dirichlet(k), likelihoods.multinomial(k)

    def translations(k):
        parameters = dict.fromkeys(sp.symbols(f"m:{k}"), cases.LINE) | {
            cases.sigma: cases.POSITIVE
        }
        return lambda g, h: [
            *(g[i] + g[-1] * h[i] for i in range(k)),
            g[-1] * h[-1],
        ], parameters

    def means(k):
        model = cases.means(k)
        return model, list(model.theta)

    def sample(n):
        return likelihoods.normal(), np.random.default_rng(1).normal(size=n)

    left_haar = rp.jeffreys(likelihoods.normal())
    jobs = [
        ("`Family`, Dirichlet's k", 3, families.dirichlet, lambda k: [k]),
        ("`Likelihood`, multinomial's k", 3, likelihoods.multinomial, lambda k: [k]),
        ("`conjugate_update`, Dirichlet's k", 3, rp.conjugate_update, pair),
        ("`method1`, Dirichlet's k", 3, rp.method1, lambda k: [families.dirichlet(k)]),
        (
            "`method2`, Dirichlet's k",
            3,
            lambda *p: held(rp.method2(*p, timeout=60)),
            pair,
        ),
        (
            "`method3`, Dirichlet's k",
            3,
            lambda *p: held(rp.method3(*p, timeout=60)),
            pair,
        ),
        (
            "`fisher_information`, multinomial's k",
            2,
            rp.fisher_information,
            lambda k: [likelihoods.multinomial(k)],
        ),
        (
            "`jeffreys`, multinomial's k",
            2,
            lambda m: held(rp.jeffreys(m, timeout=60)),
            lambda k: [likelihoods.multinomial(k)],
        ),
        (
            "`reference_prior`, normal means",
            2,
            lambda *m: held(rp.reference_prior(*m, timeout=60)),
            means,
        ),
        (
            "`haar`, means with one scale",
            2,
            lambda *g: held(rp.haar(*g, side="left")),
            translations,
        ),
        (
            "`is_proper`, multinomial's k",
            1,
            rp.Derivation.is_proper,
            lambda k: [rp.jeffreys(likelihoods.multinomial(k))],
        ),
        (
            "`posterior_is_proper`, observations",
            100,
            left_haar.posterior_is_proper,
            sample,
        ),
        (
            "`to_numpy`, points",
            100_000,
            lambda z: left_haar.to_numpy()(z, z),
            lambda n: [np.linspace(1, 2, n)],
        ),
    ]
    for name, size, function, inputs in jobs:
        small, large = (cold(partial(function, *inputs(k))) for k in (size, 10 * size))
        sizes = f"{size:,} to {10 * size:,}"
        less, more = (length([i := inputs(k), function(*i)]) for k in (size, 10 * size))
        growth = f"{large / small:.0f}×", f"{more / less:.0f}×"
        yield [f"{name}, {sizes}", duration(small), duration(large), *growth]


if __name__ == "__main__":
    # SymPy and SciPy import parts of themselves on first use. Neither side pays.
    expected_hessian(stats.Exponential, sp.Symbol("p", positive=True))
    rp.method3(families.normal(), likelihoods.normal_mean()).to_numpy()
    print_table(RACE_HEADER, [*jeffreys_rows(), *method_rows()])
    print_table(
        ["Function, and what grows", "Small", "Large", "Time", "Length"], growth_rows()
    )
