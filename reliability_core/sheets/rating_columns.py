"""Of the columns that might hold ratings, the ones that do, once the layout is known."""

from collections import Counter, defaultdict

from reliability_core.labels import name_key
from reliability_core.sheets import vocabulary
from reliability_core.sheets.axes import sample_of
from reliability_core.sheets.profile import count_combinations, kin_groups
from reliability_core.sheets.roles import Reading

UNITS_TO_CALL_CONSTANT = 30


def keep_coder_columns(reading: Reading) -> None:
    """In a wide sheet, the coders are the largest group of columns on one scale."""
    sheet, options = reading.sheet, reading.options
    if options.columns is not None:
        return
    asked = {name_key(name) for name in options.named_coders}
    names = [name for name in reading.columns if name_key(name) in asked or name not in vocabulary.CONTEXT]
    filled = {name: sheet.profiles[name] for name in names if sheet.profiles[name].n_filled}
    groups = kin_groups(filled, options.split)
    groups.sort(key=lambda group: -sum(1 + (name in vocabulary.CODER_NAME) for name in group))
    if len(filled) <= 2 or len(groups[0]) == 1 or len(sheet.rows) < 8:
        reading.columns = list(filled)
        return
    kept = set(groups[0])
    reading.columns = [
        name for name in filled if name in kept or name_key(name) in asked or name in vocabulary.CODER_NAME
    ]


def keep_item_columns(readings: list[Reading]) -> None:
    """Where columns are items: leave out those that name the unit, or that are the same for every coder."""
    open_ = [r for r in readings if r.options.columns is None and not r.options.label_col and len(r.columns) > 1]
    sheets_with = Counter(name_key(name) for reading in readings for name in reading.columns)
    copied = _copied_across_sheets(
        [reading for reading in open_ if reading.layout == "sheets" and not reading.item_col]
    )
    for reading in open_:
        labelled = [name for name in reading.columns if name in vocabulary.LABEL_COLUMN]
        if reading.item_col or reading.layout == "applied":
            reading.columns = labelled[:1] or reading.columns[:1]
            continue
        asked = {name_key(name) for name in reading.options.items or ()}
        kept = []
        for name in reading.columns:
            if name_key(name) in asked or name in labelled:
                kept.append(name)
            elif name_key(name) in copied or _is_constant_within_units(reading, name):
                # Perfect agreement on a theme is believable; on several labels it more likely describes the unit.
                is_theme = reading.sheet.profiles[name].is_yes_no
                is_text = reading.sheet.profiles[name].is_varied and not is_theme
                kept += [name] if is_theme else []
                outcome = "Leave it out if it was not coded" if is_theme else "It is read as context, not as an item"
                reading.sheet.note(f"“{name}” never differs between coders. {outcome}.", check=not is_text)
            elif not _names_the_unit(reading, name):
                kept.append(name)
        others_shared = any(sheets_with[name_key(name)] > 1 for name in kept if name not in labelled)
        if len(labelled) == 1 and len(readings) > 1 and not others_shared and reading.layout == "sheets":
            kept = labelled
        reading.columns = kept or reading.columns


def _names_the_unit(reading: Reading, name: str) -> bool:
    profile = reading.sheet.profiles[name]
    is_title = 10 * profile.n_distinct > 9 * profile.n_filled and profile.n_distinct > 7
    return is_title and not profile.is_numeric and not reading.options.split


def _is_constant_within_units(reading: Reading, name: str) -> bool:
    sheet = reading.sheet
    if not reading.coder_col or not reading.id_col or not sheet.profiles[name].n_filled:
        return False
    ids = [sheet.columns[key] for key in reading.id_col]
    n_units = count_combinations(ids)
    is_telling = len(sheet.rows) - n_units >= UNITS_TO_CALL_CONSTANT
    return is_telling and count_combinations([*ids, sheet.columns[name]]) == n_units


def _copied_across_sheets(readings: list[Reading]) -> set[str]:
    """Columns, other than yes/no ones, that hold the same cell for a unit in every coder's sheet."""
    cells: dict[str, dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
    for reading in readings[:12]:
        for name in reading.columns:
            profile = reading.sheet.profiles[name]
            if profile.n_filled and not profile.is_yes_no:
                for unit, cell in zip(*sample_of(reading, name), strict=True):
                    cells[name_key(name)][unit].append(cell)
    return {
        name
        for name, by_unit in cells.items()
        if sum(len(own) > 1 for own in by_unit.values()) >= UNITS_TO_CALL_CONSTANT
        and all(len(set(own) - {""}) <= 1 for own in by_unit.values())
    }
