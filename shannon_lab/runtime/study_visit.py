"""A visit to a study file: consent first, then the study's way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shannon_lab.runtime.consent import Waiting, wait
from shannon_lab.runtime.designs import StudyClosedError, StudyDesign
from shannon_lab.runtime.enrolment import check_door, enrol, visit_to_resume
from shannon_lab.runtime.entrants import Entrant, checked_entrant, new_subject
from shannon_lab.runtime.limits import limited_session
from shannon_lab.runtime.visit import STOPPED, Step, Visit, VisitView
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.sessions import Origin, sessions_of_visit
from shannon_lab.store.studies import stored_study
from shannon_lab.store.subjects import external_id_of
from shannon_lab.store.visits import VisitRecord, load_answers, mark_active, visit_with_token
from shannon_lab.studies.answers import CONSENT, DECLINE, Answers
from shannon_lab.studies.pages import Page
from shannon_lab.studies.procedure import Way

_MARK_EVERY_MS = 30_000
_ways: dict[str, Way] = {}


class StudyVisit(Visit):
    def __init__(self, db: Database, record: VisitRecord, way: Way, waiting: Waiting | None = None) -> None:
        self.way = way
        self._waiting = waiting
        self._marked_ms = 0
        self._external_id = waiting.entrant.external_id if waiting else None
        super().__init__(db, record, [] if waiting else self._open_sessions(db, record), way.strings)

    @property
    def stored(self) -> bool:
        return self._waiting is None

    @property
    def shows_results(self) -> bool:
        return self.way.study.show_results

    @property
    def step(self) -> Step | None:
        if self._waiting:
            return None if self._waiting.ending else self.way.consent
        return super().step

    def view(self) -> VisitView:
        view, online = super().view(), self.way.study.online
        if not view.done:
            return view
        if self._waiting is None:
            bits = sum(s.state.view().capital_bits[-1] for s in self.sessions if not s.record.task.practice)
            page, leaving = self.way.closing("finished", bits), online.leaving(self._external_id)
        elif (ending := self._waiting.ending or "") == "declined":
            page, leaving = self.way.closing(ending), online.leaving(self._external_id, declined=True)
        else:
            page, leaving = self.way.closing(ending), (None, None)
        return replace(view, page=page, completion_code=leaving[0], redirect_url=leaving[1])

    def answer(self, page_key: str, answers: Mapping[str, str]) -> None:
        if self._waiting:
            self.catch_up()
        if self._waiting is None:
            super().answer(page_key, answers)
        elif not self._waiting.ending:
            self._consent(self._waiting, self._checked(page_key, answers))

    def catch_up(self) -> None:
        if self._waiting and (record := visit_with_token(self.db, self.token)):
            self._enter(record)
        super().catch_up()

    def _consent(self, waiting: Waiting, given: Mapping[str, str]) -> None:
        db, design, entrant, form = self.db, waiting.design, waiting.entrant, self.way.consent
        assert form is not None
        with db.transaction():
            # Another window may have consented for them already.
            record = visit_to_resume(db, design, entrant)
            if record is None and given["button"] == DECLINE:
                waiting.ending = "declined"
                return
            try:
                signed = {**given, "text": "\n\n".join((form.title, *form.paragraphs))}
                record = record or enrol(db, design, entrant, waiting.token, signed)
            except StudyClosedError as refusal:
                waiting.ending = refusal.reason
                return
        self._enter(record)

    def _enter(self, record: VisitRecord) -> None:
        self.way = way_of(self.db, record)
        self._open_sessions(self.db, record)
        self.record, self.strings, self._waiting = record, self.way.strings, None
        self._take_answers(load_answers(self.db, record.uuid))

    def _open_sessions(self, db: Database, record: VisitRecord) -> list[Step]:
        records = sessions_of_visit(db, record.uuid)
        self._tasks = [session.task for session in records]
        blocks = self.way.blocks_of(self._tasks)
        self.sessions = [
            limited_session(db, r, block.limits) for r, block in zip(records, blocks, strict=True)
        ]
        self._external_id = external_id_of(db, record.subject)
        return list(self.sessions)

    def _steps_after(self, answers: Answers) -> Sequence[Step]:
        if self._waiting:
            return ()
        steps: list[Step] = []
        for number, page in self.way.steps(self._tasks, answers):
            if number is None and page:
                steps.append(page)
            elif number is not None and STOPPED not in answers:
                steps.append(page or self.sessions[number])
        return steps

    def _checked(self, page_key: str, answers: Mapping[str, str]) -> dict[str, str]:
        given = super()._checked(page_key, answers)
        if isinstance(page := self.step, Page) and page.key != CONSENT:
            self.way.check(page, given, self._tasks)
        return given

    def _show_life(self) -> None:
        if abs(now_ms() - self._marked_ms) >= _MARK_EVERY_MS:
            mark_active(self.db, self.record.uuid)
            self._marked_ms = now_ms()


def join_study(db: Database, design: StudyDesign, entrant: Entrant) -> Visit:
    if design.study.online.require_id and entrant.origin is Origin.BROWSER and not entrant.pilot:
        checked_entrant(replace(entrant, external_id=entrant.external_id or ""), entrant.recruiter)
    with db.transaction():
        record = visit_to_resume(db, design, entrant)
        if record is None and design.way.consent is None:
            record = enrol(db, design, entrant)
        if record is not None:
            return StudyVisit(db, record, way_of(db, record))
        check_door(db, design, entrant)
    return at_the_door(db, wait(db, design, entrant))


def way_of(db: Database, record: VisitRecord) -> Way:
    """The way of the version that a visit began on."""
    if record.study not in _ways:
        study = stored_study(db, record.study)
        assert study is not None
        _ways[record.study] = Way(study)
    return _ways[record.study]


def at_the_door(db: Database, waiting: Waiting) -> StudyVisit:
    design, entrant = waiting.design, waiting.entrant
    unstored = VisitRecord(
        "", waiting.token, design.hash, "", now_ms(), None, new_subject(entrant), None, entrant.pilot
    )
    return StudyVisit(db, unstored, design.way, waiting)
