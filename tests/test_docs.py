"""The docs' examples run as written, page by page, in a folder that holds only `book.txt`.

A block after the words "as `NAME`:" is a file for the reader to save, so it is saved and not run.
"""

import re
import shlex
import subprocess

import pytest
from typer.main import get_command

import shannon_lab
from shannon_lab.cli.main import app
from shannon_lab.text.passages import starter_passages
from tests.support.commands import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:\bas\s`([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FOR_THE_CHECKOUT = ("pip", "make", "python", "git", "cd", ".venv/bin/pip", "source", "export")


def lines_of(code):
    return [line for line in code.replace("\\\n", " ").splitlines() if shlex.split(line, comments=True)]


def waits_for_a_person(arguments):
    return not arguments or (arguments[0] in ("play", "serve", "monitor") and "--once" not in arguments)


def parse_only(arguments):
    if arguments:
        get_command(app).commands[arguments[0]].make_context(arguments[0], arguments[1:])


def commands(group, path=()):
    for name, command in group.commands.items():
        yield from (
            commands(command, (*path, name)) if hasattr(command, "commands") else [((*path, name), command)]
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path):
    text = page.read_text("utf-8")
    blocks = BLOCK.findall(text)
    if any("hf:" in code for *_, code in blocks):
        pytest.importorskip("transformers", reason="the neural extra is not installed")
    book = "\n\n".join(passage.text for passage in starter_passages().values() if passage.language == "en")
    (tmp_path / "book.txt").write_text(book, "utf-8")
    names = {}
    for file, language, code in blocks:
        if file:
            (tmp_path / file).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, str(page), "exec"), names)
        for line in lines_of(code) if language == "sh" else ():
            program, *arguments = shlex.split(line, comments=True)
            if program == "shannon-lab":
                parse_only(arguments) if waits_for_a_person(arguments) else cli(*arguments)
            elif program not in FOR_THE_CHECKOUT:
                subprocess.run(line, shell=True, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_reach_their_page_and_heading(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), f"{page.name} links to {file}"
        if heading:
            titles = re.findall(r"(?m)^#+ (.+)$", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_every_command_is_shown_and_every_option_is_named():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    for path, command in commands(get_command(app)):
        assert f"shannon-lab {' '.join(path)}" in text
        for option in command.params:
            spellings = [name for name in (*option.opts, *option.secondary_opts) if name.startswith("-")]
            assert not spellings or any(name in text for name in spellings), f"{path}: {spellings}"


def test_every_public_name_has_a_docstring_and_stands_in_the_api_page():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in shannon_lab.__all__ if f"`{name}`" not in page] == []
    assert [name for name in shannon_lab.__all__ if not getattr(shannon_lab, name).__doc__] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
