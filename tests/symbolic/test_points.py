"""The points at which checks are made, and the grids on which totals are found.

Both are fixed, so that a verdict and its witness are the same on every run.
"""

import math
import random

import numpy as np
import pytest
import sympy as sp
from sympy import Rational, log, oo

from refprior.symbolic import quadrature
from refprior.symbolic.quadrature import Block
from refprior.symbolic.regions import (
    Interval,
    Lattice,
    Region,
    _admits,
    _known,
    draw,
    inside,
)
from refprior.symbolic.verdicts import ModelError, UndecidedError

c, p, q, t = sp.symbols("c p q t", positive=True)
x, y, i, j, k = sp.symbols("x y i j k", real=True)
ONE = sp.S.One


def interval(*ends):
    return Interval(*sp.Tuple(*ends))


def lattice(*numbers):
    return Lattice(*sp.Tuple(*numbers))


DOMAINS = {
    p: interval(0, 1),
    q: interval(0, 1 - p),
    t: interval(1000, oo),
    x: interval(-oo, oo),
    y: interval(-oo, 2),
    i: lattice(1, oo, 2),
    j: lattice(-oo, oo, 1),
    k: lattice(2, 8, 3),
}
CONSTANTS = [
    c,
    sp.Symbol("m", negative=True),
    sp.Symbol("n", positive=True, integer=True),
    sp.Symbol("r", real=True),
]


def test_the_points_are_fixed():
    points = Region.spanning(DOMAINS, CONSTANTS, ONE).points
    assert all(inside(DOMAINS, point) for point in points)
    expected = [
        [0.555, -0.874, 4, 0.832, 0.582, 0.203, 1001.57, -1.32, 1, 7, -1, 5],
        [0.899, -0.786, 6, -0.845, 0.411, 0.38, 1000.63, -0.988, 1.58, 11, -2, 5],
        [0.613, -0.841, 5, -0.744, 0.363, 0.384, 1000.93, -0.566, 1.53, 11, -2, 8],
        [0.73, -0.636, 5, 0.799, 0.697, 0.151, 1001.43, -1.98, 1.19, 1, -3, 5],
        [0.204, -0.336, 4, -4.181, 0.859, 0.118, 1000.19, 0.24, -2.57, 11, 0, 5],
        [0.204, -0.336, 4, -4.181, 0.141, 0.143, 1005.37, -4.16, 1.78, 11, 0, 5],
        [7.147, -1.53, 4, -16.905, 0.0141, 0.00479, 1000.03, 0.00922, -158, 9, 2, 2],
        [7.147, -1.53, 4, -16.905, 0.986, 0.0139319, 1040, -109, 1.99377, 9, 2, 2],
    ]
    found = np.array([list(point.values()) for point in points])
    assert found == pytest.approx(np.array(expected), rel=1e-5)


@pytest.mark.parametrize(
    ("domain", "count", "first", "last"),
    [
        (interval(-oo, oo), 43, -44070408.3, 44070408.3),
        (interval(0, oo), 57, 1.81468648e-23, 5.51059377e22),
        (interval(-oo, 1), 52, -5.51059377e22, 1),
        (interval(0, 1), 47, 3.29308702e-46, 1),
        (interval(1000, 1001), 33, 1000, 1001),
        (lattice(1, oo, 2), 175, 1, 6824844.5),
        (lattice(-oo, oo, 1), 350, -6824711, 6824712),
        (lattice(-oo, -3, 1), 175, -6824714, -3),
    ],
)
def test_the_coarsest_grid(domain, count, first, last):
    nodes = Block(-(x**2), {x: domain}).grid({}, 0.15, {})[0][x]
    assert len(nodes) == count
    assert (nodes.min(), nodes.max()) == pytest.approx((first, last), rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("domain", "values"),
    [
        (lattice(0, oo, 1), range(7)),
        (lattice(1, 6, 2), [1, 3, 5]),
        (lattice(4, 4, 1), [4]),
        (lattice(-oo, oo, 1), range(-3, 4)),
        (lattice(-oo, -2, 2), range(-14, -1, 2)),
        (sp.FiniteSet(5, 2), [2, 5]),
    ],
)
def test_counts_are_drawn_from_their_first_seven_values(domain, values):
    rng = random.Random(0)
    assert {draw({k: domain}, {}, rng)[k] for _ in range(200)} == set(values)


def test_a_lattice_with_no_first_value_passes_through_zero():
    even = {k: lattice(-oo, 4, 2)}
    assert [n for n in range(-3, 7) if inside(even, {k: n})] == [-2, 0, 2, 4]


def test_constants_are_drawn_again_until_the_density_is_positive():
    for density, low, high in (1 - c, 0, 1), (c - 2, 2, 21):
        points = Region.spanning({}, [c], density).points
        assert all(low < point[c] < high for point in points)
    with pytest.raises(ModelError, match="empty or reversed"):
        Region.spanning({t: interval(c + 100, c)}, [c], ONE)


def test_an_empty_domain_of_our_own_making_is_not_the_callers_fault():
    with pytest.raises(UndecidedError, match="the domain of t is empty"):
        Region.spanning({}, [], ONE).on({t: interval(1, 0)})


def test_extremes_push_one_symbol_at_a_time():
    n, point = CONSTANTS[2], {p: 0.5, x: 3, k: 5}
    domains = {p: interval(0, 1), x: interval(-oo, oo), k: lattice(2, 8, 3)}
    point |= {c: 0.5, n: 2}
    region = Region(domains, [point, {}], n * (1 - c) / 10**9)

    def reached(z):
        assert all(far | {z: 0} == point | {z: 0} for far in region.extremes(z))
        return [far[z] for far in region.extremes(z)]

    assert [reached(p)[0], 1 - reached(p)[1]] == pytest.approx([5e-13] * 2, 1e-3, 0)
    assert (reached(x), reached(k)[:2]) == ([-1e12, 1e12], [2, 8])
    assert (reached(c), reached(n)) == ([5e-7], [2e6, 1])


def test_a_constant_is_not_pushed_so_far_as_to_empty_a_count():
    n = CONSTANTS[2]
    region = Region.spanning({k: lattice(2, n, 1)}, [n], n)
    assert [far[n] > 10**6 for far in region.extremes(n)] == [True]


def test_small_values_have_signs_but_rounding_has_none():
    region = Region.spanning({p: interval(0, 1)}, [], ONE)
    assert [region.sign(z * (1 - p) / 10**9) for z in (1, -1)] == [1, -1]
    assert region.sign((p - Rational(1, 10**6)) / 10**9) == 0
    assert region.sign(sp.exp(p**10) - 1 - p**10 + p**30) == 1


@pytest.mark.parametrize(("valued", "equal"), [(2, False), (3, True)])
def test_an_identity_needs_three_points_at_which_it_has_a_value(valued, equal):
    region = Region({}, [{x: 2}] * valued + [{x: -1}])
    assert region.equal(log(2 * x), log(x) + log(2)) is equal
    assert region.equal(log(x), log(abs(x))) is equal
    assert region.equal(log(abs(x)), log(x)) is equal


def test_a_move_that_leaves_the_domains_is_no_witness():
    domains = {p: interval(0, 1), q: interval(0, 1 - p)}
    region = Region(domains, [{p: 0.1, q: 0.8}, {p: 0.5, q: 0.1}])
    assert region.variation(p, [p]) == ({p: 0.5, q: 0.1}, p, 0.1)


def settle(summary, **options):
    return Block(-(x**2) / 2, {x: interval(-oo, oo)}).settle({}, summary, **options)


def test_a_summary_that_never_settles_is_tried_on_nine_finer_grids():
    steps = []

    def restless(grid, probability, step):
        steps.append(step)
        assert probability.sum() == pytest.approx(1)
        assert 9 < abs(grid[x]).max() < 11.5 or len(steps) < 4
        return np.array(step)

    assert np.isnan(settle(restless)).all()
    assert steps == pytest.approx([0.15 / 1.5**n for n in range(9)])


@pytest.mark.parametrize(("wobble", "settles"), [(1e-6, True), (3e-6, False)])
def test_a_summary_settles_to_a_relative_tolerance(wobble, settles):
    values = iter([1000, 1000 * (1 + wobble)] * 5)
    total, _ = settle(lambda *_: np.array(next(values)))
    expected = math.log(2 * math.pi) / 2 if settles else math.nan
    assert total == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(("most", "total"), [(20, 20), (19, math.nan)])
def test_a_grid_may_have_only_so_many_nodes(monkeypatch, most, total):
    monkeypatch.setattr(quadrature, "MOST_NODES", most)
    block = Block(0 * x, {x: lattice(1, 4, 1), y: lattice(x, x + 4, 1)})
    assert math.exp(block.settle({})[0]) == pytest.approx(total, nan_ok=True)


@pytest.mark.parametrize("at", [1e-6, 1 - 1e-3, 0.3])
def test_the_score_is_taken_within_the_parameters_domain(at):
    block = Block(x * log(p) + (1 - x) * log(1 - p), {x: sp.FiniteSet(0, 1)})
    found = block.score_covariance({p: at}, {p: interval(0, 1)})
    assert found == pytest.approx(1 / (at * (1 - at)), rel=1e-7)


def test_a_draw_is_moderate_unless_told_otherwise():
    def first(*spread):
        return draw(DOMAINS, {}, random.Random(0), *spread)

    assert first() == first(1) != first(2)


def test_a_moderate_point_on_a_simplex_is_not_drawn_towards_its_middle():
    size = math.exp(random.Random(0).uniform(-0.9, 0.9))
    simplex = {p: interval(0, 1), q: interval(0, 1 - p), t: interval(0, 1 - p - q)}
    found = [draw(simplex, {}, random.Random(0), spread)[p] for spread in (1, 2)]
    assert found == pytest.approx([size / (2 + size)] * 2, abs=1e-3)


def test_a_whole_constant_is_drawn_from_three_to_seven():
    n, rng = CONSTANTS[2], random.Random(0)
    assert {_known([n], rng, False)[n] for _ in range(99)} == {3, 4, 5, 6, 7}


def test_a_constant_that_gives_a_density_of_zero_is_not_admitted():
    assert [_admits(c - 1, {}, {c: value}) for value in (1, 2)] == [False, True]


def test_a_sign_that_sympy_knows_needs_no_points_and_a_zero_has_none():
    assert [Region({}, []).sign(z) for z in (p, -p)] == [1, -1]
    assert Region({}, [{x: 0}, {x: -1}]).sign(x) == -1


def test_an_expression_without_the_symbols_is_not_simplified(monkeypatch):
    monkeypatch.delattr(sp, "simplify")
    assert Region({}, [{x: 1}]).variation(x, [y]) is None


def test_two_data_are_parted_even_if_one_product_holds_both():
    line = interval(-oo, oo)
    parted = quadrature.Quadrature(-t * (x**2 + y**2), {x: line, y: line})
    assert len(parted.blocks) == 2


@pytest.mark.parametrize("at", [0, 1, -1, 1e6])
def test_the_score_is_taken_at_any_place_on_the_line(at):
    line = interval(-oo, oo)
    block = Block(-((x - y) ** 2) / 2 / (1 + y**2), {x: line})
    found = block.score_covariance({y: at}, {y: line})
    assert found == pytest.approx((1 + 3 * at**2) / (1 + at**2) ** 2, rel=1e-5)


def test_a_corner_far_along_an_endless_sum_is_cut_at_on_either_side():
    for side in 1, -1:
        block = Block(-abs(x - side * 3000) / 200, {x: lattice(-oo, oo, 1)})
        nodes = block.grid({}, 0.15, {})[0][x]
        assert abs(nodes - side * 3000).min() < 1e-3 < abs(nodes + side * 3000).min()


@pytest.mark.parametrize("domain", [lattice(0, 40, 10), interval(0, 1)])
def test_room_is_counted_over_all_the_data(monkeypatch, domain):
    needed = []
    monkeypatch.setattr(quadrature, "_require_room", needed.append)
    Block(x * y, {x: lattice(1, 3, 1), y: domain}).grid({}, 0.15, {})
    assert needed == [3, 3 * (5 if isinstance(domain, Lattice) else 57)]
