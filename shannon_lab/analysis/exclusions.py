"""Which sessions are excluded, and why. An exclusion is a flag: the responses stay in the file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.games.moves import MoveKind
from shannon_lab.games.registry import game_named
from shannon_lab.store.activity import SessionActivity, VisitActivity, visit_activity, visited_activity
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import PILOT_RUN, Exclusion, standing_flags
from shannon_lab.store.responses import response_array
from shannon_lab.store.studies import StudyRecord, load_studies
from shannon_lab.store.visits import load_answers
from shannon_lab.studies.answers import Answers, failed_keyboard, knew_text, question_answers
from shannon_lab.text.items import CHECK, role_of

if TYPE_CHECKING:
    from shannon_lab.studies.policies import Exclusions


def excluded_sessions(db: Database, *, in_play: bool = False) -> dict[int, list[Exclusion]]:
    """Every ground on which each session is excluded, by session id. Sessions that are kept are absent."""
    found, studies, visits = standing_flags(db), load_studies(db), visit_activity(db)
    answers, responses = partial(load_answers, db), partial(response_array, db)
    for uuid, sessions in by_visit(visited_activity(db)).items():
        if visit := visits.get(uuid):
            study = studies[sessions[0].study]
            for session, grounds in automatic_grounds(
                study, visit, sessions, answers, responses, in_play=in_play
            ):
                found.setdefault(session, []).extend(grounds)
    return {session: list(dict.fromkeys(grounds)) for session, grounds in found.items() if grounds}


def by_visit(sessions: Iterable[SessionActivity]) -> dict[str | None, list[SessionActivity]]:
    visits = defaultdict(list)
    for session in sessions:
        visits[session.visit].append(session)
    return visits


def automatic_grounds(
    study: StudyRecord,
    visit: VisitActivity,
    sessions: Sequence[SessionActivity],
    answers_of: Callable[[str], Answers],
    responses_of: Callable[[int], NDArray[Any]],
    *,
    in_play: bool,
) -> Iterator[tuple[int, list[Exclusion]]]:
    """For each session of a visit, by id: the study's rules that it breaks, and whether it is a pilot.

    A passage is judged alone, and all the items together. While people are `in_play`, a rule that they may yet
    meet by playing on is not applied.
    """
    rules = study.study.exclusions if study.study else None
    real = [session for session in sessions if not session.practice]
    items = [session for session in real if session.condition is not None]
    of_visit = list(_rules_on_checks(rules, items, responses_of, in_play=in_play))
    answers = answers_of(visit.uuid) if rules and visit.answers else {}
    if rules and rules.unfinished and not (visit.finished or in_play):
        of_visit.append("did not finish")
    broken: dict[int, list[str]] = {}
    for group in (items, *([session] for session in real if session.condition is None)):
        played = [session for session in group if session.responses]
        reasons = [*(_rules_on_answers(rules, played, answers) if rules and played else ()), *of_visit]
        over = not in_play or visit.finished or all(session.finished for session in group)
        if rules and played and over:
            reasons += _rules_on_responses(rules, played, responses_of)
        broken |= {session.id: reasons for session in played}
    for session in sessions:
        grounds = [Exclusion("rule", reason) for reason in broken.get(session.id, ())]
        yield session.id, grounds + [PILOT_RUN] * visit.pilot


def _rules_on_checks(
    rules: "Exclusions | None",
    items: Sequence[SessionActivity],
    responses_of: Callable[[int], NDArray[Any]],
    *,
    in_play: bool,
) -> Iterator[str]:
    checks = [session for session in items if role_of(session.condition or "") == CHECK]
    answered = [responses_of(session.id) for session in checks if session.finished and session.responses]
    asked = [log[log["settled"] & _shown(log)] for log in answered]
    failed = sum(2 * np.count_nonzero(log["hit"] & (log["guesses"] == 1)) < len(log) for log in asked)
    allowed = rules.max_failed_checks if rules else None
    if failed > ((len(checks) if in_play else len(answered)) / 2 if allowed is None else allowed):
        yield f"failed {failed} of {len(answered)} attention checks"


def _rules_on_answers(
    rules: "Exclusions", sessions: Sequence[SessionActivity], answers: Answers
) -> Iterator[str]:
    if rules.knew_text and knew_text(answers, sessions[0].ordinal):
        yield "knew the text"
    if rules.failed_keyboard and failed_keyboard(answers):
        yield "could not type the alphabet"
    given = question_answers(answers)
    for key, excluding in rules.answers.items():
        if key in given and given[key].casefold() in (answer.casefold() for answer in excluding):
            yield f"answer to the question {key}"
    if rules.max_focus_losses is not None and sum(s.focus_losses for s in sessions) > rules.max_focus_losses:
        yield f"focus losses over {rules.max_focus_losses}"


def _rules_on_responses(
    rules: "Exclusions", sessions: Sequence[SessionActivity], responses_of: Callable[[int], NDArray[Any]]
) -> Iterator[str]:
    if not (rules.min_symbols or rules.min_median_rt_ms or rules.max_passed_share is not None):
        return
    logs, game = [responses_of(session.id) for session in sessions], game_named(sessions[0].game)
    units, responses = (
        sum(1 + np.count_nonzero(np.diff(log["position"])) for log in logs),
        np.concatenate(logs),
    )
    if rules.min_symbols and units < rules.min_symbols:
        yield f"fewer than {rules.min_symbols} {game.unit}s"
    if rules.min_median_rt_ms and median_rt_ms(responses) < rules.min_median_rt_ms:
        yield f"median response time under {rules.min_median_rt_ms:g} ms"
    passes = np.count_nonzero((responses["symbol"] == 0) & _shown(responses)) * (MoveKind.PASS in game.moves)
    if rules.max_passed_share is not None and passes / units > rules.max_passed_share:
        yield f"gave up on over {100 * rules.max_passed_share:g}% of the {game.unit}s"


def _shown(responses: NDArray[Any]) -> NDArray[np.bool_]:
    """False for a lineup with a single candidate, the only bet that is sure to win without a guess."""
    shown: NDArray[np.bool_] = (responses["guesses"] > 0) | (responses["probability"] != 1)
    return shown


def median_rt_ms(responses: NDArray[Any]) -> float:
    """NaN where no time was recorded."""
    times = responses["rt_ms"][~np.isnan(responses["rt_ms"])]
    return float(np.median(times)) if len(times) else np.nan
