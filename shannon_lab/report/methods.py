"""The methods paragraph: what was done in one condition, with its own numbers, ready for a paper."""

import platform
from collections import Counter
from importlib.metadata import version
from itertools import chain

from shannon_lab.analysis import flags
from shannon_lab.analysis.estimators.guesses import PLACES_WITHOUT_BIAS
from shannon_lab.analysis.guess_bets.regression import FOLDS
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.games.game import Bets
from shannon_lab.games.registry import game_named
from shannon_lab.models.registry import resolve_model
from shannon_lab.report.wording import context_in_words, language, quoted
from shannon_lab.stats.committee import EXPONENTS
from shannon_lab.stats.intervals import FEWEST_PASSAGES
from shannon_lab.text.display import counted

_FIRST_ESTIMATORS = {
    Bets.RANKED_GUESSES: "Shannon's upper bound was computed from the guess counts, charging for unsolved symbols "
    "and correcting small-sample bias by a jackknife over {jackknifed} symbols.",
    Bets.SINGLE_GUESS: "An upper bound was computed from the error rate by Fano's inequality.",
    Bets.STAKES: "A subject's estimate is the mean of −log₂ of the share of capital on the true symbol.",
}
_HEADLINES = {
    "committee": "the committee",
    "conditioned": "the subjects' guesses read as bets",
    "upper": "the guess counts",
}
REFERENCES = (
    "Cover, T. M. and King, R. C. (1978). A convergent gambling estimate of the entropy of English. "
    "IEEE Transactions on Information Theory, 24(4), 413–421.",
    "Shannon, C. E. (1951). Prediction and entropy of printed English. Bell System Technical Journal, 30, 50–64.",
)


def methods_paragraph(c: ConditionResult) -> str:
    """A condition's design, omissions, estimators, results and software versions, as a paragraph for a paper."""
    parts = (_design(c), _omissions(c), _estimators(c), _intervals(c), _findings(c), [software(c)])
    return " ".join(sentence for part in parts for sentence in part)


def software(*conditions: ConditionResult) -> str:
    losses = [(name, loss) for c in conditions for name, loss in c.models.items()]
    used = (resolve_model(name).libraries for name, loss in losses if loss.bits is not None)
    libraries = dict.fromkeys(chain(("numpy", "scipy"), ["wordfreq"] if losses else [], *used))
    versions = ", ".join(f"{name} {version(name)}" for name in libraries)
    return f"The analysis used shannon-lab {version('shannon-lab')} (Python {platform.python_version()}, {versions})."


def _design(c: ConditionResult) -> list[str]:
    who = counted(c.subjects, "simulated subject" if c.simulated else "subject")
    way = ", from the end of the text backwards" if c.direction == "reverse" else ""
    game = game_named(c.game)
    unsolved = (
        f", {c.unsolved:,} of them left unsolved" if c.unsolved and game.bets is Bets.RANKED_GUESSES else ""
    )
    return [
        *(["These data are simulated: programs played, and no person took part."] if c.simulated else []),
        f"In the study “{c.study}” (version {c.version}{f', condition “{c.label}”' if c.label else ''}), "
        f"{who} predicted {counted(c.passages, 'passage')} in {language(c)} over an alphabet of "
        f"{c.alphabet_size:,} symbols{way}.",
        f"They {game.method}, seeing {context_in_words(c)}.",
        *([f"After each symbol they saw the score of the model “{c.feedback}”."] if c.feedback else []),
        f"This gave {counted(c.sessions, 'session')} and {counted(c.symbols, 'played symbol')}{unsolved}.",
    ]


def _omissions(c: ConditionResult) -> list[str]:
    test = (
        f"under {flags.GAMBLING_BITS} bits a symbol"
        if game_named(c.game).has_capital
        else f"{flags.FIRST_GUESS_SHARE:.0%} or more right at the first guess"
    )
    span = f"{flags.FEWEST_SYMBOLS} or more symbols, in one session or in all of a subject's shorter ones"
    sign = f"a sign of having the text ({test} over {span})"
    sentences = []
    if c.left_out:
        sentences.append(f"We left out {counted(c.left_out, 'session')} that showed {sign}.")
    elif c.flagged:
        sentences.append(f"We flagged {counted(c.flagged, 'session')} that showed {sign}.")
    if reasons := Counter(omission.reason for omission in c.omissions if omission.kind == "excluded"):
        grounds = "; ".join(f"{reason}: {count:,}" for reason, count in reasons.most_common())
        sentences.append(f"We excluded {counted(c.excluded, 'session')} ({grounds}).")
    if repeats := sum(omission.symbols for omission in c.omissions if omission.kind == "repeated"):
        sentences.append(f"We left out {counted(repeats, 'symbol')} that the subject had played before.")
    return sentences


def _estimators(c: ConditionResult) -> list[str]:
    if not c.distinct_symbols:
        return []
    jackknifed = "distinct" if c.distinct_symbols <= PLACES_WITHOUT_BIAS else "played"
    sentences = [_FIRST_ESTIMATORS[game_named(c.game).bets].format(jackknifed=jackknifed)]
    if _has(c, "conditioned"):
        sentences.append(
            "Guesses were turned into bets by giving each a chance of being right, from a ridge logistic regression "
            f"on what was known before its outcome, fitted on other parts of the text (up to {FOLDS} folds)."
        )
    if _has(c, "committee") and c.subjects > 1:
        exponents = ", ".join(f"{exponent:g}".replace("inf", "∞") for exponent in EXPONENTS)
        sentences.append(
            f"A committee pooled the bets on each of {counted(c.distinct_symbols, 'distinct symbol')}, weighting "
            f"subjects by their earlier capital to the power λ, with its own capital split evenly over λ = {exponents}."
        )
    if _has(c, "assisted"):
        sentences.append(
            "In a separate, assisted estimate the model "
            + ("was one more member." if c.histogram is None else "also informed each guess's chance.")
        )
    return sentences


def _intervals(c: ConditionResult) -> list[str]:
    if c.estimates[c.headline].low is None:
        return []
    passages = len(c.traces.difficulty) if c.traces else c.passages
    text = "passages" if passages >= FEWEST_PASSAGES else "blocks of neighbouring positions"
    both = " and, except for a committee's or a model's, on subjects, with Cochran and Cox's quantile"
    both *= c.subjects > 1
    sentences = [f"Intervals are 95% t intervals with Bell–McCaffrey variances, clustered on {text}{both}."]
    if _has(c, "conditioned") and c.subjects > 1:
        sentences.append("The committee's also includes the error of the regression.")
    return sentences + c.notes


def _findings(c: ConditionResult) -> list[str]:
    headline = c.estimates[c.headline]
    if headline.bits is None:
        return [f"No estimate could be made. {headline.reason}"]
    source = "the subject's bets" if c.subjects == 1 and c.headline == "committee" else _HEADLINES[c.headline]
    sentences = [f"The upper bound on the entropy from {source} was {quoted(headline, ' bits per symbol')}."]
    if c.caution:
        sentences.append(c.caution)
    if (restated := c.with_flagged.get(c.headline)) and restated.bits is not None:
        sentences.append(f"With the flagged sessions it was {quoted(restated)}.")
    if c.headline != "upper" and _has(c, "upper"):
        sentences.append(f"The guess counts alone gave {quoted(c.estimates['upper'])}.")
    if c.subjects > 1 and _has(c, "average_subject"):
        sentences.append(f"The average subject gave {quoted(c.estimates['average_subject'])}.")
    for name, loss in c.models.items():
        if loss.bits is not None:
            sentences.append(
                f"The model “{name}” needed {quoted(loss)} on the same symbols. {loss.note}".strip()
            )
    if _has(c, "assisted"):
        sentences.append(
            f"The subjects and “{c.assisted_by}” together gave {quoted(c.estimates['assisted'])}."
        )
    return sentences


def _has(c: ConditionResult, name: str) -> bool:
    return name in c.estimates and c.estimates[name].bits is not None
