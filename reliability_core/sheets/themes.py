"""The yes/no columns that a model's sheet and a human's share."""

from reliability_core.data.labels import name_key
from reliability_core.data.reading import Reading, Role
from reliability_core.sheets.first_sheet import first_sheets
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.sources import Source


def shared_themes(first: Source, second: Source) -> list[str]:
    sheets = [*first_sheets(first), *first_sheets(second)]
    if len(sheets) != 2:
        return []
    one, other = sheets
    shared = [name for name in one.columns if other.find(name) and name not in vocabulary.ID]
    return [name for name in shared if one.profiles[name].is_yes_no]


def name_different_themes(reading: Reading) -> bool:
    """The reader takes one column in each of two sheets for one item, which two themes are not."""
    rated = [table.named(Role.RATING) for table in reading.tables if table.rating_columns]
    headers = [{name_key(name) for name in names if name not in vocabulary.LABEL} for names in rated]
    return len(headers) == 2 and all(headers) and headers[0].isdisjoint(headers[1])
