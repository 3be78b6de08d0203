"""Describe all that a figure plots, in text that nbval can compare.

Positions are taken as fractions of the axes, whose limits and scales are given too.
Each list of coordinates becomes a weighted sum. The weights are irrational and all
different, so moving or swapping points changes the sum; and one rounded number, unlike
hundreds, is very unlikely to lie on a rounding boundary.
"""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.spines import Spine
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike, NDArray

from refprior.companion.rounding import decade, rounded

GOLDEN_RATIO = (1 + 5**0.5) / 2


def summarise(figure: Figure) -> str:
    """One line for each axis and each artist. An unknown artist raises."""
    lines: list[str] = []
    for child in figure.get_children():
        if child is not figure.patch:
            lines.extend(_describe(child, None))
    return "\n".join(lines)


def _floats(values: ArrayLike) -> NDArray[np.float64]:
    return np.ma.filled(np.ma.asarray(values, float), np.nan)


def _checksum(values: ArrayLike) -> str:
    flat = _floats(values).ravel()
    weights = 1 + (np.arange(1, flat.size + 1) ** 2 * GOLDEN_RATIO) % 1
    digits = max(3, 6 - len(str(flat.size)))
    gaps = np.isnan(flat).sum()
    total = rounded(np.nansum(weights * flat), digits)
    return f"{total} with {gaps} gaps" if gaps else total


def _positions(points: ArrayLike, transform: Transform, axes: Axes) -> str:
    pairs = _floats(points).reshape(-1, 2)
    # Far outside the frame nothing shows, and a huge value would drown the others.
    x, y = np.clip((transform - axes.transAxes).transform(pairs), -1, 2).T
    return f"{len(pairs)} points, x {_checksum(x)}, y {_checksum(y)}"


def _span(low: float, high: float) -> str:
    digits = 5 - decade(high - low or 1)
    return f"{rounded(low, digits)} to {rounded(high, digits)}"


def _colours(colours: ArrayLike) -> str:
    rgba = to_rgba_array(colours)
    return to_hex(rgba[0], keep_alpha=True) if len(rgba) == 1 else _checksum(rgba)


def _paint(artist: Patch | Collection) -> str:
    return f"{_colours(artist.get_facecolor())} {_colours(artist.get_edgecolor())}"


def _mapped_values(artist: Collection | AxesImage) -> str:
    values = artist.get_array()
    assert values is not None
    artist.autoscale_None()
    scale = f"{artist.get_cmap().name} {_span(*artist.get_clim())}"
    return f"{values.shape} values {_checksum(artist.norm(values.ravel()))} on {scale}"


def _axis(axis: Axis) -> str:
    limits = axis.axes.get_xlim() if axis is axis.axes.xaxis else axis.axes.get_ylim()
    if axis.get_scale() == "log":
        span = "powers " + _span(*np.log10(limits))
    else:
        span = _span(*limits)
    line = f"{type(axis).__name__} {axis.get_label_text()!r}: {axis.get_scale()} {span}"
    # Automatic ticks follow from the limits; chosen ones are content.
    if isinstance(axis.get_major_locator(), FixedLocator) or axis.get_units():
        labels = [label.get_text() for label in axis.get_majorticklabels()]
        line += f", ticks {labels} at {_checksum(axis.get_majorticklocs())}"
    return line


def _collection(artist: Collection, axes: Axes) -> str:
    if isinstance(artist, PathCollection):
        where = _positions(artist.get_offsets(), artist.get_offset_transform(), axes)
        where += f", sizes {_checksum(artist.get_sizes())}"
    elif isinstance(artist, QuadMesh):
        where = _positions(artist.get_coordinates(), artist.get_transform(), axes)
    elif np.any(artist.get_offsets()):
        raise TypeError(f"cannot summarise a {type(artist).__name__} with offsets")
    else:
        vertices = [np.empty((0, 2)), *(path.vertices for path in artist.get_paths())]
        where = _positions(np.concatenate(vertices), artist.get_transform(), axes)
    if artist.get_array() is not None:
        return f"{where}, {_mapped_values(artist)}"
    return f"{where}, {_paint(artist)}"


def _annotation(artist: Annotation, axes: Axes) -> str:
    ends = [(artist.xy, artist.xycoords), (artist.xyann, artist.anncoords)]
    return " from ".join(
        _positions(point, axes.transData, axes) if space == "data" else _checksum(point)
        for point, space in ends
    )


def _geometry(artist: Artist, axes: Axes) -> str:
    match artist:
        case Line2D():
            where = _positions(artist.get_xydata(), artist.get_transform(), axes)
            style = artist.get_linestyle(), artist.get_marker(), artist.get_drawstyle()
            return f"{where}, {to_hex(artist.get_color())} {' '.join(map(str, style))}"
        case Collection():
            return _collection(artist, axes)
        case AxesImage():
            corners = np.reshape(artist.get_extent(), (2, 2)).T
            where = _positions(corners, artist.get_transform(), axes)
            return f"{where}, from {artist.origin}, {_mapped_values(artist)}"
        case Annotation():
            return _annotation(artist, axes)
        case Text():
            return _positions(artist.get_position(), artist.get_transform(), axes)
        # A fancy arrow's path depends on the layout; annotate() draws a readable one.
        case Patch() if not isinstance(artist, FancyArrowPatch):
            where = _positions(artist.get_path().vertices, artist.get_transform(), axes)
            return f"{where}, {_paint(artist)}"
    raise TypeError(f"cannot summarise a {type(artist).__name__}")


def _describe(artist: Artist, axes: Axes | None) -> Iterator[str]:
    if not artist.get_visible() or isinstance(artist, Spine):
        return
    if isinstance(artist, Axes):
        artist.axis()  # Reading the limits makes Matplotlib work them out.
        titles = [artist.get_title(side) for side in ("left", "center", "right")]
        yield f"Axes {' '.join(titles).strip()!r}"
        for child in artist.get_children():
            # Titles are placed by the layout, and are described above.
            is_title = isinstance(child, Text) and child not in artist.texts
            if child is not artist.patch and not is_title:
                yield from (f"  {line}" for line in _describe(child, artist))
    elif isinstance(artist, Axis):
        yield _axis(artist)
    elif isinstance(artist, Legend):
        yield f"Legend {[text.get_text() for text in artist.get_texts()]}"
        yield from (f"  {_legend_key(handle)}" for handle in artist.legend_handles)
    elif axes is not None:
        name = artist.get_text() if isinstance(artist, Text) else artist.get_label()
        label = "" if str(name).startswith("_") else name
        # Matplotlib's own subclasses come and go between versions.
        kind = "Collection" if isinstance(artist, Collection) else type(artist).__name__
        yield f"{kind} {label!r}: {_geometry(artist, axes)}"
    elif isinstance(artist, Text):
        yield f"Text {artist.get_text()!r}"
    else:
        raise TypeError(f"cannot summarise a {type(artist).__name__} outside the axes")


def _legend_key(handle: Artist | None) -> str:
    if isinstance(handle, Line2D):
        return f"{to_hex(handle.get_color())} {handle.get_linestyle()}"
    assert isinstance(handle, Patch | Collection)
    return _paint(handle)
