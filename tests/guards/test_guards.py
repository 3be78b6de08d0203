"""Damage a tiny book in each way that the guards should catch, and see them fail."""

import shutil
import subprocess
import sys

import jupytext
import nbformat
import pytest

from audit import faults
from pairs import ROOT
from refprior.companion.ledger import read_ledger
from refresh import refresh

CELLS = {
    "setup": """\
import numpy as np
import sympy as sp
from refprior.companion import Claims, agree, formula, panels, show, slider
x = np.linspace(1, 2, 50)
words = {"caption": "A caption.", "alt": "A picture."}
def draw(plot):
    figure, axes = panels(height=1)
    plot(axes)
    axes.set(xlim=(0, 3), ylim=(0, 3))
    return figure""",
    "number": 'formula("P", 2**-0.5)',
    "curve": "show(draw(lambda ax: ax.plot(x, 1.0 * x)), **words)",
    "band": "show(draw(lambda ax: ax.fill_between(x, 1.0 * x)), **words)",
    "bar": "show(draw(lambda ax: ax.bar([1, 2], [1.0, 2])), **words)",
    "scatter": "show(draw(lambda ax: ax.scatter(x, 1.0 * x)), **words)",
    "image": "show(draw(lambda ax: ax.imshow([x], extent=(0, 1.0, 0, 2))), **words)",
    "labels": "show(draw(lambda ax: [*map(ax.text, [1, 2], [1, 2], 'LR')]), **words)",
    "frame": """\
def frame(k):
    return draw(lambda ax: ax.plot(x, x / k * (1.0 if k == 3 else 1)))
slider(frame, [1, 2, 3], name="k", still=1, **words)""",
    "claim": 'Claims().holds("B1", "Half.", agree(sp.S(1) / 2, exact=sp.cos(0) / 2))',
    "raises": "y = 1 / 1",
    "untouched": 'formula("Q", 1 / 3)',
}
# For each cell: the edit, and what nbval must then say.
DAMAGE = {
    "number": ("", "", "0.7072"),
    **dict.fromkeys(
        ["curve", "band", "bar", "scatter", "image"], ("1.0", "1.001", "mismatch")
    ),
    "labels": ("LR", "RL", "Text 'L'"),
    "frame": ("1.0", "1.001", "Frame k = 3.00"),
    "claim": ("sp.S(1) / 2", "1 / sp.sqrt(2)", "CheckFailed"),
    "raises": ("/ 1", "/ 0", "ZeroDivisionError"),
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "part" / "tiny.ipynb"
    path.parent.mkdir()
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS.values()]
    prose = nbformat.v4.new_markdown_cell("It is 0.707, or 70.7%, at the 95% level.")
    nbformat.write(nbformat.v4.new_notebook(cells=[*cells, prose]), path)
    refresh(path)
    return path


@pytest.fixture
def path(original, tmp_path):
    return shutil.copytree(original.parent, tmp_path / "part") / original.name


@pytest.fixture(scope="module")
def nbval_report(original, tmp_path_factory):
    notebook = nbformat.read(original, 4)
    for name, cell in zip(CELLS, notebook.cells, strict=False):
        if name in DAMAGE:
            cell.source = cell.source.replace(*DAMAGE[name][:2])
    damaged = tmp_path_factory.mktemp("damaged") / original.name
    damaged.write_text(nbformat.writes(notebook).replace("0.7071", "0.7072"), "utf-8")
    # The project's own settings, so that loosening them fails here.
    command = ["pytest", "-c", ROOT / "pyproject.toml", "--rootdir", damaged.parent]
    return subprocess.run(
        [sys.executable, "-X", "utf8", "-m", *command, "--color=no", damaged],
        capture_output=True,
        encoding="utf-8",
    ).stdout


def failure(report, name):
    heading = f"tiny.ipynb::Cell {list(CELLS).index(name)} _"
    assert heading in report
    return report.split(heading)[1].split(" tiny.ipynb::Cell")[0]


@pytest.mark.parametrize("name", DAMAGE)
def test_nbval_fails_the_damaged_cell(nbval_report, name):
    assert DAMAGE[name][2] in failure(nbval_report, name)


def test_nbval_passes_the_other_cells(nbval_report):
    assert f"{len(DAMAGE)} failed, {len(CELLS) - len(DAMAGE)} passed" in nbval_report


def test_the_message_gives_both_values(nbval_report):
    assert "0.7071" in failure(nbval_report, "number")


def test_the_undamaged_book_passes(path):
    assert faults(path) == []
    assert len(read_ledger(path.parents[1], ids=("B1",))) == 1


def edit(path, change):
    """Change both files of the pair alike."""
    notebook = nbformat.read(path, 4)
    change(notebook.cells)
    nbformat.write(notebook, path)
    path.with_suffix(".md").write_text(jupytext.writes(notebook, "md:myst"), "utf-8")


@pytest.mark.parametrize(
    ("prose", "message"),
    [
        ("It is 0.708.", "the prose says 0.708,"),
        ("It is $70.8\\%$.", "the prose says 70.8\\%,"),
        ("It is 72 per cent.", "the prose says 72 per cent,"),
        ("It is 0.70710.", "the prose says 0.70710,"),
        ("It is 0.951.", "the prose says 0.951,"),
        ("See {cite}`x`.", "shows as raw text"),
    ],
)
def test_changed_prose_is_caught(path, prose, message):
    edit(path, lambda cells: cells[-1].update(source=prose))
    (fault,) = faults(path)
    assert message in fault


@pytest.mark.parametrize("typed", ["A caption.", "A picture.", "Half."])
def test_a_typed_output_cannot_vouch_for_its_own_number(path, typed):
    for file in (path, path.with_suffix(".md")):
        file.write_text(file.read_text("utf-8").replace(typed, "0.42"), "utf-8")
    assert set(faults(path)) == {"the prose says 0.42, which no output shows"}


def output(kind, **fields):
    return [nbformat.v4.new_output(kind, **fields)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"outputs": [], "execution_count": None}, "did not run in order"),
        ({"execution_count": 99}, "did not run in order"),
        ({"outputs": output("stream", name="stderr")}, "a warning"),
        ({"source": "# NBVAL" + "_SKIP"}, "switches its check off"),
        ({"source": "f'{x:.3f}'"}, "formats numbers itself"),
        (
            {"outputs": output("display_data", data={"text/plain": "0.1"})},
            "not rounded",
        ),
        ({"outputs": output("display_data", data={"image/png": ""})}, "use show()"),
        (
            {"outputs": output("display_data", data={"text/plain": "/home/a"})},
            "differs",
        ),
    ],
)
def test_a_cell_that_escapes_nbval_is_caught(path, change, message):
    edit(path, lambda cells: cells[-2].update(change))
    (fault,) = faults(path)
    assert message in fault


def test_a_pair_out_of_step_is_caught(path):
    text = path.with_suffix(".md")
    text.write_text(text.read_text("utf-8") + "\nMore.\n", "utf-8")
    assert faults(path) == ["tiny.md and tiny.ipynb are out of step: run make refresh"]


def test_a_dropped_claim_is_caught(path):
    with pytest.raises(ValueError, match="missing: B2"):
        read_ledger(path.parents[1], ids=("B1", "B2"))
    edit(path, lambda cells: cells.pop(list(CELLS).index("claim")))
    with pytest.raises(ValueError, match="no chapters"):
        read_ledger(path.parents[1], ids=("B1",))
