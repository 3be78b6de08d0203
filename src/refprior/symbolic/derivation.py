"""The result of deriving a prior."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import numpy as np
import sympy as sp

from . import propriety
from .models import Likelihood
from .printing import aligned, fits, latex, plain
from .regions import Domains, defining, rename
from .timelimit import TIMEOUT, within
from .verdicts import RefusalError

Steps = dict[str, Any]

# The steps that a notebook shows, and what stands to the left of each.
_SHOWN = {
    "rho": r"\rho",
    "weight": "w",
    "s_hat": r"\hat{s}",
    "limit": r"\rho^*",
    "information": "I",
    "jacobian": "J",
}


@dataclass(frozen=True, repr=False)
class Derivation:
    """A prior with the steps that led to it, or the reason why there is none.

    A notebook shows it as mathematics, leaving out any step too wide for a line.

    Attributes
    ----------
    title : str
        The method or rule.
    status : {"holds", "fails", "undecided"}
        It fails only if a condition of the definition is false. Running out of time or
        of algebra leaves it undecided.
    density : Expr or None
        Against Lebesgue measure in θ and up to a constant, if it holds.
    reason : str
        Which condition fails, with a witness, or what could not be decided.
    domain : mapping
        The interval of each parameter, outside which the density is zero.
    steps : mapping
        The steps that were reached, by name. Each is also an attribute.

    Examples
    --------
    >>> from refprior.symbolic import families, likelihoods, method1
    >>> haldane = method1(families.beta_by_precision())
    >>> haldane.limit
    a*(1 - a)/(theta*(1 - theta))
    >>> haldane.to_numpy()([0.5, 2.0])
    array([4., 0.])
    >>> haldane.is_proper()
    False
    >>> haldane.posterior_is_proper(likelihoods.bernoulli(), [1, 0, 1])
    True
    """

    title: str
    status: str
    density: sp.Expr | None
    reason: str
    domain: Mapping = field(hash=False)
    steps: Mapping[str, Any] = field(hash=False)

    def __post_init__(self) -> None:
        for name in "domain", "steps":
            vars(self)[name] = MappingProxyType(getattr(self, name))

    def __reduce__(self) -> tuple:
        plain_parts = self.title, self.status, self.density, self.reason
        return Derivation, (*plain_parts, dict(self.domain), dict(self.steps))

    def __getattr__(self, name: str) -> Any:
        steps = vars(self).get("steps", {})
        if name not in steps:
            raise AttributeError(f"no step {name!r}; the steps are {list(steps)}")
        return steps[name]

    def to_numpy(self, constants: Mapping | None = None) -> Callable[..., np.ndarray]:
        """The unnormalised density as a function of arrays, one for each parameter.

        It is zero outside the domain. ``constants`` maps known constants to numbers.
        """
        formula = sp.Tuple(self._required, defining(*self.domain.values()))
        known = propriety.known_values(constants, self._required, dict(self.domain))
        if unknown := formula.free_symbols - known.keys() - self.domain.keys():
            raise ValueError(
                f"constants= must give a value for {min(map(str, unknown))}"
            )
        theta = list(self.domain)
        # Dummies, since a parameter called `gamma` would hide the function.
        names = {z: sp.Dummy() for z in theta}
        formula = formula.xreplace(known | names)
        function = sp.lambdify([*names.values()], formula, ["scipy", "numpy"])

        def density(*coordinates: Any) -> np.ndarray:
            if len(coordinates) != len(theta):
                raise ValueError(f"give one array for each of {theta}")
            arrays = np.broadcast_arrays(*(np.asarray(c, float) for c in coordinates))
            if any(np.isnan(array).any() for array in arrays):
                raise ValueError("a parameter is NaN")
            with np.errstate(all="ignore"):
                height, ends = function(*arrays)
            sides = zip(arrays, ends[::2], ends[1::2], strict=True)
            inside = np.all([(low < z) & (z < high) for z, low, high in sides], axis=0)
            return np.where(inside, height, 0.0)

        return density

    def is_proper(
        self, constants: Mapping | None = None, *, timeout: float = TIMEOUT
    ) -> bool:
        """Whether the density has a finite integral.

        Raises `UndecidedError` if that cannot be established, or if it depends on a
        known constant that ``constants`` gives no value for.
        """
        prior = self._required, dict(self.domain)
        return within(timeout, lambda: propriety.is_proper(*prior, constants))

    def posterior_is_proper(
        self,
        likelihood: Likelihood,
        data: Any,
        constants: Mapping | None = None,
        *,
        timeout: float = TIMEOUT,
    ) -> bool:
        """Whether prior times likelihood has a finite integral, as for `is_proper`.

        ``data`` lists independent observations: numbers, or rows if each has parts.
        """
        model = self._required, dict(self.domain), likelihood, data, constants
        return within(timeout, lambda: propriety.posterior_is_proper(*model))

    @property
    def _required(self) -> sp.Expr:
        if self.density is None:
            raise ValueError(f"there is no density: {self!r}")
        return self.density

    @property
    def _verdict(self) -> str:
        return f"{self.title} {self.status.replace('undecided', 'is undecided')}"

    def __repr__(self) -> str:
        detail = self.reason or f"density {plain(self.density)}"
        return f"{self._verdict}: {detail}"

    def _repr_markdown_(self) -> str:
        if self.density is None:
            return f"{self._verdict}: {getattr(self.reason, 'markdown', self.reason)}."
        rows = []
        for name, step in self.steps.items():
            if name == "update" and len(step) <= 4:
                rows += [(latex(old), r"\mapsto", new) for old, new in step.items()]
            elif name == "edge":
                rows.append((latex(self.steps["s"]), r"\to", step))
            elif name in _SHOWN:
                rows.append((_SHOWN[name], "=", step))
        rows = [row for row in rows if fits(row[2])]
        theta = ", ".join(map(latex, self.domain)) if len(self.domain) < 4 else r"\cdot"
        rows.append((rf"\pi({theta})", r"\propto", self.density))
        return f"{self._verdict}.\n\n$$\n{aligned(rows)}\n$$"


def derive(
    title: str,
    work: Callable[[Steps], sp.Expr],
    theta: Domains,
    outward: Mapping,
    timeout: float,
) -> Derivation:
    """Run a derivation, which records its steps as it goes and returns the density."""
    steps: Steps = {}
    try:
        density = within(timeout, lambda: work(steps)).xreplace(outward)
        status, reason = "holds", ""
    except RefusalError as refusal:
        density, status, reason = None, refusal.status, refusal.reason
    domain = rename(steps.pop("support", theta), outward)
    shown = {name: step.xreplace(outward) for name, step in steps.items()}
    return Derivation(title, status, density, reason, domain, shown)
