"""Find, in a stored notebook, the faults that nbval lets through.

Each rule takes the notebook and yields one message for each fault.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from pairs import fingerprint
from refprior.companion.claims import CLAIM_MIME
from refprior.companion.figures import CAPTION_MARK, FIGURE_PREFIX

NUMBER = re.compile(r"(?<![\d.])(\d*\.\d+|\d+)(\s?\\?%| per ?cent\b)?")
NOT_A_RESULT = re.compile(
    r"""```.*?``` | `[^`]*`                      # code
    | \]\([^)]*\) | https?://\S+                 # addresses
    | (?:§|[Ss]ections?\s|Python\s|CC\sBY\s)\s?[\d.]+
    | (?<![\d.])(?:95\\?%|0\.95(?!\d))           # the nominal level
    """,
    re.DOTALL | re.VERBOSE,
)
SWITCHED_OFF = re.compile(r"nbval[-_]|pytest_validate|(raises|skip)-ex", re.IGNORECASE)
OWN_ROUNDING = re.compile(r":[<>+,\d]*\.\d+[efg%]\}|\bprint\(")
SPHINX_ONLY = re.compile(r"\{[a-z:-]+\}`|^(```|:::)+\{|^\([\w-]+\)=$", re.MULTILINE)


def faults(path: Path) -> list[str]:
    """Everything that is wrong with the pair whose .ipynb is at ``path``."""
    text = path.with_suffix(".md")
    if not (path.exists() and text.exists()):
        return [f"{path.stem} lacks one file of its pair: run make refresh"]
    notebook = jupytext.read(path)
    found = [fault for rule in RULES for fault in rule(notebook)]
    if fingerprint(notebook) != fingerprint(jupytext.read(text)):
        found.append(f"{text.name} and {path.name} are out of step: run make refresh")
    return found


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def bundles(notebook: NotebookNode) -> list[dict]:
    outputs = (output for cell in _code_cells(notebook) for output in cell.outputs)
    return [output.data for output in outputs if "data" in output]


def ran_cleanly(notebook: NotebookNode) -> Iterator[str]:
    for index, cell in enumerate(_code_cells(notebook)):
        if cell.execution_count != index + 1:
            yield f"cell {index} did not run in order"
        for output in cell.outputs:
            if output.output_type in ("error", "stream"):
                yield f"cell {index} stored an error, a warning or printed text"


def checked_in_full(notebook: NotebookNode) -> Iterator[str]:
    for index, cell in enumerate(_code_cells(notebook)):
        if SWITCHED_OFF.search(f"{cell.source} {cell.metadata.get('tags')}"):
            yield f"cell {index} switches its check off"
    for data in bundles(notebook):
        pictured = any(mime.startswith("image/") for mime in data)
        if pictured != data.get("text/plain", "").startswith(FIGURE_PREFIX):
            yield "a picture and its summary must come together: use show()"


def portable(notebook: NotebookNode) -> Iterator[str]:
    for index, cell in enumerate(_code_cells(notebook)):
        if OWN_ROUNDING.search(cell.source):
            yield f"cell {index} formats numbers itself: use rounded() or table()"
    for data in bundles(notebook):
        text = " ".join(str(data[mime]) for mime in data if mime.startswith("text/"))
        if len(data) == 1 and re.search(r"\d\.\d| at 0x", text):
            yield f"the output {text[:40]!r} is not rounded: use formula() or table()"
        if match := re.search(r"\.\d{11}|/(home|tmp|Users)/|\d{4}-\d\d-\d\d", text):
            yield f"an output holds {match[0]!r}, which differs between machines"
    for cell in notebook.cells:
        prose = re.sub(r"\$[^$]*\$", "", cell.source)
        if cell.cell_type == "markdown" and (match := SPHINX_ONLY.search(prose)):
            yield f"{match[0]!r} shows as raw text in a notebook viewer"


def _prose_and_results(notebook: NotebookNode) -> tuple[list[str], list[str]]:
    """Split the page into what its author typed and what its cells computed."""
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    results = []
    for data in bundles(notebook):
        plain = data.get("text/plain", "")
        if claim := data.get(CLAIM_MIME):
            quantity, *values = claim["witness"] or [""]
            prose += [claim["statement"], claim["note"], quantity]
            results += values
        elif plain == CAPTION_MARK:
            prose.append(data["text/markdown"])
        elif plain.startswith(FIGURE_PREFIX):
            prose.append(plain.splitlines()[0])
        else:
            results.append(data.get("text/markdown") or data.get("text/latex") or plain)
    return prose, results


def _numbers(text: str) -> Iterator[tuple[str, Decimal]]:
    """Each decimal and percentage, as written and as a value with its digits."""
    for match in NUMBER.finditer(text):
        if match[2] or "." in match[1]:
            yield match[0], Decimal(match[1]).scaleb(-2 if match[2] else 0)


def prose_matches_outputs(notebook: NotebookNode) -> Iterator[str]:
    prose, results = _prose_and_results(notebook)
    shown = {str(value): value for text in results for _, value in _numbers(text)}
    for text in prose:
        for written, value in _numbers(NOT_A_RESULT.sub(" ", text)):
            place = value.as_tuple().exponent
            if not any(
                result.as_tuple().exponent <= place
                and abs(result - value) <= Decimal("0.5").scaleb(place)
                for result in shown.values()
            ):
                yield f"the prose says {written}, which no output shows"


RULES = (ran_cleanly, checked_in_full, portable, prose_matches_outputs)
