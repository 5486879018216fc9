"""The page, in a real Chromium."""

import mimetypes
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browsing import begin, button, double_press, status, tap_letters
from tests.support.serving import TRUTH

LOG = "SELECT kind, symbol, amount, shares FROM responses ORDER BY session, seq"
GUESSES = "SELECT group_concat(symbol, '') FROM responses"


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth && innerWidth == 360")


def test_guessing_by_touch_to_the_end(serve, visit):
    site = serve(symbols=3)
    page = begin(visit(site.url, phone=True))
    tap_letters(page, "qabcde")
    button(page, "Give up").tap()
    tap_letters(page, "i")
    expect(page.locator(".headline")).to_contain_text("bits a symbol")
    expect(page.locator(".marked")).to_have_text("qui")
    assert fits(page)
    assert [row[1] or row[0] for row in site.rows(LOG)] == [*"qabcde", "pass", "i"]


def test_gambling_by_touch_to_the_end(serve, visit):
    site = serve(game="gamble", symbols=2)
    page = begin(visit(site.url, phone=True))
    assert fits(page)
    tap_letters(page, "xy")
    button(page, "Take back").tap()
    button(page, "Take back").tap()
    tap_letters(page, "q")
    expect(page.locator(".prospect")).to_have_text(
        "50% If right: +14 points, capital ×14 If wrong: 50% of your capital is left"
    )
    button(page, "50%").tap()
    expect(page.locator(".score")).to_contain_text("14 coins")
    tap_letters(page, "a")
    for key in ("Exact percentage", "2", ".", "5"):
        button(page, key).tap()
    expect(page.locator(".prospect")).to_contain_text("2.5% If right: −29 points, capital ×0.68")
    button(page, "OK").tap()
    page.wait_for_timeout(400)  # The next button is in the same place.
    button(page, "Spread the rest evenly").tap()
    expect(page.locator(".result")).to_contain_text("Capital: 14 coins")
    assert site.rows(LOG) == [
        ("wager", "q", 0.5, None),
        ("wager", "a", 0.025, None),
        ("pass", None, None, None),
    ]


def test_a_finger_that_rests_on_a_stake_sees_what_it_would_do_and_bets_nothing(serve, visit):
    site = serve(game="gamble")
    page = begin(visit(site.url, phone=True))
    tap_letters(page, "q")
    box, screen = button(page, "90%").bounding_box(), page.context.new_cdp_session(page)
    finger = {"x": box["x"] + 9, "y": box["y"] + 9}
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    expect(page.locator(".picked")).to_have_text("90%")
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".prospect")).to_contain_text("90% If right: +22 points, capital ×24")
    assert site.rows(LOG) == []
    button(page, "Place the bet").tap()
    expect(page.locator(".recent")).to_have_text("q")
    assert site.rows(LOG) == [("wager", "q", 0.9, None)]


def test_files_have_their_own_types_whatever_the_system_lists(serve, monkeypatch):
    mimetypes.init()
    types = {"base.css": "text/css", "main.js": "text/javascript", "icon.svg": "image/svg+xml"}
    site = serve()
    for name, expected in types.items():
        monkeypatch.setitem(mimetypes.types_map, Path(name).suffix, "text/plain")
        assert site.http.get(f"static/{name}").headers["content-type"].startswith(expected)


def test_one_stake_bets_on_each_letter_of_a_word_until_one_is_wrong(serve, visit):
    site = serve(game="gamble")
    page = begin(visit(site.url))
    page.keyboard.type("quite 9")
    expect(status(page)).to_contain_text("Not “t”")
    page.keyboard.type("a9et")
    for key in ("ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator(".prospect")).to_contain_text("30% If right: −60 points")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    expect(page.locator(".prompt .good")).to_contain_text("30% of what was left is 0.3%")
    expect(page.locator(".score b")).to_have_text("+6 points: ahead")
    page.keyboard.press("F3")
    expect(page.get_by_role("dialog")).to_contain_text("pays 27 times over")
    page.keyboard.press("F3")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".score b")).to_have_text("−18 points: behind")
    assert [row[1:3] for row in site.rows(LOG)] == [*((s, 0.9) for s in "quita"), ("e", 0.3), (None, None)]
    assert [timed for (timed,) in site.rows("SELECT rt_ms NOTNULL FROM responses")] == [1, 0, 0, 0, 1, 1, 1]


def test_spreading_by_touch_to_the_end(serve, visit):
    site = serve(game="spread", symbols=1)
    page = begin(visit(site.url, phone=True))
    for letter, keys in (("q", ["70%", "1% more"]), ("x", ["10%", "Take back"]), (" ", ["90%"])):
        tap_letters(page, letter)
        for key in keys:
            button(page, key).tap()
    expect(status(page)).to_have_text("Only 29% was left to give.")
    assert fits(page)
    button(page, "Place the bet").tap()
    expect(page.locator(".headline")).to_be_visible()
    assert site.rows(LOG) == [("spread", None, None, '{" ": 0.29, "q": 0.71}')]


def test_a_double_tap_places_one_bet(serve, visit):
    site = serve(game="spread", symbols=2)
    page = begin(visit(site.url, phone=True))
    double_press(button(page, "Place the bet"))
    tap_letters(page, "u")
    for key in ("50%", "Place the bet"):
        button(page, key).tap()
    expect(page.locator("h1")).to_contain_text("That is all")
    assert [row[3] for row in site.rows(LOG)] == ["{}", '{"u": 0.5}']


def test_keys_that_count_for_nothing_and_a_reload(serve, visit):
    site = serve(text="The lamp was lit, and the llamas hummed.", start=23, symbols=8)
    page = visit(site.url)
    page.keyboard.type("ll")
    begin(page)
    page.keyboard.press("Shift")
    page.keyboard.type("7")
    expect(status(page)).to_contain_text("“7” is not one of the symbols")
    page.keyboard.insert_text("he llamas")
    expect(status(page)).to_contain_text("“he␣llamas” is not one symbol")
    for _ in range(5):
        page.keyboard.down("e")
    page.keyboard.up("e")
    page.keyboard.type(" Llxy")
    expect(status(page)).to_have_text("Not “y”. Try another.")

    page.reload()
    expect(page.locator(".letter[aria-disabled=true]")).to_have_text(["x", "y"])
    page.keyboard.type("xa")
    expect(status(page)).to_contain_text("“a”, at guess 3.")
    assert site.rows(GUESSES) == [("e llxya",)]


def test_a_paste_of_one_letter_counts_for_nothing(serve, visit):
    site = serve()
    page = visit(site.url)
    page.get_by_label("Name").fill("q")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+c")
    begin(page).keyboard.press("ControlOrMeta+v")
    expect(status(page)).to_contain_text("Pasted text does not count")
    assert site.rows(LOG) == []
    page.keyboard.type("q")
    expect(page.locator(".recent")).to_have_text("q")
    assert site.rows("SELECT kind FROM events") == [("paste",)]


def test_a_lost_reply_a_failed_write_and_a_restart_lose_and_double_nothing(serve, visit):
    site = serve()
    page = begin(visit(site.url))
    page.route("**/respond", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.type("aq")
    expect(page.locator(".recent")).to_have_text("q")

    site.db.run("PRAGMA query_only = ON")
    page.keyboard.type("u")
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    expect(page.locator(".recent")).to_have_text("q")
    page.wait_for_timeout(1000)
    page.keyboard.type("z")
    site.close()
    serve(port=site.port)
    expect(page.locator(".recent")).to_have_text("qu")
    expect(page.locator("#banner")).to_be_empty()
    assert site.rows(GUESSES) == [("aqu",)]


def test_two_tabs_share_one_session(serve, visit):
    site = serve()
    first = begin(visit(site.url))
    first.keyboard.type("q")
    expect(first.locator(".recent")).to_have_text("q")
    second = first.context.new_page()
    second.goto(site.url)
    expect(second.locator(".recent")).to_have_text("q")
    first.route("**/view", lambda route: route.abort())
    second.keyboard.type("u")
    expect(second.locator(".recent")).to_have_text("qu")
    first.keyboard.type("x")
    expect(status(first)).to_contain_text("moved on in another window")
    assert site.rows(GUESSES) == [("qu",)]
    second.close()


def test_times_focus_and_aids_are_logged_and_the_keyboard_can_leave(serve, visit):
    site = serve()
    page = begin(visit(site.url))
    page.evaluate("Date.now = () => 0")
    page.wait_for_timeout(200)
    page.keyboard.type("q")
    expect(page.locator(".recent")).to_have_text("q")
    for change in ("blur", "focus"):
        with page.expect_response("**/event"):
            page.evaluate(f"dispatchEvent(new Event('{change}'))")
    page.keyboard.press("F1")
    expect(page.locator(".entries")).to_contain_text("question")
    expect(page.get_by_role("textbox", name="Dictionary")).to_be_focused()
    # A busy browser tells the page late that the dialog has closed, after the next key.
    page.evaluate(
        "addEventListener('close', (e) => (e.stopPropagation(), (late = e)), {capture: true, once: true})"
    )
    page.keyboard.press("Escape")
    expect(page.get_by_label("What comes next?")).to_be_focused()
    page.keyboard.press("Escape")
    page.wait_for_function("() => window.late")
    page.evaluate("document.querySelector('dialog').dispatchEvent(new Event('close'))")
    expect(page.get_by_role("region", name="The text so far")).to_be_focused()
    page.keyboard.type("u")
    expect(page.locator(".recent")).to_have_text("qu")

    assert 200 <= site.rows("SELECT rt_ms FROM responses")[0][0] < 100_000
    events = [
        re.sub(r"\d+", "N", f"{kind} {detail}")
        for kind, detail in site.rows("SELECT kind, detail FROM events")
    ]
    assert events == ["focus lost", "focus back after N ms", "aid dictionary q"]


def test_accents_in_any_form_are_one_symbol(serve, visit):
    site = serve(text="äßйééé", language="de", alphabet="symbols:aeäßйé", start=0, symbols=6)
    page = begin(visit(site.url))
    for typed in ("Ä", "ß", "и\u0306", "e\u0301"):
        page.keyboard.insert_text(typed)
    # A letter and its accent as two keys, and then a dead key.
    page.evaluate("for (const key of 'e\\u0301') document.execCommand('insertText', false, key)")
    composing = {"text": "´", "selectionStart": 1, "selectionEnd": 1}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composing)
    page.keyboard.insert_text("é")
    expect(page.locator("h1")).to_contain_text("That is all")
    assert site.rows(GUESSES) == [("äßйééé",)]


def test_markup_stays_text_and_the_browser_is_told_not_to_help(serve, visit):
    marked_up = "[sic] [/ <b>bold</b> <img src=x> \x1b[31m"
    site = serve(text=f"{marked_up} and then the rest of it", start=40)
    page = visit(site.url, phone=True)
    page.get_by_label("Name").fill(marked_up)
    begin(page)
    shown = marked_up.replace("\x1b", "␛")
    expect(page.locator(".passage p[translate=no]")).to_contain_text(shown)
    expect(page.locator("h1")).to_contain_text(shown)
    assert fits(page)
    for name, value in {
        "autocorrect": "off",
        "autocomplete": "off",
        "spellcheck": "false",
        "inputmode": "none",
    }.items():
        expect(page.locator("#keys")).to_have_attribute(name, value)
    expect(visit(site.projector).locator(".people li")).to_have_text(shown)


@pytest.mark.parametrize(("reverse", "cursor_is_left"), [(False, True), (True, False)])
def test_right_to_left_text_runs_the_right_way(serve, visit, reverse, cursor_is_left):
    site = serve(text="שלום עולם טוב", language="he", start=5, symbols=4, reverse=reverse)
    page = begin(visit(site.url, phone=True))
    tap_letters(page, "ם" if reverse else "ע")
    expect(page.locator(".recent")).not_to_be_empty()
    cursor, recent, given = (
        page.locator(part).bounding_box()["x"] for part in (".cursor", ".recent", ".given:not(:empty)")
    )
    assert (cursor < recent < given) if cursor_is_left else (cursor > recent > given)


def test_a_large_alphabet_is_typed_and_a_long_lead_in_is_fetched(serve, visit):
    text = "".join(chr(0x4E00 + n) for n in range(3000))
    site = serve(text=text, language="zh", start=2000, symbols=2)
    page = begin(visit(site.url, phone=True))
    expect(page.locator(".letter")).to_have_count(0)
    page.keyboard.insert_text(text[0])
    expect(page.locator(".named s")).to_have_text(text[0])
    button(page, "Show earlier text").tap()
    expect(page.locator(".given:not(:empty)")).to_have_text(text[:2000])


def test_the_model_is_shown_after_each_symbol_when_feedback_is_on(serve, visit):
    page = begin(visit(serve(feedback="words").url))
    page.keyboard.type(TRUTH[:2])
    expect(page.locator(".model")).to_have_text(re.compile(r"The model gave it 9\d.*%: its guess 1\."))
