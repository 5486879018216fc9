"""What users get today, kept as files, so that no change to the code moves it by accident.

After a change that is meant, run these tests with `SHANNON_LAB_REPIN=1` and read the diff of the JSON files.
"""

import csv
import json
import os
import re
import shutil
from pathlib import Path

import pytest

import shannon_lab as lab
from tests.support.commands import ROOT
from tests.support.serving import START, TEXT, Site

GAMES = ("guess", "once", "gamble", "spread")
_RANDOM = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|anon-[0-9a-f]{8}")


def leaves(value, path=""):
    """Each value of a JSON document, by its path."""
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, _RANDOM.sub("RANDOM", value) if isinstance(value, str) else value


def check_pinned(name, parts):
    """`parts` is a dictionary, and each of its entries takes one line of the file."""
    file = Path(__file__).with_name(f"{name}.json")
    parts = json.loads(json.dumps(parts), parse_float=lambda written: float(f"{float(written):.6g}"))
    if os.environ.get("SHANNON_LAB_REPIN"):
        lines = (f"{json.dumps(key)}: {json.dumps(part, ensure_ascii=False)}" for key, part in parts.items())
        file.write_text(_RANDOM.sub("RANDOM", "{\n" + ",\n".join(lines) + "\n}\n"), "utf-8")
    found, pinned = dict(leaves(parts)), dict(leaves(json.loads(file.read_text("utf-8"))))
    assert pinned.keys() - found.keys() == set()  # A new key breaks no program.
    # The regression runs in single precision, which differs a little between processors.
    assert {
        path: (value, found[path])
        for path, value in pinned.items()
        if found[path] != (pytest.approx(value, rel=2e-3, abs=2e-3) if isinstance(value, float) else value)
    } == {}


@pytest.mark.parametrize("game", GAMES)
def test_seeded_estimates(db, game):
    for reverse in (False, True):
        design = lab.free_play(db, game=game, passage="bees", symbols=70, reverse=reverse)
        lab.simulate(db, design, subjects=4 - 2 * reverse, seed=1, model="words")
    analysis = lab.analyze(db, models=["ppm"]).to_json()
    forward, backward = analysis.pop("conditions")
    check_pinned(f"estimates-{game}", forward | analysis | {"reverse": backward["estimates"]})


def test_study_hashes_and_dealt_lists(db):
    studies = {}
    for name in ("classroom", "cover-king-1978", "online", "shannon-1951"):
        design = lab.load_study(db, ROOT / f"sessions/{name}.toml")
        studies[name] = design.hash
        for number in range(1, 6):
            visit = lab.join(db, design, f"{name}-{number}")
            if not visit.stored:
                visit.answer("consent", {"button": "agree"})
            tasks = [session.record.task for session in visit.sessions]
            studies[f"{name} {number}"] = [
                visit.record.list_number,
                *((str(t.rules.game), t.rules.label, t.passage.name, t.spans, t.practice) for t in tasks),
            ]
    check_pinned("studies", studies | {"rules": db.run("SELECT hash FROM rules ORDER BY hash")})


def test_the_export_and_the_analysis_of_format_1(tmp_path):
    with lab.Database(shutil.copy(ROOT / "tests/fixtures/database-format-1/lab.db", tmp_path)) as old:
        files = lab.export(old, tmp_path / "out", answers=True).files
        conditions = lab.analyze(old, models=[]).to_json()["conditions"]
    rows = {}
    for table, file in files.items():
        with file.open(encoding="utf-8-sig", newline="") as lines:
            rows |= {f"{table} {number}": "|".join(row)[:600] for number, row in enumerate(csv.reader(lines))}
    check_pinned("format-1", rows | {f"condition {n}": condition for n, condition in enumerate(conditions)})


@pytest.mark.parametrize("game", GAMES)
def test_http_replies(db, game):
    design = lab.free_play(db, game=game, passage=lab.Passage("lamp", TEXT), start=START, symbols=3)
    site, stake = Site(db.path, design), 0.5 if game in ("gamble", "spread") else None
    try:
        view = site("join", name="pinned")
        token = view["token"]
        for wrong in ({"symbol": "?", "stake": stake}, {"symbol": "q", "seq": 7, "stake": stake}, {}):
            site.post("respond", **{"token": token, "seq": 0} | wrong)
        site.post("payoff", token=token, stake=0.25)
        for symbol in "xqui":
            view = view if view["done"] else site.respond(view, symbol=symbol, stake=stake)
        site("view", token=token)
        site("result", token=token, part=1)
    finally:
        site.close()
    replies = json.dumps(
        {number: (reply.status_code, reply.json()) for number, reply in enumerate(site.replies)}
    )
    check_pinned(f"http-{game}", json.loads(replies.replace(token, "TOKEN").replace(view["round"], "ROUND")))
