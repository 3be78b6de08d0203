"""A stranger's copy of the last commit, in a folder with an awkward name."""

import os
import subprocess
import sys

import pytest

from pairs import ROOT


@pytest.fixture(scope="session")
def run():
    def run(*command, cwd, **variables):
        done = subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout[-6000:]
        return done.stdout

    return run


@pytest.fixture(scope="session")
def clone(run, tmp_path_factory):
    def clone():
        folder = tmp_path_factory.mktemp("clone") / "Gómez y Bernardo"
        run("git", "clone", "-q", ROOT, folder, cwd=ROOT)
        return folder

    return clone


@pytest.fixture(scope="session")
def checkout(run, clone):
    folder = clone()
    run("make", ".venv/installed", f"PYTHON={sys.executable}", cwd=folder)
    return folder
