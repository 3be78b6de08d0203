"""The inner integrals of the location-scale posterior, and their ranges."""

from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import special, stats

from refprior.errors import AccuracyError, ImproperPosteriorError
from refprior.numeric import joint as module
from refprior.numeric import tables
from refprior.numeric.error_density import ErrorDensity
from refprior.numeric.joint import Joint
from refprior.numeric.propriety import check_propriety
from refprior.numeric.quadrature import Integrals

INF = np.inf
SAMPLE = np.array([1, 2, 2, 4, 9.0])  # its distinct quartiles are 1.75, 3 and 5.25


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


def joint(errors, lam=0, sample=SAMPLE):
    return Joint(np.array(sample, float), ErrorDensity(errors), lam)


@pytest.mark.parametrize(
    ("errors", "low", "high", "corner", "least_sigma"),
    [
        (stats.norm(3, 2), -INF, INF, 9, 0),
        (stats.expon(), -INF, 1, 1, 0),
        (stats.expon(-0.5), -INF, INF, 9, 0),
        (stats.weibull_max(1), 9, INF, 9, 0),
        (stats.uniform(0, 2), -INF, 1, 1, 4),
        (stats.uniform(-2, 2), 9, INF, 9, 4),
        (stats.uniform(-1.5, 2), -INF, INF, 7, 4),
        (stats.uniform(-1, 2), -INF, INF, 5, 4),
        (stats.uniform(-3, 2), 13, INF, 13, 4),
        (stats.uniform(3, 2), -INF, -11, -11, 4),
        (stats.uniform(-5, 2), 21, INF, 21, 4),
    ],
)
def test_ranges_of_the_parameters(errors, low, high, corner, least_sigma):
    one = joint(errors)
    width, centre = one.errors.width, one.errors.centre
    *ends, cuts, reach = one.mu_layout()
    assert (ends, cuts.tolist()) == ([low, high], [*SAMPLE, corner])
    assert reach == approx(3.5 * np.hypot(width, centre) / width)
    *ends, cuts, reach = one.sigma_layout()
    assert ends == [least_sigma, INF]
    assert [*cuts, reach] == approx(np.array([3.5, 8, 3.5]) / width)


def test_normal_errors_integrate_as_in_closed_form():
    one, cut, step = joint(stats.norm(), 2), np.array([2.0, 9]), np.array([0.5, -3])
    x, constant = cut + step, -2.5 * np.log(2 * np.pi)
    halves = ((SAMPLE[:, None] - x) ** 2).sum(axis=0) / 2
    expected = constant + special.gammaln(3.5) - 3.5 * np.log(halves) - np.log(2)
    assert one.over_sigma(cut, step).log_value == approx(expected, abs=1e-9)
    expected = np.log(2 * np.pi / 5) / 2 - 7 * np.log(x) - 2.5 * SAMPLE.var() / x**2
    assert one.over_mu(cut, step).log_value == approx(constant + expected, abs=1e-9)


@pytest.mark.parametrize("errors", [stats.t(2), stats.laplace(), stats.gumbel_r()])
@pytest.mark.parametrize("n", [2, 6, 40, 60])
def test_the_fixed_grid_agrees_with_adaptive_quadrature(errors, n):
    sample = np.sort(errors.rvs(n, random_state=n))
    one = joint(errors, 0.5, sample)
    # One at a time, since quadrature spares itself on a row that others dwarf.
    for cut, step in zip(
        np.resize(sample, 5), [1e-9, -1e-3, 0.2, -3, 1e9], strict=True
    ):
        mu = np.array([cut]), np.array([step])
        quick, slow = one.mu_density(*mu), one.over_sigma(*mu)
        assert quick.log_value == approx(slow.log_value, abs=1e-9)
        assert quick.log_error < quick.log_value - 21
        assert quick.panels.size == 0 or n < 40


def test_a_fixed_grid_is_not_used_where_it_could_miss_mass():
    cut, step = np.array([3.0]), np.zeros(1)
    assert not joint(stats.t(4)).mu_density(cut, step).panels.size
    assert joint(stats.t(4, 1)).mu_density(cut, step).panels.size
    assert joint(stats.t(4)).mu_density(cut * 1e131, step).panels.size


def test_quadrature_is_told_where_observations_meet_the_ends_and_the_kink(monkeypatch):
    monkeypatch.setattr(module, "integrate", lambda _, *layout: layout)
    one = joint(stats.triang(0.75, -1, 4))  # on (−1, 3), with its kink at 2
    centre, width = one.errors.centre, one.errors.width
    low, high, cuts, *_ = one.over_sigma(np.array([2.0]), np.array([0.5]))
    assert np.exp([low[0], high[0]]) == approx([6.5 / 3, INF])
    typical = np.hypot(0.5, 1.75) / np.hypot(centre, width / 2)
    assert np.exp(cuts[0]) == approx([typical] * 3 + [0.75, 3.25])
    # Here the variable is μ + 2σ, and σ = 5.
    low, high, cuts, reach, _ = one.over_mu(np.array([2.0]), np.array([3.0]))
    assert (low, high, cuts[0]) == (approx(4), approx(16), approx(SAMPLE))
    assert reach == approx(5 * np.hypot(width, centre - 2))
    two = joint(stats.trapezoid(0.25, 0.75), sample=[0, 1])
    _, _, cuts, *_ = two.over_mu(np.array([2.0]), np.array([3.0]))
    shift = two.errors.kinks[0]
    expected = np.add.outer([0, 1], 5 * (shift - np.array([0.25, 0.75])))
    assert sorted(cuts[0]) == approx(sorted(expected.flat))


@pytest.mark.parametrize(
    ("start", "mu", "least", "most"),
    [
        (-2, 7, 3, INF),
        (0.5, 0.5, 8.5 / 4.5, 1),
        (0, 0, 2.25, INF),
        (0, 1, 2, 0),
        (2, 1.5, 1.25, 0),
    ],
)
def test_the_support_bounds_sigma(monkeypatch, start, mu, least, most):
    monkeypatch.setattr(module, "integrate", lambda _, *layout: layout)
    one = joint(stats.uniform(start, 4))
    low, high, *_ = one.over_sigma(np.array([mu], float), np.zeros(1))
    assert np.exp([low[0], high[0]]) == approx([least, most])


def test_mass_at_a_scale_close_to_overflow_is_doubted():
    result = joint(stats.norm(), -1.99, [0, 1]).over_sigma(np.zeros(1), np.zeros(1))
    assert result.log_error > result.log_value - 10


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("level", "dies", "end", "refused"),
    [
        (-200.5, 27.9, INF, True),  # it looks half as far again from the centre, 4
        (-200.5, 28.1, INF, False),
        (-199.5, 27.9, INF, False),
        (-200, 27.9, INF, False),
        (-200.5, 21.9, 24, True),  # but only half way to an end of the support
        (-200.5, 22.1, 24, False),
    ],
)
def test_underflow_just_beyond_an_outlier(side, level, dies, end, refused):
    # At μ = 3 and σ = 2, the outlier has z = 20 and the others have z = 4 and 5.
    one = joint(stats.norm(), sample=sorted(3 + side * np.array([8, 10, 40])))
    one.over_sigma = lambda mu, step: SimpleNamespace(
        quantile=lambda p: np.log(4 * p) + (mu + step - 3)
    )
    one.errors = SimpleNamespace(
        centre=4 * side,
        low=-end if side < 0 else -99,
        high=end if side > 0 else 99,
        log=lambda z: np.select([side * z > dies, side * z > 19], [-INF, level]),
    )
    with pytest.raises(AccuracyError) if refused else nullcontext():
        one.refuse_underflow(3)


class Powers:
    """Errors with the given tails, and perhaps a pole."""

    def __init__(self, tails=(INF, INF), order=0, ends=(), kinks=()):
        self.tail_index = tails.__getitem__
        self.pole_order = lambda point: order * (point in (0, *kinks))
        self.low, self.high = ends or (-INF, INF)
        self.ends, self.kinks = ends, kinks


@pytest.mark.parametrize(
    ("errors", "limit"),
    [
        (Powers((1, 1)), 2),  # the tie, with three others
        (Powers((5, 1)), 4),  # the least, with four above it
        (Powers((0.5, 5)), 2),  # the greatest, with four below it
        (Powers((1, 1.5)), 3),
    ],
)
def test_heavy_tails_bound_lambda_above(errors, limit):
    with pytest.raises(ImproperPosteriorError, match="σ = 0"):
        check_propriety(SAMPLE, errors, limit)
    assert check_propriety(SAMPLE, errors, limit - 1e-7).size
    assert check_propriety(SAMPLE, errors, limit - 1).size
    assert not check_propriety(SAMPLE, errors, limit - 1 - 1e-7).size


def test_a_pole_bounds_lambda_below_and_counts_only_where_it_can_be_reached():
    at_zero = Powers(order=0.4, kinks=[0])
    with pytest.raises(ImproperPosteriorError, match=r"lam must be above -3$"):
        check_propriety(SAMPLE, at_zero, -3)
    assert check_propriety(SAMPLE, at_zero, -3 + 1e-7).tolist() == [1, 2, 4, 9]
    assert check_propriety(SAMPLE, Powers(order=0.9, ends=(0, 1)), 0).tolist() == [1]
    at_top = Powers(order=0.9, ends=(-1, 0))
    assert check_propriety(np.array([1, 1, 2, 2, 9]), at_top, 0).tolist() == [9]
    for errors in Powers(order=0.4, kinks=[-1]), Powers(kinks=[0]):
        assert not check_propriety(SAMPLE, errors, 0).size


def table(log_density, doubt=-INF, **options):
    """A marginal on (0, 9) whose inner integrals are given, and take one panel each."""

    def inner(cut, step):
        logs = log_density(cut + step)
        return Integrals(logs, logs + doubt, cut, cut)

    return tables.Table(joint(stats.norm()), inner, 0, 9, SAMPLE, 1, **options)


def test_a_marginal_owns_up_to_the_error_of_its_inner_integrals():
    good, bad = (table(np.negative, np.log(doubt)) for doubt in (5e-9, 2e-8))
    assert [good.pdf(x) for x in (-1, 0, 9, 10)] == approx(
        stats.truncexpon(9).pdf([-1, 0, 9, 10])
    )
    with pytest.raises(AccuracyError, match="reached an error of 2e-08"):
        bad.mass(1, 2)
    bad.whole = good.whole
    assert bad.pdf(1) == good.pdf(1)  # where the density is small, so is the error
    with pytest.raises(AccuracyError, match=r"^quadrature could not find the density"):
        bad.pdf(0.5)


def test_a_large_density_is_judged_by_its_relative_error():
    steep = table(lambda x: -50 * x, np.log(5e-9))
    assert steep.pdf(0) == approx(50)


@pytest.mark.parametrize("unimodal", [True, False])
def test_sigma_is_integrated_at_once_only_if_a_peak_could_be_overlooked(unimodal):
    one, typical = joint(stats.norm()), []
    one.errors.is_unimodal, one.refuse_underflow = unimodal, typical.append
    _, sigma = tables.marginals(one)
    assert ("whole" in vars(sigma)) != unimodal
    assert typical == approx([SAMPLE.mean()])


def test_the_two_orders_of_integration_must_agree():
    twin = table(np.negative)
    assert table(lambda x: 5e-9 - x, twin=twin).mass(0, 9) == approx(1)
    with pytest.raises(AccuracyError, match="reached an error of 2e-08"):
        table(lambda x: -2e-8 - x, twin=twin).mass(0, 9)


def test_a_small_mass_is_integrated_afresh_unless_that_is_worse():
    one = table(lambda x: -9 * x)
    assert one.mass(8, 20) == approx(np.exp(-72) - np.exp(-81), rel=1e-9, abs=0)
    one.inner = table(lambda x: 0 * x, doubt=0).inner
    assert one.mass(8, 20) == approx(0, abs=1e-9)
    one.inner = None  # A larger mass needs no more integrals.
    assert one.mass(1, 9) == approx(np.exp(-9), abs=1e-9)


def test_inner_integrals_come_in_batches_up_to_an_allowance():
    one = table(np.negative)
    assert one.allowance == 205_000
    assert 200 < one.batch < 5000
    one.batch, one.allowance = 5, 17
    assert np.exp(one.between(5, 6).log_value) == approx(np.exp(-5) - np.exp(-6))
    one.allowance = 16
    with pytest.raises(AccuracyError, match="gave up"):
        one.between(5, 6)


def test_the_first_guess_at_sigma_follows_mu_far_out():
    far = joint(stats.t(4)).mu_density(np.array([1e9]), np.array([-1e9]))
    assert not far.panels.size


@pytest.mark.parametrize(("n", "nodes"), [(50, 65), (51, 33)])
def test_a_large_sample_needs_half_the_nodes(n, nodes):
    one, sizes = joint(stats.norm(), sample=np.arange(n)), []
    honest = one.log_likelihood
    one.log_likelihood = lambda *a: sizes.append(a[0].size) or honest(*a)
    one.mu_density(np.array([20.0]), np.zeros(1))
    assert sizes[-1] == nodes
