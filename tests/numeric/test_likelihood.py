"""The log-likelihood summed by blocks, against the plain sum."""

import numpy as np
import pytest
from scipy import special

from refprior.numeric.likelihood import LogLikelihood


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


@np.errstate(invalid="ignore")
def test_an_impossible_least_observation():
    one = LogLikelihood(lambda z: np.where(z > 0, 0, -np.inf), np.arange(5000.0))
    assert one(np.zeros(1), np.zeros(1), np.ones(1)) == -np.inf


def test_a_kink_costs_far_fewer_evaluations_than_observations():
    sizes = []

    def log_f(z):
        sizes.append(z.size)
        return -np.abs(z)

    LogLikelihood(log_f, np.linspace(-1, 2, 20_000))(
        np.zeros(1), np.zeros(1), np.ones(1)
    )
    assert sum(sizes) < 400


@pytest.mark.parametrize(("n", "evaluations"), [(26, 26), (27, 13), (5000, 13)])
@pytest.mark.parametrize("size", [1, 1e12, -np.inf])
def test_one_block_serves_for_a_polynomial_or_an_impossible_end(n, evaluations, size):
    sample, sizes = np.linspace(1, 2, n), []

    def log_f(z):
        sizes.append(z.size)
        return np.where(z > 1.99, size, 0) if size < 0 else size * z**2

    with np.errstate(invalid="ignore"):
        found = LogLikelihood(log_f, sample)(
            np.zeros(3000), np.zeros(3000), np.ones(3000)
        )
    assert sum(sizes) == 3000 * evaluations
    assert 5000 < max(sizes) < 70_000
    assert found == pytest.approx(size * np.sum(sample**2))
