"""Sheets of items, dealt and played."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shannon_lab as lab
from shannon_lab.analysis.exclusions import excluded_sessions
from shannon_lab.games.moves import Move
from shannon_lab.runtime.session import Session
from shannon_lab.store.sessions import all_sessions
from shannon_lab.store.visits import item_counts

pytestmark = pytest.mark.usefixtures("cli")  # For its empty folder.
PAIRS = "item,condition,sentence,target\n" + "".join(
    f"{n},high,Verse {word} ends with a spoon today.,spoon\n{n},low,Line {word} has a spoon today.,spoon\n"
    for n, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight"], 1)
)
CHECKS = "1,check,Count one two three,three\n2,check,Monday then Tuesday,Tuesday\n"


def sheet(text):
    Path("items.csv").write_text(text, "utf-8")
    return "items.csv"


def study(db, text, block="", top="", game="cloze"):
    sheet(text)
    Path("s.toml").write_text(
        f'name = "s"\n{top}\n[[blocks]]\ngame = "{game}"\nitems = "items.csv"\n{block}\n'
    )
    return lab.load_study(db, "s.toml")


def answer(visit, word=lambda task: "thing", most=1000, rt_ms=None):
    """Go through the pages and items, and give the view of each question."""
    views = []
    while (step := visit.step) is not None and len(views) < most:
        if isinstance(step, Session):
            views.append(visit.view())
            visit.respond(visit.seq, Move.word(word(step.record.task)), rt_ms=rt_ms)
        else:
            visit.answer(step.key, visit.procedure.attentive_answers(step))
    return views


def dealt(visit):
    return [(task.item, task.variant.condition) for s in visit.sessions for task in s.state.tasks]


def test_newcomers_take_the_rows_of_a_latin_square_whatever_lies_between_the_items(db):
    rows = PAIRS.splitlines(keepends=True)
    rows[3:5] = rows[4], rows[3]
    rows[5:5] = ["1,filler,Any old filler will do,do\n"]
    design = lab.free_play(db, game="cloze", items=sheet("".join(rows)))
    first, second = (dealt(lab.join(db, design, name)) for name in ("ann", "bo"))
    assert Counter(condition for _, condition in first) == {"high": 4, "low": 4, "filler": 1}
    assert set(first) & set(second) == {("1", "filler")}
    assert len({item for item, _ in first}) == 8


def test_the_sheets_own_lists_are_followed(db):
    design = study(db, "item,condition,list,context\n1,a,2,Red\n1,b,1,Blue\n2,a,2,Green\n3,a,,Pink\n")
    assert [sorted(dealt(lab.join(db, design, name))) for name in ("ann", "bo")] == [
        [("1", "b"), ("3", "a")],
        [("1", "a"), ("2", "a"), ("3", "a")],
    ]
    with pytest.raises(lab.LabError, match="Item 1 stands twice in list 1"):
        study(db, "item,condition,list,context\n1,a,1,Red\n1,b,1,Blue\n")


def test_under_a_cap_the_least_answered_come_first_and_what_a_dropout_left_is_dealt_again(db):
    design = study(db, PAIRS + CHECKS, "per_subject = 4")
    visits = [lab.join(db, design, f"s{number}") for number in range(4)]
    counts = Counter(pair for visit in visits for pair in dealt(visit))
    assert Counter(counts.values()) == {1: 16, 4: 2}
    assert all(Counter(c for _, c in dealt(visit)) == {"high": 2, "low": 2, "check": 2} for visit in visits)
    for visit in visits[1:]:
        answer(visit)
    db.run("UPDATE visits SET active_ms = 0")
    assert sorted(dealt(lab.join(db, design, "late"))) == sorted(dealt(visits[0]))


@settings(max_examples=25, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from("ab"), min_size=1, max_size=5), min_size=2, max_size=9), st.booleans()
)
def test_nobody_is_asked_for_a_word_that_they_were_shown(db, texts, tell):
    rows = "".join(f"{n},So {' '.join(words[:-1])},{words[-1]}\n" for n, words in enumerate(texts))
    tasks = study(db, "item,context,target\n" + rows, f"tell = {str(tell).lower()}").dealer.deal(1, 7)
    shown = set()
    for task in tasks:
        words = task.folded.units
        assert words not in shown
        shown |= {words[:end] for end in range(len(words) + tell)}
    distinct = {tuple(words) for words in texts}
    assert len({task.folded.units for task in tasks}) == len(distinct)


def test_items_are_one_game_that_tells_nothing_and_resumes(db):
    design = lab.free_play(db, game="cloze", items=sheet(PAIRS))
    views = answer(lab.join(db, design, "ann"), lambda _: "Spoon", most=3)
    visit = lab.join(db, design, "ann")
    views += [*answer(visit), visit.view()]
    assert [(v.part, v.parts, v.game.progress, v.game.length) for v in views] == [
        (1, 1, n, 8) for n in range(9)
    ]
    assert not any("spoon" in repr(view) or "today" in repr(view) for view in views)
    assert not any(played.hit for played in views[-1].game.played)
    assert db.run("SELECT sum(hit), max(seq), count(DISTINCT session) FROM responses") == [(3, 0, 8)]
    assert all(session.finished_ms for session in all_sessions(db))


def test_a_study_may_tell_and_rest_without_repeating_its_rules(db):
    visit = lab.join(db, study(db, PAIRS, "tell = true", "break_every = 5"), "ann")
    views = answer(visit)
    assert [view.knows_rules for view in views] == [False] * 5 + [True] * 3
    assert views[1].game.played[0].symbol == "spoon"
    assert list(visit.answers) == ["instructions", "break-4"]


def test_only_cloze_shows_what_follows_a_blank(db):
    items = sheet("item,sentence,target\n1,She fed the ___ some hay.,horse\n")
    cloze, guess = (
        lab.join(db, lab.free_play(db, game=g, items=items), g).view().game for g in ("cloze", "guess")
    )
    assert (cloze.lead_in, cloze.after) == ("She fed the ", " some hay.")
    assert (guess.lead_in, guess.after) == ("She fed the ", "")


def test_a_letter_game_on_an_item_hints_at_no_length(db):
    views = []
    for word in ("ox", "hippopotamus"):
        design = lab.free_play(
            db, game="once", items=sheet(f"item,sentence,target\n1,See the {word} run,{word}\n")
        )
        visit = lab.join(db, design, word)
        visit.respond(0, Move.guess("e"))
        views.append(visit.view().game)
    assert {(view.progress, view.length, view.snippets) for view in views} == {(0, 1, 1)}


def test_running_text_is_told_word_by_word_with_its_punctuation(db):
    passage = lab.Passage("p", "It rained. “Well-known facts,” she said, “are dull.”")
    visit = lab.join(db, lab.free_play(db, game="cloze", passage=passage, start=1, words=4), "ann")
    hits = [
        visit.respond(n, Move.word(typed)).hit for n, typed in enumerate(["RAINED!", "well-known", "fact"])
    ]
    game = visit.view().game
    assert hits == [True, True, False]
    assert (game.lead_in, game.recent) == ("It ", "rained. “Well-known facts,” ")


def test_checks_and_other_rules_judge_a_subjects_items_together(db):
    design = study(db, PAIRS + CHECKS, "[exclusions]\nmin_symbols = 5\nmin_median_rt_ms = 300")
    answer(lab.join(db, design, "careful"), lambda task: task.variant.printed_target, rt_ms=900)
    answer(lab.join(db, design, "careless"), rt_ms=900)
    answer(lab.join(db, design, "hasty"), lambda task: task.variant.printed_target, rt_ms=100)
    excluded = excluded_sessions(db)
    reasons = Counter((s.subject.name, e.reason) for s in all_sessions(db) for e in excluded.get(s.id, ()))
    assert reasons == {
        ("careless", "failed 2 of 2 attention checks"): 10,
        ("hasty", "median response time under 300 ms"): 10,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "cloze", "symbols": 5}, "Say how many with --words"),
        ({"game": "guess", "words": 5}, "Say how many with --symbols"),
        ({"game": "cloze", "reverse": True}, "--reverse cannot be used here"),
        ({"game": "cloze", "choices": 3}, "only for the game spot"),
        ({"game": "cloze", "items": "items.csv", "start": 3}, "says itself which words"),
        ({"game": "guess", "items": "items.csv"}, "Item 1 has no true word"),
        ({"game": "spot", "items": "items.csv"}, "Item 1 has no true word"),
        ({"game": "spot", "choices": 1}, "from 2 to 64"),
        ({"game": "spot", "house": "gzip"}, "gzip"),
    ],
)
def test_options_that_do_not_go_together_are_refused(db, options, message):
    sheet("item,context\n1,She fed the\n")
    with pytest.raises(lab.LabError, match=message):
        lab.free_play(db, **options)


@pytest.mark.parametrize("game", ["cloze", "spot", "gamble", "once"])
def test_simulated_subjects_pass_the_checks(db, game):
    design = study(db, PAIRS + CHECKS, 'house = "ppm"' * (game == "spot"), game=game)
    lab.simulate(db, design, subjects=2, seed=0, model="ppm")
    assert db.value("SELECT count(*) FROM visits WHERE finished_ms") == 2
    assert excluded_sessions(db) == {}


def test_a_limit_ends_the_items_that_were_not_reached_and_they_are_dealt_again(db):
    design = study(db, PAIRS, "per_subject = 4\nlimits.guesses = 2", top="lists = 1")
    ann = lab.join(db, design, "ann")
    assert len(answer(ann)) == 2
    assert all(session.finished_ms for session in all_sessions(db))
    assert set(item_counts(db, "s", False, False, 0)) == set(dealt(ann)[:2])


def test_a_long_run_of_excluded_items_is_listed_in_one_row(db, cli):
    answer(lab.join(db, study(db, PAIRS), "ann"))
    assert "1-8  s      cloze on 8 texts" in cli("exclusions", "add", "ann", "--reason", "x", "--db", db.path)
    assert cli("exclusions", "list", "ann", "--db", db.path).count("by hand: x") == 8


def test_items_with_no_condition_are_in_no_contrast_and_a_remark_names_a_group_once(db, cli):
    question = '[[questions]]\nkey = "hand"\nprompt = "Hand?"\nchoices = ["Left"]'
    design = study(db, PAIRS + "9,,A plain one ends here,here\n10,check,One two three,three\n", question)
    assert "over half of the checks failed" in cli("study", "check", "s.toml", "--db", db.path)
    answer(
        lab.join(db, design, "ann"), lambda task: task.variant.printed_target if task.variant.role else "cup"
    )
    [found] = lab.analyze(db, models=[]).conditions
    assert [each.condition for each in found.cloze.conditions] == ["high", "low"]
    assert "Left, Left" not in cli("analyze", "--by", "hand", "--model", "none", "--db", db.path)


def test_a_word_read_in_an_earlier_sitting_is_in_no_norm_or_figure_even_after_an_export(db, cli):
    text = "The quiet zebras jumped over my foxglove hedge before anybody woke"
    for item, target in enumerate(("woke", "hedge"), 1):
        design = lab.free_play(
            db, game="cloze", items=sheet(f"item,sentence,target\n{item},{text},{target}\n")
        )
        answer(lab.join(db, design, f"sitting {item}"))
    db.run("UPDATE sessions SET subject = (SELECT min(uuid) FROM subjects)")  # Dealing itself prevents this.
    cli("export", "out", "--db", db.path)
    tables = "out/data/table-responses_data.csv", "--passages", "out/data/table-passages_data.csv"
    cli("import", *tables, "--db", "copy.db")
    for path in (db.path, "copy.db"):
        assert [word.word for word in lab.norms(path, model=None).words] == ["woke"]
        assert lab.analyze(path, models=[]).conditions[0].cloze.words == 1


def test_an_items_variants_are_distinct_places_for_an_interval(db):
    rows = (f"{n},{c},Line {c * n} ends,here\n" for n in range(1, 16) for c in "ab")
    design = lab.free_play(db, game="cloze", items=sheet("item,condition,context,target\n" + "".join(rows)))
    with db.transaction():
        for name in ("ann", "bo"):
            answer(lab.join(db, design, name), lambda task: "here" if int(task.item) % 3 else "there")
    assert lab.analyze(db, models=[]).conditions[0].estimates["average_subject"].high


@pytest.mark.parametrize(("game", "asked"), [("cloze", 1), ("once", 2)])
def test_nobody_is_asked_for_a_word_that_stood_after_another_items_blank(db, game, asked):
    text = (
        "item,sentence,target\n1,The ___ barked at the postman.,dog\n2,The dog barked at the ___.,postman\n"
    )
    assert len(study(db, text, game=game).dealer.deal(1)) == asked


@pytest.mark.parametrize("block", ['practice = ["ferry"]', '[[blocks]]\npassages = ["ferry"]'])
def test_an_item_that_is_part_of_a_passage_in_the_study_is_refused(db, block):
    with pytest.raises(lab.StudyFileError, match="Item 2 is part of ferry"):
        study(db, "item,context,target\n1,Birds build a,nest\n2,The last ferry left at,ten\n", block)
