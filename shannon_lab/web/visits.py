"""The visits that the server has open, with the calls that join one, show it and answer its pages."""

from collections import OrderedDict

from shannon_lab.errors import LabError, OutOfStepError
from shannon_lab.runtime.designs import StudyClosedError, StudyDesign
from shannon_lab.runtime.entry import Database, check_entry, open_visit
from shannon_lab.runtime.resume_codes import is_unproven, resume_code
from shannon_lab.runtime.rounds import Round, entrant_to, held_up, join_round, public_name
from shannon_lab.runtime.visit import Visit
from shannon_lab.text.display import visible
from shannon_lab.web import views
from shannon_lab.web.bodies import AnswerBody, JoinBody, TokenBody
from shannon_lab.web.limits import RefusedError
from shannon_lab.web.replies import Json

ROUND_STOPPED = "This round has been stopped."
_MOST_KEPT = 10_000


class OpenVisits:
    def __init__(self, db: Database, design: StudyDesign, state: Round) -> None:
        self.db, self.design, self.round = db, design, state
        self.recent: OrderedDict[str, Visit] = OrderedDict()
        """By token. One that is dropped is read from the database again."""

    def find(self, token: str) -> Visit:
        visit = self.recent.pop(token, None) or open_visit(self.db, token, self.design)
        # A token from before consent does not follow its id into a visit that another browser began.
        if visit is None or visit.token != token:
            raise RefusedError(404, "unknown", "No session has that token. Join again.")
        return self._keep(visit)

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

    def door(self, body: JoinBody) -> Json:
        """Why this person would be turned away, so that the page need not offer them Start."""
        try:
            check_entry(self.db, self.design, entrant_to(self.round, None, body.id, body.browser))
        except StudyClosedError as refusal:
            return {"refusal": str(refusal) if refusal.reason in ("full", "closed") else None}
        except LabError:
            pass  # It may depend on what they have yet to type.
        return {"refusal": None}

    def join(self, body: JoinBody) -> Json:
        entrant = entrant_to(self.round, body.name, body.id, body.browser)
        if is_unproven(self.db, self.design, entrant, body.resume_code):
            raise RefusedError(403, "elsewhere", self.design.strings("web.elsewhere"))
        try:
            with self.db.transaction():
                visit = join_round(self.db, self.design, self.round, entrant, again=body.again)
                # Someone who comes back may still fetch their code.
                if self.round.stopped and not (visit.seq or visit.answers):
                    raise RefusedError(403, "stopped", self._stopped_words())
        except StudyClosedError as refusal:
            raise RefusedError(403, refusal.reason, str(refusal)) from None
        return self.whole_view(self._keep(visit))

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

    def _stopped_words(self) -> str:
        """A recruit knows nothing of rounds, and needs to be told what to do."""
        design = self.design
        recruited = design.study.online.recruiter
        return " ".join(design.procedure.farewell("closed")) if recruited else design.strings("web.stopped")

    def _keep(self, visit: Visit) -> Visit:
        self.recent[visit.token] = visit
        if len(self.recent) > _MOST_KEPT:
            self.recent.popitem(last=False)
        return visit
