"""Cached predictions are trusted until `cache.REVISION` changes, so the predictions of each revision are pinned."""

import numpy as np
import pytest

from shannon_lab.analysis.predictions import Predictor
from shannon_lab.games.guess import Guess
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.models.cache import REVISION
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.passages import starter_passages

FERRY = starter_passages()["ferry"]


def mean_bits(name):
    task = Task(Rules(Guess(), alphabet_for()), FERRY, (Span(200, 240),))
    return -np.log2(Predictor(name).task_scores(task, np.arange(200, 240))["probability"]).mean()


def assert_predicts_as_pinned(name, bits_by_revision, tolerance=1e-6):
    remedy = "If the change is meant, raise REVISION in models/cache.py and pin the new figure under it."
    assert mean_bits(name) == pytest.approx(bits_by_revision[REVISION], abs=tolerance), remedy
