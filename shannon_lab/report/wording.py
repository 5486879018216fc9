"""How conditions and numbers are put into words."""

from collections.abc import Callable, Sequence

from iso639 import Lang, is_language

from shannon_lab.analysis.results import ConditionResult
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import ContextRule
from shannon_lab.report import table
from shannon_lab.stats.estimate import Estimate
from shannon_lab.text.display import counted

_NO_LANGUAGE = ("mis", "mul", "und", "zxx")


def players(c: ConditionResult) -> str:
    return "Simulated subjects" if c.simulated else "People"


def subjects(c: ConditionResult, count: int) -> str:
    return counted(count, "simulated subject" if c.simulated else "subject")


def title(c: ConditionResult) -> str:
    study = f"{c.study} (version {c.version})" if c.version > 1 else c.study
    parts = (
        c.label,
        game_named(c.game).title,
        c.direction == "reverse" and "in reverse",
        c.simulated and "simulated",
    )
    return f"{study}: {', '.join(part for part in parts if part)}"


def short_names(conditions: Sequence[ConditionResult]) -> list[str]:
    """For each condition, only what tells it from the others."""
    parts: list[tuple[str, ...]] = [() for _ in conditions]
    for trait in _TRAITS:
        longer = [(*own, trait(c)) for own, c in zip(parts, conditions, strict=True)]
        if len(set(longer)) > len(set(parts)):
            parts = longer
    return [", ".join(filter(None, own)) or title(c) for own, c in zip(parts, conditions, strict=True)]


def language(c: ConditionResult) -> str:
    code = c.language.partition("-")[0].lower()
    if not is_language(code, ("pt1", "pt3")) or code in _NO_LANGUAGE:
        return f"an unnamed language (code {c.language})"
    return Lang(code).name.partition(" (")[0]  # As in "Malay (macrolanguage)".


def has_items(c: ConditionResult) -> bool:
    """Whether the text came from an item sheet. Counted answers, which have no design, always do."""
    return bool(c.design.item_conditions) if c.design else not c.sessions


def passages(c: ConditionResult, count: int) -> str:
    return counted(count, "item" if has_items(c) else "passage")


def sessions(c: ConditionResult, count: int) -> str:
    """On an item sheet, each subject's answer to an item is stored as a session."""
    return counted(count, "trial" if has_items(c) else "session")


def setting(c: ConditionResult) -> str:
    """The details that distinguish two conditions with the same title."""
    alphabet = f", alphabet of {c.alphabet_size:,}" * (c.unit == "symbol")
    feedback = f", feedback from {c.feedback}" * bool(c.feedback)
    return f"{language(c)}{alphabet}, context: {c.context}{feedback}"


def sizes(c: ConditionResult) -> str:
    """What the estimates rest on."""
    if not (used := c.analysed).symbols:
        return f"{counted(c.subjects, 'subject')}, all left out"
    who = f"{used.subjects:,} of " * (used.subjects < c.subjects) + counted(c.subjects, "subject")
    who = who if c.subjects else "Counted answers"
    played = f"{counted(used.symbols, c.unit)} analysed ({c.distinct_symbols:,} distinct)"
    return f"{who}, {passages(c, used.passages)}, {played}"


def caution(c: ConditionResult) -> str:
    """The caution, made to say that the figure is not for quoting where it gives only the cause."""
    return "Not for quoting. " * bool(c.caution and "quot" not in c.caution) + c.caution


def context_in_words(c: ConditionResult) -> str:
    rule = ContextRule.parse(c.context)
    side = "following" if c.direction == "reverse" else "preceding"
    before = f"the {counted(rule.size, c.unit)} {side} each snippet and " * bool(rule.size)
    extent = {
        "all": f"all the {side} text",
        "window": f"only the {counted(rule.size, f'{side} {c.unit}')}" if rule.size else "none of the text",
        "snippet": f"only {before}what they had played of {'it' if rule.size else 'each snippet'}",
    }[rule.extent]
    return f"{extent}, {'with the lead-in as printed' if rule.printed else 'reduced to the alphabet'}"


def typeset(numbers: str) -> str:
    return numbers.replace("-", "−")


def number(value: float | None, form: str = ".2f") -> str:
    return typeset(table.number(value, form))


def interval(estimate: Estimate) -> str:
    return typeset(table.span(estimate.low, estimate.high))


def quoted(estimate: Estimate, unit: str = "") -> str:
    """An estimate for use in a sentence."""
    within = "" if estimate.low is None else f" (95% CI {interval(estimate)})"
    return f"{number(estimate.bits)}{unit}{within}"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _reach(c: ConditionResult) -> str:
    rule = ContextRule.parse(c.context)
    return "all context" if rule.extent == "all" else f"{rule.extent} of {rule.size:,}"


_TRAITS: tuple[Callable[[ConditionResult], str], ...] = (
    lambda c: c.study,
    lambda c: f"version {c.version}",
    lambda c: c.label,
    lambda c: game_named(c.game).title,
    lambda c: c.direction,
    _reach,
    lambda c: c.context.split()[-1],
    lambda c: f"feedback from {c.feedback}" if c.feedback else "no feedback",
    language,
    lambda c: f"alphabet of {c.alphabet_size:,}",
    lambda c: "simulated" * c.simulated,
)
