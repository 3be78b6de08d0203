import math
from decimal import Decimal

import numpy as np
import pytest
import sympy as sp

from refprior import Estimate
from refprior.companion import agree
from refprior.companion.evidence import CheckFailed

a, x = sp.symbols("a x", positive=True)
half = sp.S.Half
LEFT_HAAR = 1 / sp.sqrt(2)

AGREE = [
    (half, {"exact": sp.sin(sp.pi / 6)}),
    (sp.oo, {"exact": sp.oo}),
    (0, {"exact": sp.sin(x) ** 2 + sp.cos(x) ** 2 - 1}),
    (sp.log(a * x), {"exact": sp.log(a) + sp.log(x)}),
    (sp.sqrt(x**2), {"algorithm": sp.Abs(sp.Symbol("x"))}),
    (1 / x, {"exact": a / x, "up_to_constant": [x]}),
    (1, {"exact": a, "up_to_constant": [x]}),
    (1 / x, {"numeric": lambda v: 3 / v, "at": {x: [2, 5]}, "up_to_constant": [x]}),
    (a / x, {"numeric": lambda p, q: p / q, "at": {a: 0.5, x: [1, 2]}}),
    (x, {"numeric": lambda n: len(range(n)), "at": {x: 3}}),
    (1000, {"quadrature": 1000.00009}),
    (0, {"quadrature": 9e-8}),
    (1, {"numeric": 1.0009, "tolerance": 1e-3}),
    (1, {"numeric": 1 + 2**-10, "tolerance": 2**-10}),
    (0, {"simulation": Estimate(0, 0.0125)}),
    (x, {"numeric": lambda v: v / 10, "at": {x: [1, 2]}, "up_to_constant": [x]}),
    (Decimal("0.7071"), {"exact": LEFT_HAAR, "numeric": 0.70714}),
    (half, {"simulation": Estimate(0.5039, 0.001)}),
    (10, {"simulation": Estimate(10, 0.12)}),
    (True, {"exact": sp.pi > 3, "numeric": np.float64(4) > 3}),
    ("fails", {"algorithm": "fails"}),
    ((1, 2), {"exact": sp.Matrix([1, 2]), "numeric": np.array([[1.0, 2.0]])}),
]
DIFFER = [
    (half, {"exact": LEFT_HAAR}, "by the exact route, sqrt.2./2 could not be shown"),
    (half, {"exact": half, "quadrature": 0.7071}, "quadrature route, 0.5 is stated"),
    (half, {"exact": 0.5}, "0.5 is not an exact result"),
    (half, {"exact": sp.Float(0.5)}, "not an exact result"),
    (sp.nan, {"exact": sp.nan}, "not an exact result"),
    (x, {"algorithm": None}, "None is not an exact result"),
    (sp.oo, {"exact": -sp.oo}, "could not be shown"),
    *((x, {"exact": wrong}, "could not be shown") for wrong in (2 * x, -x, 1 / x, 0)),
    (a / x, {"numeric": 0.0, "at": {a: 0, x: 0}}, "not a finite real number"),
    (1 / x, {"exact": x**-2, "up_to_constant": [x]}, "could not be shown"),
    (1, {"exact": a, "up_to_constant": [x, a]}, "could not be shown"),
    (1 / x, {"exact": 0, "up_to_constant": [x]}, "could not be shown"),
    (1 / x, {"exact": -1 / x, "up_to_constant": [x]}, "could not be shown"),
    (1, {"exact": sp.oo, "up_to_constant": [x]}, "could not be shown"),
    (0, {"exact": 1, "up_to_constant": [x]}, "could not be shown"),
    (0, {"exact": 0, "up_to_constant": [x]}, "could not be shown"),
    (
        1,
        {"exact": sp.Piecewise((1, x < 1), (2, True)), "up_to_constant": [x]},
        "could not be shown",
    ),
    (x, {"numeric": 3.0, "at": {x: 1}, "up_to_constant": [x]}, "needs two points"),
    (
        x,
        {"numeric": lambda v: -v, "at": {x: [1, 2]}, "up_to_constant": [x]},
        "positive",
    ),
    *(
        (
            stated,
            {"numeric": route, "at": {x: [1, 2]}, "up_to_constant": [x]},
            "positive",
        )
        for stated, route in [(x - 1, float), (x, lambda v: v - 1), (x, -0.1)]
    ),
    (x, {"numeric": 3.0, "at": {x: [1, 2]}, "up_to_constant": [x]}, "2.0 is stated"),
    (x, {"numeric": lambda v: v**2, "at": {x: [1, 2]}}, "2.0 is stated and 4 found"),
    (x, {"numeric": 1.0}, "x is not a finite real number"),
    (x, {"numeric": x, "at": {x: 1}}, "is not a number"),
    (sp.oo, {"numeric": 1e300}, "not a finite real number"),
    (half, {"numeric": math.nan}, "nan found"),
    (1000, {"quadrature": 1000.00011}, "is stated"),
    (sp.Rational(1, 10**9), {"quadrature": 2e-9}, "is stated"),
    (0, {"quadrature": -1.1e-7}, "is stated"),
    (Decimal("0.7071"), {"numeric": 0.70716}, "0.7071 is stated"),
    (Decimal("0.7072"), {"exact": LEFT_HAAR}, "0.7072 is stated"),
    (half, {"simulation": Estimate(0.5041, 0.001)}, "is stated"),
    (half, {"simulation": Estimate(0.5, 0.007)}, "too noisy"),
    (half, {"simulation": 0.5}, "must give an Estimate"),
    (True, {"exact": x > 1}, "True is stated and x > 1 found"),
    (True, {"exact": None}, "None found"),
    (True, {"numeric": 1.0}, "1.0 found"),
    (True, {"exact": sp.false}, "False found"),
    ("fails", {"algorithm": "undecided"}, "'undecided' found"),
    ((1, 2), {"exact": (1, 3)}, "could not be shown"),
    ((1, 2), {"exact": (1,)}, "2 values are stated and 1 found"),
    ((), {"exact": ()}, "0 values"),
]


@pytest.mark.parametrize(("stated", "options"), AGREE)
def test_a_match_passes(stated, options):
    assert agree(stated, **options).stated is stated


@pytest.mark.parametrize(("stated", "options", "message"), DIFFER)
def test_a_mismatch_raises(stated, options, message):
    with pytest.raises(CheckFailed, match=message):
        agree(stated, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one or more routes from: exact, algorithm"),
        ({"guess": 1}, "one or more routes"),
        ({"numeric": 1, "tolerance": 0.0011}, "tolerance must be in"),
        ({"numeric": 1, "tolerance": 0}, "tolerance must be in"),
        ({"numeric": 1, "at": {x: []}}, "no point"),
    ],
)
def test_a_check_that_could_not_fail_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        agree(1, **options)


def test_two_symbolic_routes_count_once():
    assert agree(1, exact=1, algorithm=1).independent_routes == 1
    evidence = agree(x, exact=x, at={x: [3, 4]}, quadrature=float, numeric=float)
    assert evidence.independent_routes == 3
    assert evidence.found == {"exact": x, "quadrature": 3.0, "numeric": 3.0}


def test_every_route_may_be_used_at_once():
    routes = {"exact": 1, "algorithm": 1, "numeric": 1.0, "quadrature": 1.0}
    assert agree(1, simulation=Estimate(1, 0.01), **routes).independent_routes == 4
