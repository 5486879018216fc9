"""Reading a log from CSV into sessions of moves."""

import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from shannon_lab.errors import LabError
from shannon_lab.exchange.columns import RESPONSES, SESSION_FACTS
from shannon_lab.exchange.imports import cells
from shannon_lab.exchange.imports.attributes import SubjectColumns
from shannon_lab.exchange.imports.passages import LogPassages
from shannon_lab.games.lineups import Lineups
from shannon_lab.games.moves import Move
from shannon_lab.games.registry import GAMES, game_named
from shannon_lab.games.task import ContextRule, Direction, Rules, Span, Task
from shannon_lab.progress import Track
from shannon_lab.store.sessions import rules_hash
from shannon_lab.store.studies import content_hash
from shannon_lab.store.subjects import Subject
from shannon_lab.store.transfer import HASH_SHOWN
from shannon_lab.text.alphabet import DERIVED, Alphabet
from shannon_lab.text.items import Variant
from shannon_lab.text.passages import Passage
from shannon_lab.text.tables import Row, read_table

_NAMESPACE = uuid.UUID("6f1d3c52-7a0e-4b8c-9d55-1951197800aa")
_SESSION_COLUMNS = ("subject", "passage", "span_start", "span_stop", *SESSION_FACTS)
_MOST_MOVES_REMEMBERED = 10_000
_KnownMoves = dict[object, tuple[Move, bool]]


class LoggedMove(NamedTuple):
    position: int
    move: Move
    settled: bool
    """Whether the log says that the true symbol was told after this move, as it is at a guess limit."""
    rt_ms: float | None
    at_ms: int | None
    seq: int | None
    """Its number in the session, which only an export gives."""
    line: int


class LoggedStudy(NamedTuple):
    name: str
    version: int
    hash_start: str
    """What tells the versions apart. A log that names no version has none."""


@dataclass(frozen=True)
class LoggedSession:
    uuid: str
    study: LoggedStudy
    subject: Subject
    passage: Passage
    rules: Rules
    practice: bool
    aids: bool
    finished: bool
    exclusion_reason: str
    states_direction: bool = field(compare=False)
    line: int = field(compare=False)
    variant: Variant | None = None
    lineups: Lineups | None = None
    times_trusted: bool = False
    exported: bool = False
    """Whether the log came from `export`."""
    moves: dict[Span | None, list[LoggedMove]] = field(default_factory=dict, compare=False)
    """By span, in the order given. A log need not name spans."""

    def task(self, *spans: Span) -> Task:
        return Task(
            self.rules, self.passage, spans, self.aids, self.practice, self.variant, lineups=self.lineups
        )

    @property
    def all_moves(self) -> list[LoggedMove]:
        return [move for moves in self.moves.values() for move in moves]


def read_log(
    log: Path, passages_file: Path, *, language: str, alphabet: str | None, study: str, track: Track
) -> tuple[list[LoggedSession], dict[str, dict[str, str]]]:
    """The log's sessions in order of first appearance, and its subjects' attributes.

    The options stand in for columns that it lacks.
    """
    table = read_table(log, ("subject", "passage", "position"), language, track=track)
    game = cells.usual_game(log, table.columns)
    passages = LogPassages(passages_file, language)
    key_columns = [c for c in _SESSION_COLUMNS if c in table.columns]
    move_columns = [c for c in cells.MOVE_COLUMNS if c in table.columns]
    has_rt, has_time = "rt_ms" in table.columns, "at_ms" in table.columns
    has_seq = {"seq", "subject_uuid"} <= set(table.columns)
    about_subjects = SubjectColumns(table.columns, RESPONSES)

    sessions: dict[str, LoggedSession] = {}
    # Most rows repeat the cells of an earlier one, so each wording is parsed once.
    places: dict[tuple[str | None, ...], tuple[list[LoggedMove], LoggedSession, _KnownMoves]] = {}
    known_moves: dict[Rules, _KnownMoves] = {}
    for row in table.rows:
        key = tuple(map(row.cells.get, key_columns))
        if (place := places.get(key)) is None:
            read = _session(row, passages, game, alphabet, study)
            if (session := sessions.setdefault(read.uuid, read)) != read:
                raise row.error(
                    f"this row describes its session otherwise than line {session.line}. Make them agree."
                )
            moves = session.moves.setdefault(_span(row), [])
            place = places[key] = (moves, session, known_moves.setdefault(session.rules, {}))
        moves, session, known = place
        about_subjects.read(session.subject.uuid, row)
        written = tuple(map(row.cells.get, move_columns))
        if (move := known.get(written)) is None:
            move = cells.read_move(row, session.rules), cells.read_truth(row, "settled")
            if len(known) < _MOST_MOVES_REMEMBERED:
                known[written] = move
        rt_ms = cells.read_rt_ms(row) if has_rt else None
        at_ms = row.integer("at_ms") if has_time and cells.is_given(row, "at_ms") else None
        seq = row.integer("seq") if has_seq and row.text("seq") else None
        moves.append(LoggedMove(row.integer("position"), *move, rt_ms, at_ms, seq, row.line))
    if not sessions:
        raise cells.no_responses(log)
    return list(sessions.values()), about_subjects.attributes()


def _session(
    row: Row, passages: LogPassages, usual_game: str, alphabet: str | None, usual_study: str
) -> LoggedSession:
    name, passage_name = row.name("subject"), row.name("passage")
    game = game_named(cells.read_choice(row, "game", GAMES, usual_game))
    direction = Direction(cells.read_choice(row, "direction", Direction, Direction.FORWARD))
    try:
        language = row.text("language") or passages.language_of(passage_name)
        chosen = passages.alphabet(language, row.text("alphabet") or alphabet)
        context = ContextRule.parse(row.text("context", "all folded"))
        passage = passages.fitting(passage_name, chosen)
    except LabError as error:
        raise row.error(str(error)) from None
    feedback, label = row.name("feedback_model", ""), row.name("condition", "")
    rules = Rules(game, chosen, direction, context, feedback, label, cells.read_options(row, game))
    study = _study(row, usual_study)
    simulated, practice = cells.read_truth(row, "simulated"), cells.read_truth(row, "practice")
    if row.text("subject_uuid"):
        subject, session = cells.read_uuid(row, "subject_uuid"), cells.read_uuid(row, "session")
    else:
        subject = subject_uuid(study.name, name, simulated)
        # A session must be known again though its derived letters differ, as format 1's did.
        symbols = "" if chosen.name == DERIVED else chosen.symbols
        lasting = replace(rules, alphabet=Alphabet(chosen.name, chosen.language, symbols, chosen.replace))
        played = (passage.hash, passages.twin_number(passage_name), rules_hash(lasting), practice)
        session = uuid_of(subject, row.name("session", ""), *played, *study)
    return LoggedSession(
        uuid=session,
        study=study,
        subject=Subject(subject, name, simulated),
        passage=passage,
        rules=rules,
        practice=practice,
        aids=cells.read_truth(row, "aids_offered"),
        finished=cells.read_truth(row, "session_finished", default=True),
        exclusion_reason=row.name("exclusion_reason", ""),
        states_direction=bool(row.text("direction")),
        line=row.line,
        variant=passages.variants.get(passage_name),
        lineups=passages.lineups.named_in(row) if game.has_house else None,
        times_trusted=cells.read_truth(row, "times_trusted"),
        exported=bool(row.text("subject_uuid")),
    )


def _study(row: Row, usual_name: str) -> LoggedStudy:
    name = row.name("study", "") or usual_name
    version = row.integer("study_version") if row.text("study_version") else 1
    hash_start = row.name("study_hash", "") or (content_hash(name, version) if version > 1 else "")
    return LoggedStudy(name, version, hash_start[:HASH_SHOWN])


def _span(row: Row) -> Span | None:
    if not (row.text("span_start") or row.text("span_stop")):
        return None
    return Span(row.integer("span_start"), row.integer("span_stop"))


def subject_uuid(study: str, name: str, simulated: bool) -> str:
    return uuid_of(study, name, simulated)


def uuid_of(*identity: object) -> str:
    return str(uuid.uuid5(_NAMESPACE, content_hash(*identity)))
