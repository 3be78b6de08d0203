"""Figures and sliders as HTML, for the website.

A figure is one inline SVG, and a slider is one SVG with a group for each frame. The
site's style sheet and script (``tools/website/static``) recolour it and move it.
"""

import io
import itertools
import re
from html import escape
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import matplotlib as mpl
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from refprior.companion import style

# Set while the website is built. Stored notebooks hold a PNG instead.
SITE = "REFPRIOR_SITE"

# Each colour's CSS variable is --figure-NAME.
COLOUR_NAMES = {
    style.INK: "ink",
    style.GREY: "grey",
    style.RIGHT_HAAR["color"]: "right-haar",
    style.LEFT_HAAR["color"]: "left-haar",
    style.HALDANE["color"]: "haldane",
    style.JEFFREYS["color"]: "jeffreys",
    style.UNIFORM["color"]: "uniform",
    "#000000": "ink",
    "#ffffff": "paper",
}

# All the figures of a page come from one kernel, so these are unique on the page.
_ids = (f"shape-{number}" for number in itertools.count())


def figure_html(figure: Figure, alt: str) -> str:
    """The figure as inline SVG that follows the site's theme."""
    _fix_layout([figure], [figure])
    return _drawing({"": figure}, 0, alt)


def slider_html(frames: dict[str, Figure], start: int, name: str, alt: str) -> str:
    """Labelled frames behind a range input, which begins at frame number ``start``."""
    labels, figures = list(frames), list(frames.values())
    _fix_layout(figures, [figures[index] for index in {0, start, len(frames) - 1}])
    label = escape(labels[start])
    # The label keeps one width, or the track would move under the pointer.
    return (
        f'<div class="slider">{_drawing(frames, start, alt)}'
        '<div class="slider-control"><span class="slider-value" aria-hidden="true" '
        f'style="width: {max(map(len, labels))}ch">{label}</span>'
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{start}" '
        f'aria-label="{escape(name)}" aria-valuetext="{label}" autocomplete="off">'
        "</div></div>"
    )


def _fix_layout(figures: list[Figure], samples: list[Figure]) -> None:
    """Give all the figures the same axes, with room for the labels of each sample.

    Laying out each frame alone would make the axes jump, and double the time.
    """
    if len({(len(fig.axes), *fig.get_size_inches()) for fig in figures}) > 1:
        raise ValueError("the frames of a slider must have the same size and panels")
    for sample in samples:
        if engine := sample.get_layout_engine():
            engine.execute(sample)
    for index in range(len(figures[0].axes)):
        boxes = [sample.axes[index].get_position(original=True) for sample in samples]
        left, bottom = max(box.x0 for box in boxes), max(box.y0 for box in boxes)
        right, top = min(box.x1 for box in boxes), min(box.y1 for box in boxes)
        for figure in figures:
            figure.axes[index].set_position(Bbox([[left, bottom], [right, top]]))


def _drawing(frames: dict[str, Figure], start: int, alt: str) -> str:
    shapes: dict[str, Element] = {}
    groups = []
    for index, (label, figure) in enumerate(frames.items()):
        svg = _svg(figure)
        _share_shapes(svg, shapes)
        (picture,) = svg.findall("g")
        groups.append(
            f'<g class="frame" data-label="{escape(label)}" '
            f'display="{"inline" if index == start else "none"}">{_markup(picture)}</g>'
        )
    return (
        f'<div class="drawing"><svg role="img" aria-label="{escape(alt)}" '
        f'viewBox="{svg.get("viewBox")}" stroke-linejoin="round" '
        f'style="{_themed("fill: #000000")}">'
        f"<defs>{''.join(map(_markup, shapes.values()))}</defs>{''.join(groups)}"
        "</svg></div>"
    )


def _svg(figure: Figure) -> Element:
    """The figure on a clear ground, without the namespaces that HTML does not need."""
    for ground in (figure.patch, *(ax.patch for ax in figure.axes)):
        ground.set_visible(False)
    figure.set_layout_engine("none")
    text = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "path"}):
        FigureCanvasSVG(figure).print_svg(text)
    plain = text.getvalue().replace(' xmlns="http://www.w3.org/2000/svg"', "")
    return ElementTree.fromstring(plain.replace("xlink:href=", "href="))


def _share_shapes(svg: Element, shapes: dict[str, Element]) -> None:
    """Move glyphs, markers and clips to ``shapes``, once each, and drop other ids."""
    renamed = {}
    for parent in svg.findall(".//defs/.."):
        for definitions in parent.findall("defs"):
            parent.remove(definitions)
            for shape in definitions.findall("*[@id]"):
                old = shape.attrib.pop("id")
                content = repr([(e.tag, e.attrib) for e in shape.iter()])
                if content not in shapes:
                    shape.set("id", next(_ids))
                    shapes[content] = shape
                renamed[old] = shapes[content].attrib["id"]
    for element in svg.iterfind("g//*"):
        element.attrib.pop("id", None)
        for key, value in element.items():
            if key in ("href", "clip-path", "style") and "#" in value:
                new = re.sub(
                    r"(?<=#)[^\s;)]+", lambda m: renamed.get(m[0], m[0]), value
                )
                element.set(key, new)
    svg.findall("g")[0].attrib.clear()


def _themed(css: str) -> str:
    for colour, name in COLOUR_NAMES.items():
        css = css.replace(f": {colour}", f": var(--figure-{name},{colour})")
    return css


def _markup(root: Element) -> str:
    for element in root.iter():
        element.text = element.tail = None
        if css := element.get("style"):
            element.set("style", _themed(css))
        if path := element.get("d"):
            # A hundredth of a point is finer than any screen.
            element.set("d", " ".join(re.sub(r"(\.\d\d)\d+", r"\1", path).split()))
    return ElementTree.tostring(root, encoding="unicode")
