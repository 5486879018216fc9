import re

import pytest

from shannon_lab import Trial
from shannon_lab.cli.output import console
from tests.support.logs import column, import_rows, trial_rows

CONTRACT = {"study", "game", "language", "subjects", "symbols", "unsolved", "flagged", "estimates", "models"}


@pytest.mark.parametrize("game", ["guess", "rank", "once", "gamble"])
@pytest.mark.parametrize("size", [(1, 1, 1), (2, 1, 2), (1, 5, 3), (4, 5, 15)])
def test_any_log_gives_strict_json_and_a_table(db, cli, game, size):
    import_rows(db, *trial_rows(Trial(game, *size, impatient=0.5), 0))
    [found] = cli.json("analyze", "--model", "words", "--db", db.path)["conditions"]
    assert found.keys() >= CONTRACT
    assert found["symbols"] == size[0] * size[1] * size[2]
    for estimate in (*found["estimates"].values(), *found["models"].values()):
        assert (
            estimate["low"] <= estimate["bits"] <= estimate["high"]
            if estimate["low"] is not None
            else estimate["reason"]
        )
    headline = found["estimates"][found["headline"]]["bits"]
    assert f"The entropy is at most {headline:.2f}" in cli("analyze", "--model", "words", "--db", db.path)


@pytest.mark.parametrize("game", ["guess", "gamble"])
def test_the_table_leads_with_one_figure_and_fits_80_columns(db, cli, monkeypatch, game):
    monkeypatch.setattr(console, "width", 80)
    import_rows(db, *trial_rows(Trial(game, 4, 5, 15), 0))
    printed = cli("analyze", "--model", "words", "--db", db.path)
    order = ["Quote this figure: committee", "People alone", " committee ", "People and model", " assisted "]
    assert re.search(".*".join(order), printed, re.DOTALL)
    table = printed.split("─\n")[1].split("\n\n")[0]
    assert not re.search(r"^ {2}", table, re.MULTILINE), "a meaning ran over its line"


def test_quick_gives_the_same_bounds_without_a_model(db, cli):
    import_rows(db, *trial_rows(Trial("guess", 4, 5, 15), 0))
    [quick] = cli.json("analyze", "--quick", "--db", db.path)["conditions"]
    [full] = cli.json("analyze", "--model", "none", "--db", db.path)["conditions"]
    assert quick["models"] == full["models"] == {}
    assert quick["estimates"]["upper"] == full["estimates"]["upper"]
    assert quick["estimates"]["committee"]["bits"] is None is not full["estimates"]["committee"]["bits"]


def test_names_are_printed_as_text(db, cli):
    import_rows(
        db,
        column("rank", [1, 2], "[/b]\x1b[31m", study="[red]") + column("rank", [1, 2], "007", study="[red]"),
    )
    printed = cli("analyze", "--quick", "--all-subjects", "--db", db.path)
    assert "\x1b" not in printed
    assert all(text in printed for text in ("[/b]", "[red]", "007"))


@pytest.mark.parametrize(
    ("ranks", "caution"),
    [([1], "Too little data to quote"), ([1] * 60, "or the subjects had it"), ([2] * 60, "hides it")],
)
def test_a_figure_of_zero_is_not_offered_for_quoting(db, cli, tmp_path, ranks, caution):
    import_rows(db, column("rank", ranks))
    printed = cli("analyze", "--model", "none", "--db", db.path)
    cli("report", "-o", tmp_path / "r.html", "--model", "none", "--keep-excluded", "--db", db.path)
    for text in (printed, (tmp_path / "r.html").read_text("utf-8")):
        assert caution in text
        assert "quote this" not in text.lower()


def test_one_rank_throughout_still_leaves_an_interval(db, cli):
    import_rows(db, column("rank", [2] * 60))
    [condition] = cli.json("analyze", "--model", "none", "--db", db.path)["conditions"]
    assert condition["estimates"]["upper"]["high"] == pytest.approx(0.605, abs=0.005)
