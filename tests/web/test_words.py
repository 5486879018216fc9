"""Cloze and spot in a real browser."""

import pytest
from playwright.sync_api import expect

import shannon_lab as lab
from shannon_lab.store.sessions import all_sessions
from tests.support.browsing import begin, button, double_press, status

ITEMS = "item,sentence,target\n1,She fed the <b>___</b> some hay.,horse\n2,He rode the ___ to town.,horse\n"


@pytest.fixture
def cloze(serve, db, tmp_path):
    (tmp_path / "items.csv").write_text(ITEMS)
    return serve(lab.free_play(db, game="cloze", items=tmp_path / "items.csv"))


def typed(db):
    return [word for (word,) in db.run("SELECT symbol FROM responses ORDER BY at_ms")]


def test_cloze_takes_typing_and_input_methods_but_no_paste_and_tells_nothing(cloze, visit, db):
    page = begin(visit(cloze.url))
    field, devtools = page.locator("#keys"), page.context.new_cdp_session(page)
    for name, value in {"autocorrect": "off", "autocomplete": "off", "spellcheck": "false"}.items():
        expect(field).to_have_attribute(name, value)
    paste = "new InputEvent('beforeinput', {inputType: 'insertFromPaste', cancelable: true})"
    assert not field.evaluate(f"field => field.dispatchEvent({paste})")
    expect(status(page)).to_contain_text("Pasted text does not count")
    page.keyboard.type("horsx")
    for key in ("Backspace", "e", "Enter"):
        page.keyboard.press(key)
    expect(status(page)).to_contain_text("Saved: “horse”")
    expect(page.locator(".count")).to_have_text("1 of 2")
    devtools.send("Input.imeSetComposition", {"text": "ma", "selectionStart": 2, "selectionEnd": 2})
    devtools.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    devtools.send("Input.insertText", {"text": "馬"})
    double_press(button(page, "Answer"))
    expect(page.locator(".headline")).to_have_text("Thank you. Answers saved: 2")
    assert typed(db) == ["horse", "馬"]


def test_a_word_typed_again_while_the_network_hangs_is_not_spent_on_the_next_item(cloze, visit, db):
    page, held = begin(visit(cloze.url)), []
    page.route("**/api/respond", lambda route: held.append(route))
    for _ in range(2):
        page.keyboard.type("cow\n")
        page.wait_for_timeout(700)
    held[0].continue_()
    expect(page.locator(".count")).to_have_text("1 of 2")
    expect(page.locator("#keys")).to_have_value("")
    assert (len(held), typed(db)) == (1, ["cow"])


def test_spot_is_two_taps_or_two_keys_and_a_new_round_gets_new_decoys(serve, visit, db):
    site = serve(lab.free_play(db, game="spot", house="ppm", words=2, choices=4))
    page = visit(site.url, phone=True)
    button(page, "Start").tap()
    page.locator(".candidates button").first.wait_for()
    first, second = all_sessions(db)[0].task.lineups.questions
    page.locator(".candidates button").nth(first.truth).tap()
    odds = first.candidates[first.truth].odds
    expect(page.locator(".pays")).to_contain_text(f"50% on it: ×{odds / 2:.2g} if right")
    button(page, "90%").tap()
    expect(status(page)).to_contain_text(f"“{first.texts[first.truth]}” is real")
    page.keyboard.type("abcd"[second.truth - 1 if second.truth else 1] + "0")
    expect(page.locator(".headline")).to_contain_text("behind the machine")
    assert db.run("SELECT amount, hit FROM responses ORDER BY seq") == [(0.9, 1), (0.99, 0)]
    button(page, "Play again").tap()
    page.locator("form button, .candidates button").first.wait_for()


def test_the_projector_sets_the_class_against_the_machine(serve, visit, db):
    site = serve(lab.free_play(db, game="spot", house="ppm", words=12))
    view = site("join", name="ann")
    for lineup in all_sessions(db)[0].task.lineups.questions:
        view = site.respond(view, choice=lineup.truth, stake=0.9) if lineup.has_choice else view
    page = visit(site.projector)
    expect(page.locator(".verdict")).to_have_text("The class beats the machine!")
    expect(page.locator(".bars li").first).to_contain_text("The machine alone (ppm)")
    expect(page.locator(".leaders li")).to_contain_text("ann")


def test_the_projector_counts_words_and_names_no_winner_where_the_truth_is_not_told(cloze, db):
    cloze.respond(cloze("join", name="ann"), word="cow")
    cloze.teach()
    [table] = cloze("standings")["standings"]["tables"]
    assert (table["unit"], table["chance_bits"], table["leaders"], table["histogram"]) == (
        "word",
        None,
        [],
        [],
    )
