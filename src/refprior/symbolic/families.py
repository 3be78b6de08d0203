"""The families of priors in the 1990 paper, and the normal-inverse-gamma.

Their symbols carry no assumptions, so ``sympy.symbols("theta a s")`` names them.

>>> normal()
Family(exp(-(theta - a)**2/(2*s**2)))
"""

from typing import Any

import sympy as sp

from .declarations import simplex
from .models import Family

_theta, _a, _s = sp.symbols("theta a s")
_LINE, _POSITIVE, _UNIT = (-sp.oo, sp.oo), (0, sp.oo), (0, 1)


def normal() -> Family:
    """The normal with mean a and standard deviation s."""
    return Family(
        sp.exp(-((_theta - _a) ** 2) / (2 * _s**2)),
        theta={_theta: _LINE},
        centre={_a: _LINE},
        dispersion={_s: _POSITIVE},
    )


def _beta(total: sp.Expr, **scale: Any) -> Family:
    density = _theta ** (_a * total - 1) * (1 - _theta) ** ((1 - _a) * total - 1)
    return Family(density, theta={_theta: _UNIT}, centre={_a: _UNIT}, **scale)


def beta_by_variance() -> Family:
    """Beta(p, q) with mean a and variance s: section 5's first parametrisation."""
    return _beta(_a * (1 - _a) / _s - 1, dispersion={_s: (0, _a * (1 - _a))})


def beta_by_precision() -> Family:
    """Beta(p, q) with mean a and s = p + q: section 5's second parametrisation."""
    return _beta(_s, precision={_s: _POSITIVE})


def beta_by_dispersion() -> Family:
    """Beta(p, q) with mean a and s = 1/(p + q): section 5's third parametrisation."""
    return _beta(1 / _s, dispersion={_s: _POSITIVE})


def _gamma(rate: sp.Expr, **scale: Any) -> Family:
    density = _theta ** (_a * rate - 1) * sp.exp(-rate * _theta)
    return Family(density, theta={_theta: _POSITIVE}, centre={_a: _POSITIVE}, **scale)


def gamma_by_variance() -> Family:
    """The gamma with mean a and variance s."""
    return _gamma(_a / _s, dispersion={_s: _POSITIVE})


def gamma_by_rate() -> Family:
    """The gamma with mean a and rate s."""
    return _gamma(_s, precision={_s: _POSITIVE})


def dirichlet(k: int) -> Family:
    """The Dirichlet on ``theta_1`` to ``theta_k``, so with k + 1 cells.

    The means are ``a_1`` to ``a_k``, and s is the sum of the usual parameters.
    """
    theta, centre = simplex("theta", k), simplex("a", k)
    cells = zip([*theta, 1 - sum(theta)], [*centre, 1 - sum(centre)], strict=True)
    return Family(
        sp.Mul(*(cell ** (mean * _s - 1) for cell, mean in cells)),
        theta=theta,
        centre=centre,
        precision={_s: _POSITIVE},
    )


def normal_inverse_gamma(c: Any = 0, *, centre: str = "moments") -> Family:
    r"""The conjugate family for a normal's ``mu`` and ``sigma``.

    .. math:: \pi(\mu, \sigma) \propto \sigma^{-s-c-2}
        \exp\{-s [v + (\mu - m)^2] / 2\sigma^2\}

    Parameters
    ----------
    c : number or Symbol
        Sets what v means: :math:`1 / E[\sigma^{-2}]` for 0, :math:`E[\sigma^2]` for 2.
    centre : {"moments", "variance"}
        Whether the centre is ``(m, q)``, with :math:`q = m^2 + v`, or ``(m, v)``.
    """
    mu, sigma, m, q, v = sp.symbols("mu sigma m q v")
    if centre not in ("moments", "variance"):
        raise ValueError(f'centre must be "moments" or "variance": {centre!r}')
    second, v = (
        ({q: (m**2, sp.oo)}, q - m**2) if centre == "moments" else ({v: _POSITIVE}, v)
    )
    return Family(
        sigma ** (-_s - c - 2) * sp.exp(-_s * (v + (mu - m) ** 2) / (2 * sigma**2)),
        theta={mu: _LINE, sigma: _POSITIVE},
        centre={m: _LINE} | second,
        precision={_s: _POSITIVE},
    )
