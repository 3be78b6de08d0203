"""Quadrature against closed forms, mpmath and the normal posterior."""

from contextlib import nullcontext

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from refprior.errors import AccuracyError, ImproperPosteriorError
from refprior.numeric import location_scale, location_scale_posterior, normal_posterior
from refprior.numeric.error_density import ErrorDensity
from refprior.numeric.propriety import check_propriety

DATA = [4.1, 5.3, 5.6, 6.0, 9.2]
CAUCHY = stats.cauchy()


def near(value):
    return pytest.approx(value, abs=1e-8, rel=0)


def close(value):
    return pytest.approx(value, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        (stats.norm(), 0.3379480074),
        (stats.Normal(), 0.3379480074),
        (stats.laplace(), 0.5752530861),
        (stats.logistic, 0.4182760052),
        (stats.t(4), 0.4750311373),
        (CAUCHY, 0.7005135941),
    ],
)
def test_five_observations(errors, expected):
    assert location_scale_posterior(DATA, errors).prob_between(5, 6) == near(expected)


@pytest.mark.parametrize(
    "errors",
    [
        CAUCHY,
        stats.t(0.3),
        stats.norm(2, 0.9),
        stats.laplace(0, 1e-9),
        stats.laplace_asymmetric(2, 0.3),
        stats.uniform(-1, 3),
        stats.expon(-1),
        stats.weibull_max(1.5, 1),
        stats.pareto(1, -2),
        stats.triang(1 / 3, -0.4),
        stats.trapezoid(0.2, 0.7, -0.4),
        stats.gamma(0.7, -0.2),
        stats.dgamma(0.6),
        stats.jf_skew_t(8, 4),
        stats.truncate(stats.Normal(), -1, 2),
        stats.Mixture([stats.Normal(mu=-3, sigma=0.1), stats.Normal(mu=2, sigma=0.3)]),
    ],
    ids=lambda errors: getattr(getattr(errors, "dist", None), "name", "mixture"),
)
def test_right_haar_gives_the_chance_that_two_errors_differ_in_sign(errors):
    posterior, below = location_scale_posterior([0, 1], errors), errors.cdf(0)
    assert posterior.cdf([0, 1]) == near([(1 - below) ** 2, 1 - below**2])
    # σ is integrated in the other order, and refuses unless the two totals agree.
    assert posterior.sigma.prob_between(*posterior.sigma.interval(0.9)) == near(0.9)


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        (stats.laplace(), 2 / 3),
        (stats.t(3), 2 / 3),
        (stats.uniform(-1, 2), 3 / 4),
        (stats.logistic(), np.log(2)),
        (stats.expon(-np.log(2)), np.log(2)),
    ],
)
def test_left_haar_depends_on_the_family(errors, expected):
    assert location_scale_posterior([0, 1], errors, 1).prob_between(0, 1) == near(
        expected
    )


@pytest.mark.parametrize(
    "errors", [stats.arcsine(-0.3), stats.rdist(1.6, 0.3), stats.gamma(0.4, -0.1)]
)
def test_poles_away_from_zero(errors):
    below = errors.cdf(0)
    found = location_scale_posterior([0, 1], errors).cdf([0, 1])
    assert found == near([(1 - below) ** 2, 1 - below**2])


@pytest.mark.parametrize(
    ("place", "width", "weight"),
    [(27, 2e-3, 0.1), (3.77, 9e-4, 1e-5), (2.73, 0.02, 4e-3), (-19.61, 0.1, 0.05)],
)
def test_a_narrow_peak_is_never_silently_left_out(place, width, weight):
    parts = [stats.Normal(), stats.Normal(mu=place, sigma=width)]
    errors = stats.Mixture(parts, weights=[1 - weight, weight])
    with pytest.raises(AccuracyError, match=r"peak so narrow|reached an error"):
        location_scale_posterior([0, 1], errors)


def test_a_tail_that_outdoes_every_power_is_not_called_heavy():
    # At λ = 8 a power tail needs an index above 8, and this one has 7 at z = 1e28.
    check_propriety(np.array([0, 1.0]), ErrorDensity(stats.lognorm(3)), 8)
    assert ErrorDensity(stats.lognorm(3)).tail_index(1) == np.inf


def test_a_barely_proper_posterior():
    # E[|Z₁ − Z₂|^λ; opposite signs] / E|Z₁ − Z₂|^λ, where Z₁ − Z₂ is Cauchy(0, 2).
    lam = mp.mpf("0.9")

    def opposite(r):  # the density of |Z₁| + |Z₂|, halved, times r^λ
        return (
            r**lam * 4 * (r * mp.atan(r) + mp.log1p(r**2)) / (r * (r**2 + 4) * mp.pi**2)
        )

    top = mp.quad(lambda s: opposite(mp.exp(s)) * mp.exp(s), [-30, -3, 0, 3, 30, 400])
    expected = top * mp.cos(mp.pi * lam / 2) / 2**lam
    assert location_scale_posterior([0, 1], CAUCHY, 0.9).prob_between(0, 1) == near(
        expected
    )


@pytest.mark.parametrize(
    ("n", "lam"), [(2, -0.99), (2, 400), (3, 0), (61, 1), (10_000, 0)]
)
def test_normal_errors_give_the_normal_posterior(n, lam):
    data = np.random.default_rng(n).normal(40, 3, n)
    ours, exact = (
        location_scale_posterior(data, stats.norm(), lam),
        normal_posterior(data, lam),
    )
    for found, known in (ours, exact), (ours.sigma, exact.sigma):
        points = [*known.interval(0.3), *known.interval(0.2)]
        assert found.cdf(points) == near(known.cdf(points))
        assert found.pdf(points) == close(known.pdf(points))
        assert known.cdf(found.interval(0.9)) == near([0.05, 0.95])


def test_small_probabilities_keep_their_relative_accuracy():
    ours, exact = location_scale_posterior(DATA, stats.norm()), normal_posterior(DATA)
    low, high = [1e3, -np.inf, 6], [2e3, -1e5, 6 + 2**-30]
    expected = exact.prob_between(low, high)
    assert ours.prob_between(low, high) == pytest.approx(expected, rel=1e-10, abs=0)
    assert ours.sigma.cdf(0.3) == close(exact.sigma.cdf(0.3))


@pytest.mark.parametrize(("n", "digits"), [(300, 9), (10_000, 1)])
def test_laplace_errors_against_their_closed_form(n, digits):
    # Without σ, the density is a power of Σ|xᵢ − μ|, which is piecewise linear.
    data = np.round(stats.laplace.rvs(size=n + 1, random_state=1), digits)
    knots = np.unique([*data, 0.001])
    with mp.workdps(30):
        sums = [mp.mpf(np.abs(data - knot).sum()) ** -n for knot in knots]
        slopes = [np.where(data <= knot, 1, -1).sum() for knot in knots]
        pieces = [sums[0] / (n + 1)] + [
            (a - b) / int(slope)
            for a, b, slope in zip(sums, [*sums[1:], 0], slopes, strict=True)
        ]
        expected = mp.fsum(pieces[: np.searchsorted(knots, 0.001) + 1]) / mp.fsum(
            pieces
        )
    assert 0.01 < expected < 0.99
    assert location_scale_posterior(data, stats.laplace()).cdf(0.001) == near(expected)


@pytest.mark.parametrize("n", [2, 10_000])
@pytest.mark.parametrize("start", [0, 1, -0.5, -1, -3])
def test_uniform_errors_against_their_closed_form(n, start):
    # In the ends (a, a + σ) of the support, the density is σ^(−n−1) on a triangle.
    data = np.linspace(0, 1, n)
    posterior = location_scale_posterior(data, stats.uniform(start, 1))
    sigma = 1 + 2 / n
    assert posterior.sigma.cdf(sigma) == near(stats.beta(n - 1, 2).sf(1 / sigma))
    assert posterior.sigma.pdf(0.5) == 0
    # μ = a − start × σ, and it exceeds −start only if the slack falls on one side.
    expected = {0: 1, 1: 1, -0.5: 0.5, -1: 0, -3: 0}[start]
    assert posterior.cdf(-start) == near(expected)
    if start in (0, -1):
        tail = posterior.cdf(1 - sigma) if start == 0 else 1 - posterior.cdf(sigma)
        assert tail == near(sigma ** (1 - n))


def test_exponential_errors_against_their_closed_form():
    data = stats.expon.rvs(size=500, random_state=3)
    posterior, total = (
        location_scale_posterior(data, stats.expon(), 2),
        np.sum(data - data.min()),
    )
    assert posterior.cdf(data.min() - 0.001) == near((1 + 0.5 / total) ** -501)
    assert posterior.sigma.cdf(1) == near(stats.invgamma(501, scale=total).cdf(1))
    assert posterior.pdf([data.max(), -np.inf]).tolist() == [0, 0]


@pytest.mark.parametrize(
    "pair", [[1e-300, 2e-300], [1e300, 2e300], [-1.7e308, 1.7e308], [1e9, 1e9 + 2**-23]]
)
def test_the_half_survives_any_magnitude(pair):
    assert location_scale_posterior(pair, stats.laplace()).prob_between(*pair) == near(
        0.5
    )


@pytest.mark.parametrize("outlier", [1e15, -1e30])
def test_a_wild_outlier_hides_no_mass(outlier):
    data = [1, 2, 3, 4, outlier]
    # The Cauchy ignores where it is, so the other four keep their symmetry.
    assert location_scale_posterior(data, CAUCHY).cdf(2.5) == near(0.5)
    expected = normal_posterior(data).cdf(2.5)
    assert location_scale_posterior(data, stats.norm()).cdf(2.5) == near(expected)


def test_two_tight_clusters_share_the_mass():
    cluster = 1 + np.array([0, 1, 3]) * 2.0**-40
    posterior = location_scale_posterior([*cluster, *-cluster], stats.t(0.5))
    assert posterior.cdf(0) == near(0.5)
    assert posterior.prob_between(1 - 1e-6, 1 + 1e-6) == pytest.approx(0.5, abs=1e-3)


def test_an_infinite_density_is_reported_as_infinite():
    assert location_scale_posterior([0, 3], CAUCHY).pdf([0, 3, 1.5]) == close(
        [np.inf, np.inf, 4 / 3 / np.pi**2]
    )
    assert np.isfinite(location_scale_posterior([0, 3], stats.t(1.5)).pdf(0))
    assert location_scale_posterior([0, 3], stats.dgamma(0.6)).pdf(3) == np.inf
    assert location_scale_posterior([0, 3], stats.gamma(0.6)).pdf([0, 3]).tolist() == [
        np.inf,
        0,
    ]


@pytest.mark.parametrize(
    ("data", "errors", "lam", "cause"),
    [
        ([1], CAUCHY, 0, "one observation"),
        ([1, 1], stats.norm(), 0, "all tied"),
        ([1, 2], stats.norm(), -1, "lam must be above -1"),
        (
            [0, 1],
            CAUCHY,
            1,
            "σ = 0: the tails of .* heavy for 2 observations at lam=1$",
        ),
        ([1, 1, 2], CAUCHY, 0, "too heavy for 2 ties in 3 observations at lam=0$"),
        ([0, 1, 1, 1, 1, 2], stats.t(1.5), 0, "4 ties in 6"),
        ([1, 2, 3], stats.t(3), 6, "too heavy for 3 observations"),
        ([1, 1, 2], stats.halfcauchy(), 0, "2 ties"),
        ([1, 2, 2], stats.levy_l(), 0, "2 ties"),
        (
            [0, 0, 1],
            stats.gamma(0.5),
            0,
            "2 tied observations can sit .* infinite, at 0$",
        ),
        ([0, 1, 1], stats.beta(2, 0.5), 0, "2 tied observations .* at 1$"),
        ([0, 1, 1, 2], stats.dgamma(0.5), 0, "2 tied observations"),
        (
            [0, 1],
            stats.gamma(0.2),
            -0.4,
            "large σ: .* at 0, so lam must be above -0.4$",
        ),
    ],
)
def test_improper_posteriors(data, errors, lam, cause):
    with pytest.raises(ImproperPosteriorError, match=cause):
        location_scale_posterior(data, errors, lam)


@pytest.mark.parametrize(
    ("data", "errors"),
    [
        ([1, 2, 2], stats.halfcauchy()),
        ([0, 1, 1], stats.gamma(0.5)),
        ([0, 1, 1, 2], CAUCHY),
    ],
)
def test_ties_that_leave_the_posterior_proper(data, errors):
    posterior = location_scale_posterior(data, errors)
    assert posterior.prob_between(*posterior.interval(0.5)) == near(0.5)


def test_a_missed_accuracy_raises():
    with pytest.raises(AccuracyError, match=r"reached an error of .*, not 1e-08: the"):
        location_scale_posterior([0, 1], stats.norm(), -1 + 1e-12)
    with pytest.raises(AccuracyError, match="reached an error"):
        location_scale_posterior([1, 2, 3, 4, 1e200], CAUCHY)
    with pytest.raises(AccuracyError, match=r"cannot place a tail below 1e-07: lower"):
        location_scale_posterior(DATA, CAUCHY).interval(1 - 1e-7)


def test_an_underflowing_density_raises():
    class Plain(stats.rv_continuous):
        def _pdf(self, x):
            return stats.norm._pdf(x)

        def _ppf(self, q):
            return stats.norm._ppf(q)

    data = np.repeat([0, 1, 1000], [500, 499, 1])
    with pytest.raises(
        AccuracyError, match="so far out that the logpdf of errors under"
    ):
        location_scale_posterior(data, Plain())
    found = location_scale_posterior(data, stats.norm()).cdf(1)
    assert found == near(normal_posterior(data).cdf(1))


@pytest.mark.parametrize(
    ("errors", "cause"),
    [
        ("laplace", "^errors must be a SciPy distribution, not 'laplace'$"),
        (stats.t, "^errors needs its parameters, as in"),
        (stats.Normal, "^errors needs its parameters"),
        (stats.t(-1), "^errors must be one distribution, with valid parameters$"),
        (stats.t([3, 4]), "one distribution"),
        (stats.poisson(3), "^errors must be a continuous distribution, not a discrete"),
        (stats.vonmises(4), "does not find a total of 1"),
    ],
)
def test_bad_errors(errors, cause):
    with pytest.raises(ValueError, match=cause):
        location_scale_posterior(DATA, errors)


def test_too_many_observations():
    with pytest.raises(ValueError, match=r"^data has 100,001 .* at most 100,000 fit$"):
        location_scale_posterior(range(100_001), CAUCHY)


def test_too_many_kinks():
    with pytest.raises(ValueError, match=r"5,001 .* at most 5,000 fit, .* 2 kink"):
        location_scale_posterior(range(5001), stats.trapezoid(0.2, 0.7))


def test_a_rough_density_is_given_up_on():
    counts = np.histogram(np.random.default_rng(0).normal(size=500), 20)
    with pytest.raises(AccuracyError, match=r"^quadrature gave up: the density of"):
        location_scale_posterior([0, 1], stats.rv_histogram(counts, density=False))


@pytest.mark.parametrize(("seconds", "refused"), [(1.9e-4, False), (2.1e-4, True)])
def test_a_slow_density_is_refused(monkeypatch, seconds, refused):
    errors, clock = stats.norm(), [0]

    def logpdf(z):
        clock[0] += seconds * z.size
        return stats.norm.logpdf(z)

    errors.logpdf = logpdf
    monkeypatch.setattr("time.thread_time", lambda: clock[0])
    refusal = pytest.raises(ValueError, match=r"^errors.logpdf takes over 0.2 ms a")
    with refusal if refused else nullcontext():
        assert location_scale_posterior([0, 1], errors).cdf(0) == near(0.25)


@settings(derandomize=True, deadline=None, database=None, max_examples=8)
@given(
    data=st.lists(st.integers(-99, 99), min_size=3, max_size=6, unique=True),
    errors=st.sampled_from([stats.laplace(), stats.t(3), stats.uniform(-1, 2)]),
    lam=st.floats(-0.9, 2),
    exponent=st.integers(-900, 900),
    a=st.integers(-9, 9).filter(bool),
    b=st.integers(-(10**12), 10**12),
)
def test_equivariance(data, errors, lam, exponent, a, b):
    def move(x):
        return np.ldexp(a * np.array(x, float) + b, exponent)

    before = location_scale_posterior(data, errors, lam)
    after = location_scale_posterior(move(data), errors, lam)
    assert after.prob_between(*sorted(move([-3, 20]))) == near(
        before.prob_between(-3, 20)
    )
    assert after.sigma.cdf(np.ldexp(abs(a) * 70.0, exponent)) == near(
        before.sigma.cdf(70)
    )


def test_each_sample_of_many_keeps_its_digits_at_its_own_place_and_size():
    shape = np.array([0, 1, 3, 4, 9.0])
    rows = np.array([shape, shape + 2.0**50, shape * 2.0**-900])
    found = location_scale_posterior(rows, stats.norm()).cdf(rows[:, 1])
    assert found == near([normal_posterior(shape).cdf(1)] * 3)


def test_a_sample_may_be_as_large_as_the_limits(monkeypatch):
    monkeypatch.setattr(location_scale, "MOST_OBSERVATIONS", 2)
    monkeypatch.setattr(location_scale, "MOST_CROSSINGS", 2)
    assert location_scale_posterior([0, 1], stats.triang(0.5)).cdf(np.inf) == near(1)
