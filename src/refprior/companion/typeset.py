"""Show results as typeset formulas and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import sympy as sp

from refprior.companion.rounding import rounded
from refprior.numeric import Estimate
from refprior.symbolic.printing import latex


@dataclass(frozen=True)
class Typeset:
    """Markdown or LaTeX that a notebook renders, and a terminal prints as it is."""

    text: str
    mime: str = "text/markdown"

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # IPython would store the repr too, doubling the size of every table.
        return {self.mime: self.text, "text/plain": f"<{self.mime}>"}


def _is_inexact(value: object) -> bool:
    return isinstance(value, float | np.floating | sp.Float | Estimate)


def markdown(value: Any, digits: int = 4) -> str:
    """One value as inline Markdown. A string is taken to be Markdown already."""
    if isinstance(value, bool | np.bool_ | sp.logic.boolalg.BooleanAtom):
        return "yes" if value else "no"
    if isinstance(value, Estimate):
        parts = (value.value, value.standard_error)
        return " ± ".join(rounded(part, digits) for part in parts)
    if _is_inexact(value):
        return rounded(value, digits)
    if isinstance(value, tuple | list | np.ndarray):
        return "(" + ", ".join(markdown(part, digits) for part in value) + ")"
    if isinstance(value, sp.Basic | sp.MatrixBase):
        return f"${latex(value)}$"
    if isinstance(value, int | np.integer | Decimal):
        return str(value).replace("-", "−")
    if isinstance(value, str):
        return value
    raise TypeError(f"cannot typeset a {type(value).__name__}")


def formula(
    left: str | sp.Basic,
    *results: Any,
    relation: str = "=",
    stack: bool = False,
    digits: int = 4,
) -> Typeset:
    r"""A displayed equation: a name in LaTeX, then one or more computed results.

    A float follows ``\approx``. With ``stack``, each result has a line of its own.

    >>> formula("P", 1 / sp.sqrt(2), 2**-0.5)
    $$P = \frac{1}{\sqrt{2}} \approx 0.7071$$
    """
    terms = []
    for result in results:
        if isinstance(result, str):
            raise TypeError("a result must be computed, not typed")
        if _is_inexact(result):
            number = markdown(result, digits).replace("−", "-").replace("±", r"\pm")
            terms.append(rf"\approx {number}")
        else:
            terms.append(f"{relation} {latex(result)}")
    name = left if isinstance(left, str) else latex(left)
    if stack:
        lines = r" \\ &".join(terms)
        body = rf"\begin{{aligned}} {name} &{lines} \end{{aligned}}"
    else:
        body = " ".join([name, *terms])
    return Typeset(f"$${body}$$", "text/latex")


def _cell(value: Any, digits: int) -> str:
    """Keep a value inside its cell: a bar would end it, and ``<`` could open a tag."""
    pieces = markdown(value, digits).replace("\n", " ").split("$")
    pieces[::2] = [p.replace("|", r"\|").replace("<", "&lt;") for p in pieces[::2]]
    pieces[1::2] = [p.replace("|", r"\vert ") for p in pieces[1::2]]
    return "$".join(pieces)


def table(
    header: Sequence[Any],
    rows: Iterable[Sequence[Any]],
    digits: int | Sequence[int] = 4,
) -> Typeset:
    """A table of text, formulas, numbers and estimates.

    ``digits`` is the number of decimal places, for all columns or for each.

    >>> table(["prior", "P"], [["right Haar", 0.5]], digits=2)
    | prior | P |
    | :-- | :-- |
    | right Haar | 0.50 |
    """
    places = [digits] * len(header) if isinstance(digits, int) else digits
    lines = [
        " | ".join(_cell(value, n) for value, n in zip(row, places, strict=True))
        for row in [header, [":--"] * len(header), *rows]
    ]
    return Typeset("\n".join(f"| {line} |" for line in lines))
