"""Offer each page for download and, given the repository's address, for launching.

Binder installs the package from ``.binder/``. Colab installs nothing, and opens only
notebooks that are on GitHub. So the build writes copies that begin by installing the
package, and the workflow pushes those to a branch of their own.
"""

import os
import re
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.errors import ConfigError

ADDRESS = "REFPRIOR_REPOSITORY"
COLAB_BRANCH = "colab"
# The clone is for the ledger and the errata, which read the other chapters.
INSTALL = """\
# Fetch the book, and install its package.
!git clone --quiet https://github.com/{repository} ~/reference-priors
!git -C ~/reference-priors checkout --quiet {commit}
%pip install --quiet ~/reference-priors
%cd -q ~/reference-priors/{folder}"""


def repository_name(address: str) -> str:
    """``owner/name``, from an address in any form that GitHub offers."""
    match = re.fullmatch(
        r"(?:(?:https?://)?(?:www\.)?github\.com/|git@github\.com:)"
        r"([\w-]+/[\w.-]+?)(?:\.git)?/?",
        address.strip(),
    )
    if not match:
        raise ConfigError(
            f"{ADDRESS} must be like https://github.com/OWNER/NAME, not {address!r}"
        )
    return match[1]


def read_address(app: Sphinx, config: Any) -> None:
    address = os.environ.get(ADDRESS)
    config.html_context["repository"] = repository_name(address) if address else ""


def add_launches(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    repository, commit = context["repository"], context["commit"] or "HEAD"
    if not repository or context.get("page_source_suffix") != ".ipynb":
        return
    path = f"{page}.ipynb"
    notebook = nbformat.read(Path(app.srcdir, path), as_version=4)
    folder = Path(path).parent.as_posix()
    install = INSTALL.format(repository=repository, commit=commit, folder=folder)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(install, id="install"))
    copy = Path(app.outdir).parent / COLAB_BRANCH / path
    copy.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, copy)
    context["launches"] = {
        "Binder": f"https://mybinder.org/v2/gh/{repository}/{commit}"
        f"?urlpath=lab/tree/{path}",
        "Colab": f"https://colab.research.google.com/github/{repository}"
        f"/blob/{COLAB_BRANCH}/{path}",
    }


def setup(app: Sphinx) -> None:
    app.connect("config-inited", read_address)
    app.connect("html-page-context", add_launches)
