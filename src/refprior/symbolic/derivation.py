"""The result of deriving a prior."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import sympy as sp

from .declarations import rename
from .printing import aligned, fits, latex, plain
from .regions import Domains
from .timelimit import within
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


@dataclass(frozen=True, repr=False, eq=False)
class Derivation:
    """A prior with the steps that led to it, or the reason why there is none."""

    title: str
    status: str
    density: sp.Expr | None
    reason: str
    domain: Mapping
    steps: Mapping[str, Any]

    def __getattr__(self, name: str) -> Any:
        steps = vars(self).get("steps", {})
        if name not in steps:
            raise AttributeError(f"no step {name!r}; the steps are {list(steps)}")
        return steps[name]

    def __repr__(self) -> str:
        detail = self.reason or f"density {plain(self.density)}"
        return f"{self._verdict}: {detail}"

    @property
    def _verdict(self) -> str:
        return f"{self.title} {self.status.replace('undecided', 'is undecided')}"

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
    domain = {
        z.xreplace(outward): rename(d, outward)
        for z, d in steps.pop("support", theta).items()
    }
    shown = {name: step.xreplace(outward) for name, step in steps.items()}
    return Derivation(
        title,
        status,
        density,
        reason,
        MappingProxyType(domain),
        MappingProxyType(shown),
    )
