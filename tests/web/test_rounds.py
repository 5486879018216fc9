"""Phones through new rounds, restarts and lost replies."""

import json
import math
import re
import shlex

from playwright.sync_api import expect

from shannon_lab.runtime.free_play import free_play
from shannon_lab.store.database import Database
from tests.support.browsing import begin, button, poll_often
from tests.support.commands import ROOT
from tests.support.serving import Served, Site

ADA, BEA = "a" * 40, "b" * 40


def new_round(site):
    site.teach()
    site("round", change="stop")
    site("round", change="new")


def spans(site):
    rows = site.rows("SELECT spans, practice FROM sessions ORDER BY id")
    return ["practice" if practice else tuple(json.loads(played)[0]) for played, practice in rows]


def test_a_join_page_left_open_across_a_new_round_keeps_its_game_and_follows_reopen(serve, visit):
    site = serve(game="once")
    phone = poll_often(visit(site.url, phone=True))
    phone.route("**/api/state", lambda route: route.abort())  # It sleeps through the change.
    new_round(site)
    begin(phone).keyboard.type("qu")
    expect(phone.locator(".recent")).to_have_text("qu")
    phone.unroute("**/api/state")
    site("round", change="stop")
    expect(phone.locator("h1")).to_have_text("The round has been stopped.")
    site("round", change="reopen")
    expect(phone.locator(".recent")).to_have_text("qu")
    phone.reload()
    expect(phone.locator(".recent")).to_have_text("qu")
    assert site.rows("SELECT count(*) FROM subjects") == [(1,)]


def test_a_join_whose_reply_is_lost_makes_one_person_even_across_a_restart(serve, visit):
    site = serve()
    phone = visit(site.url, phone=True)
    phone.route("**/api/join", lambda route: (route.fetch(), route.abort()))
    button(phone, "Start").tap()
    expect(phone.locator("#banner")).to_contain_text("No connection")
    phone.goto("about:blank")
    phone.unroute_all(behavior="ignoreErrors")
    site.close()
    site = serve(port=site.port)
    phone.goto(site.url)
    button(phone, "Start").wait_for()
    begin(phone)
    assert site.rows("SELECT count(*) FROM visits") == [(1,)]


def test_phones_follow_a_restart_with_another_game_or_database(serve, visit, tmp_path):
    site = serve(game="guess", start=None)
    playing, waiting = poll_often(visit(site.url, phone=True)), poll_often(visit(site.url))
    begin(playing)
    site.close()
    site = serve(game="once", start=None, port=site.port)
    expect(waiting.locator("h1")).to_have_text("One guess")
    button(playing, "Join the new round").tap()
    expect(playing.locator("h1")).to_have_text("One guess")
    begin(playing)
    first, second = spans(site)
    assert second[0] >= first[1]

    site.close()
    with Database(tmp_path / "other.db") as db:
        other = Site(db.path, free_play(db, game="gamble"), site.port)
    try:
        button(playing, "Start").wait_for()
        expect(begin(playing).locator(".board.wager")).to_be_visible()
    finally:
        other.close()


def test_each_round_has_one_new_text_and_a_name(serve):
    site = serve(start=None)
    for _ in range(2):
        site("join", name="Ada", browser=ADA)
        site("join")
        new_round(site)
    site("join", name="Bea", browser=ADA)
    one, also_one, two, also_two, three = spans(site)
    assert (one, two) == (also_one, also_two)
    assert one[1] <= two[0] < two[1] <= three[0]
    rounds = site.rows("SELECT round FROM visits JOIN subjects ON subjects.uuid = subject WHERE name = 'Ada'")
    assert [re.sub(r"^[\d-]+ \d\d:\d\d ", "", name) for (name,) in rounds] == ["(round 1)", "(round 2)"]
    assert site.rows("SELECT name FROM subjects WHERE name NOT LIKE 'anon-%'") == [("Ada",), ("Bea",)]


def test_a_browser_is_never_scored_on_text_that_it_has_seen(serve):
    """The teacher's own start holds for newcomers, in any game, and under any name."""
    site = serve(start=25, symbols=25)
    for name in ("Ada", "Someone else", "Ada"):
        site("join", name=name, browser=ADA)
        new_round(site)
    site("join", browser=BEA)
    serve(start=25, symbols=25, game="once")("join", browser=BEA)
    first, second, third, newcomer, other_game = spans(site)
    assert (first, third, newcomer) == ((25, 50), "practice", (25, 50))
    assert second[0] >= 50
    assert other_game == second


def test_a_study_gives_a_browser_no_text_twice(study):
    site = study()
    tokens = []
    for _ in range(2):
        view = site("join", browser=ADA)
        if view["page"]["key"] == "consent":
            view = site("answer", token=view["token"], page="consent", answers={"button": "agree"})
        tokens.append(view["token"])
        new_round(site)
    assert tokens[0] == tokens[1]


def test_playing_again_is_on_new_text_and_is_not_ranked(serve, visit):
    site = serve(game="once", symbols=2)
    phone = visit(site.url, phone=True)
    phone.get_by_label("Name").fill("Ada")
    begin(phone).keyboard.type("qu")
    button(phone, "Play again").tap()
    button(phone, "Start").wait_for()
    begin(phone).keyboard.type("z")
    expect(phone.locator(".recent")).to_have_text("z")
    site.teach()
    found = site("standings")["standings"]
    [table] = found["tables"]
    assert (found["joined"], found["finished"], table["symbols"]) == (1, 1, 3)
    assert [(leader["name"], leader["score"]) for leader in table["leaders"]] == [("Ada", "2")]


def test_a_gambler_stopped_in_mid_symbol_has_the_coins_that_their_bits_say(serve, visit):
    site = serve(game="gamble")
    phone = begin(poll_often(visit(site.url)))
    phone.keyboard.type("q9x0")
    expect(phone.get_by_role("status").first).to_contain_text("x")
    site.respond(site("join", name="meek"), symbol="q", stake=0.1)
    site.teach()
    site("round", change="stop")
    bits = math.log2(27) - math.log2(27 * 0.9 * 27 * 0.01 / 26) / 2
    expect(phone.locator(".result")).to_contain_text(f"{bits:.2f}")
    expect(phone.locator(".result")).to_contain_text("0.25 coins")
    expect(phone.locator(".result")).to_contain_text("behind")
    [table] = site("standings")["standings"]["tables"]
    assert [leader["score"] for leader in table["leaders"]] == ["2.7 coins", "0.25 coins"]


def test_the_teachers_tutorial_runs_as_written(cli, visit, tmp_path):
    lesson = (ROOT / "docs/classroom.md").read_text("utf-8").split("\n## ")[1]
    (_, *options), *afterwards = map(shlex.split, re.findall(r"(?m)^ +shannon-lab (.+)$", lesson))
    start, stop, new, rejoin = re.findall(r"\*\*(.+?)\*\*", lesson)
    options[options.index("0.0.0.0")] = "127.0.0.1"
    with Served(*options, cwd=tmp_path) as server:
        wall, phone = visit(server.projector), poll_often(visit(server.url, phone=True))
        lead_ins = set()
        for _ in range(2):
            button(phone, start).tap()
            lead_ins.add(phone.locator(".passage").inner_text())
            phone.keyboard.type("etaoinshrdlucmfwypvbgkjqxz ")
            expect(phone.locator(".recent")).not_to_be_empty()
            button(wall, stop).click()
            button(wall, new).click()
            button(phone, rejoin).tap()
            button(phone, start).wait_for()
    assert len(lead_ins) == 2
    figures, handout = afterwards
    [condition] = json.loads(cli(*figures, "--json"))["conditions"]
    assert [group["value"][-9:] for group in condition["groups"]] == ["(round 1)", "(round 2)"]
    cli(*handout)
    assert (tmp_path / "class.html").exists()


def test_a_latecomer_with_one_symbol_is_not_told_that_it_cost_nothing(serve):
    site = serve()
    view = site.guess(site("join"), "abq")
    site.teach()
    site("round", change="stop")
    assert site("result", token=view["token"], part=1)["headline"] == "You needed at most 3.58 bits a symbol"
