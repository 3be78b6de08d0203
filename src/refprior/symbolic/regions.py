"""Where the symbols of a model range, and questions settled at points spread there."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp

from .evaluation import Point, agree, finite, value
from .verdicts import ModelError, Sentence, UndecidedError, say


class Interval(NamedTuple):
    """The open interval of a continuous quantity."""

    low: sp.Expr
    high: sp.Expr


class Lattice(NamedTuple):
    """The values of a count, from low to high inclusive."""

    low: sp.Expr
    high: sp.Expr
    step: sp.Expr


Domain = Interval | Lattice | sp.FiniteSet
Domains = dict[sp.Symbol, Domain]

# How far out each point lies. Quadrature uses the first few, which are moderate.
SPREADS = (1, 1, 1, 1, 3, 3, 6, 6)


def ends(domain: Domain, point: Point) -> list[float]:
    """The numbers that define a domain, at a point."""
    return [float(end if end.is_number else value(end, point)) for end in domain]


def inside(domains: Domains, point: Point) -> bool:
    """Whether a point lies within all the intervals among these domains."""
    for symbol, domain in domains.items():
        if isinstance(domain, Interval):
            low, high = ends(domain, point)
            if not low < point[symbol] < high:
                return False
    return True


def outcomes(data: Domains, point: Point) -> Iterator[Point]:
    """Every value of discrete data, each added to the point. There may be no last."""
    if not data:
        yield point
        return
    (symbol, domain), *later = data.items()
    values: Iterable[float] = sorted(set(ends(domain, point)))
    if isinstance(domain, Lattice):
        low, high, step = ends(domain, point)
        values = range(int(low), int(min(high, 1e18)) + 1, int(step))
    for x in values:
        yield from outcomes(dict(later), point | {symbol: x})


def draw(domains: Domains, point: Point, rng: random.Random, spread: int = 1) -> Point:
    """Extend a point by one value from each domain in turn."""
    point = dict(point)
    uses = [sp.Tuple(*domain).free_symbols for domain in domains.values()]
    for symbol, domain in domains.items():
        if isinstance(domain, sp.FiniteSet):
            point[symbol] = rng.choice(sorted(ends(domain, point)))
            continue
        low, high, *step = ends(domain, point)
        if not (low <= high if step else low < high):
            raise ModelError(
                f"the domain of {symbol} is empty or reversed: "
                f"it runs from {domain.low} to {domain.high}"
            )
        size = math.exp(spread * rng.uniform(-0.9, 0.9))
        if step:
            start = low if finite(low) else min(high, 3) - 6 * step[0]
            count = min((high - start) // step[0], 6) if finite(high) else 6
            point[symbol] = start + step[0] * rng.randint(0, int(count))
        elif finite(high - low):
            # Leave room for the coordinates still to come, as on a simplex.
            sharers = max(1, sum(symbol in used for used in uses))
            point[symbol] = low + (high - low) * size / (sharers + size)
        elif finite(low) or finite(high):
            point[symbol] = low + size if finite(low) else high - size
        else:
            point[symbol] = rng.choice([-1, 1]) * size
        short = float(f"{point[symbol]:.3g}")  # A witness is then exact as printed.
        if not step and low < short < high:
            point[symbol] = short
    return point


@dataclass(frozen=True)
class Region:
    """Domains, with fixed points spread through them.

    Two formulas that agree to 20 digits at every point are taken to be identical.
    A point at which they differ is a witness that they are not.
    """

    domains: Domains
    points: list[Point]

    @classmethod
    def spanning(cls, domains: Domains, constants: Iterable[sp.Symbol]) -> "Region":
        """Spread points through the domains, and over values of known constants."""
        rng = random.Random(1990)
        points = []
        for spread in SPREADS:
            known = {
                c: rng.randint(3, 7) if c.is_integer else rng.randint(55, 95) / 101
                for c in sorted(constants, key=str)
            }
            known = {c: -v if c.is_negative else v for c, v in known.items()}
            points.append(draw(domains, known, rng, spread))
        return cls(domains, points)

    def sign(self, expr: sp.Expr) -> int:
        """1 if never negative, -1 if never positive, and 0 if it may be either."""
        if expr.is_nonnegative or expr.is_nonpositive:
            return 1 if expr.is_nonnegative else -1
        values = [value(expr, point) for point in self.points]
        return any(v > 0 for v in values) - any(v < 0 for v in values)

    def equal(self, left: sp.Expr, right: sp.Expr) -> bool:
        """Whether two expressions agree wherever both have a value."""
        if left == right:
            return True
        pairs = [(value(left, p), value(right, p)) for p in self.points]
        verdicts = [agree(*pair) for pair in pairs if finite(pair[0] - pair[1])]
        return len(verdicts) > 2 and all(verdicts)

    def variation(self, expr: sp.Expr, symbols: Iterable[sp.Symbol]) -> Sentence | None:
        """A witness that the expression depends on one of the symbols, if it does."""
        present = sorted(expr.free_symbols, key=str)
        for symbol in sorted(set(present) & set(symbols), key=str):
            compared = 0
            for here in self.points:
                for other in self.points:
                    there = here | {symbol: other[symbol]}
                    if there == here or not inside(self.domains, there):
                        continue
                    first, second = value(expr, here), value(expr, there)
                    compared += finite(first - second)
                    if finite(first - second) and not agree(first, second):
                        return say(
                            "it is {} at {}, and {} if {}",
                            float(first),
                            {z: float(here[z]) for z in present},
                            float(second),
                            {symbol: float(there[symbol])},
                        )
            if not compared:
                raise UndecidedError("{} could not be evaluated", expr)
        return None

    def without(self, expr: sp.Expr, symbols: Iterable[sp.Symbol]) -> sp.Expr:
        """Rewrite an expression without symbols that do not affect its value."""
        idle = expr.free_symbols & set(symbols)
        if idle and (simpler := sp.simplify(expr)).free_symbols.isdisjoint(idle):
            return simpler
        return expr.xreplace({z: sp.nsimplify(self.points[0][z]) for z in idle})
