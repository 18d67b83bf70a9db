"""Sessions, weeks or rounds. With them, a unit of ``Ratings`` is one subject on one occasion."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import require_choice
from reliability_core.data.labels import name_key, natural_key

MAX_OCCASIONS = 200
ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d.*)?")
BEFORE_AND_AFTER = ("pre", "test", "post", "retest")


@dataclass(frozen=True, eq=False)
class Occasions:
    names: tuple[str, ...]  # in the order of time
    of_unit: Array
    subjects: pd.Index
    subject_of_unit: Array
    column: str  # of the context, which shows them
    undated_coders: tuple[str, ...] = ()  # their one rating of a subject stands on each of its occasions

    @property
    def recur(self) -> bool:
        """Whether some subject has more than one."""
        return len(self.subjects) < len(self.of_unit)

    def code_of(self, name: object) -> int:
        keys = list(map(name_key, self.names))
        if name_key(str(name)) not in keys:
            require_choice("occasion", name, self.names)
        return keys.index(name_key(str(name)))


def in_order_of_time(names: Iterable[str]) -> list[str]:
    """By their numbers where that is safe. Otherwise they stay as they came: 3/10 may be before 12/1, or after."""
    names = list(names)
    if set(map(name_key, names)) <= set(BEFORE_AND_AFTER):
        return sorted(names, key=lambda name: BEFORE_AND_AFTER.index(name_key(name)))
    are_numbered = all(len(re.findall(r"\d+", name)) == 1 for name in names)
    is_one_series = are_numbered and len({re.sub(r"[\d\W_]", "", name_key(name)) for name in names}) == 1
    if is_one_series:
        return sorted(names, key=lambda name: natural_key(re.sub(r"\D", "", name)))
    return sorted(names) if all(map(ISO_DATE.fullmatch, names)) else names
