from xml.etree import ElementTree

import pytest

from shannon_lab.errors import LabError
from shannon_lab.plots import figure_bytes, new_figure, plain, save_figure, styled

HOSTILE = ["$\\frac{$", "_hidden", "<b>[/\x1b[31m", "三国 й", "a\\$b\\$ $x^$"]


@styled()
def labelled():
    figure = new_figure(2, 3)
    axes = figure.subplots()
    for label in HOSTILE:
        axes.plot([1, 2], label=plain(label))
    axes.legend()
    return figure


@pytest.mark.parametrize(("name", "magic"), [("a.svg", b"<?xml"), ("b.PDF", b"%PDF"), ("c.png", b"\x89PNG")])
def test_the_suffix_picks_the_format(tmp_path, name, magic):
    save_figure(labelled(), tmp_path / "new" / name)
    assert (tmp_path / "new" / name).read_bytes().startswith(magic)


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(LabError, match=r"\.svg, \.pdf or \.png"):
        save_figure(new_figure(), tmp_path / "a.docx")


def test_hostile_labels_stay_text():
    figure = labelled()
    assert len(figure.axes[0].get_legend().get_texts()) == len(HOSTILE)
    assert ElementTree.fromstring(figure_bytes(figure, "svg")).tag.endswith("svg")
