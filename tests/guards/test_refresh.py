"""Refreshing never loses an edit, and changes nothing the second time."""

import shutil

import pytest
from nbclient.exceptions import CellExecutionError

from refresh import refresh

TEXT = """\
---
kernelspec: {name: python3, display_name: Python 3}
---
Alpha omega.

```{code-cell} ipython3
6 * 7
```
"""


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    (folder / "page.md").write_text(TEXT)
    refresh(folder / "page.ipynb")
    return folder


@pytest.fixture
def pair(refreshed, tmp_path):
    folder = shutil.copytree(refreshed, tmp_path / "copy")
    return folder / "page.ipynb", folder / "page.md"


def replace(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_second_refresh_changes_nothing(pair):
    before = [path.read_bytes() for path in pair]
    refresh(pair[0])
    assert [path.read_bytes() for path in pair] == before
    assert b'"42"' in before[0]


@pytest.mark.parametrize("side", [0, 1])
def test_an_edit_survives_even_in_the_older_file(pair, side):
    replace(pair[side], "Alpha", "Beta")
    pair[1 - side].touch()
    refresh(pair[0])
    assert all("Beta omega" in path.read_text() for path in pair)


def test_edits_on_both_sides_are_left_alone(pair):
    replace(pair[0], "Alpha", "Beta")
    replace(pair[1], "omega", "psi")
    before = [path.read_bytes() for path in pair]
    with pytest.raises(ValueError, match="have both changed"):
        refresh(pair[0])
    assert [path.read_bytes() for path in pair] == before


def test_a_failing_cell_stores_nothing(pair):
    replace(pair[1], "* 7", "/ 0")
    before = [path.read_bytes() for path in pair]
    with pytest.raises(CellExecutionError):
        refresh(pair[0])
    assert [path.read_bytes() for path in pair] == before
