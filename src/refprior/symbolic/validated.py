"""The two kinds of model in the library's own symbols, refused if malformed."""

import math
import random
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import sympy as sp

from .declarations import Symbols
from .equations import roots
from .evaluation import Point, finite, value
from .kernels import logarithm
from .limits import edges, is_finite
from .quadrature import Quadrature
from .regions import Domains, Interval, Region, defining, draw, inside, moved_by, rename
from .tails import diverges
from .verdicts import ModelError, UndecidedError, say
from .witnesses import plain_points, plainest


class Prior:
    """A family of priors. Its kernel is the density without factors free of θ."""

    def __init__(
        self,
        density: sp.Expr,
        theta: Domains,
        centre: Domains,
        scale: Domains,
        support: Domains,
        role: str,
    ) -> None:
        formulas = density, defining(*support.values())
        self.symbols = symbols = Symbols([centre, scale, theta], formulas)
        self.theta, self.centre, scale, self.support = (
            rename(group, symbols.inward) for group in (theta, centre, scale, support)
        )
        ((self.s, self.s_range),) = scale.items()
        self.role = role
        self.parameters = self.centre | scale
        factors = sp.Mul.make_args(density.xreplace(symbols.inward))
        self.kernel = sp.Mul(*(f for f in factors if f.has(*self.theta)))
        _require_present(self.parameters, self.support, self.kernel)
        self.region = symbols.region(self.parameters | self.support, self.kernel)
        if not all(inside(self.theta, point) for point in self.region.points):
            raise ModelError("the support reaches outside the domain of theta")
        _require_positive(density.xreplace(symbols.inward), self.region)
        logs = logarithm(self.kernel, self.region)
        _require_integrable(
            logs, self.support, self.region, "the density cannot be normalised"
        )


class Sampling:
    """A likelihood."""

    def __init__(self, density: sp.Expr, theta: Domains, data: Domains) -> None:
        self.symbols = symbols = Symbols([theta, data], [density])
        self.theta, self.data = (rename(g, symbols.inward) for g in (theta, data))
        self.density = density.xreplace(symbols.inward)
        _require_present(self.theta, self.data, self.density)
        self.region = symbols.region(self.theta | self.data, self.density)
        _require_positive(self.density, self.region)
        self.log_density = logarithm(self.density, self.region)
        self._require_constant_total()

    def require_parameters(self, theta: Iterable[sp.Symbol]) -> None:
        """Refuse a prior that is for other parameters."""
        ours, theirs = (
            ", ".join(sorted(z.name for z in g)) for g in (self.theta, theta)
        )
        if ours != theirs:
            raise ModelError(
                f"the prior is for {theirs}, but the likelihood's parameters are {ours}"
            )

    def require_cover(self, region: Region) -> None:
        """Refuse a prior that has mass where the likelihood is not defined."""
        ours = {z.name: z for z in self.symbols.outward}
        for point in region.points:
            if not inside(self.theta, {ours.get(z.name): x for z, x in point.items()}):
                raise ModelError("the prior has mass outside the likelihood's domain")

    def _require_constant_total(self) -> None:
        """A constant other than 1 is a constant factor, and those are optional."""
        total, here = (
            Quadrature(self.log_density, self.data).total,
            self.region.points[0],
        )
        # A range that is cut short loses mass only when θ is large or small.
        bounded = not defining(*self.data.values()).has(sp.oo, -sp.oo)
        points = [
            draw(self.theta, here, random.Random(abs(spread)), spread)
            for spread in (1, 1.5, 2, 8, -8)[: 5 if bounded else 3]
        ]
        totals = list(map(total, points))
        if not all(map(finite, totals[:3])):
            fault = "the likelihood does not sum to 1"
            _require_integrable(self.log_density, self.data, self.region, fault)
        if not (found := _discord(zip(points, totals, strict=True), 1e-5)):
            return
        named = [*self.symbols.constants, *self.theta]
        plain = ((p, total(p)) for p in islice(plain_points(self.region, named), 10))
        first, second = (
            say("{} at {}", number, {z: point[z] for z in named})
            for point, number in _discord(plain, 0.01) or found
        )
        continuous = any(isinstance(d, Interval) for d in self.data.values())
        raise ModelError(
            say(
                "the likelihood does not sum to 1, or to any constant: "
                "its {} is {} but {}",
                "integral over a continuous range of data" if continuous else "total",
                first,
                second,
            )
        )


def _discord(
    totals: Iterable[tuple[Point, float]], tolerance: float
) -> list[tuple[Point, float]]:
    """The first total that settled and the first that differs from it, if any does."""
    settled = (item for item in totals if finite(item[1]))
    for first in settled:
        for other in settled:
            if not math.isclose(first[1], other[1], rel_tol=tolerance):
                return [first, other]
    return []


def bounds_from_data(
    data: Domains, theta: Domains, region: Region
) -> Iterator[tuple[sp.Symbol, bool, sp.Symbol, int, sp.Expr]]:
    """Turn each end of the data's range that moves with θ into a bound on θ.

    Yields the datum x, whether the end is its upper one, the parameter, the end of the
    parameter that is bounded (0 is the lower), and the bound as a function of x.
    """
    for x, domain in data.items():
        for upper, end in enumerate(domain):
            if not (moving := [z for z in theta if end.has(z)]):
                continue
            z, *others = moving
            bounds, slope = roots(end - x, z), region.sign(end.diff(z))
            if len(bounds) > 1:
                bounds = [b for b in bounds if any(region.holds(z, b))]
            if others or len(bounds) != 1 or not slope:
                raise UndecidedError("{} could not be turned into a bound on θ", end)
            yield x, bool(upper), z, int((slope == 1) != upper), bounds[0]


def _require_present(parameters: Domains, variables: Domains, density: sp.Expr) -> None:
    """A variable may be absent only if its range moves, as a uniform's does."""
    present = sp.Tuple(density, defining(*variables.values())).free_symbols
    moving = moved_by(parameters, variables).keys()
    for symbol in variables | parameters:
        if symbol not in present | moving:
            raise ModelError(f"{symbol} is missing from the density")


def _require_positive(density: sp.Expr, region: Region) -> None:
    # Far out, rounding may give 0 or NaN where the density is merely tiny.
    cases = sp.Mul(*(f for f in sp.Mul.make_args(density) if f.has(sp.Piecewise)))
    remote = [p for p in region.extremes(cases) if inside(region.domains, p)]

    def is_faulty(point: Point, moderate: bool = True) -> bool:
        number = value(density, point)
        return number < 0 or value(cases, point) == 0 or (moderate and not number > 0)

    for index, point in enumerate(region.points + remote):
        if is_faulty(point, moderate=index < 4):
            raise ModelError(
                say(
                    "the density is not positive at {}; the domains must cover "
                    "only where it is",
                    plainest(point, region, is_faulty),
                )
            )


def _on_the_way(
    logs: sp.Expr, z: sp.Symbol, near: Point, domains: Domains
) -> sp.Expr | None:
    """The log of the mass along a path on which z goes to a point near its edge.

    The other variables stand still if their ranges allow it. One may be carried along
    with its range, and for more than one there is no answer.
    """
    moving = moved_by({z}, domains)
    if inside(moving, near):
        return logs
    (y, domain), *others = moving.items()
    if others or moved_by({y}, domains) or not isinstance(domain, Interval):
        return None
    width = domain.high - domain.low
    return logs.xreplace({y: domain.interior}) + sp.log(
        width if is_finite(width) else 1
    )


def _require_integrable(
    logs: sp.Expr, domains: Domains, region: Region, fault: str
) -> None:
    """Known constants may have a range that we are not told. So if there are any, the
    mass must be infinite at every point, and otherwise at one."""
    has_constants = bool(logs.free_symbols - region.domains.keys())
    for z, domain in domains.items():
        ends = [] if isinstance(domain, sp.FiniteSet) else edges(z, domain)
        for edge, near in zip(ends, region.extremes(z), strict=False):
            if not (edge.at.is_infinite or isinstance(domain, Interval)):
                continue
            if (path := _on_the_way(logs, z, near, domains)) is None:
                continue
            own = path.as_independent(z, as_Add=True)[1]
            infinite = partial(diverges, own, edge)
            if (all if has_constants else any)(map(infinite, region.points)):
                point = plainest(
                    next(filter(infinite, region.points)), region, infinite
                )
                where = {y: x for y, x in point.items() if y != z and path.has(y)}
                template = "{}: its mass is infinite as {} tends to {}, at {}"
                raise ModelError(say(template, fault, z, edge.at, where))
