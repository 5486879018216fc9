"""What a merge does with each table. Columns are read from the schema, so only the exceptions stand here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MergeRule:
    """Rows that this side lacks are added. In a row that both have, a value fills a NULL, and two values must
    agree unless their column is named here.
    """

    key: tuple[str, ...]
    earliest: tuple[str, ...] = ()
    """The lower value stands."""
    latest: tuple[str, ...] = ()
    ours: tuple[str, ...] = ()
    """This side's value stands."""
    owner: str = "NULL"
    """SQL for the subject whom the other side's row, `theirs`, is about."""
    derived: str = "FALSE"
    """SQL that is true where the row `{side}` is a poorer copy, which gives way whole to one that is not."""

    @property
    def same_key(self) -> str:
        return " AND ".join(f"ours.{column} = theirs.{column}" for column in self.key)

    def conflict(self, column: str) -> str:
        """SQL that is true where the two sides cannot both be right."""
        if column in self.key + self.earliest + self.latest + self.ours:
            return "FALSE"
        return f"ours.{column} != theirs.{column} AND {self._derived('ours')} = {self._derived('theirs')}"

    def merged_value(self, column: str) -> str:
        ours, theirs = f"ours.{column}", f"theirs.{column}"
        value = f"coalesce({ours}, {theirs})"
        if column in self.earliest + self.latest:
            return f"coalesce({'min' if column in self.earliest else 'max'}({ours}, {theirs}), {value})"
        return f"iif({self._derived('ours')} > {self._derived('theirs')}, {theirs}, {value})"

    def _derived(self, side: str) -> str:
        return f"({self.derived.format(side=side)})"


_OF_VISIT = "(SELECT subject FROM other.visits WHERE uuid = theirs.visit)"

# A table comes after those that it refers to.
ROW_RULES = {
    "tombstones": MergeRule(("subject",), earliest=("at_ms",)),
    "withdrawn_plays": MergeRule(("digest",), earliest=("at_ms",)),
    "passages": MergeRule(("hash",), ours=("name", "language", "title", "source", "licence", "text")),
    "segmentations": MergeRule(("hash",), ours=("origin", "lossy", "starts")),
    "variants": MergeRule(("hash",)),
    "lineups": MergeRule(("hash",)),
    "draws": MergeRule(("request",), ours=("lineups",)),
    "library": MergeRule(("name",), ours=("passage", "alphabet")),
    "studies": MergeRule(("hash",), earliest=("created_ms",)),
    "rules": MergeRule(("hash",)),
    "word_counts": MergeRule(("study", "variant", "position")),
    "subjects": MergeRule(("uuid",), owner="theirs.uuid"),
    "attributes": MergeRule(("subject", "key"), ours=("value",), owner="theirs.subject"),
    "recruits": MergeRule(("subject",), owner="theirs.subject"),
    "visits": MergeRule(
        ("uuid",), earliest=("finished_ms", "released_ms"), latest=("active_ms",), owner="theirs.subject"
    ),
    "answers": MergeRule(("visit", "page"), earliest=("at_ms",), owner=_OF_VISIT),
    # An imported session's spans grow with its log, so they come with the responses.
    # One that was exported and imported again has lost its visit and its study's definition.
    "sessions": MergeRule(
        ("uuid",),
        earliest=("started_ms", "finished_ms"),
        ours=("spans", "times_trusted"),
        owner="theirs.subject",
        derived="{side}.origin = 'import'",
    ),
    "exclusions": MergeRule(("uuid",), ours=("reason", "source"), owner="theirs.subject"),
    "payments": MergeRule(("visit", "batch"), owner=_OF_VISIT),
}
LOGS = ("responses", "events")
"""Keyed by a file's own session ids, and merged session by session."""
LOCAL_TABLES = ("rounds", "scrub_due")
LOCAL_COLUMNS = {("sessions", "id")}
