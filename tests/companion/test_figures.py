import base64
import io

import pytest
from matplotlib.image import imread

from refprior.companion import panels, show, slider
from refprior.companion.web import SITE

WORDS = {"caption": "See it rise.", "alt": "A line."}


def line(slope):
    figure, axes = panels()
    axes.plot([0, 1], [0, slope])
    axes.set_title(str(slope))
    return figure


def test_a_figure_comes_with_its_summary_and_caption(displayed):
    show(line(1), **WORDS)
    picture, caption = displayed
    pixels = imread(io.BytesIO(base64.b64decode(picture["image/png"])), "png")
    assert pixels.shape[1] == 1240
    assert picture["metadata"] == {"image/png": {"width": 620, "alt": "A line."}}
    assert picture["text/plain"].startswith("Figure: A line.\nAxes '1'\n  Line2D")
    assert caption["text/markdown"].endswith("See it rise.")


def test_the_website_gets_svg(displayed, monkeypatch):
    monkeypatch.setenv(SITE, "1")
    show(line(1), **WORDS)
    assert "<svg" in displayed[0]["text/html"]


def test_a_slider_shows_the_nearest_frame_and_summarises_all(displayed):
    slider(line, [1, 2, 3], name="k", still=2.2, **WORDS)
    _, title, *rest = displayed[0]["text/plain"].splitlines()
    assert title == "Axes '2'"
    labels, digests = zip(*(row.split(": ") for row in rest[-3:]), strict=True)
    assert labels == ("Frame k = 1.00", "Frame k = 2.00", "Frame k = 3.00")
    assert len(set(digests)) == 3
    assert {len(digest) for digest in digests} == {12}


def test_two_frames_make_a_slider(displayed):
    slider(line, [1, 2], name="k", still=1, digits=0, **WORDS)
    assert displayed[0]["text/plain"].count("Frame k = ") == 2


@pytest.mark.parametrize("values", [[1], [1, 2, 2.001]])
def test_a_slider_needs_distinct_frames(values):
    with pytest.raises(ValueError, match="print differently"):
        slider(line, values, name="k", still=1, **WORDS)


@pytest.mark.parametrize("blank", WORDS)
def test_a_figure_needs_its_words(blank):
    with pytest.raises(ValueError, match="caption and alt text"):
        show(line(1), **WORDS | {blank: " "})
