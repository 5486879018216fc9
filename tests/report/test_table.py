"""One table through each renderer."""

import csv
import re

from shannon_lab.cli.output import show
from shannon_lab.report.latex import latex
from shannon_lab.report.table import BITS, Name, Row, Table

TABLE = Table(
    ("Model", ("Bits", BITS), ("Symbols", ","), "Blank"),
    [Row((Name("a-1", "in/a-1"), -1.23456, 1200, ""), "50%", strong=True), Row(("=[b]", None, 3, ""), "50%")],
    ["Once.", "", "Once."],
)


def test_in_a_terminal(capsys):
    show([Table(("Empty",), [], ["Unseen."]), TABLE])
    heading, _, *lines = (line.split() for line in capsys.readouterr().out.splitlines())
    assert heading == ["Model", "Bits", "Symbols"]
    assert lines == [["50%"], ["a-1", "-1.235", "1,200"], ["=[b]", "–", "3"], [], ["Once."]]


def test_as_latex():
    lines = latex({"own": [("A & B", TABLE)]}).splitlines()
    assert lines[3:6] == [r"\caption{A \& B}", r"\label{tab:own-1}\smallskip", r"\begin{tabular}{lrr}"]
    assert lines[9:12] == [
        r"\multicolumn{3}{l}{\emph{50\%}} \\",
        r"\quad \textbf{in/a-1} & \textbf{$-$1.23} & \textbf{1,200} \\",
        r"\quad ={[}b] & -- & 3 \\",
    ]


def test_as_csv(tmp_path):
    TABLE.write_csv(tmp_path / "t.csv")
    _, *rows = csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert rows == [["in/a-1", "-1.23456", "1200", ""], ["'=[b]", "", "3", ""]]


def test_simulated_subjects_are_never_called_people(cli, db):
    cli("simulate", "--symbols", 10, "--subjects", 2, "--seed", 1, "--model", "words", "--db", db.path)
    printed = cli("analyze", "--model", "words", "--db", db.path)
    assert not re.search("people", printed, re.IGNORECASE)
