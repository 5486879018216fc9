"""axe's checks on every kind of page, and the game at 200% zoom."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from shannon_lab.runtime.study_file import load_study
from tests.support.browsing import begin, button
from tests.web.test_input import STUDY

ZOOMED = {"width": 640, "height": 330}
"""A laptop's 1280 by 660 window, at 200%."""
RULES = {"rules": {"target-size": {"enabled": True}}, "resultTypes": ["violations"]}
CONSENT = '[consent]\ntext = "May we?"\n[[questions]]\nkey = "hand"\nprompt = "Hand?"\nchoices = ["Left", "Right"]\n'


def check(page, shown):
    """Once `shown` is there. axe passes over disabled buttons, so it waits for the new ones."""
    page.locator(shown).first.wait_for()
    expect(page.locator("[aria-disabled=true]:not([data-spent])")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("options => axe.run(options)", RULES)["violations"]
    assert [
        (fault["id"], node["html"], node["failureSummary"]) for fault in found for node in fault["nodes"]
    ] == []


def test_free_play_and_the_projector(serve, visit):
    site = serve(game="gamble", symbols=2, feedback="words")
    page = visit(site.url)
    check(page, "form")
    begin(page).keyboard.type("q5x5u")
    check(page, ".letter.chosen")
    for key, shown in (("F1", ".entries li"), ("F3", "dialog.rules")):
        page.keyboard.press(key)
        check(page, shown)
        page.keyboard.press("Escape")
    page.keyboard.type("5")
    check(page, ".headline")
    check(visit(site.projector), ".leaders li")


def test_a_study_in_the_dark_on_a_phone(serve, visit, db, tmp_path):
    (tmp_path / "study.toml").write_text(STUDY + CONSENT)
    page = visit(serve(load_study(db, tmp_path / "study.toml")).url, phone=True)
    page.emulate_media(color_scheme="dark")
    for name in ("Start", "I agree to take part", "Continue", "Start"):
        check(page, f"button:text-is('{name}')")
        button(page, name).tap()
    check(page, ".board")
    page.keyboard.type("e")
    for name in ("Continue", "No"):
        button(page, name).tap()
    page.get_by_label("Left").check()
    check(page, "fieldset")
    page.locator("form button").tap()
    check(page, "h1:text-is('Thank you')")
    page.emulate_media(color_scheme="light")


WORDS = {"symbols": None, "start": 6, "words": 2}


@pytest.mark.parametrize(
    ("game", "last_button", "options"),
    [("gamble", "99%", {}), ("spread", "99%", {}), ("cloze", "Answer", WORDS), ("spot", "99%", WORDS)],
)
def test_at_double_size_the_stakes_and_the_key_help_are_on_screen(serve, visit, game, last_button, options):
    page = visit(serve(game=game, **options).url)
    usual = page.viewport_size
    page.set_viewport_size(ZOOMED)
    begin(page).keyboard.type("a")
    for part in (
        button(page, last_button),
        page.locator("#help"),
        page.locator(".cursor"),
        page.locator("h1"),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
    check(page, ".board")
    page.set_viewport_size(usual)
