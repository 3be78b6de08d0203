"""The fixed grid for integrands with one peak, and its estimate of its own error."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import special

from refprior.numeric.trapezoid import find_peaks, integrate_peaks

START = np.zeros(1)


def counted(logs_at, calls):
    return lambda x: calls.append(x) or logs_at(x)


def test_a_normal_peak_of_any_width_is_found_and_integrated():
    mean, sd = np.array([0.3, -2.5, 4, 0]), np.array([0.5, 1e-4, 0.9, 0.1])

    def logs_at(x):
        return 900 - ((x - mean) / sd) ** 2 / 2

    assert find_peaks(logs_at, np.zeros(4)) == (approx(mean, abs=1e-6), approx(sd))
    value, error = integrate_peaks(logs_at, np.zeros(4))
    assert value == approx(900 + np.log(sd * np.sqrt(2 * np.pi)), abs=1e-10)
    assert (error < 1e-11).all()


@pytest.mark.parametrize(("mean", "steps"), [(0.2, 1), (-0.9, 2), (2.1, 3), (-9, 6)])
def test_the_search_moves_by_1_at_most_and_stops_within_a_width(mean, steps):
    calls = []
    peak, _ = find_peaks(counted(lambda x: -8 * (x - mean) ** 2, calls), START)
    assert (len(calls), peak[0]) == (steps, approx(max(mean, -6)))
    assert calls[0].ravel().tolist() == [-0.5, 0, 0.5]


@np.errstate(all="ignore")
def test_a_flat_stretch_does_not_widen_the_grid_without_end():
    assert find_peaks(np.zeros_like, START) == (0, 1)


@pytest.mark.parametrize("a", [0.3, 0.6, 1, 2, 4, 20, 1000])
@pytest.mark.parametrize("side", [1, -1])
def test_the_error_of_a_skewed_integral_is_not_understated(a, side):
    value, error = integrate_peaks(lambda x: a * (side * x - np.exp(side * x)), START)
    missed = abs(np.expm1(value - special.gammaln(a) + a * np.log(a)))
    assert missed <= error + 1e-12
    assert error < 3e-10 or a < 4


@pytest.mark.parametrize("corner", np.linspace(0, 0.3, 7))
def test_a_corner_shows_in_the_error_wherever_it_falls(corner):
    def logs_at(x):
        return -(x**2) / 2 - np.abs(x - corner) / 1000

    assert integrate_peaks(logs_at, START)[1] > 1e-8  # Without it, under 1e-11.


@pytest.mark.parametrize("side", [1, -1])
def test_a_tail_beyond_the_grid_is_counted_in_the_error(side):
    a, b = (0.5, 3)[::side]
    value, error = integrate_peaks(
        lambda x: a * x - (a + b) * np.logaddexp(0, x), START
    )
    missed = -np.expm1(value - special.betaln(a, b))
    assert 1e-7 < missed < error < 4 * missed


def test_an_integrand_with_no_value_has_no_error():
    assert np.isnan(integrate_peaks(lambda x: x * np.nan, START)[1])


def test_a_spectrum_that_rises_is_not_extrapolated():
    def logs_at(x):
        ripple = 1e-3 * (-1) ** np.arange(len(x))[:, None] * (len(x) > 3)
        return ripple - x**2 / 2

    assert integrate_peaks(logs_at, START)[1] == approx(1e-3, rel=0.2)
