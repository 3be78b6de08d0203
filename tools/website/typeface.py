"""Serve the text's typeface from the site itself, with its licence."""

import shutil
from importlib.resources import files
from pathlib import Path

from sphinx.application import Sphinx

FILES = [f"SourceSerifPro-{face}.ttf" for face in ("Regular", "It", "Semibold")]


def copy_typeface(app: Sphinx, exception: Exception | None) -> None:
    if app.builder.format == "html":
        folder = Path(app.outdir, "_static", "typeface")
        folder.mkdir(parents=True, exist_ok=True)
        for name in [*FILES, "LICENSE.txt"]:
            shutil.copyfile(
                files("font_source_serif_pro") / "files" / name, folder / name
            )


def setup(app: Sphinx) -> None:
    app.connect("build-finished", copy_typeface)
