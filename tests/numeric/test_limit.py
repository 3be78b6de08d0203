"""Bernardo's limit against the priors that are known in closed form."""

import math
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from scipy import special, stats

from refprior.errors import AccuracyError
from refprior.numeric import reference_limit

SHARES = np.linspace(0.05, 0.95, 20)
EXTREMES = [
    lambda t, k: stats.beta(k, 1, loc=t, scale=t**2 - t),
    lambda t, k, largest: stats.beta(1, k - 1, loc=t, scale=largest - t),
]
MEAN_AND_SQUARES = (
    lambda t, k: stats.norm(t, t**2 / k**0.5),
    lambda t, k, mean: stats.chi2(k - 1, scale=t**4),
)


def binomial(theta, k):
    return stats.binom(k, theta)


def poisson(theta, k):
    return stats.poisson(k * theta)


def between_theta_and_its_square(t):
    return (2 * t - 1) / (t * (t - 1)) * np.exp(special.digamma(2 * t / (2 * t - 1)))


CASES = {
    "Bernoulli": (binomial, SHARES, lambda t: (t * (1 - t)) ** -0.5),
    "rare successes": (binomial, [0.5, 0.001], lambda t: (t * (1 - t)) ** -0.5),
    "log-odds": (
        lambda t, k: stats.binom(k, special.expit(t)),
        [0, 3],
        lambda t: 1 / np.cosh(t / 2),
    ),
    "Poisson": (poisson, 10 * SHARES, lambda t: t**-0.5),
    "large counts": (poisson, [300, 3000], lambda t: t**-0.5),
    "geometric": (
        lambda t, k: stats.nbinom(k, t),
        SHARES,
        lambda t: 1 / t / (1 - t) ** 0.5,
    ),
    "normal": (lambda t, k: stats.norm(t, k**-0.5), [-3, 0, 1e-17, 50], np.ones_like),
    "newer kind": (
        lambda t, k: stats.Normal(mu=np.exp(t), sigma=k**-0.5),
        [0, 1],
        np.exp,
    ),
    "exponential": (
        lambda t, k: stats.gamma(k, scale=1 / t),
        [1e-6, 1e6],
        np.reciprocal,
    ),
    "N(θ, θ⁴)": (MEAN_AND_SQUARES, [0.3, 1, 3], lambda t: np.sqrt(1 + 8 * t**2) / t**2),
    "U(0, θ)": (lambda t, k: stats.beta(k, 1, scale=t), 10 * SHARES, np.reciprocal),
    "shifted": (lambda t, k: stats.expon(t, 1 / k), [-3, 0, 10], np.ones_like),
    "far from 0": (
        lambda t, k: stats.norm(t, 0.01 / k**0.5),
        [1000.74594838, 1000.12681475, 1000.80634893],
        np.ones_like,
    ),
    "U(θ, θ + 1)": (
        [
            lambda t, k: stats.beta(k, 1, loc=t),
            lambda t, k, largest: stats.beta(1, k - 1, loc=t, scale=largest - t),
        ],
        [-2.3, 0, 1e-17, 4.9],
        np.ones_like,
    ),
    "tiny Pareto": (lambda t, k: stats.pareto(k, scale=t), [1e-7, 3], np.reciprocal),
    "Hardy-Weinberg": (
        [
            lambda t, k: stats.binom(k, t**2),
            lambda t, k, first: stats.binom(k - first, 2 * t / (1 + t)),
        ],
        [0.89162946, 0.64992169, 0.41390994],
        lambda t: (t * (1 - t)) ** -0.5,
    ),
    "U(θ, θ²)": (EXTREMES, [2, 1.25, 10], between_theta_and_its_square),
}


@pytest.mark.parametrize(("statistic", "theta", "prior"), CASES.values(), ids=CASES)
def test_known_priors(statistic, theta, prior):
    limit = reference_limit(statistic, theta)
    expected = prior(np.array(theta, float))
    error = np.abs(limit.density * expected[0] / expected - 1).max()
    assert limit.theta.tolist() == list(theta)
    assert error < 1e-8
    assert error < limit.relative_error
    assert limit.relative_error <= 1e-8


@pytest.mark.parametrize("rtol", [1e-3, 1e-6, 1e-9])
@pytest.mark.parametrize("name", ["Bernoulli", "geometric", "U(θ, θ²)"])
def test_the_estimate_bounds_the_error_at_any_tolerance(name, rtol):
    statistic, theta, prior = CASES[name]
    limit = reference_limit(statistic, theta, rtol=rtol)
    expected = prior(limit.theta)
    error = np.abs(limit.density * expected[0] / expected - 1).max()
    assert error < limit.relative_error <= rtol


def test_k_moves_to_suit_the_model_and_the_tolerance():
    assert reference_limit(poisson, [300, 3000]).k < 8192
    assert reference_limit(binomial, [0.5, 0.001]).k > 8192
    rough = reference_limit(binomial, [0.5, 0.016], rtol=1e-2)
    error = abs(rough.density[1] * 2 * (0.016 * 0.984) ** 0.5 - 1)
    assert rough.k == 8192
    assert 1e-8 < error < rough.relative_error


@pytest.mark.parametrize(
    ("statistic", "theta", "options"),
    [
        (binomial, [0.5, 0.1], {"rtol": 1e-16}),
        (binomial, [0.5, 0], {}),
        (lambda t, k: stats.norm(t**3, k**-0.5), [1, 0], {}),
    ],
)
def test_a_limit_that_does_not_settle_raises(statistic, theta, options):
    with pytest.raises(
        AccuracyError, match=r"not settle to rtol=1e-\d\d: its least error was \de-"
    ):
        reference_limit(statistic, theta, **options)


@pytest.mark.parametrize(
    ("statistic", "theta", "cause"),
    [
        (binomial, [0.5, 1.5, 2.5], "^the model is not defined at theta=1.5$"),
        (binomial, [0.5], "^theta must list two or more points"),
        (binomial, [[0.5, 0.2]], "two or more points"),
        (binomial, [0.5, np.nan], "^theta contains NaN$"),
        (binomial, [0.5, "a"], "^theta must hold real numbers"),
        (stats.norm(), [0, 1], r"^statistic must be a function of \(theta, k\)"),
        ([binomial] * 3, [0.5, 0.2], "or a pair of such functions$"),
        (lambda t, k: t * k, [0, 1], "^the result of statistic must be a SciPy"),
        (
            lambda t, k: stats.norm(0, k**-0.5),
            [3, 1],
            "does not locate theta: its",
        ),
        (lambda t, k: stats.cauchy(np.exp(t), 1 / k), [0, 1], "flat prior is improper"),
        (lambda t: stats.norm(t), [0, 1], "^statistic must take arrays theta and k: "),
        (lambda t, k: stats.norm(math.exp(t), 1 / k), [0, 1], "must take arrays"),
        ([binomial] * 2, [0.5, 0.2], "must take arrays theta, k and t: "),
        (
            lambda t, k: stats.norm(t),
            [0, 1],
            "^the posterior does not sharpen as k grows",
        ),
    ],
)
def test_bad_models(statistic, theta, cause):
    with pytest.raises(ValueError, match=cause):
        reference_limit(statistic, theta)


def test_a_limit_is_frozen_and_keeps_its_own_points():
    theta = np.array([1.0, 4])
    limit = reference_limit(poisson, theta)
    theta[:] = 0
    assert limit.theta.tolist() == [1, 4]
    assert limit in {limit}
    with pytest.raises(FrozenInstanceError):
        limit.k = 1


def test_bad_tolerance():
    with pytest.raises(ValueError, match=r"^rtol must be positive, not 0$"):
        reference_limit(binomial, [0.5, 0.2], rtol=0)
