"""What `analyze` prints: the answer on one screen, and the rest on request."""

from collections.abc import Iterator

from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.report import analysis_tables as tables
from shannon_lab.report import subject_tables as people
from shannon_lab.report import wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.report.estimates import estimates_table
from shannon_lab.report.table import Block, Paragraph

_MOST_BINS = 8
_SUBJECTS_LISTED = 12


def summary(analysis: Analysis, *, details: bool = False, all_subjects: bool = False) -> Iterator[Block]:
    conditions = analysis.conditions
    yield from tables.scope(analysis)
    if several := len(conditions) > 1:
        yield from _overview(analysis, details)
    for place, c in enumerate(conditions, 1):
        numbered = f"[{place}] " * several
        whole = details or not several
        if whole:
            yield from condition_summary(c, numbered, details=details)
        rest = [
            *(
                block
                for section in account_of(c).sections()
                if details or section.brief
                for block in section.blocks
            ),
            *((people.groups_table(c), people.group_differences(c)) if c.groups else ()),
        ]
        if all_subjects or (details and c.subjects > 1):
            rest.append(
                people.subjects_table(c, None if all_subjects else _SUBJECTS_LISTED, "--all-subjects")
            )
        if rest and not whole:
            yield Paragraph(numbered + wording.short_names(conditions)[place - 1], "strong")
        yield from rest


def condition_summary(c: ConditionResult, numbered: str = "", *, details: bool = False) -> Iterator[Block]:
    yield Paragraph(
        numbered + "SIMULATED · " * c.simulated + wording.title(c).removesuffix(", simulated"), "strong"
    )
    yield Paragraph(f"{wording.setting(c)}\n{wording.sizes(c)}")
    yield from _headline(c)
    yield from tables.added(c)
    if details or any(estimate.bits is not None for estimate in (*c.estimates.values(), *c.models.values())):
        yield estimates_table(c, brief=not details)
    yield from people.left_out(c)
    if not details:
        yield from people.restated_headline(c)
    yield from (
        Paragraph(note, "note") for note in (*c.notes[: None if details else 1], *tables.model_caveats(c))
    )
    if details:
        yield people.restated_table(c)
        yield from tables.whole_text(c)
        yield tables.models_table(c)
        yield from (tables.disagreements(c, name, most=3) for name in c.model_comparisons)
        if c.by_context:
            yield tables.context_table(c, c.by_context)
        if c.calibration:
            yield tables.calibration_table(c.calibration)


def _headline(c: ConditionResult) -> Iterator[Paragraph]:
    estimate = c.estimates[c.headline]
    if estimate.bits is None:
        yield Paragraph(f"No figure to quote. {estimate.reason}", "strong")
        return
    yield Paragraph(account_of(c).finding(), "strong")
    yield (
        Paragraph(wording.caution(c), "caution")
        if c.caution
        else Paragraph(f"Quote this figure: {c.headline}.")
    )


def _overview(analysis: Analysis, details: bool) -> Iterator[Block]:
    conditions = analysis.conditions
    studies = wording.listed(list(dict.fromkeys(c.study for c in conditions)))
    simulated = "SIMULATED · " * all(c.simulated for c in conditions)
    units = wording.listed(list(dict.fromkeys(c.unit for c in conditions)), "or")
    scale = f"{len(conditions)} conditions, in bits a {units}"
    yield Paragraph(f"{simulated}{wording.shortened(studies, 40)}: {scale}", "strong")
    for pooled in analysis.across_contexts:
        first, numbers = conditions[pooled.conditions[0]], [f"[{n + 1}]" for n in pooled.conditions]
        if details or 2 < len(pooled.curve.bins) <= _MOST_BINS:
            yield tables.context_table(first, pooled.curve)
        elif pooled.curve.limit.bits is not None:
            yield Paragraph(
                f"Context in {wording.listed(numbers)}: {tables.context_limit(first, pooled.curve)}"
            )
    yield tables.overview_table(analysis)
    if not details:
        yield from tables.added_in_each(analysis)
    yield tables.comparisons_table(analysis)
    if not details:
        yield from people.left_out(*conditions)
        notes = [note for c in conditions for note in (*c.notes[:1], *tables.model_caveats(c))]
        yield from (Paragraph(note, "note") for note in dict.fromkeys(notes))
