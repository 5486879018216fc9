"""Cloze and spot on a real pseudo-terminal."""

from shannon_lab.store.sessions import all_sessions
from tests.support.terminal import BACKSPACE, ENTER, TAB, Terminal


def test_cloze_shows_its_rules_once_and_carries_on_after_a_kill(db, tmp_path):
    (tmp_path / "items.csv").write_text(
        "item,sentence\n1,She fed the ___ some [b]hay.\n2,He fed the ___ some [b]hay.\n"
    )
    command = ("play", "--game", "cloze", "--items", "items.csv", "--db", db.path)
    with Terminal(*command, cwd=tmp_path) as terminal:
        for shown, keys in (
            ("Press Enter to start", ENTER),
            ("fed the ? some [b]hay.", "\x1b[200~pasted\x1b[201~"),
            ("Pasted text does not count", "Sheex" + BACKSPACE + "p"),
            ("fed the Sheep some", ENTER),
        ):
            terminal.wait_for(shown)
            terminal.send(keys)
        terminal.wait_for("1 of 2")
        assert "Press Enter" not in terminal.text
    with Terminal(*command, cwd=tmp_path) as terminal:
        for shown, keys in (("Press Enter to carry on", ENTER), ("1 of 2", "café" + ENTER)):
            terminal.wait_for(shown)
            terminal.send(keys)
        terminal.wait_for("Answers saved: 2")
    assert db.run("SELECT symbol FROM responses ORDER BY session") == [("Sheep",), ("café",)]


def test_spot_is_two_keys_a_word(db, tmp_path):
    options = ("--house", "ppm", "--words", 2, "--choices", 4, "--db", db.path)
    with Terminal("play", "--game", "spot", *options, cwd=tmp_path) as terminal:
        terminal.wait_for("Press Enter to start")
        terminal.send(ENTER)
        terminal.wait_for("if right")
        first, _ = all_sessions(db)[0].task.lineups.questions
        terminal.send("abcd"[first.truth] + "9")
        terminal.wait_for("is real")
        terminal.send(TAB)
        terminal.wait_for("You spotted 1 of 2")
        assert "ahead of the machine" in terminal.text
    assert db.run("SELECT kind, amount FROM responses ORDER BY seq") == [("choice", 0.9), ("pass", None)]
