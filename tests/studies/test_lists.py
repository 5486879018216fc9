from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shannon_lab.runtime.entry import join
from shannon_lab.studies.lists import Dealer
from shannon_lab.studies.policies import Bonus
from shannon_lab.text.items import Item, Variant
from shannon_lab.text.passages import Passage
from tests.support.studies import finish, study, to_game

POOL = ["ferry", "bees", "letter", "footbridge", "salt", "waiting", "miller", "tenancy"]


def conditions(**changes):
    return "\n".join(f"[conditions.{name}]\n{change}" for name, change in changes.items())


@given(
    st.lists(st.integers(1, 3), min_size=1, max_size=2), st.integers(0, 2), st.integers(1, 3), st.booleans()
)
def test_lists_are_balanced_and_repeat_no_passage(db, hands, spare, count, between):
    pool, names, between = POOL[: sum(hands) + spare], list("abc"[:count]), between and count > 1
    blocks = [
        f"[[blocks]]\npassages = {pool}\nper_subject = {hand}\nsymbols = {number + 1}\nconditions = {names}\n"
        f"between_subjects = {str(between).lower()}"
        for number, hand in enumerate(hands)
    ]
    dealer = study(db, *blocks, conditions(**dict.fromkeys(names, ""))).dealer
    lists = [dealer.deal(number + 1, number) for number in range(dealer.lists)]
    for tasks in lists:
        assert len({task.passage.name for task in tasks}) == len(tasks) == sum(hands)
        assert len({task.rules.label for task in tasks[: hands[0]]}) == (
            1 if between else min(count, hands[0])
        )
    for block in range(len(hands)):
        cells = Counter(
            (t.passage.name, t.rules.label) for tasks in lists for t in tasks if t.length == block + 1
        )
        assert len(cells) == len(pool) * count
        assert len(set(cells.values())) == 1


def sentence_item(name, verbs):
    def variant(verb):
        context = f"The {name}, at 10, {verb} "
        return Variant(
            name, verb, Passage(name, f"{context}the cake. Then it left."), (len(context), len(context) + 8)
        )

    return Item(name, tuple(map(variant, verbs)))


@given(st.integers(1, 3), st.integers(1, 2), st.booleans())
def test_each_list_has_one_variant_of_each_item_and_plays_its_target(db, variants, count, between):
    names, verbs = list("ab"[:count]), ["ate", "baked", "dropped"][:variants]
    block = f"[[blocks]]\npassages = {POOL[:6]}\nconditions = {names}\n"
    block += f"between_subjects = {between and count > 1}".lower()
    design = study(db, block, conditions(**dict.fromkeys(names, "")))
    items = tuple(sentence_item(name, verbs) for name in POOL[:6])
    dealer = Dealer(
        design.study.model_copy(update={"lists": None}), [replace(design.dealer.materials[0], items=items)]
    )
    lists = [dealer.deal(number + 1) for number in range(dealer.lists)]
    for tasks in lists:
        assert sorted(task.item for task in tasks) == sorted(POOL[:6])
        assert Counter(task.variant.condition for task in tasks) == dict.fromkeys(verbs, 6 // variants)
        assert {task.folded.joined(*span) for task in tasks for span in task.spans} == {"the cake "}
    cells = Counter((t.item, t.variant.condition, t.rules.label) for tasks in lists for t in tasks)
    assert list(cells.values()) == [1] * (6 * variants * count)


def test_no_condition_comes_first_more_often_than_chance(db):
    block = f'[[blocks]]\npassages = {POOL[:4]}\nper_subject = 2\nconditions = ["a", "b"]'
    dealer = study(db, block, conditions(a="", b="")).dealer
    firsts = Counter(
        dealer.deal(arrival % dealer.lists + 1, arrival)[0].rules.label for arrival in range(400)
    )
    assert 170 < firsts["a"] < 230


@pytest.mark.parametrize("direction", ["forward", "reverse"])
def test_snippets_are_clean_apart_and_fixed_by_the_seed(db, tmp_path, direction):
    (tmp_path / "dated.txt").write_text(
        "In 1951 a reader guessed the letters of a book, one after another. " * 60
    )
    block = f"""[[blocks]]
passages = "dated.txt"
direction = "{direction}"
context = "snippet:20 folded"
snippets = 40
symbols = 10
own_places = true"""
    [task], [again], [other] = (study(db, f"seed = {seed}", block).dealer.deal(1) for seed in (1, 1, 2))
    assert task.spans == again.spans != other.spans
    assert task.spans != study(db, "seed = 1", block).dealer.deal(1, arrival=1)[0].spans
    assert len(task.spans) == 40
    assert not any(task.folded.loses_text(*span) for span in task.spans)
    assert all(abs(later.start - earlier.start) >= 30 for earlier, later in pairwise(task.spans))
    visit = join(db, study(db, block))
    to_game(visit)
    assert len(visit.view().game.lead_in) == 20


def test_conditions_share_their_spans_and_each_way_of_playing_has_its_practice(db):
    block = f'[[blocks]]\npassages = {POOL[:2]}\nsymbols = 4\nconditions = ["a", "b"]\npractice = ["soup", "salt"]'
    design = study(db, block, conditions(a='game = "once"', b='direction = "reverse"\ncontext = "window:9"'))
    played = [task for number in (1, 2) for task in design.dealer.deal(number) if not task.practice]
    assert len({(task.passage.name, task.spans) for task in played}) == 2
    tasks = design.dealer.deal(1)
    assert [task.practice for task in tasks] == [True, False, True, False]
    assert (tasks[0].rules, tasks[2].rules) == (tasks[1].rules, tasks[3].rules)


def test_given_places_are_played_exactly(db):
    places = "start = 7\nsymbols = 2\nspans.bees = [[50, 52], [9, 10]]"
    block = f"[[blocks]]\npassages = {POOL[:2]}\nshuffle = false\n{places}"
    assert [task.spans for task in study(db, block).dealer.deal(1)] == [((7, 9),), ((9, 10), (50, 52))]


def test_two_languages_each_get_their_alphabet_and_keyboard_check(db):
    blocks = '[[blocks]]\npassages = "ferry"\nsymbols = 2\n[[blocks]]\nlanguage = "es"\npassages = "patio"\nsymbols = 2'
    visit = join(db, study(db, 'alphabet = "en26"', blocks))
    assert [session.record.task.rules.alphabet.name for session in visit.sessions] == ["en26", "es"]
    assert {"keyboard-1", "keyboard-2"} < set(finish(visit))


@pytest.mark.parametrize(
    ("bits", "paid"), [(0, "0.50"), (100, "1.50"), (-30, "0.20"), (-1e9, "0.00"), (1e9, "2.00")]
)
def test_the_bonus_is_linear_in_log_capital_between_zero_and_the_cap(bits, paid):
    assert str(Bonus(per_bit=0.01, base=0.5, cap=2).amount(bits)) == paid
