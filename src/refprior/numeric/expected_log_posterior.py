"""E[log p(θ | t) | θ], by quadrature over the statistic t."""

from typing import Any

import numpy as np

from .distributions import is_discrete, quantiles
from .flat_posterior import log_posterior
from .inputs import Floats
from .statistic import Statistic

ROWS = 2**16  # values of t treated at a time, to bound memory
STRETCH = 2.5  # beyond this normal score the nodes thin out
DEEPEST = 30  # SciPy's quantiles are not to be trusted in tails far below exp(−30)


@np.errstate(all="ignore")
def expected_log_posterior(
    model: Statistic, theta: Floats, sizes: Any, depth: float
) -> Floats:
    """The expectation and the rounding error in it, as an array of shape (k, 2, θ).

    The quadrature aims at an error of exp(−depth). Both are NaN where it fails.
    """
    thetas, ks = (grid.ravel() for grid in np.meshgrid(theta, sizes))
    case, weight = np.arange(thetas.size), np.ones(thetas.size)
    negligible = np.exp(-min(depth, DEEPEST))
    t: list[Floats] = []
    for _ in model.parts:
        law = model.law(thetas[case], ks[case], *t)
        invalid = np.isnan(np.broadcast_to(law.support()[0], case.shape))
        if invalid.any() and not t:
            raise ValueError(
                f"the model is not defined at theta={thetas[invalid][0]:g}"
            )
        values, shares = sampling_rule(law, depth)
        node, row = np.nonzero(weight * shares > negligible / 100)
        t = [x[row] for x in t]
        t.append(np.broadcast_to(values, (len(values), case.size))[node, row])
        case, weight = case[row], (weight * shares)[node, row]

    data = np.array([ks[case], *t], float)
    slack = negligible / 2 / (weight * np.bincount(case)[case])
    results = np.empty((2, case.size))
    for start in range(0, case.size, ROWS):
        rows = slice(start, start + ROWS)
        results[:, rows] = log_posterior(
            model, depth, slack[rows], thetas[case[rows]], data[:, rows]
        )
    # A rare t may round out of its support, or leave the posterior improper.
    kept = np.isfinite(results[0])
    total = np.bincount(case[kept], weight[kept], thetas.size)
    sums = [np.bincount(case[kept], (weight * x)[kept], thetas.size) for x in results]
    means = np.where(np.abs(total - 1) < 1e-7 + 10 * negligible, sums / total, np.nan)
    return means.reshape(2, -1, theta.size).swapaxes(0, 1)


def sampling_rule(law: Any, depth: float) -> tuple[Floats, Floats]:
    """Nodes and weights, along the first axis, for an expectation under the law."""
    reach = np.sqrt(2 * min(depth, DEEPEST))  # in standard deviations
    if is_discrete(law):
        # A smooth pmf is summed as well by every m-th term as by all of them.
        low, high = quantiles(law, np.array([-reach, reach]))
        steps = np.arange(round(1.1 * depth))[:, None]
        stride = np.maximum(np.ceil((high - low) / steps[-1]), 1)
        values = low + stride * steps
        return values, law.pmf(values) * stride
    # The trapezoidal rule in the normal score converges geometrically. A stretch puts
    # the nodes closer together where the weight is.
    end = np.arcsinh(reach / STRETCH)
    even = np.linspace(-end, end, round(1.1 * depth))
    scores = STRETCH * np.sinh(even)
    shares = np.exp(-(scores**2) / 2) * np.cosh(even)
    return quantiles(law, scores), (shares / shares.sum())[:, None]
