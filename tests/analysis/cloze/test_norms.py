import math

import pandas
import pytest

import shannon_lab as lab
from tests.support.cloze import import_counts, read, write

TEA = (
    "She takes her tea with",
    "milk.",
    {"milk": 4, "Milk ": 1, "mlik": 1, "sugar": 3, "lemon slices": 1, "?": 2},
)
DOG = ("The dog buried a", "bone", {"bone": 8, "toy": 1, "stick": 1})
HEADER = (
    "item,condition,word_index,word,is_target,n,hits,cloze,cloze_low,cloze_high,cloze_as_typed,modal_answer,"
    "constraint,answer_entropy,human_bits,model_bits"
)


def test_the_table_has_the_classic_measures(db):
    import_counts(db, [TEA, DOG])
    tea, _ = lab.norms(db, model=None).words
    assert tea[:8] == ("1", "", 6, "milk.", True, 10, 6, 0.6)
    assert (tea.cloze_low, tea.cloze_high) == pytest.approx((0.3127, 0.8318), abs=1e-4)
    assert (tea.cloze_as_typed, tea.modal_answer, tea.constraint, tea.model_bits) == (0.5, "milk", 0.6, None)
    assert tea.answer_entropy == pytest.approx(-sum(p * math.log2(p) for p in (0.6, 0.3, 0.1)))
    assert -math.log2(0.6) < tea.human_bits < 2


def test_the_true_word_has_no_part_in_cleaning_or_in_the_fit(tmp_path):
    found = []
    for target in ("milk", "sugar", "lemon", "mlik", "honey", "the"):
        with lab.Database(tmp_path / f"{target}.db") as db:
            import_counts(db, [(TEA[0], target, TEA[2]), DOG])
            found.append(lab.norms(db, model="words"))
    assert all(each.answers == found[0].answers for each in found)
    assert [each.words[1].human_bits for each in found] == pytest.approx([found[0].words[1].human_bits] * 6)
    chances = [2 ** -each.words[0].human_bits for each in found]
    assert chances[0] > chances[1] > chances[2] > chances[4] > chances[3] > 0
    assert 0.5 < sum(chances) <= 1


def test_files_join_to_the_sheet_and_typed_answers_stay_text(cli):
    rows = [("1-2", "He said", "true,", -1.5, 0.3), ("007", "It cost", "", 2, "")]
    write("items.csv", "item,context,target,n400,cloze", rows)
    typed = ["=1+1", "null", "12", "true"]
    write("log.csv", "subject,item,response", [(s, item, typed[s]) for s in range(4) for item, *_ in rows])
    cli("import", "log.csv", "--items", "items.csv")
    cli("norms", "-o", "words.csv", "--answers", "answers.csv", "--model", "words")
    words = pandas.read_csv("words.csv")
    assert ",".join(words.columns) == f"{HEADER},context,target,n400,sheet_cloze"
    joined = words.merge(pandas.read_csv("items.csv"), left_on=["item", "word"], right_on=["item", "target"])
    assert (len(joined), list(words.n400)) == (2, [-1.5, 2])
    no_truth = words.iloc[1]
    assert no_truth[["hits", "cloze", "human_bits", "model_bits"]].isna().all()
    assert (no_truth.n, no_truth.constraint) == (4, 0.25)
    assert {row["typed"] for row in read("answers.csv")} == {f"'{answer}" for answer in typed}


def test_an_edited_file_of_answers_overrules_the_cleaning(cli, db):
    import_counts(db, [TEA, DOG])
    options = ("norms", "--db", db.path, "--model", "none", "-o", "words.csv")
    cli(*options, "--answers", "answers.csv")
    untouched = read("words.csv")
    cli(*options, "--corrections", "answers.csv")
    assert read("words.csv") == untouched

    edits = {"mlik": "mlik", "lemon slices": "", "stick": "Bone"}
    rows = [
        (row | {"counted_as": edits.get(row["typed"], row["counted_as"])}).values()
        for row in read("answers.csv")
    ]
    write(
        "edited.csv",
        ",".join(read("answers.csv")[0]),
        [*rows, ("", "", "", "toy", "bone"), (9, "", 1, "x", "y")],
    )
    assert "2 rows of edited.csv, from line 11, matched no answer" in cli(
        *options, "--corrections", "edited.csv", "--answers", "new.csv"
    )
    assert [(row["n"], row["hits"]) for row in read("words.csv")] == [("9", "5"), ("10", "9")]
    assert {row["typed"] for row in read("new.csv") if row["reason"] == "corrected"} == set(edits)

    write("any.csv", "typed,counted_as", [("toy", "bone")])
    assert lab.norms(db, model=None, corrections="any.csv").words[1].hits == 9
    write("any.csv", "typed,counted_as", [("toy", "bone"), ("toy", "ball")])
    assert "line 3: line 2 counts the same answer" in cli.refusal(*options, "--corrections", "any.csv")
    assert "named twice" in cli.refusal(*options, "--answers", "edited.csv", "--corrections", "edited.csv")


def test_who_is_left_out(db, tmp_path):
    sheet = write(
        tmp_path / "items.csv", "item,condition,context,target", [(1, "a", *DOG[:2]), (2, "filler", *TEA[:2])]
    )
    rows = [(who, item, "bone", who == "robot") for who in ("ann", "bo", "cy", "robot") for item in (1, 2)]
    lab.import_words(db, write(tmp_path / "log.csv", "subject,item,response,simulated", rows), sheet)
    lab.exclude(db, "bo", "asleep")
    found = lab.norms(db, model=None)
    assert ([(word.item, word.n) for word in found.words], found.simulated, len(found.notes)) == (
        [("1", 2)],
        False,
        2,
    )
    assert lab.norms(db, model=None, keep_excluded=True).words[0].n == 3
    with pytest.raises(lab.LabError, match="It has: imported"):
        lab.norms(db, study="other")


def test_running_text_has_a_row_for_each_word_and_is_labelled_simulated(db):
    lab.simulate(
        db,
        lab.free_play(db, game="cloze", passage="bees", start=3, words=6),
        subjects=3,
        seed=0,
        model="words",
    )
    frame = lab.norms(db, model="words").to_frame()
    assert list(frame.word) == lab.find_passage(db, "bees").text.split()[3:9]
    assert (list(frame.word_index), set(frame.n), set(frame.simulated)) == ([4, 5, 6, 7, 8, 9], {3}, {True})


def test_a_script_with_no_spaces(db):
    import_counts(
        db, [("他每天早上喝一杯", "咖啡", {"咖啡": 6, "咖啡。": 1, "牛奶": 2, "咖喱": 1})], language="zh"
    )
    [word] = lab.norms(db, model=None).words
    assert (word.word, word.n, word.hits, word.modal_answer) == ("咖啡", 10, 7, "咖啡")
    assert 0.5 < word.human_bits < 2


def test_the_norms_leave_out_a_cheat_who_gave_most_of_the_answers_as_the_analysis_does(db, cli):
    words = [a + b + "n" for a in "bdfhmprstw" for b in "aeiou"]
    sheet = write("items.csv", "item,context,target", [(word, "It was a", word) for word in words])
    honest = [(who, word, "cat") for who in ("ann", "bo", "cy") for word in words[:10]]
    log = write("log.csv", "subject,item,response", [*honest, *(("eve", word, word) for word in words)])
    lab.import_words(db, log, sheet)
    [condition] = lab.analyze(db, models="none", quick=True).conditions
    assert condition.analysed.subjects == 3
    assert [(word.n, word.hits) for word in lab.norms(db, model=None).words] == [(3, 0)] * 10


def test_a_sheets_own_columns_never_share_a_heading_with_ours(cli):
    sheet = write("items.csv", "item,context,target,word,sheet_word", [(1, "He ate a", "pie", "a", "b")])
    cli("import", write("log.csv", "subject,item,response", [("ann", 1, "pie")]), "--items", sheet)
    cli("norms", "-o", "norms.csv", "--model", "none")
    cli("model", "words", "ppm", sheet, "-o", "bits.csv")
    for [row] in map(read, ("norms.csv", "bits.csv")):
        assert (row["word"], row["sheet_sheet_word"], row["sheet_word"]) == ("pie", "a", "b")
