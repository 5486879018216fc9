import subprocess
import threading
from decimal import Decimal

import pytest

from shannon_lab import exclude, merge, past_batches, pay
from shannon_lab.runtime.entry import Entrant
from shannon_lab.store.database import Database
from tests.support.commands import COMMAND, ENVIRONMENT
from tests.support.labs import copy_of, quick, study, take_part

BONUS = "[bonus]\nper_bit = 0.1\ncap = 1.8\n"
# Four symbols at a stake f earn 0.1 × 4 × log2(27 f): 1.50 at a half, 0.57 at a tenth.


def recruit(external_id, **more):
    return Entrant(recruiter="other", external_id=external_id, **more)


@pytest.fixture
def design(db):
    return study(db, BONUS)


@pytest.fixture
def pay_command(cli, db):
    return lambda *arguments: cli.run("study", "pay", *arguments, "--db", db.path)


def test_field_case_21_the_second_run_holds_only_what_is_new(db, design, pay_command):
    take_part(db, design, recruit("007"))
    take_part(db, design, recruit("5e10"), stake=0.1)
    first = pay_command()
    assert first.out == "007,1.50\n5e10,0.57\n"
    assert "2 bonus lines for 2.07 GBP" in first.err

    assert pay_command().out == ""
    take_part(db, design, recruit("007"))
    take_part(db, design, recruit("late"))
    assert pay_command("trial.toml").out == "late,1.50\n"

    batch = past_batches(db)[0].id
    assert batch in pay_command("--ledger").out
    assert pay_command("--again", batch).out == first.out
    assert pay_command("--again", "last").out == "late,1.50\n"
    assert "no batch" in pay_command("--again", "1").err
    assert len(past_batches(db)) == 2


def test_the_bonus_is_capped_leaves_out_practice_and_follows_the_version_played(db):
    design = study(db, BONUS, block='practice = ["bees"]\npractice_symbols = 3')
    take_part(db, design, recruit("bold"), stake=0.99)
    take_part(db, design, recruit("even"))
    take_part(db, design, recruit("loser"), stake=0.01)
    take_part(db, study(db, "[bonus]\nper_bit = 0.2\ncap = 9\n"), recruit("later"))
    batch = pay(db)
    assert batch.text == "bold,1.80\neven,1.50\nlater,3.00\n"
    assert batch.passed_over == {"earned nothing": 1}


def test_who_is_paid(db, design, pay_command):
    take_part(db, design, recruit("excluded"))
    exclude(db, "excluded", "the work was done all the same")
    take_part(db, design, recruit("pilot", pilot=True))
    take_part(db, design, Entrant("robot", simulated=True))
    take_part(db, design, recruit("halfway"), moves=2)
    take_part(db, design, "=SUM(1,2)")

    usual = pay_command()
    assert usual.out == "excluded,1.50\n"
    assert "--unfinished" in usual.err
    assert "--by-name" in usual.err
    assert pay_command("--by-name").out == '"\'=SUM(1,2)",1.50\n'
    assert pay_command("--unfinished").out == "halfway,0.75\n"
    take_part(db, design, recruit("halfway"))
    assert pay_command().out == "halfway,0.75\n"


def test_a_failed_write_or_a_dry_run_leaves_the_payment_owed(db, design, pay_command, tmp_path):
    take_part(db, design, recruit("abc"))
    (tmp_path / "earlier.csv").write_text("xyz,1.00\n")
    assert "exists already" in pay_command("-o", "earlier.csv").err
    assert (tmp_path / "earlier.csv").read_text() == "xyz,1.00\n"
    assert "ledger is unchanged" in pay_command("-o", "no-folder/bonus.csv").err
    assert pay_command("--dry-run").out == "abc,1.50\n"
    assert past_batches(db) == []

    assert "to bonus.csv" in pay_command("-o", "bonus.csv").err
    assert (tmp_path / "bonus.csv").read_bytes() == b"abc,1.50\n"


def test_a_closed_pipe_leaves_the_payment_owed(db, design):
    take_part(db, design, recruit("abc"))
    command = [*COMMAND, "study", "pay", "--db", db.path]
    with subprocess.Popen(
        command, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        [message] = process.stderr.read().splitlines()
    assert b"ledger is unchanged" in message
    assert pay(db).total == Decimal("1.50")


def test_nobody_is_paid_twice_after_a_merge(db, design, tmp_path):
    take_part(db, design, recruit("on-both"))
    with copy_of(db, "laptop.db") as laptop:
        take_part(laptop, design, recruit("came-twice"))
        assert len(pay(laptop).lines) == 2
    take_part(db, design, recruit("came-twice"))
    take_part(db, design, recruit("only-here"))
    merge(db, laptop.path, without=["on-both"])
    assert pay(db).text == "only-here,1.50\n"


def test_paying_in_two_files_before_a_merge_is_told(db, design, pay_command):
    take_part(db, design, recruit("abc"))
    with copy_of(db, "laptop.db") as laptop:
        assert pay(laptop).lines == pay(db).lines
    merge(db, laptop.path)
    finished = pay_command()
    assert finished.out == ""
    assert "more than they earned" in finished.err


def test_namesakes_from_two_labs_get_a_line_each(db, design, tmp_path):
    take_part(db, design, "s01")
    with quick(tmp_path / "other.db") as other:
        take_part(other, design, "s01")
    merge(db, other.path)
    assert len({line.payee for line in pay(db).lines}) == 2


def test_two_people_paying_at_once_write_each_line_once(db, design):
    for number in range(5):
        take_part(db, design, recruit(f"p{number}"))
    lines = []

    def run():
        with Database(db.path) as own:
            lines.extend(pay(own).lines)

    threads = [threading.Thread(target=run) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(line.payee for line in lines) == [f"p{number}" for number in range(5)]


def test_the_study_must_be_clear(db, pay_command):
    take_part(db, study(db, name="unpaid"), "ann")
    assert "[bonus]" in pay_command().err
    take_part(db, study(db, BONUS, name="spring"), "bob")
    take_part(db, study(db, BONUS, name="autumn"), "cy")
    assert "Name one: autumn, spring" in pay_command().err
    assert "Did you mean 'spring'" in pay_command("sprng").err
    assert pay_command("spring").out == "bob,1.50\n"
