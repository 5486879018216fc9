"""The command, the round and the projector."""

import random
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from shannon_lab.analysis.pipeline import analyze
from shannon_lab.web.server import reachable
from tests.support.browsing import begin, button, poll_often
from tests.support.posix import posix_only
from tests.support.serving import START, TEXT, TRUTH, Served


def test_the_projector_needs_the_secret(serve):
    site = serve()
    token = site("join")["token"]
    for key in ("", "é", token, site.projector[-24:-1]):
        for method, path in (("GET", "projector"), ("POST", "api/standings"), ("POST", "api/round")):
            assert site.http.request(method, path, params={"key": key}).status_code == 403
    site.teach()
    assert site.http.post("api/round", content='{"change": "stop"}').status_code == 400
    assert site("round", change="stop")["stopped"]


def test_the_standings_are_those_of_analyze_and_spoil_nothing(serve, db):
    site, rng = serve(symbols=45), random.Random(0)
    for number in range(4):
        wrong = (rng.sample([c for c in "etaoins" if c != true], rng.choice([0, 0, 1, 3])) for true in TRUTH)
        keys = "".join(
            "".join(misses) + true for misses, true in zip(wrong, TRUTH[: 45 - 8 * number], strict=False)
        )
        site.guess(site("join", name=f"player {number}"), keys)
    site.guess(site("join", name="cheat"), TRUTH[:45])
    site("join", name="late")
    site.teach()
    found = site("standings")["standings"]
    [table], [condition] = found["tables"], analyze(db).conditions

    assert (found["joined"], found["finished"], table["left_out"]) == (6, 2, 1)
    for name, estimate in table["estimates"].items():
        assert estimate == condition.estimates[name].to_json()
    assert table["model"]["bits"] == pytest.approx(condition.models[table["model_name"]].bits)
    assert sum(count for _, count in table["histogram"]) == table["symbols"] == 45 + 37 + 29 + 21
    scores = [int(leader["score"]) for leader in table["leaders"]]
    assert (len(scores), sum(scores), scores) == (4, table["histogram"][0][1], sorted(scores, reverse=True))
    assert not any(word in site.replies[-1].text for word in ("quiet", "zebra", "lamp", "secret-title"))


def test_the_wall_shows_no_figure_where_half_have_the_text(serve):
    site = serve(symbols=45)
    site.guess(site("join", name="cheat"), TRUTH[:45])
    site.teach()
    [table] = site("standings")["standings"]["tables"]
    assert {estimate["bits"] for estimate in table["estimates"].values()} == {None}


def test_gamblers_are_ranked_by_capital_from_the_first_bet(serve):
    site = serve(game="gamble")
    for name, stake in (("meek", 0.1), ("bold", 0.9), ("twin", 0.9)):
        site.respond(site("join", name=name), symbol="q", stake=stake)
    site.respond(site("join", name="unsettled"), symbol="x", stake=0.5)
    site.teach()
    [table] = site("standings")["standings"]["tables"]
    leaders = [(leader["place"], leader["name"], leader["score"]) for leader in table["leaders"]]
    assert leaders == [(1, "bold", "24 coins"), (1, "twin", "24 coins"), (3, "meek", "2.7 coins")]
    assert {label: count for label, count in table["histogram"] if count} == {"10–25": 1, "90–100": 2}


def test_a_stop_outlasts_the_server_and_unfinished_sessions_count(serve, db):
    site = serve()
    before = site.guess(site("join"), "qu")
    view = site.guess(before, "i")
    site.teach()
    site("round", change="stop")
    site.close()

    again = serve(port=site.port)
    assert again.projector == site.projector
    assert again.post("join").status_code == 403
    refused = again.post("respond", token=view["token"], seq=3, symbol="e")
    assert (refused.status_code, refused.json()["done"]) == (409, True)
    assert again.respond(before, symbol="i")["outcome"]["hit"]
    assert analyze(db, models=[]).conditions[0].symbols == 3

    again.teach()
    again("round", change="new")
    assert again.guess(again("join", name="next"), "q")["seq"] == 1
    assert again("view", token=view["token"])["stopped"]
    assert [member["name"] for member in again("standings")["standings"]["members"]] == ["next"]


def test_the_teacher_stops_and_reopens_the_round_from_the_projector(serve, visit):
    site = serve(game="once")
    wall, phone = visit(site.projector), visit(site.url, phone=True)
    assert "key" not in wall.url
    poll_often(phone)
    phone.get_by_label("Name").fill("Ada")
    begin(phone).keyboard.type("qx")
    wall.reload()
    expect(wall.locator(".leaders li")).to_have_text("1Ada1 of 2")
    assert wall.locator(".door img").evaluate("image => image.decode().then(() => true)")
    button(wall, "Hide names").click()
    button(wall, "Show names").wait_for()
    wall.reload()
    expect(wall.locator(".leaders li")).to_have_count(1)
    expect(wall.locator("bdi:visible")).to_have_count(0)
    button(wall, "Stop the round").click()
    expect(phone.locator("h1")).to_have_text("The round has been stopped.")
    expect(phone.locator(".reduced")).to_have_text("-u")
    button(wall, "Reopen").click()
    expect(phone.locator(".recent")).to_have_text("qu")


@posix_only
def test_a_killed_server_has_lost_no_acknowledged_response(tmp_path, db):
    (tmp_path / "text.txt").write_text(TEXT)
    options = ("--passage", "text.txt", "--start", START, "--symbols", 60, "--db", "lab.db")

    def play(view):
        try:
            for symbol in TRUTH[:60]:
                view = server.respond(view, symbol=symbol)
                if view["seq"] == 20:
                    server.process.kill()
        except httpx.TransportError:
            return view

    with Served(*options, cwd=tmp_path) as server, ThreadPoolExecutor(8) as pool:
        assert "Responses go to lab.db" in server.banner
        views = list(pool.map(play, [server("join") for _ in range(8)]))
    with Served(*options, "--url", "https://example.org/lab/", cwd=tmp_path) as server:
        assert "█" in server.banner
        assert any("earlier round (joined: 8)" in line for line in server.process.stdout)
        assert server.projector.startswith("https://example.org/lab/projector?key=")
        for view in views:
            assert server("view", token=view["token"])["seq"] >= view["seq"]
            server.guess(view, TRUTH[view["seq"]])
        assert db.value("SELECT count(*) FROM responses") == sum(view["seq"] + 1 for view in views)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0


def test_a_port_in_use_or_a_bad_address_is_explained_and_leaves_no_database(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli.refusal("serve", "--port", taken.getsockname()[1])
    assert "https://" in cli.refusal("serve", "--url", "example.org")
    assert not list(tmp_path.iterdir())


def test_the_address_handed_out_is_one_that_phones_can_reach():
    adapters = [
        ("lo", "127.0.0.1"),
        ("docker0", "172.17.0.1"),
        ("eth0", "169.254.3.4"),
        ("wlan0", "192.168.1.7"),
    ]
    assert reachable(adapters) == ["192.168.1.7", "172.17.0.1"]
    assert reachable(adapters[:1]) == ["127.0.0.1"]
