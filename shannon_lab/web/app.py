"""The routes. Every address that the page uses is relative, so it works under any path prefix."""

from collections.abc import Awaitable, Callable

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from shannon_lab.games.engine import GameState
from shannon_lab.runtime.aids import Aid
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.entrants import LONGEST_NAME
from shannon_lab.runtime.entry import Database
from shannon_lab.runtime.free_play import next_task
from shannon_lab.runtime.rounds import Round, public_name
from shannon_lab.web import scores, views
from shannon_lab.web.bodies import Body, read_body
from shannon_lab.web.desk import Desk
from shannon_lab.web.limits import EXTRAS, JOINS, Allowance, RefusedError
from shannon_lab.web.projector import Projector
from shannon_lab.web.replies import Failures, file_reply
from shannon_lab.web.views import Json
from shannon_lab.web.writer import Writer

Handler = Callable[[Request], Awaitable[Json]]


class Subjects:
    """The API that subjects' pages and outside scripts use."""

    def __init__(self, db: Database, desk: Desk, writer: Writer, welcome: Json) -> None:
        self._db, self._desk, self._writer, self._welcome = db, desk, writer, welcome
        self._joins, self._extras = Allowance(*JOINS), Allowance(*EXTRAS)

    def handlers(self) -> dict[str, Handler]:
        desk = self._desk
        return {
            "respond": self._job(desk.respond),
            "view": self._job(desk.view),
            "answer": self._job(desk.answer),
            "event": self._job(desk.event, extra=True),
            "text": self._job(desk.text, extra=True),
            "payoff": self._job(desk.payoff, extra=True),
            "feedback": self._job(desk.feedback, extra=True),
            "welcome": self._greet,
            "join": self._join,
            "aid": self._aid,
            "result": self._result,
        }

    def _job(self, job: Callable[[Body], Json], *, extra: bool = False) -> Handler:
        async def handle(request: Request) -> Json:
            body = await (self._extra(request) if extra else read_body(request))
            return await self._writer.run(lambda: job(body))

        return handle

    async def _extra(self, request: Request) -> Body:
        body = await read_body(request)
        self._extras.spend(body.text("token")[:64])
        return body

    async def _greet(self, _: Request) -> Json:
        return self._welcome | {"round": public_name(self._desk.round), "stopped": self._desk.round.stopped}

    async def _join(self, request: Request) -> Json:
        body = await read_body(request)
        self._joins.spend(request.client.host if request.client else "")
        return await self._writer.run(lambda: self._desk.join(body))

    async def _aid(self, request: Request) -> Json:
        body = await self._extra(request)
        name, query = body.text("aid"), body.optional_text("query")
        if name not in tuple(Aid):
            raise RefusedError(400, "malformed", f"'aid' is one of {', '.join(Aid)}.")
        if not (await self._writer.run(lambda: self._desk.game(body))).aids:
            raise RefusedError(403, "no_aids", "This game is played without aids.")
        table = await scores.score(self._db, scores.aid, body.text("token"), Aid(name), query)
        await self._writer.run(lambda: self._desk.note(body, "aid", f"{name} {table['query']}"))
        return table

    async def _result(self, request: Request) -> Json:
        body = await self._extra(request)
        part = await self._writer.run(lambda: self._desk.scored_part(body))
        return await scores.score(self._db, scores.result, body.text("token"), part)


def make_app(db: Database, design: StudyDesign, state: Round, address: str) -> Starlette:
    """`address` is the one that the projector hands out."""
    desk, failures = Desk(db, design, state), Failures()
    writer = Writer(db, desk.forget)
    projector = Projector(db, design, desk, writer, address)
    handlers = Subjects(db, desk, writer, _welcome(db, design)).handlers() | projector.handlers()

    async def file(request: Request) -> Response:
        return file_reply(request.path_params.get("name", "index.html"))

    routes = [Route(f"/api/{name}", failures.caught(h), methods=["POST"]) for name, h in handlers.items()]
    routes += [Route("/", file), Route("/static/{name}", file), *projector.pages()]
    app = Starlette(routes=routes)
    app.router.redirect_slashes = False  # Behind a proxy, such a redirect would lose the prefix.
    return app


def _welcome(db: Database, design: StudyDesign) -> Json:
    """What the page needs before anyone has joined."""
    study, strings = design.study, design.strings
    # Free play opens on its instructions. A study has pages of its own, and its first game is not yet known.
    game = GameState(next_task(db, design, None)).view() if design.free_play else None
    return {
        "title": strings(f"game.{game.rules.game}") if game else study.title or strings("way.welcome_title"),
        "id_parameter": study.online.link_parameter,
        "language": strings.language,
        "strings": {key: text for key, text in strings.texts.items() if key.startswith(("game.", "web."))},
        "rules": game and views.rules_json(game, strings),
        # A study with a consent form or a recruiter has no use for names, so it collects none.
        "longest_name": 0 if study.consent or study.online.recruiter else LONGEST_NAME,
    }
