"""Each half of the library loads without the other."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("name", "unwanted"), [("normal_posterior", "sympy"), ("method1", "scipy")]
)
def test_a_name_loads_only_its_own_half(name, unwanted):
    program = f"import sys, refprior; refprior.{name}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {unwanted, "matplotlib", "IPython"}.isdisjoint(loaded)
