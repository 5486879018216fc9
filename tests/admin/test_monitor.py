import pytest

from shannon_lab import (
    Move,
    StorageError,
    Watcher,
    analyze,
    exclude,
    free_play,
    import_log,
    import_words,
    join,
    withdraw,
)
from shannon_lab.admin.monitor.overview import State
from shannon_lab.runtime.entry import Entrant
from shannon_lab.store import activity
from shannon_lab.store.database import Database, now_ms
from shannon_lab.tui.monitor.app import MonitorApp
from tests.support.cloze import write
from tests.support.labs import guess, quick, sit, study, take_part
from tests.support.terminal import Terminal

MINUTE_MS = 60_000


@pytest.fixture
def lab(db):
    """The subjects' own connection."""
    with quick(db.path) as database:
        yield database


def seats(watcher, after_minutes=0):
    return {seat.name: seat for seat in watcher.refresh(now_ms() + after_minutes * MINUTE_MS).seats}


def screen(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def test_who_is_where_and_at_what_pace(db, lab):
    design = study(lab, block='practice = ["bees"]\npractice_symbols = 4')
    take_part(lab, design, "ann", moves=6, rt_ms=3000)
    take_part(lab, design, "bob")
    watcher = Watcher(db, idle_minutes=10)

    ann, bob = seats(watcher).values()
    assert (ann.state, ann.at, ann.progress, ann.parts[1].pace) == (State.PLAYING, 1, 0.75, 20)
    assert (bob.state, bob.progress) == (State.DONE, 1)
    assert [seats(watcher, minutes)["ann"].state for minutes in (11, 41)] == [State.IDLE, State.LEFT]


def test_suspicious_sessions_are_named(db, lab):
    guess(sit(lab, "honest", symbols=45), "x**" * 22)
    guess(sit(lab, "reader", symbols=45), "*" * 45)
    guess(sit(lab, "masher", symbols=45), "xz*" * 7, rt_ms=60)
    visit = sit(lab, "roamer")
    for kind, detail in (*[("focus", "lost")] * 3, ("paste", "")):
        visit.note(kind, detail)
    assert {name: seat.warnings for name, seat in seats(Watcher(db)).items()} == {
        "honest": (),
        "reader": ("too good",),
        "masher": ("too fast",),
        "roamer": ("switches away", "pasted"),
    }


def test_following_the_log_gives_what_analyze_gives(db, lab, monkeypatch, tmp_path):
    monkeypatch.setattr(activity, "_RECORDS_A_READ", 2)
    monkeypatch.setattr(activity, "_RESPONSES_A_READ", 3)
    watcher = Watcher(db)
    visits = [sit(lab, name, symbols=30) for name in ("ann", "bob", "cy", "dee")]
    (tmp_path / "passages.csv").write_text("passage,text\np,the quick brown fox\n")

    def imported(count):
        rows = "".join(f"s1,p,{position},{1 + position % 3}\n" for position in range(count))
        (tmp_path / "log.csv").write_text(f"subject,passage,position,rank\n{rows}")
        import_log(lab, tmp_path / "log.csv", tmp_path / "passages.csv")

    for change in (
        lambda: [guess(visit, "x*z" + "*" * number) for number, visit in enumerate(visits, 4)],
        lambda: guess(visits[0], "zx**z*"),
        lambda: exclude(lab, "bob", "why not"),
        lambda: take_part(lab, study(lab), Entrant("robot", simulated=True), stake=0.3),
        lambda: imported(6),
        lambda: imported(12),
        lambda: withdraw(lab, "ann"),
    ):
        change()
        running = watcher.refresh().estimates
        conditions = analyze(db, models=[], quick=True).conditions
        assert {(r.simulated, r.subjects, r.symbols): r.estimate.bits for r in running} == pytest.approx(
            {(c.simulated, c.subjects, c.symbols): c.estimates[c.headline].bits for c in conditions}
        )
    assert seats(watcher).keys() == {"bob", "cy", "dee", "robot", "s1"}
    assert seats(watcher)["s1"].parts[0].length == 12


def test_a_refresh_reads_only_new_responses_and_keeps_no_lock(db, lab):
    guess(sit(lab, "ann", symbols=50), "*" * 20)
    visit = guess(sit(lab, "bob", symbols=50), "*" * 30)
    watcher, statements = Watcher(db), []
    watcher.refresh()
    lab.run("PRAGMA busy_timeout = 0")
    guess(visit, "*")
    db.connection.set_trace_callback(statements.append)
    assert watcher.refresh().responses == 51
    [read] = [sql for sql in statements if "rt_ms" in sql]
    assert "seq > 29" in read


async def test_the_dashboard_fits_80_by_24_and_shows_names_as_text(db, lab):
    names = ["[sic] [/", "<b>疯炕跌酷</b>", "\x1b[31mred\nline"]
    for name in names:
        guess(sit(lab, name, symbols=45), "x**" * 6)
    exclude(lab, names[2], "[/bold]")
    app = MonitorApp(Watcher(db), every_s=3600)
    async with app.run_test(size=(80, 24)) as pilot:
        await app.catch_up()
        await pilot.pause()
        shown = screen(app)
        for text in ("3 playing", "[sic] [/", "<b>疯炕跌酷", "␛[31mred line", "by hand: [/bold]", "upper"):
            assert text in shown
        assert "quick" not in shown

        await pilot.press("down", "down")
        guess(sit(lab, "reader", symbols=45), "*" * 44)
        await app.catch_up()
        await pilot.pause()
        assert "› [sic] [/" in screen(app)

        await pilot.press("f", "f")
        assert "! too good" in screen(app)
        assert "[sic]" not in screen(app)


async def test_a_long_list_scrolls_and_a_fault_is_told_until_it_passes(db, lab, monkeypatch):
    for number in range(40):
        sit(lab, f"subject-{number}")
    app = MonitorApp(Watcher(db), every_s=3600)
    async with app.run_test(size=(80, 24)) as pilot:
        await app.catch_up()
        await pilot.pause()
        await pilot.press("end")
        assert "› subject-0 " in screen(app)
        assert "Subject" in screen(app)

        def fail(*_):
            raise StorageError("The disk is gone.")

        with monkeypatch.context() as patch:
            patch.setattr(Database, "run", fail)
            await app.catch_up()
            await pilot.pause()
            assert "Not up to date. The disk is gone." in screen(app)
        await app.catch_up()
        await pilot.pause()
        assert "40 playing" in screen(app)


def test_in_a_real_terminal(db, lab, tmp_path):
    with Terminal("monitor", "--db", db.path, cwd=tmp_path) as terminal:
        terminal.wait_for("Nobody has started yet.")
        guess(sit(lab, "ann"), "***")
        terminal.wait_for("50%")
        terminal.send("q")
        terminal.wait_until(lambda: terminal.process.poll() is not None)
        assert terminal.process.returncode == 0


def test_once_prints_for_a_pipe(cli, db, lab):
    guess(sit(lab, Entrant("robot", simulated=True)), "x******")
    assert "needs a terminal" in cli.refusal("monitor", "--db", db.path)
    totals, _, _, seat, _, _, estimate = cli("monitor", "--once", "--db", db.path).splitlines()
    assert "1 done" in totals
    assert seat.split()[0] == "robot"
    assert seat.endswith("simulated")
    assert estimate.startswith("simulated free-play: guess")


def test_a_subjects_items_are_one_part_and_old_ones_are_still_read_again(db, lab, monkeypatch, tmp_path):
    monkeypatch.setattr("shannon_lab.admin.monitor.live_log._SWEPT_A_READ", 5)
    rows = "".join(f"{number},Sentence {'la ' * number}ends with a,word\n" for number in range(12))
    (tmp_path / "items.csv").write_text(f"item,context,target\n{rows}")
    design, watcher = free_play(lab, game="cloze", items=tmp_path / "items.csv"), Watcher(db)
    ann, bob = (join(lab, design, name) for name in ("ann", "bob"))
    watcher.refresh()
    for visit, answers in ((ann, 12), (bob, 3)):
        for seq in range(answers):
            visit.respond(seq, Move.word("word" if seq % 4 == 0 else "bird"), rt_ms=2000)
    parts = {name: seat.parts for name, seat in seats(watcher).items()}
    assert [(p.passage, p.played, p.length, p.pace) for p in parts["bob"]] == [("12 items", 3, 12, 30)]
    assert (parts["ann"][0].finished, parts["ann"][0].bits > 0, parts["bob"][0].bits) == (True, True, None)
    # As a merge does: an answer that was given long ago, to an item that was not in play.
    lab.run(
        "INSERT INTO responses (session, seq, position, kind, guesses, hit, settled) VALUES (24,0,0,'word',1,0,1)"
    )
    lab.run("UPDATE sessions SET finished_ms = 1 WHERE id = 24")
    assert [watcher.refresh().responses for _ in range(10)][-1] == 16


def test_a_subjects_bits_rest_on_the_items_that_have_a_true_word(db, cli):
    items = [(n, f"Box {n} held a", "bone" if n < 10 else "") for n in range(20)]
    answered = {"known": range(10), "all": range(20), "open": range(10, 20)}
    rows = [(name, n, "bone") for name, own in answered.items() for n in own]
    sheet = write("items.csv", "item,context,target", items)
    import_words(db, write("log.csv", "subject,item,response", rows), sheet)
    bits = {name: seat.parts[0].bits for name, seat in seats(Watcher(db)).items()}
    assert bits["open"] is None
    assert bits["all"] == pytest.approx(bits["known"])
