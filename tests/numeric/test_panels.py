"""The pieces of adaptive quadrature: their geometry, and their estimates."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from refprior.numeric import panels as pn
from refprior.numeric.chebyshev import Rule
from refprior.numeric.estimates import assess, fit_powers
from refprior.numeric.quadrature import evaluate, first_panels, log_sums

INF = np.inf
SHAPE = ["cut", "end", "sign", "near", "far", "power"]


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


def panel(near, far, power=1, cut=0, end=0):
    return pn.new_panels([cut], end, 1, near, far, power)


def shapes(panels):
    return sorted(panels[SHAPE].tolist())


def filled(panels, log_f, doubt=-INF):
    def integrand(_, cut, step):
        return log_f(cut + step), log_f(cut + step) + doubt

    evaluate(panels, integrand, np.zeros(1, int), np.zeros(1))
    return panels


def judged(panels, log_f, room=1.0, doubt=-INF):
    assess(filled(panels, log_f, doubt), np.array([room]))
    fit_powers(panels, np.array([room]))
    return panels[0]


def test_a_rule_integrates_interpolates_and_sees_its_last_two_degrees():
    rule, basis = Rule(5, 0.1), np.polynomial.Chebyshev.basis
    assert rule.nodes[[0, -1]] == approx([-0.9, 0.9])
    assert Rule(5).nodes[-1] == 1
    assert rule.nodes**4 @ rule.weights == approx(0.4)
    assert rule.nodes**4 @ rule.to_values(np.array([2.0])) == approx(16)
    series = 7 * basis(2) + 2 * basis(3) - 3 * basis(4)
    assert rule.roughness(series(rule.nodes)) == approx(5)


@pytest.mark.parametrize(
    ("near", "far", "power", "middle", "slope"),
    [(2, 8, 1, 5, 3), (2, 8, 0, 4, 4 * np.log(2)), (2, INF, -1, 4, 4)],
)
def test_the_three_layouts(near, far, power, middle, slope):
    one = panel(near, far, power)
    assert pn.distance(one, 0.5) == approx(middle)
    assert pn.share_below(one, pn.distance(one, 0.3)) == approx(0.3)
    assert [pn.share_below(one, x)[0] for x in (1, INF)] == [0, 1]
    assert np.exp(pn.log_jacobian(one, middle)) == approx(slope)


def test_halves_inherit_their_logarithms_and_share_the_doubt():
    whole = filled(panel(0, 2), lambda x: x**2, doubt=-9)
    whole["end"] = 1
    halves = pn.halve(whole)
    assert shapes(halves) == [(0, 0, 1, 0, 1, 1), (0, 0, 1, 1, 2, 1)]
    expected = filled(halves.copy(), lambda x: x**2)["logs"]
    assert halves["logs"] == approx(expected, abs=1e-8)
    assert np.logaddexp(*halves["doubt"]) == approx(whole["doubt"][0])


def test_panels_split_at_a_cut_if_they_can():
    cuts = np.array([0, 1, 3, 7, 15.0])
    for one, expected in [
        (panel(0, 14, 1, 1, 4), [(1, 2, 1, 0, 2, 1), (2, 4, 1, 0, 12, 1)]),
        (panel(0, 6, 1, 1, 3), [(1, 2, 1, 0, 2, 1), (2, 3, 1, 0, 4, 1)]),
        (panel(0, 4, 1, 2, 3), [(2, 2, 1, 0, 2, 1), (3, 3, -1, 0, 2, 1)]),
        (panel(1, 3), [(0, 0, 1, 1, 2, 1), (0, 0, 1, 2, 3, 1)]),
        (panel(0, 8), [(0, 0, 1, 0, 2, 1), (0, 0, 1, 2, 8, 0)]),
        (panel(2, INF, -1), [(0, 0, 1, 2, 8, 0), (0, 0, 1, 8, INF, -1)]),
    ]:
        assert shapes(pn.split(one, cuts)) == expected


def test_closing_in_speeds_up_until_a_power_fits():
    rest, fars = panel(0, 1), [1]
    for turn in range(7):
        rest["fitted"] = -20 if turn == 6 else rest["fitted"]
        rest = pn.close_in(rest)[:1]
        fars.append(rest["far"][0])
    ratios = np.divide(fars[:-1], fars[1:])
    assert ratios == approx([4, 8, 8**1.5, 8**2.25, 256, 256, 16])


def test_first_panels_cover_each_range_once():
    low, high = np.array([-INF, 0, 4, 0]), np.array([INF, 2, 4, INF])
    cuts = np.array([[5, 2, 2.0], [-1, 1, 9], [4, 4, 4], [0, 0, 0]])
    rows, cuts, panels = first_panels(low, high, cuts, np.array([1, 1, 1, 7]))
    assert rows.tolist() == [0, 0, 1, 1, 1, 3]
    assert cuts.tolist() == [2, 5, 0, 1, 2, 0]
    assert shapes(panels) == [
        (0, 0, -1, 0, 3, 1),
        (0, 0, -1, 3, INF, -1),
        (0, 1, 1, 0, 3, 1),
        (1, 1, 1, 0, 3, 1),
        (1, 1, 1, 3, INF, -1),
        (2, 3, 1, 0, 1, 1),
        (3, 4, 1, 0, 1, 1),
        (5, 5, 1, 0, 7, 1),
        (5, 5, 1, 7, INF, -1),
    ]


@pytest.mark.parametrize(
    ("count", "starts"),
    [(6, range(7)), (7, [0, 1, 3, 5, 7]), (88, [0, *range(10, 89, 11)])],
)
def test_of_many_cuts_a_few_are_used_first(count, starts):
    cuts = np.arange(1.0, count + 1)[None]
    *_, panels = first_panels(np.zeros(1), np.full(1, 99), cuts, np.ones(1))
    assert panels["cut"].tolist() == list(starts)


def test_sums_of_logarithms_by_row():
    logs = np.array([-900, -900, 900, -INF])
    found = log_sums(logs, np.array([0, 0, 1, 2]), 4)
    assert found == approx([np.log(2) - 900, 900, -INF, -INF])


def test_doubt_covers_its_integral_and_a_node_on_a_pole_is_dropped():
    one = filled(panel(0, 2), np.zeros_like, doubt=0)
    assert np.exp(one["doubt"]) == approx(2)
    one = filled(panel(0, 2), lambda x: np.where(x < 1e-9, INF, 0), doubt=0)
    assert one["logs"][0, :2].tolist() == [-INF, 0]
    assert np.isfinite(one["doubt"])


@pytest.mark.parametrize(("size", "smooth"), [(0.9e-10, True), (1.1e-10, False)])
def test_the_error_is_the_last_coefficient(size, smooth):
    wiggle = np.polynomial.Chebyshev.basis(16, [1, 3])
    found = judged(panel(1, 3), lambda x: 700 + size * wiggle(x))
    assert found["mass"] == approx(700 + np.log(2), abs=1e-9)
    assert found["error"] == approx(700 + np.log(size), abs=0.01)
    assert found["smooth"] == smooth


@pytest.mark.parametrize(
    ("three", "hidden"),
    [
        ((0, 5, 2), 9),
        ((5, 5, -5), 10),
        ((-5, 5, 5), 10),
        ((2, 5.1, 2), 8.2),
        ((2.1, 5, 2.1), None),
        ((5, 4, -90), None),
        ((-90, 4, 5), None),
    ],
)
def test_a_towering_node_may_hide_a_peak(three, hidden):
    one = panel(1, 2)
    one["logs"] = np.pad(three, 7, "edge")
    assess(one, np.ones(1))
    assert one["error"] == approx(hidden) if hidden else one["error"] < 5


def test_a_node_beside_an_impossible_one_does_not_tower():
    found = judged(panel(1, 2), lambda x: np.where(x < 1.5, -INF, -x))
    assert found["error"] < found["mass"]


@pytest.mark.parametrize(
    ("near", "room", "blind"),
    [
        (0, (0.995e-8, 1), True),
        (0, (1, 0.995e-8), True),
        (0, (1.005e-8, 1), False),
        (0.5, (1e-20, 1e-20), False),
    ],
)
def test_a_panel_is_blind_to_detail_before_its_first_node(near, room, blind):
    one = panel(near, 1, end=1)
    assess(one, np.array(room))
    assert (one["blind"][0], one["smooth"][0]) == (blind, not blind)


@pytest.mark.parametrize("power", [0.01, 0.5, 0.98])
@pytest.mark.parametrize("side", [1, -1])
def test_a_singular_power_is_integrated_exactly(power, side):
    # In y = x or 1/x, the integrand is y^(power − 1) exp(y), up to y = 1e-5.
    one = panel(0, 1e-5) if side > 0 else panel(1e5, INF, -1)
    found = judged(one, lambda x: (side * power - 1) * np.log(x) + x**side, doubt=-20)
    mass = 1e-5**power * (1 / power + 1e-5 / (power + 1) + 0.5e-10 / (power + 2))
    assert abs(np.exp(found["mass"]) - mass) < np.exp(found["error"]) < 1e-6 * mass
    assert found["power"] == approx(side * power)
    assert (found["fitted"], found["smooth"]) == (found["error"], False)
    assert found["doubt"] == approx(found["mass"] - 20)
    logs = np.log(1e-5**power / power / 2) + pn.distance(one, pn.SHARES) ** side
    assert found["logs"] == approx(logs, abs=1e-9)


@pytest.mark.parametrize(
    ("log_f", "room"),
    [
        (lambda x: -0.005 * np.log(x), 1),  # hardly singular
        (lambda x: -1.5 * np.log(x), 1),  # divergent
        (lambda x: -0.5 * np.log(x), 0.1),  # another cut is as close
        (lambda x: -0.5 * np.log(x) + 1.1 * (x < 1e-9), 1),  # more lies closer in
        (lambda x: -0.02 * np.log(x) + 0.1 * np.cos(90 * x), 1),  # a poor fit
    ],
)
def test_where_no_power_is_fitted(log_f, room):
    assert judged(panel(0, 0.1), log_f, room)["power"] == 1


def test_a_fit_allows_for_the_slope_and_bend_of_the_other_factor():
    found = judged(panel(0, 1e-3), lambda x: -0.5 * np.log(x) + x + x**2)
    assert np.exp(found["error"] - found["mass"]) < 1e-11


def noisy_root(size):
    return lambda x: -0.5 * np.log(x) + size * (-1) ** np.arange(x.size)


@pytest.mark.parametrize(("noise", "close"), [(1e-9, True), (1e-4, False)])
def test_the_error_of_a_fit_is_many_times_its_misfit(noise, close):
    found = judged(panel(0, 0.1), noisy_root(noise))
    assert 40 < np.exp(found["error"] - found["mass"]) / noise < 50
    assert (found["fitted"] < INF) == close


@pytest.mark.parametrize(
    ("far", "before", "final"),
    [(1e-4, -30, True), (1e-4, -10, False), (1e-2, -30, False)],
)
def test_rounding_ends_the_closing_in(far, before, final):
    one = panel(0, far * 1e3)
    one["fitted"] = before
    found = judged(one, noisy_root(1e-9), room=1e3)
    kept, dropped = ("doubt", "error") if final else ("error", "doubt")
    assert found[dropped] == -INF
    assert found[kept] == approx(found["mass"] + np.log(45e-9), abs=0.2)
