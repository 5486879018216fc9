"""The result of a condition on lineups: the subjects beside the house, and beside any other model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shannon_lab.analysis.condition_analysis import result_of
from shannon_lab.analysis.conditions import clusters_of, first_of_each
from shannon_lab.analysis.estimators.base import Summary
from shannon_lab.analysis.estimators.lineups import NO_HOUSE_BITS, AgainstTheHouse
from shannon_lab.analysis.findings import CapitalCurve, HouseFindings, PassageDifficulty, Traces
from shannon_lab.analysis.lineups.bets import NO_BET, LineupBets
from shannon_lab.analysis.lineups.means import mean_a_word, means_by_subject
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.analysis.screening import Screening
from shannon_lab.analysis.traces import difficulty_of, grouped, people_bits
from shannon_lab.errors import FaultyModelError, LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.evidence import CONVINCING_CAPITAL, evidence_bits
from shannon_lab.stats.intervals import Floats, Labels, numbered, unclipped
from shannon_lab.text.folding import fold_text
from shannon_lab.text.units import SPACE

_NEAR_CEILING = 0.4


def lineup_result(
    screening: Screening, predictors: Sequence[Predictor], track: Track = untracked, *, quick: bool = False
) -> ConditionResult:
    """The house's losses are in the log, so a model is run only if the analyst asked for it."""
    result = result_of(screening, (), track, quick=quick)
    estimators, plays = screening.estimators, screening.plays
    assert isinstance(estimators, AgainstTheHouse)
    if plays is None:
        return result
    bets, known, summary = estimators.bets, estimators.knows_house, estimators.summary(plays)
    house, rows, words = str(plays.condition.rules.house), plays.rows, bets.words[plays.rows]
    scored: dict[str, tuple[Floats, str] | Estimate] = {
        house: (bets.house_bits, "") if known else NO_HOUSE_BITS
    }
    scored |= {p.name: _model_bits(p, plays, bets, track) for p in predictors if p.asked and p.name != house}
    models, added, subjects = {}, {}, {}
    for name, found in scored.items():
        if isinstance(found, Estimate):
            models[name] = added[name] = found
            subjects[name] = [found] * len(plays.condition.subjects)
            continue
        bits, caveats = found
        models[name] = mean_a_word(plays, bits[rows], words, by_subject=False).noting(caveats)
        gap = unclipped(mean_a_word(plays, bits[rows] - plays.losses * words, words))
        added[name] = gap.noting(caveats) if known else NO_HOUSE_BITS
        symbols = plays.condition.symbols
        subjects[name] = means_by_subject(
            bits, bets.words, clusters_of(symbols, symbols["subject"]), symbols["subject"]
        )
    number = {subject.uuid: n for n, subject in enumerate(plays.condition.subjects)}
    return replace(
        result,
        models=models,
        added=added | {house: summary.estimates["gain"]},
        assisted_by=house,
        by_subject=[
            replace(own, models={name: each[number[own.uuid]] for name, each in subjects.items()})
            for own in result.by_subject
        ],
        house=house_findings(plays, estimators, summary),
        per_distinct_symbol={},
        whole_text=None,
        by_context=None,  # Within one condition it would mostly show the house.
        distinct_symbols=round(_words_at_places(plays, bets).sum()),
        traces=result.traces and _traces(plays, bets, summary, known),
    )


def house_findings(plays: Plays, estimators: AgainstTheHouse, summary: Summary) -> HouseFindings:
    bets = estimators.bets
    rows, rules = plays.rows, plays.condition.rules
    ceiling = float(plays.at_each_place(bets.ceiling_bits[rows]).sum() / _words_at_places(plays, bets).sum())
    placed, order = bets.backed[rows] != NO_BET, _in_order_of_time(plays)
    # The guard holds here too: the smaller of the two capitals is quoted, which keeps the test valid.
    others = order[~plays.of_member(estimators.committee(plays).guard.absent)[order]]
    capital_bits = min(
        evidence_bits(plays.place[own], plays.symbols["payoff"][own]) for own in (order, others)
    )
    most = max(summary.estimates[name].bits or 0 for name in ("gain", "committee_gain"))
    return HouseFindings(
        name=str(rules.house),
        choices=rules.choices,
        phrase=rules.stride,
        questions=len(rows),
        without_choice=int((~bets.has_choice[rows]).sum()),
        bets=int(placed.sum()),
        right=int(bets.right[rows].sum()),
        ceiling=ceiling,
        near_ceiling=most >= _NEAR_CEILING * ceiling,
        capital_bits=capital_bits,
        p_value=2.0 ** -max(capital_bits, 0),
        beaten=bool(capital_bits >= np.log2(CONVINCING_CAPITAL)),
    )


def _words_at_places(plays: Plays, bets: LineupBets) -> Floats:
    return plays.at_each_place(bets.words[plays.rows].astype(np.float64))


def _in_order_of_time(plays: Plays) -> Labels:
    """The plays as they were made, but for phrases that overlap an earlier one: no word is bet on twice."""
    condition = plays.condition
    order = np.argsort(condition.responses["at_ms"][plays.symbols["last_response"]], kind="stable")
    if condition.rules.stride == 1:
        return order
    kept, covered = np.zeros(len(plays.places), np.bool_), set[tuple[int, int]]()
    for play in order[np.sort(first_of_each(plays.place[order]))].tolist():
        passage, start = (int(plays.symbols[name][play]) for name in ("passage", "position"))
        words = {(passage, start + step) for step in range(condition.rules.stride)}
        if covered.isdisjoint(words):
            kept[plays.place[play]] = True
            covered |= words
    return order[kept[plays.place[order]]]


def _model_bits(
    predictor: Predictor, plays: Plays, bets: LineupBets, track: Track
) -> tuple[Floats, str] | Estimate:
    """Another model's loss on each question, after the text that was on show, with its caveats."""
    from shannon_lab.models.word_predictor import WordPredictor

    condition, lineup = plays.condition, numbered(bets.lineup)
    alphabet, contexts, truths = condition.rules.alphabet, [], []
    for row in first_of_each(lineup).tolist():
        task = condition.sessions[condition.symbols["session"][row]].task
        asked = bets.lineups[bets.lineup[row]]
        span = next(span for span in task.spans if span.start <= asked.position < span.stop)
        contexts.append(task.shown(task.seen(span, asked.position)))
        truths.append(asked.texts[asked.truth])
    if any(fold_text(truth, alphabet).strip(SPACE) != truth for truth in truths):
        return Estimate.missing(
            "The log's targets are not all folded words, so no other model can score them."
        )
    try:
        model = WordPredictor(predictor.resolved, alphabet)
        bits = model.bits(contexts, [[tuple(truth.split(SPACE))] for truth in truths], track)
        caveats = model.caveats(SPACE.join(text.text for text in condition.texts))
    except FaultyModelError:
        raise
    except LabError as error:
        return Estimate.missing(str(error))
    return np.concatenate(bits)[lineup], " ".join(caveats)


def _traces(plays: Plays, bets: LineupBets, summary: Summary, known: bool) -> Traces:
    """Each subject's capital is the one that they saw, as staked."""
    names, won = plays.condition.subjects, -losses_of(plays.symbols["payoff"])
    subjects = [
        CapitalCurve(names[plays.symbols["subject"][own[0]]].name, plays.place[own], np.cumsum(won[own]))
        for own in grouped(plays.symbols["subject"], plays.place)
    ]
    if not known:
        return Traces(subjects, [], [])
    house = bets.house_bits / bets.words
    ahead = plays.at_each_place(house[plays.rows]) - summary.committees["committee"]
    capital = np.cumsum(ahead * _words_at_places(plays, bets))
    passages = difficulty_of(plays, people_bits(plays, summary), house)
    if plays.condition.rules.stride > 1:
        words = bets.words[plays.rows][first_of_each(plays.place)]
        by_passage = grouped(plays.places["passage"], plays.places["position"])
        passages = [_word_by_word(p, words[own]) for p, own in zip(passages, by_passage, strict=True)]
    return Traces(subjects, [CapitalCurve("committee", np.arange(len(capital)), capital)], passages, house)


def _word_by_word(passage: PassageDifficulty, words: Labels) -> PassageDifficulty:
    """Each word of a phrase has the phrase's bits a word."""
    assert passage.model_bits is not None
    phrase = np.repeat(np.arange(len(words)), words)
    spread = passage.positions[phrase] + np.arange(len(phrase)) - (np.cumsum(words) - words)[phrase]
    # An item's target is one unit, however many words it has.
    own = np.array([SPACE not in passage.folded.units[position] for position in passage.positions.tolist()])
    positions, first = np.unique(np.where(own[phrase], spread, passage.positions[phrase]), return_index=True)
    of = phrase[first]
    return replace(
        passage,
        positions=positions,
        bits=passage.bits[of],
        subjects=passage.subjects[of],
        model_bits=passage.model_bits[of],
    )
