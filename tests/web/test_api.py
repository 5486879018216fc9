"""The HTTP contract, and what a careless or curious client can and cannot do with it."""

import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shannon_lab.web import app, limits
from tests.support.serving import TRUTH


def test_a_script_plays_to_the_end_with_token_seq_and_done(serve):
    site = serve()
    view = site("join")
    assert (view["seq"], view["done"]) == (0, False)
    view = site.guess(view, "xQuiet z")
    assert (view["seq"], view["done"]) == (8, False)
    view = site.guess(view, "e")
    assert (view["seq"], view["done"]) == (9, True)
    assert site.rows("SELECT group_concat(symbol, '') FROM responses") == [("xquiet ze",)]
    assert site.rows("SELECT origin, finished_ms > 0 FROM sessions") == [("browser", 1)]
    assert site.post("respond", token=view["token"], seq=9, symbol="b").status_code == 409


def test_a_wager_sent_many_times_at_once_is_one_row_with_one_reply(serve):
    site = serve(game="gamble")
    view = site("join")
    with ThreadPoolExecutor(6) as tabs:
        replies = list(tabs.map(lambda _: site.respond(view, symbol="q", stake=0.5), range(6)))
    assert all(reply == replies[0] for reply in replies)
    assert 2 ** replies[0]["game"]["capital"]["bits"] == pytest.approx(13.5)
    assert site.rows("SELECT symbol, amount FROM responses") == [("q", 0.5)]


def test_the_last_response_can_be_sent_again(serve):
    site = serve(symbols=1)
    view = site("join")
    assert site.respond(view, symbol="q") == site.respond(view, symbol="q")


@pytest.mark.parametrize(
    ("game", "stake"), [("guess", None), ("once", None), ("gamble", 0.5), ("spread", 0.5)]
)
def test_a_late_repeat_is_told_what_the_first_was_in_every_game(serve, game, stake):
    site = serve(game=game, symbols=3)
    views, symbols = [site("join")], "xqui"
    while not views[-1]["done"]:
        views.append(site.respond(views[-1], symbol=symbols[len(views) - 1], stake=stake))
    for before, after, symbol in zip(views, views[1:], symbols, strict=False):
        again = site.respond(before, symbol=symbol, stake=stake)
        assert (again["outcome"], again["seq"]) == (after["outcome"], views[-1]["seq"])
    assert site.rows("SELECT count(*) FROM responses") == [(len(views) - 1,)]


def test_a_script_is_told_what_to_send(serve):
    site = serve(game="gamble")
    token = site("join")["token"]
    assert "'stake'" in site.post("respond", token=token, seq=0, symbol="q").json()["error"]
    assert "next seq is 0" in site.post("respond", token=token, seq=4, symbol="q", stake=0.5).json()["error"]


def test_a_window_that_is_behind_is_told_where_things_stand(serve):
    site = serve()
    view = site("join")
    site.guess(view, "ab")
    late = site.post("respond", token=view["token"], seq=0, symbol="c")
    assert (late.status_code, late.json()["seq"], late.json()["game"]["misses"]) == (409, 2, "ab")


@pytest.mark.parametrize("symbol", ["a", "A", "7", "", "ab", "\0"])
def test_a_repeated_miss_or_a_foreign_symbol_adds_no_row(serve, symbol):
    site = serve()
    view = site.guess(site("join"), "a")
    assert site.post("respond", token=view["token"], seq=1, symbol=symbol).status_code == 422
    assert site.rows("SELECT count(*) FROM responses") == [(1,)]


def test_a_name_does_not_open_anothers_session(serve):
    site = serve()
    first = site.guess(site("join", name="Ada"), "qu")
    second = site("join", name="Ada")
    assert second["seq"] == 0
    assert second["token"] != first["token"]
    assert len(first["token"]) >= 32
    for near in (first["token"][:-1], first["token"].swapcase(), "%", ""):
        assert site.post("view", token=near).status_code == 404


def test_a_join_whose_reply_was_lost_is_not_made_twice(serve):
    site = serve()
    assert site("join", browser="a" * 40)["token"] == site("join", browser="a" * 40)["token"]
    assert site.rows("SELECT count(*) FROM sessions") == [(1,)]


def test_a_preview_of_the_link_takes_no_slot(serve):
    site = serve()
    assert site.http.get("?PROLIFIC_PID=abc").status_code == site.http.head("").status_code == 200
    assert site.http.get("api/join").status_code == 405
    site("welcome")
    assert site.rows("SELECT count(*) FROM subjects") == [(0,)]


@pytest.mark.parametrize("game", ["guess", "gamble"])
def test_replies_do_not_depend_on_unrevealed_text(serve, game):
    """Two passages that differ only beyond the symbols told, in letters and in word lengths, give the same bytes."""

    def replies(ending):
        site = serve(game=game, text=f"The lamp was lit, and the qu{ending}", symbols=12, feedback="")
        view = site("join", name="Ada")
        token, stake = view["token"], {"stake": 0.5} if game == "gamble" else {}
        for symbol in "xquz":
            view = site.respond(view, symbol=symbol, **stake)
        site("welcome")
        site("view", token=token)
        site("text", token=token, left=10**9)
        site("aid", token=token, aid="dictionary")
        assert site.post("result", token=token, part=1).status_code == 409
        assert site.post("feedback", token=token).status_code == 403
        said = " ".join(reply.text for reply in site.replies)
        return re.sub(r'"(token|round)":"[^"]+"', "", said)

    first = replies("iet zebras jumped over")
    assert first == replies("arrelsome, o my ox is here and there")
    assert "secret-title" not in first


def test_a_window_of_context_hides_what_lies_beyond_it(serve):
    site = serve(context="window:3")
    view = site.guess(site("join"), "quiet")
    assert (view["game"]["lead_in"], view["game"]["recent"]) == ("", "iet")
    assert [symbol for symbol, *_ in view["game"]["trail"]] == list("iet")
    assert site("text", token=view["token"], left=999)["text"] == ""


@pytest.mark.parametrize("reverse", [False, True])
def test_a_long_lead_in_comes_a_stretch_at_a_time(serve, reverse):
    words = " ".join(f"w{'abcdefghij'[n % 10] * (n % 7)}" for n in range(9000))
    start = 0 if reverse else len(words) - 8
    site = serve(text=words, start=start, reverse=reverse)
    view = site("join")
    assert len(site.replies[-1].content) < 4000
    shown, left = view["game"]["lead_in"], view["game"]["lead_in_left"]
    while left:
        more = site("text", token=view["token"], left=left)
        shown, left = shown + more["text"] if reverse else more["text"] + shown, more["left"]
    assert shown == (words[8:] if reverse else words[:start])


def test_aids_are_logged_and_can_be_withheld(serve):
    site = serve()
    view = site.guess(site("join"), "qui")
    table = site("aid", token=view["token"], aid="dictionary")
    assert {"quite", "quick"} <= {word for word, *_ in table["entries"]}
    assert site.rows("SELECT seq, kind, detail FROM events") == [(3, "aid", "dictionary qui")]
    bare = serve(aids=False)
    assert bare.post("aid", token=bare("join")["token"], aid="letters").status_code == 403


ODD_BODIES = [
    b"[]",
    b"null",
    b"{",
    b"\xff\xfe\x00",
    b"[" * 100_000,
    b'{"token": "\\ud800", "name": "\\ud800"}',
    b'{"token": TOKEN, "seq": 1e999, "symbol": "q", "name": 3}',
    b'{"token": TOKEN, "seq": %s, "symbol": "q", "name": []}' % (b"9" * 5000),
    b'{"token": TOKEN, "seq": true, "symbol": "q", "stake": 0.5, "name": "\\u0000"}',
    b'{"token": TOKEN, "seq": 0, "symbol": "q", "stake": NaN, "id": "{{%ID%}}"}',
    b'{"token": TOKEN, "seq": 0, "symbol": "q", "stake": 1.5, "browser": "short"}',
    b'{"token": TOKEN, "seq": 0, "symbol": "q", "stake": 0.5, "rt_ms": -1, "name": "%s"}' % (b"n" * 81),
    b'{"token": TOKEN, "seq": 0, "shares": {"\\ud800": 0.5}, "name": {}}',
]


def test_malformed_requests_get_a_4xx_and_fail_nobody_else(serve):
    site = serve(game="gamble", symbols=40)
    vandal, honest = site("join"), site("join")
    bodies = [body.replace(b"TOKEN", json.dumps(vandal["token"]).encode()) for body in ODD_BODIES]
    with ThreadPoolExecutor(4) as pool:
        refused = [
            pool.submit(site.http.post, f"api/{name}", content=body)
            for body in bodies
            for name in ("respond", "join")
        ]
        for symbol in TRUTH[:20]:
            honest = site.respond(honest, symbol=symbol, stake=0.9)
    assert {sent.result().status_code for sent in refused} == {400, 422}
    assert site.rows("SELECT count(*), count(DISTINCT session) FROM responses") == [(20, 1)]
    assert site.rows("SELECT count(*) FROM sessions") == [(2,)]


def test_no_json_gives_a_500(serve):
    site = serve(game="spread", aids=False, symbols=50)
    token = site("join")["token"]
    plain = st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.text(max_size=3)
    values = (
        plain | st.dictionaries(st.text("aAb é", max_size=2), plain, max_size=3) | st.lists(plain, max_size=2)
    )
    keys = ["seq", "symbol", "stake", "shares", "pass", "rt_ms", "page", "answers", "kind", "detail"]
    keys += ["left", "part", "aid", "query", "name", "id"]

    @settings(max_examples=25)
    @given(st.fixed_dictionaries({}, optional=dict.fromkeys(keys, values)))
    def check(fields):
        for name in ("respond", "join", "answer", "event", "text", "payoff", "aid", "result"):
            reply = site.http.post(f"api/{name}", content=json.dumps({"token": token, **fields}))
            assert reply.status_code < 500, (name, fields)

    check()


def test_limits_give_a_quick_4xx(serve, monkeypatch):
    assert limits.JOINS[0] > 1000
    monkeypatch.setattr(app, "JOINS", (3, 0.0))
    monkeypatch.setattr(app, "EXTRAS", (2, 0.0))
    site = serve()
    assert [site.post("join").status_code for _ in range(4)] == [200, 200, 200, 429]
    view = site.replies[0].json()
    assert [site.post("event", token=view["token"], kind="focus").status_code for _ in range(3)] == [
        200,
        200,
        429,
    ]
    large = b" " * (limits.LARGEST_BODY + 1)
    assert site.http.post("api/respond", content=large).status_code == 413
    assert site.http.post("api/respond", content=iter([large])).status_code == 413
    assert site.guess(view, "q")["seq"] == 1


def test_another_sites_page_cannot_join_and_only_the_pages_files_are_served(serve):
    site = serve()
    assert site.http.post("api/join", headers={"sec-fetch-site": "cross-site"}).status_code == 403
    assert site.http.get("static/..%2Fapp.py").status_code == site.http.get("static/x.js").status_code == 404


def test_a_full_disk_shows_no_result_and_play_goes_on_once_there_is_room(serve, caplog):
    site = serve(game="spread", symbols=60)
    shares = dict.fromkeys("abcdefghijklmnopqrstuvwxyz", 0.0123456789)
    views = [site("join") for _ in range(4)]
    site.db.run("PRAGMA max_page_count = 1")

    def fill_up(view):
        while (reply := site.post("respond", token=view["token"], seq=view["seq"], shares=shares)).is_success:
            view = reply.json()
        return view, reply

    with ThreadPoolExecutor(4) as pool:
        stuck = list(pool.map(fill_up, views))
    assert all(reply.status_code == 503 and set(reply.json()) == {"error", "code"} for _, reply in stuck)
    assert "disk is full" in caplog.text
    assert site.rows("SELECT count(*) FROM responses") == [(sum(view["seq"] for view, _ in stuck),)]
    site.db.run("PRAGMA max_page_count = 100000")
    assert all(site.respond(view, shares=shares)["seq"] == view["seq"] + 1 for view, _ in stuck)


def test_a_commit_that_fails_is_forgotten(serve):
    site = serve()
    view = site("join")
    site.db.connection.set_authorizer(lambda _, what, *rest: sqlite3.SQLITE_DENY if what == "COMMIT" else 0)
    assert site.post("respond", token=view["token"], seq=0, symbol="q").status_code == 503
    site.db.connection.set_authorizer(None)
    assert site("view", token=view["token"])["game"]["recent"] == ""
    assert site.guess(view, "a")["game"]["misses"] == "a"


def test_a_response_waits_out_anothers_lock_while_pages_are_still_served(serve, db):
    site = serve()
    view = site("join")
    with ThreadPoolExecutor(1) as pool:
        with db.transaction():
            waiting = pool.submit(site.guess, view, "q")
            assert site.http.get("").status_code == 200
            assert not waiting.done()
        assert waiting.result()["seq"] == 1


def test_a_subject_who_has_withdrawn_is_gone_from_a_running_server(serve, cli):
    site = serve()
    leaving, staying = (site.guess(site("join", name=name), "q") for name in ("Ada", "Bo"))
    cli("withdraw", "Ada", "--yes", "--db", site.path)
    assert not site.post("respond", token=leaving["token"], seq=1, symbol="u").is_success
    assert site.post("view", token=leaving["token"]).status_code == 404
    assert site.guess(staying, "u")["seq"] == 2
