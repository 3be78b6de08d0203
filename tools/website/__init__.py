"""The Sphinx extension that makes the notebooks into the website and the PDF."""

from sphinx.application import Sphinx

PARTS = (
    "execute",
    "cells",
    "verdicts",
    "edition",
    "launch",
    "api",
    "typeface",
    "printing",
)


def setup(app: Sphinx) -> None:
    # What `--warningiserror --keep-going` sets: report every warning, then fail.
    app.keep_going = True
    for part in PARTS:
        app.setup_extension(f"{__name__}.{part}")
