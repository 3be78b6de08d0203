"""The ways in which a derivation stops, and the sentences that say why."""

from typing import Any

from .printing import latex, plain


class Sentence(str):
    """Plain text that also knows its Markdown form, with formulas typeset."""

    markdown: str


def say(template: str, *parts: Any) -> Sentence:
    """Fill the braces of a template with words, numbers, formulas or points."""

    def both(part: Any) -> tuple[str, str]:
        if isinstance(part, str):
            return part, getattr(part, "markdown", part)
        if isinstance(part, float):
            return f"{part:.4g}", f"{part:.4g}"
        if isinstance(part, dict):
            pairs = [(z, f"{number:.4g}") for z, number in part.items()]
            return (
                ", ".join(f"{z} = {number}" for z, number in pairs),
                ", ".join(f"${latex(z)}$ = {number}" for z, number in pairs),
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


class FailsError(RefusalError):
    """A condition of the definition is false."""

    status = "fails"


class UndecidedError(RefusalError):
    """The answer could not be established, or not in the time allowed."""

    status = "undecided"
