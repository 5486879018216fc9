"""The sorted arrays against plain loops over dictionaries."""

import sys
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shannon_lab.models import dmc
from shannon_lab.models.contexts import sort_keys
from shannon_lab.models.lexicon import Lexicon, lexicon_for
from shannon_lab.models.registry import load_model
from shannon_lab.models.running_words import RunningWordModel
from shannon_lab.models.timeline import RECENT
from shannon_lab.models.trained import train_model
from shannon_lab.models.words import WordModel
from shannon_lab.text.alphabet import Alphabet, alphabet_for
from shannon_lab.text.corpus_file import Corpus
from shannon_lab.text.passages import starter_passages

EN = alphabet_for("en")
CORPUS = Corpus(" ".join(p.text for p in starter_passages().values() if p.language == "en"))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(0, 3)), max_size=40))
def test_keys_sort_stably_even_where_they_differ_only_in_the_bits_given_up(parts):
    keys = np.array([high << 62 | middle << 2 | symbol for high, middle, symbol in parts], np.uint64)
    ordered, places = sort_keys(keys, np.uint64(3))
    assert places.tolist() == np.argsort(keys, kind="stable").tolist()
    assert ordered.tolist() == sorted(keys.tolist())


def test_ngram_is_chen_and_goodmans_formula():
    order, padded = 3, "^^^" + CORPUS.folded
    levels = [Counter(padded[at : at + order + 1] for at in range(len(CORPUS.folded)))]
    for _ in range(order):
        levels.insert(0, Counter(gram[1:] for gram in levels[0]))

    def expected(context, symbol):
        share = 1 / 27
        for length, grams in enumerate(levels):
            n = Counter(grams.values())
            discounts = [0, 0.5, 1, 1.5]
            if all(n[r] for r in (1, 2, 3, 4)):
                discounts = [
                    0,
                    *(r - (r + 1) * n[1] / (n[1] + 2 * n[2]) * n[r + 1] / n[r] for r in (1, 2, 3)),
                ]
            counts = {s: grams[context[len(context) - length :] + s] for s in EN.symbols}
            if total := sum(counts.values()):
                passed_down = sum(discounts[min(count, 3)] for count in counts.values())
                share = (counts[symbol] - discounts[min(counts[symbol], 3)] + passed_down * share) / total
        return share

    text = "the quixotic bees zq"
    found = train_model(CORPUS, "ngram", order).probabilities(text[:3], text[3:])
    np.testing.assert_allclose(found, [expected(text[:at], text[at]) for at in range(3, len(text))])


def test_ppm_is_the_model_that_learns_one_symbol_at_a_time():
    model, text = load_model("ppm", EN), CORPUS.folded[:6000]
    padded, levels = "^" * 12 + text, model.recipe.letters
    counts, recent, expected = defaultdict(Counter), defaultdict(Counter), []

    def contexts(at):
        return [padded[at + 12 - level.reach.symbols : at + 12] for level in levels]

    for at, symbol in enumerate(text):
        share = 1 / 27
        for level, context in zip(levels, contexts(at), strict=True):
            seen, lately = counts[context], recent[context]
            escape, weight = level.weights(seen.total(), len(seen))
            own = max(seen[symbol] - level.discount, 0) + weight * lately[symbol]
            share = (own + (escape + level.discount * len(seen)) * share) / (
                seen.total() + escape + weight * lately.total()
            )
            lately[symbol] += 1
        expected.append(share)
        for context in reversed(contexts(at)):
            counts[context][symbol] += 1
            if counts[context][symbol] > 1:
                break
        for context in contexts(at - RECENT) if at >= RECENT else ():
            recent[context][text[at - RECENT]] -= 1
    np.testing.assert_allclose(model.probabilities(text[:5500], text[5500:]), expected[5500:])
    np.testing.assert_allclose(model.probabilities("", text), expected)


def test_dmc_gives_the_same_compiled_or_not(monkeypatch):
    pytest.importorskip("numba", reason="the extra 'fast-dmc' is not installed")
    model, text = load_model("dmc", EN), CORPUS.folded[:1500]
    plain = model.predict(text[:1400], text[1400:])
    monkeypatch.setattr(dmc, "_WORTH_COMPILING", 0)
    np.testing.assert_allclose(model.predict(text[:1400], text[1400:]), plain, rtol=1e-5)


def test_dmc_works_without_numba_and_says_how_to_get_it(monkeypatch, capsys):
    model, text = load_model("dmc", EN), CORPUS.folded[:300]
    expected = model.predict("", text)
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.setattr(dmc, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(dmc, "_compiled", dmc._compiled.__wrapped__)
    np.testing.assert_allclose(model.predict("", text), expected, rtol=1e-5)
    assert "pip install '.[fast-dmc]'" in capsys.readouterr().err


def test_words_follows_the_frequencies_of_the_words_that_fit():
    lexicon = Lexicon("the then to the", np.array([4.0, 2.0, 1.0, 1.0]), EN)
    assert WordModel(lexicon).probabilities("to ", "then ") == pytest.approx(
        [1, 7 / 8, 1, 2 / 7, 1], abs=0.02
    )
    assert lexicon.commonest("th", 5) == [("the", pytest.approx(5 / 7)), ("then", pytest.approx(2 / 7))]
    assert lexicon.commonest("q", 5) == []


def test_words_does_not_take_the_edge_of_a_window_for_the_start_of_a_word():
    assert load_model("words", EN).probabilities("ught", " ")[0] > 0.5


@pytest.mark.parametrize(
    ("language", "joined", "reverse"),
    [("fr", "nétait", True), ("it", "lestate", False), ("ca", "daigua", False)],
)
def test_an_elided_word_is_listed_as_folding_joins_it(language, joined, reverse):
    lexicon, spelled = (
        lexicon_for(alphabet_for(language, "symbols:adegilnstué_"), reverse),
        joined[:: -1 if reverse else 1],
    )
    assert spelled in dict(lexicon.commonest(spelled[:4], 10))
    assert "l" not in dict(lexicon.commonest("l", 10))


def test_greek_words_end_in_the_final_sigma():
    assert lexicon_for(alphabet_for("el", text="της στην")).commonest("της", 1)[0][0] == "της"


def test_a_language_finds_the_list_that_wordfreq_keeps_under_another_code():
    assert lexicon_for(alphabet_for("nor")).commonest("ikk", 1)[0][0] == "ikke"
    assert lexicon_for(alphabet_for("sr", text="људи")).commonest("људ", 1)[0][0] == "људи"


def test_running_words_sums_over_every_division_into_words():
    shares = {"ab": 0.4, "a": 0.3, "bab": 0.2, "abab": 0.1}
    lexicon = Lexicon(" ".join(shares), np.array(list(shares.values())), Alphabet("custom", "en", "ab "))
    model = RunningWordModel(lexicon, Alphabet("custom", "en", "ab"))
    words = [
        *((word, 0.98 * share) for word, share in shares.items()),
        *zip("ab", model._unknown, strict=False),
    ]

    def begins_with(text):
        if not text:
            return 1.0
        return sum(
            share * begins_with(text[len(word) :])
            for word, share in words
            if text[: len(word)] == word[: len(text)]
        )

    text = "ababaabbab"
    expected = [begins_with(text[:length]) for length in range(1, len(text) + 1)]
    np.testing.assert_allclose(np.cumprod(model.probabilities("", text)), expected, rtol=1e-6)


def test_mix_is_ppm_alone_in_a_language_without_a_word_list():
    alphabet = alphabet_for("cy", text="mae hen wlad fy nhadau yn annwyl i mi")
    mix = load_model("mix", alphabet)
    np.testing.assert_array_equal(
        mix.predict("mae ", "hen"), load_model("ppm", alphabet).predict("mae ", "hen")
    )
    assert "PPM alone" in mix.caveats("hen")[0]


def test_brown_split(data):
    lines = (data / "texts/brown.txt").read_text().splitlines()
    training = Corpus("\n".join(line for number, line in enumerate(lines, 1) if number % 10))
    test = Corpus("\n".join(lines[9::10])).folded
    for kind, order, most in (("ngram", 7, 1.826), ("mix", None, 1.691)):
        model = train_model(training, kind, order)
        assert -np.log2(model.probabilities("", test)).mean() < most
    assert model.caveats(test) == []
