"""The Fisher information matrix, derived exactly and then checked by quadrature."""

from itertools import combinations_with_replacement

import numpy as np
import sympy as sp

from .equations import solutions
from .evaluation import Point, value
from .integrals import averages
from .kernels import combine, derivative, factored, separate, tidy, untangled
from .models import Likelihood, sampling_of
from .quadrature import Quadrature
from .regions import is_table, outcomes
from .timelimit import TIMEOUT, within
from .validated import Sampling
from .verdicts import FailsError, UndecidedError

Pairs = list[tuple[sp.Symbol, sp.Symbol]]


def fisher_information(
    likelihood: Likelihood, *, timeout: float = TIMEOUT
) -> sp.ImmutableMatrix:
    r"""The matrix :math:`I_{ij} = E[\partial_i \log f \; \partial_j \log f]`.

    It is for one observation, with rows in the order of the likelihood's ``theta``.
    A coefficient with no closed form is given as a decimal.

    Raises
    ------
    FailsError
        If the range of the data moves with θ.
    UndecidedError
        If no formula is found and confirmed within ``timeout`` seconds.

    Examples
    --------
    >>> from refprior.symbolic import likelihoods
    >>> fisher_information(likelihoods.poisson())
    Matrix([[1/theta]])
    """
    model = sampling_of(likelihood)
    return within(timeout, lambda: information(model)).xreplace(model.symbols.outward)


@sp.cacheit
def information(model: Sampling) -> sp.ImmutableMatrix:
    """The information, in the library's own symbols."""
    for x, domain in model.data.items():
        for end in domain:
            if end.has(*model.theta):
                raise FailsError(
                    "the support moves with the parameter ({} reaches {}), so Fisher "
                    "information has no meaning",
                    x,
                    end,
                )
    pairs = list(combinations_with_replacement(model.theta, 2))
    entries = _entries(model, pairs)
    forms = {
        e: tidy(e.evalf(9) if e.has(sp.Float) else untangled(e), model.region)
        for e in set(entries)
    }
    found = {frozenset(p): forms[e] for p, e in zip(pairs, entries, strict=True)}
    matrix = sp.ImmutableMatrix(
        [[found[frozenset((y, z))] for y in model.theta] for z in model.theta]
    )
    _check(matrix, model)
    return matrix


def _entries(model: Sampling, pairs: Pairs) -> list[sp.Expr]:
    """The entries, by the cheapest route that applies."""
    if not is_table(model.data):
        return _from_mean_score(model, pairs) or _from_integrals(model, pairs)
    if len(model.theta) > 1:  # Solving for many means costs more than listing cells.
        return _from_table(model, pairs)
    return _from_mean_score(model, pairs) or _from_table(model, pairs)


def _from_table(model: Sampling, pairs: Pairs) -> list[sp.Expr]:
    """Σ ∂p ∂p / p over the outcomes."""
    cells = [model.density.xreplace(row) for row in outcomes(model.data)]
    total = tidy(sp.Add(*cells), model.region)
    slopes = {
        z: {i: derivative(p, z) for i, p in enumerate(cells) if p.has(z)}
        for z in model.theta
    }
    return [
        sp.Add(
            *(
                slopes[y][i] * slopes[z][i] / cells[i]
                for i in slopes[y].keys() & slopes[z]
            )
        )
        / total
        for y, z in pairs
    ]


def _from_mean_score(model: Sampling, pairs: Pairs) -> list[sp.Expr] | None:
    """In an exponential family, E[score] = 0 gives the means that the Hessian needs."""
    terms = separate(model.log_density, model.data, model.region)
    if any(term.has(*model.theta) for term in terms):
        return None
    varying = [t for t in sp.ordered(terms) if t != 1 and terms[t].has(*model.theta)]
    means = {term: sp.Dummy() for term in varying}
    expected = combine({means.get(t, t): terms.get(t, 0) for t in [sp.S.One, *varying]})
    scores = {z: derivative(expected, z) for z in model.theta}
    found = next(solutions(list(scores.values()), list(means.values())))
    entries = [factored(-derivative(scores[y], z).xreplace(found)) for y, z in pairs]
    return None if sp.Tuple(*entries).has(*means.values()) else entries


def _from_integrals(model: Sampling, pairs: Pairs) -> list[sp.Expr]:
    """Average over each part of the data in turn, from the last."""
    weight = model.density
    scores = {z: _score(weight, z) for z in model.theta}
    # The Hessian is the simpler, but a corner puts a delta function in it.
    if weight.has(sp.Abs, sp.sign, sp.Piecewise):
        entries = [scores[y] * scores[z] for y, z in pairs]
    else:
        entries = [-derivative(scores[y], z) for y, z in pairs]
    for x in reversed(model.data):
        weight, entries, _ = averages(weight, entries, x, model.region)
    return entries


def _score(density: sp.Expr, z: sp.Symbol) -> sp.Expr:
    """∂ log f, factor by factor, with the factors left as their author grouped them."""
    pairs = (factor.as_base_exp() for factor in sp.Mul.make_args(density))
    return sp.Add(*(derivative(power * sp.log(base), z) for base, power in pairs))


def as_numbers(matrix: sp.ImmutableMatrix, point: Point) -> np.ndarray:
    """A matrix at a point, in floating point."""
    numbers = {entry: float(value(entry, point)) for entry in set(matrix)}
    return np.reshape([numbers[entry] for entry in matrix], matrix.shape)


def _check(matrix: sp.ImmutableMatrix, model: Sampling) -> None:
    """Compare with the covariance of a numerical score, which shares no algebra."""
    quadrature, agreed = Quadrature(model.log_density, model.data), 0
    if not model.region.equal(model.log_density, sp.log(model.density)):
        raise UndecidedError("the density's logarithm failed its numerical check")
    for point in model.region.points[3:] + model.region.points[:3]:
        exact = as_numbers(matrix, point)
        where = {z: point[z] for z in model.theta}
        if (np.diag(exact) < 0).any():
            raise UndecidedError("the information may be infinite at {}", where)
        if agreed == 3:
            continue
        numeric = quadrature.information(point, model.theta)
        if not np.isfinite(numeric).all():
            continue
        scale = np.sqrt(np.outer(np.diag(numeric), np.diag(numeric)))
        if not (np.abs(exact - numeric) <= 2e-5 * scale + 1e-14).all():
            raise UndecidedError(
                "the information failed its numerical check at {}", where
            )
        agreed += 1
    if agreed < 2:
        raise UndecidedError("the information could not be checked by quadrature")
