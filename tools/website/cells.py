"""Present the cells: fold code, caption figures and enlarge formulas in tables."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.writers.html5 import HTML5Translator

CAPTION = '<span class="figure-caption">'
LABELS = {"tag_setup": "Set-up", "tag_solution": "Solution"}


class Fold(nodes.comment):
    """A part that the reader can unfold. As a comment, it is left out of the search."""


def _open_fold(writer: HTML5Translator, fold: Fold) -> None:
    writer.body.append(f"<details><summary>{fold['label']}</summary>")


def _close_fold(writer: HTML5Translator, fold: Fold) -> None:
    writer.body.append("</details>")


class FoldCells(SphinxPostTransform):
    """On the site, a folded cell is one word. In print, only the solutions remain."""

    default_priority = 190  # before MyST-NB folds them in its own way

    def run(self) -> None:
        for cell in list(self.document.findall(nodes.container)):
            mode = cell.attributes.pop("hide_mode", None)
            if mode is None:
                continue
            part = {"input": slice(1), "output": slice(1, None)}.get(mode, slice(None))
            label = next((LABELS[c] for c in cell["classes"] if c in LABELS), "Code")
            if self.app.builder.format == "html":
                cell[part] = [Fold("", "", *cell[part], label=label)]
            elif label == "Solution":
                cell.insert(0, nodes.raw("", r"\solutionheading", format="latex"))
            else:
                del cell[part]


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


class EnlargeTableFormulas(SphinxPostTransform):
    """A formula with a table's cell to itself has room for full-size fractions."""

    default_priority = 180

    def run(self) -> None:
        for entry in self.document.findall(nodes.entry):
            formula = entry.next_node(nodes.math)
            if formula is not None and len(formula.parent) == 1:
                formula[:] = [nodes.Text(rf"\displaystyle {formula.astext()}")]


def setup(app: Sphinx) -> None:
    app.add_node(Fold, html=(_open_fold, _close_fold))
    app.add_post_transform(FoldCells)
    app.add_post_transform(CaptionFigures)
    app.add_post_transform(EnlargeTableFormulas)
