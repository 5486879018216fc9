"""How conditions and numbers are put into words."""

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


def title(c: ConditionResult) -> str:
    study = f"{c.study} (version {c.version})" if c.version > 1 else c.study
    parts = (
        c.label,
        game_named(c.game).title,
        c.direction == "reverse" and "in reverse",
        c.simulated and "simulated",
    )
    return f"{study}: {', '.join(part for part in parts if part)}"


def language(c: ConditionResult) -> str:
    code = c.language.partition("-")[0].lower()
    if not is_language(code, ("pt1", "pt3")) or code in _NO_LANGUAGE:
        return f"an unnamed language (code {c.language})"
    return Lang(code).name.partition(" (")[0]  # As in "Malay (macrolanguage)".


def unit(c: ConditionResult) -> str:
    return str(game_named(c.game).unit)


def setting(c: ConditionResult) -> str:
    """The details that distinguish two conditions with the same title."""
    feedback = f", feedback from {c.feedback}" if c.feedback else ""
    return f"{language(c)}, alphabet of {c.alphabet_size:,}, context: {c.context}{feedback}"


def sizes(c: ConditionResult) -> str:
    played = (
        f"{counted(c.symbols, 'symbol')} played ({c.distinct_symbols:,} distinct, {c.unsolved:,} unsolved)"
    )
    return f"{counted(c.subjects, 'subject')}, {counted(c.passages, 'passage')}, {played}"


def context_in_words(c: ConditionResult) -> str:
    rule = ContextRule.parse(c.context)
    side = "following" if c.direction == "reverse" else "preceding"
    extent = {
        "all": f"all the {side} text",
        "window": f"only the {counted(rule.size, f'{side} symbol')}",
        "snippet": f"the {counted(rule.size, 'symbol')} {side} each snippet and what they had played of it",
    }[rule.extent]
    return f"{extent}, {'with the lead-in as printed' if rule.printed else 'reduced to that alphabet'}"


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


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
