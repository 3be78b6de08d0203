"""Whether a prior, and a posterior, has finite mass."""

import re
from functools import partial

import numpy as np
import pytest
import sympy as sp
from sympy import Rational, exp, log, oo, sqrt

from refprior.symbolic import (
    Derivation,
    UndecidedError,
    families,
    jeffreys,
    likelihoods,
    method1,
)
from refprior.symbolic.propriety import _poles
from refprior.symbolic.regions import Interval, Region

from .cases import (
    ARCSINE,
    HALDANE,
    LINE,
    POSITIVE,
    RULES,
    UNIT,
    alpha,
    beta,
    c,
    location_scale,
    mu,
    n,
    normal,
    sampling,
    sigma,
    t1,
    t2,
    theta,
    trigamma,
    uniform,
    x,
)

TINY = Rational(1, 10**6)
CAUCHY = sp.Lambda(x, 1 / (1 + x**2))
PLANE = {mu: LINE, sigma: POSITIVE}
SIMPLEX = {t1: UNIT, t2: (0, 1 - t1)}
QUADRANT = {alpha: POSITIVE, beta: POSITIVE}


def prior(density, on):
    on = on if isinstance(on, dict) else {theta: on}
    domain = {z: Interval(*sp.Tuple(*ends)) for z, ends in on.items()}
    return Derivation("A prior", "holds", sp.S(density), "", domain, {})


@pytest.mark.parametrize(
    ("density", "on", "proper"),
    [
        (1, UNIT, True),
        (1, (-oo, 0), False),
        (HALDANE, UNIT, False),
        (ARCSINE, UNIT, True),
        (1 / (1 - theta), UNIT, False),
        (theta ** (TINY - 1), UNIT, True),
        (theta ** (TINY**3 - 1) / (1 + theta), UNIT, True),
        (theta ** (-TINY - 1), UNIT, False),
        (theta ** (-TINY - 1), (1, oo), True),
        (1 / (theta * log(theta)), (2, oo), False),
        (1 / (theta * log(theta) ** (1 + TINY)), (2, oo), True),
        (1 / (theta * (1 + log(theta) ** 2)), POSITIVE, True),
        (1 / (theta * sqrt(1 + log(theta))), (1, oo), False),
        (exp(-theta / 10**50), POSITIVE, True),
        (exp(theta / 10**50) / theta**2, (1, oo), False),
        (exp(-(theta**2)) / abs(theta - 1), LINE, False),
        (exp(-(theta**2)) / sqrt(abs(theta - 1)), LINE, True),
        (1 / (theta - 2) ** 2, UNIT, True),
        (exp(-(theta**2)) / (theta - 1000) ** 2, LINE, False),
        (1 / sp.sin(theta) ** 2, (5, 10), False),
        (1 / sqrt(abs(sp.sin(theta))), (5, 10), True),
        (sp.tan(theta) ** 2, (0, 3), False),
        (sp.cot(theta) ** 2, (1, 4), False),
        (sp.tan(theta), UNIT, True),
        (exp(1 / (theta - 1) ** 2), (0, 3), False),
        (1 + 1 / (theta - 1) ** 2, (0, 3), False),
        (exp(-theta) * sp.cos(theta) ** 2, POSITIVE, True),
        ((2 + sp.sin(theta)) / theta**2, (1, oo), True),
        (1 / sqrt(5 - theta), (c, 5), True),
        (1 / (1 - theta), (c, 1), False),
        (sp.Piecewise((1, theta < 1), (2, True)) / (theta - 1) ** 2, (0, 3), False),
        (exp(1 / (theta - 1)), (0, 3), False),
        (exp(1 / (1 - theta)), (0, 3), False),
        # The two leading terms cancel far out.
        (trigamma(theta) - 1 / theta - 1 / (2 * theta**2), (1, oo), True),
        (1 / sigma, PLANE, False),
        (exp(-sigma - mu**2), PLANE, True),
        (exp(-(mu**2)), PLANE, False),
        (exp(-sigma - (mu / sigma) ** 2), PLANE, True),
        (exp(-sigma - (mu * sigma) ** 2), PLANE, False),
        (1 / sqrt(t1 * t2 * (1 - t1 - t2)), SIMPLEX, True),
        (1 / (1 - t1 - t2), SIMPLEX, False),
        (beta ** (alpha - 2) * exp(-beta - alpha**2), QUADRANT, False),
        (1 / (1 + sp.atan(alpha * beta)), QUADRANT, False),
        (theta ** (c - 1), UNIT, True),
    ],
)
def test_priors(density, on, proper):
    assert prior(density, on).is_proper(timeout=120) is proper


@pytest.mark.parametrize(
    ("density", "on", "reason"),
    [
        (theta**-c, UNIT, "that depends on c: give constants="),
        (theta ** (-c / 200), UNIT, "that depends on c"),
        (theta ** (-c / 9999), UNIT, "that depends on c"),
        (theta ** (9999 * c - 2), UNIT, "that depends on c"),
        (theta ** (200 * c - 2), UNIT, "that depends on c"),
        (theta ** -((c - 2) ** 2 * 2), UNIT, "that depends on c"),
        (exp(-sp.Symbol("k", real=True) * theta), POSITIVE, "that depends on k"),
        (1 / (theta - sp.cos(theta)) ** 2, (0, 3), "poles in theta could not all be"),
        (exp(-theta) / sp.cos(theta) ** 2, (5, oo), "poles in theta could not all be"),
        (sp.gamma(theta) ** 2, (-0.5, 3), "poles in theta could not all be"),
        ((2 + sp.sin(theta)) / theta, (1, oo), "no clear exponent at theta = oo"),
        (1 / (theta * (1 + log(theta))), (1, oo), "no clear exponent at theta = oo"),
        (exp(-(theta**TINY)), POSITIVE, "no clear exponent at theta = oo"),
        (
            exp(-sqrt(1 + alpha**2 + beta**4)),
            QUADRANT,
            "no one of alpha, beta could be integrated out",
        ),
    ],
)
def test_what_cannot_be_established_is_undecided(density, on, reason):
    with pytest.raises(UndecidedError, match=reason):
        prior(density, on).is_proper(timeout=120)


def test_a_constant_may_decide():
    real = sp.Symbol("k", real=True)
    assert prior(theta**real, (1, oo)).is_proper({real: -2})
    assert not prior(theta ** (c - 1), UNIT).is_proper({c: 0})
    assert [prior(theta**-c, UNIT).is_proper({c: v}) for v in (0.99, 1)] == [
        True,
        False,
    ]
    binomial = RULES["binomial"].likelihood()
    haldane = prior(HALDANE, UNIT)
    assert [haldane.posterior_is_proper(binomial, [3], {"n": k}) for k in (3, 4)] == [
        False,
        True,
    ]
    with pytest.raises(ValueError, match="x = 3 is outside its domain"):
        haldane.posterior_is_proper(binomial, [3], {n: 2})


@pytest.mark.parametrize(
    ("density", "likelihood", "improper", "proper"),
    [
        (
            HALDANE,
            likelihoods.bernoulli,
            [1, [0, 0], np.ones(10_000)],
            [[True, False], np.array([0.0, 1, 1])],
        ),
        (1 / theta, likelihoods.poisson, [(0, 0)], [range(3), [1]]),
        (1, likelihoods.normal_mean, [], [[4.1]]),
        (
            1 / sigma,
            likelihoods.normal,
            [[1], [0.1, 0.1, 0.1]],
            [[0, 1], [1e9, np.nextafter(1e9, 2e9)]],
        ),
        (1, likelihoods.normal, [[0, 1]], [[0, 1, 1]]),
        (
            1 / (t1 * t2 * (1 - t1 - t2)),
            lambda: likelihoods.multinomial(2),
            [[(1, 0), (0, 1)]],
            [[(1, 0), (0, 1), (0, 0)]],
        ),
        (RULES["gamma"].jeffreys, RULES["gamma"].likelihood, [[2, 2]], [[1, 2]]),
        (1 / beta, RULES["Weibull"].likelihood, [[3]], [[1, 2]]),
        (1, uniform, [[2]], [[1, 2]]),
        (1, lambda: sampling(exp(theta - x), LINE, (theta, oo)), [], [[-1, 2]]),
    ],
)
def test_posteriors(density, likelihood, improper, proper):
    model = likelihood()
    result = prior(density, model.theta)
    found = [
        result.posterior_is_proper(model, data, timeout=120)
        for data in improper + proper
    ]
    assert found == [False] * len(improper) + [True] * len(proper)


def tails(left, right):
    """A bounded density that falls as these powers on either side."""
    return lambda z: sp.Piecewise(((1 - z) ** -left, z < 0), ((1 + z) ** -right, True))


@pytest.mark.parametrize(
    ("shape", "power", "improper", "proper"),
    [
        # With m ties in n, a Cauchy needs 2 − n < power < n − 2m + 2.
        (CAUCHY, 1, [[0], [0, 0, 1], [3, 0, 1, 1, 1]], [[0, 1], [0, 0, 1, 1]]),
        (CAUCHY, 1, [[0] * 501 + [*range(1, 501)]], [[0] * 500 + [*range(1, 501)]]),
        (CAUCHY, 2, [[0, 1], [0, 2, 2, 5]], [[0, 1, 2]]),
        (CAUCHY, 0, [[0, 1]], [[0, 0, 1]]),
        (lambda z: exp(-z) / (1 + exp(-z)) ** 2, 5, [[2, 2]], [[2, 2, 2, 3]]),
        (tails(2, 4), 2, [[0, 1]], [[0, 1, 2]]),
        (tails(2, 4), 1, [[0, 1, 1]], [[0, 0, 1]]),
        (tails(4, 2), 1, [[0, 0, 1]], [[0, 1, 1]]),
        (tails(4, 2), 3, [[0, 1, 2]], [[0, 1, 2, 3]]),
        (tails(2, 4), 3, [[0, 1, 2]], [[0, 1, 2, 3]]),
    ],
)
def test_location_scale_posteriors(shape, power, improper, proper):
    model, result = location_scale(shape), prior(sigma**-power, PLANE)
    found = [
        result.posterior_is_proper(model, iter(data)) for data in improper + proper
    ]
    assert found == [False] * len(improper) + [True] * len(proper)


def test_the_tails_of_a_location_scale_model_may_hang_on_a_constant():
    student = location_scale(lambda z: (1 + z**2) ** (-(c + 1) / 2))
    ask = partial(prior(sigma**-alpha, PLANE).posterior_is_proper, student, [0, 0, 1])
    assert [ask({c: v, alpha: 1}) for v in (1, 1.01)] == [False, True]


@pytest.mark.parametrize(
    ("density", "model", "data", "proper"),
    [
        # Each breaks a condition under which counting ties is enough.
        (exp(mu**4) / sigma, likelihoods.normal, [0, 1], False),
        (sigma**-2 / (sigma - 1) ** 2, likelihoods.normal, [0, 1], False),
        (
            1 / sigma,
            lambda: sampling(normal(x, mu / sigma, sigma), PLANE, LINE),
            [0, 1],
            False,
        ),
    ],
)
def test_other_posteriors_for_a_location_and_a_scale(density, model, data, proper):
    assert prior(density, PLANE).posterior_is_proper(model(), data) is proper


def test_ties_at_a_pole_of_the_errors_are_not_called_proper():
    spike = location_scale(lambda z: exp(-abs(z)) / sqrt(abs(z)))
    assert not prior(1 / sigma, PLANE).posterior_is_proper(spike, [0, 0, 1])


def test_derived_priors_answer_too():
    assert jeffreys(likelihoods.bernoulli()).is_proper()
    assert method1(families.gamma_by_rate()).posterior_is_proper(
        likelihoods.poisson(), [1]
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "data must list one or more observations of x"),
        ([[1, 2]], "data must list one or more observations of x"),
        ([[1], [1, 2]], "data must list one or more observations of x"),
        ({0: 3, 1: 2}, "data must list one or more observations of x"),
        ([0.5], "the observation x = 1/2 is outside its domain"),
        ([-1], "the observation x = -1 is outside its domain"),
        (["1"], "a datum must be a SymPy expression or a number: '1'"),
        ([np.nan], "a datum has no real value"),
        ([np.inf], "the data must be finite numbers"),
        ([c], "the data must be finite numbers"),
        (np.ma.array([1, 2], mask=[0, 1]), "the data have a masked entry"),
    ],
)
def test_bad_data_are_refused(data, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        prior(1, POSITIVE).posterior_is_proper(likelihoods.poisson(), data)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prior(1, UNIT).is_proper({theta: 1}), "theta is not a known constant"),
        (
            lambda: prior(c, UNIT).is_proper([1]),
            "constants must map symbols to numbers",
        ),
        (lambda: prior(c, UNIT).is_proper({c: -0.5}), "c was taken to be positive"),
        (
            lambda: prior(c, UNIT).is_proper({c: x}),
            "the constant c must be a finite number",
        ),
        (
            lambda: prior(c, UNIT).is_proper({c: oo}),
            "the constant c must be a finite number",
        ),
        (
            lambda: jeffreys(uniform()).is_proper(),
            "there is no density: Jeffreys's rule fails",
        ),
        (
            lambda: prior(1, UNIT).posterior_is_proper(likelihoods.normal(), [1]),
            "the prior is for theta",
        ),
        (
            lambda: prior(1, LINE).posterior_is_proper(likelihoods.poisson(), [1]),
            "mass outside",
        ),
        (
            lambda: prior(1, UNIT).posterior_is_proper(uniform(), [0.5, 1]),
            "no value of theta could have given these data",
        ),
        (
            lambda: prior(1, UNIT).posterior_is_proper(uniform(), [-1]),
            "x = -1 is outside",
        ),
        (
            lambda: prior(1, UNIT).posterior_is_proper(likelihoods.bernoulli(), [2]),
            "x = 2 is outside",
        ),
        (
            lambda: prior(1, SIMPLEX).posterior_is_proper(
                likelihoods.multinomial(2), [(1, 1)]
            ),
            "x_2 = 1 is outside",
        ),
        (
            lambda: prior(1, SIMPLEX).posterior_is_proper(
                likelihoods.multinomial(2), [1, 0]
            ),
            "observations of x_1, x_2",
        ),
    ],
)
def test_bad_questions_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("power", [-1, Rational(-3, 2)])
def test_a_shape_of_zero_or_just_below_leaves_infinite_mass(power):
    assert not prior(alpha**power * exp(-alpha * beta - beta), QUADRANT).is_proper()
    assert not prior(t1 * (1 - t1 - t2) ** power, SIMPLEX).is_proper()


def poles_of(logs, low, high):
    z = sp.Symbol("z", real=True)
    region = Region.spanning({z: Interval(*sp.Tuple(low, high))}, [], sp.S.One)
    return _poles(logs.subs(x, z), z, region)


def test_poles_are_listed_in_every_period_or_said_to_be_incomplete():
    assert poles_of(-log(1 - sp.cos(x)), 1, 14) == ({2 * sp.pi, 4 * sp.pi}, True)
    assert poles_of(1 / (x + sp.atan(x) - 1), -5, 5) == (set(), False)
    assert poles_of(1 / (x + sp.atan(x) + 9), -5, 5) == (set(), True)
    assert poles_of(1 / (c + sp.cos(c)) * x, -5, 5) == (set(), True)
    assert poles_of(trigamma(x), -5, 5) == (set(), False)


@pytest.mark.parametrize("power", [-1, Rational(-3, 2)])
def test_a_pole_along_the_diagonal_has_infinite_mass(power):
    assert not prior(abs(t1 - t2) ** power, {t1: UNIT, t2: UNIT}).is_proper()
