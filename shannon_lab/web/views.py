"""What the page is sent. All of it comes from a `GameView` or a `Page`, so none of it is unrevealed text."""

import math
import unicodedata
from dataclasses import asdict

from shannon_lab.games import commentary
from shannon_lab.games.moves import Outcome
from shannon_lab.games.view import GameView
from shannon_lab.runtime.feedback import Feedback
from shannon_lab.runtime.session import ABSENT_AFTER_S
from shannon_lab.runtime.visit import VisitView
from shannon_lab.text.display import flowing
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import Unit
from shannon_lab.web.controls import CONTROLS
from shannon_lab.web.replies import Json

NEAR_END = 1200
"""Characters of a lead-in in every view. The rest, which may be a novel, is sent on request."""
_FURTHER = 20_000
_TRAIL = 12
_HISTORY_POINTS = 50


def visit_json(view: VisitView, strings: Strings) -> Json:
    return {
        "token": view.token,
        "seq": view.seq,
        "done": view.done,
        "part": view.part,
        "parts": view.parts,
        "knows_rules": view.knows_rules,
        "completion_code": view.completion_code,
        "redirect_url": view.redirect_url,
        "page": view.page and asdict(view.page),
        "game": view.game and game_json(view.game, strings),
    } | (
        {}
        if view.seconds_left is None
        else {"seconds_left": view.seconds_left, "absent_after_s": ABSENT_AFTER_S}
    )


def game_json(view: GameView, strings: Strings) -> Json:
    """The part of a game that changes with each move."""
    game, lead_in = view.rules.game, view.lead_in
    # A window of context hides older symbols from the trail too.
    in_trail = min(_TRAIL, len(view.recent)) if game.unit is Unit.SYMBOL else 0
    on_show = view.played[len(view.played) - in_trail :]
    shown: Json = {
        "name": game.name,
        "lead_in": flowing(lead_in[:NEAR_END] if view.rules.reverse else lead_in[-NEAR_END:]),
        "lead_in_left": max(0, len(lead_in) - NEAR_END),
        "recent": flowing(view.recent),
        "after": flowing(view.after),
        "played": len(view.played),
        "progress": view.progress,
        "length": view.length,
        "snippet": view.snippet,
        "snippets": view.snippets,
        "misses": view.misses,
        "may_pass": game.offers_pass(len(view.misses)),
        "trail": [(p.symbol, game.mark(p), game.difficulty(p)) for p in on_show],
    } | CONTROLS[game.controls].game_json(view)
    if not game.has_capital:
        shown["first_guesses"] = sum([p.hit and p.guesses == 1 for p in view.played])
        shown["tally"] = commentary.tally(view, strings)
        return shown
    step, points = -math.ceil(len(view.capital_bits) / _HISTORY_POINTS), view.points
    history = view.capital_bits[::step][::-1]
    standing = commentary.standing(points[-1], strings)
    if view.rules.house:
        standing, shown["tally"] = commentary.against_house(view, strings), commentary.tally(view, strings)
    shown["points"] = {"standing": standing, "history": points[::step][::-1]}
    shown["capital"] = {
        "bits": view.capital_bits[-1],
        "coins": commentary.coins(view.capital_bits[-1], strings),
        "wealth": commentary.wealth(view.capital_bits[-1], strings),
        "history": [round(bits) if abs(bits) > 50 else round(bits, 1) for bits in history],
    }
    return shown


def outcome_json(outcome: Outcome, after: GameView, strings: Strings) -> Json:
    good, words = commentary.verdict(outcome, after, strings)
    return {
        "hit": outcome.hit if not outcome.settled or after.played[-1].told else None,
        "settled": outcome.settled,
        "guesses": outcome.guesses,
        "probability": outcome.probability,
        "good": good,
        "words": words,
        "ended": after.done,
    }


def feedback_json(found: Feedback, view: GameView, strings: Strings) -> Json:
    words = ""
    if found.marks:
        mark = found.marks[-1]
        words = strings("game.model_did", share=commentary.percent(mark.probability), rank=mark.rank)
    return {"ready": found.ready, "played": len(view.played), "words": words}


def rules_json(view: GameView, strings: Strings) -> Json:
    """The part of a game that stays the same through a session."""
    rules = view.rules
    return {
        "name": rules.game.name,
        "instructions": commentary.instructions(view, strings),
        "language": rules.alphabet.language,
        "rtl": right_to_left(rules.alphabet.characters),
        "reverse": rules.reverse,
        "items": view.items,
        "aids": view.aids,
        "practice": view.practice,
        "feedback": bool(rules.feedback),
    } | CONTROLS[rules.game.controls].rules_json(rules)


def further_text(view: GameView, left: int) -> Json:
    """The next stretch of a lead-in, of which the page still lacks the farthest `left` characters."""
    whole = len(view.lead_in)
    left = min(left, whole)
    rest = max(0, left - _FURTHER)
    text = view.lead_in[whole - left : whole - rest] if view.rules.reverse else view.lead_in[rest:left]
    return {"text": flowing(text), "left": rest}


def right_to_left(symbols: str) -> bool:
    return 2 * sum(unicodedata.bidirectional(symbol) in ("R", "AL") for symbol in symbols) > len(symbols)
