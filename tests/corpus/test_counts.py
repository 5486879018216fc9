import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shannon_lab as lab
from shannon_lab.corpus.suffix_order import sort_text
from shannon_lab.text.passages import starter_passages

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def grams(text, length):
    return Counter(text[start : start + length] for start in range(len(text) - length + 1))


def conditional_bits(text, order):
    counts, contexts = grams(text, order + 1), grams(text[:-1], order)
    return sum(n * math.log2(contexts[gram[:-1]] / n) for gram, n in counts.items()) / counts.total()


def check_against_counter(text, max_order):
    found = lab.letter_statistics(lab.Corpus(text), raw=True, max_order=max_order, top=3)
    assert [order.order for order in found.orders] == list(range(-1, max_order + 1))
    for order in found.orders[1:]:
        assert order.distinct == len(grams(text, order.order + 1))
        expected = conditional_bits(text, order.order) if order.order < len(text) else None
        assert order.bits == pytest.approx(expected, abs=1e-9)
    for length, listed in found.commonest.items():
        ranked = sorted(grams(text, length).items(), key=lambda pair: (-pair[1], pair[0]))
        assert [(item.text, item.count) for item in listed] == ranked[:3]


@given(
    st.text("ab\0é字😀", min_size=2, max_size=60).filter(lambda text: len(set(text)) > 1), st.integers(0, 40)
)
def test_short_texts_count_as_a_counter_does(text, max_order):
    check_against_counter(text, max_order)


@pytest.mark.parametrize("symbols", [2, 31, 255, 256, 5000])
def test_texts_of_several_batches_count_as_a_counter_does(symbols):
    rng = np.random.default_rng(symbols)
    once = "".join(chr(0x4E00 + n) for n in (*range(symbols), *(rng.zipf(1.3, 25_000) % symbols)))
    text = once * 3  # Long repeats keep entries tied through every round of the sort.
    found = lab.letter_statistics(lab.Corpus(text), raw=True, max_order=14, held_out=False)
    for order in (0, 1, 5, 14):
        assert found.orders[order + 1].distinct == len(grams(text, order + 1))
        assert found.orders[order + 1].bits == pytest.approx(conditional_bits(text, order), abs=1e-9)


@given(st.lists(st.sampled_from([1, 2, 70_000]), min_size=1, max_size=40), st.integers(1, 6))
def test_equal_ngrams_and_no_others_get_one_number(codes, length):
    numbers = sort_text(np.array(codes, np.uint32), length).numbered(length).tolist()
    spelled = [tuple(codes[start : start + length]) for start in range(len(codes) - length + 1)]
    assert len(set(numbers)) == len(set(spelled)) == len(set(zip(numbers, spelled, strict=True)))


def test_initial_letters_leave_out_what_is_no_letter():
    found = lab.letter_statistics(lab.Corpus('to tea, "or" a 2'), raw=True)
    assert [(item.text, item.count) for item in found.initials] == [("t", 2), ("a", 1)]


def test_the_held_out_figure_never_beats_a_source_of_known_entropy():
    stay = 0.9
    flips = np.random.default_rng(1).random(100_000) > stay
    text = "".join("ab"[state] for state in np.cumsum(flips) % 2)
    truth = lab.self_entropy([[stay, 1 - stay], [1 - stay, stay]])
    orders = lab.letter_statistics(lab.Corpus(text), raw=True, max_order=40).orders
    assert orders[2].held_out.low < truth < orders[2].held_out.high
    assert all(order.held_out.high > truth for order in orders[1:])
    assert orders[-1].bits < truth / 2


def test_the_held_out_figure_is_kneser_ney(monkeypatch):
    monkeypatch.setattr("shannon_lab.corpus.held_out._DISCOUNT_RANGE", (0.75, 0.75))
    text = lab.Corpus(" ".join(p.text for p in starter_passages().values() if p.language == "en")).folded[
        :6000
    ]
    blocks = [range(start, start + 30) for start in range(150, 6000, 300)]
    counted = set(range(len(text))).difference(*blocks)

    @cache
    def successors(context, is_highest):
        starts = [at for at in range(len(text)) if text.startswith(context, at)]
        seen = {(at, text[at + len(context) : at + len(context) + 1]) for at in starts}
        if is_highest:
            return Counter(symbol for at, symbol in seen if at in counted)
        before = {(text[at - 1] if at - 1 in counted else at, s) for at, s in seen if {at - 1, at} & counted}
        return Counter(symbol for _, symbol in before)

    def probability(context, symbol, is_highest=True):
        lower = probability(context[1:], symbol, False) if context else 1 / 27
        counts, kinds = successors(context, is_highest), max(len(successors(context, True)), 1)
        return (max(counts[symbol] - 0.75, 0) + 0.75 * kinds * lower) / counts.total() if counts else lower

    for order in lab.letter_statistics(lab.Corpus(text), max_order=3).orders[1:]:
        chances = [probability(text[at - order.order : at], text[at]) for block in blocks for at in block[3:]]
        assert order.held_out.bits == pytest.approx(-np.log2(chances).mean())


def test_the_held_out_figure_agrees_with_the_trained_ngram_model(data):
    folded = lab.read_corpus(data / "texts/hardy-book1.txt").folded[:400_000]
    orders = lab.letter_statistics(lab.Corpus(folded), max_order=5).orders
    # The same blocks: 400 symbols from the middle of each 4,000.
    blocks = [folded[start + 2000 : start + 2400] for start in range(0, len(folded), 4000)]
    rest = "".join(folded[s : s + 2000] + folded[s + 2400 : s + 4000] for s in range(0, len(folded), 4000))
    for order in (2, 5):
        model = lab.train_model(lab.Corpus(rest), "ngram", order)
        bits = -np.log2(
            np.concatenate([model.probabilities(block[:5], block[5:]) for block in blocks])
        ).mean()
        assert orders[order + 1].held_out.bits == pytest.approx(
            bits, abs=0.05
        )  # It has three discounts to our one.


def test_a_short_text_says_why_nothing_is_held_out():
    [*_, last] = lab.letter_statistics(lab.Corpus("the cat sat on the mat")).orders
    assert last.held_out.bits is None
    assert "too short" in last.held_out.reason


def test_the_rate_of_a_markov_chain_is_found_at_its_order():
    flips = np.random.default_rng(2).random(50_000) > 0.8
    units = lab.letter_units(lab.Corpus("".join("ab"[state] for state in np.cumsum(flips) % 2)), raw=True)
    for steps in lab.entropy_rate(units, ["plug-in", "nsb"]).values():
        assert [step.conditional.bits for step in steps] == pytest.approx([1, 0.722, 0.722, 0.722], abs=0.01)


def test_ngrams_within_words_hold_no_space():
    sample = lab.letter_units(lab.Corpus("abc ab a abc"), within_words=True).grams(2)
    assert sample.ranked.tolist() == [3, 2]
