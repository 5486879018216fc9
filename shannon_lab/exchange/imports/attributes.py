"""Attributes: the columns of a log that say something of a subject, such as their group."""

import re
from collections.abc import Container, Iterable

from shannon_lab.exchange.columns import OWN_PREFIX
from shannon_lab.exchange.imports.cells import is_given
from shannon_lab.text.tables import Row

# Matched against a column's name with `_` on both sides.
_IDENTIFYING_NAME = re.compile(
    r"""_ip(?:v[46])?_ | ip_?addr | address | remote_?addr | _host | user_?agent | fingerprint | cookie | token
    | latitude | longitude | _(?:lat|lon|long|lng|gps|geo\w*|city|town|street)_ | location | coordinate
    | _zip | post(?:al)?_?code | e_?mail | phone(?:_?number)?_ | birth_?(?:date|day) | _dob_ | date_of_birth
    | prolific | turk | _sona | _pid_ | survey_?code | completion_?code | recipient | external | recruit\w*id_
    | (?:worker|assignment|hit|participant|respondent|response|student|subject|user|session|study|submission)
      _?(?:id|code|number|name)_
    | ^_(?:id|(?:first|last|full|real|sur|given|family|nick)?_?name)_$""",
    re.VERBOSE,
)
_IDENTIFYING_VALUE = re.compile(
    r"""\b\d{1,3}(?:\.\d{1,3}){3}\b | (?:[0-9a-fA-F]{0,4}:){3,7}[0-9a-fA-F]{1,4} | ::1$   # an IP address
    | \w@\w                                                                               # an e-mail address
    | [0-9a-fA-F]{24} | [0-9a-fA-F]{8}-[0-9a-fA-F]{4}- | ^A(?=.*\d)[A-Z0-9]{11,20}$       # a recruiter's id
    | \d\.\d{3,}\s*[,;]\s*-?\d+\.\d{3}                                                    # a place on the map""",
    re.VERBOSE,
)
_MEASURE = re.compile(r"-?\d{1,4}(?:[.,]\d+)?")
_FEWEST_TO_TELL_AN_ID = 8
_LONGEST_VALUE = 200


class SubjectColumns:
    """Finds, row by row, the columns that are constant within each subject. An empty cell contradicts nothing."""

    def __init__(self, columns: Iterable[str], known: Container[str]) -> None:
        self._values: dict[str, dict[str, str]] = {
            column: {}
            for column in columns
            if column not in known
            and not re.fullmatch(r"|unnamed:.*", column)
            and not _IDENTIFYING_NAME.search(f"_{re.sub(r'[^a-z0-9]', '_', column)}_")
        }
        self._last: object = None

    def read(self, subject: str, row: Row) -> None:
        """Take in a row of the subject with this UUID."""
        if not self._values or (cells := (subject, *map(row.cells.get, self._values))) == self._last:
            return
        self._last = cells
        for column, values in list(self._values.items()):
            # `none` is a group like any other.
            if is_given(row, column) or row.text(column).lower() == "none":
                value = row.name(column)
                if values.setdefault(subject, value) != value:
                    del self._values[column]

    def attributes(self) -> dict[str, dict[str, str]]:
        """By subject and key. Columns that could identify people are left out."""
        found: dict[str, dict[str, str]] = {}
        for column, values in self._values.items():
            if not _identifies(list(values.values())):
                for subject, value in values.items():
                    found.setdefault(subject, {})[column.removeprefix(OWN_PREFIX)] = value
        return found


def _identifies(values: list[str]) -> bool:
    if any(len(value) > _LONGEST_VALUE or _IDENTIFYING_VALUE.search(value) for value in set(values)):
        return True
    # Values that nobody shares make no groups. Unless they are measures, they are likely to be names or ids.
    unshared = len(set(values)) == len(values) >= _FEWEST_TO_TELL_AN_ID
    return unshared and not all(map(_MEASURE.fullmatch, values))
