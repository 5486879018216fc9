"""Which group each session is in, by a question's key, a column of an imported log, or the round."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from unicodedata import normalize

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.store.database import Database
from shannon_lab.store.rounds import visit_rounds
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.store.subjects import load_attributes
from shannon_lab.store.visits import load_answers
from shannon_lab.studies.answers import question_answers

MOST_GROUPS = 50
ROUND = "round"


def group_values(db: Database, sessions: Sequence[SessionRecord], key: str) -> dict[int, str]:
    """Each session's value of `key`, by its id. It is empty where the subject gave none."""
    attributes, rounds = load_attributes(db), visit_rounds(db)

    @cache
    def facts(subject: str, visit: str | None) -> dict[str, str]:
        found = {ROUND: rounds[visit]} if visit in rounds else {}
        found |= attributes.get(subject, {}) | (question_answers(load_answers(db, visit)) if visit else {})
        return {_plain_key(name): value for name, value in found.items()}

    known = {session.id: facts(session.subject.uuid, session.visit) for session in sessions}
    keys = sorted({name for found in known.values() for name in found})
    if _plain_key(key) not in keys:
        choices = f"This database has: {', '.join(keys)}." if keys else "This database has none."
        raise LabError(
            f"Cannot group by {key!r}.{did_you_mean(key, keys)} A key is that of a question which subjects have "
            f"answered, a column of an imported log that is constant within each subject, or {ROUND}. {choices}"
        )
    values = _one_spelling({session: found.get(_plain_key(key), "") for session, found in known.items()})
    if (groups := len(set(values.values()))) > MOST_GROUPS:
        raise LabError(
            f"{key!r} has {groups:,} different values, and {MOST_GROUPS} groups are the most. "
            "Export the subjects, and bin the values there."
        )
    return values


def _plain_key(key: str) -> str:
    """A heading such as `First language` is imported as `first_language`."""
    return "_".join(key.casefold().replace("-", " ").split())


def _one_spelling(values: dict[int, str]) -> dict[int, str]:
    """Typed answers that differ only in case or spacing are one group, under the commonest spelling."""
    tidy = {session: " ".join(normalize("NFC", value).split()) for session, value in values.items()}
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for value in tidy.values():
        spellings[value.casefold()][value] += 1
    return {session: spellings[value.casefold()].most_common(1)[0][0] for session, value in tidy.items()}
