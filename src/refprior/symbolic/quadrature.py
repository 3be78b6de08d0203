"""Sums and integrals over the data, in floating point: the check on the algebra.

The rule is double-exponential, which copes with infinite ranges, heavy tails and
singular ends. It is written here because SciPy is slow to import and mpmath to run.
"""

import functools
import math
from collections.abc import Callable

import numpy as np
import sympy as sp
from sympy.utilities.iterables import connected_components

from .equations import kinks
from .evaluation import Point, vectorised
from .regions import Domain, Domains, Interval, Lattice, numbers

MOST_NODES = 3_000_000

Nodes = tuple[np.ndarray, np.ndarray]
Summary = Callable[[Point, np.ndarray, float], np.ndarray]


class Quadrature:
    """A log-density, split into blocks of data that are independent of each other."""

    def __init__(self, log_density: sp.Expr, data: Domains) -> None:
        terms = [
            part
            for term in sp.Add.make_args(log_density)
            for part in sp.Add.make_args(sp.expand_mul(term) if len(data) > 1 else term)
        ]
        ties = [*terms, *(sp.Tuple(x, *domain) for x, domain in data.items())]
        linked = [
            [x for x in data if x in tie] for tie in (t.free_symbols for t in ties)
        ]
        edges = [(group[0], x) for group in linked for x in group]
        self.blocks = [
            Block(
                sp.Add(*(term for term in terms if term.has(*group))),
                {x: domain for x, domain in data.items() if x in group},
            )
            for group in connected_components((list(data), edges))
        ]
        self.rest = vectorised(sp.Add(*(t for t in terms if not t.has(*data))))

    def total(self, point: Point) -> float:
        """The density's total over the data, or NaN if that does not settle."""
        logs = [block.settle(point)[0] for block in self.blocks]
        log_total = sum(logs) + self.rest(point)
        with np.errstate(over="ignore"):
            return float(np.exp(log_total)) if np.isfinite(log_total) else math.nan

    def information(self, point: Point, theta: Domains) -> np.ndarray:
        """The covariance of the score, which is taken by central differences."""
        return functools.reduce(
            np.add, (block.score_covariance(point, theta) for block in self.blocks)
        )


class Block:
    """Data that must be integrated together."""

    def __init__(self, log_density: sp.Expr, data: Domains) -> None:
        self.data = data
        self.symbols = log_density.free_symbols
        self.log_density = vectorised(log_density)
        self.ends = {x: [vectorised(end) for end in data[x]] for x in data}
        (x, *others) = data
        self.kinks = [] if others else list(map(vectorised, kinks(log_density, x)))

    def score_covariance(self, point: Point, theta: Domains) -> np.ndarray:
        """This block's share of the information, or NaNs."""

        def covariance(
            grid: Point, probability: np.ndarray, spacing: float
        ) -> np.ndarray:
            scores = np.zeros((len(theta), len(probability)))
            for row, (z, domain) in zip(scores, theta.items(), strict=True):
                if z in self.symbols:
                    room = np.abs(np.subtract(numbers(domain, point), point[z])).min()
                    # It shrinks with the grid, so that rounding shows as a change.
                    step = 4e-6 * spacing**0.5 * min(room, 1 + abs(point[z]))
                    row += self.log_density(grid | {z: point[z] + step})
                    row -= self.log_density(grid | {z: point[z] - step})
                    row /= 2 * step
            scores -= (scores @ probability)[:, None]
            return (scores * probability) @ scores.T

        return self.settle(point, covariance)[1]

    @np.errstate(all="ignore")
    def settle(
        self,
        point: Point,
        summary: Summary = lambda *_: np.zeros(()),
        tolerance: float = 2e-6,
    ) -> tuple[float, np.ndarray]:
        """The log of the total and a summary, refined until neither changes."""
        peak: Point = {}
        before = None
        for step in 0.15 / 1.5 ** np.arange(9):
            try:
                grid, weights = self.grid(point, step, peak)
            except MemoryError:
                break
            logs = np.log(weights) + self.log_density(grid)
            # Far in a tail, a formula may overflow where the density is nil.
            logs[~np.isfinite(logs)] = -np.inf
            top = logs.argmax()
            # Cut at the peak, and look for it again while one node holds most of it.
            if not peak or (logs > logs[top] - 1).sum() == 1:
                peak = {x: grid[x][top] for x in self.data}
            kept = logs > logs[top] - 60
            if not kept.any():
                break
            mass = np.exp(logs[kept] - logs[top])
            grid |= {x: grid[x][kept] for x in self.data}
            now = logs[top] + np.log(mass.sum()), summary(grid, mass / mass.sum(), step)
            if (
                before
                and abs(now[0] - before[0]) < tolerance
                and np.abs(now[1] - before[1]).max() <= tolerance * np.abs(now[1]).max()
            ):
                return now
            before = now
        return math.nan, np.array(math.nan)

    def grid(self, point: Point, step: float, peak: Point) -> tuple[Point, np.ndarray]:
        """Nodes and weights over all the block's data, one variable at a time."""
        columns: Point = {}
        weights = np.ones(1)
        for x, domain in self.data.items():
            ends = [
                np.broadcast_to(end(point | columns), weights.shape)[:, None]
                for end in self.ends[x]
            ]
            cuts = [float(kink(point)) for kink in self.kinks]
            if x in peak and len(self.data) == 1:
                cuts.append(peak[x])
            nodes, shares = _nodes(domain, ends, step, cuts, peak.get(x, 0))
            rows, places = np.nonzero(shares > 0)
            columns = {z: column[rows] for z, column in columns.items()}
            columns[x] = nodes[rows, places]
            weights = weights[rows] * shares[rows, places]
        return point | columns, weights


def _nodes(
    domain: Domain,
    ends: list[np.ndarray],
    step: float,
    cuts: list[float],
    centre: float,
) -> Nodes:
    """One row of nodes and weights for each row of ends."""
    if isinstance(domain, Interval):
        return _continuous(ends[0], ends[1], step, cuts, centre)
    if isinstance(domain, Lattice):
        return _counted(ends[0], ends[1], ends[2], step, cuts)
    values = np.sort(np.hstack(ends))
    return values, (np.diff(values, prepend=-np.inf) > 0).astype(float)


def _counted(
    low: np.ndarray, high: np.ndarray, gap: np.ndarray, step: float, cuts: list[float]
) -> Nodes:
    """The first terms of a sum, and an integral in place of an endless remainder."""
    if np.isinf(low).all():
        start = np.minimum(high, 0)
        nodes, weights = _counted(-start, -low, gap, step, [-cut for cut in cuts])
        return _join([(-nodes, weights), _counted(start + gap, high, gap, step, cuts)])
    endless = np.isinf(high).all()
    count = int(20 / step) if endless else int(((high - low) / gap).max()) + 1
    _require_room(count * len(low))
    nodes = low + gap * np.arange(count)
    terms = nodes, (nodes <= high).astype(float)
    if not endless:
        return terms
    nodes, weights = _continuous(low + gap * (count - 0.5), high, step, cuts, 0)
    # Further out, differences of log-factorials are lost to rounding.
    return _join([terms, (nodes, weights / gap * (nodes < 1e6 / step**2))])


def _continuous(
    low: np.ndarray, high: np.ndarray, step: float, cuts: list[float], centre: float
) -> Nodes:
    inner = sorted({c for c in cuts if (low < c).all() and (c < high).all()})
    if inner:
        cut = np.full_like(low, inner[0])
        sides = (low, cut), (cut, high)
        return _join([_continuous(a, b, step, inner, centre) for a, b in sides])
    whole_line = np.isinf(low).all() and np.isinf(high).all()
    # A finer grid also reaches further, so that a lost tail shows as a change.
    count = int(((2.1 if whole_line else 3.1) - 0.6 * math.log(step)) / step)
    t = step * np.arange(-count, count + 1)
    _require_room(len(t) * len(low))
    u, du = np.pi / 2 * np.sinh(t), np.pi / 2 * np.cosh(t) * step
    if whole_line:
        nodes, weights = centre + np.sinh(u), np.cosh(u) * du
    elif np.isinf(low).all() or np.isinf(high).all():
        nodes = high - np.exp(u) if np.isinf(low).all() else low + np.exp(u)
        weights = np.exp(u) * du
    else:
        nodes = low + (high - low) / (1 + np.exp(-2 * u))
        weights = (high - low) * du / (2 * np.cosh(u) ** 2)
    # Rounding hides what lies very near an end. That too must show as a change.
    usable = np.minimum(nodes - low, high - nodes) > 3e-9 * step**3 * np.abs(nodes)
    return np.broadcast_to(nodes, usable.shape), weights * usable


def _join(parts: list[Nodes]) -> Nodes:
    return np.hstack([part[0] for part in parts]), np.hstack(
        [part[1] for part in parts]
    )


def _require_room(nodes: int) -> None:
    if nodes > MOST_NODES:
        raise MemoryError
