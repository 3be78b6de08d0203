"""The conjugate update, and the reasons why there may be none."""

import pytest
import sympy as sp
from sympy import Rational, exp, log

from refprior.symbolic import (
    FailsError,
    UndecidedError,
    conjugate_update,
    families,
    likelihoods,
    method1,
    method2,
)
from refprior.symbolic.conjugacy import _in_one_basis, find_update
from refprior.symbolic.pairing import Pair

from .cases import (
    LINE,
    METHODS,
    MORE_METHODS,
    POSITIVE,
    RULES,
    UNIT,
    a,
    c,
    exponential,
    family,
    gamma_family,
    mu,
    n,
    normal,
    normal_in_log,
    s,
    sampling,
    sigma,
    theta,
    uniform,
    x,
)

xbar = sp.Symbol("xbar")


def update_of(case):
    return conjugate_update(case.family(), case.likelihood())


def test_the_papers_equation_2():
    update = conjugate_update(families.normal(), likelihoods.normal_mean())
    assert update[a] == (a * sigma**2 + n * s**2 * xbar) / (sigma**2 + n * s**2)
    assert update[s] == s * sigma / sp.sqrt(sigma**2 + n * s**2)
    assert (list(update), len(update), update.n, update.means) == (
        [a, s],
        2,
        n,
        {x: xbar},
    )


def test_the_papers_equation_5():
    update = update_of(METHODS["gamma, variance"])
    sample = {a: 2, s: 3, n: 4, xbar: Rational(7, 4)}
    assert [new.subs(sample) for new in update.values()] == [
        Rational(25, 14),
        Rational(75, 196),
    ]


def test_means_are_named_after_the_data():
    assert list(map(str, update_of(METHODS["Dirichlet, 2"]).means.values())) == [
        "xbar_1",
        "xbar_2",
    ]
    update = update_of(METHODS["inverse gamma, mean"])
    assert str(update.means[x**2]) == "mean(x**2)"
    assert r"\overline{x^{2}}" in update._repr_latex_()


def test_the_sample_size_gives_way_to_a_constant_called_n():
    update = conjugate_update(
        families.beta_by_precision(), RULES["binomial"].likelihood()
    )
    assert update.n == sp.Symbol("n'")
    assert update[s] == s + n * update.n


def test_the_data_move_either_end_of_the_support():
    x_max, x_min = sp.symbols("x_max x_min")
    assert dict(update_of(METHODS["Pareto, scale"])) == {a: sp.Max(a, x_max), s: n + s}
    update = update_of(MORE_METHODS["power, shifted exponential"])
    assert update[a].subs({a: 5, s: 1, n: 3, x_min: 2}) == Rational(7, 4)
    falling = sampling(theta, POSITIVE, (0, 1 / theta))
    power = family(theta ** (s - 1), POSITIVE, support=(0, a), precision=POSITIVE)
    assert conjugate_update(power, falling)[a] == sp.Min(a, 1 / x_max)


def test_the_data_may_bound_theta_twice_or_through_a_square():
    x_max, x_min = sp.symbols("x_max x_min")
    pareto = METHODS["Pareto, scale"].family()
    centred = sampling(1 / theta, POSITIVE, (-theta, theta))
    assert conjugate_update(pareto, centred)[a] == sp.Max(a, x_max, -x_min)
    squared = sampling(theta**-2, POSITIVE, (0, theta**2))
    assert conjugate_update(pareto, squared)[a] == sp.Max(a, sp.sqrt(x_max))
    turning = sampling(1 / (1 + (theta - 1) ** 2), POSITIVE, (0, 1 + (theta - 1) ** 2))
    with pytest.raises(UndecidedError, match="could not be turned into a bound"):
        conjugate_update(
            family(
                turning.density**s, POSITIVE, support=(a, 2 * a), precision=POSITIVE
            ),
            turning,
        )


def test_an_update_through_a_logarithm_is_tidy():
    update = conjugate_update(METHODS["log-normal, median"].family(), normal_in_log())
    weight = sigma**2 / (sigma**2 + n * s)
    assert update[a] == a**weight * exp(n * s * xbar / (sigma**2 + n * s))


def test_two_terms_of_the_family_may_be_one():
    logs = -s * (theta / (1 + theta)) ** 2 / 2 + a * s / 2 * theta / (1 + theta)
    prior = family(exp(logs - a * s / 2 / (1 + theta)), UNIT, LINE, precision=POSITIVE)
    data = sampling(normal(x, theta / (1 + theta), 1), UNIT, LINE)
    assert conjugate_update(prior, data)[a] == (a * s + n * xbar) / (n + s)


def test_terms_are_matched_however_they_are_spelt():
    prior = family(
        exp(-s * (theta / (1 + theta) - a) ** 2 / 2), UNIT, LINE, precision=POSITIVE
    )
    data = sampling(normal(x, 1 - 1 / (1 + theta), 1), UNIT, LINE)
    assert dict(conjugate_update(prior, data)) == {
        a: (a * s + n * xbar) / (n + s),
        s: n + s,
    }


@pytest.mark.parametrize(
    ("prior", "data", "reason"),
    [
        (
            METHODS["inverse Gaussian"].family,
            likelihoods.poisson,
            "the data change the coefficient of log(theta) "
            "in its logarithm, which is always -3/2",
        ),
        (
            families.beta_by_precision,
            likelihoods.poisson,
            "the data change the coefficient of theta "
            "in its logarithm, which is always 0",
        ),
        (
            families.normal,
            lambda: sampling(exp(-abs(x - theta)), LINE, LINE),
            "the data bring in Abs(theta - x), which it lacks",
        ),
        (families.gamma_by_rate, uniform, "the data move the end 0 of its support"),
        (
            lambda: family(
                theta ** (a * s) * exp(-s * theta - s * theta**2),
                POSITIVE,
                precision=POSITIVE,
            ),
            exponential,
            "no a, s match every term of the posterior",
        ),
    ],
)
def test_a_family_that_is_not_conjugate(prior, data, reason):
    with pytest.raises(FailsError) as refusal:
        conjugate_update(prior(), data())
    assert str(refusal.value) == "the family is not conjugate: " + reason


def test_a_family_that_does_not_separate_is_undecided():
    cauchy = METHODS["Cauchy"].family()
    reason = (
        "no conjugate update was found: theta does not "
        "separate from a, s in the family's logarithm"
    )
    with pytest.raises(UndecidedError, match=reason):
        conjugate_update(cauchy, likelihoods.normal_mean())
    assert method2(cauchy, likelihoods.normal_mean()).status == "undecided"


def test_parameters_that_cannot_be_solved_for_are_undecided():
    prior = gamma_family(a + exp(a) + log(1 + a), s, precision=POSITIVE)
    with pytest.raises(
        UndecidedError, match="the posterior's a, s could not be solved"
    ):
        conjugate_update(prior, likelihoods.poisson())


def test_terms_related_by_a_known_constant_are_undecided():
    data = sampling(normal(x, 1 / (theta + c), 1), POSITIVE, LINE)
    logs = -s * (theta / (theta + c) - a) ** 2
    result = method2(family(exp(logs), UNIT, LINE, precision=POSITIVE), data)
    assert result.status == "undecided"
    assert "could not be matched with" in result.reason


@pytest.mark.parametrize(
    ("prior", "data", "message"),
    [
        (
            families.normal,
            likelihoods.normal,
            "the prior is for theta, but the likelihood's parameters are mu, sigma",
        ),
        (families.normal, likelihoods.poisson, "mass outside the likelihood's domain"),
        (
            families.normal,
            lambda: sampling(normal(x, theta, s), LINE, LINE),
            "s has different roles",
        ),
        (
            lambda: family(normal(theta, a, s * x), LINE, dispersion=POSITIVE),
            likelihoods.normal_mean,
            "x has different roles",
        ),
        (likelihoods.poisson, likelihoods.poisson, "expected a Family: Likelihood"),
        (families.normal, families.normal, "expected a Likelihood: Family"),
    ],
)
def test_a_mismatched_pair_is_refused(prior, data, message):
    with pytest.raises(ValueError, match=message):
        method2(prior(), data())


def test_a_constant_may_be_shared():
    prior = family(normal(theta, a, sigma / sp.sqrt(s)), LINE, precision=POSITIVE)
    assert conjugate_update(prior, likelihoods.normal_mean())[s] == n + s


@pytest.mark.parametrize(
    ("data", "sizes"),
    [
        (likelihoods.poisson, range(3, 11)),
        (likelihoods.bernoulli, range(3, 11)),
        (lambda: sampling(binomial(60), UNIT, range(61)), range(51, 59)),
    ],
)
def test_each_point_has_a_sample_with_the_first_values_of_a_table(data, sizes):
    pair = Pair(families.beta_by_precision(), data())
    pair.populate()
    assert [point[pair.n] for point in pair.region.points] == list(sizes)
    assert list(map(len, pair.samples)) == list(sizes)


def binomial(trials):
    return sp.binomial(trials, x) * theta**x * (1 - theta) ** (trials - x)


def test_what_is_assumed_of_the_statistics():
    pair = Pair(families.normal(), likelihoods.normal_mean())
    pair.populate()
    (datum,) = pair.data
    assert pair.n.is_positive
    assert pair.mean(datum**2).is_positive
    assert (pair.mean(datum).is_real, pair.mean(datum).is_positive) == (True, None)
    sample = [row[datum] for row in pair.samples[0]]
    assert pair.region.points[0][pair.mean(datum)] == pytest.approx(sum(sample) / 3)


def test_an_update_is_a_frozen_mapping():
    update = update_of(METHODS["gamma, rate"])
    assert update == dict(update)
    with pytest.raises(AttributeError):
        update.n = 3


def test_a_range_that_moves_with_two_parameters_gives_no_bound():
    prior = families.normal_inverse_gamma()
    data = sampling(1 / sigma, prior.theta, (mu - sigma, mu + sigma))
    with pytest.raises(UndecidedError, match="could not be turned into a bound"):
        method1(prior).posterior_is_proper(data, [0, 1])


def test_a_table_of_three_values_spelt_as_cases():
    cases = [(binomial(2).subs(x, k), sp.Eq(x, k + 1)) for k in range(3)]
    data = sampling(sp.Piecewise(*cases), UNIT, {1, 2, 3})
    update = conjugate_update(families.beta_by_precision(), data)
    assert sp.cancel(update[a] - (a * s + n * (xbar - 1)) / (s + 2 * n)) == 0


def test_a_mismatch_is_no_failure_if_other_roots_may_have_been_missed():
    density = theta ** (exp(a) * s) * exp(-s * theta - s * theta**2)
    prior = family(density, POSITIVE, precision=POSITIVE)
    assert method2(prior, exponential()).status == "undecided"


def test_each_extreme_is_that_of_the_sample():
    pareto = METHODS["Pareto, scale"].family()
    pair = Pair(pareto, sampling(1 / theta, POSITIVE, (-theta, theta)))
    find_update(pair)
    (datum,) = pair.data
    for point, sample in zip(pair.region.points, pair.samples, strict=True):
        values = [row[datum] for row in sample]
        extremes = {z.name: point[z] for z in pair.statistics}
        assert extremes == {"x_min": min(values), "x_max": max(values)}


def in_one_basis(before, added):
    pair = Pair(families.gamma_by_rate(), likelihoods.poisson())
    pair.populate()
    names = dict(zip([theta], pair.prior.theta, strict=True))
    groups = ({t.xreplace(names): c for t, c in g.items()} for g in (before, added))
    before, added = _in_one_basis(pair, *groups)
    return [(before[term], added.get(term, 0)) for term in before]


def test_terms_may_differ_by_any_constant_and_be_of_any_size():
    assert in_one_basis({sp.atan(theta): 2}, {sp.atan(1 / theta): 3}) == [(2, -3)]
    assert in_one_basis({theta: 1}, {theta**2 / 10**7: 3}) == [(1, 0), (0, 3)]
    assert in_one_basis({theta: 2, theta / 1000: 1000}, {}) == [(3, 0)]
    with pytest.raises(UndecidedError, match="could not be matched"):
        in_one_basis({theta: 2}, {theta / 1001: 1})


def test_every_parameter_that_does_not_separate_is_named():
    density = exp(-abs(theta - a)) / (1 + (theta / s) ** 2)
    with pytest.raises(UndecidedError, match="does not separate from a, s in"):
        conjugate_update(
            family(density, LINE, dispersion=POSITIVE), likelihoods.normal_mean()
        )
