"""The report on awkward data: each game, ruin, exclusions, too little data, other scripts and hostile names."""

import base64
import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from shannon_lab import (
    Database,
    Trial,
    alphabet_for,
    analyze,
    fold,
    import_log,
    methods_paragraph,
    write_report,
)
from shannon_lab.analysis.findings import PassageDifficulty
from shannon_lab.analysis.published import SHANNON_LOWER, SHANNON_UPPER, TABLE_8, TABLE_8_COLUMNS
from shannon_lab.report.figures import condition_drawings
from shannon_lab.report.latex import tex
from shannon_lab.report.passages import coloured_passages
from shannon_lab.text.spreadsheets import write_table
from tests.support.logs import import_rows, trial_rows
from tests.web.conftest import chromium

HOSTILE = '=$\\frac{ [sic] [/ <b>x</b> --> " \x1b[31m_%&#'
RUSSIAN = "мороз и солнце день чудесный ещё ты дремлешь друг прелестный пора красавица проснись"
COLUMNS = (
    "study",
    "subject",
    "passage",
    "position",
    "game",
    "symbol",
    "stake",
    "rank",
    "shares",
    "exclusion_reason",
)


@pytest.fixture(scope="module")
def browser():
    yield from chromium()


def logged():
    for position in range(60):
        for number, subject in enumerate(("Оля", "Иван", "Пётр", HOSTILE)):
            yield "стихи", subject, "ru", position, "guess", "", "", 1 + position * (number + 1) % 5, "", ""
        yield "стихи", "had the text", "ru", position, "guess", "", "", 1, "", ""
    yield "стихи", "asleep", "ru", 0, "guess", "", "", 9, "", "<i>slept</i>"
    for position, symbol in enumerate("话说天下"):
        yield HOSTILE, "甲", HOSTILE, position, "gamble", symbol, 0.5, "", "", ""
        yield HOSTILE, "乙", HOSTILE, position, "gamble", symbol, 0 if position == 2 else 0.25, "", "", ""
    yield "one symbol", "ann", "en", 0, "once", "x", "", "", "", ""
    yield "nobody left", "bo", "en", 0, "spread", "", "", "", '{"t": 0.5}', "late"


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    passages = [("ru", "ru", RUSSIAN), (HOSTILE, "zh", "话说天下大势，分久必合"), ("en", "en", "The end.")]
    write_table(folder / "passages.csv", ("passage", "language", "text"), passages)
    write_table(folder / "log.csv", COLUMNS, logged())
    with Database(folder / "lab.db") as db:
        import_log(db, folder / "log.csv", folder / "passages.csv")
        return analyze(db, models=[])


@pytest.fixture(scope="module")
def report(analysis, tmp_path_factory):
    [path] = write_report(analysis, tmp_path_factory.mktemp("report") / "new" / "report.html")
    return path


def download(report, name):
    encoded = re.search(f'download="{name}" href="data:[^,]*,([^"]*)"', report.read_text("utf-8"))[1]
    return base64.b64decode(encoded).decode("utf-8-sig")


def test_in_a_browser(browser, analysis, report):
    page, requests = browser.new_page(viewport={"width": 400, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    poem, hostile, once, nobody = (page.locator(f"#condition-{number}") for number in range(1, 5))

    assert requests == [report.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    ids = page.eval_on_selector_all("[id]", "all => all.map(one => one.id)")
    assert len(ids) == len(set(ids))

    committee = analysis.conditions[0].estimates["committee"]
    assert f"{committee.bits:.2f} bits per symbol" in poem.locator(".card.first").inner_text()
    assert f"{committee.low:.2f} to {committee.high:.2f}" in poem.locator("tr.headline").inner_text()
    assert "".join(poem.locator(".passage span").all_text_contents()) == RUSSIAN[:60]
    assert "implausibly good" in poem.locator("tr", has_text="had the text").first.inner_text()
    assert "Excluded: <i>slept</i>" in poem.inner_text()
    assert "With the flagged" in poem.inner_text()

    assert HOSTILE.replace("\x1b", "␛") in hostile.locator("h2").inner_text()
    assert page.locator("i, b:text-is('x'), script").count() == 0
    assert "the capital was lost" in hostile.inner_text()
    assert "A cross marks ruin" in hostile.inner_text()
    assert "Too little data" in once.inner_text()
    assert "No figure" in nobody.inner_text()
    assert not re.search(r"\b(None|nan)\b", page.locator("main").text_content())


def test_each_game_gets_its_figures(analysis):
    assert [[drawing.name for drawing in condition_drawings(c)] for c in analysis.conditions] == [
        ["estimates", "scores", "guesses", "context", "capital"],
        ["estimates", "capital", "calibration"],
        ["estimates", "guesses", "context"],
        [],
    ]


def test_the_capital_drawn_ends_at_the_estimate(analysis):
    gambling = analysis.conditions[1]
    [figure] = [drawing.figure() for drawing in condition_drawings(gambling) if drawing.name == "capital"]
    steady, ruined, *_, committee = (line.get_ydata() for line in figure.axes[1].lines)
    assert (list(steady), list(ruined)) == (pytest.approx([1] * 4), pytest.approx([2] * 2))
    assert committee[-1] == pytest.approx(gambling.estimates["committee"].bits)


def test_the_csv_holds_every_estimate_in_full(analysis, report):
    rows = list(csv.DictReader(io.StringIO(download(report, "estimates.csv"))))
    for number, c in enumerate(analysis.conditions, 1):
        written = {r["estimate"]: r["bits"] for r in rows if r["condition"] == str(number)}
        assert written == {name: "" if e.bits is None else repr(e.bits) for name, e in c.estimates.items()}
    assert f"'{HOSTILE}" in {row["study"] for row in rows}


def test_latex_escapes_names(report):
    assert tex("[a_b] 5% & $x^\\{#}\n") == (r"{[}a\_b] 5\% \& \$x\textasciicircum{}\textbackslash{}\{\#\} ")
    table = download(report, "estimates.tex")
    assert tex(HOSTILE) in table
    assert "XeLaTeX" in table
    assert table.count(r"\begin{tabular}") == 4


def test_the_methods_paragraph_has_this_studys_numbers(analysis):
    poem, _, once, nobody = map(methods_paragraph, analysis.conditions)
    assert "6 subjects predicted text from 1 passage in Russian" in poem
    assert "We left out 1 session of 1 subject as implausibly good" in poem
    assert "We excluded 1 session of 1 subject (<i>slept</i>: 1)" in poem
    assert f"was {analysis.conditions[0].estimates['committee'].bits:.2f} bits per symbol (95% CI" in poem
    assert f"numpy {np.__version__}" in poem
    assert "Fano" in once
    assert "committee" not in once
    assert "No estimate could be made" in nobody


def test_a_long_text_is_cut_and_says_so():
    played = np.arange(500, 10_500)
    passage = PassageDifficulty(
        "long", fold("ab" * 10_000, alphabet_for("en")), played, played % 8.0, np.ones_like(played)
    )
    [coloured], unshown = coloured_passages([passage, passage], "Subjects")
    assert [piece.classes for piece in coloured.pieces[5:13]] == [f"d{level}" for level in "01223344"]
    assert sum(bool(piece.classes) for piece in coloured.pieces) + unshown == 20_000


def test_table_8_is_whole():
    rows = [row for block in TABLE_8.values() for row in block]
    assert len(rows) == 23
    assert {len(row.cells) for row in rows} == {len(TABLE_8_COLUMNS)}
    assert (SHANNON_LOWER[-1], SHANNON_UPPER[-1]) == (0.6, 1.3)


def test_the_command_saves_figures_and_tables(cli):
    cli("simulate", "--game", "spread", "--symbols", 10, "--subjects", 1, "--seed", 1, "--model", "words")
    said = cli("report", "-o", "out.html", "--figures", "figures", "--model", "words")
    assert "Wrote out.html" in said
    assert "14 files of figures and tables to figures" in said
    assert Path("figures/1-calibration.pdf").read_bytes().startswith(b"%PDF")
    assert Path("figures/1-capital.png").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse("figures/1-estimates.svg").getroot().tag.endswith("svg")
    assert all("Simulated subjects" in file.read_text("utf-8") for file in Path("figures").glob("*.svg"))
    assert "simulated" in Path("figures/estimates.tex").read_text("utf-8")
    assert sorted(path.name for path in Path().iterdir()) == ["figures", "out.html", "sessions"]


def test_refusals_write_nothing(cli, db):
    before = db.path.read_bytes()
    assert "ends in .html" in cli.refusal("report", "-o", db.path, "--db", db.path)
    assert "need a folder" in cli.refusal("report", "--figures", db.path, "--db", db.path)
    assert "no responses" in cli.refusal("report", "--db", db.path, "--model", "none")
    assert "no database" in cli.refusal("report")
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    """Too many pupils and passages to show unfolded."""
    folder = tmp_path_factory.mktemp("class")
    rows, texts = trial_rows(Trial("gamble", 42, 7, 12, passages_each=2), 0)
    with Database(folder / "lab.db") as db:
        import_rows(db, [row | {"form": int(row["subject"][4:]) % 2} for row in rows], texts)
        analysis = analyze(db, models="ppm", by="form")
    return analysis.conditions[0], write_report(analysis, folder / "report.html")[0]


def test_on_a_phone(browser, classroom):
    c, report = classroom
    page = browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    page.goto(report.as_uri())
    for summary in page.locator("summary").all():
        summary.tap()
    edges = page.eval_on_selector_all("td, th", "all => all.map(one => one.getBoundingClientRect().right)")
    assert max(edges) <= 390
    assert page.eval_on_selector_all(
        "td, th", "all => all.every(one => one.scrollWidth <= one.clientWidth + 1)"
    )
    scales = "all => all.map(one => one.getBoundingClientRect().width / one.viewBox.baseVal.width)"
    assert 8 * min(page.eval_on_selector_all("svg:visible", scales)) >= 11  # The smallest text has 8 points.

    best = c.model_comparisons["ppm"].people_better[0]
    figures = f"at {best.position}: committee {best.people_bits:.1f} bits, model {best.model_bits:.1f}"
    symbol = page.locator(f'.passage:has(bdi:text-is("{best.passage}")) .ahead[title*="{figures}"]')
    symbol.tap()
    assert figures in symbol.evaluate("one => getComputedStyle(one, '::after').content")


def test_in_print(browser, classroom):
    c, report = classroom
    page = browser.new_page(viewport={"width": 658, "height": 900})  # A4, within the margins.
    page.goto(report.as_uri())
    last = page.locator("tr:has(td:text-is('sim-42'))")
    assert not last.is_visible()
    page.emulate_media(media="print")
    assert f"{c.by_subject[-1].adjusted.bits:.2f}" in last.inner_text()
    assert last.is_visible()
    assert page.locator(".passage:visible").count() == 7
    assert page.evaluate("document.documentElement.scrollWidth") <= 658
