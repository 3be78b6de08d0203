"""The means and sums of squares of samples, at any magnitude."""

from itertools import product
from typing import Any

import numpy as np

from .inputs import Floats, require_finite
from .posterior import binary_unit

BLOCK = 2**15  # values summarised at a time, so that they stay in the cache
SAFE = 1e-200, 1e200  # sums of squares that are far from underflow and overflow


def summarise(samples: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Unit, first values, means less those, and S, of a (samples, k, n) array."""
    unit = np.broadcast_to(1.0, len(samples))
    origin = samples[..., 0].copy()
    offset, squares = moments(samples)
    # Squares that overflow, underflow or are NaN are rare: only those pay for care.
    safe = (squares > SAFE[0]) & (squares < SAFE[1])
    if not safe.all():
        redo = ~safe
        require_finite(samples[redo], "data")
        unit = unit.copy()
        unit[redo] = binary_unit(samples[redo], axis=(1, 2))
        scaled = samples[redo] / unit[redo, None, None]
        origin[redo] = scaled[..., 0]
        offset[redo], squares[redo] = moments(scaled)
    return unit, origin, offset, squares


@np.errstate(over="ignore", invalid="ignore")
def moments(samples: Floats) -> tuple[Floats, Floats]:
    """Each group's mean less its first value, and each sample's sum of squares."""
    count, k, n = samples.shape
    offset, squares = np.zeros((count, k)), np.zeros(count)
    step = BLOCK // (k * n) + 1
    order: Any = "F" if n < 16 else "C"  # NumPy is fast along a long axis
    for start, done in product(range(0, count, step), range(0, n, BLOCK)):
        rows = slice(start, start + step)
        block = samples[rows, :, done : done + BLOCK]
        block = np.subtract(block, samples[rows, :, :1], order=order)
        size = block.shape[-1]
        means = np.einsum("ikn->ik", block) / size
        block -= means[..., None]
        squares[rows] += np.einsum("ikn,ikn->i", block, block)
        if done:  # Pool this part of a long sample with those before it.
            means -= offset[rows]
            squares[rows] += (means**2).sum(axis=1) * done * size / (done + size)
            means *= size / (done + size)
        offset[rows] += means
    return offset, squares
