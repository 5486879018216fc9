"""What subjects ask of the database. Each method is one job for the writer, and returns its reply."""

import secrets
from collections import OrderedDict
from typing import TypeVar

from shannon_lab.errors import IllegalMoveError, OutOfStepError, StorageError
from shannon_lab.games.engine import GameState
from shannon_lab.games.moves import MoveKind, Outcome
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE
from shannon_lab.games.view import GameView
from shannon_lab.runtime.designs import StudyClosedError, StudyDesign
from shannon_lab.runtime.entry import Database, Entrant, Origin, join, open_visit
from shannon_lab.runtime.feedback import feedback_for
from shannon_lab.runtime.resume_codes import is_unproven, resume_code
from shannon_lab.runtime.rounds import Round, held_up, public_name
from shannon_lab.runtime.session import Session
from shannon_lab.runtime.visit import Visit
from shannon_lab.text.display import visible
from shannon_lab.web import views
from shannon_lab.web.bodies import Body
from shannon_lab.web.limits import RefusedError
from shannon_lab.web.views import Json

_VISITS_KEPT = 2500
_LONGEST_DETAIL = 100
Kept = TypeVar("Kept")
_STOPPED = "This round has been stopped."
_EVENTS = ("focus", "paste")


class Desk:
    def __init__(self, db: Database, design: StudyDesign, state: Round) -> None:
        self.round = state
        self._db, self._design = db, design
        self._visits: OrderedDict[str, Visit] = OrderedDict()
        self._attempts: OrderedDict[str, str] = OrderedDict()

    def forget(self) -> None:
        self._visits.clear()

    def join(self, body: Body) -> Json:
        """A page sends a random `attempt`, so that a join whose reply was lost is not made twice."""
        attempt = body.text("attempt") if body.has("attempt") else secrets.token_hex()
        if not 32 <= len(attempt) <= 64:
            raise RefusedError(400, "malformed", "'attempt' must be 32 to 64 random characters.")
        token = self._attempts.get(attempt)
        visit = open_visit(self._db, token) if token else None
        if visit is None:
            name, external_id = body.optional_text("name"), body.optional_text("id")
            entrant = Entrant(
                name, Origin.BROWSER, trusted=False, external_id=external_id, pilot=self.round.pilot
            )
            if is_unproven(self._db, self._design, entrant, body.optional_text("resume_code") or ""):
                return self._last_page_only(entrant)
            visit = self._admit(entrant)
        _keep(self._attempts, attempt, visit.token)
        _keep(self._visits, visit.token, visit)
        return self._whole_view(visit)

    def view(self, body: Body) -> Json:
        self._visits.pop(body.text("token"), None)  # Another program may have moved it on, or erased it.
        return self._whole_view(self._visit(body))

    def respond(self, body: Body) -> Json:
        visit, seq = self._visit(body), body.count("seq")
        if seq > visit.seq:
            visit.catch_up()
        # A response that was committed before the stop is still owed its answer.
        if (held := held_up(self.round, visit)) and seq >= visit.seq:
            raise RefusedError(409, "stopped", _STOPPED, **self._whole_view(visit))
        try:
            part, session = _session_at(visit, seq)
            move = body.move(session.record.task.rules)
            outcome = visit.respond(seq, move, rt_ms=body.number("rt_ms") if body.has("rt_ms") else None)
        except OutOfStepError:
            raise RefusedError(409, "moved_on", _out_of_step(visit, seq), **self._whole_view(visit)) from None
        except IllegalMoveError as error:
            raise RefusedError(422, "illegal", str(error), **self._whole_view(visit)) from None
        except StorageError:
            self._visits.pop(visit.token, None)  # Its subject may have withdrawn.
            raise
        view = visit.view()
        if view.done:
            self._visits.pop(visit.token, None)
        goes_on = visit.step is session and not held
        if outcome != session.outcomes[-1]:
            after = _view_after(session, outcome)
        else:
            after = view.game if goes_on and view.game else session.state.view()
        reply = views.visit_json(view, visit.strings) if goes_on else self._whole_view(visit)
        reply["outcome"] = views.outcome_json(outcome, after, visit.strings) | {"part": part}
        return reply

    def answer(self, body: Body) -> Json:
        visit = self._visit(body)
        try:
            if not held_up(self.round, visit):
                visit.answer(body.text("page"), body.texts("answers"))
        except OutOfStepError as error:
            raise RefusedError(409, "moved_on", str(error), **self._whole_view(visit)) from None
        return self._whole_view(self._visit(body))

    def event(self, body: Body) -> Json:
        kind = body.text("kind")
        if kind not in _EVENTS:
            raise RefusedError(400, "malformed", f"'kind' is one of {', '.join(_EVENTS)}.")
        self.note(body, kind, body.optional_text("detail") or "")
        return {}

    def note(self, body: Body, kind: str, detail: str) -> None:
        self._visit(body).note(kind, detail[:_LONGEST_DETAIL])

    def text(self, body: Body) -> Json:
        return views.further_text(self.game(body), body.count("left"))

    def payoff(self, body: Body) -> Json:
        game, stake = self.game(body), body.number("stake")
        if MoveKind.WAGER not in game.rules.game.moves or not LOWEST_STAKE <= stake <= HIGHEST_STAKE:
            raise IllegalMoveError("That stake cannot be made here.")
        return {"payoff": views.payoff_json(game, stake)}

    def game(self, body: Body) -> GameView:
        if game := self._visit(body).view().game:
            return game
        raise RefusedError(409, "moved_on", "No game is on show.")

    def scored_part(self, body: Body) -> int:
        """The number of the session whose result is asked for, if the subject may see it."""
        visit, part = self._visit(body), body.count("part")
        session = visit.sessions[part - 1] if 1 <= part <= len(visit.sessions) else None
        over = held_up(self.round, visit) or visit.step is None
        if not (session and session.state.played and (over or session.state.done) and visit.shows_results):
            raise RefusedError(409, "no_result", "There is no result to show for that part.")
        return part

    def feedback(self, body: Body) -> Json:
        """How the model did on the symbol last told. It does not wait for a model that is still at work."""
        visit, game = self._visit(body), self.game(body)
        found = feedback_for(visit.sessions[visit.view().part - 1].record.task, game)
        if found is None:
            raise RefusedError(403, "no_feedback", "This game is played without feedback.")
        return views.feedback_json(found, game, visit.strings)

    def _admit(self, entrant: Entrant) -> Visit:
        try:
            with self._db.transaction():
                visit = join(self._db, self._design, entrant)
                # Someone who comes back may still fetch their code.
                if self.round.stopped and not (visit.seq or visit.answers):
                    raise RefusedError(403, "stopped", _STOPPED)
        except StudyClosedError as refusal:
            raise RefusedError(403, refusal.reason, str(refusal)) from None
        return visit

    def _last_page_only(self, entrant: Entrant) -> Json:
        """All that a guessable id opens: the way to its own credit, once that has been earned."""
        with self._db.transaction():
            visit = self._admit(entrant)
            if not (view := visit.view()).done:
                raise RefusedError(403, "elsewhere", visit.strings("web.elsewhere"))
        return {"done": True, "completion_code": view.completion_code, "redirect_url": view.redirect_url}

    def _visit(self, body: Body) -> Visit:
        token = body.text("token")
        visit = self._visits.pop(token, None) or open_visit(self._db, token)
        # A token from before consent does not follow its id into a visit that another browser began.
        if visit is None or visit.token != token:
            raise RefusedError(404, "unknown", "No session has that token. Join again.")
        _keep(self._visits, token, visit)
        return visit

    def _whole_view(self, visit: Visit) -> Json:
        stopped = held_up(self.round, visit) and visit.step is not None
        view = visit.view()
        return views.visit_json(view, visit.strings) | {
            "done": view.done or stopped,
            "stopped": stopped,
            **({"page": None} if stopped else {}),
            "name": visible(visit.record.subject.name),
            "resume_code": resume_code(self._design, visit),
            "round": public_name(self.round),
            "results": visit.shows_results,
            "rules": view.game and views.rules_json(view.game, visit.strings),
        }


def _keep(recent: OrderedDict[str, Kept], key: str, value: Kept) -> None:
    recent[key] = value
    if len(recent) > _VISITS_KEPT:
        recent.popitem(last=False)


def _view_after(session: Session, outcome: Outcome) -> GameView:
    """The game as an earlier response left it, so that a late repeat is told what the first was."""
    game = GameState(session.record.task)
    for earlier in session.outcomes[: session.outcomes.index(outcome) + 1]:
        game.advance(earlier)
    return game.view()


def _out_of_step(visit: Visit, seq: int) -> str:
    view = visit.view()
    if seq < view.seq:
        return f"Another response has the seq {seq} already. The next is {view.seq}."
    if view.done:
        return "This session is over."
    if view.page:
        return f"The page {view.page.key!r} comes first. Send its answers to /api/answer."
    return f"The next seq is {view.seq}, not {seq}."


def _session_at(visit: Visit, seq: int) -> tuple[int, Session]:
    """The session that holds response `seq` or would take it, with its number from 1."""
    for part, session in enumerate(visit.sessions, 1):
        seq -= session.seq
        if seq < 0 or not session.state.done:
            return part, session
    raise OutOfStepError("No game is waiting for a response.")
