"""pyproject.toml, the lock and environment.yml describe one environment."""

import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pairs import ROOT

CONDA_NAMES = {"matplotlib-base": "matplotlib"}


def by_name(lines):
    requirements = {}
    for requirement in map(Requirement, lines):
        name = canonicalize_name(requirement.name)
        requirements.setdefault(CONDA_NAMES.get(name, name), []).append(requirement)
    return requirements


settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
groups = [
    settings["project"]["dependencies"],
    *settings["project"]["optional-dependencies"].values(),
    *settings["dependency-groups"].values(),
]
DECLARED = by_name(line for group in groups for line in group)
LOCKED = by_name((ROOT / "requirements.lock").read_text("utf-8").splitlines())
*conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
CONDA = by_name(line for line in conda + pip["pip"] if line != "-e .")


def test_conda_lists_what_is_declared():
    assert CONDA.keys() - {"python", "pip"} == DECLARED.keys()


@pytest.mark.parametrize("name", DECLARED)
def test_conda_keeps_the_bounds_and_the_lock_meets_them(name):
    (declared,), (in_conda,) = DECLARED[name], CONDA[name]
    assert set(declared.specifier) <= set(in_conda.specifier)
    for locked in LOCKED[name]:
        (pin,) = locked.specifier
        assert pin.operator == "=="
        assert pin.version in in_conda.specifier
