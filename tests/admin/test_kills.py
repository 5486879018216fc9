import random
import time

import pytest

from shannon_lab import merge
from shannon_lab.runtime.entry import open_visit
from shannon_lab.store.database import Database
from tests.support.kills import killed
from tests.support.labs import contents, guess, sit

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_200_kills_during_writes_lose_no_acknowledged_response(tmp_path):
    path, rng, token = tmp_path / "lab.db", random.Random(1951), None
    hot_journals = 0

    def play(acknowledge):
        visit = open_visit(Database(path), token)
        while not visit.view().done:
            guess(visit, "*")
            acknowledge()

    for kill in range(200):
        with Database(path) as db:
            if token is None or open_visit(db, token).view().done:
                token = sit(db, f"s{kill}", symbols=60).token
            before = db.value("SELECT count(*) FROM responses")
        acknowledged = killed(play, rng.uniform(0, 0.002))
        hot_journals += path.with_name("lab.db-journal").exists()
        with Database(path) as db:
            # The kill may fall between a commit and its acknowledgement.
            assert acknowledged > 0
            assert db.value("SELECT count(*) FROM responses") - before in (acknowledged, acknowledged + 1)

    with Database(path) as db:
        assert db.value("PRAGMA integrity_check") == "ok"
        assert not db.run("SELECT 1 FROM responses GROUP BY session HAVING count(*) != max(seq) + 1")
    assert hot_journals, "No kill fell inside a write"


def test_a_merge_killed_halfway_leaves_nothing_and_can_be_run_again(db, tmp_path):
    for name in "abcd":
        guess(sit(db, name), "x***")
    path = tmp_path / "all.db"
    with Database(path) as target:
        empty = contents(target)

    def stall_halfway(signal_parent):
        def track(items, _):
            yield from items[:2]
            signal_parent()
            time.sleep(60)

        target = Database(path)
        target.run("PRAGMA cache_size = 1")  # So that part of the merge has reached the file.
        merge(target, db.path, track=track)

    assert killed(stall_halfway, 0) == 1
    with Database(path) as target:
        assert contents(target) == empty
        merge(target, db.path)
        assert contents(target) == contents(db)
