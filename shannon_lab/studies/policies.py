"""The parts of a study that are not play: who gets in, who is left out, and who is paid what."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import Field, model_validator

from shannon_lab.studies.fields import Count, Positive, Section, Text, Texts, Whole

Money = Annotated[float, Field(strict=True, ge=0, le=10_000)]
Code = Annotated[str, Field(max_length=100)]


class Recruitment(Section):
    """Who is let in. It does not bear on what the data mean, so an edit here makes no new version."""

    open: bool = True
    max_subjects: Count | None = None
    first_list: Count = 1
    """Where this database starts dealing lists. Laptops that start at different ones stay balanced together."""
    idle_minutes: Annotated[Positive, Field(ge=2)] = 30
    """An unfinished visit gives its slot back after this long without a response."""


class Online(Section):
    recruiter: Literal["prolific", "sona", "other"] | None = None
    id_parameter: Annotated[str, Field(pattern=r"^\w{1,40}$")] | None = None
    """The entry link's parameter that holds the recruiter's id. `PROLIFIC_PID` for Prolific, else `id`."""
    require_id: bool = False
    """On by default with a recruiter: whoever comes without an id would take a slot, get the code, and go unpaid."""
    completion_code: Code = ""
    redirect: Text = ""
    """Where a subject goes at the end. `{id}` and `{code}` are filled in."""
    declined_code: Code = ""
    declined_redirect: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _require_id_with_a_recruiter(cls, given: object) -> object:
        return {"require_id": True} | given if isinstance(given, dict) and given.get("recruiter") else given

    @property
    def link_parameter(self) -> str | None:
        return self.id_parameter or (
            self.recruiter and ("PROLIFIC_PID" if self.recruiter == "prolific" else "id")
        )

    def leaving(self, ending: str, external_id: str | None) -> tuple[str | None, str | None]:
        """The code and the address for a subject who has `finished`, or has `declined`."""
        code, address = {
            "finished": (self.completion_code, self.redirect),
            "declined": (self.declined_code, self.declined_redirect),
        }.get(ending, ("", ""))
        if "{id}" in address and not external_id:
            address = ""
        for name, value in (("{code}", code), ("{id}", external_id or "")):
            address = address.replace(name, quote(value, safe=""))
        return code or None, address or None


class Exclusions(Section):
    """Rules that flag a session. They are fixed with the study, before its data are seen."""

    knew_text: bool = True
    """The subject said that they knew the passage."""
    unfinished: bool = False
    """The subject did not finish the study."""
    failed_keyboard: bool = False
    """The subject could not type the alphabet."""
    min_symbols: Count | None = None
    min_median_rt_ms: Positive | None = None
    max_focus_losses: Whole | None = None
    max_passed_share: Annotated[float, Field(strict=True, ge=0, le=1)] | None = None
    """The share of symbols given up on."""
    max_failed_checks: Whole | None = None
    """Of a sheet's attention checks. Unset, a subject who fails more than half is flagged."""
    answers: dict[str, Texts] = Field(default_factory=dict)
    """For a question's key, the answers that exclude the subject."""


class Bonus(Section):
    """Pay that is linear in log capital, so that honest stakes earn most. Amounts are in major units."""

    per_bit: Annotated[Money, Field(gt=0)]
    """Paid for each doubling of the capital."""
    cap: Annotated[Money, Field(gt=0)]
    base: Money = 0
    """Paid at the starting capital."""
    currency: Annotated[str, Field(max_length=10)] = "GBP"

    def amount(self, capital_bits: float) -> Decimal:
        """The bonus for log2 of the capital, summed over a subject's sessions without practice."""
        earned = min(self.cap, max(0.0, self.base + self.per_bit * capital_bits))
        return Decimal(str(earned)).quantize(Decimal("0.01"), ROUND_HALF_UP)
