"""Whether a density has finite mass near a point, from its exponents there.

SymPy's ``integrate`` cannot be asked: it gives ``oo + I*pi`` or a ``lerchphi`` for
integrals that diverge.
"""

import math
from itertools import pairwise

import sympy as sp

from .evaluation import Point, finite
from .limits import Edge
from .regions import Region


def converges(log_density: sp.Expr, edge: Edge, point: Point) -> bool | None:
    """Whether the integral towards an edge is finite, or None if that is unclear.

    At a gap g from the edge, the mass per unit of log g is fitted as
    g^p / log(1/g)^q. It sums if p > 0, or if p = 0 and q > 1.
    """
    # Start well beyond the scale of every number in the density.
    sizes = [max(abs(r.p), r.q).bit_length() for r in log_density.atoms(sp.Rational)]
    start = 20 + max(sizes, default=0) // 3

    def log_mass(closeness: int) -> float:
        height = edge.approach(log_density, point, closeness)
        ten = height.context.ln10
        return height + closeness * ten * (1 if edge.at.is_infinite else -1)

    masses = [log_mass(start * 2**i) for i in range(4)]
    if not all(map(finite, masses)):
        return None
    falls = [a - b for a, b in pairwise(masses)]
    unit = start * math.log(10)
    p, p_later = (falls[1] - falls[0]) / unit, (falls[2] - falls[1]) / (2 * unit)
    q = (2 * falls[1] - falls[2]) / math.log(2)
    if abs(p - p_later) < 1e-15:  # The fit is exact.
        return p > 0 if abs(p) > 1e-15 else q > 1 + 1e-9
    return p > 0 if p * p_later > 0 and min(abs(p), abs(p_later)) > 0.05 else None


def divergence(
    log_density: sp.Expr, symbol: sp.Symbol, end: sp.Expr, side: int, region: Region
) -> Point | None:
    """A point of the region from which the integral towards an end is infinite.

    Known constants may have a range that we are not told, so if there are any, the
    integral must be infinite at every point.
    """
    edge = Edge(symbol, end, side)
    has_constants = bool(log_density.free_symbols - region.domains.keys())
    infinite = (converges(log_density, edge, p) is False for p in region.points)
    if has_constants:
        return region.points[0] if all(infinite) else None
    return next(
        (p for p, bad in zip(region.points, infinite, strict=True) if bad), None
    )
