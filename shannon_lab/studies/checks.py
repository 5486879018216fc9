"""Checks of how the keys of a study go together, once each is valid alone. They read no passage."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from shannon_lab.errors import did_you_mean
from shannon_lab.games.registry import GAMES, game_named
from shannon_lab.games.task import ContextRule
from shannon_lab.studies.definition import Block, Study
from shannon_lab.studies.lists import PILOT
from shannon_lab.studies.parser import Problem, key_at
from shannon_lab.text.strings import PLACEHOLDER, catalogue, interface_languages
from shannon_lab.text.units import Unit

_RETIRED_STRINGS = {"web.payoff"}
"""Nothing shows them now, but a stored study file may replace them."""


def study_problems(study: Study) -> Iterator[Problem]:
    if study.interface not in interface_languages() and not study.strings:
        yield Problem(
            "interface",
            f"Choose {', '.join(interface_languages())}. For another language, replace the strings under [strings].",
        )
    for number, block in enumerate(study.blocks):
        for key, message in _block_problems(study, block):
            yield Problem(key_at("blocks", number, key), message)
    for name in study.conditions:
        if name.endswith(PILOT):
            yield Problem(
                f"conditions.{name}", f"A name that ends in {PILOT!r} is kept for pilots. Choose another."
            )
        elif not any(name in block.conditions for block in study.blocks):
            yield Problem(
                f"conditions.{name}", "No block lists it in its `conditions`. Add it there, or remove it."
            )
    games = {game_named(v.game) for block in study.blocks for v in study.by_condition(block).values()}
    if study.bonus and not any(game.has_capital for game in games):
        *others, last = (name for name, game in GAMES.items() if game.has_capital)
        yield Problem(
            "bonus",
            f"It is paid on capital, which only the games {', '.join(others)} and {last} have. Remove it.",
        )
    if study.bonus and study.bonus.base >= study.bonus.cap:
        yield Problem("bonus.base", "It must be below the cap, or good bets earn nothing.")
    yield from _question_problems(study)
    yield from _online_problems(study)
    yield from _string_problems(study)


def _block_problems(study: Study, block: Block) -> Iterator[tuple[str, str]]:
    if block.items and block.passages:
        yield "items", "Give `items` or `passages`, not both. Another block can have the other."
    elif not (block.items or block.passages):
        yield "passages", 'Name at least one file or stored passage, as in passages = ["ferry"].'
    for name in block.conditions:
        if name not in study.conditions:
            yield (
                "conditions",
                f"There is no table [conditions.{name}].{did_you_mean(name, study.conditions)}",
            )
    if block.between_subjects and len(block.conditions) < 2:
        yield "between_subjects", "It needs two or more `conditions`."
    if block.snippets and block.start is not None:
        yield "start", "Snippets come from random places. Give `start` or `snippets`, not both."
    if block.own_places and not block.snippets:
        yield "own_places", "It needs `snippets`. For one span at a random place, set snippets = 1."
    conditions = study.by_condition(block).values()
    yield from key_problems(list(conditions))
    if not block.snippets and not block.spans and block.start is None:
        contexts = [ContextRule.parse(condition.context) for condition in conditions]
        if any(rule.extent == "snippet" for rule in contexts) and not (block.length or block.items):
            yield "context", "Say how many `snippets` to draw from each passage, and of how many `symbols`."
    if block.limits.guesses_per_symbol and not any(game_named(v.game).several_moves for v in conditions):
        yield "limits.guesses_per_symbol", "This game has one move a symbol already. Remove it."
    ways = (
        1
        if block.between_subjects
        else len({(condition.game, condition.direction) for condition in conditions})
    )
    if 0 < len(block.practice) < ways:
        yield "practice", f"Name {ways} passages: one for each game and direction among the conditions."


def key_problems(conditions: Sequence[Block]) -> Iterator[tuple[str, str]]:
    """The keys that do not go with the block's games or with items. Each message also suits an option of that name."""
    games = [game_named(condition.game) for condition in conditions]
    if len({game.unit for game in games}) > 1:
        yield "conditions", "Games on symbols and games on words need blocks of their own."
    for block, game in zip(conditions, games, strict=True):
        given = set(block.model_dump(exclude_defaults=True))
        if game.unit is Unit.WORD and "symbols" in given:
            yield "symbols", f"The game {game} is played on words. Say how many `words`."
        if game.unit is Unit.SYMBOL and "words" in given:
            yield "words", f"The game {game} is played on symbols. Say how many `symbols`."
        if game.unit is Unit.WORD or block.items:
            for key in given & {"direction", "feedback"}:
                yield key, "It is only for the letter games, on passages."
        for key in (
            given & {"symbols", "words", "start", "spans", "snippets", "excerpts"} if block.items else ()
        ):
            yield key, "An item sheet says itself which words are asked."
        if block.own_places and game.has_house:
            yield "own_places", "Decoys are drawn before anyone joins, so all subjects need the same places."
        for other in GAMES.values():
            for key in given & set(other.option_keys) - {key for own in games for key in own.option_keys}:
                yield key, f"It is only for the game {other}."


def _question_problems(study: Study) -> Iterator[Problem]:
    choices = {question.key: question.choices for question in study.questions}
    for key, count in Counter(["button", *(question.key for question in study.questions)]).items():
        if count > 1:
            yield Problem("questions", f"The key {key!r} is taken. Give each question a key of its own.")
    for key, answers in study.exclusions.answers.items():
        where = f"exclusions.answers.{key}"
        if key not in choices:
            yield Problem(where, f"No question has this key.{did_you_mean(key, choices)}")
            continue
        for answer in answers:
            if choices[key] and answer not in choices[key]:
                yield Problem(
                    where, f"{answer!r} is not one of its choices.{did_you_mean(answer, choices[key])}"
                )


def _online_problems(study: Study) -> Iterator[Problem]:
    online = study.online
    for key, address, code in (
        ("online.redirect", online.redirect, online.completion_code),
        ("online.declined_redirect", online.declined_redirect, online.declined_code),
    ):
        if address and not re.fullmatch(r"https?://[^\s/?#]+\S*", address):
            yield Problem(key, "Give a whole address that starts with https://, with no space in it.")
        if set(PLACEHOLDER.findall(address)) - {"id", "code"}:
            yield Problem(key, "Only {id} and {code} are filled in.")
        if "{code}" in address and not code:
            yield Problem(key, "It holds {code}, but no code is set.")
        if "{id}" in address and not (online.recruiter or online.id_parameter):
            yield Problem(key, "It holds {id}, so set `recruiter` too.")
    if online.recruiter == "sona" and online.redirect and "{id}" not in online.redirect:
        yield Problem(
            "online.redirect", "SONA grants credit by the survey code. End it with survey_code={id}."
        )
    if online.require_id and not (online.recruiter or online.id_parameter):
        yield Problem("online.require_id", "Set `recruiter` too.")


def _string_problems(study: Study) -> Iterator[Problem]:
    shipped = catalogue("en")
    for key, text in study.replaced_strings.items():
        if key in _RETIRED_STRINGS:
            continue
        if key not in shipped:
            yield Problem(f"strings.{key}", f"There is no such string.{did_you_mean(key, shipped)}")
        elif unknown := set(PLACEHOLDER.findall(text)) - set(PLACEHOLDER.findall(shipped[key])):
            yield Problem(
                f"strings.{key}", f"{{{min(unknown)}}} is not filled in here. It replaces: {shipped[key]}"
            )
