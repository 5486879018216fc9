"""A visit: one subject's way through pages and sessions. It is all that a face needs to run a subject."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shannon_lab.errors import IllegalMoveError, OutOfStepError
from shannon_lab.games.moves import Move, Outcome
from shannon_lab.games.view import GameView
from shannon_lab.runtime.session import Session
from shannon_lab.store.database import Database
from shannon_lab.store.visits import VisitRecord, finish_visit, load_answers, save_answers
from shannon_lab.studies.answers import Answers
from shannon_lab.studies.pages import Page
from shannon_lab.text.strings import Strings

Step = Page | Session
LONGEST_ANSWER = 2000
STOPPED = "stopped"
"""Stands among the answers of a visit whose games were ended from outside."""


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


class Visit:
    """Every change is committed before it can be seen, and sending one twice changes nothing.

    Inside a caller's own transaction a change counts as made at once: if that transaction then fails,
    drop the visit and open it again by its token.
    """

    def __init__(
        self, db: Database, record: VisitRecord, steps: Sequence[Step], strings: Strings | None = None
    ) -> None:
        self.db = db
        self.record = record
        self.sessions = [step for step in steps if isinstance(step, Session)]
        self.strings = strings or Strings()
        self._steps = steps
        self._take_answers(load_answers(db, record.uuid))

    @property
    def token(self) -> str:
        return self.record.token

    @property
    def seq(self) -> int:
        return sum(session.seq for session in self.sessions)

    @property
    def step(self) -> Step | None:
        """The first step not yet completed."""
        while self._at < len(self.steps):
            if not self._completed(step := self.steps[self._at]):
                return step
            self._at += 1
        return None

    @property
    def stored(self) -> bool:
        """False until the subject has consented. Till then the database knows nothing of them."""
        return True

    @property
    def shows_results(self) -> bool:
        """Whether the subject sees their scores at the end of a session."""
        return True

    def view(self) -> VisitView:
        step = self.step
        finished = sum(session.state.done for session in self.sessions)
        shown = step or next((s for s in reversed(self.sessions) if s.seq or s is self.sessions[0]), None)
        return VisitView(
            token=self.token,
            seq=self.seq,
            done=step is None,
            page=step if isinstance(step, Page) else None,
            game=shown.state.view() if isinstance(shown, Session) else None,
            part=min(finished + 1, len(self.sessions)),
            parts=len(self.sessions),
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
            self._show_life()
            if session is self.steps[-1] and session.ends_with(outcome):
                finish_visit(self.db, self.record.uuid)
        session.take(outcome)
        return outcome

    def answer(self, page_key: str, answers: Mapping[str, str]) -> None:
        """Commit the answers to the present page, with the value of the button pressed under `button`."""
        with self.db.transaction():
            self.catch_up()
            if page_key in self.answers:
                return
            given = self._save(page_key, self._checked(page_key, answers))
        self._take_answers(given)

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
        while (step := self.step) is not None:
            if isinstance(step, Session):
                step.catch_up()
            elif len(answers := load_answers(self.db, self.record.uuid)) > len(self.answers):
                self._take_answers(answers)
            if self.step is step:
                return

    def _steps_after(self, answers: Answers) -> Sequence[Step]:
        return () if STOPPED in answers else self._steps

    def _show_life(self) -> None:
        """Called within each transaction that stores something."""

    def _take_answers(self, answers: Answers) -> None:
        self.answers, self.steps, self._at = answers, self._steps_after(answers), 0

    def _save(self, page_key: str, given: Mapping[str, str]) -> Answers:
        save_answers(self.db, self.record.uuid, page_key, given)
        self._show_life()
        answers = {**self.answers, page_key: given}
        if all(self._completed(step, answers) for step in self._steps_after(answers)):
            finish_visit(self.db, self.record.uuid)
        return answers

    def _completed(self, step: Step, answers: Answers | None = None) -> bool:
        return step.state.done if isinstance(step, Session) else step.key in (answers or self.answers)

    def _checked(self, page_key: str, answers: Mapping[str, str]) -> dict[str, str]:
        page = self.step
        if not isinstance(page, Page) or page.key != page_key:
            raise OutOfStepError("That page is not the present one. Carry on from where things now stand.")
        checked = {"button": answers.get("button", "")}
        if checked["button"] not in (button.value for button in page.buttons):
            raise IllegalMoveError("Press one of the page's buttons.")
        for question in page.questions:
            # A browser can send half of a surrogate pair, which SQLite cannot store.
            given = checked[question.key] = (
                answers.get(question.key, "").encode(errors="replace").decode().strip()
            )
            offered = not question.choices or given in (choice.value for choice in question.choices)
            if (question.required and not given) or (given and not offered):
                raise IllegalMoveError(self.strings("way.please_answer", question=question.prompt))
            if len(given) > LONGEST_ANSWER:
                raise IllegalMoveError(self.strings("way.too_long", number=LONGEST_ANSWER))
        return checked
