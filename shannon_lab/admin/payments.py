"""Bonus lines for a recruiter, each written out once."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from shannon_lab.admin.bonuses import earned, payees, study_to_pay
from shannon_lab.errors import LabError
from shannon_lab.runtime.entrants import is_id_of
from shannon_lab.store.database import Database
from shannon_lab.store.ledger import cancel_batch, payments, record_batch
from shannon_lab.store.paths import takes_path
from shannon_lab.store.studies import load_studies
from shannon_lab.text.spreadsheets import guarded

UNFINISHED = "not finished; --unfinished pays what they have earned so far"
NO_RECRUITER_ID = "no recruiter id; --by-name pays them"
TOOK_PART_AGAIN = "took part again under one id; only their first finished visit counts"
NOT_AN_ID = "their id is not one that the recruiter gives out"
RELEASED = "their id was released"
NOTHING_EARNED = "earned nothing"
OVERPAID = "the ledger holds more than they earned, as when two files paid before a merge"


class BonusLine(NamedTuple):
    payee: str
    amount: Decimal


@dataclass(frozen=True)
class Batch:
    """Bonuses that are paid together: a line for each person, and how many were passed over and why."""

    study: str
    id: str | None
    """Its name in the ledger. An empty batch and a dry run have none."""
    lines: list[BonusLine]
    currency: str
    at_ms: int | None = None
    passed_over: dict[str, int] = field(default_factory=dict)
    """How many people have no line, by the reason. Those who are paid up are not counted."""

    @property
    def total(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal(0))

    @property
    def text(self) -> str:
        """Prolific's form: `id,amount` in major units, with no header."""
        text = io.StringIO()
        rows = ((_inert(payee), f"{amount:.2f}") for payee, amount in self.lines)
        csv.writer(text, lineterminator="\n").writerows(rows)
        return text.getvalue()


@takes_path(Database.existing)
def pay(
    db: Database,
    study: str | None = None,
    *,
    deliver: Callable[[Batch], object] = lambda _: None,
    dry_run: bool = False,
    unfinished: bool = False,
    by_name: bool = False,
) -> Batch:
    """Enter in the ledger what is earned and not yet there, and return it.

    `deliver` writes the batch out; if it raises, the entry is taken back. Where a study has recruits, the batch
    holds them alone, or with `by_name` the others alone.

    Parameters
    ----------
    study
        Its name, where several have a bonus.
    dry_run, unfinished
        Enter nothing; and also pay those who did not finish.

    Returns
    -------
    Batch
        A line for each person to be paid. Simulated subjects earn nothing.

    Examples
    --------
    >>> _ = lab.simulate("lab.db", lab.load_study("lab.db", lab.new_study("online")), subjects=1, seed=1, model="words")
    >>> lab.pay("lab.db", dry_run=True).lines
    []
    """
    study = study_to_pay(db, study)
    people = payees(db, study)
    recruited = not by_name and any(person.claim.external_id for person in people)
    passed_over: Counter[str] = Counter()
    earnings = {}
    for person in people:
        if bool(person.claim.external_id) != recruited:
            passed_over[NO_RECRUITER_ID] += recruited
        elif person.claim.released:
            passed_over[RELEASED] += 1
        elif recruited and not is_id_of(person.claim.recruiter, person.id):
            passed_over[NOT_AN_ID] += 1
        elif not (person.claim.finished or unfinished):
            passed_over[UNFINISHED] += 1
        else:
            earnings[person] = int(100 * earned(db, person.claim))
    with db.transaction():
        paid: Counter[str] = Counter()
        for payment in payments(db, study):
            paid[payment.visit] += payment.cents
        balance = {p: cents - sum(paid[visit] for visit in p.visits) for p, cents in earnings.items()}
        owed = {person: cents for person, cents in balance.items() if cents > 0}
        entry = None
        if owed and not dry_run:
            entry = record_batch(db, {person.claim.visit: cents for person, cents in owed.items()})
    passed_over[NOTHING_EARNED] = sum(cents == 0 for cents in earnings.values())
    passed_over[TOOK_PART_AGAIN] = sum(len(person.visits) > 1 for person in earnings)
    passed_over[OVERPAID] = sum(cents < 0 for cents in balance.values())
    lines = sorted(BonusLine(person.id, Decimal(cents) / 100) for person, cents in owed.items())
    batch = Batch(study, entry, lines, _currency(db, study), passed_over=dict(+passed_over))
    try:
        deliver(batch)
    except Exception:
        if entry:
            cancel_batch(db, entry)
        raise
    return batch


@takes_path(Database.existing)
def past_batches(db: Database, study: str | None = None) -> list[Batch]:
    """The ledger, oldest first. Subjects who have withdrawn are gone from it.

    Parameters
    ----------
    study
        Its name, where several have a bonus.

    Returns
    -------
    list[Batch]
        Each batch that `pay` has entered.

    Examples
    --------
    >>> _ = lab.simulate("lab.db", lab.load_study("lab.db", lab.new_study("online")), subjects=1, seed=1, model="words")
    >>> lab.past_batches("lab.db")
    []
    """
    study = study_to_pay(db, study)
    entries = payments(db, study)
    payee_of = {visit: person.id for person in payees(db, study) for visit in person.visits}
    lines: defaultdict[tuple[str, int], list[BonusLine]] = defaultdict(list)
    for batch, visit, cents, at_ms in entries:
        lines[batch, at_ms].append(BonusLine(payee_of[visit], Decimal(cents) / 100))
    currency = _currency(db, study)
    return [Batch(study, batch, sorted(own), currency, at_ms) for (batch, at_ms), own in lines.items()]


def past_batch(db: Database, study: str | None, batch: str) -> Batch:
    """The batch with this id, or the `last`."""
    for found in reversed(past_batches(db, study)):
        if batch in (found.id, "last"):
            return found
    raise LabError(f"The ledger in {db.path} has no batch {batch!r}. `study pay --ledger` lists them.")


def _currency(db: Database, study: str) -> str:
    versions = (record.study for record in load_studies(db).values() if record.name == study)
    return " or ".join(sorted({version.bonus.currency for version in versions if version and version.bonus}))


def _inert(cell: str) -> str:
    """No formula gets through, yet an id that looks like a number stays as the recruiter knows it."""
    return cell if cell[:1].isalnum() else guarded(cell)
