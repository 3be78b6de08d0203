"""Σ log f(zᵢ) at many values of the parameters, in time that grows as log n.

Over a block of neighbouring observations log f is usually a polynomial, to rounding.
Its sum is then a weighted sum at a few nodes. Where it is not, as across a kink, the
block's halves are tried, and so on down to the observations themselves.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .chebyshev import Rule
from .inputs import Floats

RULE = Rule(13)
LEAF = 26  # this many observations are summed directly
BRANCHES = 2
BATCH = 2**15  # values of z at a time, roughly, so that they stay in the cache
TOLERANCE = 1e-10  # for the sum over a block


class LogLikelihood:
    """The log-likelihood of a sample, less its factor σ^(−n)."""

    def __init__(self, log_density: Callable[[Floats], Floats], sample: Floats) -> None:
        self.log_density = log_density
        values, counts = np.unique(sample, return_counts=True)
        self.levels = []  # the nodes and weights of each block, from the root down
        edges = np.array([0, values.size])
        while np.diff(edges).max() > LEAF:
            blocks = [condense(values[a:b], counts[a:b]) for a, b in pairwise(edges)]
            self.levels.append(np.stack(blocks, axis=1))
            edges = np.linspace(0, values.size, len(blocks) * BRANCHES + 1).astype(int)
        # Short leaves are padded with their last value, at no weight.
        index = edges[:-1, None] + np.arange(np.diff(edges).max())
        self.batch = BATCH // np.diff(edges).max()
        inside = np.minimum(index, edges[1:, None] - 1)
        self.levels.append(
            np.stack([values[inside], counts[inside] * (index == inside)])
        )

    def __call__(
        self, cut: Floats, step: Floats, sigma: Floats, shift: float = 0
    ) -> Floats:
        """Σ log f(shift + (xᵢ − m)/σ) at m = cut + step."""
        batches = (slice(i, i + self.batch) for i in range(0, cut.size, self.batch))
        return np.concatenate(
            [self.sum(cut[i], step[i], sigma[i], shift) for i in batches]
        )

    def sum(self, cut: Floats, step: Floats, sigma: Floats, shift: float) -> Floats:
        total = np.zeros(cut.size)
        case, block = np.arange(cut.size), np.zeros(cut.size, int)
        for level in self.levels:
            nodes, weights = level[:, block]
            z = (nodes - cut[case, None] - step[case, None]) / sigma[case, None]
            logs = self.log_density(z + shift)
            sums = np.fmax(np.einsum("ij,ij->i", logs, weights), -np.inf)
            if level is self.levels[-1]:
                break
            # A block's first and last nodes are observations.
            impossible = np.minimum(logs[:, 0], logs[:, -1]) == -np.inf
            error = RULE.roughness(logs) * weights.sum(axis=1)
            done = impossible | (error < TOLERANCE + 2e-15 * np.abs(sums))
            sums[impossible] = -np.inf
            total += np.bincount(case[done], sums[done], cut.size)
            case = np.repeat(case[~done], BRANCHES)
            block = (block[~done, None] * BRANCHES + np.arange(BRANCHES)).ravel()
        return total + np.bincount(case, sums, cut.size)


def condense(values: Floats, counts: NDArray[np.intp]) -> Floats:
    """Nodes and weights that sum any polynomial of low degree as the values would."""
    shares = (RULE.nodes + 1) / 2
    nodes = values[0] * (1 - shares) + values[-1] * shares
    places = 2 * (values - values[0]) / (values[-1] - values[0]) - 1
    return np.stack([nodes, RULE.to_values(places) @ counts])
