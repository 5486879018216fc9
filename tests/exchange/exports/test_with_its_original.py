"""An export agrees with the database that it came from."""

import csv

import pytest

from shannon_lab import exclude, export, import_log, lift_exclusion, list_exclusions, merge
from shannon_lab.runtime.entry import Entrant
from tests.support.labs import contents, quick, study, take_part
from tests.support.logs import column, import_rows, only_condition


@pytest.fixture
def copy(db, tmp_path):
    """Built from an export of two versions of a study, with each ground of exclusion."""
    first = study(db, "[exclusions]\nunfinished = true")
    take_part(db, first, "ann", moves=2)
    take_part(db, first, Entrant("pia", pilot=True))
    take_part(db, study(db, "[exclusions]\nmin_symbols = 9"), "bob")
    exclude(db, "bob", "phone; loud")
    files = export(db, tmp_path / "out").files
    with quick(tmp_path / "copy.db") as other:
        import_log(other, files["responses"], files["passages"])
        yield other


def grounds(db):
    return {standing.session.subject: standing.exclusions for standing in list_exclusions(db)}


def test_exclusions_keep_their_grounds(db, copy):
    assert grounds(copy) == grounds(db)
    assert list(map(str, grounds(copy)["bob"])) == ["by hand: phone; loud", "by rule: fewer than 9 symbols"]


def test_merging_the_copy_back_changes_nothing(db, copy):
    lift_exclusion(db, "bob")
    take_part(db, study(db, "[exclusions]\nunfinished = true"), "ann")
    before = contents(db)
    merge(db, copy.path)
    assert contents(db, times=False)["studies"] == [row[:3] for row in before["studies"]]
    assert contents(db)["exclusions"] == before["exclusions"]
    assert "ann" not in grounds(db)


def test_merging_the_original_into_the_copy_restores_it(db, copy):
    merge(copy, db.path)
    assert contents(copy, times=False) == contents(db, times=False)


def test_short_sessions_are_flagged_together_as_in_the_analysis(db, tmp_path):
    rows = [
        row
        for subject, rank in (("ann", 1), ("bob", 2), ("cy", 2))
        for sitting in range(3)
        for row in column("rank", [rank] * 15, subject, start=20 * sitting, session=sitting)
    ]
    import_rows(db, rows)
    with export(db, tmp_path / "out").files["sessions"].open(encoding="utf-8-sig") as file:
        flagged = [row["subject"] for row in csv.DictReader(file) if row["flagged"] == "true"]
    assert flagged == ["ann"] * only_condition(db, quick=True).flagged == ["ann"] * 3
