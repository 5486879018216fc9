"""The order of the screens: for one visit, for the home screen, and for a kiosk."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from textual.app import App
from textual.screen import Screen

from shannon_lab.errors import LabError
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.entry import Database, Entrant, Origin, join, past_visits
from shannon_lab.runtime.session import Session
from shannon_lab.runtime.visit import Visit
from shannon_lab.studies.pages import Choice, Page, Question
from shannon_lab.text.display import check_terminal_script
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.screen import GameScreen
from shannon_lab.tui.worker import off_screen

KIOSK_PATIENCE_S = 90.0
"""How long a kiosk leaves a result or a code on show, in case the subject has walked away."""

# Screens other than the game's are imported when they are reached, to show the first frame sooner.


async def run_visit(
    app: App[None], visit: Visit, *, kiosk: bool = False, again: Callable[[], Visit] | None = None
) -> None:
    """Take a subject through a visit until it is done or they stop. `again` starts another, if they ask."""
    while await _run_steps(app, visit, kiosk=kiosk, replayable=again is not None) and again:
        visit = await off_screen(again)


async def _run_steps(app: App[None], visit: Visit, *, kiosk: bool, replayable: bool) -> bool:
    """True if the subject asks to play again."""
    patience_s = KIOSK_PATIENCE_S if kiosk else None

    async def may_leave() -> bool:
        return not kiosk or await _confirm_leaving(app, visit.strings)

    async def answer(page: str, answers: Mapping[str, str]) -> None:
        await off_screen(visit.answer, page, answers)

    async def wants_more(session: Session) -> bool:
        return await _show_result(
            app, visit, session, patience_s, replayable=replayable and visit.step is None
        )

    if visit.step is None and visit.sessions and await wants_more(visit.sessions[-1]):
        return True
    while (step := visit.step) is not None:
        if isinstance(step, Session):
            if not await app.push_screen_wait(GameScreen(visit, step, may_leave)):
                return False
            if await wants_more(step):
                return True
        else:
            from shannon_lab.tui.page import PageScreen

            submit = partial(answer, step.key)
            if (
                await app.push_screen_wait(PageScreen(step, visit.strings, submit)) is None
                and await may_leave()
            ):
                return False
    if visit.view().page or not visit.shows_results:
        await _show_closing(app, visit, patience_s)
    return False


async def run_home(app: App[None], db: Database, subject: str) -> None:
    from shannon_lab.models.registry import DEFAULT_MODEL
    from shannon_lab.runtime.free_play import free_play
    from shannon_lab.runtime.library import list_passages
    from shannon_lab.tui.home import HomeScreen, Settings

    def start(chosen: Settings) -> Visit:
        feedback = DEFAULT_MODEL if chosen.feedback else ""
        design = free_play(
            db, game=chosen.game, passage=chosen.passage, reverse=chosen.reverse, feedback=feedback
        )
        check_terminal_script(design.conditions[0].alphabet.symbols)
        return join(db, design, Entrant(chosen.subject.strip() or subject, Origin.TERMINAL, fresh=True))

    async def visits_of(name: str) -> list[Visit]:
        return await off_screen(past_visits, db, name)

    settings, problem = Settings(subject), ""
    passages = list_passages(db)
    while choice := await app.push_screen_wait(HomeScreen(settings, passages, visits_of, Strings(), problem)):
        (settings, visit), problem = choice, ""
        try:
            another = partial(start, settings)
            await run_visit(app, visit or await off_screen(another), again=None if visit else another)
        except LabError as error:
            problem = str(error)


async def run_kiosk(app: App[None], db: Database, design: StudyDesign, *, pilot: bool) -> None:
    """One subject after another. Each is new whatever name they give, so none can open another's visit."""
    from shannon_lab.tui.page import Answers, PageScreen

    strings = design.strings
    name = Question("name", strings("terminal.door_prompt"), required=False)
    door = Page(
        "door", strings("terminal.door_title"), (), (Choice("begin", strings("terminal.begin")),), (name,)
    )
    admitted: list[Visit] = []

    async def admit(answers: Answers) -> None:
        entrant = Entrant(answers["name"], Origin.TERMINAL, trusted=False, pilot=pilot)
        admitted.append(await off_screen(join, db, design, entrant))

    while True:
        if await app.push_screen_wait(PageScreen(door, strings, admit)):
            await run_visit(app, admitted.pop(), kiosk=True)


async def _show_result(
    app: App[None], visit: Visit, session: Session, patience_s: float | None, *, replayable: bool
) -> bool:
    if visit.shows_results and session.state.played:
        from shannon_lab.runtime.results import session_result
        from shannon_lab.tui.results import ResultScreen

        scoring = partial(off_screen, session_result, visit.db, session)
        screen = ResultScreen(session.state.view(), visit.strings, scoring, replayable=replayable)
        return bool(await _show(app, screen, patience_s))
    return False


async def _confirm_leaving(app: App[None], strings: Strings) -> bool:
    from shannon_lab.tui.page import PageScreen

    buttons = (Choice("stay", strings("terminal.stay")), Choice("leave", strings("terminal.leave")))
    page = Page("leave", strings("terminal.leave_title"), (strings("terminal.leave_text"),), buttons)
    answers = await app.push_screen_wait(PageScreen(page, strings))
    return answers is not None and answers["button"] == "leave"


async def _show_closing(app: App[None], visit: Visit, patience_s: float | None) -> None:
    from shannon_lab.tui.page import PageScreen

    view, strings = visit.view(), visit.strings
    page = view.page or Page("end", "", (strings("game.thanks"),), ())
    code = view.completion_code and strings("terminal.code", code=view.completion_code)
    link = view.redirect_url and strings("terminal.redirect", url=view.redirect_url)
    paragraphs = (*page.paragraphs, *filter(None, (code, link)))
    page = replace(page, paragraphs=paragraphs, buttons=(Choice("close", strings("terminal.close")),))
    await _show(app, PageScreen(page, strings), patience_s)


async def _show(app: App[None], screen: Screen[Any], patience_s: float | None) -> object:
    def close() -> None:
        if screen.is_active:
            screen.dismiss()

    if patience_s:
        app.set_timer(patience_s, close)
    return await app.push_screen_wait(screen)
