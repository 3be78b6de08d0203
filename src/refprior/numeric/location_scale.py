"""The posterior of any location-scale family, by nested quadrature."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .error_density import ErrorDensity
from .inputs import as_number, as_samples, require_finite
from .joint import Joint
from .posterior import Marginal, Posterior, binary_unit, degrees_of_freedom, refuse_ties
from .tables import Tables, marginals

MOST_OBSERVATIONS = 100_000
MOST_CROSSINGS = 10_000  # observations times kinks away from 0


def location_scale_posterior(data: ArrayLike, errors: Any, lam: float = 0) -> Posterior:
    r"""The posterior of x = μ + σz under dμ dσ/σ^(λ+1), where z has density f.

    .. math::

        p(\mu, \sigma \mid x) \propto
        \sigma^{-n-\lambda-1} \prod_{i=1}^n f\Big(\frac{x_i - \mu}{\sigma}\Big).

    Probabilities come from adaptive quadrature, and are good to 1e−8. The density f
    may have kinks, heavy tails or a bounded support.

    A small sample takes about 10⁵ evaluations of f, and hundredths of a second. Every
    kink that an observation can meet must be resolved, so 10,000 observations take
    seconds if f has a kink at 0, and over a minute if it has one elsewhere. These
    are refused:

    - more than 10,000 observations times kinks away from 0;
    - an f that takes over 0.2 ms a value, as ``levy_stable`` does;
    - an f with a peak so narrow that quadrature can miss it;
    - an f so rough that an integral needs over 200,000 + 1,000 n panels.

    If f is infinite anywhere but at 0, rounding may put 1e−8 out of reach.

    Parameters
    ----------
    data : array_like
        Up to 100,000 observations along the last axis. Leading axes are independent
        samples, which are integrated one after another.
    errors : continuous SciPy distribution
        The distribution of z, such as ``scipy.stats.t(4)``. It fixes what μ and σ
        mean: for ``scipy.stats.uniform()``, the lower end and the length.
    lam : float
        λ: 0 is the right Haar measure, and 1 the left.

    Returns
    -------
    Posterior
        The posterior of μ, with that of σ as its attribute ``sigma``.

    Raises
    ------
    ImproperPosteriorError
        If there are too few observations or too many ties for this λ and these tails.
    AccuracyError
        If the estimated error is above 1e−8.

    Examples
    --------
    >>> from scipy import stats
    >>> data = [4.1, 5.3, 5.6, 6.0, 9.2]
    >>> round(location_scale_posterior(data, stats.laplace()).prob_between(5, 6), 7)
    0.5752531
    >>> posterior = location_scale_posterior(data, stats.t(4))
    >>> [round(end, 3) for end in posterior.sigma.interval(0.95)]
    [0.595, 4.584]
    """
    samples, lam = as_samples(data), as_number(lam, "lam")
    require_finite(samples, "data")
    shape, n = samples.shape[:-1], samples.shape[-1]
    if n > MOST_OBSERVATIONS:
        raise ValueError(
            f"data has {n:,} observations: at most {MOST_OBSERVATIONS:,} fit"
        )
    degrees_of_freedom(n, 1, lam)
    samples = np.sort(samples)
    refuse_ties(samples[..., 0] == samples[..., -1])
    density = ErrorDensity(errors)
    if n * (kinks := np.count_nonzero(density.kinks)) > MOST_CROSSINGS:
        raise ValueError(
            f"data has {n:,} observations: at most {MOST_CROSSINGS // kinks:,} fit, "
            f"as the density of errors has {kinks} kink(s) away from 0"
        )

    # Every step is exact: an origin is subtracted only from values close to it.
    unit = binary_unit(samples, axis=-1)
    samples = samples / unit[..., None]
    origin = np.where(np.ptp(samples, axis=-1) < 0.5, samples[..., 0], 0)
    samples = samples - origin[..., None]
    scale = binary_unit(samples, axis=-1)
    joints = [
        Joint(row, density, lam) for row in (samples / scale[..., None]).reshape(-1, n)
    ]

    mus, sigmas = zip(*map(marginals, joints), strict=True)
    zero = np.zeros(shape)
    sigma = Marginal(Tables(sigmas, shape), unit, zero, zero, scale)
    return Posterior(Tables(mus, shape), unit, origin, zero, scale, sigma)
