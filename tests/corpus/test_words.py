import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shannon_lab as lab
from shannon_lab.corpus.unseen import euler_transform, negative_binomial
from shannon_lab.corpus.words import lacks_spaces, recounted


def spelled(text, definition, language="en", **options):
    words = lab.words_of(lab.Corpus(text, language), definition, **options)
    return [words.types[number] for number in words.sequence]


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        (1, '"Don\'t," said Anne-Marie -- 42 times.'),
        (2, "Don't said Anne-Marie 42 times"),
        (3, "Don t said Anne Marie times"),
        (4, '"don\'t," said anne-marie -- 42 times.'),
        (5, "don't said anne-marie 42 times"),
        (6, "don t said anne marie times"),
    ],
)
def test_the_six_definitions(definition, expected):
    text = '"Don\'t," said\nAnne-Marie -- 42\ttimes.'
    assert spelled(text, definition) == expected.split()
    assert recounted(Counter(text.split()), definition) == Counter(expected.split())


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("«Ёлка», ЁЛКА!", "ru", ["ёлка", "ёлка"]),
        ("हिन्दी भाषा।", "hi", ["हिन्दी", "भाषा"]),
        ("می\u200cخواهم، كَتَبَ", "fa", ["می\u200cخواهم", "كَتَبَ"]),
        ("ISPARTA İzmir", "tr", ["ısparta", "izmir"]),
        ("ΟΔΟΣ οδος", "el", ["οδος", "οδος"]),
        ("cafe\u0301 caf\xe9 hy\xadphen ❤\ufe0f", "fr", ["café", "café", "hyphen"]),
    ],
)
def test_words_in_other_scripts_stay_whole(text, language, expected):
    assert spelled(text, 6, language) == expected


def test_unspaced_text_is_noticed_and_can_be_split_into_ideographs():
    text = "话说天下大势，分久必合，合久必分。" * 3
    assert lacks_spaces(lab.Corpus(text))
    assert not lacks_spaces(lab.Corpus("话说 天下 大势 分久必合 " * 9))
    assert spelled("天下 DNA大势。", 6, ideographs=True) == ["天", "下", "dna", "大", "势"]


@given(st.text("aB -'1\n", max_size=40))
def test_definition_six_is_the_lower_case_runs_of_letters(text):
    assert spelled(f"x {text}", 6) == re.findall("[a-z]+", f"x {text}".lower())


def test_word_forms_keep_kind_and_punctuation():
    text = 'abandon abandon, "Abandon ABANDONED abandon McAbandon 1,200 -- other'
    found = lab.word_statistics(lab.Corpus(text), forms="Aban")
    assert [(f.word, f.kind, f.before, f.after, f.count) for f in found.forms] == [
        ("abandon", "L", "", "", 2),
        ("abandon", "L", "", ",", 1),
        ("abandon", "I", '"', "", 1),
        ("abandoned", "U", "", "", 1),
    ]
    assert found.kinds == {"L": 4, "I": 1, "U": 1, "M": 1, "N": 1, "P": 1}


def test_word_entropies_are_also_given_by_the_letter():
    found = lab.word_statistics(lab.Corpus("one two one six " * 50))
    assert found.orders[1].bits == pytest.approx(1.5)
    assert found.per_letter(found.orders[1]) == pytest.approx(1.5 / 4)
    assert found.orders[3].bits == 0
    assert (found.spectrum.counts.tolist(), found.spectrum.types.tolist()) == ([50, 100], [2, 1])


def zipf_words(rng, tokens, exponent=1.0):
    drawn = rng.choice(20_000, tokens, p=lab.MandelbrotLaw(exponent, 2, 20_000).probabilities())
    return lab.words_of(lab.Corpus(" ".join(map(str, drawn))), 1)


@pytest.mark.parametrize(("split", "method"), [(0.8, "good-toulmin"), (0.5, "good-toulmin"), (0.3, "euler")])
def test_the_interval_covers_the_new_words_that_turn_up(split, method):
    rng = np.random.default_rng(3)
    checks = [lab.check_vocabulary(zipf_words(rng, 10_000), split) for _ in range(30)]
    assert {check.predicted.method for check in checks} == {method}
    assert sum(c.predicted.interval[0] <= c.observed <= c.predicted.interval[1] for c in checks) >= 26


def test_far_ahead_there_is_a_lower_limit_alone():
    check = lab.check_vocabulary(zipf_words(np.random.default_rng(3), 100_000), 0.1)
    low, high = check.predicted.interval
    assert 0 < low < check.observed
    assert high is None


def test_a_spectrum_cut_short_gives_the_negative_binomial_of_the_whole(data):
    whole = lab.read_spectrum(data / "tables/shakespeare-spectrum.tsv")
    first_ten = lab.Spectrum(whole.counts[:10], whole.types[:10])
    assert negative_binomial(first_ten, 1).types == pytest.approx(11_490, rel=0.01)
    first_five = lab.predict_vocabulary(lab.Spectrum(whole.counts[:5], whole.types[:5]), theta=4)
    assert first_five.predicted.types == pytest.approx(euler_transform(whole, 4, terms=5).types)
    with pytest.raises(lab.LabError, match="--tokens"):
        lab.predict_vocabulary(whole, more=430)


def test_the_authorship_statistics_are_standard_normal_for_independent_draws():
    rng = np.random.default_rng(4)
    canon = zipf_words(rng, 100_000)
    author = {"same": dict(zip(canon.types, canon.counts.tolist(), strict=True))}
    fits = [lab.ascribe(zipf_words(rng, 400), author)[0] for _ in range(60)]
    scores = np.array([(fit.total_z, fit.new_z, fit.slope_z) for fit in fits])
    assert np.abs(scores.mean(axis=0)).max() < 0.5
    assert scores.std(axis=0) == pytest.approx(1, abs=0.35)
    assert sum(fit.p < 0.05 for fit in fits) <= 7
    assert lab.ascribe(zipf_words(rng, 400, exponent=0.6), author)[0].p < 1e-6


def test_a_text_inside_the_authors_file_is_noticed():
    canon = zipf_words(np.random.default_rng(9), 20_000)
    text = lab.words_of(lab.Corpus(" ".join(canon.types[number] for number in canon.sequence[:400])), 1)
    assert "seems to hold it" in lab.ascribe(text, {"author": canon})[0].reason


def test_a_passage_is_ascribed_to_its_novel(data):
    books = {
        name: lab.read_corpus(data / f"texts/{name}.txt").printed
        for name in ("hardy-book1", "austen-gutenberg")
    }
    authors = {name: lab.words_of(lab.Corpus(text[:500_000])) for name, text in books.items()}
    for name, text in books.items():
        best, _ = lab.ascribe(lab.words_of(lab.Corpus(text[600_000:602_500])), authors)
        assert best.author == name
        assert best.own_passages == 99
        assert best.own_worse > 5
