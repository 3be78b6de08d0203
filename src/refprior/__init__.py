"""Objective Bayesian priors, derived from the model.

The public names are listed in ``__init__.pyi`` and load on first use, so that the
numeric functions do not import SymPy, nor the symbolic ones SciPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
