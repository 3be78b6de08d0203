import re
from xml.etree import ElementTree

import pytest

from refprior.companion import panels, style
from refprior.companion.web import COLOUR_NAMES, figure_html, slider_html


def draw(height=1, **look):
    figure, ax = panels()
    ax.plot([0, 1], [0, height], marker="o", **look)
    ax.set(title="A line", ylabel="$y_1$")
    return figure


def slider(*heights, name="h", alt="A line."):
    frames = {f"{name} = {height}": draw(height) for height in heights}
    return slider_html(frames, 1, name, alt)


def parsed(html):
    return ElementTree.fromstring(re.sub(r"(<input[^>]*)>", r"\1/>", html))


def test_every_colour_of_the_style_follows_the_theme():
    looks = [v for v in vars(style).values() if isinstance(v, dict) and "color" in v]
    assert len(looks) >= 7
    for look in looks:
        html = figure_html(draw(**look), "A line.")
        colour = look["color"]
        assert f"stroke: var(--figure-{COLOUR_NAMES[colour]},{colour})" in html
        assert not re.search(r"(fill|stroke): #", html)


def test_ids_are_unique_on_a_page_and_each_reference_resolves():
    drawings = [figure_html(draw(), "A line."), figure_html(draw(), "A."), slider(1, 2)]
    ids = [re.findall(r' id="([^"]+)"', html) for html in drawings]
    assert len(set().union(*ids)) == sum(map(len, ids))
    for html, own in zip(drawings, ids, strict=True):
        assert set(re.findall(r'(?:href="|url\()#([^")]+)', html)) == set(own)
        assert "<style" not in html


def test_slider_starts_at_the_frame_given():
    root = parsed(slider(1, 2, 3))
    frames = root.findall(".//g[@class='frame']")
    assert [frame.get("display") for frame in frames] == ["none", "inline", "none"]
    control = root.find(".//input").attrib
    assert (control["max"], control["value"]) == ("2", "1")
    assert control["aria-valuetext"] == "h = 2"


def test_axes_stay_put_when_the_labels_grow():
    # Each frame's line is clipped to its axes, and equal clips are shared.
    (clip,) = parsed(slider(1, 2, 30000)).findall(".//clipPath/rect")
    (widest,) = parsed(figure_html(draw(30000), "A.")).findall(".//clipPath/rect")
    assert float(clip.get("x")) == pytest.approx(float(widest.get("x")))


def test_frames_share_their_glyphs():
    html = slider_html({"a": draw(), "b": draw()}, 0, "h", "A line.")
    assert html.count(" id=") == figure_html(draw(), "A line.").count(" id=")


def test_text_stays_text():
    text = '<b>"x" & y</b>'
    root = parsed(slider(1, 2, name=text, alt=text))
    assert root.find(".//svg").get("aria-label") == text
    assert root.find(".//input").get("aria-label") == text
    assert root.find(".//span").text == f"{text} = 2"


def test_frames_must_have_the_same_panels():
    with pytest.raises(ValueError, match="same size and panels"):
        slider_html({"a": draw(), "b": panels(1, 2)[0]}, 0, "h", "A line.")
