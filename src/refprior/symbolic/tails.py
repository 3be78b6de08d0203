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


def _closeness(log_density: sp.Expr) -> list[int]:
    """Decimal places of the gaps, all well beyond every number in the density."""
    return [(1 + bits(log_density) // 40) * k for k in (16, 24, 36, 54, 81)]


def diverges(log_density: sp.Expr, edge: Edge, point: Point) -> bool:
    """Whether the integral towards an edge is seen to be infinite."""
    # Most tails fall so plainly between the two smallest gaps that no fit is needed.
    near, nearer = _closeness(log_density)[-2:]
    first, second = (edge.approach(log_density, point, c) for c in (near, nearer))
    slope = (first - second) / ((nearer - near) * math.log(10))
    if slope > (1.1 if edge.at.is_infinite else -0.9):
        return False
    return converges(log_density, edge, point) is False


def converges(log_density: sp.Expr, edge: Edge, point: Point) -> bool | None:
    """Whether the integral towards an edge is finite, or None if that is unclear."""
    if not (fits := exponents(log_density, edge, point)):
        return None
    # A wave in the density makes the fit wander, so the exponent must be plainer.
    return judge(fits, margin=0.5 if log_density.has(sp.sin, sp.cos) else 0.05)


def exponents(log_density: sp.Expr, edge: Edge, point: Point) -> list | None:
    """Three estimates of p, each nearer the edge than the last, and one of q.

    At a gap g from the edge, the mass per unit of log g is fitted as g^p / log(1/g)^q.
    """
    closeness = _closeness(log_density)
    heights = [edge.approach(log_density, point, c) for c in closeness]
    # Heavy cancellation would pass for an exponent.
    again = edge.approach(log_density, point, closeness[-1], spare=60)
    if not agree(again, heights[-1]):
        heights = [edge.approach(log_density, point, c, spare=4 * c) for c in closeness]
    if not all(map(finite, heights)):
        return None
    depths = [c * again.context.ln10 for c in closeness]
    way = 1 if edge.at.is_infinite else -1
    masses = [h + way * depth for h, depth in zip(heights, depths, strict=True)]
    # Each depth is 1.5 times the last, so each fall is p × depth / 2 + q log 1.5.
    falls = [a - b for a, b in pairwise(masses)]
    p = [4 * (falls[i + 1] - falls[i]) / depths[i] for i in range(3)]
    return [*p, (falls[3] - p[2] * depths[3] / 2) / math.log(1.5)]


def judge(fits: list, margin: float) -> bool | None:
    """The mass is finite if p > 0, or if p = 0 and q > 1. None if p is unsettled."""
    first, second, p, q = fits
    drift = p - second
    if abs(drift) < 1e-15:  # The fit is exact.
        return p > 0 if abs(p) > 1e-40 + 10 * abs(drift) else q > 1 + 1e-9
    if abs(p) > margin:
        # Unless p is heading for zero ever faster, as for exp(−θ^0.001).
        return None if p * drift < 0 and abs(drift) > abs(second - first) else p > 0
    # A p that is small and fading is an artefact of a further logarithm.
    return q > 1 if abs(p) < 0.55 * abs(second) < 0.005 and abs(q - 1) > 0.3 else None
