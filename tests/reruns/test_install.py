"""The library installs without the book, and an interrupted make can be run again."""

import os
import signal
import subprocess
import sys
import time

import pytest

UV = (sys.executable, "-m", "uv")
HEADLINES = """
import importlib.util
import refprior as rp

assert not any(map(importlib.util.find_spec, ["matplotlib", "IPython", "sphinx"]))
for lam in (0, 1):
    print(round(rp.normal_posterior([0, 1], lam=lam).prob_between(0, 1), 4))
beta, bernoulli = rp.families.beta_by_precision(), rp.likelihoods.bernoulli()
print(rp.method1(beta).density)
for method in rp.method2, rp.method3:
    print(method(beta, bernoulli).density)
"""


@pytest.fixture
def install(run, tmp_path):
    """Install into an empty environment, outside the checkout; give its Python."""
    run(*UV, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    python = tmp_path / "env" / "bin" / "python"

    def install(*arguments):
        run(*UV, "pip", "install", "--python", python, *arguments, cwd=tmp_path)
        return python

    return install


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_library_alone_gives_both_headline_results(
    run, clone, install, tmp_path, source
):
    folder = clone()
    if source == "wheel":
        run(*UV, "build", "--wheel", "--out-dir", tmp_path, cwd=folder)
        python = install(*tmp_path.glob("*.whl"))
    else:
        python = install(f"git+{folder.as_uri()}")
    printed = run(python, "-c", HEADLINES, cwd=tmp_path).splitlines()
    assert printed == ["0.5", "0.7071", *["1/(theta*(1 - theta))"] * 3]


@pytest.mark.parametrize("page", ["gomez/applications", "beyond/real-data"])
def test_a_downloaded_notebook_runs(run, clone, install, tmp_path, page):
    folder = clone()
    python = install(f"refprior[notebook] @ {folder.as_uri()}", "nbclient")
    (folder / "book" / f"{page}.ipynb").rename(tmp_path / "page.ipynb")
    run(python.with_name("jupyter-execute"), "page.ipynb", cwd=tmp_path)


def test_the_lower_bounds(run, clone, install):
    folder = clone()
    project = folder / "pyproject.toml"
    groups = [f"--group={project}:{group}" for group in ("book", "test")]
    install("--resolution=lowest-direct", "-r", project, "--all-extras", *groups)
    python = install("--no-deps", "-e", folder)
    run(python, "-m", "pytest", "-q", "-n", "auto", "--dist", "loadfile", cwd=folder)


def test_an_interrupted_set_up_and_build_can_be_run_again(run, clone):
    folder = clone()
    for sign in (".venv/bin/python", ".venv/bin/uv", "_build/jupyter_execute"):
        make = subprocess.Popen(["make", "book"], cwd=folder, start_new_session=True)
        while not (folder / sign).exists():
            assert make.poll() is None
            time.sleep(0.02)
        os.killpg(make.pid, signal.SIGKILL)
        make.wait()
    run("make", "book", cwd=folder)
    assert (folder / "_build" / "html" / "ledger.json").exists()
