"""A visit: one subject's way through pages and sessions. It is all that a face needs to run a subject."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shannon_lab.errors import IllegalMoveError, OutOfStepError
from shannon_lab.games.moves import Move, Outcome
from shannon_lab.games.pages import Page
from shannon_lab.games.view import GameView
from shannon_lab.lab.session import Session
from shannon_lab.store.database import Database
from shannon_lab.store.visits import VisitRecord, finish_visit, load_answers, save_answers
from shannon_lab.text.strings import Strings

Step = Page | Session
LONGEST_ANSWER = 2000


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
        self.steps = steps
        self.sessions = [step for step in steps if isinstance(step, Session)]
        self.strings = strings or Strings()
        self.answers = load_answers(db, record.uuid)

    @property
    def token(self) -> str:
        return self.record.token

    @property
    def seq(self) -> int:
        return sum(session.seq for session in self.sessions)

    @property
    def step(self) -> Step | None:
        """The first step not yet completed."""
        return next((step for step in self.steps if not self._completed(step)), None)

    @property
    def shows_results(self) -> bool:
        """Whether the subject sees their scores at the end of a session."""
        return True

    def view(self) -> VisitView:
        step = self.step
        finished = sum(map(self._completed, self.sessions))
        shown = self.sessions[-1] if step is None else step
        return VisitView(
            token=self.token,
            seq=self.seq,
            done=step is None,
            page=step if isinstance(step, Page) else None,
            game=shown.game.view() if isinstance(shown, Session) else None,
            part=min(finished + 1, len(self.sessions)),
            parts=len(self.sessions),
        )

    def respond(self, seq: int, move: Move, *, rt_ms: float | None = None) -> Outcome:
        """Commit response number `seq`, then say what came of it.

        Raises `IllegalMoveError`, `OutOfStepError` or `StorageError`, and then nothing was stored.
        """
        with self.db.transaction():
            self.catch_up()
            if 0 <= seq < self.seq:
                earlier = [outcome for session in self.sessions for outcome in session.outcomes][seq]
                if earlier.move == move:
                    return earlier
            session = self.step
            if not isinstance(session, Session):
                raise OutOfStepError(
                    "No game is waiting for a response. Carry on from where things now stand."
                )
            outcome = session.write(seq - (self.seq - session.seq), move, rt_ms)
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
            page = self.step
            if not isinstance(page, Page) or page.key != page_key:
                raise OutOfStepError(
                    "That page is not the present one. Carry on from where things now stand."
                )
            checked = _checked(page, answers)
            save_answers(self.db, self.record.uuid, page.key, checked)
            if page is self.steps[-1]:
                finish_visit(self.db, self.record.uuid)
        self.answers[page.key] = checked

    def note(self, kind: str, detail: str = "") -> None:
        """Log something that is not a move, such as the use of an aid, in the session in play."""
        if isinstance(session := self.step, Session):
            session.note(kind, detail[:LONGEST_ANSWER])

    def catch_up(self) -> None:
        """Read what another window has added."""
        while (step := self.step) is not None:
            if isinstance(step, Session):
                step.catch_up()
            else:
                self.answers = load_answers(self.db, self.record.uuid)
            if not self._completed(step):
                return

    def _completed(self, step: Step) -> bool:
        return step.game.done if isinstance(step, Session) else step.key in self.answers


def _checked(page: Page, answers: Mapping[str, str]) -> dict[str, str]:
    checked = {"button": answers.get("button", "")}
    if checked["button"] not in (button.value for button in page.buttons):
        raise IllegalMoveError("Press one of the page's buttons.")
    for question in page.questions:
        given = checked[question.key] = answers.get(question.key, "").strip()
        offered = not question.choices or given in (choice.value for choice in question.choices)
        if (question.required and not given) or (given and not offered) or len(given) > LONGEST_ANSWER:
            raise IllegalMoveError(f"Please answer: {question.prompt}")
    return checked
