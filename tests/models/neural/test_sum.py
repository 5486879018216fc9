"""The beam against sums and passes done the slow way."""

import codecs
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.folding import fold_text
from tests.models.neural.tiny import PROSE, Even, tiny_module, tiny_network, trained_tokenizer, wrapped

torch = pytest.importorskip("torch", reason="the extra 'neural' is not installed")

from shannon_lab.models.neural import beam, tree  # noqa: E402
from shannon_lab.models.neural.model import NeuralModel  # noqa: E402

EXHAUSTIVE = beam.Effort(0, 0, 0, width=10_000, passes=12, least_share=1e-6, merges=False)
# Byte-level pieces and their bytes. The last three make б (D0 B1) and Б (D0 91).
PIECES = {
    "a": b"a", "s": b"s", "t": b"t", "Ġ": b" ", "A": b"A", "at": b"at", "Ġa": b" a", "t.": b"t.", ",ĠA": b", A",
    "Ð": b"\xd0", "±": b"\xb1", "ĳs": b"\x91s",
}  # fmt: skip


def small_tokenizer():
    from tokenizers import Tokenizer, models, pre_tokenizers

    backend = Tokenizer(models.BPE({piece: number for number, piece in enumerate(PIECES)}, [("Ġ", "a")]))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return wrapped(backend)


def summed_rows(module, alphabet, text):
    """Every token path in turn: each gives its probability to the symbols that its last token completes."""
    written = list(PIECES.values())
    masses = np.zeros((len(text), len(alphabet)))
    paths = [([len(written)], b"", "", 1.0)]
    while paths:
        with torch.inference_mode():
            chances = module(torch.tensor([path[0] for path in paths])).logits[:, -1].softmax(-1).tolist()
        longer = []
        for (tokens, data, before, weight), row in zip(paths, chances, strict=True):
            for token, piece in enumerate(written):
                try:
                    printed, _ = codecs.utf_8_decode(data + piece, "strict", False)
                except UnicodeDecodeError:
                    continue
                folded = fold_text(printed + "a", alphabet)[:-1]
                for at in range(len(before), min(len(folded), len(text))):
                    if folded[:at] == text[:at]:
                        masses[at, alphabet.index[folded[at]]] += weight * row[token]
                if text.startswith(folded) and folded != text and weight * row[token] > 1e-9:
                    longer.append(([*tokens, token], data + piece, folded, weight * row[token]))
        paths = longer
    return masses / masses.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(("symbols", "text"), [("astб_", "at at"), ("astб_", "aбs a"), ("astб", "taбa")])
def test_it_is_the_sum_over_tokenisations_case_marks_and_bytes(symbols, text, monkeypatch):
    monkeypatch.setattr(beam, "_MOST_WAITING", 10_000)
    alphabet, tokenizer = alphabet_for("en", f"symbols:{symbols}"), small_tokenizer()
    model = NeuralModel(tiny_network(tokenizer, initializer_range=0.1), Even(alphabet), EXHAUSTIVE)
    expected = summed_rows(tiny_module(tokenizer, initializer_range=0.1), alphabet, text)
    np.testing.assert_allclose(model.predict("", text), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("architecture", "shares_cache"),
    [
        ("llama", True),
        ("gpt2", True),
        ("gpt_neox", True),
        ("gpt_neo", True),
        ("bloom", False),
        ("mamba", False),
    ],
)
def test_any_architecture_predicts_as_it_does_with_no_cache(architecture, shares_cache, monkeypatch):
    # GPT-Neo's own mask shows only once the cache holds more slots than its window.
    monkeypatch.setattr(tree, "_SPARE_SLOTS", 200 if architecture == "gpt_neo" else 4)
    monkeypatch.setattr(tree, "_CHUNK", 3)
    tokenizer, counts = trained_tokenizer(), Even(alphabet_for())
    network = tiny_network(tokenizer, architecture)
    assert network.shares_cache == shares_cache
    effort = beam.Effort(width=2, passes=2)
    rows = NeuralModel(network, counts, effort).predict("Yes, it is. When tw", "o people want")
    plain = tiny_module(tokenizer, architecture)
    monkeypatch.setattr(network, "new_tree", lambda: tree.Tree(plain.to(network.device), network.window))
    expected = NeuralModel(network, counts, effort).predict("Yes, it is. When tw", "o people want")
    np.testing.assert_allclose(rows, expected, rtol=1e-3)


@pytest.mark.parametrize("kind", ["bytes", "sentencepiece", "wordpiece", "word ends"])
def test_each_kind_of_tokenizer_is_read_as_text(kind):
    vocabulary = tiny_network(trained_tokenizer(kind)).vocabulary
    assert vocabulary.is_faithful()
    assert vocabulary.decode(vocabulary.encode("want hands")).strip() == b"want hands"


@cache
def short_sighted(architecture, symbols):
    setting = "n_positions" if architecture == "gpt2" else "sliding_window"
    network = tiny_network(trained_tokenizer(), architecture, **{setting: 16})
    assert network.window == 16
    return NeuralModel(network, Even(alphabet_for("en", symbols)), beam.Effort(width=2, passes=2))


@pytest.mark.parametrize("architecture", ["gpt2", "mistral"])
def test_a_lead_in_and_a_text_may_be_longer_than_the_window(architecture):
    model = short_sighted(architecture, "en")
    text = fold_text(PROSE, model.alphabet)
    rows = model.predict(PROSE * 20, text)
    np.testing.assert_allclose(rows.sum(axis=1), 1)
    np.testing.assert_allclose(model.predict("Long ago. " + PROSE * 30, text), rows, rtol=1e-3)
    np.testing.assert_allclose(model.predict(PROSE * 20, text[:40] + "z" * 9)[:41], rows[:41], rtol=1e-3)


@settings(max_examples=25)
@given(
    st.sampled_from(["en", "en26", "ascii", "ru", "symbols:世界三_", "symbols:01"]),
    st.text(max_size=30),
    st.data(),
)
def test_rows_are_distributions_that_ignore_unseen_text(symbols, context, data):
    model = short_sighted("gpt2", symbols)
    seen, one, other = (data.draw(st.text(model.alphabet.symbols, min_size=n, max_size=6)) for n in (0, 1, 1))
    rows = model.predict(context, seen + one)
    assert rows.shape == (len(seen + one), len(model.alphabet))
    assert (rows > 0).all()
    np.testing.assert_allclose(rows.sum(axis=1), 1)
    known = len(seen) + 1
    np.testing.assert_allclose(model.predict(context, seen + other)[:known], rows[:known], rtol=1e-3)
