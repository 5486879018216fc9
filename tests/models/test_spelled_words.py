"""Words from the models of letters."""

from collections import Counter

import numpy as np
import pytest

import shannon_lab as lab
from shannon_lab.models.protocol import Ability
from shannon_lab.models.timeline import RECENT
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.models.word_scorer import TrueWords
from shannon_lab.text.folding import fold

ENGLISH = lab.alphabet_for("en")
TINY = lab.alphabet_for("en", "symbols:ab_")
STORY = 'The cat sat on the mat. "The cat," said a well-known rat, "isn\'t on the mat now, is the cat?" '


def plain_bits(model, context, text):
    return -np.log2(model.predict(context, text)[np.arange(len(text)), model.alphabet.encode(text)]).sum()


def babble(rng, words):
    return " ".join(rng.choice(["the", "cat", "sat", "on", "a", "mat", "banana", "aaaa", "then"], words))


@pytest.mark.parametrize("kind", ["mix", "ppm", "words", "primed", "ngram", "word-ngram"])
def test_cases_together_get_what_each_gets_alone(kind, tmp_path):
    rng = np.random.default_rng(1)
    if kind in ("mix", "ppm", "words"):
        model = lab.load_model(kind, ENGLISH)
    else:
        (tmp_path / "corpus.txt").write_text(babble(rng, 500))
        model = lab.train_model(lab.read_corpus(tmp_path / "corpus.txt"), kind.replace("primed", "mix"))
    long, other = babble(rng, 1500), babble(rng, 30)
    contexts = [long[:cut] for cut in (0, 1, 7, 40, 41, 300, RECENT + 9, 5100, 5400)]
    contexts += [other, other[:50] + "x", long[:5300] + other, " ", "z" * 140]
    cases = [(context, text) for context in contexts for text in ("the ", "banana banana a ", "aaaaaa")]
    cases = [cases[number] for number in rng.permutation(len(cases))]
    alone = np.concatenate([model.predict(*case) for case in cases])
    truth = ENGLISH.encode("".join(text for _, text in cases))
    assert model.predict_each(cases) == pytest.approx(alone, rel=1e-7)
    ends = np.cumsum([len(text) for _, text in cases]) - 1
    assert model.next_rows([(context, text[:-1]) for context, text in cases]) == pytest.approx(
        alone[ends], rel=1e-7
    )
    assert model.probabilities_each(cases) == pytest.approx(alone[np.arange(len(truth)), truth], rel=1e-7)


def test_a_word_costs_its_letters_and_its_space():
    mix, predictor = lab.load_model("mix", ENGLISH), WordPredictor("mix", ENGLISH)
    after_on, at_start = predictor.bits(
        ["The cat sat, on", ""], [["the", "Don't", ("a", "mat"), "42"], ["the"]]
    )
    expected = [plain_bits(mix, "the cat sat on ", text) for text in ("the ", "dont ", "a mat ")]
    assert after_on == pytest.approx([*expected, np.inf], abs=0.002)
    assert at_start == pytest.approx([plain_bits(mix, " ", "the ")], abs=0.001)
    assert [len(bits) for bits in predictor.bits(["a", "b"], [[], ["c"]])] == [0, 1]


def test_true_words_are_scored_in_any_order():
    mix, words = lab.load_model("mix", ENGLISH), fold(STORY, ENGLISH).words
    positions = [*range(len(words)), 5, 1, 10]
    expected = [plain_bits(mix, words.joined(0, at) or " ", words.units[at] + " ") for at in positions]
    assert WordPredictor("mix", ENGLISH).true_bits([TrueWords(words, positions)])[0] == pytest.approx(
        expected
    )


@pytest.mark.parametrize("words", [1, 2])
def test_no_phrase_is_likelier_than_it_is_drawn(words, monkeypatch):
    monkeypatch.setattr("shannon_lab.models.spelled_words.HYPHEN", 0.2)
    predictor, context, count = WordPredictor("ppm", TINY), "a ab, a b a-b a ab", 8000
    [drawn] = predictor.draws([context], count, seed=1, words=words)
    assert {len(phrase) for phrase in drawn} == {words}
    phrases, times = zip(*Counter(drawn).most_common(), strict=True)
    chances = 2 ** -predictor.bits([context], [phrases])[0]
    assert chances.sum() <= 1
    assert any(" " in word for phrase in phrases[:20] for word in phrase)
    assert (chances * count <= np.array(times) + 4 * np.sqrt(chances * count)).all()
    assert chances[:5] == pytest.approx(np.array(times[:5]) / count, rel=0.3)


def test_a_context_with_its_own_seed_draws_the_same_in_any_company():
    predictor = WordPredictor("mix", ENGLISH)
    together = predictor.draws(["She went", STORY, "She went"], 5, seed=[1, 2, 3], words=2)
    assert predictor.draws([STORY], 5, seed=[2], words=2) == [together[1]]
    assert together[0] != together[2]


def test_without_word_breaks_only_true_words_are_scored():
    predictor = WordPredictor("ppm", lab.alphabet_for("zh", text="我们喝茶"))
    assert predictor.can(Ability.TRUE_WORDS)
    with pytest.raises(lab.LabError, match=r"cannot draw words .* no space marks the end"):
        predictor.draws(["我们"], 1, seed=1)
