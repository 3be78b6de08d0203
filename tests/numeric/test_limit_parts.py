"""The steps of Bernardo's limit, on problems with known answers."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from refprior.errors import AccuracyError
from refprior.numeric import expected_log_posterior as expectation
from refprior.numeric import limit
from refprior.numeric.flat_posterior import extent, log_posterior, to_edge
from refprior.numeric.statistic import Statistic

INF = np.inf
NORMAL = Statistic(lambda theta, k: stats.norm(theta, k**-0.5))
BETWEEN = Statistic(lambda theta, k: stats.uniform(theta, theta**2 - theta))


@pytest.fixture
def quiet():
    with np.errstate(all="ignore"):
        yield


def columns(*rows):
    return np.array(np.broadcast_arrays(*map(np.atleast_1d, rows)), float)


def test_likelihood_and_margins_of_two_components():
    model = Statistic(
        [lambda x, k: stats.expon(x), lambda x, k, t: stats.uniform(t, x)]
    )
    problem = columns([2, -1], 1, 5, 5.5)
    assert model.log_likelihood(*problem) == approx([-3 - np.log(2), -INF])
    assert model.margins(*problem)[:, 0].tolist() == [3, INF, 0.5, 1.5]


@pytest.mark.usefixtures("quiet")
def test_edges_are_exact():
    # t = 4.1 allows √4.1 < θ < 4.1. The last two start with a step out of range.
    theta, sign, *data = columns(
        [2.03, 4, 1.001, 1.001], [-1, 1, -1, 1], 100, [4.1, 4.1, 1.0015, 1.0015]
    )
    expected = [2.03 - 4.1**0.5, 0.1, 1.001 - 1.0015**0.5, 0.0005]
    assert to_edge(BETWEEN, theta, sign, np.array(data)) == approx(expected, rel=1e-10)
    # An end that stays put does not hide one that moves, even with t exactly on it.
    pair = Statistic([lambda x, k: stats.expon(), lambda x, k, t: stats.expon(x)])
    assert to_edge(pair, *columns(3, 1), columns(100, 0, 5)) == approx(2)
    shifted = Statistic(lambda theta, k: stats.expon(theta))
    theta, sign, *data = columns([0, 0, 1e9], [-1, 1, 1], 100, [3, 3, 1e9 + 2])
    assert to_edge(shifted, theta, sign, np.array(data)) == approx([INF, 3, 2])


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize("theta", [0, 1e-20, -0.1, 5, 1e9])
def test_the_range_holds_the_posterior_and_little_else(theta):
    offset = np.linspace(-0.3, 0.3, 13)
    theta, floor, *data = columns(theta, -17, 100, theta + offset)
    reach = np.sqrt(2 * (17 + stats.norm.logpdf(0, 0, 0.1))) / 10
    found = extent(NORMAL, floor, theta, np.array(data))
    spare = found - [reach - offset, reach + offset]
    assert ((spare > 0) & (spare < reach / 4)).all()


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize("slack", [0, 1e-9])
def test_log_posteriors(slack):
    theta, *data, slack = columns([2, -3], 100, [2.1, -3.4], slack)
    found, noise = log_posterior(NORMAL, 25, slack, theta, np.array(data))
    assert found == approx(stats.norm.logpdf(theta, data[1], 0.1), abs=1e-9)
    assert ((noise > 0) & (noise < 1e-12)).all()
    counts = Statistic(lambda theta, k: stats.poisson(k * theta))
    theta, *data = columns([2, 3], 100, [190, 340])
    found, noise = log_posterior(counts, 25, slack, theta, np.array(data))
    assert found == approx(stats.gamma.logpdf(theta, data[1] + 1, 0, 0.01), abs=1e-9)
    assert (noise < 1e-11).all()


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize("slack", [0, 1])
def test_rounding_in_the_model_and_in_theta_is_owned_up_to(slack):
    coarse = Statistic(lambda theta, k: stats.norm(theta + 1e6, k**-0.5))
    theta, *data, slack = columns(np.linspace(1, 2, 20), 100, 1e6 + 1.5, slack)
    _, noise = log_posterior(coarse, 25, slack, theta, np.array(data))
    assert 3e-10 < noise.mean() < 1e-8
    theta, *data = columns(-1e6, 100, -1e6)
    _, noise = log_posterior(NORMAL, 25, np.zeros(1), theta, np.array(data))
    assert noise == approx(2.2e-16 * 1e6 / 0.75, rel=0.15)


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize("slack", [0, 1e-6])
def test_a_posterior_that_the_support_cuts_short(slack):
    theta, *data, slack = columns(0.5, 100, 0.52, slack)
    least = Statistic(lambda theta, k: stats.expon(theta, 1 / k))
    found, noise = log_posterior(least, 25, slack, theta, np.array(data))
    assert (found, noise) == (approx(np.log(100) - 2, abs=1e-10), approx(0, abs=1e-13))


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize(("t", "noise"), [(1, 1e-9), (0, 0)])
def test_noise_is_half_a_second_difference_unless_that_is_infinite(t, noise):
    model = Statistic(lambda theta, k: stats.expon(theta, 1 / k))
    exact = model.log_likelihood
    model.log_likelihood = lambda x, *data: exact(x, *data) + 1e-9 * (x != 0.5)
    theta, *data, slack = columns(0.5, 9, 0.5 + t / 9, 0)
    _, found = log_posterior(model, 25, slack, theta, np.array(data))
    assert found == approx(noise, abs=1e-13)


@pytest.mark.parametrize(
    ("parts", "theta", "calls", "values"),
    [
        ([lambda x, k: stats.binom(k, x)], [0.1, 0.5], 14, 3600),
        ([lambda x, k: stats.norm(x, k**-0.5)], [0, 30], 16, 2600),
        (
            [
                lambda x, k: stats.beta(k, 1, x, x**2 - x),
                lambda x, k, largest: stats.beta(1, k - 1, x, largest - x),
            ],
            [1.5, 6],
            17,
            24_000,
        ),
    ],
)
def test_the_model_is_consulted_within_a_budget(parts, theta, calls, values):
    sizes = []

    def first(x, k):
        sizes.append(x.size)
        return parts[0](x, k)

    model = Statistic([first, *parts[1:]])
    expectation.expected_log_posterior(model, np.array(theta, float), [4096], 21)
    assert len(sizes) <= calls, (len(sizes), sum(sizes))
    assert sum(sizes) <= values, (len(sizes), sum(sizes))


@pytest.fixture
def sizes(monkeypatch):
    """How many posteriors each batch asks for."""
    sizes = []

    def spy(model, depth, slack, theta, data):
        sizes.append(theta.size)
        return slack, slack

    monkeypatch.setattr(expectation, "log_posterior", spy)
    return sizes


def test_memory_is_bounded_by_batches(sizes):
    expectation.expected_log_posterior(NORMAL, np.arange(7000.0), [9], 21)
    assert 1000 < max(sizes) < 150_000 < sum(sizes)


def test_learning_is_judged_at_the_largest_k():
    limit.require_learning(np.array([[1], [1], [1], [1], [-1.0]]))
    with pytest.raises(ValueError, match="does not sharpen"):
        limit.require_learning(np.array([[1, 1], [2, 2], [3, 3], [4, 4], [5, 4.0]]))


@pytest.mark.parametrize("depth", [15, 21, 50])
@pytest.mark.parametrize(
    "law", [stats.poisson(0.5), stats.binom(9000, 0.3), stats.norm(3, 2)]
)
def test_sampling_rules_give_the_moments(law, depth):
    values, shares = expectation.sampling_rule(law, depth)
    powers = ((values - law.mean()) / law.std()) ** np.arange(3)
    tolerance = 30 * np.exp(-min(depth, 28))
    assert (shares * powers).sum(axis=0) == approx([1, 0, 1], abs=tolerance)
    assert len(values) < 1.2 * depth


def test_the_expectation_for_a_normal_mean_is_minus_its_entropy(monkeypatch):
    monkeypatch.setattr(expectation, "ROWS", 50)
    sizes = np.array([4, 100])
    found = expectation.expected_log_posterior(NORMAL, np.arange(3.0), sizes, 21)
    entropy = stats.norm(0, sizes**-0.5).entropy()
    assert found[:, 0] == approx(-np.outer(entropy, [1, 1, 1]), abs=1e-8)
    assert found[:, 1].max() < 1e-13


@pytest.mark.parametrize(
    ("depth", "score", "kept"), [(21, 6, True), (15, 5, True), (21, 4.5, False)]
)
def test_only_a_rare_statistic_may_be_dropped(monkeypatch, depth, score, kept):
    def partly_improper(model, depth, slack, theta, data):
        return np.where(data[1] > score, -INF, 7), slack

    monkeypatch.setattr(expectation, "log_posterior", partly_improper)
    value, slack = expectation.expected_log_posterior(NORMAL, np.zeros(1), [1], depth)[
        0
    ]
    assert value == approx(7 if kept else np.nan, abs=1e-13, nan_ok=True)
    assert not kept or slack == approx(np.exp(-depth) / 2, rel=0.1)


def test_extrapolation_and_its_error():
    k = 2.0 ** np.arange(5)[:, None]
    assert limit.extrapolate(7 + 3 / k + k**-4) == approx(7)
    # Only the last order removes 1/k⁴, and a term common to all points does no harm.
    third, fourth = (np.hstack([k**-4, k**-4 + k**-order]) for order in (3, 4))
    left = [abs(limit.extrapolate(k[i:] ** -4)[0]) for i in (1, 2)]
    assert limit.truncation(fourth) == approx(3 * left[0] + sum(left) / 4)
    assert limit.truncation(third) == approx(limit.extrapolate(k[2:] ** -3)[0] / 4)


@pytest.fixture
def scripted(monkeypatch):
    """The limit of a made-up sequence with these errors, and what it asked for."""

    def run(error=lambda k, depth: 0, noise=lambda k: 0, **options):
        asked = []

        def sequence(model, theta, sizes, depth):
            asked.extend((int(k), round(depth, 1)) for k in sizes)
            return np.array(
                [
                    [np.log(k) + np.array([5, 6 + error(k, depth)]), [0, noise(k)]]
                    for k in sizes
                ]
            )

        monkeypatch.setattr(limit, "expected_log_posterior", sequence)
        try:
            return limit.reference_limit(print, [0, 1], **options), asked
        except AccuracyError as refusal:
            return str(refusal), asked

    return run


@pytest.mark.parametrize(("rtol", "depth"), [(0.1, 15), (1e-8, 22.4), (2e-12, 30)])
def test_the_error_adds_rounding_and_quadrature(scripted, rtol, depth):
    found, asked = scripted(
        lambda k, at: rtol / 10 * (at > depth + 1) + 1 / k,
        lambda k: rtol / 20 * k / 8192,
        rtol=rtol,
    )
    assert asked == [*((2**i, depth) for i in range(9, 14)), (8192, depth + 5)]
    assert found.density == approx([1, np.e], rel=1e-13)
    assert found.relative_error == approx(
        0.6 * rtol + 3 * np.exp(-depth), rel=0.03, abs=0
    )


def test_quadrature_deepens_until_it_settles(scripted):
    found, asked = scripted(lambda k, depth: 1e-3 * max(30 - depth, 0))
    assert [depth for k, depth in asked if k == 8192] == [22.4, 27.4, 37.4, 57.4]
    assert (found.density, found.k) == (approx([1, np.e], rel=1e-13), 8192)


def test_a_deeper_quadrature_that_fails_gives_no_nan(scripted):
    def error(k, depth):
        return 1e-3 if depth < 23 else np.nan if k == 512 else 0

    found, _ = scripted(error)
    assert (found.density, found.k) == (approx([1, np.e]), 16384)


def test_k_is_sought_outwards_and_the_least_error_reported(scripted):
    message, asked = scripted(noise=lambda k: 1e-6 if k == 1024 else np.nan)
    assert "its least error was 8e-06" in message
    powers = [k.bit_length() - 1 for k, _ in asked]
    assert powers[5:9] == [14, 8, 15, 7]
    assert sorted(powers) == list(range(2, 25))


def test_pairs_of_nodes_with_no_weight_to_speak_of_are_dropped(sizes):
    pair = Statistic([lambda theta, k, *_: stats.norm(theta, 1 / k)] * 2)
    expectation.expected_log_posterior(pair, np.zeros(1), [9], 20)
    assert 0.5 * 22**2 < sum(sizes) < 0.95 * 22**2
