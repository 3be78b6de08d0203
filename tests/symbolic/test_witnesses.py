"""Refusals quote plain values where those show the fault, and true ones always."""

import pickle

import pytest
import sympy as sp
from sympy import Rational, oo

from refprior.symbolic import FailsError
from refprior.symbolic.regions import Interval, Region
from refprior.symbolic.verdicts import say
from refprior.symbolic.witnesses import dependence, is_short, plain_points, plainest

c, p, q, t = sp.symbols("c p q t", positive=True)
x = sp.Symbol("x", real=True)
ZERO, ONE = sp.S.Zero, sp.S.One
DOMAINS = {
    p: Interval(ZERO, ONE),
    q: Interval(ZERO, 1 - p),
    t: Interval(ZERO, oo),
    x: Interval(-oo, oo),
}
REGION = Region.spanning(DOMAINS, [c], 1 - c)


def values(z):
    return [point[z] for point in plain_points(REGION, [z])]


def test_plain_points_keep_to_the_domains_and_the_plainest_come_first():
    assert values(x) == [1, 2, 1 / 2, 1 / 4, 3 / 4, 0, 4, 3, -1, 1 / 8]
    assert values(p) == [1 / 2, 1 / 4, 3 / 4, 1 / 8]
    assert next(plain_points(REGION, [q])) == {p: 1 / 2, q: 1 / 4}
    assert len(list(plain_points(REGION, [p, t, x]))) == 100


def test_a_constant_keeps_among_the_values_that_it_has_had():
    for seen, expected in [((0.3, 0.9), [0.5, 0.75]), ((1, 2), [1, 2]), ((5, 7), [5])]:
        region = Region({}, [{c: number} for number in seen])
        assert [point[c] for point in plain_points(region, [c])] == expected


def test_an_awkward_point_is_kept_only_if_no_plain_one_will_do():
    assert plainest({t: 3.7}, REGION, lambda point: point[t] > 3) == {t: 4}
    assert plainest({t: 37.1}, REGION, lambda point: point[t] > 30) == {t: 37.1}


@pytest.mark.parametrize(
    ("expr", "z", "witness"),
    [
        (t / 3, t, "t/3, which is 1/3 for t = 1 but 2/3 for t = 2"),
        (x * t, t, "t*x, which is 1 for t = 1 but 2 for t = 2, when x = 1"),
        # At x = 1 it does not show, and p may not move so far as to exclude q.
        (x**t, t, "x**t, which is 2 for t = 1 but 4 for t = 2, when x = 2"),
        (p + q, q, "p + q, which is 3/4 for q = 1/4 but 5/8 for q = 1/8, when p = 1/2"),
        (1 / (t - 2), t, "1/(t - 2), which is -1 for t = 1 but -2/3 for t = 1/2"),
        (t + 200, t, "t + 200, which is 201 for t = 1 but 204 for t = 4"),
        (t - 1, t, "t - 1, which is 0 for t = 1 but 1 for t = 2"),
        (t + 10**9, t, "1e+09 for t = 1.85 but changes by -0.28 for t = 1.57"),
        (t, x, None),
    ],
)
def test_a_dependence_is_shown(expr, z, witness):
    found = dependence(expr, [z], REGION)
    assert found is None if witness is None else found.endswith(witness)


def test_only_a_short_formula_is_quoted():
    assert [is_short(sp.Symbol("t" * size)) for size in (50, 51)] == [True, False]
    long = sp.Add(*(t**k for k in range(9)))
    assert dependence(long, [t], REGION) == "9 for t = 1 but 511 for t = 2"
    assert dependence(t, [t], REGION, quote=False) == "1 for t = 1 but 2 for t = 2"


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1 / 9, "1/9"),
        (0.1, "0.1"),
        (-1.5, "-3/2"),
        (2.5, "2.5"),
        (0.33333, "0.3333"),
        (3, "3"),
        (1e-30, "1e-30"),
        (float("nan"), "nan"),
    ],
)
def test_numbers_are_simple_fractions_or_have_four_digits(number, text):
    assert say("{}", number) == say("{}", number).markdown == text


def test_a_refusal_is_typeset_and_can_be_pickled():
    error = FailsError("{} at {}", ["{x}", t**2], {p: 0.5, t: Rational(1, 3)})
    reason = pickle.loads(pickle.dumps(error)).reason
    assert reason == "{x}, t**2 at p = 1/2, t = 1/3"
    assert reason.markdown == r"{x}, $t^{2}$ at $p = 1/2$, $t = \frac{1}{3}$"
