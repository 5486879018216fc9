from itertools import pairwise

import pytest

from shannon_lab.errors import LabError
from shannon_lab.runtime.entry import join
from shannon_lab.runtime.study_file import StudyFileError
from shannon_lab.studies.excerpts import excerpts_of
from shannon_lab.text.passages import Passage, starter_passages
from tests.support.studies import study

BOOK = "\n\n".join(p.text for p in starter_passages().values() if p.language == "en" and p.name != "soup")
WHOLE = '[[blocks]]\npassages = ["book.txt"]\nsymbols = 3\n'
CUT = WHOLE + "excerpts = 4\nper_subject = 2\n"


@pytest.fixture(autouse=True)
def _book(tmp_path):
    (tmp_path / "book.txt").write_text(BOOK, "utf-8")


@pytest.mark.parametrize("text", [BOOK, BOOK.replace("\n", " "), "天下大势分久必合" * 3000])
def test_excerpts_are_apart_and_in_order_whatever_the_breaks(text):
    excerpts = excerpts_of(Passage("book", text, licence="free"), 4)
    numbers = [int(excerpt.name.removeprefix("book-")) for excerpt in excerpts]
    assert all(earlier < later for earlier, later in pairwise(numbers))
    assert all(1990 < len(e.text) < 6000 and e.text in text and e.licence == "free" for e in excerpts)


def test_one_book_fills_two_blocks(db):
    dealer = study(db, CUT, CUT + 'game = "gamble"').dealer
    assert [len({task.passage.hash for task in dealer.deal(n)}) for n in (1, 2)] == [4, 4]


@pytest.mark.parametrize(
    ("blocks", "words"),
    [
        ((WHOLE, WHOLE), "cut a long text into several with `excerpts`"),
        ((WHOLE, CUT), r"blocks\[1\].excerpts: Another block"),
        ((CUT + 'practice = ["book.txt"]',), "played elsewhere"),
        ((WHOLE + "excerpts = 99",), "of 99 excerpts"),
    ],
)
def test_nobody_could_meet_a_part_twice(db, blocks, words):
    with pytest.raises(StudyFileError, match=words):
        study(db, *blocks)


def test_someone_who_played_the_whole_book_gets_no_excerpt(db):
    join(db, study(db, WHOLE), "ann")
    with pytest.raises(LabError, match="already seen"):
        join(db, study(db, CUT, name="second"), "ann")
