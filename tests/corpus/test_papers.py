"""The two reproduction scripts, run as a user runs them, and every value that they print."""

import re
import runpy
import sys

import pytest

from tests.support.commands import ROOT

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
WITTEN_BELL = """
Letters, raw, order 0 = 4.417; Letters, raw, order 1 = 3.544; Letters, raw, order 2 = 2.914
Letters, raw, order 3 = 2.340; Letters, raw, order 5 = 1.625; Letters, raw, order 11 = 0.3625
Characters in the corpus = 5952299
Words, definition 1: types = 94985; Words, definition 1: bits = 11.416
Words, definition 6: types = 41433; Words, definition 6: bits = 10.462
Words, order 1 = 6.098; Words, order 2 = 2.023
Zipf: mu = 0.082696; Zipf: entropy, by the paper's formula = 11.506; Zipf: entropy, summed = 11.497
Miller's monkeys: b = 0.1142; Miller's monkeys: c = 0.5400; Miller's monkeys: B = 1.0609
Miller's first plateau, % (p = 1/4.5) = 0.855; Miller's second plateau, % = 0.026
Letters: observed, with the space = 4.11; Letters: broken stick, N = 26 = 4.148; Letters: Zipf, N = 26 = 3.93
Digrams: observed, with the space = 7.48; Digrams: broken stick, N = 645 = 8.73; Digrams: Zipf, N = 645 = 7.09
Trigrams: observed, with the space = 10.29; Trigrams: broken stick, N = 7,895 = 12.34
Trigrams: Zipf, N = 19,683 = 10.12
Carroll: % of types seen in 10^6 = 14.9; Carroll: % of types seen in 10^8 = 60.8
Good-Toulmin, Brown = 12267; Good-Toulmin, Shakespeare = 11486; Good-Toulmin, Shakespeare: s.d. = 177.6
Hardy: tokens = 140767; Hardy: types = 11746; Hardy's second half: predicted = 3475
Hardy's second half: s.d. = 91.5; Hardy's second half: seen = 3379
The poem: new = 6.987; The poem: seen once = 4.220; The poem: seen twice = 3.340
Euler transform, theta = 1 = 11441; Euler transform, theta = 1: s.d. = 147
Euler transform, theta = 10 = 43765; Euler transform, theta = 10: s.d. = 3990
Negative binomial: alpha = -0.397; Negative binomial: gamma = 0.991; Negative binomial: theta = 1 = 11490
"""
BACK_WILES = """
abcdabc: D = 5.000000; abcdabc: M = 10.959808; abcdabc: H = 3.175671
A constant string, 27 symbols known = 4.08; No data, 27 symbols known = 4.261181
Montalvao: expected run at M = 30 = 7.549461
Sample size N_1 at M = 30 = 53214; Scaling factor at M = 30 = 488139
Divergence from bigrams: ZML = 0.307; Divergence from bigrams: cZML I = 0.306
Divergence from bigrams: cZML II, eta = 0.2 = 0.240; Divergence from bigrams: cZML II, eta = 0.0083 = 0.054
Entropy rate of Brown: plug-in = 2.044; Entropy rate of Brown: zml-known = 1.300
The same from the numbers of n-grams alone = 1.301
"""
# From an independent run on other random passages, so they hold to within sampling error.
ERRORS = {
    "plug-in": (1.28, 0.37, 0.21, 0.05),
    "chao-shen": (0.92, 0.17, 0.11, 0.05),
    "nsb": (0.31, 0.14, 0.10, 0.04),
    "zml": (1.48, 0.51, 0.44, 0.28),
}


@pytest.fixture
def run(data, tmp_path, monkeypatch, capsys):
    def printed(script, expected, figures):
        monkeypatch.setattr(sys, "argv", [script, str(data), str(tmp_path)])
        monkeypatch.syspath_prepend(ROOT / "analysis")  # As Python does for a script.
        runpy.run_path(str(ROOT / "analysis" / script), run_name="__main__")
        rows = re.findall(r"^(\S.*?)  .* (-?[\d,.]+)$", capsys.readouterr().out, re.MULTILINE)
        ours = {item: float(value.replace(",", "")) for item, value in rows}
        for item, value in re.findall(r"([^;\n ][^;\n]*) = ([^;\n]+)", expected):
            assert f"{ours[item]:.{len(value.partition('.')[2])}f}" == value, item
        assert len(list(tmp_path.glob("*.svg"))) == figures
        return ours

    return printed


def test_witten_and_bell(run):
    assert (
        len(run("witten_bell.py", WITTEN_BELL, figures=8))
        == WITTEN_BELL.count(";") + WITTEN_BELL.count("\n") - 1
    )


def test_back_and_wiles(run):
    ours = run("back_wiles.py", BACK_WILES, figures=5)
    for place, size in enumerate((10, 50, 100, 1000)):
        errors = {name: ours[f"RMSE on {size:,} Brown letters: {name}"] for name in ERRORS}
        assert errors == pytest.approx({name: values[place] for name, values in ERRORS.items()}, rel=0.2)
        assert min(errors, key=errors.get) == "nsb"
        assert errors["zml"] > errors["plug-in"]
