"""Simulated subjects playing through the real engine into the real log."""

from dataclasses import dataclass

import numpy as np

from shannon_lab.analysis.predictions import Predictor
from shannon_lab.games.pages import Page
from shannon_lab.lab.joining import Design, Entrant, about, join
from shannon_lab.lab.players import Player
from shannon_lab.lab.session import Session
from shannon_lab.lab.visit import Visit
from shannon_lab.models.loading import DEFAULT_MODEL
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database


@dataclass(frozen=True)
class SimulationSummary:
    subjects: int
    responses: int
    """Responses added. The same simulation run again adds none."""


def simulate(
    db: Database,
    design: Design,
    *,
    subjects: int,
    seed: int,
    model: str = DEFAULT_MODEL,
    track: Track = untracked,
) -> SimulationSummary:
    """Play `design` with subjects of differing skill. They are marked simulated and never pooled with people."""
    predictor = Predictor(model)
    for rules in about(design).rules:
        predictor.model_for(rules)
    responses = 0
    for number in track(range(subjects), "Simulating"):
        rng = np.random.default_rng([seed, number])
        name = f"sim-{model[-40:]}-{seed}-{number + 1}"
        visit = join(db, design, Entrant(name, simulated=True))
        before, player = visit.seq, Player.drawn(rng)
        while (step := visit.step) is not None:
            if isinstance(step, Session):
                play_session(visit, step, player, predictor, rng)
            else:
                turn_pages(visit)
        responses += visit.seq - before
    return SimulationSummary(subjects, responses)


def turn_pages(visit: Visit) -> None:
    """Answer every page up to the next game, as an attentive subject would."""
    from shannon_lab.lab.study_visit import StudyVisit

    assert isinstance(visit, StudyVisit)
    with visit.db.transaction():
        while isinstance(page := visit.step, Page):
            visit.answer(page.key, visit.way.attentive_answers(page))


def play_session(
    visit: Visit, session: Session, player: Player, predictor: Predictor, rng: np.random.Generator
) -> None:
    task, game = session.record.task, session.game
    beliefs = player.beliefs(
        np.concatenate([predictor.span_predictions(task, span) for span in task.spans]), rng
    )
    with visit.db.transaction():
        while visit.step is session:
            for move in player.moves(beliefs[len(game.played)], task.rules):
                if visit.respond(visit.seq, move).settled:
                    break
