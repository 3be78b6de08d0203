"""The stored outputs pass, unchanged, wherever the book is rerun."""

import re
import shutil

import jupytext
import pytest
from nbclient import NotebookClient

from pairs import notebooks

NBVAL = ("-m", "pytest", "-q", "-n", "auto", "--dist", "loadfile", "book")
SETTINGS = {
    "one BLAS thread": {"PYTHONHASHSEED": "1", "OPENBLAS_NUM_THREADS": "1"},
    "two BLAS threads": {"PYTHONHASHSEED": "2", "OPENBLAS_NUM_THREADS": "2"},
    "C locale": {"PYTHONHASHSEED": "3", "LC_ALL": "C"},
    "older processor": {
        "PYTHONHASHSEED": "4",
        "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
    },
}
# Run by each kernel as it starts: jolt every plotted point and every printed number.
NOISE = """
def _add_noise():
    import numpy as np
    from refprior.companion import rounding, summary

    rng = np.random.default_rng(0)
    floats, places = summary._floats, rounding._last_places

    def jolt(x):
        return x * (1 + 1e-12 * rng.choice([-1, 1], np.shape(x)))

    summary._floats = lambda values: jolt(floats(values))
    rounding._last_places = lambda value, digits: places(jolt(value), digits)
    open(MARK, "w").close()

_add_noise()
"""


def needs(program):
    return shutil.which(program) or pytest.fail(f"{program} is not on the PATH")


@pytest.mark.parametrize("name", SETTINGS)
def test_settings(run, checkout, name):
    run(".venv/bin/python", *NBVAL, cwd=checkout, **SETTINGS[name])


def test_noise(run, checkout, tmp_path):
    startup, mark = tmp_path / "profile_default" / "startup", tmp_path / "ran"
    startup.mkdir(parents=True)
    (startup / "noise.py").write_text(NOISE.replace("MARK", repr(str(mark))))
    run(
        ".venv/bin/python",
        *NBVAL,
        cwd=checkout,
        IPYTHONDIR=str(tmp_path),
        PYTHONHASHSEED="5",
    )
    assert mark.exists()


def test_python_3_13(run, clone):
    run("make", "test", f"PYTHON={needs('python3.13')}", cwd=clone())


def test_conda(run, clone, tmp_path):
    folder, prefix = clone(), tmp_path / "env"
    run(
        needs("micromamba"),
        "create",
        "-yp",
        prefix,
        "-f",
        "environment.yml",
        cwd=folder,
    )
    run("micromamba", "run", "-p", prefix, "python", *NBVAL, cwd=folder)


def test_refreshing_leaves_no_difference(run, checkout):
    # The first refresh may redraw PNGs, whose bytes depend on the machine's libraries.
    run("make", "refresh", cwd=checkout)
    first = run("git", "diff", cwd=checkout)
    run("make", "refresh", cwd=checkout)
    assert run("git", "diff", cwd=checkout) == first


def parameter_cells(notebook):
    return [c for c in notebook.cells if "parameters" in c.metadata.get("tags", [])]


@pytest.mark.parametrize(
    "path",
    [path for path in notebooks() if parameter_cells(jupytext.read(path))],
    ids=lambda path: path.stem,
)
def test_other_values_give_other_results_and_fail_no_check(path, monkeypatch):
    def results():
        outputs = (o for cell in notebook.cells for o in cell.get("outputs", []))
        return [{**output.get("data", output), "image/png": ""} for output in outputs]

    notebook = jupytext.read(path)
    stored = results()
    for cell in parameter_cells(notebook):
        cell.source = re.sub(
            r"(?ms)^(your_\w+) = .*?# try (.*?)$", r"\1 = \2", cell.source
        )
    monkeypatch.delenv("REFPRIOR_STRICT")
    NotebookClient(notebook).execute()
    assert results() != stored
    assert not any("output_type" in result for result in results()), "it warned"
