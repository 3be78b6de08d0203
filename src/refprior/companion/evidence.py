"""Compare a stated result with what was derived, by one route or several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import sympy as sp

from refprior.numeric import Estimate

# Routes of one kind share their tools, so they do not count as independent.
ROUTE_KINDS = {
    "exact": "symbolic",  # SymPy, step by step in the chapter
    "algorithm": "symbolic",  # refprior.symbolic
    "numeric": "numeric",  # floating point: a limit approached, a root, a difference
    "quadrature": "quadrature",  # the raw model, integrated numerically
    "simulation": "simulation",
}
WIDEST_TOLERANCE = 1e-3
STANDARD_ERRORS = 4
WIDEST_SIMULATION_BAND = 0.05

Point = dict[sp.Symbol, sp.Expr]


class CheckFailed(AssertionError):
    """A derived result differs from the stated one, or could not be compared."""


@dataclass(frozen=True)
class Evidence:
    """A stated result, and what each route found (at the first point, if any)."""

    stated: Any
    found: Mapping[str, Any]

    @property
    def independent_routes(self) -> int:
        return len({ROUTE_KINDS[route] for route in self.found})


def agree(
    stated: Any,
    *,
    at: Mapping[sp.Symbol, Any] | None = None,
    up_to_constant: Sequence[sp.Symbol] = (),
    tolerance: float = 1e-7,
    **routes: Any,
) -> Evidence:
    """Check a stated result against every route; raise unless all agree with it.

    Parameters
    ----------
    stated
        A SymPy expression, an integer, a ``Decimal`` (matched to its digits), a truth
        value, a string, or a tuple or matrix of these.
    at
        Where the numerical routes are compared: a value, or a list of values, for each
        symbol. Lists are read side by side.
    up_to_constant
        Accept a factor that is free of these symbols. Only they may vary in ``at``.
    tolerance
        Relative, or absolute if zero is stated. A simulation is instead allowed four
        standard errors.
    **routes
        ``exact`` and ``algorithm`` must be identical to what is stated, for all values
        of its symbols. ``numeric``, ``quadrature`` and ``simulation`` are values, or
        functions that take the values of ``at`` in order.

    Examples
    --------
    >>> t = sp.Symbol("t")
    >>> evidence = agree(
    ...     sp.sin(2 * t), at={t: [1, 2]}, exact=2 * sp.sin(t) * sp.cos(t),
    ...     numeric=lambda t: np.sin(2 * t),
    ... )
    >>> evidence.independent_routes
    2
    """
    if not routes or not routes.keys() <= ROUTE_KINDS.keys():
        raise ValueError(f"name one or more routes from: {', '.join(ROUTE_KINDS)}")
    if not 0 < tolerance <= WIDEST_TOLERANCE:
        raise ValueError(f"the tolerance must be in (0, {WIDEST_TOLERANCE}]")
    points = _points(at or {})
    found = {}
    for name, route in routes.items():
        try:
            if ROUTE_KINDS[name] == "symbolic":
                for claimed, derived in _pairs(stated, route):
                    _check_identical(claimed, derived, up_to_constant)
                found[name] = route
            else:
                values = [_evaluate(route, point) for point in points]
                if name == "simulation":
                    _require_standard_errors(values)
                _check_close(stated, values, points, bool(up_to_constant), tolerance)
                found[name] = values[0]
        except CheckFailed as failure:
            raise CheckFailed(f"by the {name} route, {failure}") from None
    return Evidence(stated, found)


def _points(at: Mapping[sp.Symbol, Any]) -> list[Point]:
    columns = np.broadcast_arrays(*(np.array(v, object, ndmin=1) for v in at.values()))
    rows = list(zip(*columns, strict=True)) if at else [()]
    if not rows:
        raise ValueError("there is no point to compare at")
    return [dict(zip(at, map(sp.sympify, row), strict=True)) for row in rows]


def _evaluate(route: Any, point: Point) -> Any:
    if callable(route) and not isinstance(route, sp.Basic):
        return route(*(int(v) if v.is_Integer else float(v) for v in point.values()))
    return route


def _entries(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    if isinstance(value, tuple | list | sp.Tuple | sp.MatrixBase):
        return [entry for part in value for entry in _entries(part)]
    return [value]


def _pairs(stated: Any, found: Any) -> list[tuple[Any, Any]]:
    claimed, derived = _entries(stated), _entries(found)
    if not claimed or len(claimed) != len(derived):
        raise CheckFailed(f"{len(claimed)} values are stated and {len(derived)} found")
    return list(zip(claimed, derived, strict=True))


def _require_standard_errors(values: list[Any]) -> None:
    if not all(isinstance(value, Estimate) for value in _entries(values)):
        raise CheckFailed("a simulation must give an Estimate")


def _check_label(stated: bool | str, found: Any) -> None:
    if isinstance(found, np.bool_ | sp.logic.boolalg.BooleanAtom):
        found = bool(found)
    if type(found) is not type(stated) or found != stated:
        raise CheckFailed(f"{stated!r} is stated and {found!r} found")


def _check_identical(stated: Any, found: Any, varying: Sequence[sp.Symbol]) -> None:
    if isinstance(stated, bool | str):
        return _check_label(stated, found)
    if not isinstance(found, sp.Expr | int) or sp.S(found).has(sp.Float, sp.nan):
        raise CheckFailed(f"{found!r} is not an exact result")
    if isinstance(stated, Decimal):
        return _check_number(stated, float(found), 0)
    stated, found = sp.S(stated), sp.S(found)
    # The library's symbols carry no assumptions; a chapter's usually do.
    by_name = {symbol.name: symbol for symbol in [*stated.free_symbols, *varying]}
    found = found.xreplace({s: by_name.get(s.name, s) for s in found.free_symbols})
    if varying:
        ratio = sp.simplify(found / stated)
        constant = all(sp.simplify(ratio.diff(symbol)) == 0 for symbol in varying)
        # A step has derivative zero too, and a density has no negative multiple.
        bad = ratio.has(sp.Piecewise, sp.nan, sp.zoo, sp.oo) or ratio.is_nonpositive
        same = constant and not bad
    else:
        same = (
            found == stated
            or sp.simplify(found - stated) == 0
            or sp.simplify(found / stated) == 1
        )
    if not same:
        raise CheckFailed(f"{found} could not be shown to match the stated {stated}")


def _check_close(
    stated: Any,
    values: list[Any],
    points: list[Point],
    up_to_constant: bool,
    tolerance: float,
) -> None:
    pairs = [
        (_value_at(claimed, point), derived)
        for value, point in zip(values, points, strict=True)
        for claimed, derived in _pairs(stated, value)
    ]
    if up_to_constant:
        (first_stated, first_found), *others = pairs
        if not others or not first_found * first_stated > 0:
            raise CheckFailed("a constant factor needs two points, and to be positive")
        pairs = [(s, found * first_stated / first_found) for s, found in others]
    for claimed, derived in pairs:
        if isinstance(claimed, bool | str):
            _check_label(claimed, derived)
        else:
            _check_number(claimed, derived, tolerance)


def _value_at(stated: Any, point: Point) -> Any:
    if isinstance(stated, bool | str | Decimal):
        return stated
    value = sp.S(stated).subs(point, simultaneous=True).evalf(20)
    if not (value.is_number and value.is_real):
        raise CheckFailed(f"{stated} is not a finite real number at {point}")
    return float(value)


def _check_number(stated: float | Decimal, found: Any, tolerance: float) -> None:
    size = abs(float(stated)) or 1.0
    if isinstance(stated, Decimal):
        allowed = 10.0 ** int(stated.as_tuple().exponent) / 2
    else:
        allowed = tolerance * size
    if isinstance(found, Estimate):
        band = STANDARD_ERRORS * found.standard_error
        if not band <= WIDEST_SIMULATION_BAND * size:
            raise CheckFailed(f"{found} is too noisy to test {stated}")
        found, allowed = found.value, allowed + band
    if isinstance(found, sp.Basic) and not found.is_number:
        raise CheckFailed(f"{found} is not a number")
    if not abs(float(found) - float(stated)) <= allowed:
        raise CheckFailed(f"{stated} is stated and {found} found")
