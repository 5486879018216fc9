"""What an export says of subjects beyond their play."""

import re
from collections.abc import Mapping

from shannon_lab.analysis.group_keys import ROUND
from shannon_lab.store.database import Database
from shannon_lab.store.rounds import visit_rounds
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.store.subjects import load_attributes
from shannon_lab.store.transfer import recruiter_ids
from shannon_lab.store.visits import load_answers
from shannon_lab.studies.answers import question_answers

ABOUT_THE_SUBJECT = (
    "Of the subject: a column of an imported log, the server's round, or an answer to a question."
)


class SubjectFacts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._attributes, self._rounds, self._ids = load_attributes(db), visit_rounds(db), recruiter_ids(db)

    def attributes(self, record: SessionRecord) -> Mapping[str, str]:
        """With the round that the session was played in."""
        own = self._attributes.get(record.subject.uuid, {})
        return {ROUND: self._rounds[record.visit], **own} if record.visit in self._rounds else own

    def answers(self, record: SessionRecord) -> dict[str, str]:
        """To the study's questions, with the subject's own recruiter id struck out."""
        given = question_answers(load_answers(self._db, record.visit)) if record.visit else {}
        if own_id := self._ids.get(record.subject.uuid):
            return {key: re.sub(re.escape(own_id), "[id]", text, flags=re.I) for key, text in given.items()}
        return given
