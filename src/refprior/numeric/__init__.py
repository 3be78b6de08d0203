"""Posteriors, coverage and Bernardo's limit, computed with NumPy and SciPy."""

from .limit import Limit, reference_limit
from .normal import normal_posterior
from .posterior import Marginal, Posterior
from .simulation import Estimate, simulate

__all__ = [
    "Estimate",
    "Limit",
    "Marginal",
    "Posterior",
    "normal_posterior",
    "reference_limit",
    "simulate",
]
