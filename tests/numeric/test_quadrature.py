"""Adaptive quadrature, on problems with known answers."""

import numpy as np
import pytest
from scipy import stats

from refprior.numeric.quadrature import integrate


def integral(log_f, low, high, cuts=(0,), log_doubt=-np.inf):
    """The integral of exp(log_f), and the number of evaluations that it took."""
    sizes = []

    def integrand(_, cut, step):
        sizes.append(cut.size)
        logs = log_f(cut + step)
        return logs, logs + log_doubt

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
    result, _ = integral(log_f, 0, 1, log_doubt=np.log(1e-6))
    assert 0.999e-6 < np.exp(result.log_error - result.log_value) < 2.1e-6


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


def test_an_integral_that_is_dwarfed_by_another_is_only_roughed_out():
    def integrand(row, cut, step):
        return 0.1 * np.log(np.abs(cut + step - 0.3)) - np.array([0, 99.5, 100.5])[
            row
        ], -np.inf

    result = integrate(integrand, 0, 1, np.zeros((3, 1)), 1, 1e-10)
    errors = np.exp(result.log_error - result.log_value)
    assert errors[:2].max() < 1e-10
    assert 1e-4 < errors[2] < 1e-2


def test_a_huge_logarithm_is_asked_for_no_more_digits_than_it_has():
    result, evaluations = integral(lambda x: -1e9 - x**2, 0, 1)
    assert result.log_value + 1e9 == pytest.approx(np.log(0.746824133), abs=1e-6)
    assert evaluations == 17
    result, _ = integral(lambda x: -1e9 - 500 * x**2, -1, 2, cuts=(2,))
    assert result.log_value + 1e9 == pytest.approx(np.log(np.pi / 500) / 2, abs=1e-5)


def test_a_peak_between_two_very_close_cuts_is_found():
    def log_f(x):
        return np.logaddexp(0, stats.norm.logpdf(x, 0, 1e-15))

    result, _ = integral(log_f, -1, 1, cuts=(0, 1e-15))
    assert result.log_value == pytest.approx(np.log(3), abs=1e-10)


def test_the_middles_of_the_panels():
    result, _ = integral(lambda x: 0 * x, 1, 9, cuts=(2,))
    assert result.middles() == pytest.approx([1.5, 5.5])


def test_quantiles_at_the_very_ends():
    result, _ = integral(lambda x: x, 1, 3, cuts=(2,))
    assert [result.quantile(p) for p in (0, 1 - 1e-12)] == pytest.approx([1, 3])


def test_every_cut_may_have_a_kink_that_matters():
    result, _ = integral(lambda x: x % 1, 0, 1000, np.arange(1000))
    assert result.log_value == pytest.approx(np.log(1000 * (np.e - 1)), abs=1e-9)
