"""Codebooks, and the reference sheets that Intercoder writes."""

from reliability_core.data.reading import ColumnReading, Role, TableReading
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.pool import PooledSheet
from reliability_core.sheets.sheet import Sheet

MOST_CODEBOOK_COLUMNS = 6


def is_codebook(sheet: Sheet) -> bool:
    if sheet.table.title in vocabulary.CODEBOOK:
        return True
    reading = codebook_reading(sheet)
    is_keyed = any(name in vocabulary.ID or name in vocabulary.CODER_COLUMN for name in sheet.columns)
    labels = [name for name in reading.named(Role.LABEL) if name in vocabulary.LABEL]
    is_list = bool(reading.named(Role.ITEM)) or any(sheet.profiles[name].is_unique for name in labels)
    return (
        bool(reading.named(Role.DEFINITION) or reading.named(Role.PARENT))
        and is_list
        and not is_keyed
        and len(sheet.columns) <= MOST_CODEBOOK_COLUMNS
    )


def codebook_reading(sheet: Sheet) -> TableReading:
    def first(names: vocabulary.Names) -> str | None:
        return next((name for name in sheet.columns if name in names and name not in roles), None)

    roles: dict[str | None, Role] = {}
    roles[first(vocabulary.LABEL)] = Role.LABEL
    roles[first(vocabulary.ITEM_COLUMN)] = Role.ITEM
    if roles.keys() == {None}:
        roles[next(iter(sheet.columns), None)] = Role.LABEL
    roles |= {
        first(vocabulary.DEFINITION): Role.DEFINITION,
        sheet.find("level"): Role.LEVEL,
        sheet.find("order"): Role.ORDER,
        next((name for name in sheet.columns if name in vocabulary.PARENT), None): Role.PARENT,
    }
    columns = tuple(ColumnReading(name, roles.get(name, Role.CONTEXT)) for name in sheet.columns)
    return TableReading(sheet.name, "codebook", rows=sheet.layout, layout="codebook", columns=columns)


def reference_reading(member: PooledSheet) -> TableReading | None:
    sheet = member.sheet
    is_soft = "human_prop" in sheet.columns
    label = "human_target" if is_soft else "human_label"
    if not {"id", "item", label, "n_coders"} <= sheet.columns.keys():
        return None
    known = {
        "id": ColumnReading("id", Role.ID),
        "item": ColumnReading("item", Role.ITEM),
        label: ColumnReading(label, Role.RATING, coder=member.owner, is_reference=True),
        "human_prop": ColumnReading("human_prop", Role.PROBABILITY, of=label),
    }
    columns = tuple(known.get(name, ColumnReading(name)) for name in sheet.columns)
    return TableReading(
        sheet.name, rows=sheet.layout, layout="sheets", columns=columns, expansion="shares" if is_soft else None
    )
