"""These fail when the schema gains something that merge or withdraw would pass over."""

from shannon_lab import exclude, merge, withdraw
from shannon_lab.store.copies import table_columns
from shannon_lab.store.merge_rules import LOCAL_COLUMNS, LOCAL_TABLES, LOGS, ROW_RULES
from shannon_lab.store.passages import add_to_library
from shannon_lab.store.texts import save_variant
from shannon_lab.store.visits import save_answers
from shannon_lab.text.items import Variant
from tests.support.labs import PASSAGE, contents, guess, quick, sit

ABOUT_NOBODY = {
    *("passages", "segmentations", "variants", "lineups", "draws", "library", "studies", "rules"),
    *("tombstones", "withdrawn_plays", "word_counts", *LOCAL_TABLES),
}


def references(db, table):
    return db.run('SELECT "from", "table", "to", on_delete FROM pragma_foreign_key_list(?)', table)


def test_every_table_has_a_merge_rule_in_the_right_order(db):
    merged = [*ROW_RULES, *LOGS]
    assert table_columns(db).keys() - set(LOCAL_TABLES) == set(merged), "See store/merge_rules.py"
    for table in merged:
        assert {parent for _, parent, *_ in references(db, table)} <= set(merged[: merged.index(table)])


def test_every_column_can_be_copied_as_it_is(db):
    for table, rule in ROW_RULES.items():
        columns = db.run("SELECT name, type, pk FROM pragma_table_info(?) ORDER BY pk", table)
        assert {*rule.key, *rule.earliest, *rule.latest, *rule.ours} <= {name for name, *_ in columns}
        key = tuple(name for name, _, place in columns if place)
        assert key == rule.key or {(table, name) for name in key} <= LOCAL_COLUMNS
        for column, parent, target, _ in references(db, table):
            assert (parent, target or "id") not in LOCAL_COLUMNS, f"{table}.{column} holds a file's own id"


def test_every_table_about_a_person_hangs_from_subjects(db):
    def hangs(table):
        parents = (parent for _, parent, _, on_delete in references(db, table) if on_delete == "CASCADE")
        return table == "subjects" or any(map(hangs, parents))

    for table in table_columns(db).keys() - ABOUT_NOBODY:
        assert hangs(table), f"withdraw would leave {table}"
        assert table in LOGS or ROW_RULES[table].owner != "NULL"


def test_a_row_in_every_table_crosses_whole_and_is_erased_whole(db, tmp_path):
    withdraw(db, sit(db, "gone").record.subject.name)
    visit = guess(sit(db, "ann"), "x*")
    visit.note("aid", "letters")
    add_to_library(db, PASSAGE)
    exclude(db, "ann", "a reason", session=1)
    save_answers(db, visit.record.uuid, "after", {"button": "ok"})
    db.run("INSERT INTO recruits VALUES (?, 'sona', '007')", visit.record.subject.uuid)
    db.run("INSERT INTO payments VALUES ('batch', ?, 150, 1)", visit.record.uuid)
    db.run("INSERT INTO attributes VALUES (?, 'group', 'a')", visit.record.subject.uuid)
    db.run("INSERT INTO lineups VALUES ('hash', '[]')")
    db.run("INSERT INTO draws VALUES ('request', 'hash')")
    db.run("INSERT INTO withdrawn_plays VALUES ('digest', 1)")
    save_variant(db, Variant("1", "high", PASSAGE, (4, 9), (("frequency", "3"),)))
    db.run(
        "INSERT INTO word_counts SELECT study, rules, hash, segmentation, 0, '{}' FROM sessions, variants LIMIT 1"
    )
    assert all(contents(db).values()), "Add a row of the new table here"

    with quick(tmp_path / "empty.db") as empty:
        merge(empty, db.path)
        assert contents(empty) == contents(db)
    withdraw(db, "007")
    assert {table for table, rows in contents(db).items() if rows} <= ABOUT_NOBODY
