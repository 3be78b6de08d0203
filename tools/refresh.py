"""Bring each pair into step, execute it, and store the outputs.

Usage: python tools/refresh.py [CHAPTER ...]
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from pairs import LAST_AGREED, edited_side, fingerprint, notebooks

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# JupyterLab folds by its own metadata, not by the website's tags.
FOLDS = {
    "hide-input": {"source_hidden": True},
    "hide-cell": {"source_hidden": True, "outputs_hidden": True},
}


def refresh(path: Path) -> None:
    source = edited_side(path)
    written = _contents(path)
    notebook = jupytext.read(source)
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"
        cell.source = cell.source.strip()
        tags = cell.metadata.get("tags")
        cell.metadata = {"tags": tags} if tags else {}
    notebook.metadata = {"kernelspec": KERNEL}
    notebook = _formatted(notebook, path)
    NotebookClient(
        notebook, record_timing=False, resources={"metadata": {"path": path.parent}}
    ).execute(env=os.environ | {"REFPRIOR_STRICT": "1"})
    if _contents(path) != written:
        raise ValueError("it was edited while it ran; refresh it again")

    # The kernel reports its Python version, which is no part of the book.
    notebook.metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "jupytext": {"notebook_metadata_filter": "kernelspec,-jupytext"},
    }
    text = path.with_suffix(".md")
    if not text.exists() or fingerprint(jupytext.read(text)) != fingerprint(notebook):
        _replace(text, jupytext.writes(notebook, "md:myst"))
    for cell in notebook.cells:
        for tag in FOLDS.keys() & cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = FOLDS[tag]
    notebook.metadata[LAST_AGREED] = fingerprint(notebook)
    _replace(path, nbformat.writes(notebook) + "\n")


def _formatted(notebook: nbformat.NotebookNode, path: Path) -> nbformat.NotebookNode:
    """Ruff checks the layout of the .ipynb, but cannot format the cells of the .md."""
    ruff = subprocess.run(
        [sys.executable, "-m", "ruff", "format", "--stdin-filename", path],
        input=nbformat.writes(notebook),
        capture_output=True,
        encoding="utf-8",
    )
    if ruff.returncode:
        raise ValueError(ruff.stderr)
    return nbformat.reads(ruff.stdout, as_version=4)


def _contents(path: Path) -> list[bytes]:
    return [p.read_bytes() for p in (path, path.with_suffix(".md")) if p.exists()]


def _replace(path: Path, text: str) -> None:
    """Write in one step, so that an interruption cannot leave half a file."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, "utf-8", newline="\n")
    partial.replace(path)


def _try_refresh(path: Path) -> bool:
    try:
        refresh(path)
    except (CellExecutionError, ValueError, FileNotFoundError) as error:
        print(f"FAILED {os.path.relpath(path)}: {error}", file=sys.stderr)
        return False
    print(f"refreshed {os.path.relpath(path)}")
    return True


def main(names: list[str]) -> int:
    paths = [
        Path(name).resolve().with_suffix(".ipynb") for name in names
    ] or notebooks()
    # The ledger and the errata read what the other chapters have stored.
    last = [path for path in paths if path.stem in ("ledger", "errata")]
    first = [path for path in paths if path not in last]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = [
            ok for batch in (first, last) for ok in pool.map(_try_refresh, batch)
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
