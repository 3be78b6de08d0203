"""Say which version and commit built the book."""

import subprocess
import tomllib
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

CITING_PAGE = "book/reference/citing"


def commit_of(root: Path) -> str:
    """The commit that is checked out. A downloaded archive has none."""
    if not (root / ".git").exists():
        return ""
    command = ["git", "-C", root, "rev-parse", "HEAD"]
    return subprocess.check_output(command, text=True).strip()


def describe(app: Sphinx, config: Config) -> None:
    root = Path(app.srcdir)
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    commit = commit_of(root)
    config.version = project["version"]
    config.release = config.version + (f", commit {commit[:7]}" if commit else "")
    config.html_context["commit"] = commit


def fill_in_citation(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname == CITING_PAGE:
        source[0] = source[0].replace("VERSION", app.config.release)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", describe)
    app.connect("source-read", fill_in_citation)
