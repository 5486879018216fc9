"""An input counts only against the screen that was on show when it began."""

import pytest
from playwright.sync_api import expect

from shannon_lab.runtime.study_file import load_study
from tests.support.browsing import begin, button, double_press, status, tap_letters
from tests.support.serving import TRUTH

LOG = "SELECT kind, symbol, amount FROM responses ORDER BY session, seq"
GUESSES = "SELECT group_concat(symbol, '') FROM responses"
STUDY = """
name = "pages"
[instructions]
keyboard_check = false
lessons = false
[[blocks]]
game = "once"
passages = ["ferry"]
symbols = 1
""" + "".join(
    f'[[questions]]\nkey = "{key}"\nprompt = "Your {key}"\nrequired = false\n' for key in ("town", "job")
)


def hold(page, call):
    """Hold a call without refusing it, as weak Wi-Fi does. Gives the function that lets it go."""
    held = []
    page.route(f"**/{call}", lambda route: held.append(route), times=1)
    return lambda: held[0].continue_()


@pytest.mark.parametrize("pause_ms", [150, 450])
def test_taps_on_a_hanging_network_make_one_response(serve, visit, pause_ms):
    site = serve(game="once")
    page = begin(visit(site.url, phone=True))
    release = hold(page, "respond")
    tap_letters(page, "l")
    for _ in range(1200 // pause_ms + 1):
        page.wait_for_timeout(pause_ms)
        tap_letters(page, "l")
    expect(page.locator(".letter.pending")).to_have_text("l")
    release()
    expect(status(page)).to_contain_text("pressed while saving did not count")
    expect(page.locator(".pending")).to_have_count(0)
    page.keyboard.type("u")
    expect(page.locator(".recent")).to_have_text("qu")
    assert site.rows(GUESSES) == [("lu",)]


def test_a_fast_typist_loses_nothing(serve, visit):
    site = serve(game="once", symbols=30)
    begin(page := visit(site.url)).keyboard.type(TRUTH[:30])
    expect(page.locator("h1")).to_contain_text("That is all")
    assert site.rows(GUESSES) == [(TRUTH[:30],)]


def test_a_double_tap_on_start_a_letter_or_a_stake_is_one_action(serve, visit):
    site = serve(game="gamble")
    page = visit(site.url, phone=True)
    double_press(button(page, "Start"))
    expect(page.locator(".asked")).to_have_text("?")
    double_press(button(page, "q"))
    expect(page.locator(".asked")).to_have_text("q")
    double_press(page.get_by_role("button", name="50%"))
    expect(status(page)).to_contain_text("You had 50%")
    double_press(button(page, "Spread the rest evenly"))
    page.keyboard.type("i9")
    expect(page.locator(".recent")).to_have_text("qui")
    assert site.rows(LOG) == [("wager", "q", 0.5), ("pass", None, None), ("wager", "i", 0.9)]


def test_a_double_enter_on_start_places_no_bet_and_tab_moves_the_focus(serve, visit):
    site = serve(game="spread")
    page = visit(site.url)
    page.evaluate("""for (const _ of [1, 2]) document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", { key: "Enter", bubbles: true }))""")
    page.locator(".board").wait_for()
    page.keyboard.type("q5")
    page.keyboard.press("Tab")
    expect(page.locator("#keys")).not_to_be_focused()
    expect(status(page)).to_contain_text("50% on “q”")
    assert site.rows(LOG) == []


def test_a_page_waits_after_a_double_click_and_enter_moves_between_answers(serve, visit, db, tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    site = serve(load_study(db, tmp_path / "study.toml"))
    page = visit(site.url)
    for name in ("Start", "Continue"):
        double_press(button(page, name))
    expect(page.locator("h1")).to_have_text("One guess")
    begin(page).keyboard.type("e")
    double_press(button(page, "Continue"))
    expect(page.locator("h1")).to_have_text("Did you know that text?")
    button(page, "No").click()
    page.get_by_label("Your town").press("Enter")
    expect(page.get_by_label("Your job")).to_be_focused()
    page.keyboard.type("baker")
    expect(page.locator("form button")).to_be_enabled()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Thank you")
    assert site.rows("SELECT count(*) FROM answers WHERE answers ->> 'job' = 'baker'") == [(1,)]


def test_a_double_click_on_stop_leaves_the_results_up(serve, visit):
    site = serve()
    before = site("welcome")["round"]
    wall = visit(site.projector)
    double_press(button(wall, "Stop the round"))
    expect(button(wall, "Reopen")).to_be_enabled()
    now = site("welcome")
    assert (now["round"], now["stopped"]) == (before, True)


def compose(page, steps, committed):
    """Type through an input method, which shows each step before it commits."""
    session = page.context.new_cdp_session(page)
    for text in steps:
        session.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
    page.keyboard.insert_text(committed)


@pytest.mark.parametrize(
    ("language", "text", "several"), [("zh", "我们去学校", "我们"), ("ar", "قال له لا", "لا")]
)
def test_several_symbols_at_a_stroke_get_a_hint_and_are_no_paste(serve, visit, language, text, several):
    site = serve(text=text, language=language, start=0, symbols=3)
    page = begin(visit(site.url))
    compose(page, "w", several)
    expect(status(page)).to_contain_text("is not one symbol")
    compose(page, "w", text[0])
    expect(page.locator(".recent")).to_have_text(text[0])
    assert site.rows(GUESSES) == [(text[0],)]
    assert site.rows("SELECT kind FROM events") == []


def test_a_bengali_letter_of_two_code_points_is_one_symbol(serve, visit):
    site = serve(text="বড় ভাই", language="bn", start=1, symbols=2)
    page = begin(visit(site.url))
    page.keyboard.insert_text("\u09dc")
    page.keyboard.type(" ")
    expect(page.locator("h1")).to_contain_text("That is all")
    assert site.rows("SELECT symbol, hit FROM responses") == [("\u09a1\u09bc", 1), (" ", 1)]


def test_telex_gives_one_symbol_whether_it_composes_or_rubs_out(serve, visit):
    site = serve(text="Hôm nay tôi", language="vi", start=1, symbols=3)
    page = begin(visit(site.url))
    page.keyboard.type("o")
    expect(status(page)).to_contain_text("type the rest of the symbol, or press Enter")
    page.keyboard.press("Backspace")
    page.keyboard.insert_text("ô")
    page.keyboard.type("m")
    expect(page.locator(".recent")).to_have_text("ôm")
    compose(page, "oô", "ô")
    expect(status(page)).to_contain_text("Not “ô”")
    assert site.rows(GUESSES) == [("ômô",)]
