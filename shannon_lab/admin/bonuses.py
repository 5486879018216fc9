"""What each person has earned in a study, and what the ledger says they have had."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.runtime.entrants import spelling_of
from shannon_lab.runtime.study_file import STUDY_LIMIT_MB, StudyFileError
from shannon_lab.store.database import Database
from shannon_lab.store.ledger import Claim, claims
from shannon_lab.store.responses import response_array
from shannon_lab.store.sessions import sessions_of_visit
from shannon_lab.store.studies import load_studies, stored_study
from shannon_lab.store.subjects import SHORT_ID
from shannon_lab.studies.parser import parse_study
from shannon_lab.text.files import read_text


@dataclass(frozen=True)
class Payee:
    """One person, however many files they took part in."""

    id: str
    """The recruiter's id, or else the name."""
    claim: Claim
    """The visit that counts: the first that they finished."""
    visits: tuple[str, ...]


def study_to_pay(db: Database, name: str | None) -> str:
    """The name of the study given by name or by file, or of the only one that has a bonus rule."""
    names = sorted({r.name for r in load_studies(db).values() if r.study and r.study.bonus})
    if name is not None and name not in names and Path(name).is_file():
        name = _name_in(Path(name))
    if name in names:
        return name
    if name is None and len(names) == 1:
        return names[0]
    if not names:
        raise LabError(
            f"No study that has been played in {db.path} has a bonus rule. "
            "Add a [bonus] table to the study file before its subjects start."
        )
    if name is None:
        raise LabError(f"Several studies in {db.path} pay a bonus. Name one: {', '.join(names)}.")
    raise LabError(
        f"{db.path} has no study {name!r} with a bonus rule.{did_you_mean(name, names)} It has: {', '.join(names)}."
    )


def payees(db: Database, study: str) -> list[Payee]:
    by_person: defaultdict[object, list[Claim]] = defaultdict(list)
    for claim in claims(db, study):
        own_id = None if claim.released else claim.external_id
        by_person[(own_id or claim.subject).lower()].append(claim)
    namesakes = Counter(own[0].name for own in by_person.values())
    found = []
    for own in by_person.values():
        first = own[0]
        name = first.name if namesakes[first.name] == 1 else f"{first.name} ({first.subject[:SHORT_ID]})"
        recruit = first.external_id and spelling_of(first.recruiter, first.external_id)
        found.append(Payee(recruit or name, first, tuple(claim.visit for claim in own)))
    return found


def earned(db: Database, claim: Claim) -> Decimal:
    """By the rule of the version that they played."""
    study = stored_study(db, claim.study)
    if study is None or study.bonus is None:
        return Decimal(0)
    capital_bits = 0.0
    for session in sessions_of_visit(db, claim.visit):
        if session.task.rules.game.has_capital and not session.task.practice:
            responses = response_array(db, session.id)
            counts = responses["settled"].copy()
            counts[-1:] = True  # Stakes lost on a symbol that was left open stay lost.
            capital_bits += float(np.log2(responses["payoff"][counts]).sum())
    return study.bonus.amount(capital_bits)


def _name_in(path: Path) -> str:
    """Only the name is taken from the file. The rule is the one frozen in the database."""
    study, problems = parse_study(read_text(path, limit_mb=STUDY_LIMIT_MB))
    if study is None:
        raise StudyFileError(path, problems)
    return study.name
