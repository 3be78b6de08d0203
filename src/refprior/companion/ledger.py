"""Gather the verdicts that the chapters stored, one for every statement."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from refprior.companion.claims import CLAIM_MIME, Claim

IDS = (*(f"B{n}" for n in range(1, 43)), *(f"G{n}" for n in range(1, 46)))


@dataclass(frozen=True)
class Entry:
    """A verdict, and the chapter that gave it, as a path from the ``book`` folder."""

    claim: Claim
    chapter: Path

    @property
    def link(self) -> str:
        """A Markdown link to the verdict, from a page in ``book/reference``."""
        return f"[{self.claim.id}](../{self.chapter.as_posix()}#{self.claim.anchor})"

    @property
    def url(self) -> str:
        """The verdict's address from the root of the website."""
        page = self.chapter.with_suffix(".html").as_posix()
        return f"book/{page}#{self.claim.anchor}"


def read_ledger(book: str | Path, ids: tuple[str, ...] = IDS) -> list[Entry]:
    """Every verdict stored in the chapters under ``book``, in the order of ``ids``.

    Raises ``ValueError`` if an id is missing, repeated or unknown.
    """
    entries = [
        Entry(Claim(**output["data"][CLAIM_MIME]), path.relative_to(book))
        for path in Path(book).glob("*/*.ipynb")
        if not path.parent.name.startswith(".")
        for cell in json.loads(path.read_bytes())["cells"]
        for output in cell.get("outputs", [])
        if CLAIM_MIME in output.get("data", {})
    ]
    if not entries:
        raise ValueError(f"no chapters under {book}: this page needs the whole book")
    counts = Counter(entry.claim.id for entry in entries)
    faults = {
        "missing": [id for id in ids if id not in counts],
        "repeated": [id for id in ids if counts[id] > 1],
        "unknown": sorted(counts.keys() - ids),
    }
    report = [f"{kind}: {', '.join(found)}" for kind, found in faults.items() if found]
    if report:
        raise ValueError("claims " + "; ".join(report))
    return sorted(entries, key=lambda entry: ids.index(entry.claim.id))
