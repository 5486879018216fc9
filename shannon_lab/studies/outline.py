"""A study's rough duration, and advice to its experimenter before anyone is recruited."""

import math
import re
from collections.abc import Iterator, Sequence

from shannon_lab.errors import LabError
from shannon_lab.games.task import Task
from shannon_lab.studies.lists import Dealer
from shannon_lab.studies.policies import Online
from shannon_lab.studies.procedure import Procedure
from shannon_lab.text.display import check_terminal_script
from shannon_lab.text.passages import starter_passages
from shannon_lab.text.strings import catalogue, interface_languages

# Assumptions, to be replaced by a pilot's own times.
_CHARACTERS_READ_A_SECOND = 15
_MOST_CHARACTERS_READ = 3000  # Nobody reads the whole of a long lead-in.
_SECONDS_A_PAGE = 10
_GOOD_GAMBLER_BITS = 1.3
_LISTS_SAMPLED = 24
_GAP_TO_FILL = re.compile(r"\[[^\]]*contact address\]")
_CODE_TO_FILL = re.compile(
    r"(?i:replace[-_ ]?me)|^\.\.\.$|(YOURS|SCHOOL)(?=\.sona)|experiment_id=N\b|credit_token=T\b"
)


def rough_minutes(dealer: Dealer, procedure: Procedure) -> float:
    """One subject's time, as a mean over the lists."""
    seconds = []
    for tasks in _some_lists(dealer):
        pages = [procedure.consent, *(page for _, page in procedure.steps(tasks, {}))]
        words = sum(len(paragraph) for page in pages if page for paragraph in page.paragraphs)
        total = _SECONDS_A_PAGE * sum(page is not None for page in pages) + words / _CHARACTERS_READ_A_SECOND
        for task, block in zip(tasks, procedure.blocks_of(tasks), strict=True):
            limit = math.inf if task.practice else 60 * (block.limits.minutes or math.inf)
            total += min(limit, _seconds(task))
        seconds.append(total)
    return sum(seconds) / len(seconds) / 60


def advice(dealer: Dealer) -> Iterator[str]:
    """What does not stop the study from running, but may not be meant."""
    study, all_materials = dealer.study, dealer.materials
    if study.consent is None:
        yield "There is no consent form. Research on people usually needs one."
    for key, wording in (("consent", study.consent), ("debrief", study.debrief)):
        if wording and (gap := _GAP_TO_FILL.search(wording.text)):
            yield f"{key}.text still holds {gap[0]}."
    yield from unfilled_codes(study.online)
    if study.interface not in interface_languages() and (
        left := catalogue("en").keys() - study.replaced_strings
    ):
        yield f"Of the interface's strings, {len(left)} are not replaced and will be in English."
    starters = {passage.hash for passage in starter_passages().values()}
    if any(each.pool & starters for each in all_materials):
        yield "The starter passages are model-written, so results on them are not about human writing."
    if dealer.lists % dealer.balanced_lists:
        yield f"Passages and conditions are balanced only over a multiple of {dealer.balanced_lists:,} lists."
    if (cap := study.recruitment.max_subjects) and cap % dealer.lists:
        yield f"{cap:,} subjects do not divide evenly over {dealer.lists:,} lists."
    try:
        check_terminal_script("".join(each.alphabet.characters for each in all_materials))
    except LabError as error:
        yield str(error)
    lists = _some_lists(dealer)
    lossy = {
        t.passage.name
        for tasks in lists
        for t in tasks
        if not t.rules.game.may_withhold and any(t.folded.loses_text(*span) for span in t.spans)
    }
    if lossy:
        yield f"The spans of {', '.join(sorted(lossy))} cross digits or other signs that folding loses."
    if bonus := study.bonus:
        bits = max(sum(map(_good_gamblers_bits, tasks)) for tasks in lists)
        if (earned := bonus.base + bonus.per_bit * bits) > bonus.cap:
            yield (
                f"A good gambler would earn {earned:.2f} {bonus.currency}, which is past the cap of {bonus.cap:.2f}, "
                "where honest stakes no longer pay. Raise bonus.cap or lower bonus.per_bit."
            )


def unfilled_codes(online: Online) -> Iterator[str]:
    """The codes and redirects that are as a template had them, and would leave subjects unpaid."""
    for key, value in online.model_dump().items():
        if gap := _CODE_TO_FILL.search(str(value)):
            yield f"online.{key} still holds {gap[0]}."


def _some_lists(dealer: Dealer) -> Sequence[tuple[Task, ...]]:
    return [dealer.deal(number + 1) for number in range(min(dealer.lists, _LISTS_SAMPLED))]


def _seconds(task: Task) -> float:
    lead_ins = [task.folded.joined(*task.seen(span, task.positions(span)[0])) for span in task.spans]
    read = min(_MOST_CHARACTERS_READ, sum(map(len, lead_ins)))
    return len(task.places) * task.rules.game.seconds_a_unit + read / _CHARACTERS_READ_A_SECOND


def _good_gamblers_bits(task: Task) -> float:
    counts = task.rules.game.has_capital and not task.practice
    if not counts:
        return 0
    if task.rules.house:  # At a guess, half of what a lineup can pay.
        return len(task.places) * math.log2(task.rules.choices) / 2
    return task.length * (math.log2(task.rules.odds) - _GOOD_GAMBLER_BITS)
