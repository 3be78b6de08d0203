"""Monte Carlo averages, with their standard errors."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import norm
from tqdm import tqdm

from .inputs import as_count, as_floats, require_finite

LONG = 1500  # batches from which a bar is shown even outside a terminal


@dataclass(frozen=True)
class Estimate:
    """A number and its standard error, which is 0 if the number is exact.

    Examples
    --------
    >>> Estimate(0.4987, 0.0016).standard_error
    0.0016
    """

    value: float
    standard_error: float


def simulate(
    draw: Callable[[np.random.Generator, int], ArrayLike],
    replicates: int,
    *,
    rng: np.random.Generator | int | None,
    batch: int = 2**16,
) -> Estimate:
    r"""The mean of :math:`N` draws, with its standard error :math:`s/\sqrt N`.

    The draws are made in batches, so memory does not grow with their number. A
    progress bar appears after a second in a terminal, and elsewhere only from
    1,500 batches (about 10⁸ replicates), so that the output of a notebook does not
    depend on the speed of the machine.

    Parameters
    ----------
    draw : callable
        ``draw(rng, size)`` returns ``size`` independent numbers or truth values.
    replicates : int
        How many to average.
    rng : numpy.random.Generator or int
        The source of randomness, or a seed for it.
    batch : int
        The largest ``size``. Lower it if one replicate needs much memory.

    Examples
    --------
    How often do two standard normal observations lie on either side of 0?

    >>> def brackets(rng, size):
    ...     return rng.normal(size=size) * rng.normal(size=size) < 0
    >>> estimate = simulate(brackets, 100_000, rng=1)
    >>> round(estimate.value, 2), round(estimate.standard_error, 4)
    (0.5, 0.0016)
    """
    replicates = as_count(replicates, "replicates", least=2)
    batch = as_count(batch, "batch", least=1)
    if rng is None or isinstance(rng, str | float):
        raise ValueError("a simulation needs rng: a seed or a numpy.random.Generator")
    generator = np.random.default_rng(rng)
    mean = root = 0.0  # the root of the sum of squares, which itself could overflow
    # To tqdm, None means hidden except in a terminal.
    hide = None if replicates < LONG * batch else False
    with tqdm(total=replicates, disable=hide, delay=1, leave=False) as bar:
        for done in range(0, replicates, batch):
            size = min(batch, replicates - done)
            values = as_floats(draw(generator, size), "the result of draw")
            if values.shape != (size,):
                raise ValueError(
                    f"draw(rng, {size}) must return {size} values, "
                    f"not an array of shape {values.shape}"
                )
            require_finite(values, "the result of draw")
            # Pool the batch with those before it, without subtracting large sums.
            shift = values.mean() - mean
            share = size / (done + size)
            mean += shift * share
            within = norm(values - values.mean())
            root = math.hypot(root, within, shift * math.sqrt(done * share))
            bar.update(size)
    return Estimate(float(mean), root / math.sqrt(replicates * (replicates - 1)))
