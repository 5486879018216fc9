"""The replies that need a model or statistics. They are worked out in the scorer's process.

The server imports this module only to name its functions, so the analysis is imported late.
"""

from shannon_lab.errors import LabError
from shannon_lab.games import commentary
from shannon_lab.games.task import GameName
from shannon_lab.lab.aids import Aid, look_up
from shannon_lab.lab.feedback import feedback_for
from shannon_lab.lab.joining import Database, open_visit
from shannon_lab.lab.visit import Visit
from shannon_lab.text.display import marked
from shannon_lab.web.views import Json, right_to_left


def result(db: Database, token: str, part: int) -> Json:
    from shannon_lab.lab.results import comparison, headline, session_result

    visit = _visit(db, token)
    scored, strings = session_result(db, visit.sessions[part - 1]), visit.strings
    view, rules = scored.view, scored.view.rules
    (title, interval), (bars, note) = headline(scored, strings), comparison(scored, strings)
    reply: Json = {
        "headline": title,
        "interval": interval,
        "estimate": scored.estimate.to_json(),
        "has_model": scored.model.bits is not None,
        "bars": bars,
        "note": note,
        "language": rules.alphabet.language,
        "rtl": right_to_left(rules.alphabet.symbols),
        "snippets": [
            [(played.symbol, commentary.difficulty(played, rules.game)) for played in snippet]
            for snippet in view.snippets_played
        ],
    }
    if rules.game is GameName.ONCE:
        reply["reduced"] = marked(view.reduced_text)
    if rules.game.has_capital:
        bits = view.capital_bits[-1]
        reply["capital"] = f"{commentary.coins(bits, strings)}: {commentary.wealth(bits, strings)}"
    return reply


def aid(db: Database, token: str, name: Aid, query: str | None) -> Json:
    view = _visit(db, token).view().game
    if view is None:
        raise LabError("No game is on show.")
    table = look_up(view, name, query)
    entries = [(marked(entry), share, commentary.percent(share)) for entry, share in table.entries]
    return {"query": table.query, "entries": entries}


def feedback(db: Database, token: str, part: int) -> Json:
    """How the model did on the symbol last told. It does not wait for a model that is still at work."""
    visit = _visit(db, token)
    session = visit.sessions[part - 1]
    view = session.game.view()
    found = feedback_for(session.record.task, view)
    words = ""
    if found and found.marks:
        mark = found.marks[-1]
        words = visit.strings("game.model_did", share=commentary.percent(mark.probability), rank=mark.rank)
    return {"ready": found is None or found.ready, "played": len(view.played), "words": words}


def _visit(db: Database, token: str) -> Visit:
    if visit := open_visit(db, token):
        return visit
    raise LabError("This session is no longer there.")
