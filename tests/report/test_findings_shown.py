"""What is said around the numbers: cautions, methods, pilots and contexts, at a prompt, in files and in a notebook."""

import csv
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import shannon_lab as lab
from shannon_lab.cli.output import console
from shannon_lab.report.estimates import tidy_table
from shannon_lab.report.figures import drawings
from shannon_lab.report.papers import paper_tables
from shannon_lab.report.table import number, span
from tests.support.labs import study, take_part
from tests.support.logs import TEXT, column, import_rows, only_condition, trial_rows

AIDS = """
name = "aids"
[conditions.tables]
[conditions.none]
aids = false
[[blocks]]
passages = ["ferry"]
symbols = 25
conditions = ["tables", "none"]
between_subjects = true
practice = ["soup"]
limits.guesses_per_symbol = 3
"""
CHEATED = """
[[questions]]
key = "q3"
prompt = "Did you look?"
choices = ["No", "Yes"]
[exclusions]
answers.q3 = ["Yes"]
"""
BONUS = "[bonus]\nper_bit = 0.02\ncap = 3\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def windows(db, sizes, bits):
    rng = np.random.default_rng(1)
    rows = [
        row
        for place, size in enumerate(sizes)
        for who in "ab"
        for row in column(
            "probability", 2 ** -(bits(size) + rng.uniform(0, 0.2, 40)), f"{who}{size}", 250 + 40 * place,
            context=f"window:{size} folded",
        )
    ]  # fmt: skip
    import_rows(db, rows, {"p": TEXT[:500]})


def test_a_caution_goes_wherever_the_figure_goes(db):
    import_rows(
        db, column("rank", [1] * 3, study="few") + column("rank", [1, 1, 2, 3] * 15, "b", study="fine")
    )
    analysis = lab.analyze(db, models=[])
    few, fine = analysis.conditions
    columns, rows = tidy_table(analysis).parts()
    tidy = [dict(zip((column.heading for column in columns), row.cells, strict=True)) for row in rows]
    assert [row["study"] for row in tidy if row["quotable"]] == ["fine"]
    assert {row["caution"] for row in tidy if row["study"] == "few"} == {few.caution}
    first, second = paper_tables(analysis).split(r"\begin{table}")[1:3]
    assert [(few.caution in table, "textbf" in table) for table in (first, second)] == [
        (True, False),
        (False, True),
    ]
    assert re.search(r"\[1\] few .* no\n\[2\] fine .* yes\n\n\[1\]: Too little data", repr(analysis))
    figures = lab.draw_figures(analysis)
    assert [figures[f"{n}-estimates"].get_supxlabel() for n in (1, 2)] == ["Not for quoting", ""]
    assert few.caution in lab.methods_paragraph(few)
    assert not fine.caution


def test_the_methods_paragraph_tells_the_design(db):
    Path("aids.toml").write_text(AIDS)
    lab.simulate(db, lab.load_study(db, "aids.toml"), subjects=4, seed=1, model="ppm")
    analysis = lab.analyze(db, models=[])
    said = {c.label: lab.methods_paragraph(c) for c in analysis.conditions}
    assert "Letter tables and a dictionary were on offer." in said["tables"]
    assert "No aids were offered." in said["none"]
    for paragraph in said.values():
        for part in (
            "between subjects",
            "After 3 wrong guesses at a symbol",
            "They practised",
            "a difference of",
        ):
            assert part in paragraph
        assert "left it unsolved" not in paragraph


def test_those_left_out_are_counted_named_and_marked(db, cli):
    design = study(db, CHEATED + BONUS)
    for name, answer in (("ann", "No"), ("bo", "Yes"), ("cy", "No")):
        take_part(db, design, name, answers={"questions-after": {"q3": answer}})
    paragraph = lab.methods_paragraph(only_condition(db))
    for part in (
        "answered “Yes” to “Did you look?”",
        "That left 2 subjects and 8 symbols",
        "0.02 GBP for each doubling",
    ):
        assert part in paragraph
    printed = cli("analyze", "--all-subjects", "--model", "none", "--db", db.path)
    assert "q3" not in paragraph + printed
    assert "2 of 3 subjects" in printed
    assert "bo (excluded)" in printed
    kept = cli("analyze", "--all-subjects", "--keep-excluded", "--model", "none", "--db", db.path)
    assert "(--keep-excluded): 1 session" in kept
    assert "bo (excluded, but" in kept
    assert "keeps 1 session that had been excluded" in lab.methods_paragraph(
        only_condition(db, keep_excluded=True)
    )


def test_a_pilot_makes_no_empty_conditions(db):
    design = study(db)
    take_part(db, design, lab.Entrant("me", pilot=True))
    assert "Every session is excluded" in repr(lab.analyze(db, models=[]))
    take_part(db, design, "ann")
    analysis = lab.analyze(db, models=[])
    assert [c.label for c in analysis.conditions] == [""]
    assert "1 pilot session" in repr(analysis)
    assert len(lab.analyze(db, models=[], keep_excluded=True).conditions) == 2


def test_lengths_of_context_come_in_order_with_the_curve_first(db):
    windows(db, (32, 1, 200, 4, 0, 10), lambda size: 1.5 + 2.5 * (size + 1) ** -0.5)
    analysis = lab.analyze(db, models="words")
    assert [c.design.longest_context for c in analysis.conditions] == [0, 1, 4, 10, 32, 200]
    assert [(pair.first, pair.second) for pair in analysis.comparisons] == [(n, n + 1) for n in range(5)]
    curve = analysis.across_contexts[0].curve
    assert [part.model.bits for part in curve.bins] == pytest.approx(
        [c.models["words"].bits for c in analysis.conditions]
    )
    printed = repr(analysis)
    assert printed.index("Extrapolated") < printed.index("[1] window of 0")
    assert len(printed.splitlines()) < 45
    assert "edge of its range" not in printed
    names = list(drawings(analysis))
    assert names[:2] == ["contexts-1", "overview"]


def test_a_fit_at_its_bound_says_so(db):
    windows(db, (1, 4, 16, 64), lambda size: 2 + size / 100)
    assert "edge of its range" in " ".join(repr(lab.analyze(db, models=[])).split())


def test_one_length_of_context_is_one_point(db):
    windows(db, [200], lambda _: 2)
    [axes] = drawings(lab.analyze(db, models=[]))["1-context"].figure().axes
    assert axes.lines[0].get_xdata() == pytest.approx([201])
    assert (
        dict(zip(axes.get_xticks(), (tick.get_text() for tick in axes.get_xticklabels()), strict=True))[201]
        == "200"
    )


def test_the_overview_plots_the_estimator_of_the_differences(db):
    rows, texts = trial_rows(lab.Trial("rank", 3, 5, 20), 0)
    import_rows(db, [row | {"condition": row["subject"] == "sim-1"} for row in rows], texts)
    analysis = lab.analyze(db, models=[])
    assert len({c.headline for c in analysis.conditions}) == 2
    [axes] = drawings(analysis)["overview"].figure().axes
    assert axes.get_xlabel() == "Upper bound, bits per symbol"
    assert [line.get_xdata()[0] for line in axes.lines[1::2]] == [
        c.estimates["upper"].bits for c in analysis.conditions
    ]


def test_no_share_above_100_percent_and_no_negative_zero(db):
    import_rows(db, column("rank", [1] * 60 + [2]))
    [axes] = drawings(lab.analyze(db, models=[]))["1-guesses"].figure().axes
    assert max(axes.get_yticks()) == 1
    assert (number(-0.001), span(-0.001, 0.2, "+.2f"), number(-0.01)) == ("0.00", "0.00 to +0.20", "-0.01")


def test_a_usual_study_fits_one_screen(db, cli, monkeypatch):
    monkeypatch.setattr(console, "width", 80)
    import_rows(db, *trial_rows(lab.Trial("gamble", 6, 5, 15), 0))
    printed = cli("--db", db.path, "analyze", "--model", "ppm")
    assert sum(1 + len(line.rstrip()) // 81 for line in printed.splitlines()) <= 24
    assert re.search(
        r"The committee of 6 subjects adds \d\.\d\d bits a symbol \(95% CI .*\) to “ppm”", printed
    )
    assert "λ" not in printed
    assert "λ" in cli("analyze", "--details", "--model", "none", "--db", db.path)


def test_in_a_notebook(db):
    import_rows(db, column("rank", [1, 2, 1] * 20, study="<b>x", language="ar"), {"p": "السلام عليكم " * 9})
    analysis = lab.analyze(str(db.path), models="none")
    for result in (analysis, analysis.conditions[0]):
        assert len(repr(result)) < 1500
        assert "<table" in result._repr_html_()
        assert "&lt;b&gt;x" in result._repr_html_()
        assert "Arabic" in repr(result)
    assert lab.draw_figures(analysis)["1-guesses"]._repr_png_()[0].startswith(b"\x89PNG")
    with pytest.raises(lab.LabError, match="no database at typo"):
        lab.analyze("typo.db")
    assert not Path("typo.db").exists()


def test_a_notebook_shows_only_the_start_of_a_book():
    shown = []
    lab.Passage("long", "word " * 10_000)._repr_pretty_(SimpleNamespace(text=shown.append), False)
    assert shown[0].startswith("Passage(name='long', text='word word")
    assert len(shown[0]) < 200


def test_old_figures_go_and_other_files_stay(db):
    import_rows(db, column("rank", [1, 2], year="ninth"))
    Path("figures").mkdir()
    for name in ("7-capital.pdf", "overview.svg", "1-mine.svg", "notes.txt"):
        Path("figures", name).write_text("old")
    _, *written = lab.write_report(lab.analyze(db, models=[], by="year"), "r.html", figures="figures")
    assert {path.name for path in set(Path("figures").iterdir()) - set(written)} == {
        "1-mine.svg",
        "notes.txt",
    }
    with Path("figures/groups.csv").open(encoding="utf-8-sig") as file:
        assert {(row["key"], row["value"]) for row in csv.DictReader(file)} == {("year", "ninth")}


def test_options_may_come_before_the_command(db, cli):
    import_rows(db, column("rank", [1, 2]))
    assert cli("--db", db.path, "passages", "list") == cli("passages", "list", "--db", db.path)
    assert "no database at b.db" in cli.refusal("--db", db.path, "analyze", "--db", "b.db")
    assert "takes no --subject" in cli.refusal("--subject", "ann", "analyze")
