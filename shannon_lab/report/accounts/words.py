"""The account of typed words: the bounds, the norms' reliability, and the conditions of the item sheet."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import ClassVar

from shannon_lab.analysis.cloze.bounds import FOLDS
from shannon_lab.analysis.cloze.findings import ClozeFindings, ItemDifference, Mean, Unexposed
from shannon_lab.report import wording
from shannon_lab.report.accounts.base import Account, Section
from shannon_lab.report.table import Cell, Paragraph, Table, number, span
from shannon_lab.text.display import counted

_INTERVAL = ("95% interval", ">")
_WEAKEST_ITEMS = 10


class TypedWords(Account):
    typical = "average_subject"
    labels: ClassVar[Mapping[str, tuple[str, str]]] = {
        "committee": ("Committee", "All answers as one bet, with no model"),
        "average_subject": ("Average subject", "One subject's answer as a bet"),
        "guesser": ("Own bound", "The subject's answers as bets"),
    }
    references = (
        "Pitman, J. and Yor, M. (1997). The two-parameter Poisson–Dirichlet distribution derived from a stable "
        "subordinator. Annals of Probability, 25(2), 855–900.",
        "Taylor, W. L. (1953). “Cloze procedure”: A new tool for measuring readability. Journalism Quarterly, "
        "30(4), 415–433.",
    )

    def finding(self) -> str:
        if not (clear := self._clear):
            return super().finding()
        bits = wording.quoted(clear.committee, " bits a word")
        return f"On the {clear.words:,} words that no other item showed, the entropy is at most {bits}."

    def added(self, model: str) -> str:
        if clear := self._clear:
            on_clear = Account(replace(self.c, added=clear.added, caution=self.c.caution * self.c.simulated))
            everywhere = wording.number(self.c.added[model].bits)
            return f"{on_clear.added(model)} That is on those words; on all it would be {everywhere}."
        sentence = super().added(model)
        return sentence if self.c.subjects else sentence.replace("The one subject", "The committee", 1)

    @property
    def _clear(self) -> Unexposed | None:
        """The estimates on unexposed words, where they are the ones to quote."""
        clear = self.c.cloze.unexposed if self.c.cloze else None
        return clear if clear and clear.exposure_helped else None

    def method(self) -> list[str]:
        c, mended = self.c, f" ({counted(self.c.cloze.respelled, 'answer')})" if self.c.cloze else ""
        sentences = [
            "We took the first word of each answer, ignored case and punctuation, and mended spelling by a rule "
            f"that does not see the true word{mended}."
        ]
        if self.has("committee"):
            model = f"; for the assisted figure, also “{c.assisted_by}”" * bool(c.assisted_by)
            sentences.append(
                f"At each of {counted(c.distinct_symbols, 'word')} the answers' counts were discounted (Pitman and "
                "Yor, 1997), and the rest of the bet went to a mixture of word frequency and the answers to other "
                f"texts{model}. Its parameters were fitted to the true words of other texts, in up to {FOLDS} folds. "
                "Items whose contexts overlap counted as one text, for the folds and for the intervals."
            )
        if c.guard and c.guard.without is not None:
            sentences.append(
                "To guard against one dishonest member, we give the highest of the committees that leave one out."
            )
        return sentences

    def results(self) -> list[str]:
        bound = wording.quoted(self.c.estimates["committee"], " bits per word")
        sentences = [f"The upper bound on the entropy from the committee was {bound}."]
        if clear := self._clear:
            gains = [
                f", and added {wording.quoted(e)} to “{name}”" for name, e in clear.added.items() if e.bits
            ]
            sentences[:1] = [
                f"On the {clear.words:,} words that no other item had shown to their subjects, the committee bounded "
                f"the entropy at {wording.quoted(clear.committee, ' bits per word')}{''.join(gains)}.",
                f"On all words the figure was {bound}.",
            ]
        return [*sentences, *self.other_results()]

    def other_results(self) -> list[str]:
        found = self.c.cloze
        return [*_norms(found), *filter(None, map(_difference, found.differences))] if found else []

    def sections(self) -> Iterator[Section]:
        if not (found := self.c.cloze):
            return
        blocks = [
            Paragraph(" ".join(_norms(found))),
            Paragraph("The table of words: shannon-lab norms -o FILE", "note"),
        ]
        yield Section("Norms", blocks, brief=True)
        if found.conditions:
            yield Section("Conditions of the items", [_conditions(found)], brief=True)
            yield Section("Items that differ least", list(map(_weakest, found.differences[:3])))


def _norms(found: ClozeFindings) -> Iterator[str]:
    mean = f"mean cloze was {_quoted(found.cloze)}" if found.cloze.value is not None else ""
    yield (
        f"For {counted(found.words, 'word')}, with a median of {found.answers_a_word:g} answers each, "
        f"{mean or f'mean constraint was {_quoted(found.constraint)}'}."
    )
    reliability = found.reliability
    if reliability.value is not None:
        figure = _quoted(Mean(reliability.value, reliability.low, reliability.high), ".3f")
        yield f"The reliability of {'cloze' if mean else 'constraint'} was {figure}."


def _difference(pair: ItemDifference) -> str:
    name, mean = ("Cloze", pair.cloze) if pair.cloze.value is not None else ("Constraint", pair.constraint)
    how = f"paired over {counted(pair.paired_items, 'item')}" if pair.paired_items > 1 else "between items"
    sentence = f"{name} in “{pair.second}” less that in “{pair.first}” was {_quoted(mean)}, {how}."
    return sentence * (mean.value is not None)


def _conditions(found: ClozeFindings) -> Table:
    rows = [
        (c.condition, c.items, *_cells(c.cloze, c.constraint, c.human_bits, ".2f")) for c in found.conditions
    ]
    rows += [
        (f"{d.second} less {d.first}", d.paired_items, *_cells(d.cloze, d.constraint, d.human_bits, "+.2f"))
        for d in found.differences
    ]
    columns = (
        "Condition",
        ("Items", ","),
        ("Cloze", ">"),
        _INTERVAL,
        ("Constraint", ">"),
        ("Bits", ">"),
        _INTERVAL,
    )
    unpaired = any(d.paired_items < 2 for d in found.differences)
    note = f"Bits are human_bits. Differences are paired by item{', where the conditions share items' * unpaired}."
    return Table(columns, rows, [note])


def _cells(cloze: Mean, constraint: Mean, bits: Mean, form: str) -> list[Cell]:
    values = ["" if mean.value is None else number(mean.value, form) for mean in (cloze, constraint, bits)]
    return [values[0], span(cloze.low, cloze.high, form), *values[1:], span(bits.low, bits.high, form)]


def _weakest(pair: ItemDifference) -> Table:
    """The items that go least with the mean difference, or most against it."""
    sign = -1 if (pair.cloze.value or 0) < 0 else 1
    rows = sorted(pair.cloze_by_item.items(), key=lambda row: sign * row[1])[:_WEAKEST_ITEMS]
    return Table(("Item", (f"Cloze, {pair.second} less {pair.first}", "+.2f")), rows)


def _quoted(mean: Mean, form: str = ".2f") -> str:
    interval = f" (95% interval {wording.typeset(span(mean.low, mean.high, form))})" * (mean.low is not None)
    return wording.number(mean.value, form) + interval
