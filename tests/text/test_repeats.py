"""A text is known again in another file: by the analysis, by free play, by `study check` and when dealing."""

import random

import numpy as np
import pytest

from shannon_lab import LabError, Passage, alphabet_for, free_play, join
from shannon_lab.text.passages import starter_passages
from shannon_lab.text.repeats import Seen, SharedText
from shannon_lab.text.units import Unit
from tests.support.logs import column, import_rows, only_condition
from tests.support.studies import consenting, finish, study

EN = alphabet_for("en")
TEXT, OTHER = (starter_passages()[name].text for name in ("ferry", "salt"))
COPIES = {
    "capitals": TEXT.upper(),
    "layout": " ".join(TEXT.replace(",", ";").replace("e", "é", 9).split()),
    "excerpt": TEXT[100:700],
    "overlap": TEXT[100:700] + OTHER[:500],
}


def seen_of(asked, shown, unit=Unit.SYMBOL, alphabet=EN):
    seen, folded = Seen(SharedText([shown, asked])), Passage("", asked).folded(alphabet, unit)
    seen.add_text(shown)
    return seen.at(folded, np.arange(len(folded)))


@pytest.mark.parametrize("seed", range(8))
def test_just_the_shared_stretch_is_seen(seed):
    letters = ["abcdefghijklmnopqrstuvwxyz", "ab", "".join(map(chr, range(0x4E00, 0x5000)))][seed % 3]
    rng = random.Random(seed)
    before, common, after, other = ("".join(rng.choices(letters, k=rng.randint(200, 400))) for _ in range(4))
    seen = seen_of(before + common + after, other + common, alphabet=alphabet_for("en", f"symbols:{letters}"))
    assert seen[len(before) : len(before + common)].all()
    assert seen.sum() < len(common) + 10


@pytest.mark.parametrize(
    ("asked", "shown", "last_is_seen"),
    [
        ("She fed the hens early that morning.", "He had missed the bus that morning.", False),
        ("The boy", "The boy ran home.", False),
        ("The boy", "the Boy!", True),
        ("Finally Maria sat down with a cup", "Finally Maria sat down with a", False),
        ("Finally Maria sat down with a", "Finally Maria sat down with a cup", True),
        (f"{TEXT[:90]} cat", f"{TEXT[:90]} car", False),
    ],
)
def test_items_that_share_words(asked, shown, last_is_seen):
    assert seen_of(asked, shown, Unit.WORD)[-1] == last_is_seen


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_the_analysis_counts_a_text_once_for_each_subject(db, copy):
    again = column("rank", [1] * 30, start=200, passage="copy")
    rows = (
        column("rank", [1, 3] * 30, start=400) + again + [row | {"subject": "b", "rank": 2} for row in again]
    )
    import_rows(db, rows, {"p": TEXT, "copy": copy})
    assert [(o.subject, o.symbols) for o in only_condition(db).omissions] == [("a", 30)]


def test_what_lay_outside_the_window_is_no_repeat(db):
    rows = column("rank", [1, 3] * 30, start=400, context="window:10")
    rows += column("rank", [1, 2] * 15, start=365, passage="copy", context="window:10")
    import_rows(db, rows, {"p": TEXT, "copy": TEXT.upper()})
    assert [omission.symbols for omission in only_condition(db).omissions] == [5]


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_free_play_goes_on_where_the_other_file_left_off(db, copy):
    def played(text):
        task = join(db, free_play(db, passage=Passage("p", text), symbols=60), "ann").sessions[0].record.task
        return task.folded.joined(*task.spans[0]), task.folded.joined(0, task.spans[0].stop)

    _, shown = played(TEXT)
    asked, _ = played(copy)
    assert asked[:25] not in shown


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_study_neither_holds_nor_deals_a_text_twice(db, copy):
    for name, text in (("a", TEXT), ("b", copy)):
        (db.path.parent / f"{name}.txt").write_text(text, "utf-8")

    def block(passages, more=""):
        return f"[[blocks]]\npassages = {passages}\nsymbols = 2\n{more}"

    with pytest.raises(LabError, match="b and a have much of their text in common"):
        study(db, block(["a.txt", "b.txt"]))
    study(db, block(["a.txt", "b.txt"], "per_subject = 1"))
    finish(consenting(db, study(db, block(["a.txt"]), name="first"), "ann"))
    with pytest.raises(LabError, match="already seen"):
        consenting(db, study(db, block(["b.txt"]), name="second"), "ann")
