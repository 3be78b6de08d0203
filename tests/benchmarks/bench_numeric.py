"""Time the numeric functions beside what a user would otherwise run."""

import math
import tracemalloc
from functools import partial

import numpy as np
from scipy import integrate, stats

import refprior as rp
from timing import RACE_HEADER, best_time, duration, print_table, race_row

rng = np.random.default_rng(2718)


def race(job, ours, rival, theirs, goal, *, atol, repeats=3):
    """Time both, and insist that they give the same answer."""
    answers = {}
    our_time = best_time(lambda: answers.update(ours=ours()), max(repeats, 3))
    their_time = best_time(lambda: answers.update(theirs=theirs()), repeats)
    np.testing.assert_allclose(*answers.values(), rtol=0, atol=atol)
    return race_row(job, our_time, rival, their_time, goal)


def many_intervals(n):
    data = rng.normal(50, 3, (10**6, n))

    def theirs():
        error = data.std(axis=1, ddof=1) / np.sqrt(n)
        return stats.t.interval(0.95, n - 1, data.mean(axis=1), error)

    return race(
        f"Intervals for 10⁶ normal samples, n = {n}",
        lambda: rp.normal_posterior(data).interval(0.95),
        "`t.interval`",
        theirs,
        5,
        atol=1e-8,
    )


def one_interval():
    data = rng.normal(50, 3, 12)
    return race(
        "One sample's interval",
        lambda: rp.normal_posterior(data).interval(0.95),
        "`bayes_mvs`",
        lambda: stats.bayes_mvs(data, 0.95)[0].minmax,
        20,
        atol=1e-8,
        repeats=200,
    )


def one_probability(name, errors, data, typed=None):
    def from_scipy(sigma, mu):
        return np.prod(errors.pdf((data - mu) / sigma) / sigma) / sigma

    def probability(joint):
        below, above = (
            integrate.dblquad(joint, *ends, 0, np.inf, epsabs=0, epsrel=1e-8)[0]
            for ends in [(-np.inf, 0), (0, np.inf)]
        )
        return below / (below + above)

    return race(
        f"A location-scale probability to 10⁻⁸ ({name}, n = {len(data)})",
        lambda: rp.location_scale_posterior(data, errors).cdf(0),
        "`dblquad` of " + ("a typed density" if typed else "SciPy's density"),
        np.errstate(all="ignore")(partial(probability, typed or from_scipy)),
        100,
        atol=1e-8,
        repeats=1,
    )


def probabilities():
    data = stats.t(5).rvs(8, random_state=rng)
    values = data.tolist()

    def by_hand(sigma, mu):
        product = math.prod(5 + ((x - mu) / sigma) ** 2 for x in values)
        return product**-3 * sigma ** -(len(values) + 1)

    for typed in None, by_hand:
        yield one_probability("t₅", stats.t(5), data, typed)
    for name, errors, n in [
        ("hyperbolic secant", stats.hypsecant(), 11),
        ("skewed logistic", stats.genlogistic(2), 7),
    ]:
        yield one_probability(name, errors, errors.rvs(n, random_state=77))


# The Monte Carlo recipe: simulate K observations, and normalise their likelihood on a
# grid. A user who knows the sufficient statistic, as ours must, can draw it directly,
# so both ways are timed. Each function gives a batch's log-likelihood, and the grid.
K, REPLICATES, BATCH = 500, 30_000, 1000
MIDPOINTS = (np.arange(40) + 0.5) / 40


def around(theta, sd, top=np.inf):
    low, high = max(theta - 8 * sd, 0), min(theta + 8 * sd, top)
    return low + (high - low) * MIDPOINTS


def bernoulli_samples(theta, direct):
    if direct:
        t = rng.binomial(K, theta, (BATCH, 1))
    else:
        t = (rng.random((BATCH, K)) < theta).sum(axis=1, keepdims=True)
    grid = around(theta, np.sqrt(theta * (1 - theta) / K), 1)
    return lambda x: t * np.log(x) + (K - t) * np.log1p(-x), grid


def poisson_samples(theta, direct):
    terms = 1 if direct else K
    t = rng.poisson(theta * K / terms, (BATCH, terms)).sum(axis=1, keepdims=True)
    return lambda x: t * np.log(x) - K * x, around(theta, np.sqrt(theta / K))


def uniform_samples(theta, direct):
    if direct:
        largest = rng.beta(K, 1, BATCH)
        extremes = np.column_stack([largest, largest * rng.beta(1, K - 1, BATCH)])
        data = theta + (theta**2 - theta) * extremes
    else:
        data = rng.uniform(theta, theta**2, (BATCH, K))
    low = np.sqrt(data.max(axis=1, keepdims=True))
    high = np.minimum(data.min(axis=1, keepdims=True), low + 10 * theta / K)
    return lambda x: -K * np.log(x**2 - x), low + (high - low) * MIDPOINTS


def monte_carlo_limit(samples, points, direct):
    def log_posterior(theta):
        log_likelihood, grid = samples(theta, direct)
        total = np.exp(log_likelihood(grid) - log_likelihood(theta)).sum(axis=1)
        return -np.mean(np.log(total * (grid[..., 1] - grid[..., 0])))

    batches = range(REPLICATES // BATCH)
    logs = np.mean([[log_posterior(x) for x in points] for _ in batches], axis=0)
    return logs - logs[0]


def binomial(theta, k):
    return stats.binom(k, theta)


def limits():
    extremes = [
        lambda x, k: stats.beta(k, 1, loc=x, scale=x**2 - x),
        lambda x, k, largest: stats.beta(1, k - 1, loc=x, scale=largest - x),
    ]
    for name, statistic, samples, ends, digits in [
        ("Bernoulli", binomial, bernoulli_samples, (0.07, 0.9), 8),
        ("Poisson", lambda x, k: stats.poisson(k * x), poisson_samples, (0.3, 8), 8),
        ("Uniform(θ, θ²)", extremes, uniform_samples, (1.3, 6), 6),
        ("Uniform(θ, θ²)", extremes, uniform_samples, (1.3, 6), 8),
    ]:
        points = np.linspace(*ends, 20)
        ours = partial(rp.reference_limit, statistic, points, rtol=10**-digits)
        for direct, drawn in (False, "observations"), (True, "statistic"):
            yield race(
                f"Bernardo's limit on 20 points to 10⁻{'⁰¹²³⁴⁵⁶⁷⁸'[digits]}, {name}",
                lambda ours=ours: np.log(ours().density),
                f"Monte Carlo to 1%, drawing the {drawn}",
                partial(monte_carlo_limit, samples, points, direct),
                30,
                atol=0.03,
                repeats=3 if direct else 1,
            )


def measure(job):
    """Its time, and the most memory that it allocates beyond its input."""
    seconds = best_time(job, 1)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{duration(seconds)}, {peak / 1e6:.1f}\N{NO-BREAK SPACE}MB"


def normal_job(shape, **options):
    data = rng.normal(size=shape)
    return lambda: rp.normal_posterior(data, **options).prob_between(0, 1)


def location_scale_job(errors, n):
    data = errors.rvs(n, random_state=rng)
    return lambda: rp.location_scale_posterior(data, errors).interval(0.95)


def limit_job(count):
    return partial(rp.reference_limit, binomial, np.linspace(0.07, 0.9, count))


def coverage_job(replicates):
    errors = stats.logistic()
    return partial(rp.coverage, 5, 1, errors=errors, replicates=replicates, rng=rng)


def simulation_job(replicates):
    return partial(rp.simulate, lambda rng, size: rng.random(size), replicates, rng=rng)


GROWTH = [
    ("`normal_posterior`, n", 10**6, normal_job),
    ("`normal_posterior`, samples of 5", 10**5, lambda m: normal_job((m, 5))),
    (
        "`normal_posterior`, pairs that share σ",
        10**4,
        lambda k: normal_job((k, 2), shared_sigma=True),
    ),
    *(
        (f"`location_scale_posterior`, {name}, n", n, partial(location_scale_job, law))
        for name, law, n in [
            ("t₄", stats.t(4), 1000),
            ("uniform", stats.uniform(), 1000),
            ("Laplace", stats.laplace(), 1000),
            ("triangular", stats.triang(0.3), 100),
        ]
    ),
    ("`reference_limit`, points", 20, limit_job),
    ("`coverage`, exact, k", 100, lambda k: partial(rp.coverage, 2, k, k=k)),
    ("`coverage`, simulated, replicates", 5, coverage_job),
    ("`simulate`, replicates", 10**7, simulation_job),
]

if __name__ == "__main__":
    races = [*map(many_intervals, (2, 10, 100)), one_interval(), *probabilities()]
    print_table(RACE_HEADER, [*races, *limits()])
    print_table(
        ["Function, and what grows", "Size", "Time, memory", "At ten times the size"],
        [
            [name, f"{size:,}", measure(make(size)), measure(make(10 * size))]
            for name, size, make in GROWTH
        ],
    )
