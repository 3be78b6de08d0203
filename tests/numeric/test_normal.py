"""The normal posterior against mpmath, SciPy and the closed forms of the book."""

import tracemalloc
from types import SimpleNamespace

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from refprior.errors import ImproperPosteriorError
from refprior.numeric import Estimate, Limit, Marginal, normal_posterior
from refprior.numeric.normal_laws import InverseChi, Student

DATA = [4.1, 5.3, 5.6, 6.0, 9.2]


def close(value, rel=1e-12):
    return pytest.approx(value, rel=rel, abs=0)


@pytest.fixture(autouse=True)
def precision():
    with mp.workdps(260):
        yield


def student_above(x, nu):
    """P(μ > x) after the data (−1, 1), for which u = x."""
    x, nu = mp.mpf(x), mp.mpf(nu)
    tail = mp.betainc(nu / 2, 0.5, 0, 1 / (1 + x**2), regularized=True) / 2
    return tail if x > 0 else 1 - tail


def sigma_above(x, nu):
    """P(σ > x) after the data (−1, 1), for which S = 2."""
    return mp.gammainc(mp.mpf(nu) / 2, 0, 1 / mp.mpf(x) ** 2, regularized=True)


@pytest.mark.parametrize(
    ("lam", "expected"),
    [
        (0, 1 / 2),
        (1, 2**-0.5),
        (2, 1 / 2 + 1 / np.pi),
        (3, 5 / 32**0.5),
        (400, 1),
        (-1 + 1e-12, 8.81354089519e-13),
    ],
)
def test_probability_between_two_observations(lam, expected):
    assert normal_posterior([0, 1], lam).prob_between(0, 1) == close(expected)


@pytest.mark.parametrize(
    "pair",
    [
        [1e-300, 2e-300],
        [1e-160, 2e-160],
        [5e-324, 1e-323],
        [1e155, 2e155],
        [1e300, 2e300],
        [-1.7e308, 1.7e308],
        [1e9, np.nextafter(1e9, 2e9)],
    ],
)
def test_the_half_survives_any_magnitude(pair):
    posterior = normal_posterior(pair)
    assert posterior.prob_between(*pair) == close(0.5)
    assert posterior.interval(0.5) == close(pair)


def test_a_large_mean_costs_no_digits():
    data = 1e9 + np.random.default_rng(0).normal(size=10**7)
    far, near = normal_posterior(data), normal_posterior(data - 1e9)
    assert far.cdf(1e9) == close(near.cdf(0), 1e-10)
    assert far.sigma.interval() == close(near.sigma.interval())


@pytest.mark.parametrize("lam", [-1 + 1e-9, -0.5, 0, 3, 50])
@pytest.mark.parametrize(
    ("low", "high"),
    [
        (-0.3, 2),
        (0, 0.4),
        (-7, -0.2),
        (0.9, 1.1),
        (1e3, 1e4),
        (-1e5, -3e4),
        (100, 100 + 1e-9),
        (3, 3.0001),
        (-1e-12, 3e-12),
        (0.5, np.inf),
    ],
)
def test_probabilities_of_mu_keep_their_relative_accuracy(low, high, lam):
    expected = student_above(low, 1 + lam) - student_above(high, 1 + lam)
    assert normal_posterior([-1, 1], lam).prob_between(low, high) == close(
        expected, 1e-10
    )


@pytest.mark.parametrize("lam", [-1 + 1e-9, -0.5, 0, 3, 50])
@pytest.mark.parametrize(
    ("low", "high"), [(0.3, 2), (0.11, 0.12), (1e2, 1e3), (2, 2 + 1e-10), (3, np.inf)]
)
def test_probabilities_of_sigma_keep_their_relative_accuracy(low, high, lam):
    expected = sigma_above(low, 1 + lam) - sigma_above(high, 1 + lam)
    sigma = normal_posterior([-1, 1], lam).sigma
    assert sigma.prob_between(low, high) == close(expected, 1e-10)


@pytest.mark.parametrize("lam", [-1 + 1e-9, -0.99, 0])
def test_tails_beyond_the_overflow_of_a_square(lam):
    posterior, nu = normal_posterior([-1, 1], lam), 1 + lam
    assert posterior.pdf(1e155) == close(
        mp.mpf(1e155) ** (-nu - 1) / mp.beta(0.5, nu / 2), 1e-10
    )
    assert posterior.cdf(-1e200) == close(student_above(1e200, nu))
    assert posterior.prob_between(0, 1e200) == close(0.5 - student_above(1e200, nu))
    assert posterior.sigma.prob_between(1e200, np.inf) == close(sigma_above(1e200, nu))
    assert posterior.sigma.cdf(1e200) == close(1 - sigma_above(1e200, nu))


def test_intervals_beyond_the_overflow_of_a_square():
    posterior = normal_posterior([-1, 1], -0.99)
    low, high = posterior.interval(0.99)
    assert high == -low > 1e160
    assert student_above(high, 1 - 0.99) == close(0.005)
    assert sigma_above(posterior.sigma.interval(0.99)[1], 1 - 0.99) == close(0.005)


def test_both_ends_of_sigma_beyond_the_overflow_of_a_square():
    low, high = normal_posterior([-1, 1], -0.998).sigma.interval(0.2)
    assert [sigma_above(x, 1 - 0.998) for x in (low, high)] == close([0.6, 0.4])


@pytest.mark.parametrize("shape", [(10**6,), (1000, 1000)])
def test_memory_does_not_grow_with_n(shape):
    data = np.random.default_rng(0).random(shape) / 1000
    tracemalloc.start()
    normal_posterior(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < data.nbytes / 4


def test_right_haar_is_what_bayes_mvs_uses():
    mean, _, sd = stats.bayes_mvs(DATA, 0.95)
    assert normal_posterior(DATA).interval() == close(mean.minmax)
    assert normal_posterior(DATA).sigma.interval() == close(sd.minmax)


@pytest.mark.parametrize("lam", [-3.5, 0, 2])
def test_densities_and_intervals(lam):
    nu, squares = 4 + lam, 5 * np.var(DATA)
    mu = stats.t(nu, np.mean(DATA), np.sqrt(squares / 5 / nu))
    variance = stats.invgamma(nu / 2, scale=squares / 2)
    posterior, x = normal_posterior(DATA, lam), np.array([0.5, 3, 6, 7, 40])
    assert posterior.pdf(x) == close(mu.pdf(x))
    assert posterior.cdf(x) == close(mu.cdf(x))
    assert posterior.interval(0.8) == close(mu.interval(0.8), 1e-9)
    assert posterior.sigma.pdf(x) == close(variance.pdf(x**2) * 2 * x)
    assert posterior.sigma.interval(0.8) == close(np.sqrt(variance.interval(0.8)))


def test_density_keeps_its_digits_for_a_huge_lambda():
    nu = mp.mpf(10**12) + 1
    expected = (1 + mp.mpf(2**-20) ** 2) ** (-(nu + 1) / 2) / mp.beta(0.5, nu / 2)
    posterior = normal_posterior([-1, 1], 1e12)
    assert posterior.pdf(2**-20) == close(expected)
    assert posterior.prob_between(-5e-6, 5e-6) == close(1 - 2 * stats.norm.sf(5), 1e-10)


@pytest.mark.parametrize("nu", [5990, 6010, 10**5 + 1, 10**7, 10**9])
def test_sigma_keeps_its_digits_for_a_huge_sample(nu):
    def density(x):
        a = mp.mpf(nu) / 2
        return 2 * mp.exp(-(nu + 1) * mp.log(x) - 1 / mp.mpf(x) ** 2 - mp.loggamma(a))

    sigma, sd = normal_posterior([-1, 1], nu - 1).sigma, 1 / nu
    ends = sigma.interval(1 - 2**-22)
    assert sigma.pdf(ends) == close([density(x) for x in ends], 1e-10)
    with mp.workdps(30):
        for end, sign in zip(ends, (-1, 1), strict=True):
            tail = abs(mp.quad(density, [end, end + 10 * sign * sd]))
            found = sigma.prob_between(*sorted([end, sign * np.inf]))
            assert found == close(tail, 1e-10)
            assert found == close(2**-23, 1e-4)
    assert sigma.cdf(ends[1]) == close(1 - tail)


@pytest.mark.parametrize("shape", [(100_000,), (2, 2, 70_000), (9000, 3, 2)])
def test_samples_that_span_several_blocks(shape):
    data = np.random.default_rng(3).normal(size=shape) + np.linspace(0, 9, shape[-1])
    k, n = np.atleast_2d(data).shape[-2:]
    nu, squares = k * (n - 1), n * np.atleast_2d(data).var(axis=-1).sum(axis=-1)
    posterior = normal_posterior(data, shared_sigma=k > 1)
    assert posterior.cdf(data.mean(axis=-1)) == pytest.approx(0.5, abs=1e-10)
    expected = np.sqrt(squares / stats.chi2(nu).ppf(0.75))
    assert posterior.sigma.interval(0.5)[0] == close(expected)


def test_ends_of_the_range():
    posterior = normal_posterior(DATA)
    assert posterior.cdf([-np.inf, np.inf]).tolist() == [0, 1]
    assert posterior.pdf([-np.inf, 1e308, np.inf]).tolist() == [0, 0, 0]
    assert posterior.prob_between([5, np.inf], [5, np.inf]).tolist() == [0, 0]
    assert posterior.sigma.cdf([-1, 0, np.inf]).tolist() == [0, 0, 1]
    assert posterior.sigma.pdf([-1, 0, np.inf]).tolist() == [0, 0, 0]


def test_leading_axes_are_independent_samples():
    data = np.random.default_rng(1).normal(size=(3, 4000, 7))
    data[1, 5] *= 1e300
    data[2, 9] *= 1e-300
    low, high = normal_posterior(data, 1).interval()
    sigma_low, _ = normal_posterior(data, 1).sigma.interval()
    assert low.shape == sigma_low.shape == (3, 4000)
    for i in (0, 0), (1, 5), (1, 681), (1, 682), (2, 9), (2, 3999):
        alone = normal_posterior(data[i], 1)
        assert (low[i], high[i]) == close(alone.interval())
        assert sigma_low[i] == close(alone.sigma.interval()[0])


@pytest.mark.parametrize("size", [1, 1e200])
def test_groups_that_share_sigma(size):
    data = np.random.default_rng(2).normal(size=(2, 3, 4))
    squares, nu = 4 * data.var(axis=-1).sum(axis=-1), 3 * 3 + 2
    mu = stats.t(nu, data.mean(axis=-1), np.sqrt(squares / 4 / nu)[:, None])
    posterior = normal_posterior(data * size, 2, shared_sigma=True)
    assert posterior.cdf(0.3 * size) == close(mu.cdf(0.3))
    assert posterior.pdf(0.3 * size) == close(mu.pdf(0.3) / size)
    assert posterior.sigma.cdf(size) == close(stats.chi2(nu).sf(squares))


def test_a_tied_group_borrows_sigma_from_the_others():
    posterior = normal_posterior([[1, 1], [0, 2]], shared_sigma=True)
    assert posterior.cdf(2) == close([stats.t(2).cdf(2**0.5)] * 2)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ([1, 1], {}, "at σ = 0: the observations are all tied$"),
        ([0.1, 0.1, 0.1], {}, "all tied"),
        ([0, 0], {}, "all tied"),
        ([[1, 2], [3, 3], [4, 4]], {}, r"observations of sample \[1\] are all tied"),
        ([[1, 1], [3, 3]], {"shared_sigma": True}, "all tied"),
        ([1], {"lam": 2}, "one observation says nothing of σ .*last axis"),
        (1, {}, "one observation"),
        ([1, 2, 3], {"lam": -2}, "large σ: with 3 observations, .* above -2, not -2$"),
        (np.eye(3), {"lam": -7, "shared_sigma": True}, "with 9 .* above -6, not -7"),
    ],
)
def test_improper_posteriors(data, options, cause):
    with pytest.raises(ImproperPosteriorError, match=cause):
        normal_posterior(data, **options)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    data=st.lists(st.integers(-99, 99), min_size=2, max_size=9, unique=True),
    lam=st.floats(-0.9, 5),
    exponent=st.integers(-900, 900),
    a=st.integers(-9, 9).filter(bool),
    b=st.integers(-(10**12), 10**12),
)
def test_equivariance(data, lam, exponent, a, b):
    def move(x):
        return np.ldexp(a * np.array(x, float) + b, exponent)

    before, after = normal_posterior(data, lam), normal_posterior(move(data), lam)
    expected = before.prob_between(-3, 20)
    assert after.prob_between(*sorted(move([-3, 20]))) == close(expected, 1e-10)
    stretched = np.ldexp(abs(a) * 30.0, exponent)
    assert after.sigma.cdf(stretched) == close(before.sigma.cdf(30), 1e-10)


def test_the_larger_tail_of_sigma_is_the_complement_of_the_smaller():
    below, above = InverseChi(4).split(np.array([0.3, 3]))
    assert above == close(stats.chi2(4).cdf([1 / 0.09, 1 / 9]))
    assert below == close(1 - above)


def test_a_probability_that_rounding_takes_past_0_or_1_is_brought_back():
    law = SimpleNamespace(mass=lambda low, *_: low)
    found = Marginal(law, 1, 0, 0, 1).prob_between([-1e-17, 1 + 1e-15], 2)
    assert found.tolist() == [0, 1]


def test_results_are_frozen_and_those_with_arrays_compare_by_identity():
    def results():
        posterior = normal_posterior([DATA, DATA])
        return posterior, posterior.sigma, Limit(np.ones(2), np.ones(2), 0, 1)

    assert all(a == a != b for a, b in zip(results(), results(), strict=True))
    for result in *results(), Estimate(1, 0):
        with pytest.raises(AttributeError):
            result.value = 0


def test_the_density_of_mu_keeps_its_digits_for_very_many_observations():
    nu = 1e14
    assert Student(nu).pdf(np.array(nu**-0.5)) == close(nu**0.5 * stats.norm.pdf(1))
