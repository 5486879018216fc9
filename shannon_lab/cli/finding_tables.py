"""The lesser tables of an analysis."""

from collections.abc import Sequence

from shannon_lab.analysis.findings import Calibration, Comparison, ContextCurve, WholeText
from shannon_lab.analysis.results import SubjectResult
from shannon_lab.cli.output import print_table, say
from shannon_lab.report.estimate_text import bits, interval, quoted

_MOST_SUBJECTS_SHOWN = 12
_LONGEST_HEADER = 12


def print_whole_text(found: WholeText) -> None:
    if found.estimate.bits is not None:
        say(f"For the whole text: {quoted(found.estimate)}, since {found.model} needs")
        say(
            f"{found.model_on_played:.2f} on the symbols played and {found.model_on_text:.2f} on the whole "
            f"(slope {found.slope:.2f}, r = {found.correlation:.2f})."
        )
        if found.estimate.note:
            say(found.estimate.note, "dim")


def print_context_curve(curve: ContextCurve, title: str) -> None:
    guessed = curve.bins[0].lower is not None
    rows = [
        [
            f"{part.shortest:,}" + (f" to {part.longest:,}" if part.longest > part.shortest else ""),
            f"{part.symbols:,}",
            bits(part.upper),
            interval(part.upper),
            *([bits(part.lower)] if part.lower else []),
        ]
        for part in curve.bins
    ]
    say()
    headers = (title, "Symbols", "upper" if guessed else "Mean loss", "95% interval", *["lower"] * guessed)
    print_table(headers, rows, right=range(len(headers)))
    if curve.limit.bits is None:
        say(curve.limit.reason, "dim")
    else:
        say(f"Extrapolated to endless context: {quoted(curve.limit)}.")
        say(
            f"The fit is {curve.scale:.2f}·n^({curve.exponent:.2f} − 1) + {curve.limit.bits:.2f}. It is no bound.",
            "dim",
        )


def print_calibration(calibration: Calibration) -> None:
    say()
    rows = [[f"{part.stake:.0%}", f"{part.hit_rate:.0%}", f"{part.bets:,}"] for part in calibration.bins]
    print_table(("Staked", "Right", "Bets"), rows, right=(0, 1, 2))
    say(
        f"Overconfidence, the mean stake less the share right: {100 * calibration.overconfidence:+.1f} points.",
        "dim",
    )


def print_subjects(subjects: Sequence[SubjectResult], *, everyone: bool) -> None:
    shown = subjects if everyone else subjects[:_MOST_SUBJECTS_SHOWN]
    first, *others = list(shown[0].estimates)[:2]
    calibrated = any(s.calibration for s in shown)
    # One model is as many as fit beside a name. The JSON has them all.
    models = [name for name, loss in shown[0].models.items() if loss.bits is not None][:1]
    rows = [
        [
            s.subject + (" (flagged)" if s.flagged else ""),
            f"{s.symbols:,}",
            bits(s.estimates[first]),
            interval(s.estimates[first]),
            *(bits(s.estimates[name]) for name in others),
            *(bits(s.models[name]) for name in models),
            *([f"{100 * s.calibration.overconfidence:+.1f}"] if s.calibration else []),
        ]
        for s in shown
    ]
    say()
    headers = (
        "Subject",
        "Symbols",
        first,
        "95% interval",
        *others,
        *(name if len(name) <= _LONGEST_HEADER else "Model" for name in models),
        *["Overconfidence"] * calibrated,
    )
    print_table(headers, rows, right=range(1, len(headers)))
    if len(shown) < len(subjects):
        say(f"… and {len(subjects) - len(shown):,} more: --all-subjects lists them.", "dim")


def print_comparison(c: Comparison) -> None:
    first, second = f"[{c.first + 1}]", f"[{c.second + 1}]"
    if c.kind == "direction":
        first, second = f"forward {first}", f"reverse {second}"
    pairing = f"paired on {' and '.join(c.paired_on)}" if c.paired_on else "unpaired"
    say()
    say(f"{second.capitalize()} less {first}, {pairing}", "bold")
    if c.difference.bits is None:
        say(c.difference.reason)
        return
    say(f"{bits(c.second_bits)} − {bits(c.first_bits)} = {quoted(c.difference, '+.3f')}")
    say("Each side is upper for guesses, and the mean loss for bets.", "dim")
    if c.difference.note:
        say(c.difference.note)
