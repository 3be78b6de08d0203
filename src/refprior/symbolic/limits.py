"""Limits as s approaches a value. SymPy's can be wrong, so each is confirmed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import sympy as sp

from .evaluation import Point, finite, value
from .kernels import factored
from .regions import Region
from .verdicts import UndecidedError

GAP = sp.Dummy("gap", positive=True)

# The gap is 10 to the minus these. They quadruple, because some limits are approached
# only as fast as 1 / log(s).
CLOSENESS = (8, 32, 128)

Quantity = Callable[[Point, int], Any]


@dataclass(frozen=True)
class Edge:
    """A value of s, perhaps infinite, approached from above (side 1) or below (-1)."""

    s: sp.Symbol
    at: sp.Expr
    side: int

    @property
    def path(self) -> sp.Expr:
        """s as a function of a gap that closes."""
        return -self.side / GAP if self.at.is_infinite else self.at + self.side * GAP

    def guess(self, expr: sp.Expr) -> sp.Expr:
        """SymPy's limit, or NaN if it finds none. Not yet confirmed."""
        if not expr.has(self.s):
            return expr
        expr = expr.replace(
            lambda f: isinstance(f, sp.Max | sp.Min),
            lambda f: f.func(*map(self.guess, f.args)),
        ).xreplace({self.s: self.path})
        rational = expr.is_rational_function(GAP)
        near = factored(expr) if rational else expr
        direct = near.xreplace({GAP: sp.S.Zero})
        if is_finite(direct):
            return direct
        try:
            found = sp.limit(near, GAP, 0)
        except (NotImplementedError, ValueError, TypeError, sp.PoleError):
            return sp.nan
        return sp.nan if found.has(sp.Limit, sp.AccumBounds) else found

    def approach(self, quantity: Quantity, point: Point, closeness: int) -> Any:
        """The quantity at a point, with s moved to within 10^-closeness of the edge."""
        digits = 2 * closeness + 30
        gap = value(sp.Rational(1, 10**closeness), {}, digits)
        s = value(self.path, point | {GAP: gap}, digits)
        return quantity(point | {self.s: s}, digits)

    def confirms(self, quantity: Quantity, claimed: sp.Expr, region: Region) -> bool:
        """Whether the quantity is seen to tend to the claimed finite limit."""
        verdicts = []
        for point in region.points:
            target = value(claimed, point)
            if abs(self.approach(quantity, point, 32) - target) < 1e-12 * (
                1 + abs(target)
            ):
                verdicts.append(True)
                continue
            errors = [self.approach(quantity, point, c) - target for c in CLOSENESS]
            if all(map(finite, errors)) or not finite(target):
                verdicts.append(_vanishing(*errors))
        return len(verdicts) > 2 and all(verdicts)

    def runaways(self, quantity: Quantity, region: Region) -> Iterator[int]:
        """The direction at each point where the quantity is seen to be unbounded."""
        for point in region.points[:4]:
            values = [self.approach(quantity, point, c) for c in CLOSENESS]
            first, second = (b - a for a, b in pairwise(values))
            if first * second > 0 and abs(second) > max(0.9 * abs(first), 1e-3):
                yield 1 if second > 0 else -1

    def limit(self, expr: sp.Expr, region: Region) -> sp.Expr:
        """The confirmed limit of an expression, which may be infinite."""
        found = self.guess(expr)

        def quantity(point: Point, digits: int) -> Any:
            return value(expr, point, digits)

        if found == expr or (
            is_finite(found) and self.confirms(quantity, found, region)
        ):
            return found
        directions = set(self.runaways(quantity, region))
        if found.has(sp.oo, -sp.oo, sp.zoo) and directions:
            return directions.pop() * sp.oo if len(directions) == 1 else sp.zoo
        raise UndecidedError(
            "no limit of {} as {} tends to {} could be confirmed", expr, self.s, self.at
        )


def is_finite(expr: sp.Expr) -> bool:
    return not expr.has(sp.nan, sp.oo, -sp.oo, sp.zoo, sp.AccumBounds)


def _vanishing(first: Any, second: Any, third: Any) -> bool:
    """Whether errors shrink, and towards zero rather than to something small."""
    if not (abs(third) < 0.6 * abs(second) and abs(second) < 0.9 * abs(first)):
        return abs(third) < 1e-12
    # Aitken's extrapolation of the three.
    rest = third - (third - second) ** 2 / (third - 2 * second + first)
    return abs(third) < 1e-12 or abs(rest) < 0.25 * abs(third)
