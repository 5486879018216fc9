"""The methods paragraph: what was done in one condition, with its own numbers, ready for a paper."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from itertools import chain

from shannon_lab.analysis.findings import Comparison
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.models.registry import DEFAULT_MODEL, resolve_model
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.report.procedure import procedure
from shannon_lab.report.subject_tables import restated_headline
from shannon_lab.report.wording import listed, number, quoted, short_names
from shannon_lab.stats.estimate import Estimate

_WORDFREQ = (
    "Word frequencies are from wordfreq 3 (Speer, 2022; CC BY-SA 4.0), whose sources include the freely available "
    "SUBTLEX lists of Brysbaert and colleagues, OpenSubtitles, Wikipedia and Google Books Ngrams."
)
_SPEER = "Speer, R. (2022). rspeer/wordfreq: v3.0. Zenodo. doi:10.5281/zenodo.7199437."


def methods_paragraph(c: ConditionResult) -> str:
    """A condition's design, omissions, estimators, results and software versions, as a paragraph for a paper.

    Parameters
    ----------
    c
        One of `Analysis.conditions`.

    Returns
    -------
    str
        Check it against the experiment where the log was imported.

    Examples
    --------
    >>> lab.methods_paragraph(lab.analyze("lab.db", models="none", quick=True).conditions[0])[:24]
    'These data are simulated'
    """
    method = [*account_of(c).method(), *c.notes] if c.distinct_symbols else []
    credit = [_WORDFREQ] * _uses_word_frequencies(c)
    return " ".join((*procedure(c), *method, *_findings(c), *_differences(c), *credit, software(c)))


def software(*conditions: ConditionResult) -> str:
    losses = [(name, loss) for c in conditions for name, loss in _models_run(c)]
    used = (resolve_model(name).libraries for name, loss in losses if loss.bits is not None)
    lists = ["wordfreq"] * any(map(_uses_word_frequencies, conditions))
    versions = ", ".join(
        f"{name} {version(name)}" for name in dict.fromkeys(chain(("numpy", "scipy"), lists, *used))
    )
    return f"The analysis used shannon-lab {version('shannon-lab')} (Python {platform.python_version()}, {versions})."


def references(*conditions: ConditionResult) -> list[str]:
    cited = {reference for c in conditions for reference in account_of(c).references}
    return sorted(cited.union([_SPEER] * any(map(_uses_word_frequencies, conditions))))


def _models_run(c: ConditionResult) -> list[tuple[str, Estimate]]:
    """A house's losses were logged before play, and its files may be gone."""
    return [(name, loss) for name, loss in c.models.items() if not (c.house and c.house.name == name)]


def _uses_word_frequencies(c: ConditionResult) -> bool:
    if c.house:
        return not {DEFAULT_MODEL, "words"}.isdisjoint(c.models)
    return bool(c.models or c.unit == "word" or (c.design and c.design.aided))


def _findings(c: ConditionResult) -> Iterator[str]:
    account, headline = account_of(c), c.estimates[c.headline]
    if headline.bits is None:
        yield f"No estimate could be made. {headline.reason}"
        yield from account.other_results()
        return
    first, *others = account.results()
    yield from filter(None, (first, c.caution, *(each.text for each in restated_headline(c)), *others))
    for name, loss in c.models.items():
        if loss.bits is not None:
            yield f"The model “{name}” needed {quoted(loss)} on the same {c.unit}s. {loss.note}".strip()
        if name == c.assisted_by and account.has("assisted") and not c.house:
            yield f"The subjects and that model together gave {quoted(c.estimates['assisted'])}."
        if (added := c.added.get(name)) and added.bits is not None and (sentence := account.added_to(name)):
            yield sentence


def _differences(c: ConditionResult) -> Iterator[str]:
    for first, second, pair in c.contrasts:
        yield from _difference(c, pair, *(f"“{name}”" for name in short_names((first, second))))
    for pair in c.group_differences:
        names = (f"the group “{c.groups[number].value}”" for number in (pair.first, pair.second))
        yield from _difference(c, pair, *names)
    if len(c.contrasts) + len(c.group_differences) > 1:
        yield "These intervals make no allowance for multiple comparisons."
    if c.groups and c.reliability and c.reliability.value is not None:
        yield f"The subjects' scores, adjusted for their text, had a reliability of {number(c.reliability.value)}."


def _difference(c: ConditionResult, pair: Comparison, first: str, second: str) -> Iterator[str]:
    if pair.difference.bits is not None:
        shared = [f"{c.unit}s" if what == "symbols" else what for what in pair.paired_on]
        yield (
            f"A typical subject's {account_of(c).loss} was {number(pair.second_bits.bits)} for {second} and "
            f"{number(pair.first_bits.bits)} for {first}, a difference of {quoted(pair.difference, ' bits')}, "
            f"{f'paired on {listed(shared)}' if shared else 'unpaired'}. {pair.difference.note}"
        ).strip()
