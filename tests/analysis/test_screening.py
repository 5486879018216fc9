import pytest

from shannon_lab import exclude
from tests.support.logs import column, import_rows, only_condition

HONEST = [1, 1, 2, 1, 3, 1, 1, 6] * 5


def crowd(name="rank", values=HONEST):
    return [row for subject in "abc" for row in column(name, values, subject)]


@pytest.mark.parametrize(("ranks", "flagged"), [([1] * 38 + [2] * 2, 1), ([1] * 39, 0)])
def test_with_nobody_to_compare_with_it_takes_forty_symbols_and_95_percent_at_once(db, ranks, flagged):
    import_rows(db, column("rank", ranks, "copyist"))
    found = only_condition(db)
    assert (found.flagged, found.left_out) == (flagged, 0)
    assert found.caution


@pytest.mark.parametrize(("bits", "flagged"), [(0.34, 1), (1.9, 0)])
def test_a_gambler_under_035_bits_is_flagged(db, bits, flagged):
    import_rows(db, crowd("probability", [0.25] * 40) + column("probability", [2**-bits] * 40, "copyist"))
    found = only_condition(db)
    assert found.flagged == flagged
    assert (found.estimates["weighted_committee"].bits == pytest.approx(2)) == bool(flagged)


def test_flagged_sessions_are_left_out_and_the_figures_with_them_are_shown(db, cli):
    import_rows(db, crowd())
    before = only_condition(db).estimates
    import_rows(db, column("rank", [1] * 40, "copyist"))
    found = only_condition(db)
    assert found.estimates["upper"] == before["upper"]
    assert found.with_flagged["upper"].bits < before["upper"].bits
    assert found.estimates["classic_upper"].bits < before["classic_upper"].bits
    assert [(o.subject, o.kind, o.symbols) for o in found.omissions] == [("copyist", "flagged", 40)]
    printed = " ".join(cli("analyze", "--quick", "--details", "--db", db.path).split())
    assert f"upper {before['upper'].bits:.3f} {found.with_flagged['upper'].bits:.3f}" in printed


@pytest.mark.parametrize("rows", [column("rank", HONEST), column("probability", [0.5] * 9)])
def test_with_everyone_excluded_there_is_no_figure(db, cli, rows):
    import_rows(db, rows)
    exclude(db, "a", reason="a test")
    printed = cli("analyze", "--model", "words", "--db", db.path)
    assert "No figure to quote. Every session is excluded." in printed
    assert "With the excluded" in printed
