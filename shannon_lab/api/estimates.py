"""Planning a study, and simulated studies on sources of known entropy."""

from shannon_lab.simulation.known_source import KnownSource
from shannon_lab.simulation.plans import Plan, StudySize, plan_study
from shannon_lab.simulation.trials import Trial, TrialResult, run_trial

__all__ = ["KnownSource", "Plan", "StudySize", "Trial", "TrialResult", "plan_study", "run_trial"]
