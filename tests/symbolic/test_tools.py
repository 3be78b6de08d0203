"""The algebra and arithmetic under the public functions."""

import math

import numpy as np
import pytest
import sympy as sp
from sympy import Rational, exp, gamma, log, oo, pi, sqrt

from refprior.symbolic import integrals
from refprior.symbolic.declarations import read_domains, simplex
from refprior.symbolic.equations import _linear_root, kinks, roots, solutions
from refprior.symbolic.evaluation import _is_special, agree, finite, value, vectorised
from refprior.symbolic.integrals import averages, standard
from refprior.symbolic.kernels import (
    bits,
    derivative,
    exponential,
    factored,
    logarithm,
    resolve,
    separate,
    tidy,
    untangled,
)
from refprior.symbolic.quadrature import Block, Quadrature
from refprior.symbolic.regions import (
    Interval,
    Lattice,
    Region,
    inside,
    is_table,
    outcomes,
)
from refprior.symbolic.verdicts import UndecidedError

p, t, u = sp.symbols("p t u", positive=True)
x, y = sp.symbols("x y", real=True)
ZERO, ONE = sp.S.Zero, sp.S.One
LINE, POSITIVE, UNIT = Interval(-oo, oo), Interval(ZERO, oo), Interval(ZERO, ONE)
REGION = Region.spanning({p: UNIT, t: POSITIVE, u: POSITIVE, x: LINE, y: LINE}, [], ONE)


def lattice(*numbers):
    return Lattice(*sp.Tuple(*numbers))


@pytest.mark.parametrize(
    "expr",
    [
        1 / x,
        log(x - 1),
        gamma(x),
        exp(exp(exp(x + 9))),
        2 ** exp(x + 10**5),
        sp.zoo * x,
    ],
)
def test_no_real_value_is_nan(expr):
    assert not finite(value(expr, {x: 0}))


def test_values_are_precise_and_unbounded():
    assert float(value(1 + x - sp.cos(y), {x: 1e-25, y: 0}) * 1e25) == pytest.approx(1)
    assert finite(value(exp(x), {x: 1e300}))
    assert not agree(value(1 + x, {x: 1e-19}), 1)
    assert agree(value(10**9 + x, {x: 1e-12}), 10**9)


def test_special_functions_work_on_arrays():
    found = vectorised(sp.loggamma(x) + sp.besseli(0, x - 3) + sp.erfc(x - 3))(
        {x: [3, 0]}
    )
    assert found[0] == pytest.approx(math.log(2) + 2)
    assert np.isnan(found[1])


def test_points_lie_inside_their_domains_and_reach_far():
    simplex = {
        p: UNIT,
        t: Interval(ZERO, 1 - p),
        x: Interval(-oo, -t),
        y: lattice(-oo, 7, 1),
        u: lattice(3, 9, 2),
    }
    for domains in simplex, REGION.domains:
        assert all(
            inside(domains, point) for point in Region.spanning(domains, [], ONE).points
        )
    sizes = [point[z] for point in REGION.points for z in (t, u)]
    assert min(sizes) < 0.05 < 20 < max(sizes)
    assert all(0.4 < size < 2.5 for size in sizes[:8])


def test_points_on_a_large_simplex_keep_clear_of_rounding():
    cells = read_domains(simplex("p", 20), "cells")
    for point in Region.spanning(cells, [], ONE).points:
        assert min(*point.values(), 1 - sum(point.values())) > 1e-6


@pytest.mark.parametrize(
    ("domain", "members", "others"),
    [
        (UNIT, [0.5], [0, 1]),
        (lattice(1, 5, 2), [1, 5], [-1, 2, 7]),
        (lattice(-oo, oo, 1), [-3], [0.5]),
        (sp.FiniteSet(1, 3), [3], [2]),
    ],
)
def test_membership(domain, members, others):
    assert [v for v in members + others if inside({x: domain}, {x: v})] == members


@pytest.mark.parametrize(
    ("expr", "sign"),
    [
        (1 - p, 1),
        (p - 1, -1),
        (-t, -1),
        (x, 0),
        (t - 10**6, 0),
        (x + 10**6, 0),
        (p - Rational(1, 10**6), 0),
        (log(p), -1),
    ],
)
def test_signs(expr, sign):
    assert REGION.sign(expr) == sign


def test_identities_and_witnesses():
    assert REGION.equal(sp.sin(x) ** 2, 1 - sp.cos(x) ** 2)
    assert not REGION.equal(t, sp.Min(t, 10))
    assert not REGION.equal(sqrt(-t), sqrt(-u))
    assert REGION.variation(t * (sp.sin(x) ** 2 + sp.cos(x) ** 2), [x, y]) is None
    assert REGION.variation(2 * t * x, [t]) == (REGION.points[0], t, 0.583)


def test_logarithms_are_of_positive_factors():
    assert (
        logarithm((p**2 - p) ** 2 * exp(x), REGION) == 2 * log(p) + 2 * log(1 - p) + x
    )
    assert logarithm(x**2, REGION) == 2 * log(abs(x))
    assert logarithm(sp.beta(t, u), REGION) == sp.loggamma(t) + sp.loggamma(
        u
    ) - sp.loggamma(t + u)
    assert logarithm(t * exp(x) + t, REGION) == log(t) + log(1 + exp(x))


@pytest.mark.parametrize(
    ("expr", "terms"),
    [
        ((t - u) ** 2 - t**2, {t: -2 * u, 1: u**2}),
        (log(t / u) ** 2, {log(t) ** 2: 1, log(t): -2 * log(u), 1: log(u) ** 2}),
        (sp.cos(t - u), {sp.cos(t): sp.cos(u), sp.sin(t): sp.sin(u)}),
        (exp(2 * (t + u)), {exp(2 * t): exp(2 * u)}),
        ((u * t + u) ** p, {(t + 1) ** p: u**p}),
        (abs(u * t - u), {abs(t - 1): u}),
        (1 / (x * t + x), {1 / (t + 1): 1 / x}),
        (sqrt(-x * t - x) + sqrt(p * t - t), {sqrt(-x * t - x): 1, sqrt(p * t - t): 1}),
        ((t + u) ** 3 - t**3, {t**2: 3 * u, t: 3 * u**2, 1: u**3}),
        (sqrt(x * t - x), {sqrt(x * t - x): 1}),
    ],
)
def test_terms_separate_as_far_as_they_can(expr, terms):
    assert separate(expr, [t], REGION) == terms


def test_tidy_forms():
    assert tidy(1 / p + 1 / (1 - p), REGION) == 1 / (p * (1 - p))
    assert tidy((p - 1) ** 3 * t, REGION) == -t * (1 - p) ** 3
    assert tidy(sqrt(t**2 / (1 + t)), REGION) == t / sqrt(1 + t)
    assert (bits(x / 256), bits(x)) == (9, 0)
    assert factored(x**2 - 4**100) == (x - 2**100) * (x + 2**100)
    assert factored(x**2 - 4**300) == x**2 - 4**300


def test_cases_are_resolved_only_if_they_always_go_one_way():
    expr = abs(p - 1) * sp.sign(p - 2) + sp.Piecewise((x, p < 1), (y, True))
    assert resolve(expr, REGION) == p - 1 + x
    mixed = abs(x) + sp.Piecewise((x, t < 1000), (y, True))
    assert resolve(mixed, REGION) == mixed


@pytest.mark.parametrize(
    "expr",
    [x**3 * y / (1 + x), t**x * log(1 + x**2), exp(x * y) * sp.atan(x), sqrt(y), x],
)
def test_derivatives_are_sympys(expr):
    assert REGION.equal(derivative(expr, x), expr.diff(x))


def test_derivatives_pass_over_corners():
    assert derivative(abs(2 * x - y), x) == 2 * sp.sign(2 * x - y)
    assert derivative(log(abs(2 * x - y)) + sp.sign(x), x) == 2 / (2 * x - y)


def test_factorising_is_skipped_only_for_many_symbols_or_digits():
    for count, factorised in (8, True), (9, False):
        first, *others = sp.symbols(f"z:{count}")
        square = sp.expand((first + sp.Mul(*others)) ** 2)
        assert factored(square).is_Pow is factorised
    assert [factored(x**2 - 4**k).is_Mul for k in (199, 200)] == [True, False]
    assert factored(1 / x + 1 / y, symbols=1) == (x + y) / (x * y)


def test_a_gamma_function_of_either_sign_keeps_its_modulus():
    assert logarithm(gamma(x), REGION) == log(abs(gamma(x)))
    assert logarithm(gamma(p - 1), REGION) == log(-gamma(p - 1))


@pytest.mark.parametrize(
    ("exponent", "expected"),
    [
        (2 * log(t) + sp.loggamma(u) + x, t**2 * gamma(u) * exp(x)),
        (log(1 - p) + log(1 + p), 1 - p**2),
        (log(2 - p) + log(1 + p), (2 - p) * (1 + p)),
        (log(t * u + t), t * u + t),
        (log(t) * log(u), exp(log(t) * log(u))),
        (x * y * log(t) + x * log(t), t ** (x * (y + 1))),
    ],
)
def test_multiples_of_logarithms_become_powers(exponent, expected):
    assert exponential(exponent, REGION) == expected


def test_equations():
    assert list(solutions([x * y - t, y - u], [x, y])) == [{x: t / u, y: u}]
    assert list(solutions([x + y - t], [x, y])) == [{x: t - y}]
    assert [s[x] for s in solutions([x**2 - t**2], [x])] == [-t, t]
    assert roots(t * (t - u) ** 2 / (t + 1), t) == [u]
    assert roots(exp(x) - t, x) == [log(t)]
    assert roots(x + sp.cos(x), x) == []
    assert roots(2 * exp(t) - 1, t) == [-log(2)]  # The caller decides what is in range.
    assert set(kinks(abs(x - t) + sp.Piecewise((1, 2 * x < u), (2, True)), x)) == {
        t,
        u / 2,
    }


def test_tables_of_outcomes():
    data = {x: lattice(0, 2, 2), y: sp.FiniteSet(0, x)}
    assert outcomes(data) == [{x: 0, y: 0}, {x: 2, y: 0}, {x: 2, y: 2}]
    assert is_table(data)
    assert not any(
        is_table({x: d})
        for d in (UNIT, lattice(0, oo, 1), lattice(-oo, 0, 1), lattice(0, t, 1))
    )


@pytest.mark.parametrize(
    ("logs", "data", "total"),
    [
        (-(x**2), {x: LINE}, math.sqrt(math.pi)),
        (-((x - 3000) ** 2) * 10**4, {x: LINE}, math.sqrt(math.pi) / 100),
        (-log(1 + x**2), {x: LINE}, math.pi),
        (-abs(x - 1) - abs(x + 2), {x: LINE}, 4 * math.exp(-3)),
        (x, {x: Interval(-oo, 2 * ONE)}, math.exp(2)),
        (-1.25 * log(x), {x: Interval(ONE, oo)}, 4),
        (-log(x - 1) / 4, {x: Interval(ONE, 17 * ONE)}, 32 / 3),
        (-2 * log(x), {x: lattice(1, oo, 1)}, math.pi**2 / 6),
        (-2 * log(x), {x: lattice(1, oo, 2)}, math.pi**2 / 8),
        (
            -log(1 + (x - 1) ** 2),
            {x: lattice(-oo, oo, 1)},
            math.pi / math.tanh(math.pi),
        ),
        (log(x) + log(t), {x: lattice(1, 7, 3)}, 24),
        (log(x + y), {x: lattice(1, 2, 1), y: sp.FiniteSet(1, x)}, 9),
        (log(x * y), {x: UNIT, y: Interval(ZERO, 1 - x)}, 1 / 24),
        (-((x - 5) ** 2) - (x - y) ** 2, {x: LINE, y: LINE}, math.pi),
        (-t * (x**2 + y**2), {x: LINE, y: POSITIVE}, math.pi / 4),
    ],
)
def test_quadrature(logs, data, total):
    assert Quadrature(logs, data).total({t: 2}) == pytest.approx(total, rel=2e-6)


@pytest.mark.parametrize(
    ("logs", "domain"),
    [
        (-log(x), POSITIVE),
        (-1.01 * log(x), Interval(ONE, oo)),
        (-1.2 * log(x), lattice(1, oo, 1)),
        (log(-x), UNIT),
    ],
)
def test_quadrature_that_does_not_settle_says_so(logs, domain):
    assert math.isnan(Quadrature(logs, {x: domain}).total({}))


def test_independent_data_are_integrated_apart():
    quadrature = Quadrature(-t * (x**2 + y**2) / 2 - u, {x: LINE, y: LINE, u: POSITIVE})
    assert [list(block.data) for block in quadrature.blocks] == [[x], [y], [u]]
    assert quadrature.information({t: 2}, {t: POSITIVE}) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("weight", "variable", "factor", "total", "mean"),
    [
        (
            t ** (u - 1) * exp(-2 * t),
            t,
            log(t),
            gamma(u) / 2**u,
            sp.digamma(u) - log(2),
        ),
        (p ** (u - 1) * (1 - p), p, 1 / (p - 1), 1 / (u * (u + 1)), -u - 1),
        ((1 + t) ** -(u + 1), t, log(1 + t) ** 2, 1 / u, 2 / u**2),
        (exp(2 * x - x**2), x, x**2, sp.E * sqrt(pi), Rational(3, 2)),
        (exp(x - 2 * abs(x)), x, sp.sign(x), Rational(4, 3), Rational(1, 2)),
        (exp(-t) * t**u, t, t * log(t), gamma(u + 1), (u + 1) * sp.digamma(u + 2)),
        (
            p * (1 - p),
            p,
            log(p) * log(1 - p),
            ONE / 6,
            Rational(25, 36) - sp.trigamma(4),
        ),
        (t / (1 + t) ** 4, t, -t / (1 + t), ONE / 6, -ONE / 2),
        (exp(-3 * t), t, exp(t), ONE / 3, Rational(3, 2)),
        (1 + p, p, p, None, None),
        (exp(-t), t, sp.sin(t), None, None),
        (exp(-t), t, 1 / log(t), None, None),
        (exp(-p), p, p, None, None),
    ],
)
def test_gamma_and_beta_integrals(weight, variable, factor, total, mean):
    found = standard(weight, [factor], variable, REGION)
    if total is None:
        assert found is None
    else:
        assert REGION.equal(found.total, total)
        assert REGION.equal(found.means[0], mean)


@pytest.mark.parametrize(
    ("weight", "variable", "shapes"),
    [
        (t ** (x - 1) * exp(-u * t), t, {x, 1}),
        (p ** (x - 1) * (1 - p) ** (y - 1), p, {x, y}),
        (t ** (x - 1) * (1 + t) ** (-x - y), t, {x, y}),
    ],
)
def test_an_integral_is_finite_if_its_shapes_are_positive(weight, variable, shapes):
    assert {*map(sp.expand, standard(weight, [], variable, REGION).shapes)} == shapes


@pytest.mark.parametrize(
    ("weight", "domain", "factor", "total", "mean"),
    [
        (x**2, Interval(-ONE, 2 * ONE), x, 3, Rational(5, 4)),
        (x - 2, Interval(2 * ONE, 5 * ONE), x, Rational(9, 2), 4),
        (ONE, Interval(2 * ONE, 5 * ONE), x**2, 3, 13),
        (exp(-x), Interval(2 * ONE, oo), x, exp(-2), 3),
        (1 / sp.cosh(t * x) ** 2, LINE, sp.tanh(t * x) ** 2, None, Rational(1, 3)),
        (x, sp.FiniteSet(1, 3), x, 4, Rational(5, 2)),
        (x, lattice(1, 8, 3), x, 12, Rational(11, 2)),
        (2**x, lattice(-oo, -1, 1), x, 1, -2),
        (sp.Piecewise((3, x < 2), (x, True)), lattice(1, 5, 2), x, 11, ONE * 37 / 11),
    ],
)
def test_averages_on_each_kind_of_domain(weight, domain, factor, total, mean):
    found = averages(weight, [factor], x, REGION.on({x: domain}))
    assert total is None or REGION.equal(found.total, sp.S(total))
    assert REGION.equal(found.means[0], sp.S(mean))


def test_a_weight_with_no_finite_total_has_no_averages():
    with pytest.raises(UndecidedError, match="no closed form"):
        averages(ONE, [x], x, REGION.on({x: lattice(0, oo, 1)}))


def test_the_parts_of_a_weight():
    weight = 3 * 2**x * exp(-(x**2)) * (1 + x**2) ** -t * x**x * t**u
    assert set(integrals._parts(weight, x)) == {
        (x * log(2) - x**2, True),
        (1 + x**2, False),
        (x, False),
    }


def test_small_whole_numbers_come_out_of_gamma_functions():
    assert integrals._reduced(gamma(t + 2) / gamma(t - 1)) == t * (t + 1) * (t - 1)
    assert integrals._reduced(gamma(t + 20)).has(gamma(t))
    for kept in gamma(t + 21), gamma(t - 21), gamma(Rational(7, 3)):
        assert integrals._reduced(kept) == kept


@pytest.mark.parametrize(
    ("candidate", "variable", "reach"),
    [
        (p, p, 1),
        (1 - p, p, 1),
        (1 / t, t, oo),
        (log(1 + t), t, oo),
        (2 * p, p, None),
        (-t, t, None),
        (1 + t, t, None),
        (p + Rational(1, 10**9) * (1 - p), p, None),
    ],
)
def test_a_new_variable_must_run_from_0_to_1_or_infinity(candidate, variable, reach):
    assert integrals._reach(candidate, variable, REGION) == reach


@pytest.mark.parametrize(
    ("term", "mean"),
    [
        (x**2 / 50, Rational(1, 100)),
        (2 * x**2 / 101, sp.Float(1 / 101)),
        (1 + x**2 / 10**8, sp.Float(1 + 5e-9)),
        (x**3, ZERO),
        (exp(x**2), sp.nan),
        (t * x, sp.nan),
    ],
)
def test_a_mean_found_by_quadrature_is_a_fraction_only_if_it_is_simple(term, mean):
    found = integrals._number(term, x, Block(-(x**2), {x: LINE}))
    assert type(found) is type(mean)
    assert found is mean or abs(found - mean) < 1e-11


def test_a_single_datum_keeps_its_terms_as_they_were_grouped():
    # Multiplied out, two large terms would have to cancel.
    logs = -t * (x - 1)
    assert Quadrature(logs, {x: Interval(ONE, oo)}).rest({t: 2}) == 0


def test_the_limits_of_arithmetic():
    assert [finite(value(exp(x), {x: 2**k})) for k in (4999, 5000)] == [True, False]
    assert abs(value(1 / (3 + x), {x: 0}) * 3 - 1) < 1e-40
    assert finite(value(1 + sqrt(x), {x: -1e-60}))
    assert not finite(value(1 + sqrt(x), {x: -1e-40}))
    assert not agree(value(x, {x: 3e-20}), 0)
    assert agree(value(x, {x: 5e-21}), 0)
    assert not agree(value(x, {x: 1.5e-20}), 0)


def test_equations_that_are_linear_only_once_cleared():
    assert roots((x - t) / (x + u) - 2, x) == [-t - 2 * u]
    assert roots(x * (sp.expand((t + 1) ** 2) - (t + 1) ** 2) + 1, x) == []
    assert roots(x - t, x) == [t]
    assert roots(t - x, x) == [t]
    assert roots(x**5 * (x - 1) * exp(x), x) == [0, 1]
    assert roots(x**3 - x - 1, x) == roots(x**4 - x - 1, x) == []


@pytest.mark.parametrize(
    ("equation", "found"),
    [
        (x - t, [t]),
        (t - x, [t]),
        (u * x + t, [-t / u]),
        (x * (sp.expand((t + 1) ** 2) - (t + 1) ** 2) + 1, []),
        (y * (x - t) * exp(x) / (1 + x), [t]),
        ((x - t) ** 3, [t]),
        ((x - t) * (x - u), []),
        (x**2 - t, []),
        (abs(x) - t, []),
        (x + sp.sign(x) - t, []),
    ],
)
def test_a_linear_root_is_the_only_one_and_needs_no_solver(equation, found):
    assert _linear_root(equation, x) == found


def test_a_multiple_of_the_unknown_is_not_factorised():
    assert _linear_root(x * t + t**2 - t, x) == [(t - t**2) / t]


def test_linear_equations_are_solved_first_and_the_rest_left_to_the_caller():
    assert list(solutions([x**2 - t**2, x - t], [x])) == [{x: t}]
    assert list(solutions([x - t, x - u], [x])) == [{x: t}]


def test_a_factor_that_cannot_be_solved_hides_no_other():
    hard = x + sp.cos(x)
    assert roots(hard * (x - t) * (exp(x) - u) * (x + sp.sin(x)), x) == [t, log(u)]


def candidates(weight, domain):
    return list(integrals._candidates(weight, x, REGION.on({x: Interval(*domain)})))


def test_new_variables_are_measured_from_an_end():
    two, five = 2 * ONE, 5 * ONE
    assert candidates(ONE, (two, five)) == [(x - 2) / 3]
    assert candidates(x - 3, (3 * ONE, five)) == [(5 - x) / 2, x / 3, (x - 3) / 2]
    assert candidates(x + 1, (ZERO, oo)) == [x, x]
    assert candidates(x - 1, (-oo, ZERO)) == [-x]
    assert candidates(x, (two, oo)) == [x / 2 - 1, x, x - 2]
    assert candidates(exp(1 - t * x - u / x), LINE) == [t * x + u / x, u / x, t * x]


def test_a_pivot_need_not_be_linear_in_the_variable():
    z = log(t) / u
    weight = 1 / (t * sp.cosh(z) ** 2)
    found = integrals._pivotal(weight, [sp.tanh(z) ** 2, z * u], t, REGION)
    assert found.means == [Rational(1, 3), 0]


def test_a_lattice_with_no_first_value_is_summed_through_zero():
    even = REGION.on({x: lattice(-oo, 0, 2)})
    assert averages(2**x, [], x, even).total == Rational(4, 3)


def test_a_logarithm_opens_only_a_rational_sum():
    assert logarithm(1 - p**2, REGION) == log(1 - p) + log(1 + p)
    assert logarithm(1 - p ** (2 * t), REGION) == log(1 - p ** (2 * t))
    for whole in 1 - exp(-2 * t), t - t**2 * sp.sin(p) + 1:
        assert len(logarithm(whole, REGION).atoms(log)) == 1
    assert not logarithm(sp.binomial(t + u, t), REGION).has(sp.Piecewise)
    assert not logarithm(sp.rf(t, u), REGION).has(sp.Piecewise)


def test_a_special_function_is_named_once_and_a_plain_sum_is_left():
    spread = sp.erf(t) * t + sp.erf(t) * t * u + 1
    assert exponential(log(spread), REGION) == t * (u + 1) * sp.erf(t) + 1
    assert exponential(log(sp.erf(t * u + t)), REGION) == sp.erf(t * u + t)


def test_trigonometric_identities_are_applied():
    assert untangled(sp.sin(x) ** 2 + sp.cos(x) ** 2) == 1
    assert untangled(sp.cosh(x) ** 2 - sp.sinh(x) ** 2) == 1


def test_a_shared_long_factor_is_reduced_and_a_root_of_one_is_left_whole():
    many = sp.Add(*sp.symbols("z:9"))
    long = t * many + t * (1 - many)
    assert factored(x / long) == x / t
    assert factored(many * sqrt(x**2 - 1)) == many * sqrt(x**2 - 1)


def test_an_interval_has_a_plain_value_within_it():
    intervals = (2, 5), (2, oo), (-oo, 2), (-oo, oo)
    found = [Interval(*sp.Tuple(*ends)).interior for ends in intervals]
    assert found == [Rational(7, 2), 3, 1, 0]


def test_a_function_that_numpy_has_is_not_left_to_mpmath():
    assert [_is_special(f) for f in (sp.sin(x), abs(x), sp.erf(x))] == [0, 0, 1]
    assert not _is_special(sp.Piecewise((x, x > 0), (0, True)))


@pytest.mark.parametrize("z", [(x - y) / t, t * (x - y) + u])
def test_a_pivot_is_sought_past_the_candidates_that_are_none(z):
    found = integrals._pivotal(sp.cosh(z) ** -2, [sp.tanh(z) ** 2], x, REGION)
    assert found.means == [Rational(1, 3)]
