"""What recruited subjects meet: ids, codes, slots, refusals and the clock."""

import pytest
from playwright.sync_api import expect

from shannon_lab.admin.payments import NOT_AN_ID, RELEASED, pay
from shannon_lab.admin.withdrawal import withdraw
from shannon_lab.runtime.study_file import load_study
from tests.support.browsing import begin, button
from tests.support.online import PID, PROLIFIC, SONA, STUDY, finish, onward

AGREE = "I agree to take part"
BONUS = "[bonus]\nper_bit = 0.1\nbase = 2\ncap = 9"


@pytest.fixture
def changed(serve, db, tmp_path):
    """Serves the study with its first words replaced."""

    def start(*changes, tables=(), **options):
        text = "\n".join((STUDY, *tables))
        for old, new in changes:
            text = text.replace(old, new, 1)
        (tmp_path / "study.toml").write_text(text)
        return serve(load_study(db, tmp_path / "study.toml"), **options)

    return start


def gamble(site, view):
    while not view["done"]:
        view = onward(site, view) if view["page"] else site.respond(view, **{"pass": True})
    return view


def test_a_finished_sona_id_gives_a_stranger_nothing_and_every_page_shows_the_code(study, visit):
    site = study(SONA)
    own = visit(f"{site.url}?id=4711", phone=True)
    button(own, "Start").tap()
    expect(own.locator("main")).not_to_contain_text("resume code")
    button(own, AGREE).tap()
    button(own, "Continue").wait_for()
    [(code,)] = site.rows("SELECT substr(uuid, 1, 8) FROM subjects")
    steps = [
        ("Welcome", button(own, "Continue").tap),
        ("One guess", lambda: begin(own)),
        ("One guess", lambda: own.keyboard.type("ee")),
        ("End of this game", button(own, "Continue").tap),
        ("A few questions", lambda: (own.get_by_label("yes").check(), button(own, "Continue").tap())),
        ("About this study", button(own, "Finish").tap),
        ("Thank you", own.reload),
        ("Thank you", own.get_by_role("link", name="Finish and get your credit").wait_for),
    ]
    for title, go_on in steps:
        expect(own.locator("h1")).to_contain_text(title)
        expect(own.get_by_text(code)).to_be_visible()
        go_on()

    stranger = visit(f"{site.url}?id=4711")
    button(stranger, "Start").click()
    stranger.get_by_label("Resume code").wait_for()
    assert "T0KEN" not in stranger.content()


def test_the_experimenter_frees_an_id_that_a_stranger_took(changed, cli, db):
    site = changed(('"once"', '"gamble"'), tables=[SONA, BONUS, "[recruitment]\nmax_subjects = 1"])
    stranger = gamble(site, site("join", id="4711", browser="s" * 40))
    assert site.post("join", id="4711").json()["code"] == "elsewhere"
    assert "Released" in cli("study", "release", "4711", "--db", db.path)
    assert site.post("view", token=stranger["token"]).status_code == 404
    assert gamble(site, site("join", id="4711"))["redirect_url"].endswith("=4711")
    assert site.post("join", id="4711", browser="s" * 40).status_code == 403
    batch = pay(db)
    assert (batch.text, batch.passed_over) == ("4711,2.00\n", {RELEASED: 1})
    assert "released" in cli("exclusions", "list", "--db", db.path)


def test_a_prolific_id_has_one_form_and_is_paid_once(changed, db):
    site = changed(('"once"', '"gamble"'), tables=[PROLIFIC, BONUS])
    for wrong in ("test", "1", "test,2.50", PID[1:], PID + "0", "z" * 24):
        assert site.post("join", id=wrong).status_code == 422
    assert gamble(site, site("join", id=PID.upper()))["token"] == site("join", id=PID)["token"]
    # What version 0.1.0 let in.
    for number, stored in enumerate((PID.upper(), "test")):
        gamble(site, site("join", id=f"{number:024}"))
        db.run("UPDATE recruits SET external_id = ? WHERE external_id = ?", stored, f"{number:024}")
    batch = pay(db)
    assert (batch.text, batch.passed_over[NOT_AN_ID]) == (f"{PID},2.00\n", 1)


def test_a_corrected_code_reaches_those_who_have_begun_and_makes_no_version(study, cli, tmp_path):
    site = study(PROLIFIC.replace("C0DE1234", "REPLACE-ME"))
    assert "--pilot" in cli.refusal("serve", tmp_path / "study.toml")
    begun, ended = onward(site, site("join", id=PID)), finish(site, site("join", id="0" * 24))
    frozen = site.rows("SELECT * FROM studies")
    site.close()

    site = study(PROLIFIC)
    for view in (begun, site("view", token=ended["token"]), site("join", id="1" * 24)):
        assert finish(site, view)["redirect_url"].endswith("cc=C0DE1234")
    assert site.rows("SELECT * FROM studies") == frozen
    assert "frozen in lab.db as version 1" in cli("study", "check", "study.toml", "--db", "lab.db")


def test_prolifics_replacement_gets_the_abandoned_list_and_a_full_study_says_what_to_do(study, visit, db):
    site = study(PROLIFIC, "[recruitment]\nmax_subjects = 3")
    first, _, third = (onward(site, site("join", id=f"{number:024}")) for number in range(3))
    db.run("UPDATE visits SET active_ms = active_ms - 60000 WHERE list_number = 2")
    replacement = onward(site, site("join", id="a" * 24))
    assert site.rows("SELECT list_number FROM visits ORDER BY rowid") == [(1,), (2,), (3,), (2,)]
    for view in (first, third, replacement):
        finish(site, view)

    page = visit(f"{site.url}?PROLIFIC_PID={PID}")
    expect(page.locator("main")).to_contain_text("return the study on Prolific")
    expect(page.get_by_role("button")).to_have_count(0)
    page.goto(f"{site.url}?PROLIFIC_PID={'a' * 24}")
    button(page, "Start").click()
    expect(page.locator(".code")).to_have_text("C0DE1234")


def test_consent_outlasts_a_second_tab_and_a_restart_and_a_withdrawal_is_named(study, visit, db):
    site = study(SONA)
    page = visit(f"{site.url}?id=4711")
    with page.context.new_page() as tab:
        tab.goto(page.url)
        button(tab, "Start").wait_for()
        for window in (page, tab):
            button(window, "Start").click()
            button(window, AGREE).wait_for()
        site.close()
        site = study(SONA, port=site.port)
        for window in (tab, page):
            button(window, AGREE).click()
            expect(window.locator("h1")).to_have_text("Welcome")
    assert site.rows("SELECT count(*) FROM answers WHERE page = 'consent'") == [(1,)]

    withdraw(db, "4711")
    button(page, "Continue").click()
    expect(page.locator("main")).to_contain_text("has been withdrawn")
    playing = onward(site, onward(site, site("join", id="4712")))
    withdraw(db, "4712")
    for call in ("respond", "view"):
        assert site.post(call, token=playing["token"], seq=0, symbol="e").status_code == 404


def test_declining_promises_no_credit_and_may_be_taken_back_in_another_tab(study, visit):
    site = study(PROLIFIC + 'declined_redirect = "https://example.org/no"')
    page = visit(f"{site.url}?PROLIFIC_PID={PID}")
    button(page, "Start").click()
    button(page, AGREE).wait_for()
    with page.context.new_page() as tab:
        tab.goto(page.url)
        button(tab, "I do not agree").click()
        expect(tab.get_by_role("link")).to_have_text("Go back to where you signed up")
    button(page, AGREE).click()
    expect(page.locator("h1")).to_have_text("Welcome")


def test_the_pages_state_the_base_pay_optional_questions_and_the_name_that_is_paid(changed, db):
    site = changed(('"once"', '"gamble"'), ("choices =", "required = false\nchoices ="), tables=[BONUS])
    gamble(site, site("join"))
    [(name, _)] = pay(db).lines
    pages = str([reply.json()["page"] for reply in site.replies])
    for said in ("starts at 2.00 GBP", "first language? (optional)", f"this name: {name}"):
        assert said in pages


def test_refusals_are_in_the_interfaces_language(changed):
    french = ('name = "online"', 'name = "un"\ninterface = "fr"'), ("per_subject = 1", "")
    site = changed(*french, tables=[PROLIFIC])
    assert "Ce lien" in site.post("join", id="test").json()["error"]
    onward(site, site("join", id=PID))
    refused = changed(*french, ('"un"', '"deux"'), tables=[PROLIFIC]).post("join", id=PID)
    assert (refused.status_code, refused.json()["error"][:17]) == (403, "Vous avez déjà vu")


def test_the_clock_is_on_show_and_stands_still_while_the_subject_is_away(changed, visit):
    site = changed(("symbols = 2", "symbols = 9\nlimits.minutes = 1"), tables=[PROLIFIC])
    view = site("join", id=PID)
    while view["page"]:
        view = onward(site, view)
    with visit(site.url).context.browser.new_context() as context:  # A false clock cannot be taken out again.
        page = context.new_page()
        page.clock.install(time=0)
        page.goto(f"{site.url}?PROLIFIC_PID={PID}")
        button(page, "Start").click()
        expect(page.locator("h1")).to_have_text("One guess")
        expect(button(page, "Start")).to_be_enabled()
        page.clock.pause_at(3600)
        clock = begin(page).get_by_role("timer")

        def guess(number):
            page.keyboard.type("etaoin"[number])
            expect(page.locator(".count")).to_contain_text(f"{number} of 9")

        page.clock.fast_forward(10_000)
        expect(clock).to_have_text("0:50 left")
        guess(1)
        page.clock.fast_forward(600_000)
        expect(clock).to_have_text("0:50 left (paused)")
        guess(2)
        page.evaluate("dispatchEvent(new Event('blur'))")
        page.clock.fast_forward(100_000)
        with page.expect_response(lambda reply: "back after" in (reply.request.post_data or "")):
            page.evaluate("dispatchEvent(new Event('focus'))")
        guess(3)
        expect(clock).to_have_text("0:50 left")
        page.clock.fast_forward(51_000)
        expect(clock).to_contain_text("Time is up")
        page.keyboard.type("e")
        expect(page.locator("main")).to_contain_text("The time for that part ran out")
