"""Fold code away, and join each figure to its caption."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

CAPTION = '<span class="figure-caption">'
LABELS = {"tag_setup": "Set-up", "tag_solution": "Solution"}


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


class FoldCells(SphinxPostTransform):
    """On the site, a folded cell is one word. In print, only the solutions remain."""

    default_priority = 190  # before MyST-NB folds them in its own way

    def run(self) -> None:
        for cell in list(self.document.findall(nodes.container)):
            mode = cell.attributes.pop("hide_mode", None)
            if mode is None:
                continue
            source, output = cell[:1], cell[1:]
            start = len(source) if mode == "output" else 0
            end = len(source) if mode == "input" else len(source + output)
            label = next((LABELS[c] for c in cell["classes"] if c in LABELS), "Code")
            if self.app.builder.format == "html":
                cell.insert(end, _html("</details>"))
                cell.insert(start, _html(f"<details><summary>{label}</summary>"))
            elif label == "Solution":
                cell.insert(0, nodes.raw("", r"\solutionheading", format="latex"))
            else:
                del cell[start:end]


class CaptionFigures(SphinxPostTransform):
    """Make one figure of a picture and the marked paragraph that follows it."""

    default_priority = 180  # after MyST-NB has chosen each output's format

    def run(self) -> None:
        marks = [n for n in self.document.findall(nodes.raw) if n.astext() == CAPTION]
        for number, mark in enumerate(marks, start=1):
            paragraph = mark.parent
            _, _, word, *text = paragraph.children  # the mark's two tags, "Figure."
            picture = paragraph.previous_sibling()
            paragraph.parent.remove(picture)
            if self.app.builder.format == "html":
                text.insert(0, word)
            else:
                picture["width"] = "88%"
            caption = nodes.caption("", "", *text)
            figure = nodes.figure("", picture, caption, ids=[f"figure-{number}"])
            paragraph.replace_self(figure)


def setup(app: Sphinx) -> None:
    app.add_post_transform(FoldCells)
    app.add_post_transform(CaptionFigures)
