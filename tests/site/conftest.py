"""The built site, served on localhost and opened in Chromium."""

import os
import shutil
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import Page, sync_playwright
from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "_build" / "html"
SOURCES = [Path(name) for name in parse_toc_yaml(ROOT / "_toc.yml")]
PAGES = [source.with_suffix(".html").as_posix() for source in SOURCES]
DESKTOP = {"width": 1366, "height": 900}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@dataclass
class Visit:
    """An open page, the files that it asked for, and what went wrong."""

    path: str
    page: Page
    requests: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def restyle(self, width=DESKTOP["width"], theme="light", unfolded=False):
        self.page.set_viewport_size({**DESKTOP, "width": width})
        self.page.emulate_media(color_scheme=theme)
        self.page.wait_for_selector(f"html[data-theme={theme}]")
        self.page.evaluate(
            """async (open) => {
                for (const cell of document.querySelectorAll(".cell details"))
                    cell.open = open;
                for (const frame of [1, 2, 3]) await new Promise(requestAnimationFrame);
                for (const animation of document.getAnimations()) animation.finish();
            }""",
            unfolded,
        )
        return self.page


@pytest.fixture(scope="session")
def site():
    if not (SITE / "index.html").exists():
        pytest.exit("The site is not built: run `make book` first.", returncode=1)
    return SITE


@pytest.fixture(scope="session")
def pages():
    return PAGES


@pytest.fixture(scope="session")
def origin(site):
    handler = partial(QuietHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not chromium:
        pytest.exit(
            "These tests need Chromium: install it (on Debian, apt install chromium), "
            "or set CHROMIUM to a Chromium or Chrome program.",
            returncode=1,
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def open_page(browser, origin):
    @contextmanager
    def visiting(path, base=origin):
        with browser.new_context(viewport=DESKTOP) as context:
            page = context.new_page()
            visit = Visit(path, page)
            # An outside request is recorded, but never leaves the machine.
            page.route(lambda url: not url.startswith(base), lambda r: r.abort())
            page.on("request", lambda request: visit.requests.append(request.url))
            page.on("pageerror", lambda error: visit.errors.append(str(error)))
            page.on(
                "console",
                lambda line: line.type == "error" and visit.errors.append(line.text),
            )
            page.goto(base + path)
            page.evaluate("window.MathJax?.startup?.promise")
            page.evaluate("document.fonts.ready.then(() => {})")
            yield visit

    return visiting


@pytest.fixture(scope="module", params=[*PAGES, "search.html?q=Haldane"])
def visit(request, open_page):
    """Each page in turn, loaded once for all the tests of a file."""
    with open_page(request.param) as visit:
        yield visit
