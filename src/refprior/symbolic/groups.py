"""Left and right Haar measures, from a group law."""

import itertools
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp

from .declarations import Symbols, read_domains, read_expression
from .derivation import Derivation, Steps, derive
from .equations import solutions
from .evaluation import Point, agree, finite, value
from .kernels import kernel, logarithm, tidy, untangled
from .regions import draw, inside, rename
from .timelimit import TIMEOUT
from .verdicts import (
    FailsError,
    ModelError,
    RefusalError,
    Sentence,
    UndecidedError,
    say,
)
from .witnesses import plain_points, plainest


def haar(
    law: Callable[[Any, Any], Any],
    parameters: Mapping,
    *,
    side: str,
    timeout: float = TIMEOUT,
) -> Derivation:
    r"""The density :math:`1 / |\det J(g)|` of a group's left or right Haar measure.

    :math:`J` is the Jacobian of :math:`h \mapsto g h` (left) or :math:`h \mapsto h g`
    (right) at the identity. The density is against Lebesgue measure in the parameters.

    Parameters
    ----------
    law : callable
        ``law(g, h)`` is g after h. Elements are tuples, ordered as the parameters.
    parameters : dict
        Each coordinate's interval. One that the law adds, modulo its length or over
        a length of 2π, is an angle.
    side : {"left", "right"}
        The side on which multiplication leaves the measure unchanged.
    timeout : float
        Seconds after which the result is "undecided".

    Returns
    -------
    Derivation
        With the steps ``identity`` and ``jacobian``. It fails unless the law is a
        group's.

    Examples
    --------
    >>> import sympy as sp
    >>> mu, sigma = sp.symbols("mu sigma")
    >>> def affine(g, h):
    ...     return g[0] + g[1] * h[0], g[1] * h[1]
    >>> haar(affine, {mu: (-sp.oo, sp.oo), sigma: (0, sp.oo)}, side="right")
    Right Haar measure holds: density 1/sigma
    """
    if side not in ("left", "right"):
        raise ValueError(f'side must be "left" or "right": {side!r}')
    group = _Group(law, parameters, side)
    title = f"{side.capitalize()} Haar measure"
    return derive(title, group.density, group.domains, group.symbols.outward, timeout)


def _apply(law: Callable, g: tuple, h: tuple) -> list[sp.Expr]:
    """The caller's law on two elements, each a tuple or else a bare symbol."""
    problem: Any = None
    for arguments in [(g, h), g + h] if len(g) == 1 else [(g, h)]:
        try:
            product = law(*arguments)
        except (TypeError, IndexError, ValueError, AttributeError) as error:
            problem = problem or error
            continue
        product = list(product) if np.iterable(product) else [product]
        if len(product) == len(g):
            return [read_expression(entry, "the law's result") for entry in product]
        problem = problem or f"it returned {len(product)}"
    raise ModelError(f"law(g, h) must return {len(g)} coordinates: {problem}")


def _shown(*elements: list) -> list[Sentence]:
    return [say("({})", [float(x) for x in element]) for element in elements]


class _Group:
    """A law as expressions in g, the parameters themselves, and a second element h."""

    def __init__(self, law: Callable, parameters: Mapping, side: str) -> None:
        declared = read_domains(parameters, "parameters")
        g = tuple(declared)
        h = tuple(sp.Dummy(z.name) for z in g)
        product = _apply(law, g, h) if side == "left" else _apply(law, h, g)
        self.symbols = Symbols([declared], sp.Tuple(*product).free_symbols - {*h})
        self.domains = rename(declared, self.symbols.inward)
        self.region = self.symbols.region(self.domains, sp.S.One)
        self.g = list(self.domains)
        self.h = [sp.Dummy(z.name, **z.assumptions0) for z in self.g]
        names = self.symbols.inward | dict(zip(h, self.h, strict=True))
        # Wrapping an angle does not change a derivative.
        self.product = [
            entry.xreplace(names).replace(sp.Mod, lambda angle, _: angle)
            for entry in product
        ]
        self.lines = {}  # The coordinates that are not angles, and so have ends.
        for z, y, entry, free in zip(
            self.g, self.h, product, self.product, strict=True
        ):
            periods = {f.args[1].xreplace(names) for f in entry.atoms(sp.Mod)}
            low, high = self.domains[z]
            if high - low not in (periods or {2 * sp.pi}) or free != z + y:
                self.lines[z] = self.domains[z]

    def times(self, g: Sequence, h: Sequence, constants: Point) -> list:
        point = constants | dict(zip(self.g + self.h, [*g, *h], strict=True))
        return [value(entry, point) for entry in self.product]

    def contains(self, element: Sequence, constants: Point) -> bool:
        return inside(self.lines, constants | dict(zip(self.g, element, strict=True)))

    def _draw(self, constants: Point, rng: random.Random) -> list:
        element = draw(self.domains, constants, rng, 2)
        return [element[z] for z in self.g]

    def density(self, steps: Steps) -> sp.Expr:
        region, rng = self.region, random.Random(0)
        trials: list[Any] = [
            (point, *(self._draw(point, rng) for _ in range(3)))
            for point in region.points
        ]
        for trial in trials:
            if fault := self._fault(*trial):
                raise next(self._plain_faults(trial[0]), fault)
        identity = self._identity()
        self._require_inverses(list(identity.values()))
        steps["identity"] = sp.Tuple(*identity.values())
        jacobian = sp.ImmutableMatrix(self.product).jacobian(self.h).xreplace(identity)
        steps["jacobian"] = jacobian = jacobian.applyfunc(lambda e: tidy(e, region))
        determinant = tidy(untangled(jacobian.det()), region)
        density = kernel(-logarithm(determinant, region), self.g, region)
        if not all(self._is_invariant(density, *trial[:3]) for trial in trials[:4]):
            raise UndecidedError("the density {} failed its numerical check", density)
        return density

    def _fault(self, point: Point, f: list, g: list, h: list) -> RefusalError | None:
        """Why three elements show that the law is not a group's, if they do."""
        fg, gh = self.times(f, g, point), self.times(g, h, point)
        first, second = self.times(fg, h, point), self.times(f, gh, point)
        if all(map(finite, fg)) and not self.contains(fg, point):
            return FailsError(
                "the product of {} and {} leaves the domain", *_shown(f, g)
            )
        if not all(map(finite, first + second)):
            return UndecidedError("the law has no real value at {}", _shown(f, g, h))
        if all(map(agree, first, second)):
            return None
        return FailsError(
            "the law is not associative: {} give {} or {}, as they are bracketed",
            _shown(f, g, h),
            *_shown(first, second),
        )

    def _plain_faults(self, constants: Point) -> Iterator[FailsError]:
        """Failures at plain elements, unless constants would have to be quoted too."""
        points = [] if self.symbols.constants else plain_points(self.region, self.g)
        elements = [[point[z] for z in self.g] for point in points][:4]
        for trial in itertools.product(elements, repeat=3):
            if isinstance(fault := self._fault(constants, *trial), FailsError):
                yield fault

    def _solved(self, target: list[sp.Expr]) -> list[list[sp.Expr]]:
        """Candidates for the h whose product with g is the target."""
        # Plain unknowns, so that a solution outside the domain is found too.
        unknowns = {z: sp.Dummy(real=True) for z in self.h}
        products = (entry.xreplace(unknowns) for entry in self.product)
        equations = [entry - z for entry, z in zip(products, target, strict=True)]
        return [
            [solution[u] for u in unknowns.values()]
            for solution in solutions(equations, list(unknowns.values()))
            if len(solution) == len(unknowns)
        ]

    def _identity(self) -> dict[sp.Symbol, sp.Expr]:
        region, found = self.region, self._solved(self.g)
        for solution in found:
            element = [tidy(entry, region) for entry in solution]
            if any(region.variation(e, self.g) for e in element):
                continue
            element = [sp.simplify(e) if e.has(*self.g) else e for e in element]
            swapped = dict(zip(self.g + self.h, element + self.g, strict=True))
            point = region.points[0]
            if self.contains([value(e, point) for e in element], point) and all(
                region.equal(e.xreplace(swapped), z)
                for e, z in zip(self.product, self.g, strict=True)
            ):
                return dict(zip(self.h, element, strict=True))
        if found or not all(sp.Tuple(*self.product).has(z) for z in self.h):
            raise FailsError("the law has no identity element in the domain")
        raise UndecidedError("the identity element could not be solved for")

    def _require_inverses(self, identity: list[sp.Expr]) -> None:
        region, inverses = self.region, self._solved(identity)

        def lacks_one(point: Point) -> bool:
            found = [[value(e, point) for e in inverse] for inverse in inverses]
            found = [element for element in found if all(map(finite, element))]
            return bool(found) and not any(self.contains(e, point) for e in found)

        for point in [*region.points, *region.extremes(sp.Tuple(*self.g))]:
            if inside(self.domains, point) and lacks_one(point):
                point = plainest(point, region, lacks_one)
                element = _shown([point[z] for z in self.g])
                raise FailsError("{} has no inverse in the domain", element)

    def _is_invariant(self, density: sp.Expr, point: Point, g: list, h: list) -> bool:
        """Whether a small box at h keeps its mass when g moves it."""
        gh = self.times(g, h, point)
        step = value(sp.Rational(1, 10**18), {})
        rows = [
            self.times(g, [x + step * (i == j) for j, x in enumerate(h)], point)
            for i in range(len(h))
        ]
        stretch = np.linalg.det((np.array(rows) - gh).astype(float) / float(step))
        before, after = (
            value(density, point | dict(zip(self.g, e, strict=True))) for e in (h, gh)
        )
        return abs(after * abs(stretch) / before - 1) < 1e-8
