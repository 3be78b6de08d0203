"""The stored notebooks, read as files."""

import re

import jupytext
import pytest

from audit import bundles, faults
from pairs import ROOT, notebooks

CHAPTERS = [
    path
    for path in notebooks()
    if path.parent.name in ("bernardo", "gomez", "beyond") and path.stem != "advice"
]


def page(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.mark.parametrize("path", notebooks(), ids=page)
def test_notebook_has_no_fault(path):
    assert faults(path) == []


@pytest.mark.parametrize("path", CHAPTERS, ids=page)
def test_chapter_has_a_figure_and_folded_solutions(path):
    notebook = jupytext.read(path)
    assert any("image/png" in data for data in bundles(notebook))
    solutions = [c for c in notebook.cells if "solution" in c.metadata.get("tags", [])]
    assert len(solutions) >= 2
    assert all("hide-cell" in cell.metadata.tags and cell.outputs for cell in solutions)


def test_every_page_is_in_the_contents():
    contents = (ROOT / "_toc.yml").read_text("utf-8")
    listed = re.findall(r"(?:root|file): (\S+)", contents)
    paired = notebooks()
    plain = [
        path
        for path in (ROOT / "book").rglob("*.md")
        if path.with_suffix(".ipynb") not in paired
        if ".ipynb_checkpoints" not in path.parts
    ]
    assert sorted(ROOT / name for name in listed) == sorted(paired + plain)
