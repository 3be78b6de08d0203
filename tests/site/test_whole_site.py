"""Links, downloads, search and the ledger: what holds across the pages."""

import json
from collections import Counter
from functools import cache
from urllib.parse import unquote, urljoin, urlsplit

import nbformat
from bs4 import BeautifulSoup

import refprior
from refprior.companion.ledger import IDS


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def ids(path):
    return Counter(tag["id"] for tag in parsed(path).find_all(id=True))


def leads_somewhere(site, address):
    parts = urlsplit(address)
    target = site / unquote(parts.path)
    return target.is_file() and (not parts.fragment or parts.fragment in ids(target))


def test_no_link_or_anchor_is_broken(site, pages):
    links = {
        (page, urljoin(page, tag["href"]))
        for page in pages
        for tag in parsed(site / page).find_all(href=True)
        if not urlsplit(tag["href"]).scheme
    }
    assert len(links) > len(pages)
    assert [link for link in links if not leads_somewhere(site, link[1])] == []


def test_no_id_is_repeated(site, pages):
    repeated = [(p, id) for p in pages for id, n in ids(site / p).items() if n > 1]
    assert repeated == []


def test_ledger_leads_to_every_verdict(site):
    ledger = json.loads((site / "ledger.json").read_text("utf-8"))
    assert tuple(entry["id"] for entry in ledger) == IDS
    for entry in ledger:
        assert entry.keys() == {"id", "verdict", "url", "routes"}
        assert entry["url"].endswith(f".html#claim-{entry['id'].lower()}")
        assert leads_somewhere(site, entry["url"])


def test_each_chapter_downloads_with_its_pictures(site, pages):
    chapters = [page for page in pages if parsed(site / page).select(".cell")]
    assert chapters
    for page in chapters:
        link = parsed(site / page).select_one(".page-actions a[download]")
        notebook = nbformat.read(site / urljoin(page, link["href"]), as_version=4)
        outputs = [out for cell in notebook.cells for out in cell.get("outputs", [])]
        pictures = sum("image/png" in out.get("data", {}) for out in outputs)
        assert pictures == len(parsed(site / page).select(".drawing")), page


def test_there_are_six_sliders_or_more(site, pages):
    assert sum(len(parsed(site / page).select(".slider")) for page in pages) >= 6


def test_search_finds_haldane(open_page):
    with open_page("search.html?q=Haldane") as visit:
        visit.page.locator("ul.search a[href*='gomez/']").first.click()
        visit.page.wait_for_url("**/gomez/**")
        assert "Haldane" in visit.page.inner_text("article")


def test_front_page_opens_from_disk_with_its_mathematics(open_page, site, pages):
    with open_page(pages[0], base=site.as_uri() + "/") as visit:
        assert visit.page.locator("article mjx-container").count() > 0
        assert visit.errors == []


def test_the_root_leads_to_the_front_page(site, pages):
    assert pages[0] in parsed(site / "index.html").meta["content"]


def test_menus_open_on_a_phone(open_page, pages):
    with open_page(pages[1]) as visit:
        page = visit.restyle(375)
        page.locator(".primary-toggle:visible").click()
        page.get_by_role("link", name="Notation", exact=True).first.click()
        page.wait_for_url("**/notation.html")


def test_api_page_has_every_public_name(site):
    documented = {id.split(".")[-1] for id in ids(site / "book/reference/api.html")}
    assert set(refprior.__all__) - documented == set()
