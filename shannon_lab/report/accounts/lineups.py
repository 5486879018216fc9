"""The account of bets against a house: what was won, the bound that follows, and whether it is more than luck."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from shannon_lab.analysis.findings import HouseFindings
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.games.lineups import UNNAMED_HOUSE
from shannon_lab.models.registry import DEFAULT_MODEL
from shannon_lab.report import wording
from shannon_lab.report.accounts.base import Account, Section
from shannon_lab.report.accounts.letters import COVER_AND_KING
from shannon_lab.report.table import Paragraph
from shannon_lab.stats.evidence import CONVINCING_CAPITAL, TEAMS
from shannon_lab.stats.recalibration import FOLDS
from shannon_lab.text.display import counted

_NEURAL = "A neural house, such as hf:openai-community/gpt2, gives a much tighter bound."
_LARGEST_CAPITAL_BITS = 20
_SMALLEST_P = 0.0001


class AgainstTheHouse(Account):
    typical = "assisted"
    loss = "bound"
    brief = ("committee", "assisted", "gain", "raw_gain", "committee_gain")
    with_model = ("committee",)
    labels: ClassVar[Mapping[str, tuple[str, str]]] = {
        "assisted": ("Assisted", "The house's loss less the gain"),
        "committee": ("Committee", "The house's loss less their gain"),
    }
    references = (
        COVER_AND_KING,
        "van den Oord, A., Li, Y. and Vinyals, O. (2018). Representation learning with contrastive predictive "
        "coding. arXiv:1807.03748.",
        "Ville, J. (1939). Étude critique de la notion de collectif. Gauthier-Villars.",
    )

    def __init__(self, c: ConditionResult) -> None:
        super().__init__(c)
        if c.headline == "gain":  # The house's loss is unknown.
            self.typical, self.loss = "gain", "shortfall from the ceiling"

    def finding(self) -> str:
        if self.c.headline == "gain":
            return "Without the house's loss there is a gain, but no bound on the entropy."
        return super().finding()

    def added(self, model: str) -> str:
        c, added = self.c, self.c.added[model]
        who = f"{'A typical' if c.analysed.subjects > 1 else 'The one'} {'simulated ' * c.simulated}subject"
        bits = wording.quoted(added, " bits a word")
        if model == c.assisted_by:
            return f"{who} gains {bits} from the house{_named(model)}."
        return f"“{model}” alone, less that subject and the house together: {bits}."

    def added_to(self, model: str) -> str:
        bits = wording.quoted(self.c.added[model])
        return "" if model == self.c.assisted_by else f"Its loss less the assisted figure was {bits}, paired."

    def screening(self) -> str:
        return "right far too often where the other subjects were wrong, or nearly throughout against a strong house"

    def method(self) -> list[str]:
        c, house = self.c, self.c.house
        assert house is not None
        asked = "word" if house.phrase == 1 else f"phrase of {house.phrase} words"
        sentences = [
            f"Each true {asked} stood among {counted(house.choices - 1, 'decoy')} drawn from a model, the "
            f"house{_named(house.name)}. A candidate paid the number of choices over the times that it came up. "
            f"Questions with one candidate ({house.without_choice:,} of {house.questions:,}) counted, and paid 1.",
            "The gain is the mean log₂ payoff a word, each distinct word counting once, after the stakes were "
            f"recalibrated by a ridge logistic regression fitted on other text (up to {FOLDS} folds). The house's "
            "loss less any such gain bounds the entropy (van den Oord et al., 2018).",
        ]
        if c.headline == "committee":
            sentences.append(
                "A committee pooled those who saw the same candidates, by a conditional logit fitted in the same "
                "way. To guard against one dishonest member, we give the worst of the committees that leave one out."
            )
        if c.estimates[c.headline].low is not None:
            sentences.append(
                "Intervals are 95% t intervals with Bell–McCaffrey variances, clustered on text and, for a typical "
                "subject's figures, on subjects."
            )
        teams = wording.listed(list(map(str, TEAMS)), "or")
        sentences.append(
            f"For a test that holds whenever the study is stopped (Ville, 1939), the first {teams} subjects to "
            "answer each question shared one capital, part of it staked more cautiously than they did."
        )
        return sentences

    def results(self) -> list[str]:
        c, estimates = self.c, self.c.estimates
        assert c.house is not None
        gain = f"A typical subject's gain was {wording.quoted(estimates['gain'], ' bits per word')}"
        staked = f", and {wording.quoted(estimates['raw_gain'])} as staked" if self.has("raw_gain") else ""
        sentences = [f"{gain}{staked}.", _test(c, c.house), *_ceiling(c.house)]
        if c.headline != "gain":
            source = "the committee" if c.headline == "committee" else "a typical subject"
            bound = wording.quoted(estimates[c.headline], " bits per word")
            sentences.insert(0, f"The upper bound on the entropy from {source} and the house was {bound}.")
        if c.headline == "committee":
            sentences.insert(1, f"That from a typical subject was {wording.quoted(estimates['assisted'])}.")
        return sentences

    def sections(self) -> Iterator[Section]:
        if (house := self.c.house) is None:
            return
        right = (
            f"; {house.right / house.bets:.0%} of the {counted(house.bets, 'bet')} backed the truth"
            if house.bets
            else ""
        )
        played = f"{house.choices} choices of {counted(house.phrase, 'word')}{right}."
        advice = list(_ceiling(house))
        if house.near_ceiling:
            advice.append("More choices (--choices) raise the ceiling.")
        if house.name == DEFAULT_MODEL:
            advice.append(f"“{house.name}” is a weak house. {_NEURAL}")
        elif house.near_ceiling and not house.name.startswith("hf:"):
            advice.append(_NEURAL)
        blocks = [
            Paragraph(f"{played} {_test(self.c, house)}"),
            *[Paragraph(" ".join(advice))] * bool(advice),
        ]
        yield Section("Against the house", blocks, brief=True)


def _named(house: str) -> str:
    return f", “{house}”" * (house != UNNAMED_HOUSE)


def _test(c: ConditionResult, house: HouseFindings) -> str:
    who, bits = f"The {'simulated ' * c.simulated}subjects", house.capital_bits
    capital = (
        f"2^{bits:,.0f}" if abs(bits) > _LARGEST_CAPITAL_BITS else f"{2**bits:,.{0 if bits > 7 else 2}f}"
    )
    verdict = "beat the house" if house.beaten else "are not shown to beat the house"
    p = f"p < {_SMALLEST_P:.4f}" if house.p_value < _SMALLEST_P else f"p = {house.p_value:.2g}"
    return (
        f"{who} {verdict}: their capital in the test went from 1 to {capital}, and {CONVINCING_CAPITAL} rules out "
        f"luck at 5% whenever the study is stopped ({p})."
    )


def _ceiling(house: HouseFindings) -> Iterator[str]:
    if house.near_ceiling:
        yield (
            f"The gain is near its ceiling of {house.ceiling:.2f} bits a word (log₂ {house.choices} a question), so "
            "it understates what the subjects know, and the bound is loose."
        )
