"""Studies with a recruiter, and the proxy that stands in front of them."""

import re
import shutil
import socket
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from shannon_lab.admin.exclusions import exclude
from tests.support.browsing import begin, button
from tests.support.commands import ROOT
from tests.support.online import PID, PROLIFIC, SONA, finish, onward
from tests.support.serving import Client


def test_a_recruit_comes_back_to_one_session_and_sees_the_code_only_at_the_end(study):
    site = study(PROLIFIC)
    site("welcome")
    playing = onward(site, onward(site, onward(site, site("join", id=PID))))
    assert site("join", id=PID)["seq"] == playing["seq"] == 1
    ended = finish(site, playing)
    assert ended["redirect_url"] == "https://app.prolific.com/submissions/complete?cc=C0DE1234"
    assert not any(re.search('C0DE1234|ferry"|5f1a', reply.text) for reply in site.replies[:-1])
    site.close()
    assert study(PROLIFIC)("join", id=PID)["completion_code"] == "C0DE1234"
    assert site.rows("SELECT count(*) FROM sessions") == [(1,)]


def test_sona_gets_its_survey_code_back(study):
    site = study(SONA)
    assert finish(site, site("join", id="4711"))["redirect_url"].endswith(
        "credit_token=T0KEN&survey_code=4711"
    )
    assert site.post("join", id="%SURVEY_CODE%").status_code == 422


def test_a_short_id_alone_opens_nothing_before_or_after_the_end(study):
    site = study(SONA)
    own = onward(site, onward(site, onward(site, site("join", id="4711", browser="a" * 40))))
    code = site("view", token=own["token"])["resume_code"]
    for wrong in (None, "", code[:-1], "é"):
        refused = site.post("join", id=" 4711", resume_code=wrong)
        assert (refused.status_code, set(refused.json())) == (403, {"error", "code"})
    assert site("join", id="4711", resume_code=f" {code.upper()}")["token"] == own["token"]
    link = finish(site, own)["redirect_url"]
    for stranger in ({}, {"browser": "b" * 40}):
        refused = site.post("join", id="4711", **stranger)
        assert (refused.status_code, "T0KEN" in refused.text) == (403, False)
    for proof in ({"browser": "a" * 40}, {"resume_code": code}):
        assert site("join", id="4711", **proof)["redirect_url"] == link
    assert site.rows("SELECT count(*) FROM sessions") == [(1,)]


def test_waiting_at_the_consent_form_with_anothers_id_leads_nowhere(study):
    site = study(SONA)
    early = site("join", id="4711")
    own = onward(site, site("join", id="4711"))
    assert early["token"] != own["token"]
    agreed = {"page": "consent", "answers": {"button": early["page"]["buttons"][0]["value"]}}
    assert site.post("answer", token=early["token"], **agreed).status_code == 404
    still = site("view", token=early["token"])
    assert (still["token"], still["page"]["key"]) == (early["token"], "consent")


def test_a_sona_subject_carries_on_in_another_browser_with_their_code(study, visit):
    site = study(SONA)
    code = onward(site, site("join", id="4711"))["resume_code"]
    page = visit(f"{site.url}?id=4711", phone=True)
    button(page, "Start").tap()
    for typed, shown in (("wrong", "not the code"), (code, f"your resume code: {code}")):
        page.get_by_label("Resume code").fill(typed)
        button(page, "Continue").tap()
        expect(page.locator("main")).to_contain_text(shown)


def test_the_projector_applies_a_studys_exclusions_to_those_who_have_stopped_playing(study, db):
    site = study("[exclusions]\nmin_symbols = 2")
    site.teach()

    def pooled():
        [table] = site("standings")["standings"]["tables"]
        return table["symbols"], table["left_out"], len(table["leaders"])

    finish(site, site("join"))
    onward(site, onward(site, onward(site, site("join"))))
    assert pooled() == (3, 0, 2)
    site("round", change="stop")
    assert pooled() == (2, 1, 1)
    [(finisher,)] = site.rows("SELECT subject FROM visits WHERE finished_ms IS NOT NULL")
    exclude(db, finisher, "talked")
    assert pooled() == (0, 2, 0)


def test_no_code_is_given_until_the_last_answer_is_saved(study):
    site = study(PROLIFIC)
    view = site("join", id=PID)
    while (view["page"] or {}).get("key") != "debrief":
        view = onward(site, view)
    site.db.run("PRAGMA query_only = ON")
    failed = site.post("answer", token=view["token"], page="debrief", answers={"button": "finish"})
    assert (failed.status_code, "C0DE1234" in failed.text) == (503, False)
    site.db.run("PRAGMA query_only = OFF")
    assert onward(site, view)["completion_code"] == "C0DE1234"


def test_sixty_at_once_fill_four_lists_evenly_up_to_the_cap(study):
    site = study(SONA, "[recruitment]\nmax_subjects = 60")
    waiting = [site("join", id=f"1{number}") for number in range(62)]
    with ThreadPoolExecutor(20) as pool:
        views = list(pool.map(lambda view: onward(site, view), waiting))
    assert Counter(view["page"]["key"] for view in views) == {"instructions": 60, "full": 2}
    assert site.rows("SELECT count(*) FROM visits GROUP BY list_number") == [(15,)] * 4
    late = site.post("join", id="999")
    assert (late.status_code, late.json()["code"]) == (403, "full")


def test_a_stop_sends_a_studys_subjects_on_to_the_debrief_and_their_code(study):
    site = study(PROLIFIC)
    view = onward(site, onward(site, onward(site, site("join", id=PID))))
    site.teach()
    site("round", change="stop")
    moved = site.post("respond", token=view["token"], seq=1, symbol="e").json()
    assert moved["page"]["questions"]
    assert finish(site, moved)["completion_code"] == site("join", id=PID)["completion_code"] == "C0DE1234"
    assert site.post("join", id="0" * 24).status_code == 403
    assert site("standings")["standings"]["tables"][0]["symbols"] == 1


def test_pilots_take_no_slot_and_stay_off_the_real_projector(study):
    cap = "[recruitment]\nmax_subjects = 1"
    trial, real = study(cap, pilot=True), study(cap)
    for site, joined in ((trial, 2), (real, 1)):
        for _ in range(joined):
            assert onward(site, site("join"))["page"]["key"] == "instructions"
        site.teach()
        assert site("standings")["standings"]["joined"] == joined


def test_a_link_that_was_never_filled_in_is_refused(study, visit):
    site = study(PROLIFIC)
    page = visit(f"{site.url}?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}")
    button(page, "Start").click()
    expect(page.locator(".problem")).to_contain_text("participant id")
    assert site.post("join").status_code == 422
    assert site.rows("SELECT count(*) FROM subjects") == [(0,)]


@pytest.fixture
def nginx(tmp_path):
    """Puts the block from docs/online.md, with a self-signed certificate, in front of a site."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not (program and shutil.which("openssl")):
        pytest.skip("nginx and openssl are not both installed")
    processes = []

    def start(site, prefix):
        make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        subprocess.run(
            [*make.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"], cwd=tmp_path, check=True
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/online.md").read_text(), re.DOTALL)[1]
        changes = {":8000": f":{site.port}", "listen 443": f"listen 127.0.0.1:{port}", "/lab/": prefix}
        for documented, here in (changes | {"/etc/ssl/example.org": str(tmp_path)}).items():
            block = block.replace(documented, here)
        folders = "".join(
            f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        settings = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
        (tmp_path / "nginx.conf").write_text(f"{settings} http {{ access_log off; {folders}\n{block} }}")
        processes.append(subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf"]))
        while not (tmp_path / "nginx.pid").exists():
            assert processes[-1].poll() is None
            time.sleep(0.02)
        return f"https://127.0.0.1:{port}{prefix}"

    yield start
    for process in processes:
        process.terminate()
        process.wait()


def test_the_whole_way_in_a_browser_behind_nginx_under_a_prefix(study, nginx, visit):
    site = study(PROLIFIC)
    address = nginx(site, "/lab/")
    page = visit(f"{address.rstrip('/')}?PROLIFIC_PID={PID}&STUDY_ID=1&SESSION_ID=2", phone=True)
    button(page, "Start").tap()
    expect(page.locator("form")).to_contain_text("May we keep <b>your</b> guesses?")
    page.keyboard.press("Enter")
    assert site.rows("SELECT count(*) FROM subjects") == [(0,)]
    page.get_by_role("button").first.tap()
    button(page, "Continue").tap()
    expect(page.locator("h1")).to_have_text("One guess")
    begin(page).keyboard.type("ee")
    expect(page.locator("h1")).to_have_text("End of this game")
    button(page, "Continue").tap()
    page.get_by_label("yes").check()
    button(page, "Continue").tap()
    button(page, "Finish").tap()
    expect(page.locator(".code")).to_have_text("C0DE1234")
    expect(page.get_by_role("link")).to_have_attribute("href", re.compile("cc=C0DE1234$"))

    wall = visit(site.projector.replace(site.url, address))
    expect(wall.locator(".people h2")).to_have_text("Joined: 1 · Finished: 1")
    [cookie] = wall.context.cookies()
    assert (cookie["path"], cookie["secure"]) == ("/lab", True)


def test_nginx_at_the_root_of_a_site(serve, nginx):
    client = Client(nginx(serve(), "/"))
    assert client.guess(client("join"), "quiet ze")["done"]
    assert client.http.get("static/main.js").status_code == 200
