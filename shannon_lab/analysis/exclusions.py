"""Which sessions are excluded, and why. An exclusion is a flag: the responses stay in the file."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.games.moves import MoveKind
from shannon_lab.games.registry import game_named
from shannon_lab.store.activity import SessionActivity, VisitActivity, session_activity, visit_activity
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import PILOT_RUN, Exclusion, standing_flags
from shannon_lab.store.responses import response_array
from shannon_lab.store.studies import StudyRecord, load_studies
from shannon_lab.store.visits import load_answers
from shannon_lab.studies.answers import Answers, failed_keyboard, knew_text, question_answers

if TYPE_CHECKING:
    from shannon_lab.studies.policies import Exclusions


def excluded_sessions(db: Database, *, in_play: bool = False) -> dict[int, list[Exclusion]]:
    """Every ground on which each session is excluded, by session id. Sessions that are kept are absent."""
    found, studies, visits = standing_flags(db), load_studies(db), visit_activity(db)
    answers = cache(partial(load_answers, db))
    for session in session_activity(db):
        if visit := visits.get(session.visit):
            log = partial(response_array, db, session.id)
            grounds = automatic_grounds(studies[session.study], visit, session, answers, log, in_play=in_play)
            found.setdefault(session.id, []).extend(grounds)
    return {session: list(dict.fromkeys(grounds)) for session, grounds in found.items() if grounds}


def automatic_grounds(
    study: StudyRecord,
    visit: VisitActivity,
    session: SessionActivity,
    answers_of: Callable[[str], Answers],
    responses: Callable[[], NDArray[Any]],
    *,
    in_play: bool,
) -> list[Exclusion]:
    """The study's rules that a session breaks, and whether it is a pilot.

    While people are `in_play`, a rule that they may yet meet by playing on is not applied.
    """
    broken: list[str] = []
    if study.study and session.responses and not session.practice:
        rules = study.study.exclusions
        broken += _rules_on_answers(rules, session, answers_of(visit.uuid))
        if rules.unfinished and not (visit.finished or in_play):
            broken.append("did not finish")
        on_responses = rules.min_symbols or rules.min_median_rt_ms or rules.max_passed_share is not None
        if on_responses and (session.finished or not in_play):
            broken += _rules_on_responses(rules, responses(), session.game)
    return [Exclusion("rule", reason) for reason in broken] + [PILOT_RUN] * visit.pilot


def _rules_on_answers(rules: "Exclusions", session: SessionActivity, answers: Answers) -> Iterator[str]:
    if rules.knew_text and knew_text(answers, session.ordinal):
        yield "knew the text"
    if rules.failed_keyboard and failed_keyboard(answers):
        yield "could not type the alphabet"
    given = question_answers(answers)
    for key, excluding in rules.answers.items():
        if key in given and given[key].casefold() in (answer.casefold() for answer in excluding):
            yield f"answer to the question {key}"
    if rules.max_focus_losses is not None and session.focus_losses > rules.max_focus_losses:
        yield f"focus losses over {rules.max_focus_losses}"


def _rules_on_responses(rules: "Exclusions", responses: NDArray[Any], game: str) -> Iterator[str]:
    symbols = 1 + np.count_nonzero(np.diff(responses["position"]))
    if rules.min_symbols and symbols < rules.min_symbols:
        yield f"fewer than {rules.min_symbols} symbols"
    if rules.min_median_rt_ms and median_rt_ms(responses) < rules.min_median_rt_ms:
        yield f"median response time under {rules.min_median_rt_ms:g} ms"
    passes = np.count_nonzero(responses["symbol"] == 0) * (MoveKind.PASS in game_named(game).moves)
    if rules.max_passed_share is not None and passes / symbols > rules.max_passed_share:
        yield f"gave up on over {100 * rules.max_passed_share:g}% of the symbols"


def median_rt_ms(responses: NDArray[Any]) -> float:
    """NaN where no time was recorded."""
    times = responses["rt_ms"][~np.isnan(responses["rt_ms"])]
    return float(np.median(times)) if len(times) else np.nan
