"""What holds on every page, in the browser."""

import gzip
import re
from importlib.metadata import version
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

PHONE = 375


def test_loads_alone_and_without_errors(visit, origin):
    assert [url for url in visit.requests if not url.startswith(origin)] == []
    assert visit.errors == []


def test_weighs_under_a_megabyte_compressed(visit, site):
    paths = {urlsplit(url).path[1:] for url in visit.requests if "mathjax" not in url}
    if visit.path.startswith("search"):  # which then fetches each page that it found
        paths -= {path for path in paths if path.startswith("book/")}
    sizes = {path: len(gzip.compress((site / path).read_bytes(), 6)) for path in paths}
    assert sum(sizes.values()) < 1e6, sizes


def test_mathematics_is_typeset(visit):
    page = visit.restyle(unfolded=True)
    assert page.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    assert page.locator("mjx-merror").all_text_contents() == []
    prose = page.evaluate(
        """() => {
            const copy = document.querySelector("main").cloneNode(true);
            const other = "pre, code, .math, script, .search";
            for (const part of copy.querySelectorAll(other)) part.remove();
            return copy.textContent;
        }"""
    )
    assert re.findall(r".{0,30}(?:\$|\\[a-zA-Z]|\*\*|\]\(|`).{0,30}", prose) == []


@pytest.mark.parametrize(("width", "theme"), [(1366, "light"), (PHONE, "dark")])
def test_no_serious_accessibility_finding(visit, width, theme):
    page = visit.restyle(width, theme, unfolded=True)
    findings = [
        (violation["id"], node["html"][:120], node["failureSummary"])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert findings == []


def test_fits_a_phone(visit):
    page = visit.restyle(PHONE, unfolded=True)
    # The theme's column can scroll by itself, so the document's width is not enough.
    widths = page.locator("html, .bd-article-container").evaluate_all(
        "boxes => boxes.map(box => box.scrollWidth)"
    )
    assert max(widths) <= PHONE


def test_shows_its_version(visit):
    assert f"version {version('refprior')}" in visit.page.inner_text(".edition")


def test_folded_cells_are_closed_and_named(visit):
    page = visit.restyle()
    labels = {".tag_setup": "Set-up", ".tag_solution": "Solution"}
    labels[":not(.tag_setup, .tag_solution)"] = "Code"
    for cells, label in labels.items():
        folded = page.locator(f".cell:is(.tag_hide-cell, .tag_hide-input){cells}")
        assert folded.locator("summary").all_inner_texts() == [label] * folded.count()
    assert page.locator(".cell details pre:visible").count() == 0


def test_figures_are_described_and_legible_on_a_phone(visit):
    page = visit.restyle(PHONE)
    assert page.locator("article img").count() == 0
    assert page.locator("figure figcaption").count() == page.locator(".drawing").count()
    for drawing in page.locator(".drawing svg:visible").all():
        assert len(drawing.get_attribute("aria-label").split()) >= 8
        box = drawing.bounding_box()
        assert 0 <= box["x"] <= PHONE - box["width"]
        pixels_per_point = drawing.evaluate("svg => svg.getScreenCTM().a")
        assert 11 * pixels_per_point >= 9  # the labels are set in 11 points


def test_figures_stand_out_in_the_dark(visit):
    page = visit.restyle(theme="dark")
    paints = page.locator(".drawing .frame :is(path, use)").evaluate_all(
        """shapes => [...new Set(shapes.flatMap(shape => {
            const { fill, stroke } = getComputedStyle(shape);
            return [fill, stroke];
        }))]"""
    )
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    for paint in set(paints) - {"none", paper}:
        assert max(map(int, re.findall(r"\d+", paint)[:3])) >= 150, paint


def test_sliders_work_by_keyboard(visit):
    page = visit.restyle(unfolded=True)
    for slider in page.locator(".slider").all():
        control, frames = slider.locator("input"), slider.locator(".frame")
        last = frames.count() - 1
        pictures, tracks = set(), set()
        for key, index in [("Home", 0), ("ArrowRight", 1), ("End", last)]:
            control.press(key)
            (shown,) = slider.locator(".frame:not([display=none])").all()
            label = frames.nth(index).get_attribute("data-label")
            assert shown.get_attribute("data-label") == label
            assert control.get_attribute("aria-valuetext") == label
            assert slider.locator(".slider-value").inner_text() == label
            pictures.add(slider.locator("svg").screenshot())
            tracks.add(control.evaluate("e => `${e.offsetLeft} ${e.offsetWidth}`"))
        assert len(pictures) == len({0, 1, last})
        assert len(tracks) == 1
