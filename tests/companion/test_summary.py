"""A summary must change with anything that is plotted, and with nothing else."""

import numpy as np
import pytest
from matplotlib.collections import EllipseCollection
from matplotlib.patches import FancyArrowPatch, Rectangle

from refprior.companion import label_curve, panels
from refprior.companion.summary import summarise

X = np.linspace(0.5, 2, 200)
IMAGE = np.outer(X[::20], X[::25])


def summary(draw, *arguments):
    figure, axes = panels()
    draw(axes, *arguments)
    axes.set(xlim=(0, 4), ylim=(0.1, 4))
    return summarise(figure)


def inset(axes, k):
    axes.inset_axes((0.5, 0.5, 0.4, 0.4)).plot(X, k * X)


# Each draws something that is moved or rescaled by the factor k.
MOVES = {
    "curve": lambda ax, k: ax.plot(X, k * X),
    "curve sideways": lambda ax, k: ax.plot(k * X, X),
    "one point of a curve": lambda ax, k: ax.plot(X, np.where(X == 2, 4 * k, X)),
    "log curve": lambda ax, k: ax.semilogy(X, k * X),
    "rule": lambda ax, k: ax.axvline(k),
    "band": lambda ax, k: ax.fill_between(X, X, k * (X + 1)),
    "bar": lambda ax, k: ax.bar([1, 2], [3, 0.2 * k]),
    "stairs": lambda ax, k: ax.stairs(k * X),
    "scatter": lambda ax, k: ax.scatter(X, k * X),
    "scatter size": lambda ax, k: ax.scatter(X, X, s=k),
    "scatter colour": lambda ax, k: ax.scatter(X, X, c=k * X),
    "error bar": lambda ax, k: ax.errorbar([1, 2], [2, 2], [1, k]),
    "image values": lambda ax, k: ax.imshow(k * IMAGE, vmin=0, vmax=5),
    "image extent": lambda ax, k: ax.imshow(IMAGE, extent=(0, 2 * k, 0, 3)),
    "mesh": lambda ax, k: ax.pcolormesh(k * X[::25], X[::20], IMAGE),
    "contour": lambda ax, k: ax.contour(X[::25], X[::20], k * IMAGE, [1, 2]),
    "text": lambda ax, k: ax.text(k, 1, "a"),
    "arrow head": lambda ax, k: ax.annotate("", (k, 1), (2, 2), arrowprops={}),
    "arrow tail": lambda ax, k: ax.annotate("", (1, 1), (2 * k, 2), arrowprops={}),
    "label": lambda ax, k: label_curve(*ax.plot(X, X), "a", 1, (6 * k, 6)),
    "ticks": lambda ax, k: ax.set_xticks([k], ["a"]),
    "inset": inset,
}
# Each draws something that depends on an order of two things.
SWAPS = {
    "curve labels": lambda ax, o: [ax.plot(X, X * n, label=o[n]) for n in (0, 1)],
    "legend": lambda ax, o: ax.legend([*ax.plot(X, X), *ax.plot(X, -X)], o),
    "legend keys": lambda ax, o: ax.legend(
        [*ax.plot(X, X), Rectangle((0, 0), 1, 1, color=o[0])], "ab"
    ),
    "texts": lambda ax, o: [ax.text(n, n, o[n]) for n in (0, 1)],
    "axis labels": lambda ax, o: ax.set(xlabel=o[0], ylabel=o[1]),
    "title": lambda ax, o: ax.set_title(o[0]),
    "left title": lambda ax, o: ax.set_title(o[0], loc="left"),
    "figure title": lambda ax, o: ax.figure.suptitle(o[0]),
    "ticks": lambda ax, o: ax.set_yticks([1, 2], o),
    "categories": lambda ax, o: ax.bar(o, [1, 2]),
    "curve colour": lambda ax, o: ax.plot(X, X, color=o[0]),
    "band colour": lambda ax, o: ax.fill_between(X, X, color=o[0]),
    "point colours": lambda ax, o: ax.scatter([1, 2], [1, 2], color=o),
    "line style": lambda ax, o: ax.plot(X, X, "-" if o[0] == "red" else ":"),
    "scale": lambda ax, o: ax.set_yscale("log" if o[0] == "red" else "linear"),
    "points": lambda ax, o: ax.plot([1, 2], [len(name) / 2 for name in o]),
    "gap": lambda ax, o: ax.plot([1, 2], [1, np.nan if o[0] == "red" else 0.1]),
    "origin": lambda ax, o: ax.imshow(
        IMAGE, extent=(0, 1, 0, 1), origin="upper" if o[0] == "red" else "lower"
    ),
    "hidden": lambda ax, o: ax.plot(X, X, visible=o[0] == "red"),
}


@pytest.mark.parametrize("name", MOVES)
def test_a_move_of_one_in_a_thousand_shows_and_noise_does_not(name):
    before = summary(MOVES[name], 1)
    assert summary(MOVES[name], 1.001) != before
    assert summary(MOVES[name], 1 + 1e-12) == summary(MOVES[name], 1 - 1e-12) == before


@pytest.mark.parametrize("name", SWAPS)
def test_a_swap_shows(name):
    assert summary(SWAPS[name], ["red", "blue"]) != summary(
        SWAPS[name], ["blue", "red"]
    )


def test_the_form_of_a_summary():
    figure, axes = panels()
    axes.plot([0, 10], [1, 1e300], "o--", color="red", label="rise")
    axes.set(xlim=(0, 10), ylim=(1, 100), yscale="log", xlabel="n", title="T")
    # The weights are 1.618… and 1.472…; the second point is clipped to 2.
    assert summarise(figure).splitlines() == [
        "Axes 'T'",
        "  Line2D 'rise': 2 points, x 1.47214, y 2.94427, #ff0000 -- o default",
        "  XAxis 'n': linear 0.0000 to 10.0000",
        "  YAxis '': log powers 0.00000 to 2.00000",
    ]


def test_drawing_does_not_change_the_summary():
    figure, axes = panels()
    label_curve(*axes.plot(X, X, label="line"), "a", 1)
    axes.set_title("T")
    axes.legend()
    before = summarise(figure)
    figure.draw_without_rendering()
    assert summarise(figure) == before


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: ax.table([["a"]]),
        lambda ax: ax.add_patch(FancyArrowPatch((0, 0), (1, 1))),
        lambda ax: ax.add_collection(EllipseCollection(1, 1, 0, offsets=[(1, 1)])),
        lambda ax: ax.figure.add_artist(Rectangle((0, 0), 1, 1)),
    ],
)
def test_an_unreadable_artist_raises(draw):
    with pytest.raises(TypeError, match="cannot summarise a"):
        summary(draw)


def unit_square(draw):
    """The lines that describe what is drawn, on axes that are their own fractions."""
    figure, axes = panels()
    draw(axes)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    return [line.strip() for line in summarise(figure).splitlines()[1:-2]]


# A point's checksum is its coordinate times the first weight, 1.618…
@pytest.mark.parametrize(
    ("draw", "text"),
    [
        (lambda ax: ax.text(1, -5, "a"), "Text 'a': 1 points, x 1.61803, y −1.61803"),
        (
            lambda ax: ax.annotate("a", (1, 0), (2, 0), textcoords="offset points"),
            "Annotation 'a': 1 points, x 1.61803, y 0.00000 from 3.23607",
        ),
        (
            lambda ax: ax.hlines(0, 0, 1, color="#ff000080"),
            "Collection '': 2 points, x 1.47214, y 0.00000, 0.00000 #ff000080",
        ),
        (
            lambda ax: ax.plot(np.zeros(1000), np.full(1000, np.nan), "r"),
            "Line2D '': 1000 points, x 0.000 with 1000 gaps, y 0.000 with 1000 gaps, "
            "#ff0000 - None default",
        ),
        (
            lambda ax: ax.imshow([[0]], "gray", extent=(0, 1, 0, 1), vmin=99, vmax=101),
            "AxesImage '': 2 points, x 1.47214, y 1.47214, from upper, "
            "(1, 1) values −80.09268 on gray 99.00000 to 101.00000",
        ),
        (
            lambda ax: ax.imshow([[3]], "gray", extent=(0, 1, 0, 1)),
            "AxesImage '': 2 points, x 1.47214, y 1.47214, from upper, "
            "(1, 1) values 0.00000 on gray 3.00000 to 3.00000",
        ),
    ],
)
def test_the_form_of_each_kind_of_artist(draw, text):
    assert unit_square(draw) == [text]
