"""The experimenter's tasks: watching, exclusions, bonuses, withdrawal, backup and merge."""

from shannon_lab.lab.excluding import exclude, lift_exclusion, list_exclusions
from shannon_lab.lab.keeping import backup, merge
from shannon_lab.lab.paying import Batch, past_batches, pay
from shannon_lab.lab.watching.watcher import Watcher
from shannon_lab.lab.withdrawing import withdraw
from shannon_lab.store.merging import MergeConflictError, MergeSummary

__all__ = [
    "Batch",
    "MergeConflictError",
    "MergeSummary",
    "Watcher",
    "backup",
    "exclude",
    "lift_exclusion",
    "list_exclusions",
    "merge",
    "past_batches",
    "pay",
    "withdraw",
]
