"""The main ways through the pages in WebKit, Safari's engine. `.ci/webkit` runs them; `make test` does not."""

import contextlib
import socket
import subprocess
import time

import httpx
import pytest

from shannon_lab.runtime.study_file import load_study
from tests.support.serving import TRUTH
from tests.web.test_input import GUESSES, LOG, STUDY

ENTER, BACKSPACE, ESCAPE, RIGHT, F1, F3 = "\ue007\ue003\ue00c\ue014\ue031\ue033"


def eventually(attempt):
    deadline = time.monotonic() + 60
    while not (found := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class WebKit:
    """As much of a WebDriver client as these tests need."""

    def __init__(self, port):
        self._http = httpx.Client(base_url=f"http://127.0.0.1:{port}/session", trust_env=False, timeout=120)
        started = self._http.post(f"http://127.0.0.1:{port}/session", json={"capabilities": {}})
        self._session = started.raise_for_status().json()["value"]["sessionId"]

    def __call__(self, command, **body):
        return self._http.post(f"{self._session}/{command}", json=body).raise_for_status().json()["value"]

    def close(self):
        self._http.delete(self._session)
        self._http.close()

    def run(self, script, *arguments):
        return self("execute/sync", script=script, args=arguments)

    def find(self, selector, text=""):
        """The first element that holds the text, once it is there and may be pressed."""
        script = """const found = [...document.querySelectorAll(arguments[0])].find((node) =>
            node.textContent.includes(arguments[1]) && node.getAttribute("aria-disabled") !== "true");
            found?.scrollIntoView({ block: "nearest" });
            return found"""
        return eventually(lambda: self.run(script, selector, text))

    def click(self, text, selector="button", times=1):
        move = {"type": "pointerMove", "origin": self.find(selector, text), "x": 0, "y": 0}
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self("actions", actions=[{"type": "pointer", "id": "mouse", "actions": [move, *click * times]}])

    def type(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self("actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def begin(self, url):
        self("url", url=url)
        self.click("Start", times=2)
        self.find(".board")


@pytest.fixture(scope="module")
def webkit():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def connect():
        with contextlib.suppress(httpx.ConnectError):
            return WebKit(port)

    with (
        subprocess.Popen(["WebKitWebDriver", f"--port={port}"]) as driver,
        contextlib.ExitStack() as afterwards,
    ):
        afterwards.callback(driver.terminate)
        yield afterwards.enter_context(contextlib.closing(eventually(connect)))


def test_guessing_with_a_reload_and_the_dialogs(serve, webkit):
    site = serve(symbols=12)
    webkit.begin(site.url)
    webkit.type("xQu")
    webkit.find(".recent", "qu")
    webkit("refresh")
    webkit.find(".recent", "qu")
    for key, shown in ((F1, "quite"), (F3, "as few guesses")):
        webkit.type(key)
        webkit.find("dialog[open]", shown)
        webkit.type(ESCAPE)
        webkit.find("main:not(:has(dialog)) #keys:focus")
    webkit.type(TRUTH[2:12])
    webkit.find(".headline", "bits a symbol")
    assert site.rows(GUESSES) == [("x" + TRUTH[:12],)]


def test_gambling_by_double_clicks_and_by_keys(serve, webkit):
    site = serve(game="gamble", symbols=4)
    webkit.begin(site.url)
    webkit.click("q", ".letter", times=2)
    webkit.click("50%", ".pad button", times=2)
    webkit.find(".score", "+14 points")
    webkit.type(f"uix{BACKSPACE}9")
    webkit.find(".recent", "qui")
    webkit.type(RIGHT)
    webkit.find(".result", "Capital")
    assert site.rows(LOG) == [
        ("wager", "q", 0.5),
        ("wager", "u", 0.9),
        ("wager", "i", 0.9),
        ("pass", None, None),
    ]


def test_spreading(serve, webkit):
    site = serve(game="spread", symbols=1)
    webkit.begin(site.url)
    webkit.type(f"q7e=2.5{ENTER}")
    webkit.click("Place the bet", "button.primary")
    webkit.find(".headline")
    assert site.rows("SELECT shares FROM responses") == [('{"e": 0.025, "q": 0.7}',)]


def test_cloze(serve, webkit):
    site = serve(game="cloze", symbols=None, start=6, words=2)
    webkit.begin(site.url)
    webkit.type(f"Quiet{ENTER}{ENTER}horse")
    webkit.click("", ".typing button", times=2)
    webkit.find("h1", "That is all")
    assert site.rows("SELECT symbol, hit FROM responses") == [("Quiet", 1), ("horse", 0)]


def test_spot(serve, webkit):
    site = serve(game="spot", symbols=None, start=6, words=2)
    webkit.begin(site.url)
    webkit.click("quiet", ".candidates button", times=2)
    webkit.click("70%", ".pad button", times=2)
    webkit.find(".count", "1 of 2")
    webkit.type(RIGHT)
    webkit.find("h1", "That is all")
    assert site.rows("SELECT amount FROM responses") == [(0.7,), (None,)]


def test_a_study_from_its_door_to_its_end(serve, webkit, db, tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    site = serve(load_study(db, tmp_path / "study.toml"))
    webkit("url", url=site.url)
    for name in ("Start", "Continue", "Start"):
        webkit.click(name, times=2)
    webkit.find(".board")
    webkit.type("e")
    for name in ("Continue", "No"):
        webkit.click(name, times=2)
    webkit.click("Your town", "label")
    webkit.type(f"Oban{ENTER}baker{ENTER}")
    webkit.find("h1", "Thank you")
    assert site.rows("SELECT answers ->> 'job' FROM answers WHERE answers ->> 'town' = 'Oban'") == [
        ("baker",)
    ]


def test_the_projector(serve, webkit):
    site = serve(game="once")
    site.guess(site("join", name="Ada"), "qx")
    webkit("url", url=site.projector)
    webkit.find(".leaders", "Ada")
    webkit.click("Stop the round", times=2)
    webkit.find("button", "Reopen")
    assert site("welcome")["stopped"]
