"""Build a tiny book with the real configuration, to see what passes and what fails."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.errors import ConfigError

from refprior.companion.claims import CLAIM_MIME
from refprior.companion.ledger import IDS
from website.launch import ADDRESS, repository_name

ROOT = Path(__file__).resolve().parents[2]
VERDICTS = f"""\
from IPython.display import Markdown, display
for id in {IDS}:
    display(Markdown(f'<span id="claim-{{id.lower()}}" class="claim"></span>{{id}}'))
"""


def write_chapter(book, text, code=VERDICTS, ids=IDS):
    """A chapter that has stored a verdict on each of ``ids``."""
    blank = {"verdict": "holds", "statement": "", "note": "", "independent_routes": 1}
    claims = [{"id": id, "routes": ["exact"], **blank} for id in ids]
    outputs = [nbformat.v4.new_output("display_data", {CLAIM_MIME: c}) for c in claims]
    cells = [
        new_markdown_cell(f"# Chapter\n\n{text}"),
        new_code_cell(code, outputs=outputs),
    ]
    nbformat.write(new_notebook(cells=cells), book / "book/part/chapter.ipynb")


@pytest.fixture
def book(tmp_path):
    for name in ("_config.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "tools/website", tmp_path / "tools/website")
    (tmp_path / "book/part").mkdir(parents=True)
    (tmp_path / "book/index.md").write_text(
        "# Front\n\n[B12](part/chapter.ipynb#claim-b12)"
    )
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/index\nchapters:\n- file: book/part/chapter"
    )
    return tmp_path


def build(book, address=""):
    program = shutil.which("jupyter-book", path=Path(sys.executable).parent)
    return subprocess.run(
        [program, "build", "."],
        cwd=book,
        env=os.environ | {ADDRESS: address},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def test_each_build_runs_afresh_and_launches_need_an_address(book):
    count_runs = "with open('runs', 'a') as runs: runs.write('x')\n"
    write_chapter(book, "[G1](#claim-g1)", count_runs + VERDICTS)
    page = book / "_build/html/book/part/chapter.html"

    result = build(book)
    assert result.returncode == 0, result.stdout
    assert "WARNING" not in result.stdout
    assert "index.html" in result.stdout
    for service in ("github.com", "mybinder", "colab"):
        assert service not in page.read_text("utf-8")

    result = build(book, "https://github.com/owner/name")
    assert result.returncode == 0, result.stdout
    assert (book / "book/part/runs").read_text() == "xx"
    html = page.read_text("utf-8")
    assert "mybinder.org/v2/gh/owner/name/HEAD?urlpath=lab/tree/book/part/" in html
    assert "/github/owner/name/blob/colab/book/part/chapter.ipynb" in html
    copy = nbformat.read(book / "_build/colab/book/part/chapter.ipynb", as_version=4)
    assert "https://github.com/owner/name" in copy.cells[0].source
    assert "%pip install" in copy.cells[0].source


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"text": "[B99](chapter.ipynb#claim-b99)"}, "claim-b99"),
        ({"code": VERDICTS + "1 / 0"}, "ZeroDivisionError"),
        ({"code": VERDICTS + "import warnings; warnings.warn('Mind!')"}, "stderr"),
        ({"ids": IDS[:-1]}, f"missing: {IDS[-1]}"),
    ],
    ids=["wrong link", "error", "warning", "missing id"],
)
def test_a_fault_fails_the_build(book, fault, message):
    write_chapter(book, **{"text": "Text.", **fault})
    result = build(book)
    assert result.returncode != 0
    assert message in result.stdout


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/owner/a.book",
        "https://github.com/owner/a.book.git",
        "github.com/owner/a.book/ ",
        "git@github.com:owner/a.book.git",
    ],
)
def test_address_in_any_usual_form(address):
    assert repository_name(address) == "owner/a.book"


@pytest.mark.parametrize("address", ["owner", "https://example.org/owner/name"])
def test_other_address_is_refused(address):
    with pytest.raises(ConfigError, match="OWNER/NAME"):
        repository_name(address)
