"""Files of format 1, written by `model train` from starter passages. Every version must score with them alike.

Never make them again. If a change moves these scores, users' files would move too: raise `files.FORMAT`,
and keep reading format 1 as it was.
"""

import json
from pathlib import Path

import pytest

from shannon_lab import read_model

FOLDER = Path(__file__).parents[1] / "fixtures" / "models-format-1"
SCORES = json.loads((FOLDER / "scores.json").read_text("utf-8"))


@pytest.mark.parametrize("kind", ["ngram", "word-ngram", "ppm", "dmc", "mix"])
def test_a_file_of_format_1_gives_the_scores_that_it_first_gave(cli, tmp_path, kind):
    path, first = FOLDER / f"{kind}.model", SCORES[kind]
    (tmp_path / "text.txt").write_text(first["text"], "utf-8")
    found = cli.json("model", "score", path, "text.txt", *first["options"])
    assert read_model(path).kind == kind
    for field in ("bits", "symbols", "overlap"):
        assert found[field] == pytest.approx(first[field], rel=1e-9)
