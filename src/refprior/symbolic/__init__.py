"""Priors derived exactly with SymPy, and checked numerically before they are given."""

from . import families, likelihoods
from .conjugacy import Update, conjugate_update
from .derivation import Derivation
from .groups import haar
from .information import fisher_information
from .methods import method1, method2, method3
from .models import Family, Likelihood
from .rules import jeffreys, reference_prior
from .verdicts import FailsError, UndecidedError

__all__ = [
    "Derivation",
    "FailsError",
    "Family",
    "Likelihood",
    "UndecidedError",
    "Update",
    "conjugate_update",
    "families",
    "fisher_information",
    "haar",
    "jeffreys",
    "likelihoods",
    "method1",
    "method2",
    "method3",
    "reference_prior",
]
