"""One look for every figure, and one colour and line style for each prior."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler

INK = "#222222"
GREY = "#767676"

RIGHT_HAAR = {"color": "#1f6fb2", "linestyle": "-"}
LEFT_HAAR = {"color": "#c8500a", "linestyle": "--"}
HALDANE = {"color": "#8e4a9e", "linestyle": "-"}  # and the 1990 methods' other limits
JEFFREYS = {"color": "#13805f", "linestyle": "-."}  # for one parameter
UNIFORM = {"color": "#96700a", "linestyle": ":"}
OTHER = {"color": INK, "linestyle": "-"}  # a curve that belongs to no one prior
GUIDE = {"color": GREY, "linestyle": ":", "linewidth": 1}

RC: dict[Any, Any] = {
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=[INK]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "font.size": 11,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "text.color": INK,
    "xtick.color": INK,
    "ytick.color": INK,
}


def panels(
    rows: int = 1, columns: int = 1, *, height: float = 3.3, **options: Any
) -> tuple[Figure, Any]:
    """A figure as wide as the page, and its axes, as from ``pyplot.subplots``.

    It also puts Matplotlib in the book's style, for whatever is drawn next.
    """
    mpl.rcParams.update(RC)
    figure = Figure(figsize=(6.2, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def label_curve(
    curve: Line2D, text: str, x: float, offset: tuple[float, float] = (6, 6)
) -> None:
    """Name a curve at ``x``, in its colour, ``offset`` points away from it."""
    assert isinstance(curve.axes, Axes)
    across, up = np.sign(offset)
    curve.axes.annotate(
        text,
        (x, float(np.interp(x, *np.transpose(curve.get_xydata())))),
        xytext=offset,
        textcoords="offset points",
        color=curve.get_color(),
        ha={-1: "right", 0: "center", 1: "left"}[across],
        va={-1: "top", 0: "center", 1: "bottom"}[up],
    )
