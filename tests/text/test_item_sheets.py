"""Sheets of sentences, in each form that experimenters keep them."""

import pytest

from shannon_lab import LabError, alphabet_for
from shannon_lab.text.item_sheets import read_items
from shannon_lab.text.units import Unit


@pytest.fixture
def sheet(tmp_path):
    def read(text, language="en"):
        (tmp_path / "items.csv").write_text(text, "utf-8")
        return read_items(tmp_path / "items.csv", language)

    return read


def asked(item, language="en"):
    """What is shown before the first word asked, and the words asked."""
    variant = item.variants[0]
    words = variant.folded(alphabet_for(language, text=variant.passage.text), Unit.WORD)
    start, stop = variant.positions(words)
    return words.printed_before(0, start), words.units[start:stop]


@pytest.mark.parametrize(
    ("columns", "row", "expected"),
    [
        ("context,target", "He took a,Spoon", ("He took a ", ("spoon",))),
        ("context", "He took a", ("He took a ", ("",))),
        ("context", "He took a ____.", ("He took a ", ("",))),
        ("context", "He took a…", ("He took a ", ("",))),
        ("context,target", ",He", ("", ("he",))),
        ("sentence,target", "He took a spoon home.,spoon", ("He took a ", ("spoon",))),
        ("sentence,target", "The teaspoon's a SPOON.,spoon", ("The teaspoon's a ", ("spoon",))),
        ("sentence,target", "A dog bit a ___ today.,dog", ("A dog bit a ", ("dog",))),
        ("sentence,target", "I ate ice cream there.,ice cream", ("I ate ", ("ice cream",))),
        ("sentence", "He took a ______ home.", ("He took a ", ("",))),
        ("sentence", "___ took it.", ("", ("",))),
        ("sentence,target", "The 2 mice ate.,mice", ("The 2 ", ("mice",))),
        ("sentence", "He didn't go.", ("", ("he", "didnt", "go"))),
    ],
)
def test_each_form_of_item(sheet, columns, row, expected):
    [item] = sheet(f"item,{columns}\n1,{row}\n")
    assert asked(item) == expected


@pytest.mark.parametrize(
    "text", ["item,context,target\n1,我们去,学校\n", "item,sentence,target\n1,我们去学校吧。,学校\n"]
)
def test_a_script_without_spaces(sheet, text):
    assert asked(sheet(text, "zh")[0], "zh") == ("我们去", ("学校",))


def test_conditions_lists_and_the_sheets_own_columns(sheet):
    first, filler = sheet(
        "Item;Condition;List;Sentence;Target;N400\n007;high;A;A hen laid an egg.;egg;1,5\n"
        "007;low;B;A man held an egg.;egg;2\nf;Filler;A;It is ___.;;\nf;Filler;B;It is ___.;;\n"
    )
    assert [(v.item, v.condition, v.lists, v.role) for v in (*first.variants, *filler.variants)] == [
        ("007", "high", ["A"], None),
        ("007", "low", ["B"], None),
        ("f", "Filler", ["A", "B"], "filler"),
    ]
    assert dict(first.variants[0].metadata)["N400"] == "1.5"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,text\n1,A dog\n", "no column 'sentence' or 'context'"),
        ("item,sentence\n", "no items"),
        ("item,sentence,target\n1,A dog bit a dog.,dog\n", "line 2: the target 'dog' stands 2 times"),
        ("item,sentence,target\n1,The dogs ran.,dog\n", "is not a word of"),
        ("item,sentence\n1,A ___ bit a ___.\n", "2 blanks"),
        ("item,sentence\n1,A ___.\n1,The ___.\n", "line 3: item 1 stands twice"),
        ("item,condition,sentence\n1,check,Type the word ___.\n", "needs its answer"),
        ("item,sentence,note\n1,,x\n", "has no text"),
    ],
)
def test_an_unclear_sheet_is_refused_with_its_line(sheet, text, message):
    with pytest.raises(LabError, match=message):
        sheet(text)


def test_the_published_sheets_are_read(data):
    ucl = read_items(data / "words/ucl-items.csv")
    assert (len(ucl), asked(ucl[0])) == (1726, ("Arthur placed ", ("the",)))
    assert {asked(item)[1] for item in read_items(data / "words/peelle-items.csv")} == {("",)}
    assert read_items(data / "words/tokens-items.csv")[0].variants[0].printed_target == "_he"
