"""Simulated studies on sources of known entropy, and planning a real one."""

from shannon_lab.lab.known_source import KnownSource
from shannon_lab.lab.trials import Trial, TrialResult, run_trial

__all__ = ["KnownSource", "Trial", "TrialResult", "run_trial"]
