"""Models beside people, as tables for a person to read."""

from collections.abc import Collection, Mapping
from pathlib import PurePath

from rich.text import Text

from shannon_lab.analysis.model_comparison import Disagreement, ModelComparison
from shannon_lab.cli.output import print_table, say
from shannon_lab.report.estimate_text import bits, interval
from shannon_lab.text.display import marked, visible

_PLACES_SHOWN = 3


def print_comparisons(comparisons: Mapping[str, ModelComparison], *, people: str, reverse: bool) -> None:
    """`people` names the estimate that the models were paired with."""
    scored = {name: found for name, found in comparisons.items() if found.loss.bits is not None}
    short = _short_names(scored)
    if scored:
        say()
        headers = ("Model", "Bits", "95% interval", "People − model", "95% interval", "As a guesser")
        print_table(
            headers, [_summary(short[name], found) for name, found in scored.items()], right=range(1, 6)
        )
        say()
        say(f"People − model: {people} less the model, symbol by symbol. Below 0, people did better.", "dim")
        say("As a guesser: Shannon's lower and upper bounds, had the model played the guessing game.", "dim")
    for name, found in comparisons.items():
        for remark in filter(
            None, dict.fromkeys((*found.caveats, found.difference.reason, found.guessing_lower.reason))
        ):
            say(
                remark if remark.startswith(f"{name} ") else f"{name}: {remark}",
                "dim" if name in scored else "",
            )
    for name, found in scored.items():
        places = [*found.people_better[:_PLACES_SHOWN], *found.model_better[:_PLACES_SHOWN][::-1]]
        if places:
            say()
            headers = (
                f"Where people and {short[name]} differ most",
                "Passage",
                "At",
                "People",
                "Model",
                "Better",
            )
            print_table(headers, [_place(place, reverse) for place in places], right=(2, 3, 4))


def _short_names(names: Collection[str]) -> dict[str, str]:
    """Without their folders or publishers, unless two would then be alike."""
    short = {name: PurePath(name).name or name for name in names}
    return short if len(set(short.values())) == len(names) else {name: name for name in names}


def _summary(name: str, found: ModelComparison) -> list[str]:
    difference = found.difference
    return [
        name,
        bits(found.loss),
        interval(found.loss),
        bits(difference, "+.3f"),
        interval(difference, "+.2f"),
        " to ".join(bits(bound, ".2f") for bound in (found.guessing_lower, found.guessing_upper)),
    ]


def _place(place: Disagreement, reverse: bool) -> list[str | Text]:
    parts = [Text(visible(place.context)), Text(visible(f"[{marked(place.symbol)}]"), "bold")]
    return [
        Text.assemble(*parts[:: -1 if reverse else 1]),
        place.passage,
        f"{place.position:,}",
        f"{place.people_bits:.1f}",
        f"{place.model_bits:.1f}",
        "people" if place.people_bits < place.model_bits else "model",
    ]
