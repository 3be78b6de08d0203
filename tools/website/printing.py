"""Shape the book for paper. The commands used here are defined in ``print.sty``."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.texescape import escape

LINE = 92  # about as many characters of a table as fit across the page
GAP = 3  # and between two of its columns
UNBROKEN_ROWS = 14
TAG = re.compile(r"\\tag\{(.*?)\}")


def _latex(text: str) -> nodes.raw:
    return nodes.raw("", text, format="latex")


class ForPrint(SphinxPostTransform):
    formats = ("latex",)
    default_priority = 400


class AddParts(ForPrint):
    """Make the front page an unnumbered chapter, and each group of pages a part."""

    def run(self) -> None:
        front = self.document.next_node(nodes.section)
        parts = [
            n
            for n in front.findall(nodes.compound)
            if "toctree-wrapper" in n["classes"]
        ]
        captions = self.env.tocs[self.config.root_doc].findall(addnodes.toctree)
        for part, contents in zip(parts, captions, strict=True):
            part.parent.remove(part)
            part.insert(0, _latex(rf"\bookpart{{{escape(contents['caption'])}}}"))
        # The writer drops the first title, and makes chapters of the sections below it.
        opening = nodes.section("", nodes.title("", "Introduction"), *front[1:])
        front[1:] = [_latex(r"\unnumbered"), opening, _latex(r"\numbered"), *parts]


class FitFormulas(ForPrint):
    """Shrink a displayed formula that is wider than the page."""

    def run(self) -> None:
        for formula in list(self.document.findall(nodes.math_block)):
            text = formula.astext().strip()
            tags = "".join(f"({tag})" for tag in TAG.findall(text))
            display = rf"\fitformula{{{TAG.sub('', text)}}}{{{tags}}}"
            formula.replace_self(
                nodes.math_block("", display, nowrap=True, number=None)
            )


def _piece_lengths(cell: nodes.entry) -> list[int]:
    """Roughly how many characters wide each word or formula of a cell is."""
    lengths = []
    for text in cell.findall(nodes.Text):
        if isinstance(text.parent, nodes.math):
            symbols = re.sub(
                r"\\(left|right|frac|displaystyle|[,;! ])|[{}^_ ]", "", text
            )
            lengths.append(len(re.sub(r"\\[a-zA-Z]+|[-+=]", "xx", symbols)))
        else:  # `split` would also part words at a no-break space.
            lengths += [len(word) + 1 for word in re.findall(r"\S+", text, re.ASCII)]
    if cell.next_node(nodes.reference) is not None:
        lengths[-1] += len(" (p. 100)")
    return lengths or [0]


class FitTables(ForPrint):
    """Wrap the columns of a wide table as a browser does, and let a long one break.

    Any other table keeps its natural widths, and shrinks if it must.
    """

    def run(self) -> None:
        for table in list(self.document.findall(nodes.table)):
            rows = [list(map(_piece_lengths, row)) for row in table.findall(nodes.row)]
            for formula in list(table.findall(nodes.math)):
                formula.replace_self(_latex(rf"\fitincell{{{formula.astext()}}}"))
            columns = list(zip(*rows, strict=True))
            most = [max(map(sum, column)) + GAP for column in columns]
            if sum(most) <= LINE and len(rows) <= UNBROKEN_ROWS:
                continue
            least = [min(max(map(max, column)), LINE // 4) + GAP for column in columns]
            wanted = sum(most) - sum(least)
            share = min(max(LINE - sum(least), 0) / max(wanted, 1), 1)
            widths = [a + share * (b - a) for a, b in zip(least, most, strict=True)]
            spec = "".join(f"P{{{width / sum(widths):.3f}}}" for width in widths)
            table["classes"].append("longtable")
            table.parent.insert(
                table.parent.index(table), addnodes.tabular_col_spec(spec=spec)
            )


def setup(app: Sphinx) -> None:
    for transform in (AddParts, FitFormulas, FitTables):
        app.add_post_transform(transform)
