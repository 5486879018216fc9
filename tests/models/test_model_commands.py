import itertools
import json
import math
import zipfile
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from shannon_lab import LabError, alphabet_for, load_model, read_model
from shannon_lab.models.compressors import COMPRESSORS
from shannon_lab.models.contexts import Reach, Stretch
from shannon_lab.models.files import FORMAT
from shannon_lab.models.trained import ORDERS, train_model
from shannon_lab.text.corpus_file import Corpus
from shannon_lab.text.passages import starter_passages

EN = alphabet_for("en")
NEW = starter_passages()["ferry"].text
KNOWN = "\n".join(p.text for name, p in starter_passages().items() if p.language == "en" and name != "ferry")


@pytest.fixture(autouse=True)
def _texts(tmp_path):
    for name, text in {"known.txt": KNOWN, "new.txt": NEW, "short.txt": KNOWN[:1500]}.items():
        (tmp_path / name).write_text(text, "utf-8")
    (tmp_path / "russian.txt").write_text("Было уже поздно.", "utf-8")


@pytest.mark.parametrize("kind", ORDERS)
def test_a_trained_file_scores_as_the_model_that_was_saved(cli, kind):
    assert "Wrote m.model" in cli("model", "train", "known.txt", "--kind", kind, "-o", "m.model")
    folded = Corpus(NEW).folded
    expected = -np.log2(train_model(Corpus(KNOWN), kind).probabilities("", folded)).mean()
    found = cli.json("model", "score", "m.model", "new.txt")
    assert (found["bits"], found["symbols"]) == (pytest.approx(expected), len(folded))
    assert (found["overlap"], found["caveats"]) == (0, [])


def test_order_minus_one_is_chance_and_a_file_trained_again_is_read_again(cli):
    cli("model", "train", "known.txt", "--kind", "ngram", "--order", "-1", "-o", "m")
    assert cli.json("model", "score", "m", "new.txt")["bits"] == pytest.approx(math.log2(27))
    cli("model", "train", "known.txt", "--kind", "ngram", "--order", "2", "-o", "m")
    assert cli.json("model", "score", "m", "new.txt")["bits"] < 3


@pytest.mark.parametrize("model", ["ppm", "mix", "dmc", *COMPRESSORS])
def test_a_context_helps_and_is_not_scored(cli, model):
    alone = cli.json("model", "score", model, "new.txt")
    after = cli.json("model", "score", model, "new.txt", "--context", "known.txt")
    assert after["symbols"] == alone["symbols"]
    assert 1 < after["bits"] < alone["bits"] < 6


@pytest.mark.parametrize(
    ("before", "after", "context", "text"),
    [
        ("When tw", "o people", "when tw", "o people"),
        ("When two\r\n", "people", "when two ", "people"),
        ("When two", " people", "when two ", "people"),
        ("When two", ", people", "when two ", "people"),
        ("When two.\n", " people", "when two ", "people"),
        ("When it", "'s late", "when it", "s late"),
    ],
)
def test_context_and_text_are_joined_as_the_files_stand(cli, tmp_path, before, after, context, text):
    (tmp_path / "a").write_text(before)
    (tmp_path / "b").write_text(after)
    expected = -np.log2(load_model("words", EN).probabilities(context, text)).mean()
    assert cli.json("model", "score", "words", "b", "--context", "a")["bits"] == pytest.approx(expected)


def test_text_that_the_model_was_trained_on_is_named(cli, tmp_path):
    cli("model", "train", "known.txt", "--kind", "ngram", "-o", "m")
    assert "Most or all of this text is also in the training text, known.txt" in cli(
        "model", "score", "m", "short.txt"
    )
    (tmp_path / "mixed.txt").write_text(NEW + " " + KNOWN[3000:3300], "utf-8")
    found = cli.json("model", "score", "m", "mixed.txt")
    assert found["overlap"] == pytest.approx(280 / found["symbols"], rel=0.15)
    assert found["overlap_example"] in Corpus(KNOWN[3000:3300]).folded
    assert found["caveats"][0].startswith("Part")
    assert "also in the context" in cli("model", "score", "xz", "short.txt", "--context", "known.txt")


def test_reverse_models_read_backwards(cli):
    cli("model", "train", "known.txt", "--kind", "ngram", "--order", "3", "--reverse", "-o", "back")
    cli("model", "train", "known.txt", "--kind", "ngram", "--order", "3", "-o", "forth")
    backwards = cli.json("model", "score", "back", "new.txt", "--reverse")["bits"]
    assert backwards == pytest.approx(cli.json("model", "score", "forth", "new.txt")["bits"], abs=0.1)
    assert "trained to read backwards" in cli.refusal("model", "score", "back", "new.txt")
    assert cli("model", "generate", "back", "--prompt", "The end", "--seed", 1).endswith(" the end\n")


@pytest.mark.parametrize("kind", ["ngram", "ppm", "dmc"])
def test_a_chinese_model_serves_a_text_with_other_characters(cli, tmp_path, kind):
    (tmp_path / "a.txt").write_text("我们今天去图书馆看书，明天我们去公园。" * 12, "utf-8")
    (tmp_path / "b.txt").write_text("我们明天去北京。", "utf-8")
    cli("model", "train", "a.txt", "--language", "zh", "--kind", kind, "-o", "m")
    assert cli.json("model", "score", "m", "b.txt")["symbols"] == 8
    alphabet = alphabet_for("zh", text="我们明天去北京")
    rows = load_model("m", alphabet).predict("我", "们去北京")
    assert rows.min() > 0
    assert rows.sum(axis=1) == pytest.approx(1)
    assert alphabet.symbols[rows[0].argmax()] == "们"


@pytest.mark.parametrize("model", ["ppm", "dmc", "gzip"])
def test_an_untrained_model_is_not_told_which_characters_a_text_uses(cli, tmp_path, model):
    (tmp_path / "a.txt").write_text("天地玄黄宇宙洪荒日月盈昃辰宿列张", "utf-8")
    assert cli.json("model", "score", model, "a.txt", "--language", "zh")["bits"] > math.log2(3000)


def test_generated_text_is_seeded_and_drawn_from_the_counts(cli):
    cli("model", "train", "known.txt", "--kind", "ngram", "--order", "3", "-o", "m")
    text, again, other = (cli("model", "generate", "m", "--seed", seed)[:-1] for seed in (1, 1, 2))
    assert text == again != other
    assert len(text) == 300
    folded = Corpus(KNOWN).folded
    assert all(text[at : at + 4] in folded for at in range(297))
    smoothed = cli("model", "generate", "m", "--seed", 1, "--smoothed")
    assert not all(smoothed[at : at + 4] in folded for at in range(296))
    unseeded = cli.run("model", "generate", "mix", "--symbols", 20)
    assert (
        cli("model", "generate", "mix", "--symbols", 20, "--seed", unseeded.err.split()[-1][:-1])
        == unseeded.out
    )


def test_the_series_has_every_order_and_real_words(cli):
    parts = cli("model", "generate", "known.txt", "--series", "--seed", 1, "--symbols", 120).split("\n\n")[
        :-1
    ]
    samples = dict(part.split("\n") for part in parts)
    assert len(samples) == 11
    assert len(set(samples["Letters, order -1"])) > 22
    words, folded = samples["Words, order 1"].split()[:-1], " " + Corpus(KNOWN).folded
    assert all(f" {first} {second} " in folded for first, second in itertools.pairwise(words))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("score mxi new.txt", "Did you mean 'mix'"),
        ("score new.txt new.txt", "not a model file"),
        ("score m new.txt --language fr", "another alphabet"),
        ("score m russian.txt", "the alphabet that the model was trained for"),
        ("score m new.txt --reverse", "Use it without --reverse"),
        (f"score {'m' * 300} new.txt", "There is no model"),
        ("score m absent.txt", "Cannot read absent.txt"),
        ("score words new.txt --language cy", "no word list"),
        ("generate xz", "cannot predict one symbol"),
        ("generate m --symbols 1000000", "20,000"),
        ("train short.txt --kind ngram --order 13 -o x", "from -1 to 12"),
        ("train short.txt --kind dmc --order 3 -o x", "no order"),
        ("train short.txt -o new.txt", "left alone"),
        ("train short.txt -o absent/x", "no folder"),
    ],
)
def test_refusals_name_the_cause(cli, tmp_path, arguments, cause):
    cli("model", "train", "short.txt", "--kind", "ngram", "--order", "1", "-o", "m")
    assert cause in cli.refusal("model", *arguments.split())
    assert (tmp_path / "new.txt").read_text("utf-8") == NEW


def test_a_damaged_file_is_refused_or_unharmed(cli, tmp_path):
    cli("model", "train", "short.txt", "--kind", "ngram", "--order", "2", "-o", "m")
    whole, expected = (tmp_path / "m").read_bytes(), read_model("m").predict("", "the")
    rng, refused = np.random.default_rng(0), 0
    for at in rng.integers(len(whole), size=60).tolist():
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            (tmp_path / "bad").write_bytes(damaged)
            try:
                np.testing.assert_array_equal(read_model("bad").predict("", "the"), expected)
            except LabError:
                refused += 1
    assert refused > 100


def rewritten(path, change):
    with np.load(path) as stored:
        arrays = dict(stored)
    change(arrays)
    with path.open("wb") as file:
        np.savez(file, **arrays)


def test_files_hold_no_pickle_and_are_checked_on_reading(cli, tmp_path):
    def with_format_99(arrays):
        arrays["shannon-lab-model"] = np.array(json.dumps({"format": 99}))

    def with_pickle(arrays):
        arrays["fingerprints"] = np.array([{}], object)

    def with_stray_state(arrays):
        arrays["states"]["next"][1] = 10**9

    for change, cause in (
        (with_format_99, "format 99"),
        (with_pickle, "damaged"),
        (with_stray_state, "damaged"),
    ):
        cli("model", "train", "short.txt", "--kind", "dmc", "-o", "m")
        assert all(name.endswith(".npy") for name in zipfile.ZipFile(tmp_path / "m").namelist())
        rewritten(tmp_path / "m", change)
        assert cause in cli.refusal("model", "score", "m", "new.txt")


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("ngram", {"order": 5}),
        ("ngram", {"chains": [[]]}),
        ("ppm", {"order": 8.0}),
        ("ppm", {"chains": [[[0.0, None]], []]}),
        ("dmc", {"bits": 6}),
        ("dmc", {"alphabet": replace(EN, replace=(("T", 1),)).to_json()}),
    ],
)
def test_a_header_that_does_not_fit_its_model_is_refused(cli, tmp_path, kind, changes):
    def change(arrays):
        header = json.loads(arrays["shannon-lab-model"].item())
        arrays["shannon-lab-model"] = np.array(json.dumps(header | changes))

    cli("model", "train", "short.txt", "--kind", kind, "-o", "m")
    rewritten(tmp_path / "m", change)
    assert "damaged" in cli.refusal("model", "score", "m", "new.txt")


def test_a_file_too_large_for_the_memory_is_not_called_damaged(cli, monkeypatch):
    cli("model", "train", "short.txt", "--kind", "dmc", "-o", "m")
    monkeypatch.setattr(np, "load", Mock(side_effect=MemoryError))
    assert "out of memory" in cli.refusal("model", "score", "m", "new.txt")


def test_the_hash_in_saved_files_is_the_one_of_this_format():
    base = 0x9E3779B97F4A7C15
    t, h, e = (EN.index[symbol] for symbol in "the")
    expected = ((t - 26) * base**2 + (h - 26) * base) % 2**64 // 32 * 32 + e
    assert (FORMAT, int(Stretch.of(EN, "the").keys(Reach(2))[2])) == (1, expected)
