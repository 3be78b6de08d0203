"""Priors from the Fisher information: Jeffreys's rule and ordered reference priors."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import sympy as sp
from sympy.polys.matrices import DomainMatrix

from .derivation import Derivation, Steps, derive
from .evaluation import value
from .information import as_numbers, information
from .kernels import combine, kernel, logarithm, tidy, untangled, varying
from .models import Likelihood, sampling_of
from .regions import Domains, Region, defining, draw
from .timelimit import TIMEOUT
from .validated import Sampling
from .verdicts import FailsError, ModelError, UndecidedError


def jeffreys(likelihood: Likelihood, *, timeout: float = TIMEOUT) -> Derivation:
    r"""Jeffreys's multivariate rule, :math:`\pi(\theta) \propto \sqrt{\det I(\theta)}`.

    For a normal's μ and σ this is 1/σ², not the 1/σ that Jeffreys preferred.

    Returns
    -------
    Derivation
        With the steps ``information`` and ``determinant``. It fails if the range of
        the data moves with θ, or if the information is singular. After ``timeout``
        seconds it is undecided.

    Examples
    --------
    >>> from refprior.symbolic import likelihoods
    >>> jeffreys(likelihoods.normal())
    Jeffreys's rule holds: density sigma**(-2)
    """
    model = sampling_of(likelihood)

    def work(steps: Steps) -> sp.Expr:
        steps["information"] = matrix = information(model)
        steps["determinant"] = determinant = _determinant(matrix, model.region)
        logs = logarithm(determinant, model.region) / 2
        density = kernel(logs, model.theta, model.region)
        _check(density, matrix, model, model.theta, lambda m: np.linalg.slogdet(m)[1])
        return density

    return derive("Jeffreys's rule", work, model.theta, model.symbols.outward, timeout)


def reference_prior(
    likelihood: Likelihood,
    order: Sequence[sp.Symbol] | None = None,
    *,
    timeout: float = TIMEOUT,
) -> Derivation:
    r"""The reference prior :math:`\prod_j f_j(\theta_j)` for ordered parameters.

    Let :math:`h_j` be the information about :math:`\theta_j` when the earlier
    parameters are known and the later ones are not. If each :math:`\sqrt{h_j}` is
    :math:`f_j(\theta_j)` times a function of the others, and the parameters range over
    a box, this is Berger and Bernardo's prior for a sequence of growing boxes.
    Otherwise the result is undecided.

    Parameters
    ----------
    likelihood : Likelihood
    order : sequence of Symbol
        Every parameter, the one of most interest first. Optional if there is only one.
    timeout : float
        Seconds after which the result is undecided.

    Returns
    -------
    Derivation
        With the steps ``information``, and ``partial`` for the :math:`h_j` in order.

    Examples
    --------
    >>> import sympy as sp
    >>> from refprior.symbolic import likelihoods
    >>> reference_prior(likelihoods.normal(), order=sp.symbols("mu sigma"))
    The reference prior holds: density 1/sigma
    """
    model = sampling_of(likelihood)
    theta, region = list(model.theta), model.region
    places = _places(theta, order)

    def work(steps: Steps) -> sp.Expr:
        try:
            steps["information"] = matrix = information(model)
        except FailsError as failure:  # Bernardo's limit may still exist.
            raise UndecidedError("{}", failure.reason) from None
        minors = [
            _determinant(matrix.extract(places[j:], places[j:]), region)
            for j in range(len(places))
        ]
        partial = [
            tidy(a / b, region) for a, b in zip(minors, [*minors[1:], 1], strict=True)
        ]
        steps["partial"] = sp.Tuple(*partial)
        if defining(*model.theta.values()).has(*theta):
            raise UndecidedError("the range of one parameter depends on another")
        factors = (
            _factor(h, theta[i], model) for h, i in zip(partial, places, strict=True)
        )
        density = sp.Mul(*factors)
        for j, place in enumerate(places):
            moving = {theta[place]: model.theta[theta[place]]}
            _check(
                density,
                matrix.extract(places[j:], places[j:]),
                model,
                moving,
                _log_partial,
            )
        return density

    outward = model.symbols.outward
    return derive("The reference prior", work, model.theta, outward, timeout)


def _places(theta: list[sp.Symbol], order: Sequence[sp.Symbol] | None) -> list[int]:
    """Where each parameter of the order stands in the likelihood."""
    names = [z.name for z in theta]
    if order is None and len(theta) == 1:
        order = theta
    given = [str(z) for z in order] if np.iterable(order) else [str(order)]
    if sorted(given) != sorted(names) or isinstance(order, set | frozenset):
        raise ModelError(f"order must list each of {', '.join(names)} once: {order!r}")
    return [names.index(name) for name in given]


def _determinant(matrix: sp.ImmutableMatrix, region: Region) -> sp.Expr:
    """Each distinct term stands in as a symbol, which keeps the elimination small."""
    corner = matrix[0, -1] if matrix.rows > 3 else 0
    # Where the entries share a term, as a multinomial's do, it is kept apart.
    rests = {entry: tidy(entry - corner, region) for entry in set(matrix)}
    names = {rest: sp.Dummy() for rest in sp.ordered({corner, *rests.values()} - {0})}
    rows = [
        [names.get(rests[entry], 0) + names.get(corner, 0) for entry in row]
        for row in matrix.tolist()
    ]
    symbolic = DomainMatrix.from_Matrix(sp.Matrix(rows))
    found = symbolic.domain.to_sympy(symbolic.det())
    determinant = tidy(
        untangled(found.xreplace({v: k for k, v in names.items()})), region
    )
    relative = determinant / sp.Mul(*matrix.diagonal())
    if determinant == 0 or region.equal(relative, sp.S.Zero):
        raise FailsError("the information is singular: the data do not identify θ")
    return determinant


def _factor(partial: sp.Expr, z: sp.Symbol, model: Sampling) -> sp.Expr:
    """The factor of √h that is a function of one parameter alone."""
    region, others = model.region, [y for y in model.theta if y != z]
    logs = combine(varying(logarithm(partial, region) / 2, [z], region))
    if region.variation(logs.diff(z), others):
        raise UndecidedError(
            "the information does not factorise: that about {} is not a function of "
            "it times a function of {}",
            z,
            others,
        )
    anywhere = {y: sp.Rational(str(region.points[0][y])) for y in others}
    return kernel(logs.xreplace(anywhere), [z], region)


def _log_partial(matrix: np.ndarray) -> float:
    return -np.log(np.linalg.inv(matrix)[0, 0])


def _check(
    density: sp.Expr,
    matrix: sp.ImmutableMatrix,
    model: Sampling,
    moving: Domains,
    log_square: Callable[[np.ndarray], float],
) -> None:
    """As some parameters move, the density must follow the matrix in floating point."""
    rng = random.Random(0)
    for here in model.region.points[:4]:
        there = draw(moving, here, rng, 2)
        change = log_square(as_numbers(matrix, there)) - log_square(
            as_numbers(matrix, here)
        )
        ratio = value(density, there) / value(density, here)
        if not abs(ratio / np.exp(change / 2) - 1) < 1e-6:
            raise UndecidedError("the density {} failed its numerical check", density)
