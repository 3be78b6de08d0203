"""Limits as a symbol approaches a value. SymPy's can be wrong, so each is confirmed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import sympy as sp

from .evaluation import Point, finite, value
from .kernels import factored
from .regions import Domain, Region
from .verdicts import UndecidedError

GAP = sp.Dummy("gap", positive=True)

# The gap is 10 to the minus these. They quadruple, because some limits are approached
# only as fast as 1 / log(s).
CLOSENESS = (16, 64, 256)


@dataclass(frozen=True)
class Edge:
    """A value of s, perhaps infinite, approached from above (side 1) or below (-1)."""

    s: sp.Symbol
    at: sp.Expr
    side: int

    @cached_property
    def path(self) -> sp.Expr:
        """s as a function of a gap that closes."""
        return -self.side / GAP if self.at.is_infinite else self.at + self.side * GAP

    def substitute(self, expr: sp.Expr) -> sp.Expr:
        """The value at the edge if every part is finite there, and otherwise NaN."""
        near = expr.xreplace({self.s: self.path})
        parts = [*near.atoms(sp.Pow, sp.Function), near]
        if all(is_finite(part.xreplace({GAP: sp.S.Zero})) for part in parts):
            return near.xreplace({GAP: sp.S.Zero})
        return sp.nan

    def guess(self, expr: sp.Expr) -> sp.Expr:
        """SymPy's limit, or NaN if it finds none. Not yet confirmed."""
        if not expr.has(self.s, GAP):
            return expr
        if (direct := self.substitute(expr)) is not sp.nan:
            return direct
        near = expr.replace(
            lambda f: isinstance(f, sp.Max | sp.Min),
            lambda f: f.func(*map(self.guess, f.args)),
        ).xreplace({self.s: self.path})
        near = factored(near) if near.is_rational_function(GAP) else near
        if (direct := self.substitute(near)) is not sp.nan:
            return direct
        try:
            near = sp.expand_power_base(near.replace(sp.gamma, self._stirling))
            found = sp.limit(near, GAP, 0)
        except (NotImplementedError, ValueError, TypeError, sp.PoleError):
            return sp.nan
        return sp.nan if found.has(sp.Limit, sp.AccumBounds) else found

    def _stirling(self, z: sp.Expr) -> sp.Expr:
        """Γ(z), in elementary form if z grows: SymPy is slow to expand it itself."""
        if self.guess(z) is not sp.oo:
            return sp.gamma(z)
        return sp.sqrt(2 * sp.pi) * sp.exp(
            (z - sp.S.Half) * sp.log(z) - z + 1 / (12 * z)
        )

    def approach(
        self, expr: sp.Expr, point: Point, closeness: int, spare: int = 30
    ) -> Any:
        """The value at a point, with s moved to within 10^-closeness of the edge."""
        digits = 2 * closeness + spare
        gap = 1 / value(sp.Integer(10**closeness), {}, digits)
        s = value(self.path, point | {GAP: gap}, digits)
        return value(expr, point | {self.s: s}, digits)

    def confirms(self, expr: sp.Expr, claimed: sp.Expr, region: Region) -> bool:
        """Whether an expression is seen to tend to the claimed finite limit."""
        verdicts = []
        for point in region.points:
            target, errors = value(claimed, point), []
            for closeness in CLOSENESS:
                errors.append(self.approach(expr, point, closeness) - target)
                if abs(errors[-1]) < 1e-12 * (1 + abs(target)):
                    verdicts.append(True)
                    break
            else:
                # A point is passed over only if the expression has no value there.
                if all(map(finite, errors)) or not finite(target):
                    verdicts.append(_vanishing(*errors))
        return len(verdicts) > 2 and all(verdicts)

    def runaway(self, expr: sp.Expr, point: Point) -> int:
        """The sign of the infinity that an expression is seen to tend to, or 0."""
        values = [self.approach(expr, point, closeness) for closeness in CLOSENESS]
        first, second = (b - a for a, b in pairwise(values))
        if first * second > 0 and abs(second) > max(0.9 * abs(first), 1e-3):
            return 1 if second > 0 else -1
        return 0

    def runaways(self, expr: sp.Expr, region: Region) -> set[int]:
        """The signs of the infinities seen at a region's moderate points."""
        return {self.runaway(expr, point) for point in region.points[:4]} - {0}

    def limit(self, expr: sp.Expr, region: Region) -> sp.Expr:
        """The confirmed limit of an expression, which may be infinite."""
        found = self.guess(expr)
        if found == expr or (is_finite(found) and self.confirms(expr, found, region)):
            return found
        if found.has(sp.oo, -sp.oo, sp.zoo) and (ways := self.runaways(expr, region)):
            return ways.pop() * sp.oo if len(ways) == 1 else sp.zoo
        raise UndecidedError(
            "no limit of {} as {} tends to {} could be confirmed", expr, self.s, self.at
        )


def edges(z: sp.Symbol, domain: Domain) -> list[Edge]:
    """The two ends of a range, each approached from within."""
    return [Edge(z, domain.low, 1), Edge(z, domain.high, -1)]


def is_finite(expr: sp.Expr) -> bool:
    """Whether an expression holds nothing infinite or undefined."""
    return not expr.has(sp.nan, sp.oo, -sp.oo, sp.zoo, sp.AccumBounds)


def _vanishing(first: Any, second: Any, third: Any) -> bool:
    """Whether errors shrink, and towards zero rather than to something small."""
    if not abs(third) < 0.6 * abs(second) < 0.6 * abs(first):
        return False
    # Aitken's extrapolation of the three.
    rest = third - (third - second) ** 2 / (third - 2 * second + first)
    return abs(rest) < 0.3 * abs(third) or abs(third) < 1e-4 * abs(second)
