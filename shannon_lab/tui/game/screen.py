"""One session, from its instructions to its last symbol."""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from shannon_lab.errors import LabError, OutOfStepError
from shannon_lab.games.commentary import instructions, named, percent, verdict
from shannon_lab.games.moves import Move
from shannon_lab.runtime.feedback import feedback_for, when_ready
from shannon_lab.runtime.session import Session
from shannon_lab.runtime.visit import Visit
from shannon_lab.text.display import marked, visible
from shannon_lab.text.units import Unit
from shannon_lab.tui.double_press import DOUBLE_PRESS_S
from shannon_lab.tui.game import score
from shannon_lab.tui.game.clock import clock
from shannon_lab.tui.game.controls import CONTROLS
from shannon_lab.tui.game.controls.base import Hint
from shannon_lab.tui.game.keys import SLOW_COMMIT_S, Key, KeyStream
from shannon_lab.tui.game.passage import PassageBox
from shannon_lab.tui.game.spelling import spelled
from shannon_lab.tui.pieces import Lines, apart, key_hints, key_name, label, plain
from shannon_lab.tui.worker import off_screen

_MARGINS = 4
_CLOCK_TICK_S = 0.5


class GameScreen(Screen[bool]):
    """Dismissed with true when the session is over, and with false when the subject stops before that."""

    AUTO_FOCUS = ""

    def __init__(self, visit: Visit, session: Session, may_leave: Callable[[], Awaitable[bool]]) -> None:
        super().__init__()
        self._visit, self._session, self._may_leave = visit, session, may_leave
        self._strings = strings = visit.strings
        where = visit.view()
        self._part = strings("game.part", part=where.part, parts=where.parts) if where.parts > 1 else ""
        self._seq, self._view = where.seq, session.state.view()
        self._controls = CONTROLS[self._view.rules.game.controls](self._view, strings)
        self._keys = KeyStream(self._view.rules.alphabet, self._show_held_back)
        self._news = Content()
        self._asked_at = 0.0
        self._spent: Key | None = None
        """The key that brought up what is on show, until another is taken."""
        self._instructions = Static()
        self._rules = VerticalScroll(self._instructions, id="rules", can_focus=False)
        self._passage = PassageBox(strings)
        self._heading, self._hints = Lines(classes="heading"), Lines(classes="hints")
        self._score, self._message, self._panel = Lines(id="score"), Lines(id="message"), Lines(id="panel")
        self._panel.styles.height = self._controls.rows
        self._board = Vertical(self._passage, self._score, self._message, self._panel, id="board")

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._rules, self._board, self._hints)

    def on_mount(self) -> None:
        knows_rules = self._visit.view().knows_rules
        self._show_rules(not knows_rules)
        if knows_rules:
            self._asked_at = time.perf_counter()
            self._spent = Key("enter", "", self._asked_at)
        self.run_worker(self._play())
        if self._session.seconds_left is not None:
            self.set_interval(_CLOCK_TICK_S, self._draw_heading)
        when_ready(self._session.record.task, lambda: self.call_later(self._draw))

    def on_resize(self) -> None:
        self._draw()

    def on_key(self, event: events.Key) -> None:
        if event.key in ("pageup", "pagedown"):
            if self._rules.display:
                self._rules.scroll_relative(y=-5 if event.key == "pageup" else 5, animate=False)
            self._passage.turn_page(up=event.key == "pageup")
        elif event.key == "f2" or event.key.startswith("ctrl+"):
            return
        else:
            typed = (
                event.character if event.character and event.is_printable and "alt+" not in event.key else ""
            )
            self._keys.put(Key(event.key, typed, time.perf_counter()))
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._tell(self._strings("game.pasted"))

    async def _play(self) -> None:
        rules = self._view.rules
        by_symbol = rules.game.unit is Unit.SYMBOL
        async for key in (
            spelled(self._keys, rules.alphabet, self._show_unfinished) if by_symbol else self._keys
        ):
            if self._is_second_half(key):
                continue
            if key.name == "escape":
                if await self._may_leave():
                    break
            elif self._rules.display:
                if key.name in ("enter", "f3"):
                    self._show_rules(False)
                    self._asked_at, self._spent = self._asked_at or key.time, key
            elif key.name == "f3":
                self._show_rules(True)
            elif key.name == "f1":
                await self._open_aids()
            else:
                await self._press(key)
                if self._visit.step is not self._session:
                    break
        self.dismiss(self._visit.step is not self._session)

    def _is_second_half(self, key: Key) -> bool:
        """A double Enter or Tab would make a move on something that nobody has looked at."""
        spent, self._spent = self._spent, None
        return (
            not key.text
            and spent is not None
            and spent.name == key.name
            and key.time - spent.time < DOUBLE_PRESS_S
        )

    async def _press(self, key: Key) -> None:
        reaction = self._controls.press(key)
        if isinstance(reaction, Move):
            snippet = self._view.snippet
            rt_ms = round(max(0.0, key.time - self._asked_at) * 1000, 1)
            for move in (reaction, *self._controls.following):
                # Moves that one key sends together have no times of their own.
                hit = await self._commit(move, key, rt_ms if move is reaction else None)
                if not hit or self._view.done or self._view.snippet != snippet:
                    break
        elif isinstance(reaction, Hint):
            self._tell(reaction.text)
        else:
            self._draw()

    async def _commit(self, move: Move, key: Key, rt_ms: float | None) -> bool:
        """Save a move and show what came of it. True if it named the true symbol."""
        strings, before, sent_at = self._strings, self._view, time.perf_counter()
        saving = off_screen(self._visit.respond, self._seq, move, rt_ms=rt_ms)
        if not (await asyncio.wait([saving], timeout=SLOW_COMMIT_S))[0]:
            self._tell(strings("game.saving"))
            await asyncio.wait([saving])
        dropped, self._spent = self._keys.drop_blind(key, sent_at), key
        self._seq, self._view = self._visit.seq, self._session.state.view()
        self._controls = CONTROLS[self._view.rules.game.controls](self._view, strings)
        self._asked_at = time.perf_counter()
        try:
            went_well, sentence = verdict(saving.result(), self._view, strings)
        except OutOfStepError:
            self._tell(strings("game.moved_on"))
            return False
        except LabError as error:
            self._keys.discard_waiting()
            self._tell(strings("game.not_saved", cause=error), alarm=True)
            return False
        self._news = plain(f"✓ {sentence}", "$success") if went_well else plain(f"✗ {sentence}", "$error")
        if self._view.snippet != before.snippet and not before.items:
            self._news += plain(" " + strings("game.new_snippet"), "bold")
        if dropped:
            self._news += plain(" " + strings("game.dropped"), "$warning")
        self._draw()
        return saving.result().hit

    async def _open_aids(self) -> None:
        if self._view.aids:
            from shannon_lab.tui.aids import AidsScreen

            self._passage.add_class("above-aids")
            await self.app.push_screen_wait(AidsScreen(self._visit, self._view))
            self._passage.remove_class("above-aids")

    def _show_rules(self, shown: bool) -> None:
        self._rules.display, self._board.display = shown, not shown
        self._instructions.update(self._instruction_text())
        self._draw()
        gc.freeze()  # A full collection of what is loaded by now would take longer than a frame.

    def _show_held_back(self, key: Key | None) -> None:
        self._passage.draw(self._view, self._at_cursor(key))

    def _at_cursor(self, held_back: Key | None = None) -> str:
        rules, chosen = self._view.rules, self._controls.chosen
        if rules.game.unit is Unit.WORD:
            return visible(chosen or "?")
        return marked((held_back and rules.alphabet.symbol_for_key(held_back.text)) or chosen or "?")

    def _show_unfinished(self, text: str) -> None:
        waiting = self._strings("game.unfinished", symbol=named(text, self._strings))
        self._news = plain(waiting, "$warning") if text else Content()
        self._draw()
        self._passage.draw(self._view, marked((self._controls.chosen or "") + text or "?"))

    def _tell(self, sentence: str, *, alarm: bool = False) -> None:
        self._news = plain(f"! {sentence}", "bold $error" if alarm else "$warning")
        self._draw(alarm=alarm)

    def _draw(self, *, alarm: bool = False) -> None:
        view, controls, strings = self._view, self._controls, self._strings
        width = max(40, self.app.size.width - _MARGINS)
        self._draw_heading()
        if self._rules.display:
            self._hints.show(key_hints([("enter", "start"), ("F2", "theme"), ("escape", "stop")], strings))
            return
        self._passage.draw(view, self._at_cursor())
        self._score.show(
            *(score.capital if view.rules.game.has_capital else score.guess_trail)(view, strings, width)
        )
        self._message.set_class(alarm, "alarm")
        prompt, model = controls.prompt(), self._model_news()
        self._message.show(self._news, apart(prompt, model, width) if model else prompt)
        self._panel.show(*controls.panel(width))
        always = [*[("F1", "aids")] * view.aids, ("F3", "rules"), ("scroll", "scroll"), ("escape", "stop")]
        self._hints.show(key_hints([*controls.keys_now(), *([] if controls.begun else always)], strings))

    def _draw_heading(self) -> None:
        thinking_s = time.perf_counter() - self._asked_at if self._asked_at else 0.0
        left, width = clock(self._session, thinking_s, self._strings), max(40, self.app.size.width - _MARGINS)
        self._heading.show(score.heading(self._view, self._part, left, self._strings, width))

    def _model_news(self) -> Content | None:
        feedback = feedback_for(self._session.record.task, self._view)
        if feedback is None or self._view.misses or self._controls.begun:
            return None
        if not feedback.marks:
            return plain(feedback.problem, "$warning").truncate(50, ellipsis=True)
        mark = feedback.marks[-1]
        return plain(
            self._strings("game.model_did", share=percent(mark.probability), rank=mark.rank), "$secondary"
        )

    def _instruction_text(self) -> Content:
        view, strings = self._view, self._strings
        keys = Content("\n").join(
            "  " + label(key_name(key, strings), "bold $accent") + plain(strings(f"terminal.help_{action}"))
            for key, action in (*self._controls.help_keys, *[("F1", "aids")] * view.aids)
        )
        prompt = "terminal.press_enter_again" if view.played or view.misses else "terminal.press_enter"
        foot = plain(strings("game.saved"), "$secondary") + "\n" + plain(strings(prompt), "bold $primary")
        return Content("\n\n").join([*map(plain, instructions(view, strings)), keys, foot])
