"""How often a posterior interval contains the parameter, in repeated sampling."""

from typing import Any

import numpy as np

from .distributions import quantiles, require_continuous
from .inputs import as_count, as_level, as_number
from .location_scale import location_scale_posterior
from .normal_laws import Student
from .posterior import degrees_of_freedom
from .simulation import Estimate, simulate


def coverage(
    n: int,
    lam: float = 0,
    *,
    level: float = 0.95,
    k: int = 1,
    errors: Any = None,
    replicates: int = 200,
    rng: np.random.Generator | int | None = None,
) -> Estimate:
    r"""How often the equal-tailed interval for μ contains it, under dμ dσ/σ^(λ+1).

    For normal errors, with :math:`\nu_0 = k(n-1)`, the coverage is exactly

    .. math::

        I_x(1/2, \nu_0/2), \qquad \text{where} \quad
        I_x(1/2, (\nu_0 + \lambda)/2) = \text{level}

    and :math:`I` is the regularised incomplete beta function. For other errors it
    equals the level if λ = 0, and is otherwise simulated, at the cost of two calls of
    `location_scale_posterior` a replicate. It never depends on the true μ and σ.

    Parameters
    ----------
    n : int
        The number of observations of each mean.
    lam : float
        λ: 0 is the right Haar measure, and k the left.
    level : float
        The posterior probability of the interval.
    k : int
        The number of normal means that share σ.
    errors : continuous SciPy distribution, optional
        The distribution of (x − μ)/σ, if it is not normal.
    replicates, rng
        The size of the simulation and its seed or generator, if one is needed.

    Returns
    -------
    Estimate
        Its standard error is 0 if the value is exact.

    Examples
    --------
    >>> round(coverage(2, lam=1).value, 4)
    0.7978
    >>> round(coverage(2, lam=100, k=100).value, 4)
    0.8337
    """
    n, k = as_count(n, "n", least=1), as_count(k, "k", least=1)
    lam, level = as_number(lam, "lam"), as_level(level)
    nu = degrees_of_freedom(n, k, lam)
    if errors is None:
        with np.errstate(over="ignore"):
            _, end = Student(nu).interval(level)
            inside, _ = Student(k * (n - 1)).split(np.array(end))
        return Estimate(float(inside), 0.0)
    if k > 1:
        raise ValueError("k means that share a σ need normal errors: leave errors out")
    require_continuous(errors)
    if lam == 0:
        return Estimate(level, 0.0)

    def conditional_coverage(generator: np.random.Generator, _: int) -> list[float]:
        # Among samples of the same shape, coverage is the right Haar probability.
        # Averaging that is far more precise than counting hits.
        sample = quantiles(errors, np.sort(generator.normal(size=n))).ravel()
        ends = location_scale_posterior(sample, errors, lam).interval(level)
        return [location_scale_posterior(sample, errors).prob_between(*ends)]

    return simulate(conditional_coverage, replicates, rng=rng, batch=1)
