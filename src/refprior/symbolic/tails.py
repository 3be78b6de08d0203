"""Whether a density has finite mass near a point, from its exponents there.

SymPy's ``integrate`` cannot be asked: it gives ``oo + I*pi`` or a ``lerchphi`` for
integrals that diverge.
"""

import math
from itertools import pairwise

import sympy as sp

from .evaluation import Point, agree, finite
from .kernels import bits
from .limits import Edge


def converges(log_density: sp.Expr, edge: Edge, point: Point) -> bool | None:
    """Whether the integral towards an edge is finite, or None if that is unclear.

    At a gap g from the edge, the mass per unit of log g is fitted as
    g^p / log(1/g)^q. It sums if p > 0, or if p = 0 and q > 1.
    """
    # Start well beyond the scale of every number in the density.
    closeness = [(1 + bits(log_density) // 40) * k for k in (16, 24, 36, 54, 81)]
    heights = [edge.approach(log_density, point, c) for c in closeness]
    # Heavy cancellation would pass for an exponent.
    if not agree(
        edge.approach(log_density, point, closeness[-1], spare=60), heights[-1]
    ):
        heights = [edge.approach(log_density, point, c, spare=4 * c) for c in closeness]
    if not all(map(finite, heights)):
        return None
    depths = [c * heights[0].context.ln10 for c in closeness]
    way = 1 if edge.at.is_infinite else -1
    masses = [h + way * depth for h, depth in zip(heights, depths, strict=True)]
    falls = [a - b for a, b in pairwise(masses)]
    *earlier, p = (4 * (falls[i + 1] - falls[i]) / depths[i] for i in range(3))
    q = (falls[3] - p * depths[3] / 2) / math.log(1.5)
    drift, earlier_drift = p - earlier[1], earlier[1] - earlier[0]
    if abs(drift) < 1e-15:  # The fit is exact.
        return p > 0 if abs(p) > 1e-40 + 10 * abs(drift) else q > 1 + 1e-9
    if abs(p) > 0.05:
        # Unless p is heading for zero ever faster, as for exp(−θ^0.001).
        return None if p * drift < 0 and abs(drift) > abs(earlier_drift) else p > 0
    # A p that is small and fading is an artefact of a further logarithm.
    return (
        q > 1 if abs(p) < 0.55 * abs(earlier[1]) < 0.005 and abs(q - 1) > 0.3 else None
    )
