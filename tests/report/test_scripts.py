"""The scripts in analysis/ that reproduce Shannon's figures and simulate Cover and King's study."""

import re
import runpy

import numpy as np

from tests.support.commands import ROOT


def script(name):
    return runpy.run_path(str(ROOT / "analysis" / name))["main"]


def test_shannons_passage_and_table(data, capsys):
    script("shannon_1951.py")(data)
    printed = capsys.readouterr().out
    assert "102 symbols" in printed
    assert "0.7234 to 1.4223" in printed
    assert re.search(r"100  0.6481 to 1.2422 +0.6 to 1.3", printed)
    table = np.loadtxt(data / "tables" / "shannon-1951-guess-counts.csv", delimiter=",", skiprows=1)
    for n in (1, 2):
        guess, q = table[:, 0], table[:, n] / table[:, n].sum()
        lower, upper = (
            (guess * -np.diff(q, append=0) * np.log2(guess)).sum(),
            -(q[q > 0] * np.log2(q[q > 0])).sum(),
        )
        assert f" {n}  {lower:.4f} to {upper:.4f}" in printed


def test_the_simulated_cover_king_study(tmp_path, capsys):
    script("cover_king_simulated.py")(tmp_path / "report.html")
    printed = capsys.readouterr().out
    assert printed.startswith("SIMULATED: 12 gamblers on 75 symbols")
    best, mean, ceiling = map(float, re.search(r": (\S+) <= (\S+) <= (\S+)", printed).groups())
    assert best <= mean <= ceiling
    assert f"gives the average capital: {mean:.4f}" in printed
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "These data are simulated" in page
    assert "Simulated subjects against models" in page
    assert "People alone" not in page
