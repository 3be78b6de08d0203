"""Fisher information, Jeffreys's rule and ordered reference priors."""

import pytest
import sympy as sp
from sympy import (
    EulerGamma,
    Matrix,
    diag,
    exp,
    factorial,
    gamma,
    oo,
    pi,
    sqrt,
)

from refprior.symbolic import (
    FailsError,
    fisher_information,
    jeffreys,
    likelihoods,
    reference_prior,
    rules,
)
from refprior.symbolic.regions import Interval, Region

from .cases import (
    LINE,
    MORE_RULES,
    PATIENT,
    POSITIVE,
    RULES,
    UNIT,
    alpha,
    beta,
    c,
    location_scale,
    means,
    mu,
    n,
    normal,
    phi,
    proportional,
    rho,
    sampling,
    sigma,
    t1,
    t2,
    theta,
    trigamma,
    two,
    uniform,
    x,
    y,
)

CASES = RULES | MORE_RULES


@pytest.mark.parametrize("name", CASES)
def test_the_known_priors(name):
    case = CASES[name]
    model = case.likelihood()
    result = jeffreys(model, **PATIENT)
    assert result.status == "holds"
    assert proportional(result.density, case.jeffreys, result.domain)
    alone = [(None, case.jeffreys)] if name in RULES and len(model.theta) == 1 else []
    for order, expected in [*case.reference, *alone]:
        result = reference_prior(model, order, **PATIENT)
        if isinstance(expected, str):
            assert result.status == "undecided"
            assert expected in result.reason
        else:
            assert proportional(result.density, expected, result.domain)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("binomial", Matrix([n / (theta * (1 - theta))])),
        ("normal", diag(1, 2) / sigma**2),
        ("Cauchy", diag(1, 1) / (2 * sigma**2)),
        ("Laplace", diag(1, 1) / sigma**2),
        ("logistic", diag(3, 3 + pi**2) / (9 * sigma**2)),
        ("Student t, known ν", diag(c + 1, 2 * c) / ((c + 3) * sigma**2)),
        ("gamma", Matrix([[trigamma(alpha), -1 / beta], [-1 / beta, alpha / beta**2]])),
        (
            "Weibull",
            Matrix(
                [
                    [
                        ((1 - EulerGamma) ** 2 + pi**2 / 6) / alpha**2,
                        (EulerGamma - 1) / beta,
                    ],
                    [(EulerGamma - 1) / beta, alpha**2 / beta**2],
                ]
            ),
        ),
    ],
)
def test_the_information_itself(name, expected):
    found = fisher_information(CASES[name].likelihood(), **PATIENT)
    assert (found - expected).applyfunc(sp.cancel).is_zero_matrix


def test_a_coefficient_with_no_closed_form_is_a_decimal_and_a_simple_one_exact():
    found = fisher_information(CASES["hyperbolic secant"].likelihood(), **PATIENT)
    location, across, _, scale = found * sigma**2
    assert (location, across) == (pi**2 / 8, 0)
    assert str(scale) == f"{float(pi) ** 2 / 8:.9g}"
    standard = location_scale(lambda z: 1 / sp.cosh(z))
    assert fisher_information(standard, **PATIENT)[0, 0] == 1 / (2 * sigma**2)


def test_the_steps():
    result = jeffreys(likelihoods.normal())
    assert (result.information, result.determinant) == (
        diag(1, 2) / sigma**2,
        2 / sigma**4,
    )
    result = reference_prior(RULES["standardised mean"].likelihood(), [phi, sigma])
    assert result.partial == (2 / (phi**2 + 2), (phi**2 + 2) / sigma**2)
    assert result.information[0, 1] == phi / sigma


def test_densities_have_a_statisticians_form():
    assert jeffreys(CASES["correlation alone"].likelihood(), **PATIENT).density == sqrt(
        1 + rho**2
    ) / (1 - rho**2)
    assert (
        jeffreys(RULES["gamma"].likelihood()).density
        == sqrt(alpha * trigamma(alpha) - 1) / beta
    )
    student = jeffreys(CASES["Student t, ν alone"].likelihood(), **PATIENT).density
    assert student.count(sp.polygamma) == 2


@pytest.mark.parametrize(
    ("density", "on", "data", "expected"),
    [
        # A root far beyond the points at which signs are first tried.
        (normal(x, (theta - 500) ** 2 / 1000, 1), POSITIVE, LINE, abs(theta - 500)),
        (normal(x, theta + 1000, 0.01), LINE, LINE, 1),
        (normal(x, theta / 10**6, 1), LINE, LINE, 1),
        (
            exp(-1000 * theta) * (1000 * theta) ** x / factorial(x),
            POSITIVE,
            sp.Naturals0,
            1 / sqrt(theta),
        ),
        (
            sp.binomial(500, x) * theta**x * (1 - theta) ** (500 - x),
            UNIT,
            range(501),
            1 / (sqrt(theta) * sqrt(1 - theta)),
        ),
        (
            (1 - theta) / (1 + theta) * theta ** abs(x),
            UNIT,
            sp.Integers,
            sqrt(1 + theta**2) / (sqrt(theta) * (1 - theta**2)),
        ),
        (theta * exp(theta * x), POSITIVE, (-oo, 0), 1 / theta),
        (
            sp.Min(x / theta, (1 - x) / (1 - theta)),
            UNIT,
            UNIT,
            1 / (sqrt(theta) * sqrt(1 - theta)),
        ),
        ((1 - theta**2) * theta**x, UNIT, sp.Range(0, oo, 2), 1 / (1 - theta**2)),
    ],
)
def test_awkward_scales_and_domains(density, on, data, expected):
    assert jeffreys(sampling(density, on, data), **PATIENT).density == expected


@pytest.mark.parametrize("chance", [c * theta, c * theta + (1 - c) * (1 - theta)])
def test_a_known_constant_must_suit_every_outcome(chance):
    model = sampling(chance**x * (1 - chance) ** (1 - x), UNIT, {0, 1})
    (found,) = fisher_information(model, **PATIENT)
    assert sp.cancel(found - chance.diff(theta) ** 2 / (chance * (1 - chance))) == 0


def test_factors_that_change_sign_together():
    model = sampling(theta * exp(theta * x) / (exp(theta) - 1), LINE, UNIT)
    (found,) = fisher_information(model, **PATIENT)
    assert sp.cancel(found - theta**-2 + exp(theta) / (exp(theta) - 1) ** 2) == 0


def test_a_corner_in_the_parameter_is_harmless_but_a_jump_that_moves_is_not():
    assert jeffreys(sampling(normal(x, abs(theta), 1), LINE, LINE)).density == 1
    jump = sampling(normal(x, theta, 1) * (2 + sp.sign(x - theta)), LINE, LINE)
    assert jeffreys(jump, **PATIENT).status == "undecided"


def test_a_curved_family_of_odd_counts():
    odd = (1 - theta**2) * theta ** (x - 1)
    model = sampling(odd * normal(y, theta, 1), UNIT, {x: sp.Range(1, oo, 2), y: LINE})
    (found,) = fisher_information(model, **PATIENT)
    assert sp.cancel(found - 1 - 4 / (1 - theta**2) ** 2) == 0


def test_a_curved_family_with_a_two_point_part():
    model = sampling(
        theta**x * (1 - theta) ** (1 - x) * normal(y, theta, 1),
        UNIT,
        {x: {0, 1}, y: LINE},
    )
    (found,) = fisher_information(model, **PATIENT)
    assert sp.cancel(found - 1 - 1 / (theta * (1 - theta))) == 0


def test_data_whose_domains_depend_on_each_other():
    cells = t1**x * t2**y * (1 - t1 - t2) ** (n - x - y)
    model = sampling(
        cells / (factorial(x) * factorial(y) * factorial(n - x - y)),
        {t1: UNIT, t2: (0, 1 - t1)},
        {x: sp.Range(n + 1), y: sp.Range(n - x + 1)},
    )
    assert jeffreys(model).density == jeffreys(likelihoods.multinomial(2)).density


def test_a_normal_mean_in_polar_coordinates():
    density = normal(x, alpha * sp.cos(phi), 1) * normal(y, alpha * sp.sin(phi), 1)
    model = sampling(density, {alpha: POSITIVE, phi: (-pi, pi)}, {x: LINE, y: LINE})
    result = jeffreys(model, **PATIENT)
    assert (result.information, result.density) == (diag(1, alpha**2), alpha)


def test_many_parameters():
    assert jeffreys(means(8), **PATIENT).density == sigma**-9
    cells = sp.symbols("theta_1:10")
    result = jeffreys(likelihoods.multinomial(9), **PATIENT)
    assert result.determinant == 1 / (sp.Mul(*cells) * (1 - sum(cells)))


def test_a_moving_support_has_no_information():
    reason = (
        "the support moves with the parameter (x reaches "
        "theta), so Fisher information has no meaning"
    )
    assert (jeffreys(uniform()).status, jeffreys(uniform()).reason) == ("fails", reason)
    result = reference_prior(uniform())
    assert (result.status, result.reason) == ("undecided", reason)
    with pytest.raises(FailsError, match="support moves"):
        fisher_information(uniform())


def test_parameters_that_the_data_cannot_tell_apart():
    result = jeffreys(two(normal(x, alpha + beta, 1), LINE))
    assert result.status == "fails"
    assert result.reason == "the information is singular: the data do not identify θ"


def test_a_formula_that_is_false_for_some_parameters_is_withheld():
    # The information about the location is infinite for powers up to a half.
    density = theta / gamma(1 / theta) * exp(-(abs(x - mu) ** theta))
    result = jeffreys(sampling(density, {mu: LINE, theta: POSITIVE}, LINE), **PATIENT)
    assert result.status == "undecided"
    assert result.reason.startswith("the information may be infinite at mu = ")


def test_an_expectation_with_no_closed_form_is_undecided():
    result = jeffreys(
        sampling(theta * sp.beta(x, theta + 1), POSITIVE, sp.Naturals), **PATIENT
    )
    assert result.status == "undecided"
    assert result.reason == "no closed form was found for the expectation over x"


def test_the_reason_names_the_parameter_that_does_not_factorise():
    assert reference_prior(
        RULES["beta"].likelihood(), [beta, alpha], **PATIENT
    ).reason == (
        "the information does not factorise: that about beta is not a function of it "
        "times a function of alpha"
    )


@pytest.mark.parametrize(
    "order", [None, [mu], mu, [mu, mu], [mu, sigma, x], {mu, sigma}]
)
def test_the_order_lists_every_parameter_once(order):
    with pytest.raises(ValueError, match="order must list each of mu, sigma once"):
        reference_prior(likelihoods.normal(), order)


@pytest.mark.parametrize("order", [theta, [theta], [sp.Symbol("theta", positive=True)]])
def test_a_single_parameter_may_be_named(order):
    assert reference_prior(likelihoods.poisson(), order).density == 1 / sqrt(theta)


def test_a_table_that_sums_to_another_constant_has_the_same_information():
    model = likelihoods.multinomial(2)
    tripled = sampling(3 * model.density, model.theta, model.data)
    assert fisher_information(tripled) == fisher_information(model)


def test_a_determinant_with_a_term_shared_by_every_entry():
    p, q = sp.symbols("p q", positive=True)
    region = Region.spanning(dict.fromkeys([p, q], Interval(sp.S.Zero, oo)), [], p)
    shared = sp.ImmutableMatrix(p * sp.eye(4) + q * sp.ones(4))
    assert rules._determinant(shared, region) == p**3 * (p + 4 * q)
    disguised = sp.log(p * q + p) - sp.log(p) - sp.log(q + 1)
    for singular in [[p, 0], [0, 0]], [[p, p], [p, p + disguised]]:
        with pytest.raises(FailsError, match="singular"):
            rules._determinant(sp.ImmutableMatrix(singular), region)


def test_a_parameter_with_no_information_at_all():
    disguised = normal(x, alpha, 1) * (sp.sin(beta) ** 2 + sp.cos(beta) ** 2)
    assert "singular" in jeffreys(two(disguised, LINE)).reason
