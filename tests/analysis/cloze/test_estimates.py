import numpy as np
import pytest
from scipy.stats import ttest_rel

import shannon_lab as lab
from shannon_lab.simulation.known_words import WORDS, KnownWords
from tests.support.cloze import import_counts, read, write

SOURCE = KnownWords()


def known_study(db, texts, length, copied):
    log, sheet, ideal = SOURCE.write_study(db.path.parent, texts, length, copied, np.random.default_rng(1))
    lab.import_words(db, log, sheet)
    return ideal


def test_on_a_known_source_the_bound_is_above_the_truth_and_close_to_it(db):
    ideal = known_study(db, 30, 3, [0] * 40)
    [c] = lab.analyze(db, models="words").conditions
    assert (c.unit, c.headline, c.flagged, c.cloze.texts, c.cloze.unexposed) == (
        "word",
        "committee",
        0,
        30,
        None,
    )
    assert ideal < c.estimates["committee"].bits < ideal + 0.8
    assert c.estimates["committee"].bits >= c.guard.unguarded.bits
    assert c.added["words"].bits == pytest.approx(c.models["words"].bits - c.estimates["assisted"].bits)
    assert c.added["words"].low > 0
    assert "simulated" in lab.methods_paragraph(c)


@pytest.mark.parametrize("cheats", [[1], [0.5], [0.7] * 3])
def test_subjects_with_the_text_are_left_out_of_the_bound_and_the_norms(db, cheats):
    ideal = known_study(db, 40, 3, cheats + [0] * 8)
    [c] = lab.analyze(db, models=[]).conditions
    assert {own.subject for own in c.by_subject if own.flagged} == {f"sim-{n}" for n in range(len(cheats))}
    assert c.estimates["committee"].bits > ideal
    assert c.with_flagged
    assert {word.n for word in lab.norms(db, model=None).words} == {8}


def test_conditions_differ_by_item_and_reliability_is_that_of_a_replication(db, tmp_path, cli):
    rng = np.random.default_rng(0)
    chances = {"high": rng.uniform(0.4, 1, 150), "low": rng.uniform(0, 0.4, 150)}
    hits = {name: rng.binomial(10, own) for name, own in chances.items()}
    sheet = [(n, name, f"{WORDS[n]} {name} went to the", "shop") for name in hits for n in range(150)]
    counts = [
        (n, name, *pair)
        for n, name, *_ in sheet
        for pair in (("shop", hits[name][n]), ("park", 10 - hits[name][n]))
    ]
    files = (
        write("counts.csv", "item,condition,response,count", counts),
        write("items.csv", "item,condition,context,target", sheet),
    )
    lab.import_words(db, *files)
    [c] = cli.json("analyze", "--db", db.path, "--model", "none")["conditions"]
    [difference] = c["cloze"]["differences"]
    paired = ttest_rel(hits["low"] / 10, hits["high"] / 10).confidence_interval()
    assert (difference["cloze"]["low"], difference["cloze"]["high"]) == pytest.approx(paired)
    again = rng.binomial(10, np.concatenate(list(chances.values())))
    replication = np.corrcoef(np.concatenate(list(hits.values())), again)[0, 1]
    assert c["cloze"]["reliability"]["value"] == pytest.approx(replication, abs=0.04)

    assert (c["subjects"], c["by_subject"], c["guard"], c["symbols"]) == (0, [], None, 3000)
    shown = cli("analyze", "--db", db.path, "--model", "none")
    assert "low less high" in shown
    assert "nobody could be screened" in shown
    cli("report", "--db", db.path, "--model", "none", "-o", "report.html")
    assert "low less high" in (tmp_path / "report.html").read_text("utf-8")

    [plan] = lab.plan_study(game="cloze", pilot=db)
    assert plan.sizes[1].reliability == pytest.approx(c["cloze"]["reliability"]["value"])
    assert plan.needed["reliability 0.95"].reliability >= 0.95


def test_items_with_text_after_the_gap_have_norms_and_no_bound(db, cli):
    write("items.csv", "item,sentence,target", [(1, "The ___ barked all night.", "dog")])
    lab.import_words(
        db, write("log.csv", "subject,item,response", [("ann", 1, "dog"), ("bo", 1, "fox")]), "items.csv"
    )
    [c] = lab.analyze(db, models="words").conditions
    assert (c.estimates["committee"].bits, c.added["words"].bits, c.cloze.cloze.value) == (None, None, 0.5)


@pytest.mark.parametrize("remembered", [False, True])
def test_words_that_another_item_showed_are_set_apart(db, cli, remembered):
    log, sheet, _ = SOURCE.write_study(db.path.parent, 40, 4, [0] * 6, np.random.default_rng(0))
    # Each subject gets the first and third word of each text, so the third shows them the first.
    rows, truths = (
        [row for row in read(log) if int(row["item"]) % 2 == 0],
        [row["target"] for row in read(sheet)],
    )
    for row in rows:
        if remembered and int(row["item"]) % 4 == 0 and (int(row["item"]) // 4 + int(row["subject"][-1])) % 2:
            row["response"] = truths[int(row["item"])]
    lab.import_words(db, write(log, "subject,item,response,simulated", map(dict.values, rows)), sheet)
    [c] = lab.analyze(db, models=[]).conditions
    assert (c.distinct_symbols, c.cloze.unexposed.words) == (80, 40)
    assert ("quote those on the other 40" in c.caution) == remembered
    shown = cli("analyze", "--db", db.path, "--model", "words")
    assert "For 40 words, subjects were also given an item that shows the word" in shown
    assert ("On the 40 words that no other item showed, the entropy is at most" in shown) == remembered
    if remembered:
        cli("report", "--db", db.path, "--model", "none", "-o", "report.html")
        assert "alone, on unexposed words" in (db.path.parent / "report.html").read_text("utf-8")
        assert "Those words' cloze is too high" in " ".join(lab.norms(db, model=None).notes)


def test_overlapping_contexts_are_one_text(db):
    words = WORDS[:30]
    windows = [(" ".join(words[at - 10 : at]), words[at], {"the": 2}) for at in range(10, 30)]
    import_counts(
        db,
        [
            *windows,
            ("He said", "no", {"yes": 2}),
            ("He said no", "more", {"way": 1}),
            ("He left", "it", {"a": 1}),
        ],
    )
    assert lab.analyze(db, models=[]).conditions[0].cloze.texts == 3


def test_the_template_goes_from_plan_to_norms(cli):
    cli("study", "new", "cloze")
    [plan] = cli.json("study", "plan", "sessions/cloze.toml")["plans"]
    assert [size["subjects"] / size["subjects_an_item"] for size in plan["sizes"]] == [2] * 6
    cli("simulate", "sessions/cloze.toml", "--subjects", 4, "--model", "words")
    assert "SIMULATED" in cli("norms", "-o", "words.csv", "--model", "none")
    assert [row["n"] for row in read("words.csv")] == ["2"] * 16


def test_the_model_reads_all_that_the_subjects_could(db, monkeypatch):
    monkeypatch.setattr("shannon_lab.analysis.cloze.sources._CONTEXT_WORDS_AT_ONCE", 3000)
    opening = "quixotic zebras juggle vexing fjords by waltzing nymphs. "
    passage = lab.Passage("echo", opening + "la di da " * 300 + opening)
    losses = []
    for game in ("cloze", "spot"):
        options = {"house": "ppm"} if game == "spot" else {}
        design = lab.free_play(db, game=game, passage=passage, start=908, words=8, **options)
        lab.simulate(db, design, subjects=2, seed=0, model="ppm")
        [condition] = (c for c in lab.analyze(db, models=["ppm"]).conditions if c.game == game)
        losses.append(condition.models["ppm"].bits)
    assert losses[0] == pytest.approx(losses[1], abs=0.01)
