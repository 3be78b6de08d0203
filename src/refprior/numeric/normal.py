"""The posterior of normal data, in closed form."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_number, as_samples
from .normal_laws import InverseChi, Student
from .normal_summary import summarise
from .posterior import Marginal, Posterior, degrees_of_freedom, refuse_ties


def normal_posterior(
    data: ArrayLike, lam: float = 0, *, shared_sigma: bool = False
) -> Posterior:
    r"""The posterior of normal data under the prior dμ dσ/σ^(λ+1).

    .. math::

        \frac{\mu - \bar x}{\sqrt{S/(n\nu)}} \sim t_\nu, \qquad
        \frac{S}{\sigma^2} \sim \chi^2_\nu, \qquad \nu = k(n-1) + \lambda,

    where :math:`S` is the sum of squares about the means of :math:`k` groups of
    :math:`n` observations. Bernardo's section 2 has :math:`n = 2` and :math:`k = 1`.

    Parameters
    ----------
    data : array_like
        Observations along the last axis. Leading axes are independent samples.
    lam : float
        λ: 0 is the right Haar measure, and k the left.
    shared_sigma : bool
        If true, the last two axes are k groups by n observations. Each group has
        its own mean, and all have one σ.

    Returns
    -------
    Posterior
        The posterior of μ, with that of σ as its attribute ``sigma``.

    Raises
    ------
    ImproperPosteriorError
        If there is one observation, if all are tied, or if ν ≤ 0.

    Examples
    --------
    >>> round(normal_posterior([3, 7]).prob_between(3, 7), 4)
    0.5
    >>> round(normal_posterior([3, 7], lam=1).prob_between(3, 7), 4)
    0.7071
    >>> groups = normal_posterior([[3, 7], [10, 13]], shared_sigma=True)
    >>> groups.prob_between([3, 10], [7, 13]).round(4)
    array([0.6247, 0.5145])
    """
    samples = as_samples(data)
    if shared_sigma and samples.ndim < 2:
        raise ValueError("shared_sigma needs data with a row for each group")
    k, n = samples.shape[-2:] if shared_sigma else (1, samples.shape[-1])
    nu = degrees_of_freedom(n, k, as_number(lam, "lam"))

    unit, origin, offset, squares = summarise(samples.reshape(-1, k, n))
    means = samples.shape[:-1]
    sigmas = means[:-1] if shared_sigma else means
    root = np.sqrt(squares, out=squares).reshape(sigmas)
    refuse_ties(root == 0)
    unit = unit.reshape(sigmas)
    sigma = Marginal(InverseChi(nu), unit, 0.0, np.zeros(sigmas), root)
    if shared_sigma:
        unit, root = unit[..., None], root[..., None]
    origin, offset = origin.reshape(means), offset.reshape(means)
    return Posterior(Student(nu), unit, origin, offset, root / n**0.5, sigma)
