"""Whether a location-scale posterior has finite mass, from the powers in f."""

import numpy as np

from ..errors import ImproperPosteriorError
from .error_density import ErrorDensity
from .inputs import Floats


@np.errstate(all="ignore")
def check_propriety(sample: Floats, errors: ErrorDensity, lam: float) -> Floats:
    """Raise if the posterior is improper. Return where the density of μ is infinite."""
    values, ties = np.unique(sample, return_counts=True)
    n = sample.size

    # With μ at one value and σ → 0, its ties each give a factor 1/σ and the other
    # observations σ^α, so the mass below σ goes as σ^exponent.
    exponent = 1 - ties - lam
    for side, others in enumerate([ties.cumsum() - ties, n - ties.cumsum()]):
        exponent = exponent + np.where(others > 0, others * errors.tail_index(side), 0)
    if exponent.min() < 1e-8:
        worst = ties[exponent.argmin()]
        cause = (
            f"{worst} ties in {n} observations" if worst > 1 else f"{n} observations"
        )
        raise ImproperPosteriorError(
            "the posterior is improper at σ = 0: the tails of errors are too heavy "
            f"for {cause} at lam={lam:g}"
        )
    infinite = exponent < 1 + 1e-8

    for point in (*errors.ends, *errors.kinks):
        order = errors.pole_order(point)
        # Only an extreme observation can reach an end of the support.
        reach = {errors.low: slice(1), errors.high: slice(-1, None)}.get(
            point, slice(None)
        )
        if ties[reach].max() * order >= 1:
            raise ImproperPosteriorError(
                f"the posterior is improper: {ties[reach].max()} tied observations "
                f"can sit where the density of errors is infinite, at {point:g}"
            )
        if n * (1 - order) + lam < 1e-8:
            raise ImproperPosteriorError(
                f"the posterior is improper at large σ: the density of errors is "
                f"infinite at {point:g}, so lam must be above {-n * (1 - order):g}"
            )
        infinite[reach] |= order > 0 and point == 0
    return values[infinite]
