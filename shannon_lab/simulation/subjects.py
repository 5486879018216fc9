"""Simulated subjects playing through the real engine into the real log."""

from dataclasses import dataclass

import numpy as np

from shannon_lab.models.registry import DEFAULT_MODEL, GivenModel, users_model
from shannon_lab.progress import Track, untracked
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.enrolment import tasks_ahead
from shannon_lab.runtime.entry import Entrant, join
from shannon_lab.runtime.house import draw_decoys
from shannon_lab.runtime.session import Session
from shannon_lab.runtime.visit import Visit
from shannon_lab.simulation.knowledge import Knowledge, known_answer
from shannon_lab.simulation.players import Player
from shannon_lab.store.database import Database
from shannon_lab.store.paths import takes_path
from shannon_lab.studies.answers import AGREE, CONSENT
from shannon_lab.text.items import CHECK


@dataclass(frozen=True)
class SimulationSummary:
    subjects: int
    responses: int
    """Responses added. The same simulation run again adds none."""


@takes_path(Database)
def simulate(
    db: Database,
    design: StudyDesign,
    *,
    subjects: int,
    seed: int,
    model: GivenModel = DEFAULT_MODEL,
    track: Track = untracked,
) -> SimulationSummary:
    """Play `design` with subjects of differing skill. They are marked simulated and never pooled with people.

    Parameters
    ----------
    design
        From `free_play` or `load_study`.
    subjects, seed
        How many play, and what fixes their skills and moves.
    model
        Each subject is a noisy copy of it.

    Returns
    -------
    SimulationSummary
        What was written.

    Examples
    --------
    >>> design = lab.free_play("new.db", game="once", passage="bees", symbols=10)
    >>> lab.simulate("new.db", design, subjects=2, seed=1, model="words").responses
    20
    """
    resolved = users_model(model)
    knowledge = Knowledge(resolved, design.conditions, seed)
    draw_decoys(db, tasks_ahead(db, design), track, simulation_seed=seed)
    responses = 0
    for number in track(range(subjects), "Simulating"):
        rng = np.random.default_rng([seed, number])
        name = f"sim-{resolved.name[-40:]}-{seed}-{number + 1}"
        visit = join(db, design, Entrant(name, simulated=True))
        if not visit.stored:
            visit.answer(CONSENT, {"button": AGREE})
        before = visit.seq
        _go_through(visit, Player.drawn(rng), knowledge, rng)
        responses += visit.seq - before
    return SimulationSummary(subjects, responses)


def _go_through(visit: Visit, player: Player, knowledge: Knowledge, rng: np.random.Generator) -> None:
    # The model runs before the transaction begins, so that it holds up nobody who is playing.
    hunches = {
        session: knowledge.hunches(session.state.tasks, player, rng)
        for session in visit.sessions
        if not session.state.done
    }
    with visit.db.transaction():
        visit.catch_up()
        while (step := visit.step) is not None:
            if isinstance(step, Session):
                state = step.state
                is_check = state.task.role == CHECK
                hunch = known_answer(state) if is_check else hunches[step][len(state.played)]
                for move in state.task.rules.game.simulated_moves(*hunch):
                    if visit.respond(visit.seq, move).settled:
                        break
            else:
                visit.answer(step.key, visit.procedure.attentive_answers(step))
