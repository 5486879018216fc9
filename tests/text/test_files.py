from pathlib import Path

import pytest

import shannon_lab as lab
from shannon_lab.errors import LabError
from shannon_lab.text.files import read_text
from shannon_lab.text.tables import read_table
from tests.support.workbooks import write_ods

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
RUSSIAN = "Это обычный русский текст, сохранённый в старом блокноте."


def letter_log(letters):
    return "subject,passage,position,guess\n" + "".join(f"s1,p1,{n},{c}\n" for n, c in enumerate(letters))


@pytest.mark.parametrize(
    ("text", "encoding", "language"),
    [
        (RUSSIAN, "koi8-r", "ru"),
        (RUSSIAN, "koi8-r", "en"),
        (RUSSIAN, "cp1251", "en"),
        ("Zażółć gęślą jaźń, bo tak trzeba.", "iso8859-2", "pl"),
        ("我們今天在學校裡學習歷史，老師說這個問題很重要。", "big5", "zh"),
        ("C++ and a+b-c +AGE- x", "ascii", "en"),
        ("the cat sat. " * 30_000 + "café au lait", "utf-8", "en"),
        ("item,response\n1,naïve\n2,don’t\n", "cp1252", "en"),
        (letter_log("lapequeñaniña"), "cp1252", "es"),
        (letter_log("trèsàpeuprès"), "cp1252", "fr"),
        (letter_log("ОАЕНТИРСВЛКОАЕ" * 9), "cp1251", "uk"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_a_file_is_read_in_the_encoding_that_it_was_saved_in(tmp_path, text, encoding, language):
    (tmp_path / "saved.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "saved.txt", language) == text


def test_files_from_an_old_mac():
    assert "schüler" in lab.read_corpus(CASES / "de-mac.txt", "de").folded
    assert "i dont know" in lab.read_corpus(CASES / "en-mac.txt").folded
    assert "Schüler" in next(read_table(CASES / "mac-passages.csv", ["text"], "de").rows).text("text")


def test_a_workbook_is_read_from_the_sheet_that_has_the_table(tmp_path):
    rows = [["Pilot"], ["Subject", "rank", "stake"], ['a, "b"\nc', 12, 0.25], ["d", "x", 1]]
    book = write_ods(tmp_path / "log.ods", notes=[["Collected in May"]], log=rows)
    first, second = read_table(book, ["subject", "rank"]).rows
    assert first.cells == {"subject": 'a, "b"\nc', "rank": "12", "stake": "0.25"}
    with pytest.raises(LabError, match="line 4: rank is 'x'"):
        second.integer("rank")
    with pytest.raises(LabError, match="several sheets: 'ann', 'bob'"):
        read_table(write_ods(book, ann=rows, bob=rows), ["subject"])
    book.write_bytes(book.read_bytes()[:200])
    with pytest.raises(LabError, match="cannot be read as a workbook"):
        read_table(book, ["subject"])


def test_a_workbook_of_counts_gives_what_its_csv_gives(cli, tmp_path):
    write_ods(tmp_path / "counts.ods", one=[["letter", "count"], ["a", 30], ["b", 12], ["c", 1]])
    (tmp_path / "counts.csv").write_text("letter,count\na,30\nb,12\nc,1\n")
    assert cli.json("entropy", "counts.ods") == cli.json("entropy", "counts.csv")


def test_a_real_xls(data):
    assert len(list(read_table(data / "words" / "ucl-qualtrics-list1.xls", ["startdate"]).rows)) > 50
