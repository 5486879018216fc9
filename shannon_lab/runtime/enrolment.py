"""Giving a subject a slot in a study. Call these within a transaction, so that joins cannot race."""

import uuid
from collections import Counter
from collections.abc import Sequence

from shannon_lab.games.task import Task
from shannon_lab.runtime.designs import StudyClosedError, StudyDesign
from shannon_lab.runtime.entrants import Entrant, known_subject, new_subject, sessions_seen
from shannon_lab.runtime.history import History
from shannon_lab.runtime.house import with_lineups
from shannon_lab.runtime.unseen_text import next_tasks, round_tasks
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.passages import save_passage
from shannon_lab.store.rounds import Round, begun_round
from shannon_lab.store.sessions import SessionRecord, create_session, texts_of_rounds
from shannon_lab.store.studies import save_study, study_versions
from shannon_lab.store.subjects import save_recruit, save_subject
from shannon_lab.store.visits import (
    VisitRecord,
    create_visit,
    item_counts,
    list_counts,
    lists_in_play,
    visits_of,
)

_ARRIVALS_APART = 1_000_000


def visit_to_resume(db: Database, design: StudyDesign, entrant: Entrant) -> VisitRecord | None:
    """A person has one visit to a study, whatever its version. Pilots and simulations start afresh after an edit."""
    subject = known_subject(db, entrant, design.study.name)
    visits = [v for v in visits_of(db, subject) if v.free_play == design.free_play] if subject else []
    if design.free_play:
        block = design.dealer.materials[0].block
        repeats = block.start is not None or block.items or entrant.simulated or entrant.external_id
        return next((v for v in visits[:1] if not entrant.fresh and (repeats or v.finished_ms is None)), None)
    visits = [v for v in visits if v.pilot == entrant.pilot and not (v.pilot and v.finished_ms)]
    trial = entrant.pilot or entrant.simulated
    versions = [design.hash] if trial or not visits else study_versions(db, design.study.name)
    return next((visit for visit in visits if visit.study in versions), None)


def check_admission(db: Database, design: StudyDesign, entrant: Entrant) -> None:
    """Refuse now, before they read the consent form, someone whom `enrol` would refuse."""
    known, recruitment = known_subject(db, entrant, design.study.name), design.study.recruitment
    seen = sessions_seen(db, entrant, known)
    if seen or recruitment.max_subjects or not recruitment.open:
        _free_slot(db, design, entrant, seen)


def enrol(db: Database, design: StudyDesign, entrant: Entrant, token: str | None = None) -> VisitRecord:
    """Store a new visit with all its sessions, freezing the study if this is its first."""
    known = known_subject(db, entrant, design.study.name)
    seen, list_number = sessions_seen(db, entrant, known), None
    state = entrant.round and begun_round(db, entrant.round)
    if design.free_play and state:
        tasks = round_tasks(db, design, seen, texts_of_rounds(db, state.begun_ms or 0))
    elif design.free_play:
        tasks = next_tasks(db, design, seen, simulated=entrant.simulated)
    else:
        list_number, arrival = _free_slot(db, design, entrant, seen)
        answered = item_counts(db, *_peers(design, entrant)) if design.dealer.caps_items else None
        tasks = list(design.dealer.deal(list_number, arrival, pilot=entrant.pilot, answered=answered))
        if design.hash not in study_versions(db, design.study.name):
            for materials in design.dealer.materials:
                for passage in (*materials.passages, *materials.practice):
                    save_passage(db, passage)
    tasks = with_lineups(db, tasks, simulated=entrant.simulated)
    study, subject = save_study(db, design.study.name, design.definition), known or new_subject(entrant)
    save_subject(db, subject)
    if entrant.recruiter and entrant.external_id:
        save_recruit(db, subject, entrant.recruiter, entrant.external_id)
    visit = create_visit(
        db,
        subject,
        study,
        design.free_play,
        token=token,
        list_number=list_number,
        pilot=entrant.pilot,
        round_name=state.name if state else None,
        browser=entrant.browser,
    )
    for ordinal, task in enumerate(tasks):
        key = str(uuid.uuid4())
        create_session(
            db, key, subject, study, task, origin=entrant.origin, visit=visit.uuid, ordinal=ordinal
        )
    return visit


def tasks_ahead(db: Database, design: StudyDesign, state: Round | None = None) -> list[Task]:
    """The tasks with a house that a newcomer may be dealt, so that their decoys can be drawn before anyone waits."""
    if not any(rules.house for rules in design.conditions):
        return []
    if not design.free_play or design.dealer.materials[0].block.items:
        return design.dealer.every_task()
    return round_tasks(db, design, (), texts_of_rounds(db, state.begun_ms or now_ms()) if state else ())


def _peers(design: StudyDesign, entrant: Entrant) -> tuple[str, bool, bool, int]:
    """Among whom an entrant is balanced: the study's name, their kind, and since when a visit counts as active."""
    idle_ms = round(design.study.recruitment.idle_minutes * 60_000)
    return design.study.name, entrant.pilot, entrant.simulated, now_ms() - idle_ms


def _free_slot(
    db: Database, design: StudyDesign, entrant: Entrant, sessions: Sequence[SessionRecord]
) -> tuple[int, int]:
    """The emptiest list that holds no passage the subject has seen, and the seed of their own order and places."""
    recruitment, dealer = design.study.recruitment, design.dealer
    counts = list_counts(db, *_peers(design, entrant))
    holders = Counter({number: held for number, (held, _) in counts.items()})
    earlier: Sequence[SessionRecord] = ()
    if not (entrant.pilot or entrant.simulated):
        holders.subtract(_make_room(db, design, entrant, holders.total()))
        earlier = sessions
    history = History(earlier, dealer.materials)
    in_turn = ((recruitment.first_list - 1 + step) % dealer.lists + 1 for step in range(dealer.lists))
    arrival = (recruitment.first_list - 1) * _ARRIVALS_APART + sum(begun for _, begun in counts.values())
    for number in sorted(in_turn, key=holders.__getitem__):
        # Practice is left out of the analysis, so knowing its passage does no harm.
        if not (earlier and any(history.spoils(task) for task in dealer.deal(number) if not task.practice)):
            return number, arrival
    raise StudyClosedError("seen", design.procedure)


def _make_room(db: Database, design: StudyDesign, entrant: Entrant, held: int) -> list[int]:
    """The lists of those whose slots a newcomer takes over. Raises `StudyClosedError` if there is no room.

    Prolific sends nobody to a full study, except in place of someone who has left it. It does not say whom, so
    the slot is that of whoever has been idle longest.
    """
    recruitment = design.study.recruitment
    if not recruitment.open:
        raise StudyClosedError("closed", design.procedure)
    wanted = held + 1 - recruitment.max_subjects if recruitment.max_subjects else 0
    if wanted <= 0:
        return []
    name, *_, active_since_ms = _peers(design, entrant)
    replacing = entrant.recruiter == "prolific" and entrant.external_id
    unfinished = lists_in_play(db, name, active_since_ms=active_since_ms) if replacing else []
    if len(unfinished) < wanted:
        raise StudyClosedError("full", design.procedure)
    return unfinished[:wanted]
