"""Restate what a check found at values that a reader can verify by hand.

Checks are made at awkward points, where nothing cancels by luck. Only once one has
found a fault do we look for plain values that show it too.
"""

from collections.abc import Callable, Collection, Iterator
from itertools import islice

import sympy as sp

from .evaluation import Point, finite, value
from .printing import plain
from .regions import Region, defining, inside
from .verdicts import Sentence, say

PLAIN = (1.0, 2.0, 0.5, 0.25, 0.75, 0.0, 4.0, 3.0, -1.0, 0.125)
MOST_TRIES = 100
SHORT = 50  # Characters in a formula that a sentence can hold.


def is_short(expr: sp.Expr) -> bool:
    """Whether a formula can be read within a sentence."""
    return len(plain(expr)) <= SHORT


def _choices(z: sp.Symbol, point: Point, region: Region) -> list[float]:
    if z in region.domains:
        return [x for x in PLAIN if inside({z: region.domains[z]}, point | {z: x})]
    # A constant or a statistic has no domain, so it keeps among values it has had.
    seen = [p[z] for p in region.points]
    return [x for x in PLAIN if min(seen) <= x <= max(seen)] or seen[:1]


def plain_points(region: Region, symbols: Collection[sp.Symbol]) -> Iterator[Point]:
    """Points for some symbols, and for those that bound them, the plainest first."""
    needed = set(symbols)
    for z in reversed(region.domains):
        if z in needed:
            needed |= defining(region.domains[z]).free_symbols

    def extended(point: Point, rest: list[sp.Symbol]) -> Iterator[Point]:
        if not rest:
            yield point
            return
        for x in _choices(rest[0], point, region):
            yield from extended(point | {rest[0]: x}, rest[1:])

    return islice(
        extended({}, [z for z in region.points[0] if z in needed]), MOST_TRIES
    )


def plainest(found: Point, region: Region, shows: Callable[[Point], bool]) -> Point:
    """A plain point that shows the same fault as the one found, or else that one."""
    return next(filter(shows, plain_points(region, found)), found)


def dependence(
    expr: sp.Expr, symbols: Collection[sp.Symbol], region: Region, quote: bool = True
) -> Sentence | None:
    """Two values that show an expression to depend on the symbols, if it does.

    They follow the expression itself, if that is short and is to be quoted.
    """
    if not (found := region.variation(expr, symbols)):
        return None
    here, z, move = found
    for point in plain_points(region, expr.free_symbols):
        domains = {y: d for y, d in region.domains.items() if y in point}
        moves = (
            x
            for x in _choices(z, point, region)
            if inside(domains, point | {z: x}) and _differ(expr, point, point | {z: x})
        )
        if (x := next(moves, None)) is not None:
            here, move = point, x
            break
    others = {y: float(here[y]) for y in sorted(expr.free_symbols - {z}, key=str)}
    first, second = value(expr, here), value(expr, here | {z: move})
    template = "{} for {} but {} for {}"
    if not _differ(expr, here, here | {z: move}):
        template, second = "{} for {} but changes by {} for {}", second - first
    return say(
        "{}{}{}",
        say("{}, which is ", expr) if quote and is_short(expr) else "",
        say(
            template, float(first), {z: float(here[z])}, float(second), {z: float(move)}
        ),
        say(", when {}", others) if others else "",
    )


def _differ(expr: sp.Expr, here: Point, there: Point) -> bool:
    """Whether an expression's values differ within the digits that are printed."""
    first, second = value(expr, here), value(expr, there)
    return finite(first - second) and abs(first - second) > 0.01 * abs(first) + 1e-30
