import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from shannon_lab.lab.free_play import free_play
from shannon_lab.store.database import Database
from shannon_lab.text.passages import Passage
from tests.support.serving import START, TEXT, Site

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PATIENCE_MS = 90_000


@pytest.fixture
def serve(tmp_path):
    """Starts a server for a design, or for free play with these options, by default on `TEXT` from `START`."""
    sites = []

    def start(design=None, *, text=TEXT, language="en", port=0, **options):
        path = tmp_path / "lab.db"
        if design is None:
            passage = Passage("secret-title", text, language)
            with Database(path) as db:
                design = free_play(db, **{"passage": passage, "start": START, "symbols": 8} | options)
        sites.append(Site(path, design, port))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


# Playwright's event loop must be gone before other folders' asyncio tests start.
@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("SHANNON_LAB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("no chromium on PATH: install it, or name a browser in SHANNON_LAB_CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens an address in a new browser profile. A script error or a request to another host fails the test."""
    contexts, faults = [], []

    def open_page(url, *, phone=False):
        contexts.append(
            browser.new_context(
                **(PHONE if phone else DESKTOP), reduced_motion="reduce", ignore_https_errors=True
            )
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        origin = "/".join(url.split("/")[:3])
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.goto(url)
        page.locator("h1").wait_for()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
