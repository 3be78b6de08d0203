"""Give a verdict on each statement of the papers, and record it for the ledger."""

import re
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

import sympy as sp
from IPython.display import display

from refprior.companion.evidence import CheckFailed, Evidence
from refprior.companion.typeset import Typeset, markdown, table

CLAIM_MIME = "application/vnd.refprior.claim+json"
VERDICT_WORDS = {
    "holds": "holds",
    "misprint": "misprint",
    "condition": "needs a condition",
    "loose": "can be sharpened",
    "not checkable": "not checkable",
}


@dataclass(frozen=True)
class Claim:
    """What a chapter found about one statement. The text fields are Markdown."""

    id: str
    verdict: str
    statement: str
    note: str
    routes: list[str]
    independent_routes: int
    printed: str = ""
    corrected: str = ""
    # What was evaluated, its value as printed, and its value as corrected.
    witness: list[str] | None = None

    @property
    def anchor(self) -> str:
        return f"claim-{self.id.lower()}"

    def line(self) -> str:
        mark = "✓" if self.verdict == "holds" else "◇"
        verdict = VERDICT_WORDS[self.verdict].capitalize()
        if self.routes:
            verdict += f" ({', '.join(self.routes)})"
        parts = [f"{mark} **{self.id}**", self.statement, f"*{verdict}.*", self.note]
        if self.witness:
            quantity, printed, corrected = self.witness
            parts.append(f"{quantity}: {printed} as printed, {corrected} as corrected.")
        anchor = f'<span id="{self.anchor}" class="claim"></span>'
        return anchor + " ".join(filter(None, parts))


class Claims:
    """The statements that one chapter checks. Each verdict shows as one line.

    A verdict takes the statement's id, the statement in a sentence, and the
    :func:`agree` checks behind it, the main one first.
    """

    def __init__(self) -> None:
        self._checked: dict[str, tuple[Claim, tuple[Evidence, ...]]] = {}

    def holds(self, id: str, statement: str, *checks: Evidence, note: str = "") -> None:
        """The statement is true as printed."""
        self._record(id, "holds", statement, note, _required(checks))

    def condition(self, id: str, statement: str, *checks: Evidence, note: str) -> None:
        """It is true under a condition, given in ``note``, that the paper omits."""
        self._record(id, "condition", statement, note, _required(checks))

    def loose(self, id: str, statement: str, *checks: Evidence, note: str) -> None:
        """It is true, and ``note`` gives a sharper result."""
        self._record(id, "loose", statement, note, _required(checks))

    def not_checkable(self, id: str, statement: str, *, note: str) -> None:
        """No computation bears on it, for the reason in ``note``."""
        self._record(id, "not checkable", statement, note, ())

    def misprint(
        self,
        id: str,
        statement: str,
        *checks: Evidence,
        printed: Any,
        witness: tuple[str, Any, Any],
        note: str,
        corrected: Any = None,
    ) -> None:
        """The printed form is wrong, and the one stated in the first check is right.

        ``witness`` names a quantity, then gives its value under the printed form and
        under the correction. ``corrected`` replaces the first check's form for display.
        """
        first, *_ = _required(checks)
        quantity, wrong, right = witness
        shown = [markdown(value) for value in (wrong, right)]
        if shown[0] == shown[1] or abs(complex(wrong) - complex(right)) < 1e-4:
            raise CheckFailed(f"{id}: the witness does not tell the two forms apart")
        self._record(
            id,
            "misprint",
            statement,
            note,
            checks,
            printed=markdown(printed),
            corrected=markdown(first.stated if corrected is None else corrected),
            witness=[quantity, *shown],
        )

    def notation(
        self, id: str, statement: str, *checks: Evidence, printed: str, corrected: str
    ) -> None:
        """A slip of notation alone, which no number can show."""
        note = f"For {printed} read {corrected}."
        forms = {"printed": printed, "corrected": corrected}
        self._record(id, "misprint", statement, note, checks, **forms)

    def recap(self, **labels: str) -> Typeset:
        """A table of printed against reproduced, for the ids given, each labelled."""
        rows = []
        for id, label in labels.items():
            claim, checks = self._checked[id]
            printed = claim.printed or checks[0].stated
            found = claim.corrected or next(iter(checks[0].found.values()))
            if isinstance(printed, Decimal) and isinstance(found, sp.Expr):
                found = float(found)
            rows.append([label, printed, found, VERDICT_WORDS[claim.verdict]])
        return table(["Result", "Printed", "Reproduced", "Verdict"], rows)

    def _record(
        self,
        id: str,
        verdict: str,
        statement: str,
        note: str,
        checks: tuple[Evidence, ...],
        **slip: Any,
    ) -> None:
        if not re.fullmatch("[BG][1-9][0-9]*", id):
            raise ValueError(f"{id!r} is not an id such as 'B12' or 'G7'")
        routes = sorted({route for check in checks for route in check.found})
        independent = max((check.independent_routes for check in checks), default=0)
        claim = Claim(id, verdict, statement, note, routes, independent, **slip)
        self._checked[id] = claim, checks
        display({"text/markdown": claim.line(), CLAIM_MIME: asdict(claim)}, raw=True)


def _required(checks: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    if not checks or not all(isinstance(check, Evidence) for check in checks):
        raise ValueError("a verdict needs one or more results of agree()")
    return checks
