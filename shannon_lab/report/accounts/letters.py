"""The accounts of the games on letters: guesses, and stakes."""

from shannon_lab.analysis.estimators.guesses import PLACES_WITHOUT_BIAS
from shannon_lab.analysis.guess_bets.regression import FOLDS
from shannon_lab.report.accounts.base import Account
from shannon_lab.report.wording import quoted
from shannon_lab.stats.committee import EXPONENTS
from shannon_lab.stats.intervals import FEWEST_PASSAGES
from shannon_lab.text.display import counted

COVER_AND_KING = (
    "Cover, T. M. and King, R. C. (1978). A convergent gambling estimate of the entropy of English. "
    "IEEE Transactions on Information Theory, 24(4), 413–421."
)
SHANNON = "Shannon, C. E. (1951). Prediction and entropy of printed English. Bell System Technical Journal, 30, 50–64."
_SOURCES = {
    "committee": "the committee",
    "conditioned": "the subjects' guesses read as bets",
    "upper": "the guess counts alone",
    "average_subject": "the average subject",
}


class _Letters(Account):
    references = (COVER_AND_KING, SHANNON)

    def method(self) -> list[str]:
        return [*self._own_losses(), *self._committee(), *self._assisted(), *self._intervals()]

    def results(self) -> list[str]:
        c = self.c
        alone = c.analysed.subjects == 1 and c.headline == "committee"
        source, bits = "the subject's bets" if alone else _SOURCES[c.headline], c.estimates[c.headline]
        sentences = [f"The upper bound on the entropy from {source} was {quoted(bits, ' bits per symbol')}."]
        if c.headline != self.typical and self.has(self.typical) and not (alone and c.histogram is None):
            sentences.append(
                f"The bound from {_SOURCES[self.typical]} was {quoted(c.estimates[self.typical])}."
            )
        return sentences

    def _own_losses(self) -> list[str]:
        return []

    def _committee(self) -> list[str]:
        c = self.c
        if not self.has("committee") or c.headline != "committee" or c.analysed.subjects == 1:
            return []
        exponents = ", ".join(f"{exponent:g}".replace("inf", "∞") for exponent in EXPONENTS)
        sentences = [
            f"A committee pooled the bets on each of {counted(c.distinct_symbols, 'distinct symbol')}, weighting "
            f"subjects by their earlier capital to the power λ, with its capital split evenly over λ = {exponents}."
        ]
        if c.guard and c.guard.voted:
            sentences.append(
                "Half of its capital followed a vote instead: it staked on the members' leading candidate, round "
                "by round, with a chance from a logistic regression on the votes, fitted on other parts of the text."
            )
        if c.guard and c.guard.without is not None:
            sentences.append(
                "To guard against dishonest members, we give the highest of the committees that leave out one "
                "member, or all those who were unusually good without being flagged."
            )
        return sentences

    def _assisted(self) -> list[str]:
        if not self.has("assisted"):
            return []
        part = "was one more member" if self.c.histogram is None else "also informed each guess's chance"
        part = "also informed the vote" if self.c.guard and self.c.guard.voted else part
        return [
            f"In a separate, assisted estimate the model {part}, and parts of the capital followed the committee "
            "alone and the model alone."
        ]

    def _intervals(self) -> list[str]:
        c = self.c
        if c.estimates[c.headline].low is None:
            return []
        text = "passages" if c.analysed.passages >= FEWEST_PASSAGES else "blocks of neighbouring positions"
        both = " and, except for a committee's or a model's, on subjects, with Cochran and Cox's quantile"
        both *= c.analysed.subjects > 1
        return [f"Intervals are 95% t intervals with Bell–McCaffrey variances, clustered on {text}{both}."]


class Stakes(_Letters):
    typical = "average_subject"
    brief = ("committee", "weighted_committee", "average_subject", "assisted")

    def _own_losses(self) -> list[str]:
        return ["A subject's estimate is the mean of −log₂ of the share of capital on the true symbol."]


class SingleGuess(_Letters):
    typical, loss = "upper", "upper bound"
    brief = ("committee", "upper", "lower", "assisted")

    def _own_losses(self) -> list[str]:
        as_bets = (
            "Guesses were turned into bets by giving each a chance of being right, from a ridge logistic regression "
            f"on what was known before its outcome, fitted on other parts of the text (up to {FOLDS} folds)."
        )
        return [self._bound(), *[as_bets] * self.has("conditioned")]

    def _bound(self) -> str:
        return "An upper bound was computed from the error rate by Fano's inequality."

    def _intervals(self) -> list[str]:
        sentences = super()._intervals()
        fitted = (
            bool(sentences) and self.c.headline == "committee" and not (self.c.guard and self.c.guard.voted)
        )
        return sentences + ["The committee's also includes the error of the regression."] * fitted


class RankedGuesses(SingleGuess):
    def _bound(self) -> str:
        jackknifed = "distinct" if self.c.distinct_symbols <= PLACES_WITHOUT_BIAS else "played"
        return (
            "Shannon's upper bound was computed from the guess counts, charging for unsolved symbols and "
            f"correcting small-sample bias by a jackknife over {jackknifed} symbols."
        )
