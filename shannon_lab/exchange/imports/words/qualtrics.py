"""Reading a Qualtrics export. Only the answers to questions that show an item are taken from it."""

from collections import Counter
from collections.abc import Sequence

from shannon_lab.errors import LabError
from shannon_lab.exchange.imports.sessions import subject_uuid
from shannon_lab.exchange.imports.words.matching import match_questions
from shannon_lab.exchange.imports.words.rows import Answer, WordLog, as_typed
from shannon_lab.store.studies import content_hash
from shannon_lab.store.subjects import Subject
from shannon_lab.text.display import counted

MARKS = ("responseid", "startdate", "recordeddate")
"""A header with any of these is taken for Qualtrics's."""
PREVIEW = "Qualtrics marks as a preview, a test or spam"
_NOT_REAL = {"survey preview", "survey test", "spam", "preview spam", "preview", "test", "1", "2", "8", "9"}
_OWN_COLUMNS = {
    *MARKS,
    *("enddate", "status", "ipaddress", "progress", "duration (in seconds)", "finished", "externalreference"),
    *("recipientlastname", "recipientfirstname", "recipientemail", "locationlatitude", "locationlongitude"),
    *("distributionchannel", "userlanguage"),
}
_SEEN_BUT_UNANSWERED = "-99"
_TIMERS = ("first click", "last click", "page submit", "click count")


def read_qualtrics(log: WordLog, rows: Sequence[tuple[int, list[str]]]) -> None:
    """`rows` are the header, the questions' texts, and then the responses, each after its line number."""
    header = [cell.strip().lower() for cell in rows[0][1]]
    texts = rows[1][1] if len(rows) > 1 else []
    columns = [
        n
        for n, name in enumerate(header[: len(texts)])
        if name not in _OWN_COLUMNS and not name.endswith(_TIMERS) and texts[n].strip()
    ]
    matched = match_questions([texts[n] for n in columns], log.questions.tasks)
    if not matched:
        raise LabError(
            f"{log.path} is a Qualtrics export, but no question in its second row shows the text of an item. "
            "Keep that row, and give the sheet each text as subjects saw it: under 'context', or as a sentence "
            "with ___."
        )
    responses = [
        (line, dict(zip(header, cells, strict=False)), cells + [""] * (len(header) - len(cells)))
        for line, cells in rows[2:]
        if not cells[0].startswith('{"ImportId"')
    ]
    ids, met = Counter(facts.get("responseid") for _, facts, _ in responses), Counter[str]()
    for number, (line, facts, cells) in enumerate(responses, 1):
        if {facts.get(name, "").strip().lower() for name in ("status", "distributionchannel")} & _NOT_REAL:
            log.skipped[PREVIEW] += 1
            continue
        own: dict[int, Answer] = {}
        for question, tasks in sorted(matched.items()):
            if (typed := as_typed(cells[columns[question]])) not in ("", _SEEN_BUT_UNANSWERED):
                for task in tasks:
                    own.setdefault(task, Answer(typed, None, line))
        # Only a hash of the response's id is kept. Where the ids are masked, the answers tell people apart.
        identity = facts.get("responseid", "")
        if not identity or ids[identity] > 1:
            identity = content_hash(*sorted(answer.typed for answer in own.values()))
        met[identity] += 1
        if own:
            uuid = subject_uuid(log.study, f"qualtrics {identity} {met[identity]}", False)
            log.answers[Subject(uuid, f"{log.path.stem[:40]} {number}")] = own
    _note_matches(log, [texts[n] for question, n in enumerate(columns) if question not in matched], matched)


def _note_matches(log: WordLog, passed_over: list[str], matched: dict[int, list[int]]) -> None:
    items = len({task for tasks in matched.values() for task in tasks})
    log.notes.append(
        f"Matched {counted(len(matched), 'question')} to {counted(items, 'item')} by their text."
    )
    if passed_over:
        examples = "; ".join(repr(" ".join(text.split())[:50]) for text in passed_over[:3])
        log.notes.append(
            f"Stored nothing of {counted(len(passed_over), 'other column')}, which show no item: "
            f"{examples}{'; …' * (len(passed_over) > 3)}"
        )
