"""The visits that the server has open, with the calls that join one, show it and answer its pages."""

from collections import OrderedDict
from typing import TypeVar

from shannon_lab.errors import OutOfStepError
from shannon_lab.runtime.designs import StudyClosedError, StudyDesign
from shannon_lab.runtime.entry import Database, Entrant, Origin, join, open_visit
from shannon_lab.runtime.resume_codes import is_unproven, resume_code
from shannon_lab.runtime.rounds import Round, held_up, public_name
from shannon_lab.runtime.visit import Visit
from shannon_lab.text.display import visible
from shannon_lab.web import views
from shannon_lab.web.bodies import AnswerBody, JoinBody, TokenBody
from shannon_lab.web.limits import RefusedError
from shannon_lab.web.replies import Json

ROUND_STOPPED = "This round has been stopped."
_MOST_KEPT = 2500
Kept = TypeVar("Kept")


class OpenVisits:
    def __init__(self, db: Database, design: StudyDesign, state: Round) -> None:
        self.db, self.design, self.round = db, design, state
        self.recent: OrderedDict[str, Visit] = OrderedDict()
        """By token. One that is dropped is read from the database again."""
        self._attempts: OrderedDict[str, str] = OrderedDict()

    def find(self, token: str) -> Visit:
        visit = self.recent.pop(token, None) or open_visit(self.db, token)
        # A token from before consent does not follow its id into a visit that another browser began.
        if visit is None or visit.token != token:
            raise RefusedError(404, "unknown", "No session has that token. Join again.")
        _keep(self.recent, token, visit)
        return visit

    def whole_view(self, visit: Visit) -> Json:
        stopped = held_up(self.round, visit) and visit.step is not None
        view = visit.view()
        return views.visit_json(view, visit.strings) | {
            "done": view.done or stopped,
            "stopped": stopped,
            **({"page": None} if stopped else {}),
            "name": visible(visit.record.subject.name),
            "resume_code": resume_code(self.design, visit),
            "round": public_name(self.round),
            "results": visit.shows_results,
            "rules": view.game and views.rules_json(view.game, visit.strings),
        }

    def join(self, body: JoinBody) -> Json:
        token = self._attempts.get(body.attempt)
        visit = open_visit(self.db, token) if token else None
        if visit is None:
            entrant = Entrant(
                body.name, Origin.BROWSER, trusted=False, external_id=body.id, pilot=self.round.pilot
            )
            if is_unproven(self.db, self.design, entrant, body.resume_code):
                return self._last_page_only(entrant)
            visit = self._admit(entrant)
        if body.attempt:
            _keep(self._attempts, body.attempt, visit.token)
        _keep(self.recent, visit.token, visit)
        return self.whole_view(visit)

    def view(self, body: TokenBody) -> Json:
        self.recent.pop(body.token, None)  # Another program may have moved it on, or erased it.
        return self.whole_view(self.find(body.token))

    def answer(self, body: AnswerBody) -> Json:
        visit = self.find(body.token)
        try:
            if not held_up(self.round, visit):
                visit.answer(body.page, body.answers)
        except OutOfStepError as error:
            raise RefusedError(409, "moved_on", str(error), **self.whole_view(visit)) from None
        return self.whole_view(self.find(body.token))

    def _admit(self, entrant: Entrant) -> Visit:
        try:
            with self.db.transaction():
                visit = join(self.db, self.design, entrant)
                # Someone who comes back may still fetch their code.
                if self.round.stopped and not (visit.seq or visit.answers):
                    raise RefusedError(403, "stopped", ROUND_STOPPED)
        except StudyClosedError as refusal:
            raise RefusedError(403, refusal.reason, str(refusal)) from None
        return visit

    def _last_page_only(self, entrant: Entrant) -> Json:
        """An id that could be guessed opens only the completion code, once the visit is done."""
        with self.db.transaction():
            visit = self._admit(entrant)
            if not (view := visit.view()).done:
                raise RefusedError(403, "elsewhere", visit.strings("web.elsewhere"))
        return {"done": True, "completion_code": view.completion_code, "redirect_url": view.redirect_url}


def _keep(recent: OrderedDict[str, Kept], key: str, value: Kept) -> None:
    recent[key] = value
    if len(recent) > _MOST_KEPT:
        recent.popitem(last=False)
