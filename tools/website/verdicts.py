"""Make each verdict a target for links, and serve them all as ``ledger.json``."""

import json
import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging

from refprior.companion.ledger import read_ledger

logger = logging.getLogger(__name__)
ANCHOR = re.compile(r'<span id="(claim-(\w+))" class="claim">')


class AnchorVerdicts(SphinxTransform):
    """MyST checks a link's anchor against the page's headings: add the verdicts."""

    default_priority = 500  # before links within the page are resolved

    def apply(self) -> None:
        for tag in list(self.document.findall(nodes.raw)):
            if match := ANCHOR.fullmatch(tag.astext()):
                anchor, id = match.groups()
                line = tag.parent
                line[:2] = [nodes.target(ids=[anchor])]
                box = nodes.container(classes=["claim"])
                line.replace_self(box)
                box += line
                slugs = self.env.metadata[self.env.docname]["myst_slugs"]
                slugs[anchor] = (line.line, anchor, id.upper())


def write_ledger(app: Sphinx, exception: Exception | None) -> None:
    if exception or app.builder.format != "html":
        return
    try:
        entries = read_ledger(Path(app.srcdir, "book"))
    except ValueError as error:
        logger.error(f"no ledger.json: {error}")
        app.statuscode = 1
        return
    ledger = [
        {
            "id": entry.claim.id,
            "verdict": entry.claim.verdict,
            "url": entry.url,
            "routes": entry.claim.routes,
        }
        for entry in entries
    ]
    Path(app.outdir, "ledger.json").write_text(json.dumps(ledger, indent=1), "utf-8")


def setup(app: Sphinx) -> None:
    app.add_transform(AnchorVerdicts)
    app.connect("build-finished", write_ledger)
