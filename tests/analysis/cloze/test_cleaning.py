import csv
from collections import defaultdict

import pytest

from shannon_lab import alphabet_for
from shannon_lab.analysis.cloze.cleaning import Cleaner
from shannon_lab.analysis.cloze.vocabulary import vocabulary_of

ENGLISH = alphabet_for("en")


def counted_as(typed, others, language="en"):
    return tuple(Cleaner(alphabet_for(language, text=typed)).clean({**others, typed: 1})[typed][1:])


@pytest.mark.parametrize(
    ("typed", "others", "word", "reason"),
    [
        ("spoon", {}, "spoon", ""),
        ("“Spoon!”", {}, "spoon", "case or punctuation"),
        ("didnt", {"Didn’t": 1}, "didn't", "case or punctuation"),
        ("the door", {}, "the", "first word"),
        ("cup/mug", {}, "cup", "first word"),
        ("bee hive", {"beehive": 2}, "beehive", "joined"),
        ("in to", {"into": 9}, "in", "first word"),
        ("spooon", {"spoon": 9}, "spoon", "spelling"),
        ("umbrelal", {}, "umbrella", "spelling"),
        ("spoons", {"spoon": 90}, "spoons", ""),
        ("walked", {"walks": 90}, "walked", ""),
        ("spool", {"spoon": 90}, "spool", ""),
        ("cart", {"car": 90}, "cart", ""),
        ("12", {"13": 90}, "12", ""),
        ("???", {}, "", "no word"),
    ],
)
def test_english_answers(typed, others, word, reason):
    assert counted_as(typed, others) == (word, reason)


@pytest.mark.parametrize(
    ("language", "typed", "others", "word"),
    [
        ("es", "tambien", {"también": 9}, "también"),
        ("es", "esta", {"está": 90}, "esta"),
        ("es", "gatos", {"gato": 90}, "gatos"),
        ("tr", "IŞIK", {}, "ışık"),
        ("tr", "kapıdan", {"kapıda": 90}, "kapıdan"),
        ("zu", "abnatu", {"abantu": 20}, "abantu"),
        ("zu", "abanti", {"abantu": 20}, "abanti"),
    ],
)
def test_other_languages_with_a_word_list_and_without(language, typed, others, word):
    assert counted_as(typed, others, language)[0] == word


@pytest.mark.parametrize("language", ["en", "zu"])
def test_frequencies_are_a_distribution_over_all_strings(language):
    vocabulary = vocabulary_of(alphabet_for(language, text="abantu"))
    letters = "abcdefghijklmnopqrstuvwxyz1é"
    keys = {*list(vocabulary.listed)[:30_000], *letters, *(a + b for a in letters for b in letters)}
    chances = vocabulary.frequencies(sorted(keys))
    assert chances.min() > 0
    assert chances.sum() <= 1


def test_peelles_typos_are_mended_as_the_authors_did(data):
    def rows(name):
        return list(csv.DictReader((data / f"words/peelle-{name}.csv").read_text("utf-8").splitlines()))

    items, cleaner = defaultdict(dict), Cleaner(ENGLISH)
    for row in rows("counts"):
        items[row["item"]][row["response"]] = int(row["count"])
    found = {(item, typed): new for item, own in items.items() for typed, new in cleaner.clean(own).items()}
    mended = [found.pop((row["item"], row["typed"])).word == row["meant"].lower() for row in rows("typos")]
    assert sum(mended) > 0.5 * len(mended)
    assert sum(new.reason in ("spelling", "joined") for new in found.values()) < 0.004 * len(found)
