"""log p(θ | t) under a flat prior, for many values of θ and t at once.

Throughout, ``data`` has a column for each problem, and the rows k and t.
"""

import numpy as np
from scipy import special

from .chebyshev import Rule
from .inputs import Floats
from .statistic import Statistic

RULE = Rule(7, nudge=0.02)  # rounding may put the very ends outside the support
PROBES = (3e-8, 7e-8, 1e-7)  # steps that show rounding, as shares of the range
EPSILON = np.finfo(float).eps
SECANT_STEPS = 12
SEARCH_STEPS = 64


def log_posterior(
    model: Statistic, depth: float, slack: Floats, theta: Floats, data: Floats
) -> tuple[Floats, Floats]:
    """Its value, from quadrature to about exp(−depth), and its other errors.

    A polynomial stands in for each log-likelihood that it fits to within the slack.
    """
    at_theta = model.log_likelihood(theta, *data)
    below, above = extent(model, at_theta - depth, theta, data)
    middle, half = (above - below) / 2, (above + below) / 2
    nodes, weights = special.roots_legendre(round(1.4 * depth))

    grid = theta + (middle + half * RULE.nodes[:, None])
    sketch = (model.log_likelihood(grid, *data) - at_theta).T
    logs, noise = sketch @ RULE.to_values(nodes), RULE.roughness(sketch)
    (rough,) = np.nonzero(~(noise < slack))
    if rough.size:
        steps = np.outer(PROBES, half[rough])
        steps = np.vstack([-steps, steps, middle[rough] + np.outer(nodes, half[rough])])
        found = model.log_likelihood(theta[rough] + steps, *data[:, rough])
        before, after, exact = np.split(
            found - at_theta[rough], [len(PROBES), 2 * len(PROBES)]
        )
        # Over so short a step, a second difference is nothing but rounding.
        noise[rough] = np.nan_to_num(np.abs(before + after).max(axis=0) / 2, posinf=0)
        logs[rough] = exact.T
    # However exact the model, θ itself is only a float.
    noise += EPSILON * np.abs(theta) / half
    return -np.log(np.exp(logs) @ weights * half), noise


def extent(model: Statistic, floor: Floats, theta: Floats, data: Floats) -> Floats:
    """How far below and above θ the log-likelihood stays over the floor."""
    count, problems = theta.size, np.isfinite(floor)
    sign = np.repeat([-1, 1], count)
    theta, floor, data = np.tile(theta, 2), np.tile(floor, 2), np.tile(data, 2)
    inner, outer = np.zeros_like(theta), to_edge(model, theta, sign, data)
    guess = 8 * np.where(theta == 0, 1, np.abs(theta)) / np.sqrt(data[0])
    (row,) = np.nonzero(np.tile(problems, 2))
    step = np.minimum(guess, 0.99 * outer)[row]
    for _ in range(SEARCH_STEPS):
        if not row.size:
            break
        level = model.log_likelihood(theta[row] + sign[row] * step, *data[:, row])
        inside = level > floor[row]
        inner[row[inside]], outer[row[~inside]] = step[inside], step[~inside]
        row = row[outer[row] - inner[row] > (inner[row] + inner[row - count]) / 8]
        step = np.minimum(4 * inner[row], (inner[row] + outer[row]) / 2)
        step = np.where(inner[row] == 0, outer[row] / 3, step)
    return outer.reshape(2, count)


def to_edge(model: Statistic, theta: Floats, sign: Floats, data: Floats) -> Floats:
    """How far θ can move in this direction before it rules t out, if it ever does.

    The posterior stops short there, so the distance must be exact. Over a posterior's
    width the margins are almost linear, and a few secants from θ find their root.
    """
    start = model.margins(theta, *data)
    edge, row = np.full(theta.size, np.inf), np.arange(theta.size)
    step = np.maximum(np.abs(theta), 1) / data[0]
    for _ in range(SECANT_STEPS):
        fall = start - model.margins(theta + sign * step, *data)
        root = step * np.where(fall > 0, start / fall, np.inf).min(axis=0)
        settled = np.abs(root - step) <= 1e-9 * step + 8 * EPSILON * np.abs(theta)
        edge[row[settled]] = root[settled]
        # A step out of the model's range gives NaN, and is shortened.
        undefined = (np.isnan(fall) & np.isfinite(start)).any(axis=0)
        step = np.where(undefined, step / 256, root)
        going = ~settled & (step < np.inf)
        if not going.any():
            break
        row, theta, sign, step = row[going], theta[going], sign[going], step[going]
        start, data = start.compress(going, -1), data.compress(going, -1)
    return edge
