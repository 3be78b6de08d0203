"""A family joined with a likelihood, and the statistics of a sample from it."""

import random
from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy.printing.conventions import split_super_sub

from .evaluation import Point, value
from .models import Family, Likelihood, prior_of, sampling_of
from .printing import latex
from .regions import Region, draw, is_table, outcomes, rename
from .verdicts import ModelError


class _Mean(sp.Symbol):
    """The sample mean of a function of the data."""

    function: sp.Expr

    def _latex(self, printer: Any) -> str:
        return rf"\overline{{{latex(self.function)}}}"


class Pair:
    """The two models in one set of symbols.

    After `populate`, each point of the region has an actual sample, and holds its size
    and the value of every statistic that has been named.
    """

    region: Region
    samples: list[list[Point]]

    def __init__(self, family: Family, likelihood: Likelihood) -> None:
        self.prior = prior = prior_of(family)
        self.model = model = sampling_of(likelihood)
        model.require_parameters(prior.theta)
        names = {z.name: z for z in prior.symbols.outward}
        shared = {z: names.get(z.name, z) for z in model.symbols.outward}
        for z, ours in shared.items():
            if ours in prior.parameters or (z in model.data and z.name in names):
                raise ModelError(f"{z} has different roles in family and likelihood")
        self.density = model.density.xreplace(shared)
        self.data = rename(model.data, shared)
        self.outward = model.symbols.outward | prior.symbols.outward
        self.constants = {*prior.symbols.constants}
        self.constants |= {shared[c] for c in model.symbols.constants}
        self.n = self.fresh("n", positive=True)
        self.means: dict[sp.Expr, sp.Symbol] = {}
        self.statistics: list[sp.Symbol] = []

    def fresh(self, name: str, **assumptions: bool) -> sp.Symbol:
        """A new symbol, primed if the models already use its name."""
        while name in {z.name for z in self.outward}:
            name += "'"
        symbol = sp.Symbol(name, **assumptions)
        self.outward[symbol] = sp.Symbol(name)
        return symbol

    def populate(self) -> None:
        """Choose the points, and a sample for each."""
        region = Region.spanning(
            self.prior.region.domains, self.constants, self.prior.kernel
        )
        self.model.require_cover(region)
        self.region, self.samples = region.on(self.data), []
        # Every value of a short table occurs, so that no mean is extreme.
        table = outcomes(self.data)[:50] if is_table(self.data) else []
        rng = random.Random(0)
        for size, point in enumerate(self.region.points, start=3):
            sample = [
                draw(self.data, point, rng) for _ in range(size - 2 * bool(table))
            ]
            sample += [point | {x: float(v) for x, v in row.items()} for row in table]
            point[self.n] = len(sample)
            self.samples.append(sample)

    def statistic(
        self, symbol: sp.Symbol, function: sp.Expr, summary: Callable
    ) -> None:
        """Let a symbol stand for a summary of a function over the sample."""
        for point, sample in zip(self.region.points, self.samples, strict=True):
            point[symbol] = summary([value(function, x) for x in sample])
        self.statistics.append(symbol)

    def mean(self, function: sp.Expr) -> sp.Expr:
        """The symbol for a function's sample mean."""
        if function == 1:
            return function
        if function not in self.means:
            sign = {"positive" if function.is_nonnegative else "real": True}
            if function.is_Symbol:
                stem = split_super_sub(function.name)[0]
                symbol = self.fresh(f"{stem}bar{function.name[len(stem) :]}", **sign)
            else:
                symbol = _Mean(f"mean({function})", **sign)
                symbol.function = function
            self.statistic(symbol, function, lambda v: sum(v) / len(v))
            self.means[function] = symbol
        return self.means[function]
