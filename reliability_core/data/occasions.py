"""Sessions, weeks or rounds. With them, a unit of ``Ratings`` is one subject on one occasion."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import require_choice
from reliability_core.data.labels import name_key, natural_key

MAX_OCCASIONS = 200
SERIES = (
    ("baseline", "pre", "before", "test", "first", "second", "third", "post", "after", "retest", "follow-up"),
    ("first read", "second read", "third read"),
)
DATE_FORMS = (
    *("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m", "%b %Y", "%B %Y", "%d %b %Y", "%d %B %Y"),
    *(form.replace("/", mark) for form in ("%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y") for mark in "/.-"),
)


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


def in_order_of_time(given: Iterable[str]) -> list[str] | None:
    """None where their names do not settle it: 3/10 may be before 12/1, or after."""
    names = list(given)
    keys = {name: name_key(name) for name in names}
    for series in SERIES:
        if set(keys.values()) <= set(series):
            return sorted(names, key=lambda name: series.index(keys[name]))
    are_numbered = all(len(re.findall(r"\d+", name)) == 1 for name in names)
    if are_numbered and len({re.sub(r"[\d\W_]|(?<=\d)(?:st|nd|rd|th)", "", key) for key in keys.values()}) == 1:
        return sorted(names, key=lambda name: natural_key(re.sub(r"\D", "", name)))
    dates = (pd.to_datetime(names, format=form, errors="coerce") for form in DATE_FORMS)
    orders = {tuple(own.argsort()) for own in dates if own.notna().all()}
    return [names[place] for place in orders.pop()] if len(orders) == 1 else None
