"""Each numerical check can reject a wrong answer: the algebra is sabotaged to see."""

import pytest
import sympy as sp
from sympy import Rational, exp, log, oo

from refprior.symbolic import (
    conjugacy,
    families,
    groups,
    haar,
    information,
    jeffreys,
    likelihoods,
    limiting,
    limits,
    method1,
    method2,
    method3,
    methods,
    quadrature,
    reference_prior,
    rules,
    validated,
)
from refprior.symbolic.limits import Edge
from refprior.symbolic.pairing import Pair
from refprior.symbolic.regions import Interval, Region
from refprior.symbolic.verdicts import UndecidedError

from .cases import GROUPS, METHODS, RULES, mu, sigma

NAN = float("nan")
SLIGHT = Rational(1, 1000)
t, s = sp.symbols("t s", positive=True)
REGION = Region.spanning(dict.fromkeys([t, s], Interval(sp.S.Zero, oo)), [], sp.S.One)
UP, DOWN = Edge(s, oo, -1), Edge(s, sp.S.Zero, 1)


@pytest.fixture
def sabotage(monkeypatch):
    """Pass a function's result, and then its arguments, through a spoiler."""

    def install(module, name, spoil):
        honest = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: spoil(honest(*args), *args))

    return install


def assert_withheld(result, words):
    assert (result.status, result.density) == ("undecided", None)
    assert words in result.reason


def tilt(density, logs, theta, region):
    return density * list(theta)[-1] ** SLIGHT


@pytest.mark.parametrize("name", ["gamma, variance", "log-normal, mean and variance"])
def test_a_wrong_limit_of_rho(sabotage, name):
    def spoil(guesses, density, anchor, *_):
        ((theta, a),) = anchor.items()
        return (guess + SLIGHT * log(theta / a) for guess in guesses)

    prior = METHODS[name].family()
    sabotage(limiting, "_guesses", spoil)
    assert_withheld(method1(prior), "no limit of ρ as s tends to oo could be confirmed")


@pytest.mark.parametrize("guess", [-oo, sp.nan])
def test_a_limit_wrongly_said_to_be_infinite_is_not_a_failure(sabotage, guess):
    sabotage(limiting, "_guesses", lambda *_: [guess])
    assert_withheld(method1(families.gamma_by_rate()), "could be confirmed")


def test_a_later_guess_may_put_right_an_earlier(sabotage):
    sabotage(limiting, "_guesses", lambda guesses, *_: [sp.S.Zero, oo, *guesses])
    assert str(method1(families.gamma_by_rate()).density) == "1/theta"


def test_a_density_spoilt_in_tidying(sabotage):
    sabotage(limiting, "kernel", tilt)
    sabotage(rules, "kernel", tilt)
    sabotage(groups, "kernel", tilt)
    normal, (law, parameters, *_) = likelihoods.normal(), GROUPS["affine"]
    for result in (
        method1(families.gamma_by_rate()),
        jeffreys(normal),
        reference_prior(normal, [sigma, mu]),
        haar(law, parameters, side="left"),
    ):
        assert_withheld(result, "failed its numerical check")


def test_a_reference_prior_spoilt_in_its_last_factor(sabotage):
    sabotage(
        rules,
        "_factor",
        lambda f, _, z, model: f * z**SLIGHT if z.name == "sigma" else f,
    )
    assert_withheld(
        reference_prior(likelihoods.normal(), [mu, sigma]), "numerical check"
    )


@pytest.mark.parametrize("name", ["gamma, rate", "normal, sd"])
def test_a_wrong_update(sabotage, name):
    sabotage(conjugacy, "tidy", lambda new, *_: new + Rational(1, 10**12))
    result = method2(METHODS[name].family(), METHODS[name].likelihood())
    assert_withheld(result, "the posterior's a, s could not be solved for")


@pytest.mark.parametrize("spoil", [lambda found: [2 * found[0]], lambda _: []])
def test_a_wrong_or_missing_s_hat(sabotage, spoil):
    sabotage(methods, "roots", lambda found, *_: spoil(found))
    result = method3(families.gamma_by_rate(), likelihoods.poisson())
    assert_withheld(result, "= 0 could not be solved for one value of s")


@pytest.mark.parametrize("name", ["Bernoulli", "Poisson", "Laplace", "gamma"])
@pytest.mark.parametrize("place", [0, -1])
def test_a_wrong_information(sabotage, name, place):
    def spoil(entries, *_):
        entries[place] *= 1 + SLIGHT / 10
        return entries

    sabotage(information, "_entries", spoil)
    result = jeffreys(RULES[name].likelihood())
    assert_withheld(result, "the information failed its numerical check at ")


def test_a_wrong_entry_off_the_diagonal(sabotage):
    sabotage(information, "_entries", lambda e, *_: [e[0], e[0] * SLIGHT, e[2]])
    assert_withheld(jeffreys(likelihoods.normal()), "numerical check")


def test_a_wrong_logarithm(sabotage):
    sabotage(validated, "logarithm", lambda logs, *_: logs + 1)
    assert_withheld(jeffreys(likelihoods.poisson()), "the density's logarithm failed")


def test_an_information_that_cannot_be_checked(monkeypatch):
    model = likelihoods.normal()
    monkeypatch.setattr(quadrature, "MOST_NODES", 10)
    assert_withheld(
        jeffreys(model), "the information could not be checked by quadrature"
    )


@pytest.mark.parametrize(
    ("expr", "claimed", "confirmed"),
    [
        (t + 1 / s, t, True),
        (t + 1 / s, t + Rational(1, 10**9), False),
        (t + s ** Rational(-1, 10), t, True),
        (t + s ** Rational(-1, 40), t, True),
        (t + 1 / log(s), t, True),
        (t + sp.Max(100 - log(s), 0), t, True),
        (t + 1 / log(s), t - SLIGHT, False),
        (t + 1 / log(s), t + SLIGHT, False),
        (t + 1 / log(log(s)), t, False),
        (sp.sin(log(s)) / 10**6, sp.S.Zero, False),
        (1 / s, sp.sqrt(-t), False),
        (sp.sqrt(-s), sp.S.Zero, False),
        (sp.Piecewise((1, t > 20), (0, True)) + 1 / s, sp.S.Zero, False),
    ],
)
def test_only_an_error_that_shrinks_to_zero_confirms_a_limit(expr, claimed, confirmed):
    assert UP.confirms(expr, claimed, REGION) is confirmed


@pytest.mark.parametrize(
    ("edge", "expr", "expected"),
    [
        (UP, log(log(s)), oo),
        (DOWN, log(s), -oo),
        (UP, (2 * t - 1) * s, sp.zoo),
        (UP, (1 + t / s) ** s, exp(t)),
        (DOWN, (1 + t * s) ** (1 / s), exp(t)),
        (UP, sp.gamma(s + 1) ** (1 / s) / s, exp(-1)),
        (
            UP,
            s * (sp.gamma(s + 1) * exp(s) / s**s / sp.sqrt(2 * sp.pi * s) - 1),
            Rational(1, 12),
        ),
        (DOWN, s * sp.gamma(s), 1),
        (DOWN, sp.Max(t, exp(-1 / s)), t),
        (Edge(s, t, -1), (t - s) / abs(t - s), 1),
        (Edge(s, t, 1), (t - s) / abs(t - s), -1),
    ],
)
def test_confirmed_limits(edge, expr, expected):
    assert edge.limit(expr, REGION) == expected


@pytest.mark.parametrize(
    ("edge", "gap"),
    [(UP, 1 / s), (DOWN, s), (Edge(s, -oo, 1), -1 / s), (Edge(s, t, -1), t - s)],
)
def test_an_edge_is_approached_from_its_own_side(edge, gap):
    assert float(edge.approach(gap, {t: 3}, 50) * 10**50) == pytest.approx(1)


def test_an_approach_has_digits_for_a_cancellation_of_the_second_order():
    second_order = (exp(s) - 1 - s) / s**2
    assert abs(DOWN.approach(second_order, {}, 50) - 0.5) < 1e-28
    assert DOWN.approach(s, {}, 50).context.dps == 130


@pytest.mark.parametrize(
    ("errors", "vanishing"),
    [
        ((1, 0.5, 0.25), True),
        ((-1, -0.25, -0.0625), True),
        ((1, 0.65, 0.65**2), False),
        ((1, 0.59, 0.59**2), True),
        ((0.4, 0.5, 0.01), False),
        ((0.5, 0.6, 1e-8), False),
        ((1.01, 0.26, 0.0725), True),
        ((1.04, 0.29, 0.1025), False),
        ((1, 1e-3, 1e-8), True),
        ((1, 1e-3, 1e-5), False),
    ],
)
def test_errors_must_shrink_and_towards_zero(errors, vanishing):
    assert limits._vanishing(*errors) is vanishing


@pytest.mark.parametrize(
    ("expr", "way"),
    [
        (-log(log(s)) / 100, -1),
        (log(log(s)) / 100, 1),
        (log(log(s)) / 10**4, 0),
        (-1 / log(s) ** Rational(1, 8), 0),
        (-(log(s) ** Rational(-1, 20)), 1),
        ((log(s) - 150) ** 2, 0),
        ((log(s) - 150) ** 2 / 10**5, 0),
        (sp.Max(log(s), 200), 0),
    ],
)
def test_a_runaway_keeps_its_direction_and_nearly_its_pace(expr, way):
    assert UP.runaway(expr, {}) == way


@pytest.mark.parametrize(("valued", "confirmed"), [(2, False), (3, True)])
def test_a_limit_needs_three_points_at_which_it_has_a_value(valued, confirmed):
    region = Region({}, [{t: 2}] * valued + [{t: 0.5}])
    assert UP.confirms(sp.sqrt(t - 1) / s, sp.S.Zero, region) is confirmed


@pytest.mark.parametrize(
    ("size", "error", "confirmed"),
    [(0, 5e-13, True), (0, 15e-13, False), (-1000, 5e-10, True), (1000, 2e-9, False)],
)
def test_a_limit_is_held_to_twelve_digits(size, error, confirmed):
    assert UP.confirms(size + 1 / s, size + Rational(error), REGION) is confirmed


def test_only_moderate_points_can_show_a_runaway():
    for place, ways in (3, {1}), (4, set()):
        region = Region({}, [{t: 0}] * place + [{t: 1}])
        assert UP.runaways(t * s, region) == ways


@pytest.mark.parametrize(
    "answer", [sp.S.Zero, oo, sp.AccumBounds(0, 1), NotImplementedError]
)
def test_sympys_limit_is_not_trusted(monkeypatch, answer):
    def limit(*_):
        if answer is NotImplementedError:
            raise answer
        return answer

    monkeypatch.setattr(limits.sp, "limit", limit)
    with pytest.raises(UndecidedError, match="as s tends to oo could be confirmed"):
        UP.limit((1 + t / s) ** s, REGION)


def spoil_quadrature(monkeypatch, factors):
    """Multiply the numerical information by each factor in turn."""
    honest, factors = quadrature.Quadrature.information, iter(factors)
    monkeypatch.setattr(
        quadrature.Quadrature, "information", lambda *a: honest(*a) * next(factors)
    )


@pytest.mark.parametrize(
    ("factors", "status"),
    [
        ([1, 1, 1], "holds"),
        ([1, 1, 2], "undecided"),
        ([1, 1, 1 + 1e-5], "holds"),
        ([1, 1, 1 + 3e-5], "undecided"),
        ([NAN] * 6 + [1, 1], "holds"),
        ([1, 1] + [NAN] * 6, "holds"),
        ([NAN] * 7 + [1, 1], "undecided"),
    ],
)
def test_the_information_is_checked_at_three_points_or_at_least_two(
    monkeypatch, factors, status
):
    spoil_quadrature(monkeypatch, factors)
    assert jeffreys(likelihoods.poisson()).status == status


@pytest.mark.parametrize("place", range(4))
def test_bayes_theorem_is_checked_at_each_moderate_point(place):
    pair = Pair(families.gamma_by_rate(), likelihoods.poisson())
    posterior = conjugacy.find_update(pair).posterior
    point = pair.region.points[place]
    for size in point[pair.n] + 1, NAN:
        point[pair.n] = size
        assert not conjugacy._obeys_bayes(pair, posterior)


@pytest.mark.parametrize("place", range(4))
def test_a_haar_measure_is_checked_at_each_moderate_point(monkeypatch, place):
    verdicts = (trial != place for trial in range(4))
    monkeypatch.setattr(groups._Group, "_is_invariant", lambda *_: next(verdicts))
    assert_withheld(haar(*GROUPS["affine"][:2], side="left"), "numerical check")


@pytest.mark.parametrize("place", range(4))
def test_a_rules_density_is_checked_at_each_moderate_point(sabotage, place):
    factors = iter([1] * 2 * place + [1 + 1e-5] + [1] * 8)
    sabotage(rules, "as_numbers", lambda matrix, *_: matrix * next(factors))
    assert_withheld(jeffreys(likelihoods.poisson()), "numerical check")


@pytest.mark.parametrize("place", range(8))
def test_a_negative_information_is_noticed_at_any_point(sabotage, place):
    factors = iter([1] * place + [-1e-3] + [1] * 20)
    sabotage(information, "as_numbers", lambda matrix, *_: matrix * next(factors))
    assert_withheld(jeffreys(likelihoods.poisson()), "may be infinite at")


def test_each_end_of_a_range_is_approached_from_within():
    assert limits.edges(s, Interval(sp.S.Zero, oo)) == [DOWN, UP]


@pytest.mark.parametrize("part", [oo, -oo, sp.zoo, sp.nan, sp.AccumBounds(0, 1)])
def test_anything_infinite_or_undefined_is_not_finite(part):
    assert not limits.is_finite(part)


def test_the_limit_of_a_rational_function_needs_no_solver(monkeypatch):
    monkeypatch.delattr(limits.sp, "limit")
    assert UP.guess((1 + t * s) / (2 + s)) == t
