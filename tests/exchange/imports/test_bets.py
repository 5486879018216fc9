"""Logs of two-way bets."""

import math
from pathlib import Path

import pytest

SHEET = 'item,context,target,house_bits\n1,She took the,_bus,3\n2,He said,",",1\n3,They went, home,2\n'
HEADER = "subject,item,decoy,probability,year\n"
ROWS = ["ann,1,_Bus,0.8,9", 'ann,2,",",0.9,9', "ann,3,home,25%,9", "bob,1,_car,1,10"]


def imported(cli, rows, sheet=SHEET, db="lab.db", header=HEADER):
    Path("items.csv").write_text(sheet)
    Path("bets.csv").write_text(header + "\n".join(rows))
    return cli.run("import", "bets.csv", "--items", "items.csv", "--db", db)


def test_labels_are_compared_exactly_and_the_same_twice_pays_one(cli):
    assert "4 two-way bets by 2 subjects" in imported(cli, ROWS).out
    assert "4 were there already" in imported(cli, ROWS[::-1]).out
    [c] = cli.json("analyze", "--by", "year", "--db", "lab.db")["conditions"]
    ann, bob = (own["estimates"]["raw_gain"]["bits"] for own in c["by_subject"])
    assert (ann, bob) == pytest.approx((math.log2(1.6 * 1 * 0.5) / 3, 1))
    assert (c["models"]["house"]["bits"], c["house"]["without_choice"]) == (pytest.approx(2), 1)
    assert [group["value"] for group in c["groups"]] == ["9", "10"]

    cli("export", "out", "--db", "lab.db")
    [log], [passages] = (list(Path("out").rglob(f"*{name}*.csv")) for name in ("responses", "passages"))
    cli("import", log, "--passages", passages, "--db", "again.db")
    assert cli.json("analyze", "--db", "again.db")["conditions"][0]["estimates"] == c["estimates"]


def test_a_space_after_every_comma_is_no_part_of_a_label(cli):
    imported(cli, ["ann, 1, _bus, 0.9, 9", "ann, 3,  home, 0.9, 9"], header=HEADER.replace(",", ", "))
    assert cli.json("analyze", "--db", "lab.db")["conditions"][0]["house"]["without_choice"] == 2


def test_without_the_houses_loss_there_is_a_gain_and_no_bound(cli):
    imported(cli, [*ROWS, "bob,3,out,0,10"], SHEET.replace("house_bits", "other"))
    [c] = cli.json("analyze", "--db", "lab.db")["conditions"]
    assert (c["headline"], c["estimates"]["assisted"]["bits"], c["estimates"]["raw_gain"]["bits"]) == (
        "gain",
        None,
        None,
    )
    assert math.isfinite(c["estimates"]["gain"]["bits"])
    assert "no bound on the entropy" in cli("analyze", "--details", "--db", "lab.db")
    assert "another decoy or house_bits" in " ".join(imported(cli, ROWS).err.split())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rows": ["ann,1,_car,80,9"]}, "line 2: probability is 80"),
        ({"rows": ["ann,1,,0.8,9"]}, "line 2: decoy is empty"),
        ({"rows": ["ann,7,_car,0.8,9"]}, "no item '7'"),
        ({"rows": []}, "no responses"),
        ({"header": HEADER.replace("probability", "p")}, "probability"),
        ({"sheet": SHEET.replace("_bus,3", "_bus,-3")}, "house_bits is -3"),
        ({"sheet": SHEET.replace("_bus", "")}, "item 1 has no target"),
    ],
)
def test_a_faulty_log_is_refused_and_leaves_nothing(cli, change, message):
    assert message in " ".join(imported(cli, **{"rows": ROWS} | change).err.split())
    assert not Path("lab.db").exists()


@pytest.mark.parametrize(("log", "raw", "gain"), [("bets", -0.085, 0.037), ("model-bets", 0.201, 0.19)])
def test_the_public_logs(cli, data, log, raw, gain):
    cli("import", data / f"words/tokens-{log}.csv", "--items", data / "words/tokens-items.csv")
    [c] = cli.json("analyze")["conditions"]
    assert (c["analysed"]["symbols"], c["house"]["without_choice"]) == (1640, 584)
    assert c["models"]["house"]["bits"] == pytest.approx(4.467, abs=0.001)
    assert c["estimates"]["raw_gain"]["bits"] == pytest.approx(raw, abs=0.001)
    assert c["estimates"]["gain"]["bits"] == pytest.approx(gain, abs=0.01)
