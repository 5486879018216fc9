import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shannon_lab.runtime.study_file import StudyFileError, load_study
from shannon_lab.studies.definition import Study
from shannon_lab.studies.parser import tables_of
from shannon_lab.studies.workspace import TEMPLATES
from tests.support.commands import ROOT
from tests.support.studies import BLOCK, study

KEYS = [(table, key) for table, keys in tables_of(Study) for key in keys]


def problems(db, *parts):
    with pytest.raises(StudyFileError) as raised:
        study(db, *parts)
    return {problem.key: problem.message for problem in raised.value.problems}


def test_every_problem_is_listed_at_once_with_its_key(db):
    found = problems(
        db,
        "sead = 3",
        BLOCK + 'game = "Gambel"\nseed = 4\nminutes = 3',
        '[[blocks]]\npassages = ["bess"]\nsymbols = "9"\nconditions = ["shrot"]',
        '[[blocks]]\npassages = ["salt"]\nsymbols = 5000',
        '[conditions.short]\ncontxt = "all"',
        '[[questions]]\nprompt = "Age?"',
        '[strings.way]\nagre = "Yes"',
    )
    expected = {
        "sead": "Did you mean 'seed'?",
        "blocks[1].game": "Did you mean 'gamble'?",
        "blocks[1].seed": "at the top of the file",
        "blocks[1].minutes": "under blocks.limits",
        "blocks[2].symbols": "without quotes",
        "blocks[2].passages": "Did you mean 'bees'?",
        "blocks[2].conditions": "Did you mean 'short'?",
        "blocks[3].symbols": "no stretch of 5,000",
        "conditions.short": "No block lists it",
        "conditions.short.contxt": "Did you mean 'context'?",
        "questions[1].key": "required",
        "strings.way.agre": "Did you mean 'way.agree'?",
    }
    assert found.keys() == expected.keys()
    for key, words in expected.items():
        assert words in found[key]


@pytest.mark.parametrize(
    ("text", "key", "words"),
    [
        ("", "blocks", "[[blocks]]"),
        ('[blocks]\npassages = ["ferry"]', "blocks", "double brackets"),
        ("title = “Hello”", "not TOML", "not curly"),
        ('title =\u00a0"Hello"', "not TOML", "no-break"),
        ('[[blocks]]\npassages = "C:\\Users\\me.txt"', "not TOML", "Write / for each"),
        (BLOCK + BLOCK, "blocks[2].per_subject", "none twice"),
        (BLOCK + '[[blocks]]\npassages = ["ferry", "bees"]', "blocks[2].passages", "none in common"),
        ('[[blocks]]\npassages = ["ferry", "ferry"]', "blocks[1].passages", "same text twice"),
        ('[[blocks]]\npassages = "none/*.txt"', "blocks[1].passages", "No file matches"),
        ('[[blocks]]\npassages = "marche"', "blocks[1].language", "is in 'fr'"),
        (BLOCK + 'practice = "ferry"', "blocks[1].practice", "played elsewhere"),
        (BLOCK + "snippets = 900", "blocks[1].snippets", "room for"),
        (BLOCK + "spans.ferry = [[1, 9], [5, 12]]", "blocks[1].spans.ferry", "do not overlap"),
        (BLOCK + "start = 99999", "blocks[1].start", "past its end"),
        (BLOCK + 'feedback = "wrods"', "blocks[1].feedback", "'words'"),
        (BLOCK + 'alphabet = "en27x"', "blocks[1].alphabet", "no alphabet"),
        (BLOCK + "[bonus]\nper_bit = 1\ncap = 2", "bonus", "gamble"),
        (BLOCK + '[online]\nredirect = "javascript:alert(1)"', "online.redirect", "https://"),
        (BLOCK + '[online]\nredirect = "https://a.org/{code}"', "online.redirect", "no code"),
        (BLOCK + '[exclusions]\nanswers.age = ["1"]', "exclusions.answers.age", "No question"),
        (BLOCK + '[strings.way]\nbreak = "{dnoe}"', "strings.way.break", "{dnoe}"),
    ],
)
def test_a_fault_is_named(db, text, key, words):
    assert words in problems(db, text)[key]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(KEYS),
            st.sampled_from(
                ["-1", "0", "2", "nan", "true", '""', '"\\u0000"', "[]", "[1]", "[{}]", "{}", "{a=[]}"]
            ),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_any_value_under_any_key_gives_a_study_or_its_problems(db, settings):
    written = {".".join([*table, key]): value for (table, key), value in settings}
    in_block = [f"{key[7:]} = {value}" for key, value in written.items() if key.startswith("blocks.")]
    on_top = [f"{key} = {value}" for key, value in written.items() if not key.startswith("blocks.")]
    with suppress(StudyFileError):
        assert study(db, *on_top, '[[blocks]]\npassages = "ferry"', *in_block).dealer.deal(1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_the_same_study(db, tmp_path, encoding):
    text = f'name = "trial"\n{BLOCK}[consent]\ntext = """\nVoilà l’étude. Vous êtes libre d’arrêter.\n\nMerci."""\n'
    (tmp_path / "clean.toml").write_text(text, "utf-8")
    (tmp_path / "saved.toml").write_text(text, encoding, newline="\r\n")
    assert load_study(db, tmp_path / "saved.toml").hash == load_study(db, tmp_path / "clean.toml").hash


def test_decomposed_accents_are_the_same_study(db):
    assert study(db, BLOCK, name="e\u0301tude").hash == study(db, BLOCK, name="étude").hash


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_template_runs_as_written_in_an_empty_folder(cli, template):
    cli("init")
    file = f"sessions/{template}.toml"
    assert file in cli("study", "new", template)
    assert Path(file).read_text("utf-8") == (ROOT / file).read_text("utf-8")
    assert re.search(r"roughly \d+ minutes", cli("study", "check", file, "--lists"))
    assert not Path("sessions/lab.db").exists()
    assert "2 simulated subjects" in cli("simulate", file, "--subjects", 2)
    assert "already" in cli("simulate", file, "--subjects", 2)
    assert "version 1" in cli("study", "check", file)
    conditions = cli.json("analyze", "--model", "none")["conditions"]
    assert {(condition["study"], condition["subjects"]) for condition in conditions} == {(template, 2)}


def test_init_and_new_overwrite_nothing(cli):
    cli("init", "my lab")
    Path("my lab/README.md").write_text("mine")
    assert "Nothing was changed" in cli("init", "my lab")
    assert Path("my lab/README.md").read_text() == "mine"
    odd = "a (b).toml" if os.name == "nt" else 'a "b".toml'
    cli("study", "new", "cover", "-o", odd)
    assert cli("study", "check", odd).startswith("a-b-: no problems")
    assert "left alone" in cli.refusal("study", "new", "online", "-o", odd)
    cli("study", "new", "online")
    assert "Did you mean 'sessions/online.toml'" in cli.refusal("simulate", "online")
    assert "Did you mean 'classroom'" in cli.refusal("study", "new", "clasroom")


def test_an_edit_is_announced_and_flags_cannot_override_a_study(cli):
    Path("s.toml").write_text(f'name = "s"\n{BLOCK}')
    assert "--game, --symbols would have no effect" in cli.refusal(
        "simulate", "s.toml", "--game", "guess", "--symbols", 3
    )
    cli("simulate", "s.toml", "--subjects", 1)
    Path("s.toml").write_text(f'name = "s"\n{BLOCK}aids = false')
    assert "version 2" in cli("study", "check", "s.toml")
    assert "version 2" in cli("simulate", "s.toml", "--subjects", 1)


def test_check_warns_of_a_cap_that_undoes_the_incentive_and_of_unbalanced_lists(cli):
    block = '[[blocks]]\ngame = "gamble"\npassages = ["ferry", "bees"]\nper_subject = 1'
    Path("s.toml").write_text(f'name = "s"\nlists = 3\n{block}\n[bonus]\nper_bit = 0.1\ncap = 1')
    printed = cli("study", "check", "s.toml")
    assert "past the cap" in printed
    assert "multiple of 2 lists" in printed


def test_the_printed_strings_can_be_pasted_into_a_study(cli, db):
    printed = cli("study", "strings", "fr")
    assert study(db, 'interface = "br"', BLOCK, printed).procedure.strings("way.continue") == "Continuer"
    assert {"way", "game"} <= tomllib.loads(printed)["strings"].keys()


def test_the_manual_describes_every_key():
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert [key for _, key in KEYS if not re.search(rf"[`\[.]{key}[`\]]", manual)] == []


@pytest.mark.parametrize("name", ["my study.toml", "R&D.toml"])
def test_the_hint_of_study_new_is_quoted_as_every_shell_reads_it(cli, name):
    assert f'study check "{name}"' in cli("study", "new", "classroom", "-o", name)


def test_a_released_study_may_replace_a_string_that_is_no_longer_shown(db):
    assert study(db, BLOCK, '[strings.web]\npayoff = "{win} or {loss}"').study.strings["web"]
