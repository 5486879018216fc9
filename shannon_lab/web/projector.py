"""The experimenter's page, and the secret that guards it."""

import io
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace

import segno
from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from shannon_lab.games.task import Task
from shannon_lab.runtime.enrolment import tasks_ahead
from shannon_lab.runtime.house import lacking_decoys
from shannon_lab.runtime.rounds import Round, RoundChange, change_round, public_name
from shannon_lab.web.bodies import Body, read_body
from shannon_lab.web.limits import RefusedError
from shannon_lab.web.replies import Json, file_reply, page_reply
from shannon_lab.web.scores import score, standings, start_drawing
from shannon_lab.web.visits import OpenVisits
from shannon_lab.web.writer import Writer

_NO_SECRET = "This page is the experimenter's. Open the whole address that `shannon-lab serve` printed."


class _ChangeBody(Body):
    change: RoundChange = Field(strict=False, description=f"one of {', '.join(RoundChange)}")


class Projector:
    """The secret moves from the address to a cookie, so that the class cannot read it off the projection."""

    def __init__(self, visits: OpenVisits, writer: Writer, address: str) -> None:
        self._db, self._visits, self._writer, self._address = visits.db, visits, writer, address
        # Cookies ignore ports, so two servers on one machine need two names.
        self._cookie = f"projector-{public_name(replace(visits.round, opened_ms=0))}"

    def handlers(self) -> dict[str, Callable[[Request], Awaitable[Json]]]:
        return {"standings": self._standings, "round": self._change}

    def pages(self) -> list[Route]:
        return [Route("/projector", self._page), Route("/qr.svg", self._qr_code)]

    async def _page(self, request: Request) -> Response:
        if not self._admits(request):
            return page_reply(_NO_SECRET, "text/plain", 403)
        page = file_reply("projector.html")
        secure = request.url.scheme == "https"
        secret = self._visits.round.secret
        page.set_cookie(self._cookie, secret, path=None, secure=secure, httponly=True, samesite="strict")
        return page

    async def _qr_code(self, _: Request) -> Response:
        drawing = io.BytesIO()
        segno.make_qr(self._address).save(drawing, "svg", omitsize=True, light="white", border=2)
        return page_reply(drawing.getvalue(), "image/svg+xml")

    async def _standings(self, request: Request) -> Json:
        self._check(request)
        state = self._visits.round
        found = await score(self._db, standings, state, self._visits.design.strings)
        return {"address": self._address} | self._switches(state) | found

    async def _change(self, request: Request) -> Json:
        self._check(request)
        change = (await read_body(request, _ChangeBody)).change
        # A form on another site can send any body, but not with this type.
        if request.headers.get("content-type") != "application/json":
            raise RefusedError(400, "malformed", "Send the body as application/json.")
        visits = self._visits
        visits.round = await self._writer.run(lambda: change_round(self._db, visits.round, change))
        if change in (RoundChange.STOP, RoundChange.NEW) and (tasks := await self._writer.run(self._undrawn)):
            start_drawing(self._db, tasks)  # If it fails, the first to join tries again and is told.
        return self._switches(visits.round)

    def _undrawn(self) -> list[Task]:
        """Of the next round, whose decoys can be drawn while the class looks at this one's results."""
        upcoming = replace(self._visits.round, begun_ms=None)
        return lacking_decoys(self._db, tasks_ahead(self._db, self._visits.design, upcoming))

    def _switches(self, state: Round) -> Json:
        hidden = state.names_hidden
        if hidden is None:  # A recruit's name holds their resume code.
            hidden = bool(self._visits.design.study.online.link_parameter)
        return {"stopped": state.stopped, "names_hidden": hidden}

    def _check(self, request: Request) -> None:
        if not self._admits(request):
            raise RefusedError(403, "secret", _NO_SECRET)

    def _admits(self, request: Request) -> bool:
        given = request.query_params.get("key") or request.cookies.get(self._cookie, "")
        return secrets.compare_digest(given.encode(errors="replace"), self._visits.round.secret.encode())
