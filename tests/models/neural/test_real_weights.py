import numpy as np
import pytest

from shannon_lab.models.registry import load_model
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.folding import fold, fold_text
from tests.models.neural.tiny import SMOL, Even
from tests.models.revision import assert_predicts_as_pinned


def bits(model, context, text):
    return -np.log2(model.probabilities(context, text))


@pytest.fixture(scope="module")
def english():
    return load_model(f"hf:{SMOL}", alphabet_for())


def test_contact_takes_at_most_the_target(english, data):
    shown, target = ((data / "texts" / f"contact-{part}.txt").read_text() for part in ("context", "target"))
    text = fold(shown + target, english.alphabet).text[-220:]
    assert 0.95 < bits(english, shown, text).mean() <= 1.03


def test_it_predicts_what_its_cached_revision_did():
    assert_predicts_as_pinned(f"hf:{SMOL}", {2: 1.0059}, tolerance=1e-3)


def test_rows_are_distributions_that_ignore_unseen_text(english):
    seen = "t was late and the "
    rows = english.predict("She locked the door. I", seen + "street was empty")
    other = english.predict("She locked the door. I", seen + "qzx jj")
    assert (other > 0).all()
    np.testing.assert_allclose(other.sum(axis=1), 1)
    np.testing.assert_allclose(other[: len(seen) + 1], rows[: len(seen) + 1], rtol=1e-3)


def test_it_finds_its_way_again_after_nonsense(english):
    assert bits(english, "", "qzxjq kvvw the united states of america")[-17:].mean() < 0.3


def test_it_reads_the_print_of_an_unfinished_word(english):
    index = english.alphabet.index
    assert (
        english.predict("We flew to the US", "a")[0, index["a"]]
        > 5 * english.predict("We flew to the us", "a")[0, index["a"]]
    )


def test_a_long_text_reports_progress_and_carries_its_caveat(english):
    counted = []

    def track(items, _description):
        for item in items:
            counted.append(item)
            yield item

    given = english.probabilities("", "of the", track)
    assert len(counted) == len(given) == 6
    assert "training data" in english.caveats("of the")[0]


@pytest.mark.parametrize(
    ("language", "choice", "context", "text"),
    [
        ("en", "en26", "The United States of", "America"),
        ("en", "ascii", "Call 555-0134 today. Again, that is 555", "-0134"),
        ("ru", None, "Москва, Москва, Москва, Мо", "сква"),
        ("zh", "derived", "曹操曰，曹操曰，曹操曰，曹", "操曰"),
    ],
)
def test_other_alphabets_are_predicted_by_the_network(smol, language, choice, context, text):
    from shannon_lab.models.neural.model import NeuralModel

    alphabet = alphabet_for(language, choice, text="".join(map(chr, range(0x6400, 0x6800))))
    assert bits(NeuralModel(smol, Even(alphabet)), context, fold_text(text, alphabet)).mean() < 1
