"""The likelihoods of the two papers, each for one observation.

Their symbols carry no assumptions, so ``sympy.symbols("theta x")`` names them.

>>> bernoulli()
Likelihood(theta**x*(1 - theta)**(1 - x))
"""

import sympy as sp

from .declarations import simplex
from .models import Likelihood

_theta, _mu, _sigma, _x = sp.symbols("theta mu sigma x")
_LINE = (-sp.oo, sp.oo)


def _normal(mean: sp.Symbol, theta: dict) -> Likelihood:
    density = sp.exp(-((_x - mean) ** 2) / (2 * _sigma**2)) / (
        sp.sqrt(2 * sp.pi) * _sigma
    )
    return Likelihood(density, theta=theta, data={_x: _LINE})


def normal_mean() -> Likelihood:
    """The normal with mean ``theta`` and a known standard deviation ``sigma``."""
    return _normal(_theta, {_theta: _LINE})


def normal() -> Likelihood:
    """The normal with mean ``mu`` and standard deviation ``sigma``, both unknown."""
    return _normal(_mu, {_mu: _LINE, _sigma: (0, sp.oo)})


def bernoulli() -> Likelihood:
    """One trial, which succeeds (x = 1) with probability ``theta``."""
    return Likelihood(
        _theta**_x * (1 - _theta) ** (1 - _x),
        theta={_theta: (0, 1)},
        data={_x: sp.FiniteSet(0, 1)},
    )


def poisson() -> Likelihood:
    """A count with mean ``theta``."""
    return Likelihood(
        _theta**_x * sp.exp(-_theta) / sp.factorial(_x),
        theta={_theta: (0, sp.oo)},
        data={_x: sp.Naturals0},
    )


def multinomial(k: int) -> Likelihood:
    """One trial with k + 1 cells. ``x_i`` is 1, with probability ``theta_i``, if it
    falls in cell i, and every ``x_i`` is 0 if it falls in the last."""
    theta, data = simplex("theta", k), simplex("x", k)
    cells = zip([*theta, 1 - sum(theta)], [*data, 1 - sum(data)], strict=True)
    return Likelihood(
        sp.Mul(*(cell**count for cell, count in cells)),
        theta=theta,
        data={x: sp.FiniteSet(*ends) for x, ends in data.items()},
    )
