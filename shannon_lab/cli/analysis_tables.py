"""An analysis as tables for a person to read."""

from rich.text import Text

from shannon_lab.analysis.meanings import meaning
from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.cli.output import counted, print_table, say
from shannon_lab.entropy.estimate import Estimate
from shannon_lab.text.display import visible

_MOST_SUBJECTS_SHOWN = 20


def print_analysis(analysis: Analysis, *, all_subjects: bool) -> None:
    for number, condition in enumerate(analysis.conditions):
        if number:
            say()
        _print_heading(condition)
        _print_estimates(condition)
        _print_subjects(condition, all_subjects)


def _print_heading(c: ConditionResult) -> None:
    study = f"{c.study} (version {c.version})" if c.version > 1 else c.study
    parts = ["SIMULATED" if c.simulated else "", study, c.label, f"{c.game} game", c.direction]
    parts += [
        f"{c.language}, {c.alphabet_size} symbols",
        f"context {c.context}",
        c.feedback and f"saw {c.feedback}",
    ]
    say(" · ".join(filter(None, parts)), "bold")
    sizes = [counted(c.subjects, "subject"), counted(c.passages, "passage"), counted(c.symbols, "symbol")]
    say(f"{', '.join(sizes)} ({c.unsolved:,} unsolved)")
    say()


def _print_estimates(c: ConditionResult) -> None:
    def row(name: str, estimate: Estimate, explanation: str) -> list[Text]:
        cells = (name, _bits(estimate), _interval(estimate), estimate.reason or explanation)
        return [Text(visible(cell), "bold" if name == c.headline else "") for cell in cells]

    rows = [row(name, estimate, meaning(name)) for name, estimate in c.estimates.items()]
    rows += [
        row(f"model {name}", estimate, "The model on the same symbols") for name, estimate in c.models.items()
    ]
    print_table(("Estimate", "Bits", "95% interval", "Meaning"), rows, right=(1, 2))
    say()
    if c.left_out:
        figures = ", ".join(f"{name} {_bits(e)}" for name, e in list(c.with_flagged.items())[:3])
        say(f"Left out: {counted(c.left_out, 'session')} so good that the subject probably had the text.")
        say(f"With them: {figures}.")
    elif c.flagged:
        say(f"Flagged as very good, but kept because they are half or more: {counted(c.flagged, 'session')}.")
    for note in c.notes:
        say(note, "dim")


def _print_subjects(c: ConditionResult, all_subjects: bool) -> None:
    if c.subjects == 1:
        return
    shown = c.by_subject if all_subjects else c.by_subject[:_MOST_SUBJECTS_SHOWN]
    first, *others = list(shown[0].estimates)[:2]
    rows = [
        [
            s.subject + (" (flagged)" if s.flagged else ""),
            f"{s.symbols:,}",
            _bits(s.estimates[first]),
            _interval(s.estimates[first]),
            *(_bits(estimate) for estimate in (*(s.estimates[name] for name in others), *s.models.values())),
        ]
        for s in shown
    ]
    say()
    headers = ("Subject", "Symbols", first, "95% interval", *others, *c.models)
    print_table(headers, rows, right=range(1, len(headers)))
    if len(shown) < c.subjects:
        say(f"… and {c.subjects - len(shown):,} more: --all-subjects lists them.", "dim")


def _bits(estimate: Estimate) -> str:
    return "–" if estimate.bits is None else f"{estimate.bits:.3f}"


def _interval(estimate: Estimate) -> str:
    return "" if estimate.low is None else f"{estimate.low:.2f} to {estimate.high:.2f}"
