"""Cloze and spot in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import shannon_lab as lab
from shannon_lab.store.sessions import all_sessions
from shannon_lab.web.scores import start_drawing
from tests.support.browsing import begin, button, double_press, status
from tests.support.serving import Site
from tests.web.test_access import check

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
    check(page, ".verdict")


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


def test_until_the_round_is_stopped_no_reply_depends_on_an_untold_word(db, tmp_path):
    def replies(target):
        (sheet := tmp_path / f"{target}.csv").write_text(
            ITEMS.replace(" <b>___</b> some hay", " ___").replace("horse", target)
        )
        site = Site(tmp_path / f"{target}.db", lab.free_play(db, game="cloze", items=sheet))
        site.teach()
        view = site.respond(site.respond(site("join", name="ann"), word="cow"), word="cow")
        site("result", token=view["token"], part=1)
        site("standings")
        sent = [re.sub('"(token|round|address)":"[^"]*"', "", reply.text) for reply in site.replies]
        site("round", change="stop")
        [table] = site("standings")["standings"]["tables"]
        site.close()
        assert table["estimates"]["committee"]["bits"] > 0
        return sent

    assert replies("cow") == replies("hippopotamus")


def test_a_response_sent_again_gets_its_own_items_reply(serve, db, tmp_path):
    rows = (f"{n},{who} fed the,{what}\n" for n, (who, what) in enumerate(zip("ABC", "xyz", strict=True)))
    (tmp_path / "items.csv").write_text("item,context,target\n" + "".join(rows))
    (tmp_path / "s.toml").write_text(
        'name = "s"\n[[blocks]]\ngame = "cloze"\nitems = "items.csv"\ntell = true'
    )
    site = serve(lab.load_study(db, tmp_path / "s.toml"))
    view = site("answer", token=site("join")["token"], page="instructions", answers={"button": "continue"})
    first, again = (
        [site("respond", token=view["token"], seq=seq, word="cow")["outcome"] for seq in range(3)]
        for _ in "12"
    )
    assert first == again


def test_phrases_fill_a_students_progress_and_the_next_decoys_are_drawn_at_the_stop(serve, db):
    site = serve(lab.free_play(db, game="spot", house="ppm", words=8, phrase=4))
    site.respond(site("join", name="ann"), choice=0, stake=0.5)
    site.teach()
    assert site("standings")["standings"]["members"][0]["progress"] == 0.5
    site("round", change="stop")
    start_drawing(db, []).result()  # The house takes its work in turn.
    assert db.value("SELECT count(*) FROM draws") == 2
    site("round", change="new")
    assert site("join", name="bo")["game"]["candidates"]
    assert db.value("SELECT count(*) FROM draws") == 2
