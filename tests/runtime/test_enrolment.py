from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.errors import LabError
from shannon_lab.games.moves import Move
from shannon_lab.runtime.designs import StudyClosedError, version_notice
from shannon_lab.runtime.entry import Database, Entrant, Origin, join, open_visit
from shannon_lab.runtime.free_play import free_play
from shannon_lab.store.studies import load_studies, stored_study
from tests.support.studies import BLOCK, CONSENT, consenting, finish, study, to_game

FOUR_LISTS = '[[blocks]]\npassages = ["ferry", "bees", "salt", "letter"]\nper_subject = 1\nsymbols = 2\n'
PROLIFIC = '[online]\nrecruiter = "prolific"\ncompletion_code = "C1"\n'
PID = "5f3c9a7be21d4c0012ab34cd"


def recruit(external_id=PID, name=None):
    return Entrant(name, Origin.BROWSER, trusted=False, external_id=external_id)


def count(db, table):
    return db.value(f"SELECT count(*) FROM {table}")


def an_hour_passes(db):
    db.run("UPDATE visits SET active_ms = active_ms - 3600000")


def test_the_same_recruiter_id_is_one_visit_and_sees_the_code_again(db):
    design = study(db, CONSENT, BLOCK, PROLIFIC)
    first, second_tab = join(db, design, recruit()), join(db, design, recruit())
    with Database(db.path) as other_server:
        elsewhere = join(other_server, design, recruit(name="Ada"))
        for visit in (first, second_tab, elsewhere):
            visit.answer("consent", {"button": "agree"})
    assert first.token == second_tab.token == elsewhere.token
    finish(first)
    assert join(db, design, recruit(f" {PID} ")).view().completion_code == "C1"
    assert [count(db, table) for table in ("subjects", "visits", "sessions")] == [1, 1, 1]
    holders = [line for line in db.connection.iterdump() if PID in line]
    assert [line.split()[2] for line in holders] == ['"recruits"']


@pytest.mark.parametrize("unfilled", ["{{%PROLIFIC_PID%}}", "%SURVEY_CODE%", "", "=1+1", "a,b", "x" * 81])
def test_a_link_without_a_real_id_is_refused(db, unfilled):
    with pytest.raises(LabError, match="participant id"):
        join(db, study(db, BLOCK, PROLIFIC), recruit(unfilled))
    assert count(db, "subjects") == 0


def test_a_recruiters_study_requires_an_id_of_browsers_but_not_of_pilots(db):
    assert join(db, study(db, BLOCK, PROLIFIC, "require_id = false", name="open"), recruit(None)).stored
    design = study(db, BLOCK, PROLIFIC)
    with pytest.raises(LabError, match="participant id"):
        join(db, design, recruit(None))
    assert join(db, design, Entrant(origin=Origin.BROWSER, pilot=True)).stored


def test_a_sona_code_in_another_study_is_another_person(db):
    sona = '[online]\nrecruiter = "sona"'
    one, two = (join(db, study(db, BLOCK, sona, name=name), recruit("1234")) for name in "ab")
    assert one.record.subject != two.record.subject


def test_sixty_at_once_make_fifteen_a_list_and_an_idle_slot_returns(db):
    design = study(db, CONSENT, FOUR_LISTS, "[recruitment]\nmax_subjects = 60")

    def arrive(_):
        with Database(db.path) as own:
            return consenting(own, design).record

    with ThreadPoolExecutor(12) as pool:
        records = list(pool.map(arrive, range(60)))
    assert Counter(record.list_number for record in records) == {1: 15, 2: 15, 3: 15, 4: 15}
    with pytest.raises(StudyClosedError, match="all the people it needs"):
        join(db, design)
    idle = next(record for record in records if record.list_number == 3)
    db.run("UPDATE visits SET active_ms = active_ms - 3600000 WHERE uuid = ?", idle.uuid)
    assert consenting(db, design).record.list_number == 3


def test_those_who_finished_or_still_respond_keep_their_slots(db):
    design = study(db, FOUR_LISTS)
    finished, playing, _gone, reading = (join(db, design) for _ in range(4))
    finish(finished)
    to_game(playing)
    an_hour_passes(db)
    open_visit(db, playing.token).respond(0, Move.guess("q"))
    to_game(reading, until="symbols")
    assert [join(db, design).record.list_number for _ in range(2)] == [3, 1]


def test_the_last_slot_goes_to_the_first_who_consents(db):
    design = study(db, CONSENT, BLOCK, PROLIFIC, "[recruitment]\nmax_subjects = 1")
    slow, quick = join(db, design), join(db, design)
    for visit in (quick, slow):
        visit.answer("consent", {"button": "agree"})
    assert (slow.view().done, slow.view().page.key, slow.view().completion_code) == (True, "full", None)
    assert count(db, "subjects") == 1


def test_pilots_and_simulated_subjects_take_no_slot_and_are_not_pooled(db):
    design = study(db, FOUR_LISTS, "[recruitment]\nmax_subjects = 1")
    for entrant in (Entrant("me", pilot=True), Entrant("me", pilot=True), Entrant(simulated=True)):
        finish(join(db, design, entrant))
    finish(subject := join(db, design))
    assert subject.record.list_number == 1
    assert join(db, design, Entrant(pilot=True)).stored
    pooled = [c.subjects for c in load_conditions(db) if subject.record.subject in c.subjects]
    assert pooled == [[subject.record.subject]]


def test_a_closed_study_lets_in_only_those_who_began(db):
    token = join(db, study(db, BLOCK), "Ada").token
    closed = study(db, BLOCK, "[recruitment]\nopen = false")
    assert version_notice(db, closed) is None
    assert join(db, closed, "Ada").token == token
    with pytest.raises(StudyClosedError):
        join(db, closed, "Bo")


def test_an_edit_makes_a_version_and_leaves_those_who_began_on_theirs(db):
    first = study(db, CONSENT, BLOCK, "[exclusions]\nmin_symbols = 2")
    join(db, first, "Ada")
    assert count(db, "studies") == 0
    began = consenting(db, first, "Ada")
    assert (
        study(db, "# A comment.", BLOCK, "aids = true", "[exclusions]\nmin_symbols=2", CONSENT).hash
        == first.hash
    )

    edited = study(db, 'interface = "es"', CONSENT, BLOCK.replace("3", "5"))
    assert "version 2" in version_notice(db, edited)
    assert join(db, edited, "Ada").view() == began.view()
    assert consenting(db, edited, "Bo").sessions[0].record.task.length == 5
    assert [record.version for record in load_studies(db).values()] == [1, 2]
    assert stored_study(db, began.record.study).exclusions.min_symbols == 2
    assert "version 1 of trial again" in version_notice(db, first)


def test_an_edited_passage_is_a_new_version_and_the_old_needs_no_file(db, tmp_path):
    text, block = tmp_path / "mine.txt", '[[blocks]]\npassages = "*.txt"\nsymbols = 4'
    text.write_text("the cat sat on the mat and looked at the dog")
    token = join(db, study(db, block)).token
    text.write_text("the dog sat on the log and looked at the cat")
    assert version_notice(db, study(db, block))
    text.unlink()
    with Database(db.path) as later:
        to_game(visit := open_visit(later, token))
        assert visit.view().game.lead_in.startswith("the cat")


def test_nobody_is_dealt_a_passage_that_they_saw_elsewhere(db):
    join(db, free_play(db, passage="ferry"), "Ada")
    with pytest.raises(LabError, match="already seen"):
        join(db, study(db, CONSENT, BLOCK), "Ada")
    assert join(db, study(db, FOUR_LISTS), "Ada").sessions[0].record.task.passage.name == "bees"


def test_a_name_typed_over_a_network_reopens_nothing(db):
    design = study(db, CONSENT, BLOCK)
    assert (
        len(
            {
                consenting(db, design, Entrant("Ada", trusted=trusted)).token
                for trusted in (True, False, False)
            }
        )
        == 3
    )


def test_free_play_can_start_afresh_and_be_stopped(db):
    design = free_play(db, symbols=5)
    first = join(db, design, "Ada")
    assert join(db, design, "Ada").token == first.token
    fresh = join(db, design, Entrant("Ada", fresh=True))
    assert fresh.sessions[0].record.task.spans[0].start >= first.sessions[0].record.task.spans[0].stop
    fresh.stop_games()
    assert open_visit(db, fresh.token).view().done


def test_coming_back_gives_one_bonus_line_for_the_amount_shown(cli, db):
    design = study(db, CONSENT, BLOCK, 'game = "gamble"', PROLIFIC, "[bonus]\nper_bit = 0.1\ncap = 5")
    for _ in range(2):
        finish(visit := join(db, design, recruit()))
    assert "1.13 GBP" in visit.view().page.paragraphs[-1]
    assert cli("study", "pay", "--db", db.path).splitlines() == [f"{PID},1.13"]


def test_an_id_reopens_a_visit_at_a_kiosk_but_not_over_the_network(db):
    design = study(db, BLOCK)
    first = join(db, design, Entrant("ann", Origin.TERMINAL, trusted=False))
    short_id = first.record.subject.uuid[:8]
    assert join(db, design, Entrant("ann", Origin.TERMINAL, trusted=False)).token != first.token
    assert join(db, design, Entrant(short_id, Origin.BROWSER, trusted=False)).token != first.token
    assert join(db, design, Entrant(short_id, Origin.TERMINAL, trusted=False)).token == first.token


def test_two_laptops_deal_different_lists_and_places(db, tmp_path):
    block = FOUR_LISTS + "snippets = 3\nown_places = true\n"
    with Database(tmp_path / "laptop.db") as laptop:
        here, there = study(db, block), study(laptop, block, "[recruitment]\nfirst_list = 3")
        visits = [join(db, here) for _ in range(4)] + [join(laptop, there) for _ in range(4)]
    assert here.hash == there.hash
    assert [visit.record.list_number for visit in visits] == [1, 2, 3, 4, 3, 4, 1, 2]
    assert len({visit.sessions[0].record.task.spans for visit in visits}) == 8
