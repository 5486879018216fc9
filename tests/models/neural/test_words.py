"""A neural model's words, against a plain computation and against its own draws."""

from collections import Counter

import numpy as np
import pytest

from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.models.word_scorer import TrueWords
from shannon_lab.progress import untracked
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.folding import fold
from tests.models.neural.tiny import PROSE, SMOL, tiny_module, tiny_network, trained_tokenizer, wrapped

ENGLISH = alphabet_for()


def scorer_of(network, alphabet=ENGLISH):
    from shannon_lab.models.neural.words import NeuralWords

    return NeuralWords(network, alphabet)


def plain_bits(module, scorer, before, spellings):
    """One pass for each spelling, with no cache, no tree and no pruning."""
    import torch

    vocabulary, total = scorer._network.vocabulary, 0.0
    context = [vocabulary.start, *vocabulary.encode(before)]
    spaces = [token for token, data in vocabulary.written.items() if data.startswith(b" ")]
    for spelling in spellings:
        tokens = [vocabulary.start, *vocabulary.encode(before + spelling)]
        with torch.inference_mode():
            rows = module(input_ids=torch.tensor([tokens])).logits[0, len(context) - 1 :].double().softmax(-1)
        rows = rows.numpy()
        chance = rows[np.arange(len(rows) - 1), tokens[len(context) :]].prod()
        chance *= rows[-1, scorer.spellings.endings].sum()
        total += chance / (rows[0, spaces].sum() if spelling.startswith(" ") else 1)
    return -np.log2(total)


@pytest.mark.parametrize(
    ("architecture", "settings"),
    [
        ("llama", {}),
        ("gpt2", {}),
        ("mamba", {}),
        ("gpt_neo", {"window_size": 5}),
        ("gemma3_text", {"sliding_window": 5}),
    ],
)
def test_the_tree_gives_what_one_word_at_a_time_gives(architecture, settings):
    tokenizer = trained_tokenizer()
    module = tiny_module(tokenizer, architecture, **settings)
    scorer = scorer_of(tiny_network(tokenizer, architecture, **settings))
    contexts = [PROSE[:45], "When two", PROSE[:30], "It is"]
    found = scorer.bits(contexts, [[("to",), ("cache",), ("people",)]] * 4, untracked)
    for context, bits in zip(contexts, found, strict=True):
        spellings = ([f" {word}", f" {word.title()}"] for word in ("to", "cache", "people"))
        expected = [plain_bits(module, scorer, context.rstrip(), some) for some in spellings]
        assert bits == pytest.approx(expected, abs=0.001)


def test_a_long_text_is_scored_the_same_in_any_company():
    scorer = scorer_of(tiny_network(trained_tokenizer(), "gpt2", n_positions=64))
    words = fold("When two\npeople want to shake hands, it is a test. " * 40, ENGLISH).words
    [together] = scorer.true_bits([TrueWords(words, range(len(words)))], untracked)
    [alone] = scorer.true_bits([TrueWords(words, [399, 3, 260])], untracked)
    assert np.isfinite(together).all()
    assert alone == pytest.approx(together[[399, 3, 260]], abs=0.001)


@pytest.mark.parametrize("kind", ["sentencepiece", "wordpiece", "suffix"])
def test_other_tokenizers_score_and_draw(kind):
    scorer = scorer_of(tiny_network(trained_tokenizer(kind)))
    assert np.isfinite(scorer.bits(["When two", ""], [[("people",), ("want", "to")]] * 2, untracked)).all()
    [drawn] = scorer.draws(["When two"], 3, 2, [np.random.default_rng(1)], untracked)
    assert [len(phrase) for phrase in drawn] == [2, 2, 2]


@pytest.mark.parametrize("words", [1, 2])
def test_no_phrase_is_likelier_than_it_is_drawn(words):
    import tokenizers

    pieces = ["<s>", "0", "Ġa", "ĠA", "Ġb", "a", "b", "-", ",", "'", "Ġ", "A"]
    merges = [("Ġ", "a"), ("Ġ", "A"), ("Ġ", "b")]
    backend = tokenizers.Tokenizer(tokenizers.models.BPE({p: n for n, p in enumerate(pieces)}, merges))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    scorer, count = scorer_of(tiny_network(wrapped(backend), initializer_range=0.1)), 3000
    [drawn] = scorer.draws(["a b, a"], count, words, [np.random.default_rng(1)], untracked)
    phrases, times = zip(*Counter(drawn).most_common(60), strict=True)
    expected = count * 2 ** -scorer.bits(["a b, a"], [phrases], untracked)[0]
    assert any(" " in word for phrase in phrases for word in phrase)
    assert (expected <= np.array(times) + 3 * np.sqrt(expected)).all()
    assert expected[0] > times[0] / 4


def test_real_weights_know_spellings_and_endings(smol):
    predictor = WordPredictor(f"hf:{SMOL}", ENGLISH)
    contexts = ["I am sorry, but I", "She sat down at the", "He is a very"]
    sorry, sat, very = predictor.bits(contexts, [["dont", "do"], ["computer", "comput"], ["well known"]])
    assert sorry[0] < 5
    assert sat[1] > sat[0] + 8
    assert very[0] < 12
    words = fold('She sat down at the computer. "Don\'t!"', ENGLISH).words
    assert predictor.true_bits([TrueWords(words, [5])])[0][0] == pytest.approx(sat[0], abs=0.002)


def test_a_second_call_loads_no_model(smol, monkeypatch):
    words = fold("It was late", ENGLISH).words
    first = WordPredictor(f"hf:{SMOL}", ENGLISH)
    [bits], true = (
        first.bits(["It was"], [["late", ("a", "cat"), "1"]]),
        first.true_bits([TrueWords(words, [2])]),
    )
    monkeypatch.setattr(WordPredictor, "_scorer", None)
    second = WordPredictor(f"hf:{SMOL}", ENGLISH)
    assert second.bits(["It was"], [["1", ("a", "cat")]])[0].tolist() == [np.inf, bits[1]]
    assert second.true_bits([TrueWords(words, [2])]) == true
