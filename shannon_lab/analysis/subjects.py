"""Each subject's own estimates, worked out for all subjects at once."""

from collections.abc import Mapping, Sequence

import numpy as np

from shannon_lab.analysis.findings import Calibration
from shannon_lab.analysis.guess_bounds import bounds_by_group, classic_bounds_by_group
from shannon_lab.analysis.results import SubjectResult
from shannon_lab.analysis.screening import Screening
from shannon_lab.games.game import Bets
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, grouped_means, label_of_each, text_clusters


def subject_results(
    screening: Screening,
    model_bits: Mapping[str, Floats | str],
    calibrations: Sequence[Calibration | None] = (),
) -> list[SubjectResult]:
    """`model_bits` has each model's loss on each of the condition's symbols, or the reason why it has none."""
    condition, first_time = screening.condition, ~screening.repeated
    rules, symbols = condition.rules, condition.symbols.compress(first_time)
    subject, count = symbols["subject"].astype(np.intp), len(condition.subjects)
    text = text_clusters(symbols["passage"], symbols["position"], subject)
    if rules.game.has_capital:
        own = [{"gambler": mean} for mean in grouped_means(losses_of(symbols["probability"]), text, subject)]
    else:
        own = bounds_by_group(symbols, rules, subject, text)
    if rules.game.bets is Bets.RANKED_GUESSES:
        own = [a | b for a, b in zip(own, classic_bounds_by_group(symbols, rules, subject), strict=True)]
    models = {
        name: [Estimate.missing(bits)] * count
        if isinstance(bits, str)
        else grouped_means(bits[first_time], text, subject)
        for name, bits in model_bits.items()
    }
    played = np.bincount(condition.symbols["subject"]).tolist()
    flags = np.bincount(
        label_of_each(condition.symbols["session"], condition.symbols["subject"]), screening.flagged
    )
    return [
        SubjectResult(
            who.name,
            played[n],
            int(flags[n]),
            own[n],
            {name: means[n] for name, means in models.items()},
            calibrations[n] if calibrations else None,
        )
        for n, who in enumerate(condition.subjects)
    ]
