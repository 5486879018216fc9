import hashlib
import subprocess

import pytest

from shannon_lab.errors import LabError
from shannon_lab.text.files import read_text
from shannon_lab.text.passages import read_passage, starter_passages
from shannon_lab.text.strings import PLACEHOLDER, Strings, catalogue, interface_languages
from tests.support.commands import COMMAND, ENVIRONMENT

WRAPPED = """The Project Gutenberg eBook of Tales
Title: Tales
Author: Nobody
Release date: today [eBook #12]
*** START OF THE PROJECT GUTENBERG EBOOK TALES OF A VERY
LONG TITLE ***

Produced by volunteers,
many of them

{}

*** END OF THE PROJECT GUTENBERG EBOOK TALES ***
The licence follows.
"""


def test_the_starters():
    english = [p for p in starter_passages().values() if p.language == "en"]
    others = sorted(p.language for p in starter_passages().values() if p.language != "en")
    assert len(english) == 12
    assert min(len(p.text) for p in english) >= 1500
    assert others == ["de", "de", "es", "es", "fr", "fr"]
    assert {p.source for p in starter_passages().values()} == {"model-written"}


@pytest.mark.parametrize(
    ("name", "code_page"), [("marche", "cp1252"), ("wald", "cp1252"), ("ferry", "cp1252")]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_however_a_file_is_saved_it_is_the_same_passage(tmp_path, name, code_page, line_end):
    starter = starter_passages()[name]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", code_page):
        (tmp_path / "saved.txt").write_bytes((starter.text + "\n\n").replace("\n", line_end).encode(encoding))
        assert read_passage(tmp_path / "saved.txt", starter.language)[0].hash == starter.hash


def test_gutenberg_wrapping_goes_and_its_share_is_reported(cli, tmp_path):
    (tmp_path / "tales.txt").write_text(WRAPPED.format("Il était une fois."), "utf-8")
    assert f"{1 - 18 / (len(WRAPPED) - 2 + 18):.1%} of the file" in cli(
        "passages", "add", "tales.txt", "--language", "fr"
    )
    shown = cli("passages", "show", "tales")
    assert "Tales, Nobody" in shown
    assert "Project Gutenberg #12" in shown
    assert hashlib.sha256("Il était une fois.".encode()).hexdigest() in shown
    assert "il était une fois" in cli("passages", "show", "tales", "--folded")
    assert "already" in cli("passages", "add", "tales.txt", "--language", "fr")


@pytest.mark.parametrize(
    ("file", "language", "opening", "ending"),
    [
        ("austen-gutenberg.txt", "en", "PRIDE AND PREJUDICE", "uniting them."),
        ("flaubert-gutenberg-latin1.txt", "fr", "Gustave Flaubert", "croix d'honneur."),
    ],
)
def test_real_gutenberg_downloads(data, file, language, opening, ending):
    passage, removed = read_passage(data / "texts" / file, language)
    assert passage.text.startswith(opening)
    assert ending in passage.text[-100:]
    assert "Gutenberg" not in passage.text
    assert 0.02 < removed < 0.04


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (WRAPPED.format("").encode(), "nothing between"),
        (b"123 456 !!!", "no letters"),
        ("Это русский текст, и только он.".encode(), "--language"),
        (bytes(range(256)) * 8, "not text"),
    ],
)
def test_unplayable_files_are_refused_and_nothing_is_stored(cli, tmp_path, content, cause):
    (tmp_path / "good.txt").write_text("A good passage.")
    (tmp_path / "bad.txt").write_bytes(content)
    message = cli.refusal("passages", "add", "good.txt", "bad.txt")
    assert "bad.txt" in message
    assert cause in message
    assert not (tmp_path / "sessions").exists()


def test_a_name_belongs_to_one_text(cli, tmp_path):
    for name in ("first", "second", "ferry"):
        (tmp_path / f"{name}.txt").write_text(f"This is the {name} text.")
    cli("passages", "add", "first.txt", "--licence", "CC0")
    assert "--name" in cli.refusal("passages", "add", "second.txt", "--name", "first")
    assert "--name" in cli.refusal("passages", "add", "second.txt", "ferry.txt")
    assert "second" not in cli("passages", "list")
    assert "CC0" in cli("passages", "show", "first")
    assert "Did you mean 'first'" in cli.refusal("passages", "show", "frist")


def test_markup_and_colour_codes_are_printed_as_text(cli, tmp_path):
    (tmp_path / "odd.txt").write_text(
        "He wrote [sic] and [/ and <b> and \x1b[31mred, and went on writing plain words."
    )
    cli("passages", "add", "odd.txt", "--name", "[b]x[/")
    assert "[b]x[/" in cli("passages", "list")
    assert "[sic] and [/ and <b> and ␛[31mred" in cli("passages", "show", "[b]x[/")


@pytest.mark.parametrize("text", ["a,疯炕跌酷,1\n" * 5, '\x1b[31m{"é":[1,2]};;;~~~\n' * 9, "Ж,ü,ı,ß,é"])
def test_valid_utf8_is_believed_however_odd(tmp_path, text):
    (tmp_path / "odd.txt").write_text(text, "utf-8")
    assert read_text(tmp_path / "odd.txt") == text


def test_redirected_output_is_utf8_whatever_the_code_page(tmp_path):
    environment = ENVIRONMENT | {"PYTHONIOENCODING": "cp1251"}
    done = subprocess.run([*COMMAND, "passages", "list"], cwd=tmp_path, env=environment, capture_output=True)
    assert done.returncode == 0
    assert "Jour de marché" in done.stdout.decode()


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(10**10)
    with pytest.raises(LabError, match="limit of 200 MB"):
        read_text(tmp_path / "huge.txt")


@pytest.mark.parametrize("language", interface_languages())
def test_every_interface_language_has_every_string_with_the_same_blanks(language):
    def blanks(texts):
        return {key: set(PLACEHOLDER.findall(text)) for key, text in texts.items()}

    assert blanks(catalogue(language)) == blanks(catalogue("en"))


def test_a_replaced_string_may_hold_braces():
    strings = Strings("fr", {"game.told": "{0.x} {symbol} {other}"})
    assert strings("game.told", symbol="{other}") == "{0.x} {other} {other}"
