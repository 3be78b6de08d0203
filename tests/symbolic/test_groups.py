"""Haar measures."""

import math

import pytest
import sympy as sp

from refprior.symbolic import groups, haar

from .cases import (
    GROUPS,
    LINE,
    MORE_GROUPS,
    POSITIVE,
    UNIT,
    c,
    mu,
    proportional,
    sigma,
    x,
    y,
)

CASES = GROUPS | MORE_GROUPS


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("name", CASES)
def test_the_known_measures(name, side):
    group = CASES[name]
    result = haar(group.law, group.parameters, side=side)
    assert result.title == f"{side.capitalize()} Haar measure"
    assert proportional(result.density, getattr(group, side), result.domain)
    assert not result.density.has(sp.sin)


def test_the_steps():
    law, parameters, *_ = GROUPS["affine"]
    left, right = (haar(law, parameters, side=side) for side in ("left", "right"))
    assert left.identity == right.identity == (0, 1)
    assert left.jacobian == sp.diag(sigma, sigma)
    assert right.jacobian == sp.Matrix([[1, mu], [0, sigma]])
    assert left.domain == parameters


@pytest.mark.parametrize(
    "law", [lambda g, h: g + h, lambda g, h: g[0] + h[0], lambda g, h: [g[0] + h[0]]]
)
def test_one_coordinate_may_be_bare_or_in_a_tuple(law):
    assert haar(law, {x: LINE}, side="left").density == 1


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_law_that_is_not_associative(side):
    def law(g, h):
        return g[0] + g[1] ** 2 * h[0], g[1] + h[1]

    result = haar(law, {x: LINE, y: LINE}, side=side)
    assert result.status == "fails"
    assert result.reason.startswith(
        "the law is not associative: (1, 1), (1, 1), (1, 1)"
    )
    assert result.reason.endswith(", as they are bracketed")


@pytest.mark.parametrize(
    ("law", "domain", "reason"),
    [
        (
            lambda g, h: g + h,
            UNIT,
            "the product of (1/2) and (1/2) leaves the domain",
        ),
        (lambda g, h: g + h, POSITIVE, "the law has no identity element in the domain"),
        (lambda g, h: g + h, (-1, sp.oo), "(1) has no inverse in the domain"),
        (
            lambda g, h: g + h + g * h,
            (-0.999, sp.oo),
            "(1e+12) has no inverse in the domain",
        ),
        (
            lambda g, h: g * h,
            (0, 2 * sp.pi),
            "the product of (4.87) and (4.5) leaves the domain",
        ),
        (
            lambda g, h: g + h,
            (0, c),
            "the product of (0.43) and (0.398) leaves the domain",
        ),
        (lambda g, h: g[0], LINE, "the law has no identity element in the domain"),
        (lambda g, h: h[0], LINE, "the law has no identity element in the domain"),
    ],
)
def test_a_law_that_is_not_a_groups(law, domain, reason):
    result = haar(law, {x: domain}, side="left")
    assert (result.status, result.reason) == ("fails", reason)


def test_an_identity_that_cannot_be_solved_for_is_undecided(monkeypatch):
    monkeypatch.setattr(groups, "solutions", lambda *_: [{}])
    result = haar(lambda g, h: g + h, {x: LINE}, side="left")
    assert result.status == "undecided"
    assert result.reason == "the identity element could not be solved for"


@pytest.mark.parametrize("period", [1, 360, c])
def test_an_angle_may_have_any_period(period):
    def law(g, h):
        return (g + h) % period

    assert haar(law, {x: (0, period)}, side="left").density == 1


def test_a_law_with_no_real_value_is_undecided():
    result = haar(lambda g, h: sp.cbrt(g**3 + h**3), {x: LINE}, side="left")
    assert result.status == "undecided"
    assert result.reason.startswith("the law has no real value at (")


def test_an_angle_may_be_given_in_floating_point():
    assert haar(lambda g, h: g + h, {x: (0, 2 * math.pi)}, side="left").density == 1


@pytest.mark.parametrize(
    ("law", "side", "message"),
    [
        (lambda g, h: g, "both", 'side must be "left" or "right": \'both\''),
        (lambda g, h: g + h, "left", "must return 2 coordinates: it returned 4"),
        (lambda g, h: g[2], "left", "must return 2 coordinates: tuple index"),
        (None, "left", "must return 2 coordinates: .* not callable"),
        (
            lambda g, h: ("x", "y"),
            "left",
            "the law's result must be a SymPy expression",
        ),
    ],
)
def test_a_malformed_law_is_refused(law, side, message):
    with pytest.raises(ValueError, match=message):
        haar(law, {x: LINE, y: LINE}, side=side)


def test_an_angle_may_be_centred_on_zero():
    assert haar(lambda g, h: g + h, {x: (-sp.pi, sp.pi)}, side="left").density == 1


def test_the_identity_is_sought_among_all_the_candidates(monkeypatch):
    solved = groups._Group._solved

    def with_decoys(group, target):
        (g,) = group.g
        if target != [g]:
            return solved(group, target)
        return [[g], [sp.S.One], [sp.sin(g) ** 2 + sp.cos(g) ** 2 - 1]]

    monkeypatch.setattr(groups._Group, "_solved", with_decoys)
    assert haar(lambda g, h: g + h, {x: LINE}, side="left").identity == (0,)


def test_plain_faults_are_sought_among_four_elements():
    group = groups._Group(lambda g, h: g - h, {x: LINE}, "left")
    assert len(list(group._plain_faults({}))) == 4**3
