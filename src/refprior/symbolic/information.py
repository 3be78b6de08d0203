"""Fisher information."""

import sympy as sp

from .derivation import Derivation, Steps, derive
from .equations import solutions
from .kernels import combine, kernel, logarithm, separate, tidy
from .models import Likelihood, Sampling
from .timelimit import TIMEOUT, within
from .verdicts import UndecidedError


def _information(model: Sampling) -> sp.ImmutableMatrix:
    region, theta = model.region, list(model.theta)
    terms = separate(logarithm(model.density, region), model.data, region)
    terms = {t: c for t, c in terms.items() if (t * c).has(*theta)}
    if any(t.has(*theta) for t in terms):
        raise UndecidedError("not yet")
    means = {t: sp.Dummy() for t in terms if t != 1}
    mean = combine({means.get(t, t): c for t, c in terms.items()})
    for found in solutions([mean.diff(z) for z in theta], list(means.values())):
        return sp.ImmutableMatrix(
            [
                [tidy(-mean.diff(y, z).xreplace(found), region) for y in theta]
                for z in theta
            ]
        )
    raise UndecidedError("not yet")


def fisher_information(
    likelihood: Likelihood, *, timeout: float = TIMEOUT
) -> sp.ImmutableMatrix:
    """The Fisher information matrix of one observation."""
    model = Likelihood.read(likelihood)
    return within(timeout, lambda: _information(model)).xreplace(model.symbols.outward)


def jeffreys(likelihood: Likelihood, *, timeout: float = TIMEOUT) -> Derivation:
    """Jeffreys's multivariate rule."""
    model = Likelihood.read(likelihood)

    def work(steps: Steps) -> sp.Expr:
        steps["information"] = information = _information(model)
        steps["determinant"] = determinant = tidy(information.det(), model.region)
        return kernel(
            logarithm(determinant, model.region) / 2, model.theta, model.region
        )

    return derive("Jeffreys's rule", work, model.theta, model.symbols.outward, timeout)
