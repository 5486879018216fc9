"""The words that a sheet asks for, and how a log names them."""

from collections import defaultdict
from collections.abc import Sequence

from shannon_lab.errors import did_you_mean
from shannon_lab.games.cloze import Cloze
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.item_ids import ItemIds
from shannon_lab.text.items import Item, Variant
from shannon_lab.text.tables import Row

_ONE_NUMBER = "A spreadsheet makes one number of them, so keep the column 'item' as text."


class Questions:
    """One task for each word that can be asked, in the sheet's order. They are known by their numbers."""

    def __init__(self, items: Sequence[Item], alphabet: Alphabet, sheet: str) -> None:
        self._sheet = sheet
        # A filler may have the number of an item, and is then told from it by its condition.
        self._variants: dict[str, tuple[Variant, ...]] = {}
        for item in items:
            self._variants[item.id] = (*self._variants.get(item.id, ()), *item.variants)
        self._ids, self._named = ItemIds(self._variants), set[str]()
        self.tasks: list[Task] = []
        self._numbers: defaultdict[tuple[str, str], dict[int, int]] = defaultdict(dict)
        rules = Rules(Cloze(), alphabet)
        for variant in (variant for item in items for variant in item.variants):
            text = variant.folded(alphabet, rules.game.unit)
            for position in range(*variant.positions(text)):
                index = 0 if variant.target else text.printed_words[position][0]
                self._numbers[variant.item, variant.condition].setdefault(index, len(self.tasks))
                spans = (Span(position, position + 1),)
                self.tasks.append(
                    Task(rules, variant.passage, spans, aids=False, variant=variant, stored_text=text)
                )

    def named_in(self, row: Row) -> list[int]:
        """The tasks that a row answers: several where conditions differ only in the word that was never shown."""
        return [self._word(row, variant) for variant in self._shown_in(row)]

    def _shown_in(self, row: Row) -> list[Variant]:
        item = self._item(row)
        variants = [v for v in item.variants if _same(v.condition, row.name("condition", ""))]
        if not variants and (not row.text("condition") or not any(v.condition for v in item.variants)):
            variants = list(item.variants)
        conditions = ", ".join(repr(variant.condition) for variant in item.variants)
        if not variants:
            raise row.error(
                f"item {item.id} has no condition {row.name('condition')!r} in {self._sheet}, only {conditions}. "
                "Make the two files agree."
            )
        if len(set(map(shown, variants))) > 1:
            raise row.error(
                f"item {item.id} has the conditions {conditions} in {self._sheet}, and this row does not say "
                "which was shown. Give that in a column 'condition'."
            )
        return variants

    def with_target(self, row: Row) -> int:
        """The one task that a row bets on."""
        variant, *others = self._shown_in(row)
        if not variant.printed_target.strip():
            raise row.error(f"item {variant.item} has no target in {self._sheet}. Give the true word there.")
        if others:
            raise row.error(
                f"item {variant.item} has several conditions in {self._sheet}, and this row does not say which "
                "was shown. Give that in a column 'condition'."
            )
        return self._word(row, variant)

    def lost_id(self) -> str | None:
        """After all rows are read: the sign that a spreadsheet gave the answers of 1.10 to 1.1."""
        for item in sorted(self._named):
            for other in self._ids.alike(item):
                if other not in self._named and len(other) > len(item):
                    return f"names the item {item!r} but never {other!r}. {_ONE_NUMBER}"
        return None

    def _item(self, row: Row) -> Item:
        name = row.name("item")
        if found := self._ids.meant_by(name):
            self._named.add(found)
            return Item(found, self._variants[found])
        if alike := self._ids.alike(name):
            raise row.error(
                f"there is no item {name!r} in {self._sheet}, but there is {alike[0]!r}. {_ONE_NUMBER}"
            )
        raise row.error(
            f"there is no item {name!r} in {self._sheet}.{did_you_mean(name, self._variants, 0.8)} "
            "Add it there, or delete its rows here."
        )

    def _word(self, row: Row, variant: Variant) -> int:
        numbers = self._numbers[variant.item, variant.condition]
        if variant.target:
            return numbers[0]
        if not row.text("word_index"):
            raise row.error(
                f"item {variant.item} has no target and no blank in {self._sheet}, so any of its words may be "
                "meant. Mark the word there, or give its number from 1 in a column 'word_index' here. For "
                "the word that would follow, call the sheet's column 'context'."
            )
        wanted = row.integer("word_index")
        if wanted in numbers:
            return numbers[wanted]
        raise row.error(
            f"item {variant.item} has no word {wanted} with letters in it. Count its words from 1."
        )


def shown(variant: Variant) -> tuple[str, str]:
    """The text before the gap, and any after it."""
    before = variant.passage.text[: variant.target[0]] if variant.target else variant.passage.text
    return before, variant.after


def _same(first: str, second: str) -> bool:
    return first.casefold() == second.casefold()
