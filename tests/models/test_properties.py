"""What must hold for every model, in every kind of alphabet."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shannon_lab.models import blocks, tally
from shannon_lab.models.registry import BUILT_IN, load_model
from shannon_lab.models.trained import train_model
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.corpus_file import Corpus
from shannon_lab.text.folding import fold_text
from shannon_lab.text.passages import starter_passages

ENGLISH = " ".join(p.text for p in starter_passages().values() if p.language == "en")
CHINESE = "我们今天去图书馆看书，明天我们去公园。他们说，今天的天气很好，我们的朋友也来了。" * 3
SOME_HANZI = "".join(sorted({*filter(str.isalpha, CHINESE), *map(chr, range(0x4E00, 0x5000))}))
TEXTS = {
    "en": (alphabet_for("en"), ENGLISH),
    "en26": (alphabet_for("en", "en26"), ENGLISH),
    "ascii": (alphabet_for("en", "ascii"), ENGLISH),
    "zh": (alphabet_for("zh", f"symbols:{SOME_HANZI}"), CHINESE),
    "all of zh": (alphabet_for("zh", text=CHINESE), CHINESE),
    "capitals": (alphabet_for("zh", "symbols:我们今天，。AB"), CHINESE),
}
TRAINED = [
    "ngram -1",
    "ngram 0",
    "ngram 3",
    "ngram 12",
    "word-ngram 0",
    "word-ngram 2",
    "ppm 0",
    "ppm 12",
    "mix 3",
    "dmc",
]
CASES = [
    (script, name) for script in ("en", "zh") for name in (*BUILT_IN, *(f"trained {t}" for t in TRAINED))
]
CASES += [(script, name) for script in ("en26", "ascii", "capitals") for name in ("words", "mix")]
CASES += [("all of zh", "mix")]


@cache
def model_and_text(script, name):
    alphabet, printed = TEXTS[script]
    if name in BUILT_IN:
        return load_model(name, alphabet), fold_text(printed, alphabet)
    _, kind, *order = name.split()
    corpus = Corpus(printed[:3000], alphabet.language, alphabet)
    return train_model(corpus, kind, *map(int, order)), fold_text(printed, alphabet)


def texts(alphabet, natural):
    """Scraps of real text among any symbols at all."""
    scrap = st.builds(lambda at, length: natural[at : at + length], st.integers(0, 100), st.integers(1, 30))
    return st.lists(scrap | st.text(alphabet.symbols, max_size=5), max_size=3).map("".join)


@pytest.mark.parametrize(("script", "name"), CASES)
@settings(max_examples=8)
@given(data=st.data())
def test_predictions_are_distributions_that_cannot_see_ahead(script, name, data):
    model, natural = model_and_text(script, name)
    context, seen, unseen, other = (data.draw(texts(model.alphabet, natural)) for _ in range(4))
    text = seen + natural[0] + unseen
    rows = model.predict(context, text)

    assert rows.shape == (len(text), len(model.alphabet))
    assert (rows > 0).all()
    np.testing.assert_allclose(rows.sum(axis=1), 1, rtol=1e-9)
    # The row for a symbol must not depend on that symbol either.
    changed = model.predict(context, seen + natural[1] + other)
    np.testing.assert_allclose(changed[: len(seen) + 1], rows[: len(seen) + 1], rtol=1e-12)
    np.testing.assert_array_equal(model.predict(context, text), rows)
    truth = rows[np.arange(len(text)), model.alphabet.encode(text)]
    np.testing.assert_allclose(model.probabilities(context, text), truth, rtol=1e-9)
    cases = [
        (seen, other),
        (context, text),
        ("", natural[:2]),
        (natural[:71][:-1], natural[0]),
        (context, text),
    ]
    one_by_one = np.concatenate([model.predict(*case) for case in cases])
    np.testing.assert_allclose(model.predict_each(cases), one_by_one, rtol=1e-9)


@pytest.mark.parametrize(("script", "name"), [case for case in CASES if case[0] in ("en", "zh", "ascii")])
def test_it_does_not_matter_where_the_context_ends_and_the_text_begins(script, name):
    model, natural = model_and_text(script, name)
    text = natural[:7000]
    whole = model.probabilities("", text)
    for cut in (3, len(text) - 41, len(text) // 2 + 1):
        np.testing.assert_allclose(
            model.probabilities(text[:cut], text[cut:][:40]), whole[cut:][:40], rtol=1e-7
        )


def test_blocks_and_threads_change_nothing(monkeypatch):
    corpus = Corpus(ENGLISH)
    text = corpus.folded[::-1][:6000] + corpus.folded[:6000]
    at_once = train_model(corpus, "mix").probabilities("", text)
    monkeypatch.setattr(tally, "_BLOCK_SIZES", (2500, 2500))
    monkeypatch.setattr(tally, "_MOVED_AT_ONCE", 100)
    monkeypatch.setattr(blocks, "_WORTH_A_THREAD", 0)
    monkeypatch.setattr(tally, "_SEARCHED_AT_ONCE", 16)
    monkeypatch.setattr(tally, "_WORTH_SORTING", 10)
    monkeypatch.setattr("shannon_lab.models.timeline._MERGED_AT_ONCE", 700)
    monkeypatch.setattr("shannon_lab.models.blending._ROWS_AT_ONCE", 900)
    monkeypatch.setattr("shannon_lab.models.words._WORTH_LISTING", 100)
    in_blocks = train_model(corpus, "mix").inner
    in_blocks.block_sizes = (3001, 3001)
    np.testing.assert_allclose(in_blocks.probabilities("", text), at_once, rtol=1e-7)
    np.testing.assert_allclose(in_blocks.probabilities(text[:5000], text[5000:]), at_once[5000:], rtol=1e-7)


def test_a_long_lead_in_leaves_no_trace_on_the_next():
    model, natural = model_and_text("en", "ppm")
    first, second, text = natural[:8000], natural[5:9000], natural[-50:]
    before = model.predict(second, text)
    model.predict(first, text)
    model.predict(second[:7000], text)
    np.testing.assert_array_equal(model.predict(second, text), before)


def test_threads_that_share_a_model_do_not_read_on_from_each_others_counts():
    model, natural = model_and_text("en", "trained mix 3")
    cases = [(natural[:cut], natural[cut : cut + 20]) for cut in range(6000, 14_000, 1000)]
    expected = [model.predict(*case) for case in cases]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(lambda case: model.predict(*case), cases)), expected)


@pytest.mark.parametrize("kind", ["ngram", "word-ngram", "ppm", "mix", "dmc"])
@pytest.mark.parametrize(
    "training", ["a", "aaaa", "abab abab abab abab abab abab "], ids=["one", "aaaa", "no singletons"]
)
def test_degenerate_training_still_gives_distributions(kind, training):
    rows = train_model(Corpus(training), kind).predict("zq", "xaa b z")
    assert (rows > 0).all()
    np.testing.assert_allclose(rows.sum(axis=1), 1)


@cache
def markov_source():
    """Text from a chain of order 2 over a, b and the space, and each symbol's true cost."""
    rng = np.random.default_rng(1)
    table = rng.dirichlet([1.0] * 3, (3, 3))
    table[:, 2, 2] = 0  # Folded text has no two spaces together.
    table /= table.sum(axis=2, keepdims=True)
    below, codes = table.cumsum(axis=2).tolist(), [0, 1]
    for draw in rng.random(300_000).tolist():
        first, second, _ = below[codes[-2]][codes[-1]]
        codes.append((draw > first) + (draw > second))
    steps = np.eye(3)[None, :, :, None] * table[:, :, None, :]
    pairs = np.linalg.matrix_power(steps.reshape(9, 9), 500)[0]
    entropy = -(pairs * (table * np.log2(np.where(table, table, 1))).sum(axis=2).ravel()).sum()
    return (
        "".join("ab "[code] for code in codes),
        -np.log2(table[codes[:-2], codes[1:-1], codes[2:]]),
        entropy,
    )


@pytest.mark.parametrize(
    ("kind", "order", "excess"),
    [
        ("ngram", 2, 0.001),
        ("ngram", 5, 0.005),
        ("word-ngram", 1, 0.03),
        ("ppm", 2, 0.002),
        ("ppm", None, 0.03),
        ("mix", None, 0.05),
        ("dmc", None, 0.06),
    ],
)
def test_loss_converges_to_the_entropy_of_a_markov_source(kind, order, excess):
    text, true_bits, entropy = markov_source()
    held_out, floor = text[-20_000:], true_bits[-20_000:].mean()
    assert floor == pytest.approx(entropy, abs=0.02)
    little, much = (
        -np.log2(
            train_model(Corpus(text[:length], "en", "symbols:ab_"), kind, order).probabilities(
                text[-20_020:-20_000], held_out
            )
        ).mean()
        for length in (300, 280_000)
    )
    assert floor - 0.001 < much < min(little, floor + excess)
