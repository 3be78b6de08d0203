"""Other spellings of a model give the same answer, and malformed ones are refused."""

import contextlib
import dataclasses
import re
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from sympy import Rational, exp, factorial, log, oo, sqrt

from refprior.symbolic import (
    Family,
    Likelihood,
    families,
    jeffreys,
    likelihoods,
    method1,
    method3,
    validated,
)
from refprior.symbolic.models import sampling_of
from refprior.symbolic.regions import Region

from .cases import (
    ARCSINE,
    HALDANE,
    LINE,
    POSITIVE,
    UNIT,
    a,
    beta_family,
    c,
    family,
    mu,
    n,
    normal,
    proportional,
    s,
    sampling,
    theta,
    x,
    y,
)

BERNOULLI = theta**x * (1 - theta) ** (1 - x)
ODDS = theta / (1 - theta)
NORMAL = normal(theta, a, s)


@pytest.mark.parametrize(
    ("density", "values"),
    [
        (theta * x + (1 - theta) * (1 - x), sp.FiniteSet(0, 1)),
        (exp(x * log(ODDS)) / (1 + ODDS), {0, 1}),
        (sp.Piecewise((theta, sp.Eq(x, 1)), (1 - theta, True)), range(2)),
        (
            theta * sp.KroneckerDelta(x, 1) + (1 - theta) * sp.KroneckerDelta(x, 0),
            sp.Range(2),
        ),
        (abs(1 - x - theta), frozenset({0.0, 1.0})),
        (3 * BERNOULLI, {0, 1}),
        ((1 + (2 * theta - 1) * x) / 2, {-1, 1}),
    ],
)
def test_the_bernoulli_spelt_another_way(density, values):
    model = sampling(density, UNIT, values)
    result = method3(families.beta_by_precision(), model)
    assert (result.density, result.s_hat) == (HALDANE, n)
    assert proportional(jeffreys(model).density, ARCSINE, model.theta)


@pytest.mark.parametrize("assumed", [{"positive": True}, {"real": True}])
def test_the_answer_is_in_the_callers_symbols(assumed):
    t, m, k = sp.symbols("theta a s", **assumed)
    prior = Family(
        t ** (m * k - 1) * (1 - t) ** ((1 - m) * k - 1) / sp.beta(m * k, (1 - m) * k),
        theta={t: [0, 1.0]},
        centre={m: sp.Interval.open(0, 1)},
        precision={k: (np.int64(0), np.inf)},
    )
    result = method3(prior, likelihoods.bernoulli())
    assert result.density == 1 / (t * (1 - t))
    assert result.update[k] == k + n


def test_symbols_are_matched_by_name():
    positive = sp.Symbol("theta", positive=True)
    model = Likelihood(
        positive * exp(-positive * x), theta={theta: POSITIVE}, data={x: POSITIVE}
    )
    assert jeffreys(model).density == 1 / theta


def test_symbols_may_share_names_with_functions_and_keywords():
    shape, rate, z = sp.symbols("gamma lambda exp")
    density = rate**shape * z ** (shape - 1) * exp(-rate * z) / sp.gamma(shape)
    result = jeffreys(
        sampling(density, {shape: POSITIVE, rate: POSITIVE}, {z: POSITIVE})
    )
    assert result.to_numpy()(1, 2) == pytest.approx(np.sqrt(np.pi**2 / 6 - 1) / 2)
    named = dataclasses.replace(result, density=sp.gamma(shape) / rate)
    assert named.to_numpy()(4, 2) == 3


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (0.5, Rational(1, 2)),
        (1 / 3, Rational(1, 3)),
        (Fraction(2, 7), Rational(2, 7)),
        (0.12345, Rational(2469, 20000)),
    ],
)
def test_a_decimal_is_the_fraction_it_stands_for(written, meant):
    prior = beta_family(written + a * s, written + (1 - a) * s, precision=POSITIVE)
    assert method1(prior).density == theta ** (meant - 1) * (1 - theta) ** (meant - 1)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (1 / 999, Rational(1, 999)),
        (np.pi / 1000, sp.pi / 1000),
        (1 / 1001, Rational(999000999000999, 10**18)),
        (0.333333333333, Rational(333333333333, 10**12)),
    ],
)
def test_only_a_simple_fraction_is_read_into_a_decimal(written, meant):
    assert sampling(BERNOULLI, (0, written), {0, 1}).theta[theta].high == meant


def test_a_constant_declared_real_or_negative_is_not_taken_to_be_positive():
    for assumed, expected in [("real", abs), ("negative", lambda z: z)]:
        k = sp.Symbol("k", **{assumed: True})
        model = sampling(normal(x, (theta - k) ** 2, 1), POSITIVE, LINE)
        assert jeffreys(model).density == expected(theta - k)
    assert (
        jeffreys(sampling(normal(x, (theta + c) ** 2, 1), POSITIVE, LINE)).density
        == theta + c
    )


def test_a_sign_must_hold_for_large_and_small_constants():
    for root in c, 1 / c:
        model = sampling(normal(x, theta**2 / 2 - root * theta, 1), (50, oo), LINE)
        density = jeffreys(model).density.subs(
            c, 100 if root == c else Rational(1, 100)
        )
        assert density.subs(theta, 60) == density.subs(theta, 140) > 0


def test_constants_are_tried_where_the_model_makes_sense():
    low, high = sp.symbols("low high")
    assert jeffreys(sampling(normal(x, theta, 1), (low + 2, high), LINE)).density == 1
    assert jeffreys(sampling(normal(x, theta, sqrt(c - 2)), LINE, LINE)).density == 1
    needs_large_c = (1 + (theta - a) ** 2 / s**2) ** (1 - c)
    assert method1(family(needs_large_c, LINE, dispersion=POSITIVE)).density == 1


def test_a_datum_assumed_nonnegative_may_be_zero():
    k = sp.Symbol("k", nonnegative=True)
    assert sampling(BERNOULLI.subs(x, k), UNIT, {k: range(2)}).data == {k: (0, 1, 1)}


def test_a_slowly_decaying_density_is_accepted():
    assert family(exp(-(abs(theta - a) ** (s / 100))), LINE, dispersion=POSITIVE).s == s


def test_a_model_shows_what_it_was_given_and_cannot_be_changed():
    prior = families.beta_by_variance()
    assert (prior.theta, prior.centre) == ({theta: UNIT}, {a: UNIT})
    assert (prior.s, prior.s_range) == (s, (0, a * (1 - a)))
    assert likelihoods.bernoulli().density == BERNOULLI
    assert likelihoods.bernoulli().data == {x: sp.FiniteSet(0, 1)}
    with pytest.raises(AttributeError, match="a Family cannot be changed"):
        prior.density = 1


def declared(density=NORMAL, **changes):
    parts = {"theta": {theta: LINE}, "centre": {a: LINE}, "dispersion": {s: POSITIVE}}
    return Family(density, **parts | changes)


INFINITE = "the density cannot be normalised: its mass is infinite as theta tends to "
UNSUMMED = "the likelihood does not sum to 1"

VARIES = UNSUMMED + ", or to any constant: its "

MALFORMED = {
    INFINITE + "oo, at a = 1, s = 1": lambda: family(
        theta ** (a * s - 1), POSITIVE, precision=POSITIVE
    ),
    INFINITE + "-oo": lambda: declared(1 / (s + abs(theta - a))),
    INFINITE + "0": lambda: beta_family(a * (s - 1), 1, precision=POSITIVE),
    INFINITE + "1": lambda: beta_family(a * s, -c, precision=POSITIVE),
    "a is missing from the density": lambda: declared(a * normal(theta, 0, s)),
    "s is missing from the density": lambda: declared(normal(theta, a, 1) / s),
    "theta is missing from the density": lambda: declared(normal(x, a, s)),
    "x is missing from the density": lambda: sampling(theta, UNIT, {0, 1}),
    "mu is missing from the density": lambda: sampling(
        BERNOULLI, {theta: UNIT, mu: LINE}, {0, 1}
    ),
    "the domain of s is empty or reversed: it runs from oo to 0": lambda: declared(
        dispersion={s: (oo, 0)}
    ),
    "the domain of a is empty or reversed": lambda: declared(centre={a: (1, 1)}),
    "the domain of theta is empty or reversed": lambda: sampling(
        c * BERNOULLI, (1, 0), {0, 1}
    ),
    "the domain of x is empty or reversed": lambda: sampling(BERNOULLI, UNIT, range(0)),
    "the domain of a uses s, which is not declared before it": lambda: declared(
        centre={a: (0, s)}
    ),
    "theta is given two roles": lambda: declared(centre={theta: LINE}),
    "give exactly one of dispersion= and precision=": lambda: declared(
        precision={s: POSITIVE}
    ),
    "exactly one of": lambda: declared(dispersion=None),
    "dispersion must be a single symbol": lambda: declared(
        dispersion={s: UNIT, c: UNIT}
    ),
    "precision must map symbols to domains, as in {x: (0, 1)}": lambda: declared(
        dispersion=None, precision={}
    ),
    "theta must map symbols": lambda: declared(theta=theta),
    "centre must map symbols": lambda: declared(centre={"a": LINE}),
    "data must map symbols": lambda: Likelihood(
        BERNOULLI, theta={theta: UNIT}, data=[x]
    ),
    "the domain of a must be an interval (low, high): {0, 1}": lambda: declared(
        centre={a: {0, 1}}
    ),
    "support must be an interval (low, high): (0, 1, 2)": lambda: declared(
        support=(0, 1, 2)
    ),
    "support= is for a single theta": lambda: declared(
        theta={theta: LINE, mu: LINE}, support=UNIT
    ),
    "the support reaches outside the domain of theta": lambda: declared(
        theta={theta: POSITIVE}, support=(a - s, a + s)
    ),
    "the domain of x must be an interval (low, high), a FiniteSet": lambda: sampling(
        BERNOULLI, UNIT, set()
    ),
    "an increasing Range": lambda: sampling(BERNOULLI, UNIT, range(1, -1, -1)),
    "the density must be a SymPy expression or a number: 'theta'": lambda: declared(
        "theta"
    ),
    "must be a SymPy expression or a number: theta > 0": lambda: declared(theta > 0),
    "must be a SymPy expression or a number: Matrix": lambda: declared(
        sp.Matrix([NORMAL])
    ),
    "the density has no real value: f(theta)": lambda: declared(
        sp.Function("f")(theta)
    ),
    "has no real value: I*theta": lambda: declared(sp.I * theta),
    "the domain of a has no real value: nan": lambda: declared(
        centre={a: (0, float("nan"))}
    ),
    "theta is assumed positive, but its domain is not": lambda: declared(
        theta={sp.Symbol("theta", positive=True): LINE}
    ),
    "the density is not positive at a = 1, s = 1, theta = 1;": lambda: declared(
        -NORMAL
    ),
    "the density is not positive at a": lambda: declared(sqrt(theta) * NORMAL),
    (
        "the density is not positive at theta = 1, x = "
        "0; the domains must cover only where it is"
    ): lambda: sampling(BERNOULLI, POSITIVE, {0, 1}),
    "the density is not positive at theta": lambda: sampling(
        sp.Heaviside(20 * theta - x) / theta, POSITIVE, POSITIVE
    ),
    "a continuous range of data is 1 at theta = 1 but 1/2 at theta = 2": lambda: (
        sampling(exp(-theta * x), POSITIVE, POSITIVE)
    ),
    VARIES + "total is 3/4 at theta = 1/2 but 0.8125 at theta = 1/4": lambda: sampling(
        BERNOULLI * (1 - theta), UNIT, range(3)
    ),
    # Ranges cut short, which matters only for a large or a small θ.
    VARIES + "total is 1 at theta = 0.518 but ": lambda: sampling(
        theta**x * exp(-theta) / factorial(x), POSITIVE, range(30)
    ),
    "1 at theta = 0.518 but 0.1991 at theta = 0.00222": lambda: sampling(
        theta * exp(-theta * x), POSITIVE, (0, 100)
    ),
    "is 1 at c = 1, theta = 1 but 1/2 at c = 1, theta = 2": lambda: sampling(
        c * exp(-theta * x), POSITIVE, POSITIVE
    ),
    VARIES + "total is 0.9995 at theta = 0.518 but 0.9989 at theta = 1.15": lambda: (
        sampling(theta**x * exp(-theta * 1.001) / factorial(x), POSITIVE, sp.Naturals0)
    ),
    UNSUMMED + ": its mass is infinite as x tends to oo": lambda: sampling(
        theta**x * exp(-theta), POSITIVE, sp.Naturals0
    ),
    UNSUMMED: lambda: sampling(
        normal(x, theta, 1) * exp(-theta * y), POSITIVE, {x: LINE, y: POSITIVE}
    ),
    "k must be a positive whole number: 0": lambda: families.dirichlet(0),
    "k must be a positive whole number: 2.5": lambda: likelihoods.multinomial(2.5),
    'centre must be "moments" or "variance"': lambda: families.normal_inverse_gamma(
        centre="mean"
    ),
}


@pytest.mark.parametrize("message", MALFORMED)
def test_a_malformed_model_is_refused_with_the_cause(message):
    with pytest.raises(ValueError, match=re.escape(message)) as refusal:
        MALFORMED[message]()
    assert not hasattr(refusal.value, "status")


def test_one_cell_is_the_smallest_dirichlet():
    cell = sp.Symbol("theta_1")
    assert method1(families.dirichlet(1)).density == 1 / (cell * (1 - cell))


def ordered(density, domains):
    return Family(density, theta=domains, centre={a: POSITIVE}, precision={s: POSITIVE})


TRIANGLE, WEDGE = {x: UNIT, y: (0, x)}, {x: POSITIVE, y: (x, oo)}


@pytest.mark.parametrize(
    ("density", "domains"),
    [
        (x ** (a - 2) * (1 + y) ** -s, TRIANGLE),
        (x**a * exp(-s * y), WEDGE),
        (x ** (a - 2) * y**-s, {x: UNIT, y: (1, 1 + x)}),
        (x ** (a - 3) * exp(-s * y * c), TRIANGLE | {c: (0, y)}),
        (x ** (a - 3) * exp(-s * y * c), TRIANGLE | {c: (0, x)}),
    ],
)
def test_mass_that_a_moving_range_keeps_finite_is_accepted(density, domains):
    assert ordered(density, domains).density == density


@pytest.mark.parametrize(
    ("density", "domains", "edge"),
    [
        (x ** (-a - 2) * (1 + y) ** -s, TRIANGLE, 0),
        (y**a / x ** (a + 2) * s**y, TRIANGLE, 0),
        (x**a * exp(s * (x - y)), WEDGE, oo),
        ((1 - x) ** -a * exp(-s * y), TRIANGLE, 1),
        ((1 - x) ** -a * exp(-s * y * c), TRIANGLE | {c: (0, y)}, 1),
    ],
)
def test_infinite_mass_is_seen_along_a_moving_range(density, domains, edge):
    with pytest.raises(ValueError, match=f"infinite as x tends to {edge}, at a = 1"):
        ordered(density, domains)


def test_a_symbol_assumed_positive_may_not_be_even_slightly_negative():
    p = sp.Symbol("p", positive=True)
    with pytest.raises(ValueError, match="p is assumed positive, but its domain"):
        sampling(normal(x, p, 1), {p: (-0.5, 0.5)}, LINE)


def test_a_count_may_be_zero_and_a_continuous_quantity_may_not():
    model = sampling_of(likelihoods.poisson())
    (mean,), (count,) = model.theta, model.data
    assert (mean.is_positive, count.is_positive) == (True, None)
    assert count.is_nonnegative


@pytest.mark.parametrize(
    ("density", "data", "count"),
    [
        (exp(-x / theta) / theta, POSITIVE, 3),
        (exp(x / theta) / theta, (-oo, 0), 3),
        (theta * x ** (theta - 1), UNIT, 5),
    ],
)
def test_a_total_is_checked_at_three_points_and_further_out_on_a_bounded_range(
    monkeypatch, density, data, count
):
    seen = []
    monkeypatch.setattr(
        validated.Quadrature, "total", lambda _, p: seen.append(p) or 1.0
    )
    (mean,) = sampling_of(sampling(density, POSITIVE, data)).theta
    assert [p[mean] for p in seen] == [0.518, 1.15, 5.16, 0.00222, 451][:count]


@pytest.mark.parametrize("place", range(5))
def test_the_tails_are_examined_if_a_moderate_total_does_not_settle(monkeypatch, place):
    totals, examined = iter([1.0] * place + [np.nan] + [1.0] * 4), []
    monkeypatch.setattr(validated.Quadrature, "total", lambda *_: next(totals))
    monkeypatch.setattr(validated, "_require_integrable", lambda *a: examined.append(a))
    likelihoods.bernoulli()
    assert bool(examined) == (place < 3)


def test_a_total_that_overflows_or_does_not_settle_is_no_evidence():
    totals = list(enumerate([np.inf, 2, np.nan, np.inf, 2, 3]))
    assert validated._discord(totals, 1e-5) == [(1, 2), (5, 3)]


def test_a_range_that_loses_all_the_mass_far_out_is_refused():
    with pytest.raises(ValueError, match="does not sum to 1, or to any constant"):
        sampling(normal(x, theta, 1), LINE, (-100, 100))


@pytest.mark.parametrize("place", range(6))
@pytest.mark.parametrize("height", [0, -1e-9])
def test_a_density_may_round_to_zero_only_far_out_and_never_be_negative(place, height):
    region = Region({}, [{x: 1}] * place + [{x: height}])
    refused = pytest.raises(ValueError, match="not positive")
    with refused if height or place < 4 else contextlib.nullcontext():
        validated._require_positive(x, region)


def test_infinite_mass_is_reported_with_the_values_that_matter():
    with pytest.raises(ValueError, match=r"x tends to oo, at a = 1, s = 1$"):
        ordered(x**a * exp(s * (x - y)), WEDGE)


def test_a_count_whose_total_settles_slowly_is_accepted():
    slow = sampling(x ** (-1 - theta) / sp.zeta(1 + theta), (0, 0.1), sp.Naturals)
    assert slow.data == {x: (1, oo, 1)}
