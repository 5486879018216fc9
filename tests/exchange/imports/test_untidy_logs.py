"""Logs that were sorted, that lack rows, or that hold more than responses."""

import random

import pandas as pd
import pytest

from shannon_lab import LabError, export, import_log
from shannon_lab.store.responses import load_responses
from shannon_lab.store.sessions import all_sessions
from shannon_lab.store.subjects import load_attributes
from tests.support.labs import quick
from tests.support.logs import TEXT, column, import_rows, only_condition


def guesses(subjects=3, symbols=40):
    rng, rows = random.Random(1), []
    for subject in range(subjects):
        for position, truth in enumerate(TEXT[:symbols].replace(" ", "_")):
            misses = rng.sample(sorted(set("etaoinshr") - {truth}), rng.choice([0, 0, 1, 3]))
            where = {"subject": f"s{subject}", "passage": "p", "position": position}
            rows += [where | {"symbol": symbol} for symbol in [*misses, truth]]
    return [row | {"at_ms": 1_700_000_000_000 + n} for n, row in enumerate(rows)]


def untimed(rows):
    return [{key: value for key, value in row.items() if key != "at_ms"} for row in rows]


def stored(db):
    return [(s.subject.name, s.times_trusted, load_responses(db, s.id)) for s in all_sessions(db)]


def exported(db, folder):
    files = export(db, folder).files
    return pd.read_csv(files["responses"], keep_default_na=False), files["passages"]


DISORDERS = {
    "shuffled": lambda rows: random.Random(0).sample(rows, len(rows)),
    "by symbol": lambda rows: sorted(rows, key=lambda row: (row["position"], row["symbol"])),
    "newest first": lambda rows: sorted(rows, key=lambda row: -row["position"])[::-1],
}


@pytest.mark.parametrize("disorder", DISORDERS.values(), ids=DISORDERS)
def test_times_restore_the_order_and_without_them_the_log_is_refused(db, tmp_path, disorder):
    import_rows(db, guesses())
    with quick(tmp_path / "other.db") as other:
        for rows in (untimed(guesses()), [row | {"at_ms": "1.7E+12"} for row in guesses()]):
            with pytest.raises(LabError, match=r"sorted or shuffled.*at_ms"):
                import_rows(other, disorder(rows))
        import_rows(other, disorder(guesses()))
        assert stored(other) == stored(db)


def test_one_shuffled_subject_among_many_is_found(db):
    rows = untimed(guesses(12))
    own = [row for row in rows if row["subject"] == "s0"]
    with pytest.raises(LabError, match="sorted or shuffled"):
        import_rows(db, DISORDERS["newest first"](own) + rows[len(own) :])


def test_a_stable_sort_loses_nothing(db):
    rows = sorted(untimed(guesses()), key=lambda row: row["position"])
    assert import_rows(db, rows).added == len(rows)


@pytest.mark.parametrize("more", [{}, {"direction": "reverse"}])
def test_gaps_are_unsolved_until_the_places_are_said_to_be_sampled(db, more):
    rows = [row for row in column("rank", [1, 2] * 50, **more) if row["position"] in (3, 4, 7, 9, 80, 81)]
    summary = import_rows(db, rows)
    assert (summary.added, summary.gaps) == (6, 3)
    assert (only_condition(db).symbols, only_condition(db).unsolved) == (9, 3)
    assert import_rows(db, rows).added == import_rows(db, rows, sampled=True).added == 0
    assert (only_condition(db).symbols, only_condition(db).unsolved) == (6, 0)


def test_a_gambler_s_gap_is_an_even_spread(db):
    import_rows(db, column("probability", [1, 1, 1])[::2])
    # It takes two more bits to say that the second symbol is a gap and the first is not.
    assert only_condition(db).estimates["average_subject"].bits == pytest.approx(6.7549 / 3, abs=1e-4)


@pytest.mark.parametrize("options", [{}, {"sampled": True, "trust_times": True}])
def test_an_export_keeps_its_gaps_and_its_trust_however_it_is_sorted(db, tmp_path, options):
    import_rows(db, [row | {"rt_ms": 500} for row in guesses() if row["position"] % 7], **options)
    assert {trusted for _, trusted, _ in stored(db)} == {bool(options)}
    log, passages = exported(db, tmp_path / "out")
    with quick(tmp_path / "other.db") as other:
        import_log(other, log.sample(frac=1, random_state=0), passages)
        assert sorted(stored(other)) == sorted(stored(db))


def test_an_export_that_has_lost_its_hard_symbols_is_charged_for_them(db, tmp_path):
    import_rows(db, column("rank", [1, 9, 1, 1, 9, 2]))
    log, passages = exported(db, tmp_path / "out")
    with quick(tmp_path / "other.db") as other:
        assert import_log(other, log[log["rank"] < 9], passages).gaps == 2


def test_what_is_constant_within_subjects_is_kept_unless_it_identifies_them(db):
    def about(n):
        kept = {"Group": "ab"[n % 2], "class_id": n // 4, "age": 20 + n, "aid": "none"}
        by_name = {
            "IPAddress": "x",
            "LocationLatitude": 5,
            "PROLIFIC_PID": "x",
            "workerId": "x",
            "city": "Lviv",
        }
        by_value = {
            "a": "10.0.0.1",
            "b": "5f8d0c1e2b3a49007766aabb",
            "c": "me@example.org",
            "d": f"Pupil {n}",
        }
        return kept | by_name | by_value

    rows = [row for n in range(8) for row in column("rank", [1, 2], subject=f"s{n}", **about(n))]
    rows = [row | {"trial": n, "age": row["age"] if n % 2 else ""} for n, row in enumerate(rows)]
    assert import_rows(db, rows).attributes == ("age", "aid", "class_id", "group")
    assert {"age": "27", "aid": "none", "class_id": "1", "group": "b"} in load_attributes(db).values()


def test_data_frames_are_read_as_files_are(db):
    rows = guesses(1)
    import_rows(db, rows)
    log, passages = pd.DataFrame(rows), pd.DataFrame({"passage": ["p"], "text": [TEXT]})
    assert import_log(db, log.set_index("subject"), passages).known == len(rows)
    with pytest.raises(LabError, match=r"^the log data frame, line 2: position"):
        import_log(db, log.assign(position=-1), passages)


def test_the_real_log_is_refused_once_it_is_sorted(db, data):
    log = pd.read_csv(data / "people/ukrainian-guesses.csv").sort_values(["position", "symbol"])
    with pytest.raises(LabError, match="sorted or shuffled"):
        import_log(db, log, data / "people/ukrainian-passages.csv", language="uk")


def test_wrong_chinese_guesses_need_not_be_in_the_passage(db):
    rows = [row for symbols in ("我们", "天下") for row in column("symbol", symbols)]
    assert import_rows(db, rows, {"p": "天下大势，分久必合"}, language="zh").added == 4
