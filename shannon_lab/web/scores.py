"""The replies that need a model or statistics. A worker process makes them, so that no guess waits for one.

The server imports this module only to name its functions, so the analysis is imported late.
"""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cache
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.games import commentary
from shannon_lab.games.game import Bets
from shannon_lab.games.task import Task
from shannon_lab.result import as_json
from shannon_lab.runtime.aids import Aid, look_up
from shannon_lab.runtime.entry import Database, open_visit
from shannon_lab.runtime.house import draw_decoys
from shannon_lab.runtime.rounds import Round
from shannon_lab.runtime.visit import Visit
from shannon_lab.runtime.worker import Result, Worker, WorkerStoppedError
from shannon_lab.text.display import marked
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import Unit
from shannon_lab.web.limits import RefusedError
from shannon_lab.web.replies import Json
from shannon_lab.web.views import right_to_left

_worker, _house = cache(Worker), cache(Worker)


async def score(db: Database, function: Callable[..., Result], *arguments: object) -> Result:
    """`function(db, *arguments)`, with a connection of the worker's own."""
    work: Future[Result] = _worker().submit(_with_database, db.path.resolve(), function, *arguments)
    return await finished(work)


def start_drawing(db: Database, tasks: Sequence[Task]) -> Future[None]:
    """The house has a process of its own: a neural one is slow, and the results and the projector must not wait."""
    return _house().submit(_with_database, db.path.resolve(), draw_decoys, tasks)


async def finished(work: Future[Result]) -> Result:
    try:
        return await asyncio.wrap_future(work)
    except WorkerStoppedError as error:
        raise RefusedError(503, "scoring", f"{error} Try again.") from None


def result(db: Database, token: str, part: int) -> Json:
    visit = _visit(db, token)
    session, strings = visit.sessions[part - 1], visit.strings
    view, rules = session.state.view(), session.record.task.rules
    reply: Json = {
        "language": rules.alphabet.language,
        "rtl": right_to_left(rules.alphabet.characters),
        "snippets": view.graded_snippets,
    }
    if rules.game.unit is Unit.WORD:
        return reply | {"lines": commentary.closing_lines(view, strings)}
    from shannon_lab.runtime.results import comparison, headline, session_result

    scored = session_result(db, session)
    (title, interval), (bars, note) = headline(scored, strings), comparison(scored, strings)
    reply |= {
        "headline": title,
        "interval": interval,
        "estimate": scored.estimate.to_json(),
        "has_model": scored.model.bits is not None,
        "bars": bars,
        "note": note,
    }
    if rules.game.bets is Bets.SINGLE_GUESS:
        reply["reduced"] = marked(view.reduced_text)
    if rules.game.has_capital:
        bits = visit.sessions[part - 1].capital_bits
        reply["capital"] = f"{commentary.coins(bits, strings)} ({commentary.wealth(bits, strings)})"
        reply["points"] = commentary.standing(visit.sessions[part - 1].points, strings)
    return reply


def aid(db: Database, token: str, name: Aid, query: str | None) -> Json:
    view = _visit(db, token).view().game
    if view is None:
        raise LabError("No game is on show.")
    table = look_up(view, name, query)
    entries = [(marked(entry), share, commentary.percent(share)) for entry, share in table.entries]
    return {"query": table.query, "entries": entries}


def standings(db: Database, state: Round, strings: Strings) -> Json:
    from shannon_lab.runtime.standings import round_standings

    return {"standings": as_json(round_standings(db, state, strings))}


def _with_database(path: Path, function: Callable[..., Result], *arguments: object) -> Result:
    with Database.existing(path) as db:
        return function(db, *arguments)


def _visit(db: Database, token: str) -> Visit:
    if visit := open_visit(db, token):
        return visit
    raise LabError("This session is no longer there.")
