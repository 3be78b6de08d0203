"""Read the two files of a Jupytext pair, and decide which one was edited."""

import hashlib
import json
from pathlib import Path

import jupytext
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parents[1]
# In the .ipynb's metadata: the fingerprint that both files had at the last refresh.
LAST_AGREED = "last_agreed"


def notebooks(book: Path = ROOT / "book") -> list[Path]:
    """The .ipynb path of every pair, whichever of its two files exists."""
    return sorted(
        {
            path.with_suffix(".ipynb")
            for path in book.rglob("*")
            if ".ipynb_checkpoints" not in path.parts
            if path.suffix == ".ipynb"
            or (path.suffix == ".md" and "\n```{code-cell}" in path.read_text("utf-8"))
        }
    )


def fingerprint(notebook: NotebookNode) -> str:
    """A digest of what an author writes: each cell's kind, text and tags."""
    content = [
        (cell.cell_type, cell.source.strip(), cell.metadata.get("tags", []))
        for cell in notebook.cells
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def edited_side(path: Path) -> Path:
    """The file of the pair that holds every edit. Time stamps play no part."""
    text = path.with_suffix(".md")
    if not (path.exists() and text.exists()):
        return text if text.exists() else path
    stored = jupytext.read(path)
    in_text, in_stored = fingerprint(jupytext.read(text)), fingerprint(stored)
    agreed = stored.metadata.get(LAST_AGREED)
    if in_stored in (in_text, agreed):
        return text
    if in_text == agreed:
        return path
    raise ValueError(
        f"{text.name} and {path.name} have both changed since the last refresh. "
        "Copy what you want to keep into one of them, and delete the other."
    )
