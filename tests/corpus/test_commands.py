import json
import math
from pathlib import Path

import pytest

import shannon_lab as lab
from shannon_lab.text.passages import starter_passages

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SHORT = "The bees crossed a little wooden bridge towards the station, where a ferry lay waiting. " * 3
READERS = [
    "corpus letters",
    "corpus words",
    "corpus laws",
    "corpus laws --unit letters --length 2",
    "corpus vocabulary",
    "corpus vocabulary --split 0.5",
    "corpus vocabulary --theta 5",
    "corpus authorship odd.txt",
    "corpus authorship",
    "entropy --estimator all,zml-known",
    "entropy --unit words --length 2 --estimator all",
    "entropy rate --estimator all",
    "entropy convergence --trials 2",
]


def write(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


@pytest.fixture
def text(cli):
    return write("text.txt", "\n".join(p.text for p in starter_passages().values() if p.language == "en"))


def test_letters_gives_each_order(cli):
    found = cli.json("corpus", "letters", write("a.txt", "Ab, ab\nAB ab\n"), "--max-order", 1)
    assert [(o["order"], o["distinct"]) for o in found["orders"]] == [(-1, 27), (0, 3), (1, 3)]
    assert [o["bits"] for o in found["orders"]] == pytest.approx([math.log2(27), 1.57262, 0], abs=1e-5)
    raw = cli.json("corpus", "letters", "a.txt", "--max-order", 0, "--raw", "--no-held-out")
    assert "held_out" in found["orders"][1]
    assert "held_out" not in raw["orders"][1]
    assert (raw["symbols"], raw["orders"][1]["distinct"]) == (12, 6)


def test_words_gives_the_six_definitions_in_order(cli):
    found = cli.json("corpus", "words", write("a.txt", "The the, the-end end"))
    assert [(d["tokens"], d["types"]) for d in found["definitions"]] == [
        (4, 4),
        (4, 4),
        (5, 3),
        (4, 4),
        (4, 3),
        (5, 2),
    ]
    assert found["definitions"][4]["bits"] == 1.5


def test_vocabulary_checks_itself_on_the_rest(cli):
    found = cli.json("corpus", "vocabulary", write("a.txt", "a b c c d a e f e c"), "--split", 0.5)
    assert (found["predicted"], found["observed"]) == (2, 2)


def test_entropy_takes_the_file_before_or_after_its_options(cli):
    write("a.txt", "abcdabc\n")
    assert cli.json("entropy", "a.txt", "--estimator", "zml")["bits"] == pytest.approx(3.175671)
    found = json.loads(cli("entropy", "--json", "--estimator", "Plug_In", "a.txt"))
    assert (found["bits"], found["perplexity"]) == pytest.approx((1.950212, 2**1.950212))
    assert cli.json("entropy", "a.txt")["estimator"] == "nsb"
    assert list(cli.json("entropy", "a.txt", "--estimator", "all")["estimates"]) == list(lab.ESTIMATORS)


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("corpus letters text.txt", "␣the"),
        ("corpus words text.txt --forms the", "Walker and Amsler"),
        ("corpus laws text.txt --unit letters", "broken-stick"),
        ("corpus vocabulary text.txt --split 0.4", "observed"),
        ("corpus authorship short.txt $[b]$.txt", "$[b]$.txt"),
        ("entropy text.txt --estimator all", "chao-shen"),
        ("entropy rate text.txt --estimator all", "czml2"),
        ("entropy convergence --trials 2 --size 10 --size 100", "montalvao"),
        ("entropy sample-size 30", "53,214"),
    ],
)
def test_each_command_prints_a_table_and_draws_a_figure(cli, text, command, shown):
    write("short.txt", SHORT)
    write("$[b]$.txt", Path(text).read_text("utf-8"))
    finished = cli.run(*command.split(), "--plot", "out/figure.svg")
    assert shown in finished.out
    assert "Wrote out/figure.svg" in finished.err
    assert "<svg" in Path("out/figure.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "odd", ["", " \n", "a", "aaaa", "ab", "a a a a", "a b c d e f", "12 34 12", "?!", "a a b b"]
)
def test_a_degenerate_text_gets_numbers_or_reasons(cli, odd):
    write("odd.txt", odd)
    for command in READERS:
        finished = cli.run(*command.split(), "odd.txt", "--json")
        if finished.code:
            assert finished.err.startswith("Error: "), command
            assert "Give" in finished.err, command
        else:
            assert odd.strip(), command
            assert "NaN" not in finished.out
            assert cli.run(*command.split(), "odd.txt").code in (0, 1)


def test_an_estimate_that_cannot_be_had_is_null_with_a_reason(cli):
    for content, estimator, cause in (
        ("aaaa", "nsb", "one symbol"),
        ("abc", "zml", "repeats"),
        ("aab", "zml", "range"),
    ):
        found = cli.json("entropy", write("a.txt", content), "--estimator", estimator)
        assert found["bits"] is None
        assert cause in found["reason"]
        assert cause in cli.refusal("entropy", "a.txt", "--estimator", estimator)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("entropy text.txt --estimator chaoshan", "Did you mean 'chao-shen'"),
        ("entropy text.txt --alphabet-size 5", "cannot have 5"),
        ("entropy text.txt --eta 0", "eta is 0"),
        ("entropy text.txt --rank 2 --power-law", "rank 1 alone"),
        ("entropy text.txt --length 500", "length from 1"),
        ("entropy text.txt --language ru", "--raw"),
        ("entropy missing.txt", "Cannot read"),
        ("entropy sample-size 1", "does not exist"),
        ("entropy sample-size 30 --confidence 95", "between 0 and 1"),
        ("entropy convergence --trials 0", "trials"),
        ("corpus letters text.txt --plot figure.bmp", ".svg"),
        ("corpus laws text.txt --eta 7", "eta is 7"),
        ("corpus vocabulary text.txt --split 50", "between 0 and 1"),
        ("corpus vocabulary text.txt --theta nan", "above 0"),
        ("corpus vocabulary text.txt --theta 2 --more 9", "not both"),
        ("corpus vocabulary text.txt --theta 2 --split 0.5", "--split"),
        ("corpus vocabulary text.txt --spectrum", "text.txt"),
    ],
)
def test_a_bad_option_is_named(cli, text, command, cause):
    assert cause in cli.refusal(*command.split())


def test_a_file_past_the_limit_is_refused_unread(cli):
    with Path("huge.txt").open("wb") as file:
        file.truncate(200_000_001)
    assert "200 MB" in cli.refusal("corpus", "letters", "huge.txt")


def test_how_a_text_was_saved_changes_nothing(cli, text):
    clean = Path(text).read_text("utf-8")
    wrapped = (
        f"Title: X\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n{clean}\n*** END OF THE PROJECT GUTENBERG"
    )
    files = [
        write("crlf.txt", clean.replace("\n", "\r\n") + "\r\n", "utf-16"),
        write("book.txt", wrapped, "utf-8-sig"),
    ]
    for command in (("corpus", "letters", "--raw"), ("corpus", "words")):
        assert [cli.json(*command, file) for file in files] == [cli.json(*command, text)] * 2
    assert "Removed Project Gutenberg's" in cli.run("entropy", "book.txt").err


def test_authorship_with_no_author_tests_the_ending_against_the_rest(cli, text):
    words = lab.words_of(lab.read_corpus(text))
    tokens = [words.types[number] for number in words.sequence]
    alone = cli.json("corpus", "authorship", text)
    cut = -alone["tokens"]
    write("ending.txt", " ".join(tokens[cut:]))
    write("the rest", " ".join(tokens[:cut]))
    assert alone == cli.json("corpus", "authorship", "ending.txt", "the rest")
    assert alone["authors"][0]["bands"]


def test_an_author_may_be_a_table_of_word_counts(cli, text):
    words = lab.words_of(lab.read_corpus(text), 3)
    write(
        "author.csv",
        "count,word,tag\n"
        + "".join(f"{count},{word},noun\n" for word, count in zip(words.types, words.counts, strict=True)),
    )
    write("short.txt", SHORT)
    first, second = cli.json("corpus", "authorship", "short.txt", text, "author.csv")["authors"]
    assert first["bands"] == second["bands"] != []
