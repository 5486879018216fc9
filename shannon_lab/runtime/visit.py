"""A visit: one subject's pages and sessions in one study. It is all that a face needs to run a subject."""

from collections.abc import Mapping
from dataclasses import dataclass

from shannon_lab.errors import OutOfStepError
from shannon_lab.games.moves import Move, Outcome
from shannon_lab.games.task import Task
from shannon_lab.games.view import GameView
from shannon_lab.runtime.consent import Applicant, take_consent
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.entrants import new_subject, payee_name
from shannon_lab.runtime.session import Session
from shannon_lab.store import visits
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.sessions import sessions_of_visit
from shannon_lab.store.studies import stored_study
from shannon_lab.store.subjects import external_id_of
from shannon_lab.store.visits import VisitRecord
from shannon_lab.studies.answers import Answers
from shannon_lab.studies.definition import FREE_PLAY
from shannon_lab.studies.pages import LONGEST_ANSWER, Page
from shannon_lab.studies.procedure import Procedure, procedure_for
from shannon_lab.text.strings import Strings

Step = Page | Session
STOPPED = "stopped"
"""Stands among the answers of a visit whose games were ended from outside."""
_MARK_ACTIVE_EVERY_MS = 30_000
_procedures: dict[str, Procedure] = {}


@dataclass(frozen=True)
class VisitView:
    """Where a visit stands: on a page, in a game, or done. It never holds unrevealed text."""

    token: str
    seq: int
    """The number that the next response must carry. It counts on through all the visit's sessions."""
    done: bool
    page: Page | None
    """The page to answer or, once done, the closing page if there is one."""
    game: GameView | None
    """The game in play or, once done, the last one played."""
    part: int
    """Which of the visit's sessions is in play or comes next, from 1."""
    parts: int
    completion_code: str | None = None
    redirect_url: str | None = None
    """This and the code are given only once the visit's last change is committed."""
    seconds_left: float | None = None
    """Of the game's time limit, if it has one, as of the last response."""
    knows_rules: bool = False
    """Whether the game goes on with items after practice or a break, so that its rules need not be shown again."""


class Visit:
    """Every change is committed before it can be seen, and sending one twice changes nothing.

    Inside a caller's own transaction a change counts as made at once: if that transaction then fails,
    drop the visit and open it again by its token.
    """

    def __init__(
        self, db: Database, source: VisitRecord | Applicant, design: StudyDesign | None = None
    ) -> None:
        """With the `design` that is now running, its codes and redirects replace those that were frozen."""
        self.db = db
        self._design = source.design if isinstance(source, Applicant) else design
        self.sessions: list[Session] = []
        self._applicant: Applicant | None = None
        self._marked_ms = 0
        if isinstance(source, VisitRecord):
            self._open(source)
            return
        design, entrant = source.design, source.entrant
        self.record = VisitRecord(
            "", source.token, design.hash, "", now_ms(), None, new_subject(entrant), None, entrant.pilot
        )
        self.procedure, self.external_id, self._applicant = design.procedure, entrant.external_id, source
        self._take_answers({})

    @property
    def strings(self) -> Strings:
        return self.procedure.strings

    @property
    def token(self) -> str:
        return self.record.token

    @property
    def seq(self) -> int:
        return sum(session.seq for session in self.sessions)

    @property
    def step(self) -> Step | None:
        """The first step not yet completed."""
        if self._applicant:
            return None if self._applicant.ending else self.procedure.consent
        while self._at < len(self.steps):
            if not self._completed(step := self.steps[self._at]):
                return step
            self._at += 1
        return None

    @property
    def stored(self) -> bool:
        """False until the subject has consented. Till then the database knows nothing of them."""
        return self._applicant is None

    @property
    def shows_results(self) -> bool:
        """Whether the subject sees their scores at the end of a session."""
        return self.procedure.study.show_results

    def view(self) -> VisitView:
        step = self.step
        finished = sum(session.state.done for session in self.sessions)
        shown = step or next((s for s in reversed(self.sessions) if s.seq or s is self.sessions[0]), None)
        page, code, address = self._closing() if step is None else (step, None, None)
        return VisitView(
            token=self.token,
            seq=self.seq,
            done=step is None,
            page=page if isinstance(page, Page) else None,
            game=shown.state.view() if isinstance(shown, Session) else None,
            part=min(finished + 1, len(self.sessions)),
            parts=len(self.sessions),
            completion_code=code,
            redirect_url=address,
            seconds_left=step.seconds_left if isinstance(step, Session) else None,
            knows_rules=isinstance(step, Session) and self._knows_rules(step),
        )

    def respond(self, seq: int, move: Move, *, rt_ms: float | None = None) -> Outcome:
        """Commit response number `seq`, then say what came of it.

        Raises `IllegalMoveError`, `OutOfStepError` or `StorageError`, and then nothing was stored.
        """
        with self.db.transaction():
            self.catch_up()
            next_seq = self.seq
            if 0 <= seq < next_seq:
                earlier = [outcome for session in self.sessions for outcome in session.outcomes][seq]
                if earlier.move == move:
                    return earlier
            session = self.step
            if not isinstance(session, Session):
                raise OutOfStepError(
                    "No game is waiting for a response. Carry on from where things now stand."
                )
            outcome = session.write(seq - (next_seq - session.seq), move, rt_ms)
            self._mark_active()
            if session is self.steps[-1] and session.ends_with(outcome, rt_ms):
                visits.finish_visit(self.db, self.record.uuid)
        session.take(outcome, rt_ms)
        return outcome

    def answer(self, page_key: str, answers: Mapping[str, str]) -> None:
        """Commit the answers to the present page, with the value of the button pressed under `button`."""
        with self.db.transaction():
            self.catch_up()
            if page_key in self.answers or (self._applicant and self._applicant.ending):
                return
            page = self.step
            if not isinstance(page, Page) or page.key != page_key:
                raise OutOfStepError(
                    "That page is not the present one. Carry on from where things now stand."
                )
            given = self.procedure.checked(page, answers, self._tasks)
            record = self._applicant and take_consent(self.db, self._applicant, page, given)
            saved = self.answers if self._applicant else self._save(page_key, given)
        if record:
            self._open(record)
        else:
            self._take_answers(saved)

    def stop_games(self) -> None:
        """End play where it stands, as when a teacher stops the round. The closing pages still follow."""
        with self.db.transaction():
            self.catch_up()
            if STOPPED in self.answers or all(session.state.done for session in self.sessions):
                return
            given = self._save(STOPPED, {"button": ""})
        self._take_answers(given)

    def note(self, kind: str, detail: str = "") -> None:
        """Log something that is not a move, such as the use of an aid, in the session in play."""
        if isinstance(session := self.step, Session):
            session.note(kind, detail[:LONGEST_ANSWER])

    def catch_up(self) -> None:
        """Read what another window has added."""
        if self._applicant and (record := visits.visit_with_token(self.db, self.token)):
            self._open(record)
        while (step := self.step) is not None:
            if isinstance(step, Session):
                step.catch_up()
            elif len(answers := visits.load_answers(self.db, self.record.uuid)) > len(self.answers):
                self._take_answers(answers)
            if self.step is step:
                return

    @property
    def _tasks(self) -> list[Task]:
        return [task for session in self.sessions for task in session.state.tasks]

    def _knows_rules(self, session: Session) -> bool:
        task, earlier = session.record.task, self.sessions[: self.sessions.index(session)]
        return task.variant is not None and any(other.record.task.rules == task.rules for other in earlier)

    def _open(self, record: VisitRecord) -> None:
        """A visit follows the version of the study that it began on."""
        if record.study not in _procedures:
            _procedures[record.study] = procedure_for(stored_study(self.db, record.study) or FREE_PLAY)
        self.record, self.procedure, self._applicant = record, _procedures[record.study], None
        stored = sessions_of_visit(self.db, record.uuid)
        tasks = [session.task for session in stored]
        blocks = self.procedure.blocks_of(tasks)
        self.sessions = [
            Session(self.db, stored[part.start : part.stop], blocks[part.start].limits)
            for part in self.procedure.parts(tasks)
        ]
        self.external_id = external_id_of(self.db, record.subject)
        self._take_answers(visits.load_answers(self.db, record.uuid))

    def _closing(self) -> tuple[Page | None, str | None, str | None]:
        """The last page, the completion code and the address to go on to."""
        ending = (self._applicant and self._applicant.ending) or "finished"
        paid = [s for s in self.sessions if self.procedure.study.bonus and not s.record.task.practice]
        bits = sum(session.capital_bits for session in paid) if self.stored else None
        paid_as = None if self.external_id else payee_name(self.record.subject)
        study = self.procedure.study
        running = self._design.study if self._design else study
        if (running.name, running.online.recruiter) == (study.name, study.online.recruiter):
            study = running
        return self.procedure.closing(ending, bits, paid_as), *study.online.leaving(ending, self.external_id)

    def _steps_after(self, answers: Answers) -> list[Step]:
        """Once the games are stopped, only the pages that belong to no game are left."""
        sessions = iter(self.sessions)
        steps = [
            page or next(sessions)
            for number, page in (self.procedure.steps(self._tasks, answers) if self.stored else ())
            if number is None or STOPPED not in answers
        ]
        # A game in which every lineup is skipped has nothing to show.
        return [step for step in steps if isinstance(step, Page) or step.seq or not step.state.done]

    def _mark_active(self) -> None:
        if abs(now_ms() - self._marked_ms) >= _MARK_ACTIVE_EVERY_MS:
            visits.mark_active(self.db, self.record.uuid)
            self._marked_ms = now_ms()

    def _take_answers(self, answers: Answers) -> None:
        self.answers, self.steps, self._at = answers, self._steps_after(answers), 0

    def _save(self, page_key: str, given: Mapping[str, str]) -> Answers:
        visits.save_answers(self.db, self.record.uuid, page_key, given)
        self._mark_active()
        answers = {**self.answers, page_key: given}
        if all(self._completed(step, answers) for step in self._steps_after(answers)):
            visits.finish_visit(self.db, self.record.uuid)
        return answers

    def _completed(self, step: Step, answers: Answers | None = None) -> bool:
        return step.state.done if isinstance(step, Session) else step.key in (answers or self.answers)
