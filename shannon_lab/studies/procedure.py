"""The procedure: the pages that stand before, between and after the games."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import Rules, Task
from shannon_lab.studies import lessons
from shannon_lab.studies.answers import (
    AGREE,
    CONSENT,
    DECLINE,
    KEYBOARD,
    QUESTIONS_AFTER,
    QUESTIONS_BEFORE,
    Answers,
    knew_page,
)
from shannon_lab.studies.definition import FREE_PLAY, Block, Study
from shannon_lab.studies.pages import LONGEST_ANSWER, Choice, Page, Question
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import Unit

_WRAPPED_LINE = re.compile(r"\n(?![-*•] |\d+[.)] )")


def paragraphs_of(text: str) -> tuple[str, ...]:
    """Blank lines part paragraphs. Other line ends count only before an item of a list."""
    lines = "\n".join(line.strip() for line in text.splitlines())
    return tuple(_WRAPPED_LINE.sub(" ", part) for part in re.split(r"\n{2,}", lines) if part)


class Procedure:
    """A study's steps. It needs only the frozen study and a visit's stored tasks, so a visit resumes as it began."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.strings = Strings(study.interface, study.replaced_strings)
        self._onward = lessons.onward(self.strings)

    @cached_property
    def consent(self) -> Page | None:
        if (wording := self.study.consent) is None:
            return None
        buttons = (Choice(AGREE, self.strings("way.agree")), Choice(DECLINE, self.strings("way.decline")))
        title = wording.title or self.strings("way.consent_title")
        return Page(CONSENT, title, paragraphs_of(wording.text), buttons)

    def blocks_of(self, tasks: Sequence[Task]) -> list[Block]:
        return [self.study.blocks[task.block] for task in tasks]

    def parts(self, tasks: Sequence[Task]) -> list[range]:
        """The tasks in each game that a subject meets. Items run on until the rules change, or a break."""
        breaks = self._breaks(tasks)
        starts = [n for n in range(len(tasks)) if not n or n in breaks or not _run_on(tasks[n - 1], tasks[n])]
        return [range(*ends) for ends in pairwise([*starts, len(tasks)])]

    def steps(self, tasks: Sequence[Task], answers: Answers) -> Iterator[tuple[int | None, Page | None]]:
        """The steps after consent, as far as the answers so far settle it.

        A page comes with the number of the task that it is about, if any; a number alone is the game that starts
        with that task.
        """
        yield 0, self._welcome
        for key, alphabet in self._keyboards(tasks).items():
            yield 0, lessons.keyboard_page(key, alphabet, self.strings)
        yield from ((0, page) for page in self._questions(QUESTIONS_BEFORE))
        blocks, breaks = self.blocks_of(tasks), self._breaks(tasks)
        for number in (part.start for part in self.parts(tasks)):
            task = tasks[number]
            if number in breaks:
                total = sum(not other.practice for other in tasks)
                rest = self.strings(
                    "words.break" if task.variant else "way.break", done=breaks[number], passages=total
                )
                yield number, self._page(f"break-{number - 1}", "break", rest)
            yield from ((number, page) for page in self._leading_in(tasks, blocks, number, answers))
            yield number, None
            if self.study.ask_if_known and not (task.practice or task.variant):
                yield number, self._knew(number)
        yield from ((None, page) for page in self._ending)

    def checked(self, page: Page, answers: Mapping[str, str], tasks: Sequence[Task]) -> dict[str, str]:
        """The answers as they are stored. Raises `IllegalMoveError` for one that is missing or fails a lesson."""
        given = {"button": answers.get("button", "")}
        if given["button"] not in (button.value for button in page.buttons):
            raise IllegalMoveError("Press one of the page's buttons.")
        for question in page.questions:
            # A browser can send half of a surrogate pair, which SQLite cannot store.
            text = given[question.key] = (
                answers.get(question.key, "").encode(errors="replace").decode().strip()
            )
            offered = not question.choices or text in (choice.value for choice in question.choices)
            if (question.required and not text) or (text and not offered):
                raise IllegalMoveError(self.strings("way.please_answer", question=question.prompt))
            if len(text) > LONGEST_ANSWER:
                raise IllegalMoveError(self.strings("way.too_long", number=LONGEST_ANSWER))
        if page.key == lessons.SYMBOLS:
            lessons.check_symbols(given, self.strings)
        elif page.key.startswith(KEYBOARD):
            lessons.check_keyboard(given, self._keyboards(tasks)[page.key], self.strings)
        return given

    def attentive_answers(self, page: Page) -> dict[str, str]:
        """What a simulated subject says: they agree, learn each lesson, and give nothing that excludes them."""
        given = {"button": lessons.RIGHT_BUTTONS.get(page.key, page.buttons[0].value)}
        for question in page.questions:
            excluding = self.study.exclusions.answers.get(question.key, ())
            choices = sorted(
                (choice.value for choice in question.choices), key=lambda value: value in excluding
            )
            written = question.prompt if page.key.startswith(KEYBOARD) else "simulated"
            given[question.key] = choices[0] if choices else written
        return given

    def farewell(self, ending: str) -> list[str]:
        """What a subject is told at the end: `finished`, `declined`, `full`, `closed` or `seen`."""
        keys, online = [ending], self.study.online
        has_way_out = ending == "finished" or any(online.leaving(ending, "id"))
        if online.recruiter in ("prolific", "sona") and not has_way_out:
            keys.append(f"advice_{online.recruiter}")
        elif ending == "seen":
            keys.append("seen_shared")
        return [self.strings(f"way.{key}") for key in keys]

    def closing(
        self, ending: str, capital_bits: float | None = None, paid_as: str | None = None
    ) -> Page | None:
        """The last page, which takes no answer. Someone without a recruiter's id is `paid_as` a name."""
        paragraphs = self.farewell(ending)
        if (bonus := self.study.bonus) and capital_bits is not None:
            amount = bonus.amount(capital_bits)
            paragraphs.append(self.strings("way.earned", amount=amount, currency=bonus.currency))
            if amount and paid_as:
                paragraphs.append(self.strings("way.paid_as", name=paid_as))
        return Page(ending, self.strings("way.closing_title"), tuple(paragraphs), ())

    def _breaks(self, tasks: Sequence[Task]) -> dict[int, int]:
        """For each task that follows a break, how many have been played, without practice."""
        every = self.study.break_every
        played = [number for number, task in enumerate(tasks) if not task.practice]
        return {played[done - 1] + 1: done for done in range(every, len(played), every)} if every else {}

    def _page(self, key: str, kind: str, *paragraphs: str) -> Page:
        return Page(key, self.strings(f"way.{kind}_title"), paragraphs, self._onward)

    @cached_property
    def _welcome(self) -> Page:
        in_words = any(game_named(block.game).unit is Unit.WORD for block in self.study.blocks)
        usual = self.strings("words.welcome" if in_words else "way.welcome")
        text = paragraphs_of(self.study.instructions.text) or (usual,)
        title = self.study.title or self.strings("way.welcome_title")
        return Page("instructions", title, (*text, self.strings("way.own_head")), self._onward)

    @cached_property
    def _ending(self) -> list[Page]:
        pages = self._questions(QUESTIONS_AFTER)
        if debrief := self.study.debrief:
            title = debrief.title or self.strings("way.debrief_title")
            finish = (Choice("finish", self.strings("way.finish")),)
            pages.append(Page("debrief", title, paragraphs_of(debrief.text), finish))
        return pages

    def _keyboards(self, tasks: Sequence[Task]) -> dict[str, Alphabet]:
        wanted = tasks if self.study.instructions.keyboard_check else ()
        alphabets = dict.fromkeys(
            task.rules.alphabet for task in wanted if task.rules.game.unit is Unit.SYMBOL
        )
        return {f"{KEYBOARD}-{number}": alphabet for number, alphabet in enumerate(alphabets, 1)}

    def _questions(self, key: str) -> list[Page]:
        questions = tuple(
            Question(
                asked.key,
                asked.prompt if asked.required else self.strings("way.optional", question=asked.prompt),
                tuple(Choice(c, c) for c in asked.choices),
                asked.required,
            )
            for asked in self.study.questions
            if asked.before == (key == QUESTIONS_BEFORE)
        )
        return (
            [Page(key, self.strings("way.questions_title"), (), self._onward, questions)] if questions else []
        )

    def _knew(self, number: int) -> Page:
        buttons = tuple(Choice(value, self.strings(f"way.knew_{value}")) for value in ("no", "unsure", "yes"))
        return Page(knew_page(number), self.strings("way.knew_title"), (self.strings("way.knew"),), buttons)

    def _leading_in(
        self, tasks: Sequence[Task], blocks: Sequence[Block], number: int, answers: Answers
    ) -> Iterator[Page]:
        task, block, strings = tasks[number], blocks[number], self.strings
        opens_block = number == 0 or blocks[number - 1] is not block
        if opens_block and block.instructions:
            yield self._page(f"block-{number}", "block", *paragraphs_of(block.instructions))

        def is_first(suits: Callable[[Rules], bool]) -> bool:
            return suits(task.rules) and not any(suits(other.rules) for other in tasks[:number])

        if self.study.instructions.lessons:
            if is_first(lessons.needs_symbols_lesson):
                yield lessons.symbols_page(strings)
            if is_first(lambda rules: lessons.needs_stakes_lesson(rules.game)):
                yield from lessons.stake_pages(answers, strings)
        if (bonus := self.study.bonus) and is_first(lambda rules: rules.game.has_capital):
            terms = strings(
                "way.bonus", per_bit=f"{bonus.per_bit:g}", cap=f"{bonus.cap:.2f}", currency=bonus.currency
            )
            base = [strings("way.bonus_base", base=f"{bonus.base:.2f}", currency=bonus.currency)]
            yield self._page("bonus", "bonus", *(base if bonus.base else ()), terms)
        if task.practice:
            return
        notes = [strings("way.practice_over")] if number and tasks[number - 1].practice else []
        if notes or opens_block:
            limits = block.limits.model_dump(exclude_none=True)
            notes += [strings(f"way.limit_{name}", number=f"{limit:g}") for name, limit in limits.items()]
            notes += [strings("way.limit_clock")] if block.limits.minutes else []
        if notes:
            yield self._page(f"ready-{number}", "ready", *notes)


class _GamesOnly(Procedure):
    """Free play has no pages."""

    def blocks_of(self, tasks: Sequence[Task]) -> list[Block]:
        return [Block.model_construct()] * len(tasks)

    def steps(self, tasks: Sequence[Task], answers: Answers) -> Iterator[tuple[int | None, Page | None]]:
        return ((part.start, None) for part in self.parts(tasks))

    def closing(self, ending: str, capital_bits: float | None = None, paid_as: str | None = None) -> None:
        return None


def _run_on(task: Task, following: Task) -> bool:
    alike = (task.rules, task.block, task.practice) == (following.rules, following.block, following.practice)
    return alike and task.variant is not None and following.variant is not None


def procedure_for(study: Study) -> Procedure:
    return (_GamesOnly if study.name == FREE_PLAY.name else Procedure)(study)
