"""The ways in which a derivation stops, and the sentences that say why."""

import math
from fractions import Fraction
from typing import Any

from .printing import latex, plain


class Sentence(str):
    """Plain text that also knows its Markdown form, with formulas typeset."""

    markdown: str


def _number(x: float) -> str:
    """A simple fraction if it is one, and otherwise four digits."""
    simple = Fraction(x).limit_denominator(9) if abs(x) < 2 else 0
    return str(simple) if math.isclose(simple, x, rel_tol=1e-9) else f"{x:.4g}"


def say(template: str, *parts: Any) -> Sentence:
    """Fill the braces of a template with words, numbers, formulas or points."""

    def both(part: Any) -> tuple[str, str]:
        if isinstance(part, str):
            return part, getattr(part, "markdown", part)
        if isinstance(part, float | int):
            return _number(part), _number(part)
        if isinstance(part, dict):
            pairs = [(both(z), both(x)) for z, x in part.items()]
            return (
                ", ".join(f"{z[0]} = {x[0]}" for z, x in pairs),
                ", ".join(f"{z[1][:-1]} = {x[1].strip('$')}$" for z, x in pairs),
            )
        if isinstance(part, list | tuple):
            forms = [both(item) for item in part]
            return ", ".join(f[0] for f in forms), ", ".join(f[1] for f in forms)
        return plain(part), f"${latex(part)}$"

    forms = [both(part) for part in parts]
    sentence = Sentence(template.format(*(form[0] for form in forms)))
    sentence.markdown = template.format(*(form[1] for form in forms))
    return sentence


class ModelError(ValueError):
    """The model is malformed: the caller's mistake, and so never "undecided"."""


class RefusalError(ValueError):
    """There is no answer. The arguments are those of `say`."""

    status: str

    def __init__(self, template: str, *parts: Any) -> None:
        self.reason = say(template, *parts)
        super().__init__(self.reason)

    def __reduce__(self) -> tuple:
        return type(self), ("{}", self.reason)


class FailsError(RefusalError):
    """A condition of the definition is false."""

    status = "fails"


class UndecidedError(RefusalError):
    """The answer could not be established, or not in the time allowed."""

    status = "undecided"
