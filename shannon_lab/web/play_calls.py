"""The calls that a subject makes during a game. Each is one job for the writer, and returns its reply."""

from shannon_lab.errors import IllegalMoveError, OutOfStepError, StorageError
from shannon_lab.games.commentary import prospect
from shannon_lab.games.engine import GameState
from shannon_lab.games.moves import MoveKind
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE, factor
from shannon_lab.games.view import GameView
from shannon_lab.runtime.feedback import feedback_for
from shannon_lab.runtime.rounds import held_up
from shannon_lab.runtime.session import Session
from shannon_lab.runtime.visit import Visit
from shannon_lab.web import views
from shannon_lab.web.bodies import EventBody, PayoffBody, RespondBody, ResultBody, TextBody, TokenBody
from shannon_lab.web.controls import CONTROLS
from shannon_lab.web.limits import RefusedError
from shannon_lab.web.replies import Json
from shannon_lab.web.visits import ROUND_STOPPED, OpenVisits

_LONGEST_DETAIL = 100


class PlayCalls:
    def __init__(self, visits: OpenVisits) -> None:
        self._visits = visits

    def respond(self, body: RespondBody) -> Json:
        visit, seq = self._visits.find(body.token), body.seq

        def refusal(status: int, code: str, message: str) -> RefusedError:
            return RefusedError(status, code, message, **self._visits.whole_view(visit))

        if seq > visit.seq:
            visit.catch_up()
        # A response that was committed before the stop is still owed its answer.
        if (held := held_up(self._visits.round, visit)) and seq >= visit.seq:
            raise refusal(409, "stopped", ROUND_STOPPED)
        try:
            part, session, number = _session_at(visit, seq)
            rules = session.record.task.rules
            move = CONTROLS[rules.game.controls].move(body.model_extra or {}, rules)
            outcome = visit.respond(seq, move, rt_ms=body.rt_ms)
        except OutOfStepError:
            raise refusal(409, "moved_on", _out_of_step(visit, seq)) from None
        except IllegalMoveError as error:
            raise refusal(422, "illegal", str(error)) from None
        except StorageError:
            self._visits.recent.pop(visit.token, None)  # Its subject may have withdrawn.
            raise
        view = visit.view()
        if view.done:
            self._visits.recent.pop(visit.token, None)
        goes_on = visit.step is session and not held
        latest = number == session.seq - 1
        if not latest:
            after = _view_after(session, number)
        else:
            after = view.game if goes_on and view.game else session.state.view()
        reply = views.visit_json(view, visit.strings) if goes_on else self._visits.whole_view(visit)
        reply["outcome"] = views.outcome_json(outcome, after, visit.strings) | {"part": part}
        if session.seconds_left == 0 and latest and session.state.stopped:
            reply["notice"] = visit.strings("game.time_ran_out")
        return reply

    def event(self, body: EventBody) -> Json:
        self.note(body, body.kind, body.detail)
        return {}

    def note(self, body: TokenBody, kind: str, detail: str) -> None:
        self._visits.find(body.token).note(kind, detail[:_LONGEST_DETAIL])

    def text(self, body: TextBody) -> Json:
        return views.further_text(self.game(body), body.left)

    def payoff(self, body: PayoffBody) -> Json:
        game = self.game(body)
        if MoveKind.WAGER not in game.rules.game.moves or not LOWEST_STAKE <= body.stake <= HIGHEST_STAKE:
            raise IllegalMoveError("That stake cannot be made here.")
        return {"payoff": [*map(factor, game.payoffs(body.stake))], "prospect": prospect(game, body.stake)}

    def game(self, body: TokenBody) -> GameView:
        if game := self._visits.find(body.token).view().game:
            return game
        raise RefusedError(409, "moved_on", "No game is on show.")

    def scored_part(self, body: ResultBody) -> int:
        """The number of the session whose result is asked for, if the subject may see it."""
        visit, part = self._visits.find(body.token), body.part
        session = visit.sessions[part - 1] if 1 <= part <= len(visit.sessions) else None
        over = held_up(self._visits.round, visit) or visit.step is None
        if not (session and session.state.played and (over or session.state.done) and visit.shows_results):
            raise RefusedError(409, "no_result", "There is no result to show for that part.")
        return part

    def feedback(self, body: TokenBody) -> Json:
        """How the model did on the symbol last told. It does not wait for a model that is still at work."""
        visit, game = self._visits.find(body.token), self.game(body)
        found = feedback_for(visit.sessions[visit.view().part - 1].record.task, game)
        if found is None:
            raise RefusedError(403, "no_feedback", "This game is played without feedback.")
        return views.feedback_json(found, game, visit.strings)


def _view_after(session: Session, number: int) -> GameView:
    """The game as an earlier response left it, so that sending that response again gets the same reply."""
    game = GameState(*session.state.tasks)
    for earlier in session.outcomes[: number + 1]:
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


def _session_at(visit: Visit, seq: int) -> tuple[int, Session, int]:
    """The part, from 1, and the session that hold response `seq` or would take it, and its number there."""
    for part, session in enumerate(visit.sessions, 1):
        if seq < session.seq or not session.state.done:
            return part, session, seq
        seq -= session.seq
    raise OutOfStepError("No game is waiting for a response.")
