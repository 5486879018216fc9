"""The routes. Every address that the page uses is relative, so it works under any path prefix."""

from collections.abc import Callable

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from shannon_lab.games.engine import GameState
from shannon_lab.games.moves import MoveKind
from shannon_lab.games.registry import GAMES
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.entrants import LONGEST_NAME
from shannon_lab.runtime.entry import Database
from shannon_lab.runtime.house import UndrawnError
from shannon_lab.runtime.rounds import Round, public_name
from shannon_lab.runtime.unseen_text import next_tasks
from shannon_lab.web import bodies, scores, views
from shannon_lab.web.bodies import AnyBody, read_body
from shannon_lab.web.calls import Calls, Handler
from shannon_lab.web.limits import EXTRAS, JOINS, Allowance, RefusedError
from shannon_lab.web.play_calls import PlayCalls
from shannon_lab.web.projector import Projector
from shannon_lab.web.replies import Json, file_reply
from shannon_lab.web.visits import OpenVisits
from shannon_lab.web.writer import Writer


class SubjectApi:
    """The calls that subjects' pages and outside scripts make."""

    def __init__(self, visits: OpenVisits, writer: Writer) -> None:
        self._visits, self._writer, self._welcome = visits, writer, _welcome(visits.db, visits.design)
        self._play, self._joins, self._extras = PlayCalls(visits), Allowance(*JOINS), Allowance(*EXTRAS)

    def handlers(self) -> dict[str, Handler]:
        return {
            "respond": self._job(self._play.respond, bodies.RespondBody),
            "view": self._job(self._visits.view, bodies.TokenBody),
            "answer": self._job(self._visits.answer, bodies.AnswerBody),
            "join": self._job(self._visits.join, bodies.JoinBody, self._joins),
            "door": self._job(self._visits.door, bodies.JoinBody, self._joins),
            "event": self._job(self._play.event, bodies.EventBody, self._extras),
            "text": self._job(self._play.text, bodies.TextBody, self._extras),
            "payoff": self._job(self._play.payoff, bodies.PayoffBody, self._extras),
            "feedback": self._job(self._play.feedback, bodies.TokenBody, self._extras),
            "welcome": self._greet,
            "state": self._state,
            "aid": self._aid,
            "result": self._result,
        }

    def _job(
        self, job: Callable[[AnyBody], Json], model: type[AnyBody], limit: Allowance | None = None
    ) -> Handler:
        async def handle(request: Request) -> Json:
            body = await _read(request, model, limit)
            try:
                return await self._writer.run(lambda: job(body))
            except UndrawnError as undrawn:  # A new round, or someone who plays again, has reached new text.
                await scores.finished(scores.start_drawing(self._visits.db, undrawn.tasks))
                return await self._writer.run(lambda: job(body))

        return handle

    async def _greet(self, request: Request) -> Json:
        return self._welcome | await self._state(request)

    async def _state(self, _: Request) -> Json:
        return {"round": public_name(self._visits.round), "stopped": self._visits.round.stopped}

    async def _aid(self, request: Request) -> Json:
        body = await _read(request, bodies.AidBody, self._extras)
        if not (await self._writer.run(lambda: self._play.game(body))).aids:
            raise RefusedError(403, "no_aids", "This game is played without aids.")
        table = await scores.score(self._visits.db, scores.aid, body.token, body.aid, body.query)
        await self._writer.run(lambda: self._play.note(body, "aid", f"{body.aid} {table['query']}"))
        return table

    async def _result(self, request: Request) -> Json:
        body = await _read(request, bodies.ResultBody, self._extras)
        part = await self._writer.run(lambda: self._play.scored_part(body))
        return await scores.score(self._visits.db, scores.result, body.token, part)


async def _read(request: Request, model: type[AnyBody], limit: Allowance | None) -> AnyBody:
    """The body. The request counts against its subject's limit or, before they have a token, its address's."""
    body = await read_body(request, model)
    if limit:
        address = request.client.host if request.client else ""
        limit.spend(body.token[:64] if isinstance(body, bodies.TokenBody) else address)
    return body


def make_app(db: Database, design: StudyDesign, state: Round, address: str) -> Calls:
    """`address` is the one that the projector hands out."""
    visits = OpenVisits(db, design, state)
    writer = Writer(db, visits.recent.clear)
    projector = Projector(visits, writer, address)
    handlers = SubjectApi(visits, writer).handlers() | projector.handlers()

    async def file(request: Request) -> Response:
        return file_reply(request.path_params.get("name", "index.html"))

    routes = [Route("/", file), Route("/static/{name:path}", file), *projector.pages()]
    pages = Starlette(routes=routes)
    pages.router.redirect_slashes = False  # Behind a proxy, such a redirect would lose the prefix.
    return Calls(handlers, pages)


def _welcome(db: Database, design: StudyDesign) -> Json:
    """What the page needs before anyone has joined."""
    study, strings = design.study, design.strings
    # Free play opens on its instructions. A study has pages of its own, and its first game is not yet known.
    game = GameState(*next_tasks(db, design)).view() if design.free_play else None
    return {
        "title": strings(f"game.{game.rules.game}") if game else study.title or strings("way.welcome_title"),
        "id_parameter": study.online.link_parameter,
        "language": strings.language,
        "strings": {
            key: text for key, text in strings.texts.items() if key.startswith(("game.", "web.", "words."))
        },
        "rules": game and views.rules_json(game, strings),
        "games": {
            name: {
                "controls": g.controls,
                "several_moves": g.several_moves,
                "has_pass": MoveKind.PASS in g.moves,
            }
            for name, g in GAMES.items()
        },
        # A study with a consent form or a recruiter has no use for names, so it collects none.
        "longest_name": 0 if study.consent or study.online.recruiter else LONGEST_NAME,
    }
