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
    "condition": Variable(
        "string", "The study's own name for the condition. In items and counts, the sheet's."
    ),
    "game": Variable("string", "guess, once, gamble, spread, cloze or spot."),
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
        "guess, wager, spread, pass (give up, or spread the rest evenly), word, choice, "
        "skip (a lineup with one candidate), rank, probability, or gap (an imported log had no row here).",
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
    "true_symbol": Variable("string", "The passage's symbol or word here, folded and written as symbol is."),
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
    "flagged": Variable("boolean", "True if the session is implausibly good."),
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
    "word": Variable(
        "string", "In responses, the answer as typed or the candidate chosen. In places, the word as printed."
    ),
    "game_options": Variable("string", "The game's own settings, as JSON."),
    "lineups": Variable("string", "Names the set of lineups that a session was shown."),
    "choice": Variable("integer", "A candidate's number in its lineup, from 0."),
    "candidate": Variable("string", "The word or phrase, folded."),
    "words": Variable("integer", "The length of each candidate in words."),
    "draws": Variable("integer", "How often the candidate came up, counting the truth as one draw."),
    "is_true": Variable("boolean", "True for the candidate that is the text's own."),
    "house_bits": Variable("number", "The loss on the candidate of the model that drew the decoys.", "bit"),
    "payoff": Variable("number", "What the position multiplied the capital by."),
    "item": Variable("string", "The item's id in its sheet. Empty for a plain passage."),
    "item_condition": Variable("string", "The item's condition in its sheet."),
    "target_start": Variable("integer", "Where an item's target starts in the printed text, from 0."),
    "target_stop": Variable(
        "integer", "Where it ends. It equals target_start for a blank with no true word."
    ),
    "item_columns": Variable("string", "The item's row of its sheet, as JSON."),
    "word_index": Variable("integer", "The word's number in the printed text, from 1."),
    "response": Variable("string", "An answer as typed."),
    "count": Variable("integer", "How many people gave it."),
    "condition_number": Variable("integer", "The condition's number in the analysis, from 1."),
    "unit": Variable("string", "symbol or word: what is counted, and what all bits are for."),
    "subjects": Variable("integer", "The subjects who played; in places, those whose play is counted."),
    "symbols": Variable("integer", "The symbols or words with a response."),
    "subjects_analysed": Variable("integer", "The subjects that the estimates rest on."),
    "symbols_analysed": Variable("integer", "The symbols or words that the estimates rest on."),
    "estimate_group": Variable("string", "alone, with_model, model, classic or exponent."),
    "estimate": Variable("string", "The estimate's name in the analysis, or a model's."),
    "headline": Variable("boolean", "True for the condition's main estimate."),
    "quotable": Variable("boolean", "True for a headline with no caution."),
    "caution": Variable("string", "Why the condition's figures must not be quoted. Empty if they may be."),
    "bits": Variable("number", "The estimate, for each symbol or word.", "bit"),
    "low": Variable("number", "The lower end of its 95% interval.", "bit"),
    "high": Variable("number", "The upper end of its 95% interval.", "bit"),
    "remark": Variable("string", "Why a figure or an interval is missing, or what to allow for."),
    "added": Variable("number", "For a model, its loss less that of people and model together.", "bit"),
    "added_low": Variable("number", "The lower end of the 95% interval of added.", "bit"),
    "added_high": Variable("number", "The upper end of the 95% interval of added.", "bit"),
    "sessions_flagged": Variable("integer", "The subject's sessions that are implausibly good."),
    "sessions_excluded": Variable("integer", "The subject's sessions that are excluded."),
    "adjusted_bits": Variable("number", "The subject's mean loss, had everyone played the same text.", "bit"),
    "adjusted_error": Variable("number", "The standard error of adjusted_bits.", "bit"),
    "human_bits": Variable("number", "The people's loss here, by the headline's estimator.", "bit"),
    "model_bits": Variable("number", "The first model's loss: here, or on the subject's text.", "bit"),
}
OWN_PREFIX = "own_"
"""Goes before the name of an experimenter's column where one of these has it too."""
ITEM = ("item", "item_condition")

SESSION_FACTS = (
    *("session", "subject_uuid", "study", "study_version", "study_hash", "condition", "game", "language"),
    *("alphabet", "direction", "context", "feedback_model", "simulated", "practice", "aids_offered"),
    *("session_finished", "exclusion_reason", "times_trusted", "game_options", "lineups"),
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
    *("subject", "passage", "position", "move", "symbol", "stake", "shares", "rank", "probability"),
    *("guesses", "correct", "settled", "rt_ms", "at_ms", "seq", "span_start", "span_stop"),
    *(*SESSION_FACTS, "word", "choice", *ITEM),
)
SYMBOLS = (
    *("subject", "passage", "position", "true_symbol", "guesses", "correct", "settled", "share_on_truth"),
    *("loss_bits", "total_rt_ms", *SYMBOL_FACTS, *ITEM, "payoff"),
)
SESSIONS = (
    *("subject", "passage", *SESSION_FACTS[:-3], "flagged", "alphabet_size", "origin", "started", "finished"),
    *("symbols_set", "symbols_played", "responses", "aid_uses", *SESSION_FACTS[-3:], *ITEM),
)
PASSAGES = (
    *("passage", "part", "language", "title", "source", "licence", "passage_hash", "alphabets", "text"),
    *(*ITEM, "target_start", "target_stop", "item_columns"),
)
ANSWERS = ("subject", "subject_uuid", "study", "study_version", "question", "answer")
LINEUPS = ("lineups", "position", "words", "choice", "candidate", "is_true", "draws", "house_bits")
COUNTS = ("item", "condition", "word_index", "response", "count", "study")

_ANALYSED = ("condition_number", "study", "condition", "game", "unit", "simulated")
ESTIMATES = (
    *(*_ANALYSED, "study_version", "language", "direction", "context", "subjects", "symbols"),
    *("subjects_analysed", "symbols_analysed", "estimate_group", "estimate", "headline", "quotable"),
    *("bits", "low", "high", "added", "added_low", "added_high", "caution", "remark"),
)
SUBJECTS = (
    *(*_ANALYSED, "subject", "subject_uuid", "symbols", "sessions_flagged", "sessions_excluded"),
    *("estimate", "bits", "low", "high", "adjusted_bits", "adjusted_error", "model_bits"),
)
PLACES = (
    *(*_ANALYSED, "passage", *ITEM, "position", "true_symbol", "word_index", "word"),
    *("subjects", "human_bits", "model_bits"),
)


class TableSchema(NamedTuple):
    name: str
    row: str
    """What one row is."""
    columns: tuple[str, ...]

    @property
    def file(self) -> str:
        return f"data/table-{self.name}_data.csv"

    @property
    def excel_file(self) -> str:
        """With a capital, so that a script's pattern such as `*responses*.csv` still finds one file."""
        return f"excel/{self.name.title()}.csv"


TABLES = {
    table.name: table
    for table in (
        TableSchema("responses", "guess, wager, spread or word, in the order given", RESPONSES),
        TableSchema("symbols", "position of a session that has a response", SYMBOLS),
        TableSchema("sessions", "subject's play on one passage", SESSIONS),
        TableSchema("passages", "passage, or part of a long one", PASSAGES),
        TableSchema("answers", "answer to one of the study's questions", ANSWERS),
        TableSchema("items", "item in one of its conditions, as its sheet had it", ("item", "condition")),
        TableSchema("lineups", "candidate in a lineup", LINEUPS),
        TableSchema("counts", "answer in an imported table of counts", COUNTS),
        TableSchema("estimates", "estimate of a condition", ESTIMATES),
        TableSchema("subjects", "subject in a condition", SUBJECTS),
        TableSchema("places", "symbol or word that a condition's estimates rest on", PLACES),
    )
}
