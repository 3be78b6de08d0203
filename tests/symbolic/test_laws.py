"""Laws that hold for every model."""

import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import exp, log

from refprior.symbolic import Family, conjugate_update, jeffreys, method1, method2

from .cases import (
    LINE,
    METHODS,
    MORE_RULES,
    PATIENT,
    POSITIVE,
    RULES,
    a,
    proportional,
    s,
    sampling,
    sigma,
    theta,
    x,
)

quick = settings(derandomize=True, deadline=None, database=None, max_examples=8)

fractions = st.fractions(min_value="1/4", max_value=4, max_denominator=6).map(
    sp.Rational
)
conjugate = st.sampled_from(
    [
        "normal, sd",
        "normal, precision",
        "beta, p + q",
        "beta, 1/(p + q)",
        "gamma, variance",
        "gamma, mode",
        "inverse gamma, harmonic mean",
    ]
).map(METHODS.get)


def respelt(prior, density, role):
    return Family(
        density, theta=prior.theta, centre=prior.centre, **{role: {s: POSITIVE}}
    )


def role_of(prior):
    return "precision" if method1(prior).edge == 0 else "dispersion"


@quick
@given(conjugate, fractions, st.integers(-2, 2))
def test_constant_factors_change_nothing(case, size, power):
    prior, data = case.family(), case.likelihood()
    scaled = respelt(prior, prior.density * size * s**power * exp(a), role_of(prior))
    rescaled = sampling(
        size * data.density,
        data.theta,
        {x: data.data[x]} if len(data.data[x]) == 2 else sp.Naturals0,
    )
    assert method1(scaled).density == method1(prior).density
    assert method2(scaled, rescaled).density == method2(prior, data).density
    assert jeffreys(rescaled).information == jeffreys(data).information


@quick
@given(
    conjugate,
    fractions,
    st.sampled_from([s, s**2, sp.sqrt(s), s + s**3, log(1 + s)]),
    st.booleans(),
)
def test_a_monotone_change_of_s_leaves_method_1_alone(case, size, rising, flipped):
    prior = case.family()
    roles = ["precision", "dispersion"]
    role = roles[roles.index(role_of(prior)) ^ flipped]
    change = size / rising if flipped else size * rising
    result = method1(respelt(prior, prior.density.subs(s, change), role), **PATIENT)
    assert result.density == method1(prior).density


@quick
@given(
    st.sampled_from(
        [
            RULES["Poisson"],
            RULES["exponential"],
            RULES["N(θ, θ⁴)"],
            MORE_RULES["half-Cauchy"],
            MORE_RULES["Lindley"],
        ]
    ),
    fractions,
    st.sampled_from(
        [
            (exp(theta), LINE),
            (1 / theta, POSITIVE),
            (theta**2, POSITIVE),
            (theta / (1 - theta), (0, 1)),
        ]
    ),
)
def test_jeffreys_follows_a_change_of_variables(case, size, change):
    model, (old, domain) = case.likelihood(), change
    data = model.data[x] if len(model.data[x]) == 2 else sp.Naturals0
    result = jeffreys(
        sampling(model.density.subs(theta, size * old), domain, data), **PATIENT
    )
    expected = jeffreys(model).density.subs(theta, size * old) * abs(old.diff(theta))
    assert proportional(result.density, expected, result.domain)


samples = st.lists(st.integers(0, 1), min_size=1, max_size=5)


@quick
@given(conjugate, fractions, samples, samples)
def test_two_updates_equal_one_on_the_joined_sample(case, scale, first, second):
    update = conjugate_update(case.family(), case.likelihood())

    def after(parameters, sample):
        means = {
            mean: sum(function.subs(x, v) for v in sample) / len(sample)
            for function, mean in update.means.items()
        }
        values = parameters | means | {update.n: len(sample), sigma: 2}
        return {z: sp.simplify(new.subs(values)) for z, new in update.items()}

    start = {a: sp.Rational(2, 5), s: scale}
    assert after(after(start, first), second) == after(start, first + second)
