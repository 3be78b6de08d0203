"""Posteriors, coverage and Bernardo's limit, computed with NumPy and SciPy."""

from .interval_coverage import coverage
from .limit import Limit, reference_limit
from .location_scale import location_scale_posterior
from .normal import normal_posterior
from .posterior import Marginal, Posterior
from .simulation import Estimate, simulate

__all__ = [
    "Estimate",
    "Limit",
    "Marginal",
    "Posterior",
    "coverage",
    "location_scale_posterior",
    "normal_posterior",
    "reference_limit",
    "simulate",
]
