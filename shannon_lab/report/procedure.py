"""The first half of the methods paragraph: what the subjects did, and who was left out."""

from collections import Counter
from collections.abc import Iterator

from shannon_lab.analysis.design import Design
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.games.game import Bets
from shannon_lab.games.registry import game_named
from shannon_lab.report import wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.store.sessions import Origin
from shannon_lab.studies.lessons import needs_stakes_lesson
from shannon_lab.text.display import counted

_PLACES = {Origin.TERMINAL: "at a terminal", Origin.BROWSER: "in a web browser"}


def procedure(c: ConditionResult) -> Iterator[str]:
    if c.simulated:
        yield "These data are simulated: programs played, and no person took part."
    alphabet = f" over an alphabet of {c.alphabet_size:,} symbols" * (c.unit == "symbol")
    way = ", from the end of the text backwards" * (c.direction == "reverse")
    version = f"version {c.version}" + f", condition “{c.label}”" * bool(c.label)
    who = wording.subjects(c, c.subjects) if c.subjects else "subjects"
    text = f"{wording.passages(c, c.passages)} in {wording.language(c)}"
    yield f"In the study “{c.study}” ({version}), {who} predicted text from {text}{alphabet}{way}."
    design = c.design
    if design:
        yield from _assignment(design)
    yield f"They {game_named(c.game).method}, seeing {wording.context_in_words(c)}."
    if design:
        yield from (*_limits(c, design), *_setting(c, design), *_preparation(c, design))
    if not c.sessions:
        yield f"Their {c.symbols:,} answers were imported as counts."
        return
    sessions = f"{wording.sessions(c, c.sessions)} and " * (c.sessions != c.symbols)
    yield f"This gave {sessions}{counted(c.symbols, f'played {c.unit}')}{_unsolved(c)}."
    yield from _omissions(c)


def ground(c: ConditionResult, reason: str) -> str:
    """The reason for an exclusion, with a question in its own words and not by its key."""
    if not (study := c.design and c.design.study):
        return reason
    grounds = {
        f"answer to the question {question.key}": (
            f"answered {wording.listed([f'“{answer}”' for answer in answers], 'or')} to “{question.prompt}”"
        )
        for question in study.questions
        if (answers := study.exclusions.answers.get(question.key))
    }
    return "; ".join(grounds.get(part, part) for part in reason.split("; "))


def _assignment(design: Design) -> Iterator[str]:
    if design.study and len(design.study.blocks) > len(design.blocks):
        yield f"These data are from {len(design.blocks)} of the study's {len(design.study.blocks)} blocks."
    if len(design.item_conditions) > 1:
        names = wording.listed([f"“{name}”" for name in design.item_conditions if name])
        yield f"The items were in the conditions {names}{', dealt in balanced lists' * bool(design.blocks)}."
    for block in design.blocks[:1]:
        if len(block.conditions) > 1:
            names = wording.listed([f"“{name}”" for name in block.conditions])
            if block.between_subjects:
                yield f"The conditions {names} were varied between subjects, who were assigned to them in turn."
            else:
                yield f"The conditions {names} were rotated over each subject's passages, in a Latin square."
        if block.snippets:
            places = "drawn afresh for each subject" if block.own_places else "the same for all subjects"
            yield f"Each passage gave {counted(block.snippets, 'snippet')} from random places, {places}."


def _limits(c: ConditionResult, design: Design) -> Iterator[str]:
    every = dict.fromkeys(block.limits for block in design.blocks)
    where = " in part of the study" * (len(every) > 1)
    for limits in every:
        if (misses := limits.guesses_per_symbol) and game_named(c.game).several_moves:
            guesses = f"{misses:,} wrong {'guess' if misses == 1 else 'guesses'}"
            yield f"After {guesses} at a {c.unit}{where}, they were told it."
        ends = [f"{limits.minutes:g} minutes of play"] if limits.minutes else []
        ends += [counted(limits.guesses, "response")] if limits.guesses else []
        if ends:
            yield f"A passage ended early{where} after {wording.listed(ends, 'or')}."


def _setting(c: ConditionResult, design: Design) -> Iterator[str]:
    imported = design.origins[Origin.IMPORT]
    if places := [place for origin, place in _PLACES.items() if design.origins[origin]]:
        yield f"They played {wording.listed(places, 'or')}."
    if imported:
        yield f"{'The' if imported == c.sessions else 'Some'} responses were imported from a log."
    # A log that names no aids may just not have recorded them.
    if c.unit == "symbol" and (design.aided or not imported):
        some = f" in {design.aided:,} of the sessions" * (design.aided < c.sessions)
        yield (
            f"Letter tables and a dictionary were on offer{some}."
            if design.aided
            else "No aids were offered."
        )
    if design.item_conditions and not imported:
        yield f"They were {'' if design.told else 'not '}told the true {c.unit} after each answer."
    if c.feedback:
        yield f"After each {c.unit} they saw the score of the model “{c.feedback}”."


def _preparation(c: ConditionResult, design: Design) -> Iterator[str]:
    study, game = design.study, game_named(c.game)
    if study and study.instructions.lessons and needs_stakes_lesson(game):
        yield "A lesson first showed them that honest stakes pay best."
    if design.practised:
        who = "They" if design.practised == c.subjects else f"{design.practised:,} of them"
        yield f"{who} practised beforehand on other text, which was not analysed."
    elif study:
        yield "There was no practice."
    if study and (bonus := study.bonus) and game.has_capital:
        base = f"{bonus.base:.2f} {bonus.currency} and " * bool(bonus.base)
        yield (
            f"The bonus was {base}{bonus.per_bit:g} {bonus.currency} for each doubling of the capital, "
            f"up to {bonus.cap:.2f} {bonus.currency}."
        )


def _unsolved(c: ConditionResult) -> str:
    if not c.unsolved or game_named(c.game).bets is not Bets.RANKED_GUESSES:
        return ""
    limited = c.design and any(block.limits.guesses_per_symbol for block in c.design.blocks)
    return f", {c.unsolved:,} of them not found{' within that limit' if limited else ''}"


def _omissions(c: ConditionResult) -> Iterator[str]:
    flagged = f"as implausibly good ({account_of(c).screening()})"
    if c.left_out:
        yield f"We left out {_omitted(c, 'flagged')} {flagged}."
    elif c.flagged > c.excluded:
        yield f"We flagged {wording.sessions(c, c.flagged)} {flagged}."
    if reasons := Counter(omission.reason for omission in c.omissions if omission.kind == "excluded"):
        grounds = "; ".join(f"{ground(c, reason)}: {count:,}" for reason, count in reasons.most_common())
        yield f"We excluded {_omitted(c, 'excluded')} ({grounds})."
    if repeats := sum(omission.symbols for omission in c.omissions if omission.kind == "repeated"):
        yield f"We left out {counted(repeats, c.unit)} that the subject had played before."
    if c.kept_excluded:
        yield f"This analysis keeps {wording.sessions(c, c.kept_excluded)} that had been excluded."
    if c.omissions and (used := c.analysed).symbols:
        yield f"That left {wording.subjects(c, used.subjects)} and {counted(used.symbols, c.unit)} for analysis."


def _omitted(c: ConditionResult, kind: str) -> str:
    own = [omission.subject for omission in c.omissions if omission.kind == kind]
    return f"{wording.sessions(c, len(own))} of {counted(len(set(own)), 'subject')}"
