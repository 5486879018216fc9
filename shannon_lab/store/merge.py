"""Taking into one database all that another holds."""

from collections import Counter
from dataclasses import dataclass

from shannon_lab.errors import LabError
from shannon_lab.progress import Track
from shannon_lab.store.copies import attached, table_columns
from shannon_lab.store.database import Database
from shannon_lab.store.erasure import erase
from shannon_lab.store.merge_rules import LOCAL_COLUMNS, ROW_RULES, MergeRule
from shannon_lab.store.subjects import SHORT_ID
from shannon_lab.store.tombstones import Withdrawn
from shannon_lab.store.transfer import drop_stand_ins

# Times differ when one log was imported twice, and the verdict follows from the move.
_MOVE = ("position", "kind", "symbol", "amount", "shares")


class MergeConflictError(LabError):
    """Two files hold different accounts of one thing. Nothing was merged."""


@dataclass(frozen=True)
class MergeSummary:
    """What `merge` added, continued, erased and kept out."""

    subjects: int
    sessions: int
    responses: int
    continued: int
    """Sessions that were here already and had gone further on the other side."""
    other_rows: int
    """Everything else added or completed: answers, flags, payments, passages and the like."""
    erased: int
    """Subjects erased here because they had withdrawn on the other side."""
    kept_out: int
    """Subjects of the other side who had withdrawn here."""
    name_clashes: tuple[str, ...]
    """Library names that mean another text on the other side. They keep their meaning here."""


def leave_out(copy: Database, subjects: list[str]) -> None:
    """Drop from a copy in memory all about these subjects but what they were paid."""
    paid = copy.run("SELECT * FROM payments")
    copy.run_many("DELETE FROM subjects WHERE uuid = ?", [(uuid,) for uuid in subjects])
    copy.run("PRAGMA foreign_keys = OFF")
    copy.run_many("INSERT INTO payments VALUES (?,?,?,?) ON CONFLICT DO NOTHING", paid)


def absorb(db: Database, other: Database, track: Track) -> MergeSummary:
    """Merge `other` into `db` in one transaction. `other` is not changed. `scrub` afterwards."""
    with attached(db, other), db.transaction():
        withdrawn = Withdrawn(db, other)
        erased, kept_out = withdrawn.among(db), withdrawn.among(other)
        erase(db, erased)
        db.run_many("DELETE FROM other.subjects WHERE uuid = ?", [(uuid,) for uuid in kept_out])
        return _Merge(db, str(other.path)).run(len(erased), len(kept_out), track)


class _Merge:
    def __init__(self, db: Database, source: str) -> None:
        self._db, self._source = db, source
        self._columns = table_columns(db)

    def run(self, erased: int, kept_out: int, track: Track) -> MergeSummary:
        db = self._db
        known = db.value("SELECT coalesce(max(id), 0) FROM main.sessions")
        added: Counter[str] = Counter()
        drop_stand_ins(db, "other", "main")
        completed = drop_stand_ins(db, "main", "other")
        for table, rule in ROW_RULES.items():
            self._check_rows(table, rule)
            completed += self._complete_rows(table, rule)
            added[table] = self._add_rows(table, rule)
        self._check_ordinals()
        pairs = db.run(
            "SELECT ours.id, theirs.id, ours.subject FROM other.sessions AS theirs"
            " JOIN main.sessions AS ours USING (uuid) ORDER BY ours.id"
        )
        gained = {pair[0]: self._continue_log(*pair) for pair in track(pairs, "Merging")}
        clashes = db.run(
            "SELECT name FROM other.library AS theirs JOIN main.library AS ours USING (name)"
            " WHERE ours.passage != theirs.passage"
        )
        return MergeSummary(
            subjects=added.pop("subjects"),
            sessions=added.pop("sessions"),
            responses=sum(gained.values()),
            continued=sum(1 for session, count in gained.items() if count and session <= known),
            other_rows=added.total() + completed + self._add_events(),
            erased=erased,
            kept_out=kept_out,
            name_clashes=tuple(name for (name,) in clashes),
        )

    def _shared(self, table: str) -> list[str]:
        return [column for column in self._columns[table] if (table, column) not in LOCAL_COLUMNS]

    def _check_rows(self, table: str, rule: MergeRule) -> None:
        for column in self._shared(table):
            for owner, *key in self._db.run(
                f"SELECT {rule.owner}, {', '.join(rule.key)} FROM other.{table} AS theirs"
                f" JOIN main.{table} AS ours USING ({', '.join(rule.key)})"
                f" WHERE {rule.conflict(column)} LIMIT 1"
            ):
                if table == "answers":
                    raise self._conflict(owner, f"the page {key[1]!r} was answered differently")
                raise self._conflict(owner, f"{table}.{column} differs for {key[0][:SHORT_ID]}")

    def _complete_rows(self, table: str, rule: MergeRule) -> int:
        values = {c: rule.merged_value(c) for c in self._shared(table) if c not in rule.key}
        return self._changes(
            f"UPDATE main.{table} AS ours SET {', '.join(f'{c} = {value}' for c, value in values.items())}"
            f" FROM other.{table} AS theirs WHERE {rule.same_key}"
            f" AND ({' OR '.join(f'ours.{c} IS NOT {value}' for c, value in values.items())})"
        )

    def _add_rows(self, table: str, rule: MergeRule) -> int:
        columns = self._shared(table)
        # The payments of a subject who was left out count too, where their visit is here.
        wanted = "theirs.visit IN (SELECT uuid FROM main.visits)" if table == "payments" else "TRUE"
        return self._changes(
            f"INSERT INTO main.{table} ({', '.join(columns)}) SELECT {', '.join(columns)}"
            f" FROM other.{table} AS theirs"
            f" WHERE {wanted} AND NOT EXISTS (SELECT 1 FROM main.{table} AS ours WHERE {rule.same_key})"
        )

    def _check_ordinals(self) -> None:
        for subject, ordinal in self._db.run(
            "SELECT subject, ordinal FROM main.sessions WHERE visit IN (SELECT uuid FROM other.visits)"
            " GROUP BY visit, ordinal HAVING count(*) > 1 LIMIT 1"
        ):
            raise self._conflict(subject, f"part {ordinal + 1} of one visit was started separately in each")

    def _continue_log(self, ours: int, theirs: int, subject: str) -> int:
        db = self._db
        length = db.value("SELECT coalesce(max(seq) + 1, 0) FROM main.responses WHERE session = ?", ours)
        if length:
            fork = db.run(
                "SELECT seq, ours.position FROM main.responses AS ours"
                " CROSS JOIN other.responses AS theirs USING (seq) WHERE ours.session = ? AND theirs.session = ?"
                f" AND ({' OR '.join(f'ours.{c} IS NOT theirs.{c}' for c in _MOVE)}) ORDER BY seq LIMIT 1",
                *(ours, theirs),
            )
            for seq, position in fork:
                raise self._conflict(
                    subject,
                    f"one session went on differently in each, from response {seq + 1} (position {position})",
                )
        columns = ", ".join(column for column in self._columns["responses"] if column != "session")
        added = self._changes(
            f"INSERT INTO main.responses (session, {columns}) SELECT ?, {columns} FROM other.responses"
            " WHERE session = ? AND seq >= ?",
            *(ours, theirs, length),
        )
        if added and length:
            db.run(
                "UPDATE main.sessions SET spans = (SELECT spans FROM other.sessions WHERE id = ?)"
                " WHERE id = ? AND origin = 'import'",
                *(theirs, ours),
            )
        return added

    def _add_events(self) -> int:
        """Events do not steer a game, so both sides' are kept. Equal ones are told apart by counting them."""
        columns = ", ".join(c for c in self._columns["events"] if c not in ("session", "number"))
        counted = f"row_number() OVER (PARTITION BY session, {columns}) AS nth"
        return self._changes(
            f"WITH theirs AS (SELECT here.id AS session, number, {columns}, nth"
            f"  FROM (SELECT *, {counted} FROM other.events) JOIN other.sessions AS there ON there.id = session"
            "   JOIN main.sessions AS here USING (uuid)),"
            f" ours AS (SELECT session, {columns}, {counted} FROM main.events)"
            f" INSERT INTO main.events (session, number, {columns})"
            " SELECT session, (SELECT coalesce(max(number), -1) FROM main.events WHERE session = theirs.session)"
            f"  + row_number() OVER (PARTITION BY session ORDER BY number), {columns}"
            f" FROM theirs LEFT JOIN ours USING (session, {columns}, nth) WHERE ours.nth IS NULL"
        )

    def _changes(self, sql: str, *parameters: object) -> int:
        self._db.run(sql, *parameters)
        return int(self._db.value("SELECT changes()"))

    def _conflict(self, subject: str | None, cause: str) -> MergeConflictError:
        start = f"Nothing was merged: {self._source} conflicts with {self._db.path}"
        if subject is None:
            return MergeConflictError(f"{start}: {cause}. One of them has been edited; use its backup.")
        name = self._db.value("SELECT name FROM other.subjects WHERE uuid = ?", subject)
        short = subject[:SHORT_ID]
        return MergeConflictError(
            f"{start} on subject {name!r} (id {short}): {cause}. To merge the rest and keep the first "
            f"account of that subject, add --without {short}. If these are two people whose logs were "
            "imported under one name, import one lab's log with another --study."
        )
