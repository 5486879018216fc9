"""An analysis as tables for a person to read."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from rich.text import Text

from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.cli.finding_tables import (
    print_calibration,
    print_comparison,
    print_context_curve,
    print_subjects,
    print_whole_text,
)
from shannon_lab.cli.model_tables import print_comparisons
from shannon_lab.cli.output import counted, print_table, say
from shannon_lab.report.estimate_text import bits, interval, quoted
from shannon_lab.report.meanings import EXPONENT_PREFIX, WITH_MODEL, meaning
from shannon_lab.stats.estimate import Estimate

_PEOPLE_ALONE = (
    *("committee", "conditioned", "upper", "lower"),
    *("average_subject", "average_capital", "best_subject"),
)
_CLASSIC = ("classic_upper", "classic_lower")
_RESTATED = ("committee", "conditioned", "upper", "average_subject", *WITH_MODEL)


def print_analysis(analysis: Analysis, *, all_subjects: bool) -> None:
    for number, c in enumerate(analysis.conditions, 1):
        if number > 1:
            say()
            say()
        _print_heading(c, f"[{number}] " if len(analysis.conditions) > 1 else "")
        _print_headline(c)
        _print_estimates(c)
        _print_omissions(c)
        for note in c.notes:
            say(note, "dim")
        people = "the mean loss" if c.histogram is None else "upper"
        print_comparisons(c.model_comparisons, people=people, reverse=c.direction == "reverse")
        if c.by_context:
            print_context_curve(c.by_context, "Context")
        if c.calibration:
            print_calibration(c.calibration)
        if c.subjects > 1:
            print_subjects(c.by_subject, everyone=all_subjects)
    for pooled in analysis.across_contexts:
        print_context_curve(pooled.curve, "Context in " + "".join(f"[{n + 1}]" for n in pooled.conditions))
    for comparison in analysis.comparisons:
        print_comparison(comparison)


def _print_heading(c: ConditionResult, number: str) -> None:
    study = f"{c.study} (version {c.version})" if c.version > 1 else c.study
    parts = ["SIMULATED" if c.simulated else "", study, c.label, f"{c.game} game", c.direction]
    say(number + " · ".join(filter(None, parts)), "bold")
    rules = [
        f"{c.language}, {c.alphabet_size} symbols",
        f"context {c.context}",
        c.feedback and f"saw {c.feedback}",
    ]
    say(" · ".join(filter(None, rules)))
    sizes = [counted(c.subjects, "subject"), counted(c.passages, "passage"), counted(c.symbols, "symbol")]
    say(f"{', '.join(sizes)} played ({c.distinct_symbols:,} distinct, {c.unsolved:,} unsolved)")
    say()


def _print_headline(c: ConditionResult) -> None:
    estimate = c.estimates[c.headline]
    if estimate.bits is None:
        say(f"No figure to quote. {estimate.reason}", "bold")
    else:
        say(f"The entropy is at most {quoted(estimate)}.", "bold")
        who = "simulated subjects" if c.simulated else "people"
        say(c.caution or f"Quote this figure: {c.headline}, from {who} alone.")
    if c.whole_text:
        print_whole_text(c.whole_text)
    say()


def _print_estimates(c: ConditionResult) -> None:
    sections = {
        "People alone": _PEOPLE_ALONE,
        "People and model": WITH_MODEL,
        "As in the papers": _CLASSIC,
    }
    rows: list[list[Text]] = []
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for title, names in sections.items():
        shown = {name: c.estimates[name] for name in names if name in c.estimates}
        if shown:
            rows.append([Text(title, "italic")])
        for name, estimate in shown.items():
            cells = (f" {name}", bits(estimate), interval(estimate), meaning(name))
            rows.append([Text(cell, "bold" if name == c.headline else "") for cell in cells])
            reasons[estimate.reason].append(name)
    print_table(("Estimate", "Bits", "95% interval", "Meaning"), rows, right=(1, 2))
    say()
    for reason, lacking in reasons.items():
        if reason:
            say(f"{', '.join(lacking)}: {reason}")
    if c.assisted_by:
        say(f"The model that assists is {c.assisted_by}.", "dim")
    exponents = {
        "λ=" + name.removeprefix(EXPONENT_PREFIX).replace("inf", "∞"): estimate
        for name, estimate in c.estimates.items()
        if name.startswith(EXPONENT_PREFIX)
    }
    if exponents and c.subjects > 1:
        say("The committee splits its capital over weights in proportion to capital^λ:", "dim")
        say(f"  {_listed(exponents)}", "dim")
    if exponents and c.per_distinct_symbol and c.symbols != c.distinct_symbols * c.subjects:
        say("A committee counts each distinct symbol once. So counted, the others are:", "dim")
        say(f"  {_listed(c.per_distinct_symbol)}", "dim")


def _print_omissions(c: ConditionResult) -> None:
    restated = {"flagged": c.with_flagged, "excluded": c.with_excluded, "repeated": {}}
    for kind, estimates in restated.items():
        omissions = [omission for omission in c.omissions if omission.kind == kind]
        for reason, count in Counter(omission.reason for omission in omissions).items():
            symbols = counted(sum(o.symbols for o in omissions if o.reason == reason), "symbol")
            say(f"Left out, {kind}: {counted(count, 'session')} ({symbols}): {reason}.")
        if figures := {
            n: estimates[n] for n in _RESTATED if n in estimates and estimates[n].bits is not None
        }:
            say(f"  With them: {_listed(figures)}")


def _listed(estimates: Mapping[str, Estimate]) -> str:
    return ", ".join(f"{name} {bits(estimate)}" for name, estimate in estimates.items())
