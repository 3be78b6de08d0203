"""The parts under the location-scale posterior, on problems with known answers."""

import numpy as np
import pytest
from scipy import special, stats

from refprior.numeric.error_density import ErrorDensity
from refprior.numeric.likelihood import LogLikelihood
from refprior.numeric.quadrature import integrate


def integral(log_f, low, high, cuts=(0,), relative_doubt=0):
    """The integral of exp(log_f), and the number of evaluations that it took."""
    sizes = []

    def integrand(_, cut, step):
        sizes.append(cut.size)
        logs = log_f(cut + step)
        return logs, logs + np.log(relative_doubt)

    result = integrate(integrand, low, high, np.array([cuts], float), 1, 1e-10)
    return result, sum(sizes)


def two_peaks(x):
    return np.logaddexp(stats.norm.logpdf(x, 0, 1e-3), stats.norm.logpdf(x, 0.62, 0.01))


@pytest.mark.parametrize(
    ("log_f", "low", "high", "expected", "budget"),
    [
        (lambda x: -(x**2) / 2, -np.inf, np.inf, np.log(2 * np.pi) / 2, 320),
        (
            lambda x: 5000 - ((x - 0.3) * 1e4) ** 2,
            0,
            1,
            5000 + np.log(np.pi**0.5 / 1e4),
            200,
        ),
        (lambda x: -0.99 * np.log(x), 0, 1, np.log(100), 150),
        (lambda x: -1.01 * np.log(x), 1, np.inf, np.log(100), 450),
        (lambda x: np.log(-np.log(x)), 0, 1, 0, 350),
        (lambda x: np.log(np.abs(x - 0.3)), 0, 1, np.log(0.29), 700),
        (two_peaks, -1, 1, np.log(2), 800),
    ],
)
def test_hard_integrals_within_a_budget(log_f, low, high, expected, budget):
    result, evaluations = integral(log_f, low, high)
    assert result.log_value == pytest.approx(expected, abs=1e-10)
    assert result.log_error < expected + np.log(1e-10)
    assert evaluations < budget


def test_cuts_are_used_only_where_they_matter():
    cuts = np.arange(-1000, 1001)
    result, evaluations = integral(lambda x: -np.abs(x - 17), -np.inf, np.inf, cuts)
    assert result.log_value == pytest.approx(np.log(2), abs=1e-10)
    assert evaluations < 600


@pytest.mark.parametrize("power", [-1, -1.5])
def test_a_divergent_integral_owns_up(power):
    result, _ = integral(lambda x: power * np.log(x), 0, 1)
    assert result.log_error > result.log_value + np.log(1e-3)


def test_noise_is_given_up_on():
    rng = np.random.default_rng(0)
    result, evaluations = integral(lambda x: rng.normal(0, 1e-4, x.size), 0, 1)
    assert 1e-6 < np.exp(result.log_error) < 1e-3
    assert evaluations < 30_000


@pytest.mark.parametrize("log_f", [lambda x: -30 * x, lambda x: -0.9 * np.log(x)])
def test_the_error_of_the_integrand_is_passed_on(log_f):
    result, _ = integral(log_f, 0, 1, relative_doubt=1e-6)
    assert 1e-6 <= np.exp(result.log_error - result.log_value) < 1e-5


def test_each_row_has_its_own_range_and_an_empty_one_gives_zero():
    def integrand(row, cut, step):
        return row * np.log(cut + step), -np.inf

    low, high = np.array([0, 1, 5, 2.0]), np.array([3, 2, 4, 3.0])
    result = integrate(integrand, low, high, np.full((4, 1), 2.5), 1, 1e-10)
    assert np.exp(result.log_value) == pytest.approx([3, 1.5, 0, 65 / 4])


@pytest.mark.parametrize("law", [stats.t(0.1), stats.gamma(0.2), stats.norm(30)])
def test_cdf_and_quantile(law):
    result, _ = integral(law.logpdf, *law.support())
    for p in 0.001, 0.2, 0.45, 0.7, 0.999:
        assert result.cdf(law.ppf(p)) == pytest.approx(p, abs=1e-9)
        assert law.cdf(result.quantile(p)) == pytest.approx(p, abs=1e-9)


@pytest.mark.parametrize(
    ("errors", "kinks"),
    [
        (stats.norm(), []),
        (stats.gamma(0.5), []),
        (stats.lognorm(3), []),
        (stats.laplace(), [0]),
        (stats.gennorm(1.5), [0]),
        (stats.laplace(np.pi * 1e-6, 1e-6), [np.pi * 1e-6]),
        (stats.triang(1 / 3), [1 / 3]),
        (stats.trapezoid(0.2, 0.7), [0.2, 0.7]),
    ],
)
def test_kinks_are_found(errors, kinks):
    assert sorted(ErrorDensity(errors).kinks) == pytest.approx(kinks, rel=1e-11, abs=0)


@np.errstate(invalid="ignore")
def test_powers_are_measured():
    assert ErrorDensity(stats.t(2.5, 1e3)).tail_index(0) == 2.5
    pareto = ErrorDensity(stats.pareto(12))
    assert (pareto.tail_index(0), pareto.tail_index(1)) == (np.inf, 12)
    beta = ErrorDensity(stats.beta(3, 0.25))
    assert (beta.pole_order(0), beta.pole_order(1)) == (0, 0.75)


@pytest.mark.parametrize("n", [26, 27, 250, 5000])
@pytest.mark.parametrize(
    "log_f",
    [np.abs, lambda z: -np.log1p(z**2), lambda z: special.xlogy(2, np.fmax(z + 3, 0))],
)
def test_blocks_sum_as_the_observations_do(n, log_f):
    rng = np.random.default_rng(n)
    sample = rng.normal(size=n).round(3 if n > 100 else 9)
    cut, step, sigma = rng.normal(size=50), rng.normal(size=50), rng.uniform(0.5, 3, 50)
    with np.errstate(invalid="ignore"):
        found = LogLikelihood(log_f, sample)(cut, step, sigma, 0.25)
    expected = log_f(0.25 + (sample[:, None] - cut - step) / sigma).sum(axis=0)
    assert found == pytest.approx(expected, abs=2e-10)


def test_a_kink_costs_far_fewer_evaluations_than_observations():
    sizes = []

    def log_f(z):
        sizes.append(z.size)
        return -np.abs(z)

    LogLikelihood(log_f, np.linspace(-1, 2, 20_000))(
        np.zeros(1), np.zeros(1), np.ones(1)
    )
    assert sum(sizes) < 400
