"""The names that the report gives to conditions and estimates."""

from shannon_lab.analysis.results import ConditionResult
from shannon_lab.games.task import ContextRule
from shannon_lab.report import estimate_text
from shannon_lab.report.meanings import EXPONENT_PREFIX
from shannon_lab.stats.estimate import Estimate
from shannon_lab.text.display import counted

_LABELS = {
    "upper": "Upper bound",
    "lower": "Lower bound",
    "classic_upper": "Classic upper bound",
    "classic_lower": "Classic lower bound",
}
_LANGUAGES = {
    "de": "German", "en": "English", "es": "Spanish", "fr": "French", "it": "Italian", "ms": "Malay",
    "pt": "Portuguese", "ru": "Russian", "tr": "Turkish", "uk": "Ukrainian", "zh": "Chinese",
}  # fmt: skip
_GAMES = {"guess": "guessing", "once": "one guess", "gamble": "gambling", "spread": "spread betting"}


def label(name: str) -> str:
    """An estimate's name in a paper."""
    if name.startswith(EXPONENT_PREFIX):
        return f"Committee, λ = {name.removeprefix(EXPONENT_PREFIX).replace('inf', '∞')}"
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


def players(c: ConditionResult) -> str:
    return "Simulated subjects" if c.simulated else "People"


def title(c: ConditionResult) -> str:
    study = f"{c.study} (version {c.version})" if c.version > 1 else c.study
    parts = (c.label, _GAMES[c.game], c.direction == "reverse" and "in reverse", c.simulated and "simulated")
    return f"{study}: {', '.join(part for part in parts if part)}"


def language(c: ConditionResult) -> str:
    return _LANGUAGES.get(c.language, f"the language “{c.language}”")


def setting(c: ConditionResult) -> str:
    """What tells apart two conditions of one title."""
    feedback = f", feedback from {c.feedback}" if c.feedback else ""
    return f"{language(c)}, alphabet of {c.alphabet_size:,}, context: {c.context}{feedback}"


def context_in_words(c: ConditionResult) -> str:
    rule = ContextRule.parse(c.context)
    side = "following" if c.direction == "reverse" else "preceding"
    extent = {
        "all": f"all the {side} text",
        "window": f"only the {counted(rule.size, f'{side} symbol')}",
        "snippet": f"the {counted(rule.size, 'symbol')} {side} each snippet and what they had played of it",
    }[rule.extent]
    return f"{extent}, {'with the lead-in as printed' if rule.printed else 'reduced to that alphabet'}"


def number(value: float | None, form: str = ".2f") -> str:
    return "–" if value is None else f"{value:{form}}".replace("-", "−")


def interval(estimate: Estimate, form: str = ".2f") -> str:
    return estimate_text.interval(estimate, form).replace("-", "−")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
