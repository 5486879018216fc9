"""A psycholinguist's own sheet and log, after Excel and pandas have had them."""

from pathlib import Path

import pandas
import pytest

import shannon_lab as lab
from shannon_lab.text.item_sheets import LONGEST_CELL, read_items
from tests.support.cloze import import_counts, read, write

pytestmark = pytest.mark.usefixtures("cli")


def sheet_of(*ids):
    return write(
        "items.csv", "item,context,target", [(i, f"Text {'x' * n} ends", "here") for n, i in enumerate(ids)]
    )


def hits(db, **options):
    return {word.item: (word.n, word.hits) for word in lab.norms(db, model=None, **options).words}


def test_a_filler_with_an_items_number_is_told_from_it(db):
    rows = [(1, "high", "She drank her", "tea"), (1, "filler", "He shut the", "door")]
    sheet = write("items.csv", "item,condition,context,target", rows)
    log = [("ann", 1, "filler", "gate"), ("ann", 1, "high", "tea")]
    assert lab.import_words(db, write("log.csv", "subject,item,condition,response", log), sheet).added == 2
    assert hits(db) == {"1": (1, 1)}
    with pytest.raises(lab.LabError, match="does not say which was shown"):
        lab.import_words(db, write("log.csv", "subject,item,response", [("bo", 1, "tea")]), sheet)


@pytest.mark.parametrize(("own", "saved"), [("007", "7"), ("7", "007"), ("007", "7.0"), ("100", "1E+02")])
def test_a_whole_number_names_its_item_however_it_was_saved(db, own, saved):
    lab.import_words(db, write("log.csv", "item,response,count", [(saved, "there", 2)]), sheet_of(own, "8"))
    rulings = write("rulings.csv", "item,typed,counted_as", [(saved, "there", "here")])
    assert hits(db, corrections=rulings) == {own: (2, 2)}


def test_items_that_a_spreadsheet_made_one_are_never_pooled_unnoticed(db):
    def imported(header, rows, *ids):
        return lab.import_words(db, write("log.csv", header, rows), sheet_of(*ids))

    twice = [("ann", "1.1", "here"), ("ann", "1.1", "there")]
    with pytest.raises(lab.LabError, match=r"'1\.1' but never '1\.10'"):
        imported("subject,item,response", twice, "1.1", "1.10")
    with pytest.raises(lab.LabError, match=r"'7' but never '007'"):
        imported("item,response,count", [(7, "here", 1)], "7", "007")
    with pytest.raises(lab.LabError, match=r"no item '1\.1' .* but there is '1\.10'"):
        imported("subject,item,response", twice, "1.10")
    assert "but never" in imported("subject,item,response", twice[:1], "1.1", "1.10").notes[0]
    imported("subject,item,response", [twice[0], ("ann", "1.10", "there")], "1.1", "1.10")
    assert hits(db) == {"1.1": (1, 1), "1.10": (1, 0)}
    assert list(lab.norms(db, model=None).to_frame()["item"]) == ["1.1", "1.10"]


def test_a_sheets_own_columns_keep_their_headings_and_numbers(db):
    text = "Item;Context;Target;Häufigkeit (Zipf);WordClass;List\r\n1;Sie melkt die;Kuh;4,25;Nomen;1,3\r\n"
    Path("items.csv").write_bytes(text.encode("cp1252"))
    lab.import_words(db, write("log.csv", "item,response,count", [(1, "Kuh", 1)]), "items.csv", language="de")
    lab.norms(db, model=None).write("norms.csv")
    lab.write_word_bits("ppm", "items.csv", "bits.csv", language="de")
    for [row] in map(read, ("norms.csv", "bits.csv")):
        assert list(row.items())[-3:] == [
            ("Häufigkeit (Zipf)", "4.25"),
            ("WordClass", "Nomen"),
            ("list", "1,3"),
        ]


def test_frames_go_wherever_a_sheet_does_and_join_to_the_results(db):
    sheet = pandas.DataFrame(
        {
            "item": [1, 2],
            "context": ["She drank her", "He shut the"],
            "target": ["tea", "door"],
            "Zipf": [4.5, 5],
        }
    )
    log = pandas.DataFrame({"subject": "ann", "item": [1, 2], "response": ["Chai", "gate"]})
    lab.import_words(db, log, sheet)
    rulings = pandas.DataFrame({"typed": ["chai"], "counted_as": ["tea"]})
    assert list(sheet.merge(lab.norms(db, model=None, corrections=rulings).to_frame())["hits"]) == [1, 0]
    assert len(sheet.merge(lab.data_frames(db, models=[])["places"], on="item")) == 2
    assert lab.write_word_bits("ppm", sheet, "bits.csv").rows == 2
    assert len(lab.free_play(db, game="cloze", items=sheet).dealer.deal(1)) == 2


def test_a_correction_for_one_spelling_goes_before_one_for_any_capitals(db):
    import_counts(db, [("They went with", "us", {"us": 1, "Us": 2, "US": 4})])
    rulings = write("rulings.csv", "typed,counted_as", [("us", "them"), ("US", "us")])
    assert hits(db, corrections=rulings) == {"1": (7, 4)}


def test_umlauts_typed_without_their_key_count(db):
    counts = {"Loeffel": 3, "Feuer": 1, "Poesie": 1, "Steuererklaerung": 1}
    import_counts(db, [("Er nahm den", "Löffel", counts)], language="de")
    found = {answer.counted_as for answer in lab.norms(db, model=None).answers}
    assert found == {"löffel", "feuer", "poesie", "steuererklärung"}


def test_bets_name_subjects_who_may_be_one(db):
    log = write("log.csv", "subject,item,decoy,probability", [(s, 1, "there", 0.5) for s in ("ann", "Ann")])
    assert "'Ann' and 'ann'" in lab.import_words(db, log, sheet_of(1)).notes[0]


@pytest.mark.parametrize("filling", [" ", ".", "x"])
def test_a_cell_may_be_as_long_as_in_excel(filling):
    def context_of(length):
        return write("items.csv", "item,context", [(1, f"a{filling * (length - 2)}b")])

    assert len(read_items(context_of(LONGEST_CELL))) == 1
    with pytest.raises(lab.LabError, match="line 2: context has more than the limit of 32,767"):
        read_items(context_of(LONGEST_CELL + 1))


@pytest.mark.parametrize("game", ["guess", "cloze"])
def test_a_short_text_with_a_figure_in_it_can_be_played(db, game):
    Path("story.txt").write_text("We walked to the old mill. It had 3 wheels.")
    visit = lab.join(db, lab.free_play(db, game=game, passage="story.txt"), "ann")
    task = visit.sessions[0].state.task
    assert task.length > 2
    assert not task.folded.loses_text(*task.spans[0])


@pytest.mark.parametrize("name", ["a\\u0000b", "x" * 300])
def test_a_study_whose_sheet_has_an_impossible_name_says_so(db, name):
    Path("study.toml").write_text(f'name = "s"\n[[blocks]]\ngame = "cloze"\nitems = "{name}"\n')
    with pytest.raises(lab.StudyFileError, match="cannot be the name of a file"):
        lab.load_study(db, "study.toml")


@pytest.mark.parametrize(
    ("language", "letters", "target", "typed"),
    [("qaa", "symbols:a,ā=aa,e,h,k,n,t,u,wh,_", "whānau", "Whaanau"), ("haw", None, "noʻu", "no'u")],
)
def test_an_alphabets_other_spellings_count_in_answers(db, language, letters, target, typed):
    import_counts(db, [("Ka ana", target, {typed: 2, "ke": 1})], language=language, alphabet=letters)
    assert hits(db) == {"1": (3, 2)}


def test_a_sheet_in_an_unnamed_language_is_not_taken_for_english(db):
    contexts = ["Los niños salieron a jugar en el", "Mañana vamos a comer con mi"]
    summary = import_counts(db, [(context, "año", {"año": 1, "amigo": 1}) for context in contexts])
    assert "'es'" in summary.notes[0]
    assert (
        lab.free_play(db, game="cloze", items=db.path.parent / "items.csv").conditions[0].alphabet.language
        == "es"
    )
    assert "'es'" in lab.write_word_bits("ppm", db.path.parent / "items.csv", "bits.csv").notes[0]
    (study := db.path.parent / "study.toml").write_text('name = "s"\n[[blocks]]\nitems = "items.csv"\n')
    with pytest.raises(lab.StudyFileError, match='language = "es"'):
        lab.load_study(db, study)


def test_a_heading_that_differs_from_ours_only_in_case_is_marked_as_the_sheets(db):
    sheet = write("items.csv", "item,context,target,Word,Cloze", [(1, "She drank her", "tea", "N", 0.9)])
    lab.write_word_bits("ppm", sheet, "bits.csv")
    lab.import_words(db, write("log.csv", "item,response,count", [(1, "tea", 1)]), sheet)
    frame = lab.norms(db, model="table:bits.csv").to_frame()
    assert list(frame)[-2:] == ["sheet_Word", "sheet_Cloze"]
