"""What differs between SciPy's two kinds of distribution, such as norm and Normal."""

from typing import Any

import numpy as np
from scipy import special

from .inputs import Floats


def require_distribution(candidate: Any, name: str) -> None:
    """Refuse anything that is not a univariate SciPy distribution."""
    if not (hasattr(candidate, "support") and hasattr(candidate, "median")):
        raise ValueError(f"{name} must be a SciPy distribution, not {candidate!r}")


def require_continuous(errors: Any) -> None:
    """Refuse anything that is not one fully specified continuous distribution."""
    require_distribution(errors, "errors")
    try:
        support = np.array(errors.support(), float)
    except TypeError as error:
        raise ValueError(
            "errors needs its parameters, as in scipy.stats.t(4)"
        ) from error
    if support.shape != (2,) or np.isnan(support).any():
        raise ValueError("errors must be one distribution, with valid parameters")
    if is_discrete(errors):
        raise ValueError("errors must be a continuous distribution, not a discrete one")


def is_discrete(distribution: Any) -> bool:
    """Whether it has atoms. The newer kind has both methods, and an infinite pdf."""
    if not (hasattr(distribution, "pmf") and hasattr(distribution, "pdf")):
        return hasattr(distribution, "pmf")
    # The pdf is asked first: the pmf of a transformed distribution never returns.
    median = distribution.median()
    return bool(
        np.isinf(distribution.pdf(median)).any() and distribution.pmf(median).any()
    )


def quantiles(distribution: Any, scores: Floats) -> Floats:
    """The quantiles at Φ(scores), each found from its own tail. Scores ascend."""
    older = hasattr(distribution, "ppf")
    lower = distribution.ppf if older else distribution.icdf
    upper = distribution.isf if older else distribution.iccdf
    tails, below = special.ndtr(-np.abs(scores)), scores < 0
    return np.concatenate([lower(tails[below, None]), upper(tails[~below, None])])
