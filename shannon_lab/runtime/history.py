"""What a returning subject has met, so that it is not dealt to them again."""

from collections.abc import Sequence

import numpy as np

from shannon_lab.games.task import Task
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.studies.materials import Materials
from shannon_lab.text.repeats import Seen, SharedText


class History:
    def __init__(self, earlier: Sequence[SessionRecord], on_offer: Sequence[Materials]) -> None:
        met = [session.task.passage.text for session in earlier]
        offered = [passage.text for materials in on_offer for passage in materials.passages] if met else []
        self._seen = Seen(SharedText([*met, *offered]))
        for text in met:
            self._seen.add_text(text)

    def spoils(self, task: Task) -> bool:
        """Whether they have met most of what a task asks or, if it is no item of a sheet, much of its passage."""
        if task.variant is None and self._seen.twin_of(task.passage.text):
            return True
        asked = np.concatenate([np.arange(*span) for span in task.spans])
        return bool(self._seen.at(task.folded, asked).mean() > 0.5)
