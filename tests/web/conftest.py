import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from shannon_lab.runtime.free_play import free_play
from shannon_lab.runtime.study_file import load_study
from shannon_lab.store.database import Database
from shannon_lab.text.passages import Passage
from tests.support.online import STUDY
from tests.support.serving import START, TEXT, Site

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-back-forward-cache",
]
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
SETTINGS = {"reduced_motion": "reduce", "ignore_https_errors": True}
PATIENCE_MS = 90_000


@pytest.fixture
def serve(tmp_path):
    """Starts a server for a design, or for free play with these options, by default on `TEXT` from `START`."""
    sites = []

    def start(design=None, *, text=TEXT, language="en", port=0, pilot=False, **options):
        path = tmp_path / "lab.db"
        if design is None:
            passage = Passage("secret-title", text, language)
            with Database(path) as db:
                design = free_play(db, **{"passage": passage, "start": START, "symbols": 8} | options)
        sites.append(Site(path, design, port, pilot))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def study(serve, db, tmp_path):
    def start(*tables, **options):
        (tmp_path / "study.toml").write_text("\n".join((STUDY, *tables)))
        return serve(load_study(db, tmp_path / "study.toml"), **options)

    return start


# Playwright's event loop must be gone before other folders' asyncio tests start.
@pytest.fixture(scope="package")
def browser():
    yield from chromium()


def chromium():
    names = (os.environ.get("SHANNON_LAB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("no chromium on PATH: install it, or name a browser in SHANNON_LAB_CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)


@pytest.fixture(scope="package")
def spare_pages():
    """A new window costs Chromium a second, so tests share them: those for desktops, and those for phones."""
    return {False: [], True: []}


@pytest.fixture
def visit(browser, spare_pages):
    """Opens an address with nothing stored. A script error or a request to another host fails the test."""
    faults = []
    with ExitStack() as afterwards:

        def open_page(url, *, phone=False):
            spare, size = spare_pages[phone], PHONE if phone else DESKTOP
            page = spare.pop() if spare else browser.new_context(**size, **SETTINGS).new_page()
            page.set_default_timeout(PATIENCE_MS)
            afterwards.callback(spare.append, page)
            afterwards.callback(wipe, page)
            origin = "/".join(url.split("/")[:3])
            listeners = {
                "pageerror": lambda error: faults.append(error),
                "request": lambda request: request.url.startswith(origin) or faults.append(request.url),
            }
            for event, listener in listeners.items():
                page.on(event, listener)
                afterwards.callback(page.remove_listener, event, listener)
            page.goto(url)
            page.locator("h1").wait_for()
            return page

        yield open_page
    assert not faults


def wipe(page):
    page.evaluate("localStorage.clear()")
    page.unroute_all()
    page.context.clear_cookies()
    page.goto("about:blank")
