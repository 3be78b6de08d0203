"""Simulated averages, and coverage both exact and simulated."""

import numpy as np
import pytest
from scipy import stats

from refprior.errors import ImproperPosteriorError
from refprior.numeric import (
    Estimate,
    coverage,
    interval_coverage,
    normal_posterior,
    simulate,
    simulation,
)


def normal(rng, size):
    return 1e9 + rng.normal(size=size)


@pytest.mark.parametrize(
    ("replicates", "batch"), [(2, 1), (10, 3), (9, 3), (2e5, 2**16)]
)
def test_batches_give_the_mean_and_error_of_the_whole(replicates, batch):
    values = normal(np.random.default_rng(4), int(replicates))
    estimate = simulate(normal, replicates, rng=4, batch=batch)
    assert estimate.value == pytest.approx(values.mean(), abs=1e-6)
    assert estimate.standard_error == pytest.approx(stats.sem(values), rel=1e-6)
    assert estimate == simulate(
        normal, replicates, rng=np.random.default_rng(4), batch=batch
    )


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_a_standard_error_whose_square_is_no_float(size):
    plain = simulate(lambda rng, n: rng.random(n), 9, rng=0, batch=4)
    scaled = simulate(lambda rng, n: size * rng.random(n), 9, rng=0, batch=4)
    assert scaled.standard_error / size == pytest.approx(plain.standard_error)


def test_batches_are_bounded():
    sizes = []

    def draw(rng, size):
        sizes.append(size)
        return np.ones(size, bool)

    assert simulate(draw, 140_000, rng=0) == Estimate(1, 0)
    assert sizes == [65_536, 65_536, 8_928]


@pytest.mark.parametrize(("replicates", "hidden"), [(2999, True), (3000, False)])
def test_outside_a_terminal_only_a_long_job_has_a_bar(monkeypatch, replicates, hidden):
    bars, real = [], simulation.tqdm

    def spy(**options):
        assert (options["delay"], options["leave"]) == (1, False)
        bar = real(**options)
        bars.append((bar, bar.disable))
        return bar

    monkeypatch.setattr(simulation, "tqdm", spy)
    simulate(normal, replicates, rng=0, batch=2)
    ((bar, disabled),) = bars
    assert disabled == hidden
    assert (bar.n, bar.total) == (0 if hidden else replicates, replicates)


@pytest.mark.parametrize(
    ("draw", "options", "cause"),
    [
        (
            normal,
            {"replicates": 1},
            "^replicates must be a whole number, at least 2, not 1$",
        ),
        (normal, {"replicates": 2.5}, "whole number"),
        (normal, {"batch": 0}, "^batch must be a whole number, at least 1"),
        (normal, {"rng": 1.5}, "needs rng"),
        (normal, {"rng": None}, "^a simulation needs rng: a seed or"),
        (
            lambda *_: 0.5,
            {},
            r"^draw\(rng, 3\) must return 3 values, not .* shape \(\)$",
        ),
        (lambda *_: [1, 2, np.nan], {}, "^the result of draw contains NaN$"),
        (lambda *_: list("abc"), {}, "^the result of draw must hold real numbers"),
    ],
)
def test_bad_simulations(draw, options, cause):
    with pytest.raises(ValueError, match=cause):
        simulate(draw, **{"replicates": 3, "rng": 0} | options)


@pytest.mark.parametrize(
    ("n", "k", "expected"),
    [
        (2, 1, 2 / np.pi * np.arcsin(0.95)),
        (3, 1, 0.878339448159805),
        (30, 1, 0.945954774637136),
        (2, 2, 0.811401351899508),
        (2, 100, 0.833695238195810),
    ],
)
def test_exact_coverage(n, k, expected):
    assert coverage(n, k, k=k) == Estimate(pytest.approx(expected, abs=1e-13), 0)
    assert coverage(n, k=k, level=0.8).value == pytest.approx(0.8, abs=1e-13)


def test_exact_coverage_is_what_sampling_finds():
    def covers(rng, size):
        data = rng.normal(7, 2, (size, 3, 2))
        low, high = normal_posterior(data, 1.5, shared_sigma=True).interval(0.9)
        return (low[:, 0] < 7) & (high[:, 0] > 7)

    estimate = simulate(covers, 200_000, rng=1)
    exact = coverage(2, 1.5, level=0.9, k=3).value
    assert abs(estimate.value - exact) < 3 * estimate.standard_error


def test_right_haar_is_exact_for_any_errors():
    assert coverage(4, errors=stats.gumbel_r(), level=0.9) == Estimate(0.9, 0)


def test_simulated_coverage_of_normal_errors_is_the_exact_one():
    estimate = coverage(3, 2, level=0.8, errors=stats.norm(), replicates=3, rng=0)
    assert estimate.value == pytest.approx(coverage(3, 2, level=0.8).value, abs=1e-8)


def test_coverage_is_simulated_from_200_samples_unless_told(monkeypatch):
    monkeypatch.setattr(interval_coverage, "simulate", lambda _, count, **__: count)
    assert coverage(3, 1, errors=stats.norm(), rng=0) == 200


def test_simulated_coverage_against_a_direct_count():
    # For two Laplace observations, left Haar's middle 2/3 is the gap between them.
    estimate = coverage(2, 1, level=2 / 3, errors=stats.laplace(), replicates=2, rng=0)
    assert estimate.value == pytest.approx(0.5, abs=1e-8)
    varied = coverage(3, 1, errors=stats.laplace(), replicates=8, rng=0)
    assert 1e-5 < varied.standard_error < 1e-2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n": 2.5}, "^n must be a whole number"),
        ({"k": 0}, "^k must be a whole number, at least 1"),
        ({"lam": np.nan}, "^lam must"),
        ({"level": 95}, "^level must"),
        ({"k": 2, "errors": stats.laplace()}, "^k means that share a σ need normal"),
        ({"errors": stats.poisson(2)}, "continuous"),
        ({"lam": 1, "errors": stats.laplace()}, "needs rng"),
    ],
)
def test_bad_coverage(options, cause):
    with pytest.raises(ValueError, match=cause):
        coverage(**{"n": 3} | options)


@pytest.mark.parametrize(
    "options", [{"n": 1}, {"lam": -1}, {"lam": 1, "errors": stats.cauchy(), "rng": 0}]
)
def test_no_coverage_without_a_posterior(options):
    with pytest.raises(ImproperPosteriorError):
        coverage(**{"n": 2} | options)
