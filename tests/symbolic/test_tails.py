"""The exponents of a density at an edge, and what they say of its mass."""

import pytest
import sympy as sp
from sympy import Rational, log, oo

from refprior.symbolic import tails
from refprior.symbolic.limits import Edge
from refprior.symbolic.tails import converges, diverges, exponents, judge

t = sp.Symbol("t", positive=True)
FAR, NEAR = Edge(t, oo, -1), Edge(t, sp.S.Zero, 1)


@pytest.mark.parametrize(
    ("logs", "edge", "p", "q"),
    [
        (-3 * log(t) - 5 * log(log(t)), FAR, 2, 5),
        (-3 * log(t) + 2 * log(-log(t)), NEAR, -2, -2),
        (-3 * log(t + 10**100), FAR, 2, 0),
        # The cubes cancel, which the usual precision cannot follow.
        (log((t + 1) ** 3 - sp.expand((t + 1) ** 3) + 1 / t**2), FAR, 1, 0),
    ],
)
def test_the_fit_recovers_both_exponents(logs, edge, p, q):
    found = list(map(float, exponents(logs, edge, {})))
    assert found == pytest.approx([p, p, p, q], abs=1e-9)


def test_the_fit_is_made_at_three_depths_each_half_as_deep_again():
    # For exp(−L²), with L = log t, the second differences give p = 6.25 L − 1.
    found = exponents(-(log(t) ** 2), FAR, {})[:3]
    expected = [6.25 * float(log(10)) * places - 1 for places in (16, 24, 36)]
    assert list(map(float, found)) == pytest.approx(expected)


def test_a_density_with_no_value_has_no_verdict():
    assert converges(log(1 - t), FAR, {}) is None
    assert not diverges(log(1 - t), FAR, {})


@pytest.mark.parametrize(
    ("first", "second", "p", "q", "verdict"),
    [
        (1e-30, 1e-30, 1e-30, 0, True),
        (-1e-30, -1e-30, -1e-30, 9, False),
        (0, 0, 0, 1, False),
        (0, 0, 0, 1 + 1e-12, False),
        (0, 0, 0, 1.001, True),
        # An exact fit's p is rounding error unless it is ten times its drift.
        (0, 9.5e-20, 10.5e-20, 0, True),
        (0, 8.5e-20, 9.5e-20, 0, False),
        (0.2, 0.1, 0.06, 0, True),
        (-0.2, -0.1, -0.06, 9, False),
        (0.2, 0.1, 0.05, 0, None),
        (1, 2, 8, 0, True),
        (3, 2, 1, 0, True),
        (3, 2.5, 1, 0, None),
        (-0.3, -0.25, -0.1, 0, None),
        (0.01, 0.008, 0.004, 1.4, True),
        (0.01, 0.008, 0.004, 0.6, False),
        (0.01, 0.008, 0.004, 1.2, None),
        (0.01, 0.008, 0.005, 2, None),
        (0.02, 0.01, 0.005, 2, None),
    ],
)
def test_only_a_settled_exponent_gives_a_verdict(first, second, p, q, verdict):
    assert judge([first, second, p, q], margin=0.05) is verdict


@pytest.mark.parametrize("edge", [FAR, NEAR])
@pytest.mark.parametrize("q", [0, 1, 2, 10])
@pytest.mark.parametrize("p", [-1, Rational(-1, 1000), 0, Rational(1, 1000), 1])
def test_divergence_is_seen_on_either_side_of_the_boundary(edge, p, q):
    way = 1 if edge is FAR else -1
    logs = -(1 + way * p) * log(t) - q * log(way * log(t))
    assert diverges(logs, edge, {}) is bool(p < 0 or (p == 0 and q <= 1))


@pytest.mark.parametrize(
    ("logs", "edge", "fitted"),
    [
        (-1.2 * log(t), FAR, False),
        (-1.05 * log(t), FAR, True),
        (-0.8 * log(t), NEAR, False),
        (-0.95 * log(t), NEAR, True),
    ],
)
def test_only_a_tail_near_the_boundary_is_fitted(monkeypatch, logs, edge, fitted):
    monkeypatch.setattr(tails, "converges", lambda *_: False)
    assert diverges(logs, edge, {}) is fitted


def test_the_heights_are_found_again_only_if_digits_were_lost(monkeypatch):
    honest, calls = Edge.approach, []
    monkeypatch.setattr(
        Edge, "approach", lambda *a, **k: calls.append(a[-1]) or honest(*a, **k)
    )
    exponents(-2 * log(t), FAR, {})
    assert calls == [16, 24, 36, 54, 81, 81]


def test_q_is_taken_with_the_nearest_estimate_of_p():
    # For exp(−L²), L = 54 log 10: the last fall is 1.25 L² − L/2, less p L/2.
    depth = 54 * float(log(10))
    *_, p, q = map(float, exponents(-(log(t) ** 2), FAR, {}))
    expected = (1.25 * depth**2 - depth / 2 - p * depth / 2) / float(log(1.5))
    assert q == pytest.approx(expected)
