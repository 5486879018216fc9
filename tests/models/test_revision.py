import pytest

from shannon_lab import Corpus, save_model, train_model
from tests.models.revision import FERRY, assert_predicts_as_pinned


@pytest.mark.parametrize(
    ("name", "bits"), [("mix", 1.884758), ("words", 1.938695), ("ppm", 2.985312), ("dmc", 3.156914)]
)
def test_a_built_in_model_predicts_what_its_cached_revision_did(name, bits):
    assert_predicts_as_pinned(name, {2: bits})


@pytest.mark.parametrize(("kind", "bits"), [("ngram", 3.030230), ("word-ngram", 2.895363)])
def test_a_trained_model_predicts_what_its_cached_revision_did(tmp_path, kind, bits):
    save_model(train_model(Corpus(FERRY.text[1000:]), kind), tmp_path / "model")
    assert_predicts_as_pinned(str(tmp_path / "model"), {2: bits})
