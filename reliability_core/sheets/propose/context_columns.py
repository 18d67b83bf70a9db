"""Context that the coders were given is the same for all of them. What they wrote themselves is not."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from reliability_core.data.labels import name_key
from reliability_core.data.reading import Role
from reliability_core.sheets.apply.rows import KeptRows
from reliability_core.sheets.apply.runs import Gathered
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.agreement import SAMPLED_ROWS, levelled
from reliability_core.sheets.propose.doubts import Doubt
from reliability_core.sheets.propose.pool import PooledSheet

FEWEST_COMPARED = 5  # second ratings: on fewer, coders are alike by luck
SLIPS = 0.03  # the share of cells in which a copied column may have been changed by accident
OWN_WORDS = 0.75  # of the units: a column that differs on more holds times or notes


class ContextColumns:
    """Those of the tables in which a row is one coder's."""

    def __init__(self, gathered: Gathered, members: Mapping[str, PooledSheet]) -> None:
        self._gathered, self._members = gathered, members
        self._differs: dict[str, float] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[KeptRows, str]]]:
        found = defaultdict(list)
        for kept in self._gathered.kept:
            own = kept.reading
            if own.layout in ("long", "sheets") and not own.named(Role.ITEM) and own.name in self._gathered.unit_of_row:
                for header in own.named(Role.CONTEXT):
                    found[name_key(header)].append((kept, header))
        return found

    def differs(self, name: str) -> float:
        """The share of second entries for a unit that differ from its first."""
        if name not in self._differs:
            units, texts = [], []
            for kept, header in self._by_name.get(name_key(name), ()):
                unit = self._gathered.unit_of_row[kept.reading.name]
                rows = np.flatnonzero(unit % (1 + len(self._gathered.units) // SAMPLED_ROWS) == 0)
                units += unit[rows].tolist()
                texts += levelled(kept.sheet.columns[header].cells(rows)).tolist()
            entries = pd.DataFrame({"unit": units, "text": texts}).query("text != ''")
            n_second, n_alike = entries.duplicated("unit").sum(), entries.duplicated().sum()
            self._differs[name] = 1 - n_alike / n_second if n_second >= FEWEST_COMPARED else 0
        return self._differs[name]

    def doubts(self) -> dict[Doubt, list[str]]:
        """Columns with too many values to look like labels, on which coders both agree and differ."""
        found = {}
        for (kept, name), *others in self._by_name.values():
            member, profile = self._members[kept.reading.name], kept.sheet.profiles[name]
            is_free = name in member.alone.open_columns and name not in member.roles and kept.sheet.headers[name]
            is_named_otherwise = vocabulary.describes_work(name) or name in vocabulary.ID or name == kept.reading.text
            has_many_values = profile.is_varied and not (profile.is_prose or profile.is_date or profile.is_counter)
            if is_free and has_many_values and not is_named_otherwise and SLIPS < self.differs(name) < OWN_WORDS:
                doubt = Doubt(name, "has many values, on which the coders sometimes differ", ("rating", "context"))
                found[doubt] = [name, *(header for _, header in others)]
        return found
