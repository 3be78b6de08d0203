"""Definitions 1, 2 and 3, on the families with known answers."""

import pytest
import sympy as sp
from sympy import exp, oo

from refprior.symbolic import (
    FailsError,
    Family,
    families,
    likelihoods,
    limiting,
    method1,
    method2,
    method3,
    methods,
)
from refprior.symbolic.limits import Edge
from refprior.symbolic.models import prior_of
from refprior.symbolic.pairing import Pair
from refprior.symbolic.regions import Interval, Region

from .cases import (
    HALDANE,
    LINE,
    METHODS,
    MORE_METHODS,
    PATIENT,
    POSITIVE,
    UNIT,
    a,
    beta_family,
    family,
    gamma_family,
    m1,
    m2,
    mu,
    n,
    normal,
    proportional,
    s,
    sampling,
    sigma,
    theta,
    x,
    y,
)

CASES = METHODS | MORE_METHODS
xbar = sp.Symbol("xbar")


@pytest.mark.parametrize("name", CASES)
def test_each_method_gives_the_known_density_or_reason(name):
    case = CASES[name]
    prior, data = case.family(), case.likelihood and case.likelihood()
    calls = [
        lambda: method1(prior, **PATIENT),
        lambda: method2(prior, data, **PATIENT),
        lambda: method3(prior, data, **PATIENT),
        lambda: method3(prior, data, extension="weights", **PATIENT),
    ]
    for verdict, call in zip(case.verdicts, calls, strict=False):
        result = call()
        if verdict is not True:
            assert (result.status, result.density) == ("fails", None)
            assert verdict in result.reason
            continue
        assert (result.status, result.reason) == ("holds", "")
        assert proportional(result.density, case.density, result.domain)
        assert result.density.free_symbols <= sp.S(case.density).free_symbols
        if case.s_hat is not None and "s_hat" in result.steps:
            names = {z: sp.Dummy(positive=True) for z in case.s_hat.free_symbols}
            assert sp.simplify((result.s_hat - case.s_hat).subs(names)) == 0


def test_the_steps_of_the_papers_normal_example():
    result = method3(families.normal(), likelihoods.normal_mean())
    assert list(result.steps) == [
        "update",
        "statistic",
        "weight",
        "s_hat",
        "rho",
        "s",
        "edge",
        "limit",
    ]
    assert result.statistic == xbar
    assert result.weight == sigma**2 / (sigma**2 + n * s**2)
    assert result.rho == exp(-((theta - a) ** 2) / (2 * s**2))
    assert (result.s, result.edge, result.limit, result.density) == (s, oo, 1, 1)
    assert result.domain == {theta: LINE}


def test_rho_keeps_like_powers_together():
    result = method1(families.gamma_by_rate())
    assert result.rho == (theta / a) ** (a * s - 1) * exp(s * (a - theta))
    assert (result.edge, result.limit) == (0, a / theta)
    assert method1(families.beta_by_variance()).edge == a * (1 - a)
    assert method1(families.beta_by_dispersion()).density == HALDANE


def test_rho_is_one_at_a_fixed_point_if_the_centre_is_not_a_value_of_theta():
    assert method1(MORE_METHODS["log-normal, log-mean"].family()).limit == 1 / theta
    on_unit = beta_family(s * a, s, centre=POSITIVE, precision=POSITIVE)
    assert method1(on_unit).limit == HALDANE / 4
    below = family(
        (3 - theta) ** (s * a - 1) * exp(s * theta),
        (-oo, 3),
        (4, 5),
        precision=POSITIVE,
    )
    assert method1(below).limit == 1 / (3 - theta)


def test_a_varying_exponent_on_a_varying_base():
    result = method1(
        family(theta ** (-theta * s) * exp(a * s * theta), POSITIVE, precision=POSITIVE)
    )
    assert result.density == 1
    assert result.rho.subs({theta: 2, a: 1, s: 1}) == sp.E / 4


def test_the_domain_is_the_limit_of_a_moving_support():
    assert method1(METHODS["Pareto, median"].family()).domain == {theta: POSITIVE}
    bounded = family(
        1, LINE, UNIT, support=(a * (1 - s), a + s * (1 - a)), dispersion=UNIT
    )
    assert method1(bounded).domain == {theta: UNIT}
    one_sided = family(exp(theta / s), LINE, support=(-oo, a), dispersion=POSITIVE)
    assert (
        method1(one_sided).reason == "the limit's support, from -oo to a, depends on a"
    )


def test_methods_2_and_3_find_a_value_of_s_inside_its_range():
    prior = METHODS["beta, mode or antimode"].family()
    assert method2(prior, likelihoods.bernoulli()).edge == 2
    assert method3(prior, likelihoods.bernoulli()).edge == 2


def test_methods_2_and_3_ignore_whether_s_is_called_a_precision():
    prior = family(normal(theta, a, s), LINE, precision=POSITIVE)
    assert method2(prior, likelihoods.normal_mean()).edge == oo
    assert method3(prior, likelihoods.normal_mean()).edge == oo


def test_a_value_of_s_outside_its_range_does_not_count():
    prior = beta_family(a * s, (1 - a) * s, precision=(1, oo))
    assert method2(prior, likelihoods.bernoulli()).reason == (
        "at no value of s is the posterior centre free of a; in the limit at 1 it is "
        "(a + n*xbar)/(n + 1), which is 1/2 for a = 1/2 but 0.45 for a = 1/4, "
        "when n = 4, xbar = 1/2"
    )
    assert method3(prior, likelihoods.bernoulli()).reason == (
        "from no value of s is the posterior's s equal to ŝ for every sample: "
        "from 1 it is n + 1, where ŝ is n"
    )


def test_equal_weights_must_be_attainable():
    prior = beta_family(a * s, (1 - a) * s, precision=UNIT)
    reason = method3(prior, likelihoods.bernoulli()).reason
    assert reason == "no value of s gives prior and sample equal weight"


def test_a_centre_that_is_shifted_is_not_averaged():
    prior = gamma_family(a, s, precision=POSITIVE)
    reason = method3(prior, likelihoods.poisson()).reason
    assert reason == "the posterior centre is no weighted average: its slope in a is 1"
    assert method3(prior, likelihoods.poisson(), extension="weights").status == "fails"


def test_centres_must_share_one_weight():
    b = sp.Symbol("b")
    prior = Family(
        exp(-s * (m1 - a) ** 2 / 2 - (s + 1) * (m2 - b) ** 2 / 2),
        theta={m1: LINE, m2: LINE},
        centre={a: LINE, b: LINE},
        precision={s: POSITIVE},
    )
    data = sampling(
        normal(x, m1, 1) * normal(y, m2, 1), {m1: LINE, m2: LINE}, {x: LINE, y: LINE}
    )
    assert method3(prior, data).reason == (
        "the centres have different weights, s/(n + s) and (s + 1)/(n + s + 1)"
    )


def test_rho_may_grow_without_bound_or_do_both():
    gamma = gamma_family(a * s + 1, s, dispersion=POSITIVE)
    assert (
        method1(gamma).reason
        == "ρ tends to 0 as s tends to oo, so there is no limiting density"
    )
    off_centre = family(normal(theta, a + 1, s), LINE, precision=POSITIVE)
    assert method1(off_centre).reason.startswith("ρ tends to 0 or infinity as s")


def test_the_witness_that_a_limit_depends_on_the_centre_is_true():
    result = method1(METHODS["inverse gamma, variance"].family())
    assert result.reason == (
        "the limit exp(-a/theta)/theta**3 depends on a: divided by its value at "
        "theta = 1, it is 0.2061 for a = 1 but 0.3398 for a = 2, when theta = 2"
    )
    shape = (result.limit / result.limit.subs(theta, 1)).subs(theta, 2)
    assert [float(shape.subs(a, v)) for v in (1, 2)] == pytest.approx(
        [0.2061, 0.3398], abs=5e-5
    )


def test_a_long_limit_is_not_quoted():
    bump = normal(theta, a, 1) * (theta**2 + sp.sqrt(1 + theta**4) + sp.cosh(theta))
    result = method1(family(bump + normal(theta, a, s), LINE, dispersion=POSITIVE))
    assert result.reason.startswith("the limit depends on a: divided by its value at")


def test_a_family_that_is_finite_at_its_edge_needs_no_limit(monkeypatch):
    monkeypatch.delattr("refprior.symbolic.limits.Edge.guess")
    assert method1(families.gamma_by_rate()).density == 1 / theta


def test_a_dependence_too_faint_to_see_is_not_ignored():
    remote = normal(theta, a + 10**4, 1) + s * normal(theta, a, s)
    result = method1(family(remote, LINE, dispersion=POSITIVE), **PATIENT)
    assert result.status == "undecided"
    assert result.reason.endswith("could not be shown to be free of a")


def test_a_centre_that_only_scales_the_limit_is_removed():
    disguised = (
        a * exp(theta) + a * exp(-theta) * (sp.sin(a) ** 2 + sp.cos(a) ** 2)
    ) * normal(theta, a, s)
    result = method1(family(disguised, LINE, POSITIVE, dispersion=POSITIVE), **PATIENT)
    assert not result.density.has(a)
    assert proportional(result.density, sp.cosh(theta), result.domain)


@pytest.mark.parametrize(
    ("prior", "data", "s_hat"),
    [
        (families.gamma_by_variance, likelihoods.poisson, a / n),
        (lambda: families.dirichlet(2), lambda: likelihoods.multinomial(2), n),
    ],
)
def test_equidistance_agrees_with_equal_weights(prior, data, s_hat):
    result = method3(prior(), data(), extension="equidistant")
    assert (result.title, result.s_hat) == ("Method 3 (equidistant)", s_hat)
    assert result.density == method1(prior()).density
    assert "weight" not in result.steps


def test_equidistance_can_depend_on_the_data():
    prior = families.normal_inverse_gamma(centre="variance")
    result = method3(prior, likelihoods.normal(), extension="equidistant", **PATIENT)
    assert result.status == "fails"
    assert result.reason.endswith(
        "from 0 it is n, where ŝ is another function, which depends on the data"
    )
    m, v = sp.symbols("m v")
    square = result.update.means[x**2]
    assert result.statistic == (xbar, square - xbar**2)
    for mean, expected in [(0, 1), (1, 1.34403065089106), (2, 2.28398507791955)]:
        sample = {m: 0, v: 1, n: 1, xbar: mean, square: 4 + mean**2}
        assert float(result.s_hat.subs(sample)) == pytest.approx(expected)
        assert float(result.balance.subs(sample).subs(s, expected)) == pytest.approx(
            0, abs=1e-9
        )


@pytest.mark.parametrize(("c", "power"), [(0, -2), (2, -4), (3, -5)])
def test_the_meaning_of_the_centre_sets_the_power_of_sigma(c, power):
    result = method3(families.normal_inverse_gamma(c), likelihoods.normal())
    assert result.density == sigma**power
    assert result.domain == {mu: LINE, sigma: POSITIVE}


def test_a_dirichlet_with_too_many_symbols_to_factorise():
    result = method3(families.dirichlet(9), likelihoods.multinomial(9), **PATIENT)
    cells = sp.symbols("theta_1:10")
    assert result.density == 1 / (sp.Mul(*cells) * (1 - sum(cells)))
    assert (result.s_hat, result.update[s]) == (n, n + s)


def test_an_unknown_extension_is_refused():
    with pytest.raises(ValueError, match=r"extension must be None, .*: 'weight'"):
        method3(families.normal(), likelihoods.normal_mean(), extension="weight")


@pytest.mark.parametrize(
    ("density", "on", "centre", "anchor"),
    [
        (theta**2 * normal(theta, a, s), POSITIVE, LINE, 1),
        ((theta - a) ** 2 * normal(theta, a, s), LINE, LINE, 0),
        (normal(theta, a, s) / sp.sqrt(abs(theta - a)), LINE, LINE, 0),
        (normal(theta, a, s), LINE, LINE, a),
    ],
)
def test_rho_is_anchored_where_the_density_is_finite_and_positive(
    density, on, centre, anchor
):
    prior = prior_of(family(density, on, centre, dispersion=POSITIVE))
    (found,) = limiting._anchor(prior, prior.support).values()
    assert found.xreplace(prior.symbols.outward) == anchor


def test_a_centre_may_have_fewer_parts_than_theta_and_a_support_ends_that_stay():
    prior = Family(
        normal(m1, a, s) * exp(-m2 / s),
        theta={m1: LINE, m2: POSITIVE},
        centre={a: LINE},
        dispersion={s: POSITIVE},
    )
    assert method1(prior).rho.subs({m1: 0, m2: 1}) == 1
    moving = Family(
        exp(-m1 - m2 / s),
        theta={m1: POSITIVE, m2: (a / s, oo)},
        centre={a: POSITIVE},
        dispersion={s: POSITIVE},
    )
    assert method1(moving).domain == {m1: POSITIVE, m2: POSITIVE}


def test_each_way_of_guessing_the_limit_of_log_rho_is_right():
    t, u, z = sp.symbols("t u z", positive=True)
    region = Region.spanning(dict.fromkeys([t, u, z], Interval(sp.S.Zero, oo)), [], t)
    density = t ** (2 + 1 / z) * (1 + t / z) ** (-3 * z) * exp(z * u - t**2 / z)
    guesses = list(limiting._guesses(density, {t: u}, Edge(z, oo, -1), region))
    assert len(guesses) == 2
    for guess in guesses:
        assert region.equal(guess, 2 * sp.log(t / u) - 3 * (t - u))


def test_an_inner_value_of_s_is_approached_from_above():
    pair = Pair(METHODS["beta, mode or antimode"].family(), likelihoods.bernoulli())
    pair.populate()
    *_, inner = methods._candidates(pair, pair.prior.s - 3)
    assert inner == Edge(pair.prior.s, 3, 1)


def test_the_less_informative_end_comes_first():
    for prior, ends in (families.normal, [oo, 0]), (families.gamma_by_rate, [0, oo]):
        assert [edge.at for edge in methods._ends(prior_of(prior()))] == ends


def test_a_symbol_that_cancels_is_removed_and_other_forms_are_left_alone():
    one = sp.sin(a) ** 2 + sp.cos(a) ** 2
    assert (methods._without(one, [a]), methods._without(one, [s])) == (1, one)


def test_the_edge_may_depend_on_the_centre_only_in_an_extension(monkeypatch):
    def refuse(*_):
        raise FailsError("not one value")

    monkeypatch.setattr(methods, "_require_one_value", refuse)
    models = families.gamma_by_rate(), likelihoods.poisson()
    assert method3(*models).status == "fails"
    assert method3(*models, extension="weights").status == "holds"
