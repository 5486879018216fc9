"""A study's design, for its experimenter."""

from collections import Counter
from collections.abc import Iterator

from shannon_lab.games.task import Task
from shannon_lab.report.table import Block, Paragraph, Table
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.studies.definition import Study
from shannon_lab.studies.lists import Dealer
from shannon_lab.studies.materials import Materials
from shannon_lab.studies.outline import advice, rough_minutes
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.display import counted
from shannon_lab.text.items import CHECK
from shannon_lab.text.losses import folding_report
from shannon_lab.text.units import Unit


def design_summary(design: StudyDesign, standing: str) -> Iterator[Block]:
    """`standing` is a sentence on whether the study is frozen in the database."""
    study, dealer = design.study, design.dealer
    yield Paragraph(f"{study.name}: no problems. {standing}", "strong")
    rows = [
        row for number, each in enumerate(dealer.materials, 1) for row in _block_rows(dealer, number, each)
    ]
    yield Table(["Block", "Game", "Context", "Alphabet", "Texts", "Length", "Also"], rows)
    yield from (Paragraph(f"{label:<12}{value}") for label, value in _facts(design))
    yield from _folding(dealer)
    if notes := [Paragraph(f"- {note}") for note in advice(dealer)]:
        yield from (Paragraph("Before you recruit:", "strong"), *notes)


def _folding(dealer: Dealer) -> Iterator[Block]:
    """What each alphabet drops or changes in the texts that are played in it."""
    texts: dict[Alphabet, dict[str, None]] = {}
    for each in dealer.materials:
        texts.setdefault(each.alphabet, {}).update(dict.fromkeys(p.text for p in each.passages))
    for alphabet, own in texts.items():
        if lines := folding_report("\n".join(own), alphabet):
            yield Paragraph(f"Folding to the alphabet {alphabet.name!r}:", "strong")
            yield from (Paragraph(f"- {line}") for line in lines)


def dealt_lists(dealer: Dealer) -> Iterator[Block]:
    rows = [
        [str(number) if first else "", task.passage.name, _role(task), _places(task)]
        for number in range(1, dealer.lists + 1)
        for first, task in ((not place, task) for place, task in enumerate(dealer.deal(number)))
    ]
    yield Table([("List", "d"), "Passage", "Played as", "Positions"], rows)
    if any(
        each.block.own_places or (each.block.shuffle and each.per_subject > 1) for each in dealer.materials
    ):
        yield Paragraph("Where each subject draws their own order or places, these are one subject's.")


def _block_rows(dealer: Dealer, number: int, materials: Materials) -> list[list[str]]:
    block = materials.block
    lengths = sorted({task.length for task in dealer.deal_block(materials, 1) if not task.practice})
    symbols = f"{block.snippets} × {lengths[0] // block.snippets}" if block.snippets else str(lengths[0])
    if block.items:
        symbols = "by item"
    limits = [
        f"{limit:g} {name.replace('_', ' ')}"
        for name, limit in block.limits.model_dump(exclude_none=True).items()
    ]
    rows: list[list[str]] = []
    for rules in materials.conditions:
        also = [
            *(["aids"] if materials.offers_aids(rules) else []),
            *(["practice"] if materials.practice else []),
            *([f"feedback by {rules.feedback}"] if rules.feedback else []),
            *(["between subjects"] if block.between_subjects else []),
            *(f"{key} {value}" for key, value in rules.options),
            *limits,
        ]
        rows.append(
            [
                f"{number} {rules.label}".strip(),
                f"{rules.game} in reverse" if rules.reverse else rules.game.name,
                str(rules.context),
                f"{rules.alphabet.name} ({len(rules.alphabet)})",
                "" if rows else f"{materials.per_subject} of {len(materials.items)}",
                "listed" if block.spans else symbols,
                ", ".join(also),
            ]
        )
    return rows


def _facts(design: StudyDesign) -> Iterator[tuple[str, str]]:
    study, dealer = design.study, design.dealer
    tasks, cap = [task for task in dealer.deal(1) if not task.practice], study.recruitment.max_subjects
    subjects = f"up to {cap:,}" if cap else "any number"
    texts = Counter("item" if task.variant else "passage" for task in tasks)
    for task in tasks:
        texts[task.rules.game.unit] += task.length
    lists = counted(dealer.lists, "list")
    minutes = max(1, round(rough_minutes(dealer, design.procedure)))
    yield "Subjects", f"{subjects}, over {lists}" if study.recruitment.open else "closed"
    yield "Each plays", ", ".join(counted(count, name) for name, count in texts.items())
    yield "Duration", f"roughly {minutes} minutes; time a pilot to be sure"
    yield "Pages", ", ".join(_pages(study, in_symbols=Unit.SYMBOL in texts))
    yield "Interface", study.interface
    yield "Exclusions", ", ".join(_exclusions(study, dealer)) or "none"
    if bonus := study.bonus:
        yield (
            "Bonus",
            f"{bonus.base:.2f} + {bonus.per_bit:g} a doubling, up to {bonus.cap:.2f} {bonus.currency}",
        )
    if study.online.recruiter:
        yield "Recruiter", study.online.recruiter


def _pages(study: Study, *, in_symbols: bool) -> list[str]:
    shown = {
        "consent": study.consent,
        "instructions": True,
        "keyboard check": study.instructions.keyboard_check and in_symbols,
        "lessons": study.instructions.lessons and in_symbols,
        "breaks": study.break_every,
        counted(len(study.questions), "question"): study.questions,
        "debrief": study.debrief,
    }
    return [name for name, present in shown.items() if present]


def _exclusions(study: Study, dealer: Dealer) -> list[str]:
    rules = study.exclusions.model_dump(exclude={"answers"}, exclude_none=True)
    rules["knew_text"] &= study.ask_if_known and not all(block.items for block in study.blocks)
    limits = [
        name if value is True else f"{name} {value:g}" for name, value in rules.items() if value is not False
    ]
    has_checks = any(variant.role == CHECK for each in dealer.materials for variant in each.variants)
    if has_checks and study.exclusions.max_failed_checks is None:
        limits.append("over half of the checks failed")
    return [*limits, *(f"{key} is {' or '.join(given)}" for key, given in study.exclusions.answers.items())]


def _role(task: Task) -> str:
    return "practice" if task.practice else task.rules.label or f"{task.rules.game}, {task.rules.context}"


def _places(task: Task) -> str:
    return ", ".join(str(start) if stop == start + 1 else f"{start}-{stop - 1}" for start, stop in task.spans)
