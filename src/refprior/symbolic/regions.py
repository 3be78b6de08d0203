"""Where the symbols of a model range, and questions settled at points spread there."""

import math
import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, product
from typing import Any, NamedTuple, TypeAlias

import sympy as sp

from .evaluation import Point, agree, finite, value
from .verdicts import ModelError, UndecidedError


class Interval(NamedTuple):
    """The open interval of a continuous quantity."""

    low: sp.Expr
    high: sp.Expr

    @property
    def interior(self) -> sp.Expr:
        """A plain value within it."""
        if self.low.is_infinite:
            return sp.S.Zero if self.high.is_infinite else self.high - 1
        return self.low + 1 if self.high.is_infinite else (self.low + self.high) / 2


class Lattice(NamedTuple):
    """The values of a count, from low to high inclusive."""

    low: sp.Expr
    high: sp.Expr
    step: sp.Expr


Domain: TypeAlias = Any  # An Interval, a Lattice or a FiniteSet.
Domains: TypeAlias = dict[sp.Symbol, Domain]

# How far out each point of a region lies: four are moderate, and the rest come in
# pairs that mirror each other, so that every coordinate is seen both large and small.
SPREADS = (1, 1, 1, 1, 2.1, -2.1, 6, -6)


def rename(domains: Mapping, names: Mapping) -> Domains:
    """The same domains in other symbols."""
    return {
        symbol.xreplace(names): type(domain)(*(end.xreplace(names) for end in domain))
        for symbol, domain in domains.items()
    }


def defining(*domains: Domain) -> sp.Tuple:
    """The expressions that define some domains."""
    return sp.Tuple(*(end for domain in domains for end in domain))


@sp.cacheit
def _bounding(domain: Domain) -> set[sp.Symbol]:
    return defining(domain).free_symbols


def moved_by(symbols: Iterable[sp.Symbol], domains: Domains) -> Domains:
    """The domains that have one of the symbols in an end."""
    return {z: d for z, d in domains.items() if not _bounding(d).isdisjoint(symbols)}


def is_table(data: Domains) -> bool:
    """Whether the data take a fixed, finite list of values."""
    ends = defining(*data.values())
    continuous = any(isinstance(domain, Interval) for domain in data.values())
    return not (continuous or ends.has(sp.oo, -sp.oo) or ends.free_symbols - {*data})


def outcomes(data: Domains) -> list[dict[sp.Symbol, sp.Expr]]:
    """Every value of data that take a fixed, finite list of them."""
    rows: list[dict] = [{}]
    for x, domain in data.items():
        rows = [row | {x: v} for row in rows for v in _values(domain, row)]
    return rows


def _values(domain: Domain, row: dict) -> Iterator[sp.Expr]:
    ends = defining(domain).xreplace(row)
    if isinstance(domain, Lattice):
        return iter(sp.Range(ends[0], ends[1] + 1, ends[2]))
    return iter(sp.ordered(set(ends)))


def numbers(domain: Domain, point: Point) -> list[float]:
    """The numbers that define a domain, at a point."""
    return [
        end.p / end.q if end.is_Rational else float(value(end, point)) for end in domain
    ]


def inside(domains: Domains, point: Point) -> bool:
    """Whether a point lies in all these domains."""
    for symbol, domain in domains.items():
        x, ends = point[symbol], numbers(domain, point)
        if isinstance(domain, Interval):
            within = ends[0] < x < ends[1]
        elif isinstance(domain, Lattice):
            start = ends[0] if finite(ends[0]) else 0
            within = ends[0] <= x <= ends[1] and (x - start) % ends[2] == 0
        else:
            within = float(x) in ends
        if not within:
            return False
    return True


def draw(
    domains: Domains, point: Point, rng: random.Random, spread: float = 1
) -> Point:
    """Extend a point by one value from each domain in turn."""
    point = dict(point)
    uses = Counter(z for domain in domains.values() for z in _bounding(domain))
    for symbol, domain in domains.items():
        if isinstance(domain, sp.FiniteSet):
            point[symbol] = rng.choice(sorted(numbers(domain, point)))
            continue
        low, high, *step = numbers(domain, point)
        if not (low <= high if step else low < high):
            raise ModelError(
                f"the domain of {symbol} is empty or reversed: "
                f"it runs from {domain.low} to {domain.high}"
            )
        if step:
            (gap,) = step
            start = low if finite(low) else min(high, 3) - 6 * gap
            count = int(min(6, (high - start) / gap))
            point[symbol] = start + gap * rng.randint(0, count)
            continue
        reach = rng.uniform(-0.9, 0.9)
        reach = reach if abs(spread) <= 2 else math.copysign(0.6, reach) + reach / 3
        size = math.exp(spread * reach)
        if finite(high - low):
            # Leave room for the coordinates still to come, as on a simplex.
            sharers = max(1, uses[symbol])
            size = size if spread == 1 else size ** (1 / sharers)
            x = low + (high - low) * size / (sharers + size)
        elif finite(low) or finite(high):
            x = low + size if finite(low) else high - size
        else:
            x = rng.choice([-1, 1]) * math.copysign(size, spread)
        short = float(f"{x:.3g}")  # So that a point is exact as printed.
        point[symbol] = short if abs(short - x) < min(x - low, high - x) / 9 else x
    return point


def _streams() -> Iterator[tuple[random.Random, float]]:
    """The source of each point, with its spread. A mirrored pair shares a seed."""
    moderate = random.Random(1990)
    for spread in SPREADS:
        yield moderate if spread == 1 else random.Random(abs(spread)), spread


def _known(constants: Iterable[sp.Symbol], rng: random.Random, wide: bool) -> Point:
    """Values for known constants. Narrow ones would also suit a probability."""
    point = {}
    for c in sorted(constants, key=str):
        size = math.exp(rng.uniform(-2, 3)) if wide else rng.uniform(0.55, 0.95)
        signs = [-1] if c.is_nonpositive else [1] if c.is_nonnegative else [1, -1]
        size = rng.randint(3, 7) if c.is_integer else round(size, 3)
        point[c] = rng.choice(signs) * size
    return point


def _admits(density: sp.Expr, domains: Domains, point: Point) -> bool:
    """Whether a density is positive at a point, and at other outcomes there too."""
    discrete = {z: d for z, d in domains.items() if not isinstance(d, Interval)}
    rng = random.Random(0)
    others = (draw(discrete, point, rng) for _ in range(8 if discrete else 0))
    points = chain([point], others)
    return all(inside(discrete, p) and value(density, p) > 0 for p in points)


@dataclass(frozen=True)
class Region:
    """Domains, with fixed points spread through them.

    Two formulas that agree to 20 digits at every point are taken to be identical.
    A point at which they differ is a witness that they are not.
    """

    domains: Domains
    points: list[Point]
    positive: sp.Expr = sp.S.One  # Known constants are admissible while this is.
    _signs: dict[sp.Expr, int] = field(default_factory=dict)

    @classmethod
    def spanning(
        cls, domains: Domains, constants: Iterable[sp.Symbol], positive: sp.Expr
    ) -> "Region":
        """Spread points through the domains, and over values of known constants.

        Constants are drawn again while they empty a domain or give a density that is
        not positive, since that is all we are told of their range.
        """
        points = []
        for rng, spread in _streams():
            for left in reversed(range(30 if constants else 1)):
                known = _known(constants, rng, wide=spread != 1 or left < 29)
                try:
                    point = draw(domains, known, rng, spread)
                except ModelError:
                    if not left:
                        raise
                    continue
                if not constants or _admits(positive, domains, point):
                    break
            points.append(point)
        return cls(domains, points, positive)

    def on(self, domains: Domains) -> "Region":
        """This region with some domains added or changed."""
        pairs = zip(self.points, _streams(), strict=True)
        try:
            points = [draw(domains, point, *stream) for point, stream in pairs]
        except ModelError as error:  # These domains are ours, not the caller's.
            raise UndecidedError("{}", str(error)) from None
        return Region(self.domains | domains, points, self.positive)

    def holds(self, symbol: sp.Symbol, expr: sp.Expr) -> list[bool]:
        """Whether an expression is a possible value of a symbol, at each point."""
        domain = {symbol: self.domains[symbol]}
        return [inside(domain, p | {symbol: value(expr, p)}) for p in self.points]

    def sign(self, expr: sp.Expr) -> int:
        """1 if never negative, -1 if never positive, and 0 if it may be either."""
        if expr.is_nonnegative or expr.is_nonpositive:
            return 1 if expr.is_nonnegative else -1
        if expr not in self._signs:
            values = [value(expr, point) for point in self.points]
            sign = any(v > 0 for v in values) - any(v < 0 for v in values)
            turns = sign and any(
                sign * (far := value(expr, point, 100)) < 0
                and agree(value(expr, point, 120) / far, 1)  # Not mere rounding.
                and inside(self.domains, point)
                for point in self.extremes(expr)
            )
            self._signs[expr] = 0 if turns else sign
        return self._signs[expr]

    def extremes(self, expr: sp.Expr) -> Iterator[Point]:
        """A point with each symbol in turn pushed far towards an end of its range."""
        point = self.points[0]
        for z in filter(expr.has, self.domains):
            for end in numbers(self.domains[z], point):
                near = end + (point[z] - end) * 1e-12 * isinstance(
                    self.domains[z], Interval
                )
                yield point | {z: near if finite(end) else math.copysign(1e12, end)}
        for c in expr.free_symbols & self.positive.free_symbols - self.domains.keys():
            for size in point[c] * 1e6, 1 if c.is_integer else point[c] / 1e6:
                if _admits(self.positive, self.domains, far := point | {c: size}):
                    yield far

    def equal(self, left: sp.Expr, right: sp.Expr) -> bool:
        """Whether two expressions agree wherever both have a value."""
        if left == right:
            return True
        pairs = [(value(left, p), value(right, p)) for p in self.points]
        verdicts = [agree(*pair) for pair in pairs if finite(pair[0] - pair[1])]
        return len(verdicts) > 2 and all(verdicts)

    def variation(
        self, expr: sp.Expr, symbols: Collection[sp.Symbol]
    ) -> tuple[Point, sp.Symbol, float] | None:
        """A point, and a move of one symbol that changes an expression there, or None.

        A dependence may be too faint or too remote to see, so only algebra clears it.
        """
        suspects = sorted(expr.free_symbols & {*symbols}, key=str)
        for z, here, other in product(suspects, self.points, self.points):
            there = here | {z: other[z]}
            first, second = value(expr, here), value(expr, there)
            if (
                finite(first - second)
                and not agree(first, second)
                and inside(self.domains, there)
            ):
                return here, z, other[z]
        if suspects and sp.simplify(expr).has(*suspects):
            raise UndecidedError(
                "{} could not be shown to be free of {}", expr, suspects
            )
        return None
