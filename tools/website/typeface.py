"""Put the text's typeface, with its licence, where the site or LaTeX will look."""

import shutil
from pathlib import Path

from font_source_serif_pro import font_directory
from sphinx.application import Sphinx

FACES = ("Regular", "It", "Semibold", "SemiboldIt")


def copy_typeface(app: Sphinx) -> None:
    site = app.builder.format == "html"
    folder = Path(app.outdir, "_static/typeface" if site else "typeface")
    folder.mkdir(parents=True, exist_ok=True)
    for name in ["LICENSE.txt", *(f"SourceSerifPro-{face}.ttf" for face in FACES)]:
        shutil.copyfile(Path(font_directory, name), folder / name)


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", copy_typeface)
