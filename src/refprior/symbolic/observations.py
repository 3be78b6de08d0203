"""Read a caller's data as exact numbers, and refuse what the model cannot give."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import sympy as sp

from .declarations import read_expression
from .evaluation import finite
from .regions import Domains, inside
from .verdicts import ModelError


def read_observations(data: Any, parts: Domains) -> Counter:
    """How often each observation occurs, as a tuple of exact numbers."""
    if np.ma.is_masked(data):
        raise ModelError("the data have a masked entry")
    table = np.array(list(data) if isinstance(data, Iterator) else data, dtype=object)
    if len(parts) == 1 and table.ndim < 2:
        table = table.reshape(-1, 1)
    ragged = not all(isinstance(entry, Hashable) for entry in table.flat)
    if ragged or table.ndim != 2 or table.shape[1] != len(parts) or not table.size:
        raise ModelError(
            f"data must list one or more observations of {', '.join(map(str, parts))}"
        )
    counts: Counter = Counter()
    for row, count in Counter(map(tuple, table)).items():
        exact = tuple(map(_datum, row))
        if not all(x.is_number and x.is_finite for x in exact):
            raise ModelError(f"the data must be finite numbers: {row}")
        counts[exact] += count
    return counts


def _datum(x: Any) -> sp.Expr:
    # A model's decimals are rounded, but data that differ in the last place are no tie.
    if isinstance(x, bool | float | np.floating) and finite(x):
        return sp.Rational(repr(float(x)))
    return read_expression(x, "a datum")


def require_possible(row: dict, data: Domains) -> None:
    """Refuse an observation that no value of θ could have given."""
    for x, domain in data.items():
        # An end that is not yet a number has become a bound on θ, or is a constant.
        ends = [end.xreplace(row) for end in domain]
        if not isinstance(domain, sp.FiniteSet):
            ends[:2] = (
                e if e.is_number else far
                for e, far in zip(ends, (-sp.oo, sp.oo), strict=False)
            )
        if not inside({x: type(domain)(*ends)}, {x: float(row[x])}):
            raise ModelError(f"the observation {x} = {row[x]} is outside its domain")
