"""Every exported column, declared once. The files, the codebook and the importer all go by this."""

from typing import Literal, NamedTuple


class Variable(NamedTuple):
    type: Literal["string", "integer", "number", "boolean"]
    description: str
    unit: str = ""


VARIABLES = {
    "subject": Variable(
        "string", "The subject's name. Two subjects may share one; subject_uuid tells them apart."
    ),
    "subject_uuid": Variable("string", "The subject's identifier, which says nothing about who they are."),
    "session": Variable("string", "The UUID of one subject's play on one passage. It joins the tables."),
    "study": Variable("string", "The study's name."),
    "study_version": Variable("integer", "Counts the edits of the study's file, from 1."),
    "study_hash": Variable(
        "string", "The start of that version's hash, which is the same in every database."
    ),
    "condition": Variable("string", "The study's own name for the condition, if it has several."),
    "game": Variable("string", "guess, once, gamble or spread."),
    "language": Variable("string", "The language's code."),
    "alphabet": Variable(
        "string", "A built-in alphabet's name, or a key of alphabets in the passages table."
    ),
    "alphabet_size": Variable("integer", "The number of symbols in the alphabet."),
    "direction": Variable("string", "forward, or reverse for play from the span's end."),
    "context": Variable("string", "What was on show: all, window:N or snippet:N, then printed or folded."),
    "feedback_model": Variable("string", "The model whose score the subject saw after each symbol, if any."),
    "simulated": Variable("boolean", "True if the subject is a program and not a person."),
    "practice": Variable("boolean", "True for practice, which the estimates leave out."),
    "aids_offered": Variable("boolean", "True if letter tables and a dictionary were on offer."),
    "session_finished": Variable("boolean", "True if the session was played to its end or to a time limit."),
    "times_trusted": Variable("boolean", "True if the estimates may use the session's response times."),
    "exclusion_reason": Variable(
        "string", "Why the session is excluded: by hand, by rule or as a pilot. Empty if it is not."
    ),
    "passage": Variable("string", "The passage's name, unique in this export."),
    "position": Variable("integer", "The place asked about, counted from 0 in the folded text."),
    "span_start": Variable("integer", "The lowest position of the span in play."),
    "span_stop": Variable("integer", "The span's highest position plus one."),
    "seq": Variable("integer", "The response's number in its session, from 0."),
    "move": Variable(
        "string",
        "guess, wager, spread, pass (give up, or spread the rest evenly), word, rank, probability, "
        "or gap (an imported log had no row here).",
    ),
    "symbol": Variable(
        "string", "The symbol guessed or bet on. The space is _, or ␣ where _ is itself a symbol."
    ),
    "stake": Variable("number", "The share wagered of the capital not yet staked at this position."),
    "shares": Variable("string", "A spread as JSON: the share of the capital on each symbol named."),
    "rank": Variable("integer", "The guesses needed, from an imported log that does not name them."),
    "probability": Variable(
        "number", "The share bet on the true symbol, from an imported log that gives no more."
    ),
    "guesses": Variable("integer", "The symbols named so far at this position."),
    "correct": Variable(
        "boolean", "True if the true symbol was named. Always false for a spread or a probability."
    ),
    "settled": Variable("boolean", "True if the true symbol was told after this."),
    "rt_ms": Variable("number", "The response time, from a monotonic clock.", "ms"),
    "at_ms": Variable("integer", "When the response was stored, since 1970 (UTC).", "ms"),
    "true_symbol": Variable("string", "The passage's symbol at this position, written as symbol is."),
    "share_on_truth": Variable(
        "number", "When gambling, the share of the capital that lay on the true symbol."
    ),
    "loss_bits": Variable("number", "Minus the base-2 logarithm of share_on_truth. Ruin is inf.", "bit"),
    "total_rt_ms": Variable("number", "The sum of the response times at this position.", "ms"),
    "origin": Variable("string", "terminal, browser, program or import."),
    "started": Variable("string", "When the session was set up or imported, in ISO 8601 (UTC)."),
    "finished": Variable("string", "When the session ended, in ISO 8601 (UTC). Empty if it has not."),
    "symbols_set": Variable("integer", "The positions that the session asks for."),
    "symbols_played": Variable("integer", "The positions with a response."),
    "responses": Variable("integer", "The responses given."),
    "aid_uses": Variable("integer", "How often an aid was opened."),
    "flagged": Variable("boolean", "True if the session is so good that the subject probably had the text."),
    "part": Variable(
        "integer", "A long text stands in parts, numbered from 1. Join them with nothing between."
    ),
    "text": Variable("string", "The passage as printed."),
    "title": Variable("string", "The passage's title."),
    "source": Variable("string", "Where the passage came from."),
    "licence": Variable("string", "The terms under which the passage may be used."),
    "passage_hash": Variable("string", "The SHA-256 of the whole text in UTF-8."),
    "alphabets": Variable(
        "string", "JSON that defines each custom or derived alphabet that the passage was played in."
    ),
    "question": Variable("string", "The question's key in the study's file."),
    "answer": Variable("string", "The subject's answer, with their recruiter id struck out."),
}

SESSION_FACTS = (
    *("session", "subject_uuid", "study", "study_version", "study_hash", "condition", "game", "language"),
    *("alphabet", "direction", "context", "feedback_model", "simulated", "practice", "aids_offered"),
    *("session_finished", "exclusion_reason", "times_trusted"),
)
"""What each response repeats of its session, so that an import needs no other table but the passages."""
SYMBOL_FACTS = (
    "session",
    "study",
    "condition",
    "game",
    "simulated",
    "practice",
    "flagged",
    "exclusion_reason",
)

RESPONSES = (
    *(
        "subject",
        "passage",
        "position",
        "move",
        "symbol",
        "stake",
        "shares",
        "rank",
        "probability",
        "guesses",
    ),
    *("correct", "settled", "rt_ms", "at_ms", "seq", "span_start", "span_stop", *SESSION_FACTS),
)
SYMBOLS = (
    *("subject", "passage", "position", "true_symbol", "guesses", "correct", "settled", "share_on_truth"),
    *("loss_bits", "total_rt_ms", *SYMBOL_FACTS),
)
SESSIONS = (
    *("subject", "passage", *SESSION_FACTS, "flagged", "alphabet_size", "origin", "started", "finished"),
    *("symbols_set", "symbols_played", "responses", "aid_uses"),
)
PASSAGES = ("passage", "part", "language", "title", "source", "licence", "passage_hash", "alphabets", "text")
ANSWERS = ("subject", "subject_uuid", "study", "study_version", "question", "answer")


class TableSchema(NamedTuple):
    name: str
    row: str
    """What one row is."""
    columns: tuple[str, ...]

    @property
    def file(self) -> str:
        return f"data/table-{self.name}_data.csv"


TABLES = {
    table.name: table
    for table in (
        TableSchema("responses", "guess, wager or spread, in the order given", RESPONSES),
        TableSchema("symbols", "position of a session that has a response", SYMBOLS),
        TableSchema("sessions", "subject's play on one passage", SESSIONS),
        TableSchema("passages", "passage, or part of a long one", PASSAGES),
        TableSchema("answers", "answer to one of the study's questions", ANSWERS),
    )
}
