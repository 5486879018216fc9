"""Free play: one session set by a few options, with no study file."""

from dataclasses import dataclass
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.games.game import Game
from shannon_lab.games.registry import DEFAULT_GAME, game_named
from shannon_lab.games.task import ContextRule, Direction, Rules, Span, Task
from shannon_lab.runtime.library import find_passage
from shannon_lab.store.database import Database
from shannon_lab.store.responses import positions_answered
from shannon_lab.store.sessions import rules_hash, sessions_of_subject
from shannon_lab.store.studies import content_hash
from shannon_lab.store.subjects import Subject
from shannon_lab.studies.spans import clean_span, exact_span
from shannon_lab.text.alphabet import alphabet_for, language_code
from shannon_lab.text.folding import check_fit
from shannon_lab.text.passages import Passage, starter_passages

STUDY_NAME = "free-play"


@dataclass(frozen=True)
class FreePlay:
    """Made by `free_play`."""

    rules: Rules
    passages: tuple[Passage, ...]
    """The first on which the subject has text left unseen is played."""
    start: int | None
    symbols: int | None
    aids: bool

    @property
    def request(self) -> str:
        """The same for the same options, so that the same command resumes."""
        hashes = [passage.hash for passage in self.passages]
        return content_hash(rules_hash(self.rules), *hashes, self.start, self.symbols, self.aids)

    def task_for(self, db: Database, subject: Subject | None) -> Task:
        """The next task for a subject, or the first for a newcomer. Text that they already know is practice."""
        for fresh_only in (True, False):
            for passage in self.passages:
                whole = Span(0, len(passage.folded(self.rules.alphabet)))
                # With a start of their own choosing, people may compare the games on one span.
                game = None if self.start is None else self.rules.game
                unseen = _unseen(db, subject, passage, self.rules, game) if subject and fresh_only else whole
                span = self._span(passage, unseen)
                if span and unseen.start <= span.start and span.stop <= unseen.stop:
                    return Task(self.rules, passage, (span,), self.aids, practice=not fresh_only)
        raise LabError(
            f"{self.passages[0].name} has no stretch of {self.symbols or 'enough'} symbols without digits or "
            "foreign letters, which folding loses. Ask for fewer with --symbols, or name a place with --start."
        )

    def _span(self, passage: Passage, unseen: Span) -> Span | None:
        folded, usual = passage.folded(self.rules.alphabet), self.rules.game.usual_length
        if self.start is not None:
            symbols = self.symbols or max(1, min(usual, len(folded) - self.start))
            return exact_span(folded, self.start, symbols, passage.name)
        symbols = self.symbols or min(usual, len(folded))
        if len(self.passages) == 1:
            exact_span(folded, 0, symbols, passage.name)
        return clean_span(folded, symbols, unseen, reverse=self.rules.reverse)


def free_play(
    db: Database,
    *,
    game: str = DEFAULT_GAME,
    passage: Passage | Path | str | None = None,
    start: int | None = None,
    symbols: int | None = None,
    language: str | None = None,
    alphabet: str | None = None,
    reverse: bool = False,
    context: str = "all",
    aids: bool = True,
    feedback: str = "",
) -> FreePlay:
    """Check the options of one game, as `shannon-lab play` takes them. Nothing is stored.

    Without `passage`, the language's starters are played in turn. Without `start`, the span is the first clean
    one that the subject has not seen. `context` is `all`, `window:N` or `snippet:N`, then perhaps `folded`.
    """
    played = game_named(game)
    if symbols is not None and symbols < 1:
        raise LabError("Ask for at least one symbol.")
    language = language and language_code(language)
    if passage is None:
        passages = tuple(p for p in starter_passages().values() if p.language == (language or "en"))
        if not passages:
            raise LabError(
                f"No starter passage is in {language!r}. Give a text of your own with --passage FILE."
            )
        passages = passages if start is None else passages[:1]
    else:
        passages = (passage if isinstance(passage, Passage) else find_passage(db, passage, language),)
    text = "\n".join(p.text for p in passages)
    chosen = alphabet_for(language or passages[0].language, alphabet, text=text)
    check_fit(text, chosen, str(passage if isinstance(passage, str | Path) else passages[0].name))
    direction = Direction.REVERSE if reverse else Direction.FORWARD
    rules = Rules(played, chosen, direction, ContextRule.parse(context), feedback)
    design = FreePlay(rules, passages, start, symbols, aids)
    design.task_for(db, None)
    return design


def _unseen(db: Database, subject: Subject, passage: Passage, rules: Rules, game: Game | None) -> Span:
    """The part of a passage beyond all that a subject has been shown of it, in one game or in any."""
    origin = passage.folded(rules.alphabet).origin
    start, stop = 0, len(origin)
    for session in sessions_of_subject(db, subject):
        task = session.task
        if task.passage.hash != passage.hash or game not in (None, task.rules.game):
            continue
        # An unfinished session keeps its whole span, or resuming it would be spoiled.
        whole = (min(task.spans).start, max(task.spans).stop - 1)
        answered = whole if game is None else positions_answered(db, session.id)
        if answered is None:
            continue
        # The session may have had another alphabet, so compare places in the printed text.
        lowest, highest = task.folded.origin[list(answered)]
        if task.rules.reverse:
            stop = min(stop, int(origin.searchsorted(lowest)))
        else:
            start = max(start, int(origin.searchsorted(highest, side="right")))
    return Span(start, max(start, stop))
