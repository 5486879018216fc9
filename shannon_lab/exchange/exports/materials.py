"""The texts of an export: passages, items, lineups, and the names by which the other tables refer to them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from shannon_lab.exchange.columns import TABLES, Variable
from shannon_lab.exchange.exports.tables import TRUTH, ExportTable, OwnColumns, Rows, item_cell
from shannon_lab.games.lineups import Lineups
from shannon_lab.games.task import Task
from shannon_lab.store.studies import content_hash
from shannon_lab.store.texts import variant_hash
from shannon_lab.store.transfer import HASH_SHOWN
from shannon_lab.text.alphabet import Alphabet, built_in_alphabets
from shannon_lab.text.items import Variant
from shannon_lab.text.spreadsheets import guarded

FROM_THE_SHEET = "A column of the item sheet."
_PART_LENGTH = 16_000  # Excel's cell holds 32,767 UTF-16 units, and a character may take two.


class ExportedTexts:
    """Each variant of an item counts as a passage of its own."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._tasks: dict[Variant | str, Task] = {}
        self._alphabets: defaultdict[Variant | str, set[Alphabet]] = defaultdict(set)
        self._lineups: dict[str, Lineups] = {}
        for task in tasks:
            if task.lineups:
                self._lineups[lineups_key(task.lineups)] = task.lineups
            self._tasks.setdefault(key := _key(task), task)
            self._alphabets[key].add(task.rules.alphabet)
        self.variants = [key for key in self._tasks if isinstance(key, Variant)]
        names = {key: _plain_name(task) for key, task in self._tasks.items()}
        namesakes = Counter(names.values())
        self._names = {
            key: name if namesakes[name] == 1 else f"{name} ({_hash(key)[:HASH_SHOWN]})"
            for key, name in names.items()
        }

    def name_of(self, task: Task) -> str:
        return self._names[_key(task)]

    def tables(self) -> list[ExportTable]:
        return [
            ExportTable(TABLES["passages"], self._passage_rows()),
            *([self._items()] if self.variants else []),
            *([ExportTable(TABLES["lineups"], self._lineup_rows())] if self._lineups else []),
        ]

    def _lineup_rows(self) -> Rows:
        for key, lineups in self._lineups.items():
            for position, words, texts, draws, bits, truth in lineups.questions:
                for n, text in enumerate(texts):
                    yield key, position, words, n, guarded(text), TRUTH[n == truth], draws[n], bits[n]

    def _passage_rows(self) -> Rows:
        defined: set[Alphabet] = set()
        for key, task in self._tasks.items():
            passage, variant = task.passage, task.variant
            about = (
                passage.language,
                *map(guarded, (passage.title, passage.source, passage.licence)),
                passage.hash,
            )
            # A sheet has thousands of items, and an alphabet may have thousands of symbols.
            own = self._alphabets[key] - defined if variant else self._alphabets[key]
            defined |= own
            custom = sorted(
                (alphabet_key(a), a.to_json()) for a in own if alphabet_key(a) not in built_in_alphabets()
            )
            alphabets = _json({name: json.loads(fields) for name, fields in custom}) if custom else None
            for part, start in enumerate(range(0, len(passage.text), _PART_LENGTH), 1):
                text = guarded(passage.text[start : start + _PART_LENGTH])
                name = guarded(self._names[key])
                yield (name, part, *about, alphabets if part == 1 else None, text, *_item_cells(variant))

    def _items(self) -> ExportTable:
        """The sheet again, under its own headings, so that it can be given to `--items`."""
        own = OwnColumns((dict(variant.metadata) for variant in self.variants), FROM_THE_SHEET)
        headings = dict.fromkeys(guarded(key) for variant in self.variants for key, _ in variant.metadata)
        rows = (
            (item_cell(v.item), item_cell(v.condition), *own.cells(dict(v.metadata))) for v in self.variants
        )
        variables: dict[str, Variable] = dict(zip(headings, own.variables.values(), strict=True))
        return ExportTable(TABLES["items"], rows, variables)


def lineups_key(lineups: Lineups) -> str:
    return f"set-{lineups.hash[:HASH_SHOWN]}"


@lru_cache
def alphabet_key(alphabet: Alphabet) -> str:
    """Any but a built-in alphabet is defined in the passages table: a Chinese one is too long for every row."""
    if built_in_alphabets().get(alphabet.name) == alphabet:
        return alphabet.name
    return guarded(f"{alphabet.name}-{content_hash(alphabet.to_json())[:HASH_SHOWN]}")


def _key(task: Task) -> Variant | str:
    return task.variant or task.passage.hash


def _hash(key: Variant | str) -> str:
    return variant_hash(key) if isinstance(key, Variant) else key


def _plain_name(task: Task) -> str:
    return f"{task.variant.item} {task.variant.condition}".strip() if task.variant else task.passage.name


def _item_cells(variant: Variant | None) -> tuple[object, ...]:
    if variant is None:
        return (None,) * 5
    target = variant.target or (None, None)
    return item_cell(variant.item), item_cell(variant.condition), *target, _json(dict(variant.metadata))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
