"""The experimenter's tasks: watching, exclusions, bonuses, withdrawal, backup and merge."""

from shannon_lab.admin.backup import backup
from shannon_lab.admin.exclusions import exclude, lift_exclusion, list_exclusions
from shannon_lab.admin.merge import merge
from shannon_lab.admin.monitor.watcher import Watcher
from shannon_lab.admin.payments import Batch, past_batches, pay
from shannon_lab.admin.withdrawal import withdraw
from shannon_lab.store.merge import MergeConflictError, MergeSummary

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
