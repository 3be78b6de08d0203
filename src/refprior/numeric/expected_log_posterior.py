"""E[log p(θ | t) | θ] for a sufficient statistic t, by two nested quadratures."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special
from scipy.optimize import elementwise

from .distributions import is_discrete, quantiles, require_distribution
from .inputs import Floats

FALL = 24  # the posterior is followed until its logarithm is this far below that at θ
NEGLIGIBLE = 1e-13  # values of t with less weight than this are left out
PROBES = (3e-8, 7e-8, 1e-7)  # steps that show rounding, as shares of the range
ROWS = 2**13  # values of t treated at a time, to bound memory


class Statistic:
    """The distribution of t, as one conditional distribution for each component."""

    def __init__(self, parts: Any) -> None:
        self.parts = list(parts) if isinstance(parts, list | tuple) else [parts]
        if len(self.parts) not in (1, 2) or not all(map(callable, self.parts)):
            raise ValueError(
                "statistic must be a function of (theta, k) that returns a SciPy "
                "distribution, or a pair of such functions"
            )

    def factors(self, theta: Floats, k: Floats, t: Any) -> Iterator[tuple[Any, Floats]]:
        for i, part in enumerate(self.parts):
            yield part(theta, k, *t[:i]), t[i]

    def log_likelihood(self, theta: Floats, k: Floats, *t: Floats) -> Floats:
        """log p(t | θ), which is −∞ where SciPy finds θ out of range."""
        total = sum(
            law.logpmf(x) if is_discrete(law) else law.logpdf(x)
            for law, x in self.factors(theta, k, t)
        )
        return np.where(np.isnan(total), -np.inf, total)

    def margin(self, theta: Floats, k: Floats, *t: Floats) -> Floats:
        """How far t lies inside its support: negative if θ rules it out."""
        gaps = []
        for law, x in self.factors(theta, k, t):
            low, high = law.support()
            gaps.append(np.minimum(x - low, high - x))
        return np.fmin.reduce(gaps)


@np.errstate(all="ignore")
def expected_log_posterior(
    model: Statistic, theta: Floats, sizes: Any, fineness: float
) -> Floats:
    """The expectation and the rounding error in it, as an array of shape (k, 2, θ).

    Both are NaN where quadrature fails.
    """
    thetas, ks = (grid.ravel() for grid in np.meshgrid(theta, sizes))
    case, weight = np.arange(thetas.size), np.ones(thetas.size)
    t: list[Floats] = []
    for part in model.parts:
        law = part(thetas[case], ks[case], *t)
        require_distribution(law, "the result of statistic")
        invalid = np.isnan(np.broadcast_to(law.support()[0], case.shape))
        if invalid.any() and not t:
            raise ValueError(
                f"the model is not defined at theta={thetas[invalid][0]:g}"
            )
        values, shares = sampling_rule(law, fineness)
        node, row = np.nonzero(weight * shares > NEGLIGIBLE)
        t = [x[row] for x in t]
        t.append(np.broadcast_to(values, (len(values), case.size))[node, row])
        case, weight = case[row], (weight * shares)[node, row]

    columns = [thetas[case], ks[case], *t]
    results = np.empty((2, case.size))
    for start in range(0, case.size, ROWS):
        rows = slice(start, start + ROWS)
        results[:, rows] = log_posterior(model, fineness, *(x[rows] for x in columns))
    # Rounding can put the outermost values of t outside their support.
    kept = np.isfinite(results[0])
    total = np.bincount(case[kept], weight[kept], thetas.size)
    sums = [np.bincount(case[kept], (weight * x)[kept], thetas.size) for x in results]
    means = np.where(np.abs(total - 1) < 1e-7, sums / total, np.nan)
    return means.reshape(2, -1, theta.size).swapaxes(0, 1)


def sampling_rule(law: Any, fineness: float) -> tuple[Floats, Floats]:
    """Nodes and weights, along the first axis, for an expectation under the law."""
    if is_discrete(law):
        # A smooth pmf is summed as well by every m-th term as by all of them.
        low, high = quantiles(law, np.array([-7.3, 7.3]))
        steps = np.arange(round(28 * fineness))[:, None]
        stride = np.maximum(np.ceil((high - low) / steps[-1]), 1)
        values = low + stride * steps
        return values, law.pmf(values) * stride
    # The trapezoidal rule in the normal score converges geometrically.
    scores, step = np.linspace(-6.6, 6.6, round(22 * fineness), retstep=True)
    shares = np.exp(-(scores**2) / 2) * step / np.sqrt(2 * np.pi)
    return quantiles(law, scores), shares[:, None]


def log_posterior(
    model: Statistic, fineness: float, theta: Floats, *data: Floats
) -> tuple[Floats, Floats]:
    """log p(θ | t) under a flat prior, and its rounding error. The data are k and t."""
    at_theta = model.log_likelihood(theta, *data)
    low, high = posterior_range(model, at_theta - FALL, theta, *data)
    nodes, weights = special.roots_legendre(round(32 * fineness))
    grid = low + (high - low) * (nodes[:, None] + 1) / 2
    # Over so short a step, a second difference is nothing but rounding.
    steps = np.outer(PROBES, high - low)
    points = np.concatenate([theta - steps, theta + steps, grid])
    logs = model.log_likelihood(points, *data) - at_theta
    before, after, logs = np.split(logs, [len(steps), 2 * len(steps)])
    noise = np.nan_to_num(np.abs(before + after).max(axis=0) / 2, posinf=0)
    return -np.log(weights @ np.exp(logs) * (high - low) / 2), noise


def posterior_range(
    model: Statistic, floor: Floats, theta: Floats, *data: Floats
) -> Floats:
    """Where, on each side of θ, the log-likelihood sinks below the floor or ends."""
    sign = np.array([-1.0, 1.0])
    inner, outer = np.zeros((2, theta.size)), np.full((2, theta.size), np.inf)
    trial = inner + 8 * np.where(theta == 0, 1, np.abs(theta)) / np.sqrt(data[0])
    impossible = np.zeros(inner.shape, bool)
    side, row = np.nonzero(inner + np.isfinite(floor))
    for _ in range(64):
        if not row.size:
            break
        step = trial[side, row]
        point = theta[row] + sign[side] * step
        level = model.log_likelihood(point, *(x[row] for x in data))
        inside = level > floor[row]
        inner[side[inside], row[inside]] = step[inside]
        outer[side[~inside], row[~inside]] = step[~inside]
        impossible[side[~inside], row[~inside]] = np.isinf(level[~inside])
        trial = np.where(np.isinf(outer), 4 * inner, (inner + outer) / 2)
        trial = np.where(inner == 0, outer / 4, trial)
        side, row = np.nonzero((outer - inner > inner.mean(0) / 8) & np.isfinite(floor))
    # A rare t may leave the posterior improper, and is dropped. Not so every t.
    if np.isinf(outer).any(axis=0).all():
        raise ValueError(
            "the statistic does not locate theta: its distribution must change with it"
        )

    ends = theta + sign[:, None] * outer
    # Where the support moves with θ the posterior stops short, and that must be exact.
    side, row = np.nonzero(impossible)
    if row.size:
        bracket = np.sort(
            [theta[row] + sign[side] * inner[side, row], ends[side, row]], 0
        )
        edge = elementwise.find_root(
            model.margin, tuple(bracket), args=tuple(x[row] for x in data)
        )
        ends[side, row] = np.where(edge.success, edge.x, ends[side, row])
    return ends
