"""What each form of log comes to."""

import math

import pytest

from shannon_lab.store.database import Database
from shannon_lab.store.responses import load_responses
from shannon_lab.store.sessions import all_sessions

HEAD = "subject,passage,position"
GUESSES = f"{HEAD},symbol,rt_ms\nann,cat,2,a,510.5\nann,cat,2,E,\nann,cat,3,_,90\nann,cat,4,x,NA\n"


def stored():
    with Database("sessions/lab.db") as db:
        return [(session, load_responses(db, session.id)) for session in all_sessions(db)]


def verdicts():
    return [(o.position, o.guesses, o.hit) for _, log in stored() for o, _, _ in log]


def condition(cli):
    [only] = cli.json("analyze", "--quick")["conditions"]
    return only


def test_guesses(cli, files):
    assert "Added 4 responses to sessions/lab.db" in cli(*files(GUESSES))
    assert verdicts() == [(2, 1, False), (2, 2, True), (3, 1, True), (4, 1, False)]
    assert [response.rt_ms for response in stored()[0][1]] == [510.5, None, 90, None]
    assert (condition(cli)["symbols"], condition(cli)["unsolved"]) == (3, 1)


def test_a_bare_space_is_the_space(cli, files):
    cli(*files(f"{HEAD},symbol\nann,cat,3, \n"))
    assert verdicts() == [(3, 1, True)]


def test_wagers_are_shares_of_what_was_left(cli, files):
    cli(*files(f"{HEAD},symbol,stake\nann,cat,0,a,0.5\nann,cat,0,t,0.5\nann,cat,1,h,50%\n"))
    assert condition(cli)["game"] == "gamble"
    assert condition(cli)["estimates"]["average_subject"]["bits"] == pytest.approx((2 + 1) / 2)


def test_an_even_spread_of_the_rest(cli, files):
    cli(*files(f"{HEAD},symbol,stake,move\nann,cat,0,a,0.5,\nann,cat,0,,,even\n"))
    assert condition(cli)["estimates"]["average_subject"]["bits"] == pytest.approx(math.log2(52))


def test_ranks(cli, files):
    cli(*files(f"{HEAD},rank,symbol\nann,cat,0,1,T\nann,cat,1,2,h\nann,cat,2,1,e\nann,cat,3,2,_\n"))
    assert condition(cli)["estimates"]["classic_upper"]["bits"] == pytest.approx(1)
    assert {response.outcome.move.symbol for response in stored()[0][1]} == {None}


def test_probabilities(cli, files):
    cli(*files(f"{HEAD},probability\nann,cat,0,0.5\nann,cat,1,0.125\n"))
    assert condition(cli)["estimates"]["average_subject"]["bits"] == pytest.approx(2)


def test_a_probability_of_zero_is_ruin(cli, files):
    cli(*files(f"{HEAD},probability\nann,cat,0,0\nann,cat,1,0.5\n"))
    ruined = condition(cli)["estimates"]["average_subject"]
    assert ruined["bits"] is None
    assert ruined["reason"]


def test_dirty_rows_are_skipped_and_counted(cli, files):
    said = cli(*files(f"{HEAD},symbol\nann,cat,0,a\nann,cat,0,a\nann,cat,0,t\nann,cat,0,b\nann,cat,1,h\n"))
    assert "1 row that repeated a wrong guess" in said
    assert "1 row that came after the right symbol" in said
    assert verdicts() == [(0, 1, False), (0, 2, True), (1, 1, True)]


def test_reverse_play_and_snippets(cli, files):
    rows = "".join(f"ann,cat,{position},1,reverse,snippet:0\n" for position in (2, 1, 9, 8))
    cli(*files(f"{HEAD},rank,direction,context\n{rows}"))
    assert stored()[0][0].task.spans == ((1, 3), (8, 10))
    assert [position for position, _, _ in verdicts()] == [2, 1, 9, 8]


def test_names_stay_distinct_text(cli, files):
    names = ["007", "7", "NA", "=1+1", "'t Hooft"]
    cli(*files(f"{HEAD},rank\n" + "".join(f"{name},cat,0,1\n" for name in names)))
    assert [session.subject.name for session, _ in stored()] == names


def test_other_columns_do_not_split_a_session(cli, files):
    cli(*files(f"{HEAD},symbol,feedback,label,excluded\nann,cat,0,a,wrong,x,0\nann,cat,0,t,right,y,0\n"))
    assert verdicts() == [(0, 1, False), (0, 2, True)]
    assert condition(cli)["omissions"] == []


def test_versions_of_a_study_are_not_pooled(cli, files):
    cli(*files(f"{HEAD},rank,study_version\nann,cat,0,1,2\nbo,cat,0,1,1\n"))
    assert [c["version"] for c in cli.json("analyze", "--model", "none")["conditions"]] == [2, 1]


def test_twice_adds_nothing(cli, files):
    cli(*files(GUESSES))
    before = stored()
    assert "Added 0 responses to sessions/lab.db. 4 were there already." in cli(*files(GUESSES))
    assert stored() == before


def test_a_longer_log_completes_a_shorter(cli, files):
    cli(*files(GUESSES))
    assert "Added 3 responses" in cli(*files(GUESSES + "ann,cat,4,c,1\nann,cat,5,a,1\nbo,dog,0,a,1\n"))
    assert verdicts()[3:] == [(4, 1, False), (4, 2, True), (5, 1, True), (0, 1, True)]
    assert stored()[0][0].task.spans == ((2, 6),)
    assert "Added 0 responses" in cli(*files(GUESSES))


def test_a_clash_late_in_the_log_stores_none_of_it(cli, files):
    cli(*files(GUESSES))
    before = stored()
    message = cli.refusal(*files(f"{HEAD},symbol\nbo,dog,0,a\nann,cat,2,z\n"))
    assert "log.csv, line 3" in message
    assert "--study" in message
    assert stored() == before


def test_a_chinese_log_may_guess_any_character_and_gain_passages(cli, files):
    log = f"{HEAD},symbol\nann,a,0,我\nann,a,0,龘\nann,a,0,天\n"
    cli(*files(log, "passage,text\na,天下大势\n"), "--language", "zh")
    assert "Added 0 responses" in cli(
        *files(log, "passage,text\na,天下大势\nb,分久必合\n"), "--language", "zh"
    )
    assert len(stored()) == 1


CLEAN = f"{HEAD},symbol,stake\nzoé,cat,0,a,0.25\nzoé,cat,0,t,0.5\nzoé,cat,3,_,0.9\n"


@pytest.mark.parametrize(
    ("saved", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "cp1252"),
        (CLEAN.replace(",", ";").replace("0.", "0,"), "utf-8"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace(HEAD, HEAD.upper()).replace("stake", " Stake "), "utf-8"),
        (CLEAN.replace("\n", "\n\n,,,,\n"), "utf-8"),
        ("Pilot of May\n\n" + CLEAN.replace("é", "e\u0301").rstrip(), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_is_the_same_log(cli, files, saved, encoding):
    cli(*files(CLEAN))
    assert "Added 0 responses to sessions/lab.db. 3 were there" in cli(*files(saved, encoding=encoding))


@pytest.mark.parametrize(
    ("log", "passages", "language", "counts", "classic"),
    [
        ("shannon-1951-ranks", "shannon-1951-passages", "en", (102, 0, 0), (0.7234, 1.4223)),
        ("ukrainian-guesses", "ukrainian-passages", "uk", (9504, 473, 9), (0.858, 1.726)),
    ],
)
def test_real_logs(cli, data, log, passages, language, counts, classic):
    folder = data / "people"
    cli("import", folder / f"{log}.csv", "--passages", folder / f"{passages}.csv", "--language", language)
    found = condition(cli)
    assert (found["symbols"], found["unsolved"], found["flagged"]) == counts
    bounds = [found["estimates"][name]["bits"] for name in ("classic_lower", "classic_upper")]
    assert bounds == pytest.approx(classic, abs=5e-4)


def test_logs_joined_end_to_end(cli, files):
    head = "\ufeffSubject,Passage,Position,Rank\r\n"
    assert "Added 2 responses" in cli(*files(f"{head}ann,cat,0,1\r\n{head}bob,cat,0,2\r\n"))


def test_one_text_under_two_names(cli, files):
    command = files(
        "subject,passage,position,rank\nann,a,0,1\nann,b,0,2\n", "passage,text\na,A cat.\nb,A cat.\n"
    )
    assert "Added 2 responses" in cli(*command)
    assert "Added 0 responses" in cli(*command)
