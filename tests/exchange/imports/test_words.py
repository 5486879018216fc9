import pytest

import shannon_lab as lab
from tests.support.cloze import import_counts, read, write

SHEET = [
    (1, "a", "The dog buried a", "bone"),
    (1, "b", "The man found a", "bone"),
    (2, "a", "She drank her", "tea"),
]
LOG = [("ann", 1, "a", "bone"), ("ann", 2, "a", "=tea"), ("bo", 1, "b", "coin"), ("bo", 2, "a", "")]


@pytest.fixture
def sheet(cli):
    return write("items.csv", "item,condition,context,target", SHEET)


def log_of(rows, header="subject,item,condition,response"):
    return write("log.csv", header, rows)


def table(db):
    return [
        (word.item, word.condition, word.n, word.modal_answer) for word in lab.norms(db, model=None).words
    ]


def test_a_log_is_added_once_and_a_longer_one_adds_the_rest(db, sheet):
    first = lab.import_words(db, log_of(LOG), sheet)
    assert (first.subjects, first.added, first.skipped) == (2, 3, {"had no response": 1})
    again = lab.import_words(db, log_of([("cy", 2, "a", "milk"), *LOG[::-1]]), sheet)
    assert (again.added, again.known) == (1, 3)
    before = table(db)
    with pytest.raises(lab.LabError, match=r"line 3: .* another answer by subject 'ann' to item 1"):
        lab.import_words(db, log_of([("di", 2, "a", "milk"), ("ann", 1, "a", "toy")]), sheet)
    assert table(db) == before == [("1", "a", 1, "bone"), ("1", "b", 1, "coin"), ("2", "a", 2, "milk")]


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("subject,item,response", ("ann", 3, "x"), "line 2: there is no item '3' in items.csv"),
        ("subject,item,response", ("ann", 1, "x"), "does not say which was shown"),
        ("subject,item,condition,response", ("ann", 1, "c", "x"), "no condition 'c'"),
        ("item,response", (2, "x"), "This has neither"),
        ("subjet,item,response", ("ann", 2, "x"), "'subjet' is unknown"),
        ("item,response,count", (2, "x", 0.5), "Give a whole number"),
        ("subject,item,answer", ("ann", 2, "x"), "no column 'response'"),
    ],
)
def test_a_faulty_log_is_refused_and_leaves_no_database(cli, sheet, tmp_path, header, row, cause):
    assert cause in cli.refusal("import", log_of([row], header), "--items", sheet, "--db", "new.db")
    assert not (tmp_path / "new.db").exists()


def test_any_word_of_a_sentence_is_named_by_its_index(db, cli):
    sheet = write("items.csv", "item,sentence", [(1, "Dogs bury bones.")])
    lab.import_words(
        db, log_of([("ann", 1, 3, "bones"), ("ann", 1, 2, "eat")], "subject,item,word_index,response"), sheet
    )
    assert [(w.word, w.hits) for w in lab.norms(db, model=None).words] == [("bury", 0), ("bones.", 1)]


def test_answers_and_counts_cross_a_merge_and_a_withdrawn_subject_stays_out(db, sheet, tmp_path):
    lab.import_words(db, log_of(LOG), sheet)
    lab.withdraw(db, "ann")
    assert lab.import_words(db, log_of(LOG), sheet).added == 0
    assert import_counts(db, [("It rained all", "day", {"day": 3, "night": 2})], study="old").added == 5
    with pytest.raises(lab.LabError, match="other counts for item 1"):
        import_counts(db, [("It rained all", "day", {"day": 4})], study="old")
    with lab.Database(tmp_path / "merged.db") as merged:
        lab.merge(merged, db.path)
        assert table(merged) == table(db) == [("1", "", 5, "day"), ("1", "b", 1, "coin")]


def test_a_qualtrics_export_gives_its_answers_and_nothing_else(db, cli):
    items = [
        (1, "He", "ran", 1),
        (2, "He didn’t want", "it", 1),
        (3, "He", "sat", 2),
        (4, "She drank her", "tea", 1),
    ]
    sheet = write("items.csv", "item,context,target,list", items)
    questions = [
        "Your Prolific ID",
        "She drank her fill.",
        *(f"{n}. Go on: <b>{c}</b> ___" for n, c in enumerate(("He didnt want", "He", "She drank her"))),
    ]
    secrets = ["203.0.113.7", "R_1aBcD", "51.5074", "5f3c9a1b2d4e6f708192a3b4", "a private remark"]
    rows = [
        ["Start Date", "Response Type", "IP Address", "Response ID", "Location Latitude", *questions],
        ['{"ImportId":"startDate"}', *["{}"] * 9],
        ["2024-01-02 10:00", "IP Address", *secrets, "to", "was", "tea"],
        ["2024-01-02 11:00", "Survey Preview", "", "R_2", "", "", "", "x", "x", "x"],
        ["2024-01-02 12:00", "IP Address", "203.0.113.8", "R_3", "", "", "", "To", "", ""],
    ]
    survey = write(
        "survey.csv", "StartDate,Status,IPAddress,ResponseId,LocationLatitude,Q1,Q2,Q3,Q3,Q3", rows
    )
    assert "Matched 3 questions to 3 items" in cli("import", survey, "--items", sheet, "--db", db.path)
    assert table(db) == [("1", "", 1, "was"), ("2", "", 2, "to"), ("4", "", 1, "tea")]
    assert [secret for secret in secrets if secret.encode() in db.path.read_bytes()] == []
    assert lab.import_words(db, survey, sheet).added == 0


def test_the_published_qualtrics_export_agrees_with_its_long_form(db, data):
    folder = data / "words"
    assert lab.import_words(db, folder / "ucl-qualtrics-list1.xls", folder / "ucl-items.csv").subjects == 81
    ours = {(a.item, a.typed) for a in lab.norms(db, model=None).answers}
    rows = [row for row in read(folder / "ucl-responses.csv") if row["subject"].startswith("L1S")]
    assert {(row["item"], row["response"].strip()) for row in rows} - ours == set()


@pytest.mark.parametrize("gap", [" ", "  ", "\xa0"])
def test_a_withdrawn_subject_stays_out_however_their_answers_were_spaced(db, cli, gap):
    sheet = write("items.csv", "item,context,target", [(n, f"Box {n} held a", "bone") for n in range(40)])
    log = log_of([("ann", n, f"toy{gap}{n}") for n in range(40)], "subject,item,response")
    lab.import_words(db, log, sheet)
    lab.withdraw(db, "ann")
    assert lab.import_words(db, log, sheet).added == 0
