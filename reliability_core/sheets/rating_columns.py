"""Where columns are items: of those that might hold ratings, the ones that do."""

from collections import Counter, defaultdict
from itertools import pairwise

from reliability_core.labels import MISSING, name_key
from reliability_core.sheets import vocabulary
from reliability_core.sheets.axes import sample_of
from reliability_core.sheets.derived import derived_columns
from reliability_core.sheets.evidence import FEWEST_ROWS, Sample, agreement
from reliability_core.sheets.profile import count_combinations
from reliability_core.sheets.roles import Reading

UNITS_TO_CALL_CONSTANT, SHEETS_COMPARED = 30, 12


def keep_item_columns(readings: list[Reading]) -> None:
    """Where columns are items: leave out those that name the unit, or that are the same for every coder."""
    open_ = [r for r in readings if r.options.columns is None and not r.options.label_col]
    coded = _admit_coded_context(
        [r for r in open_ if not (r.item_col or r.is_reference_sheet or r.layout == "applied")]
    )
    open_ = [reading for reading in open_ if len(reading.columns) > 1]
    signatures = _signatures([reading for reading in open_ if reading.layout == "sheets"])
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
        derived = derived_columns({name: reading.sheet.columns[name] for name in reading.columns}, (), of_coders=False)
        constant = [
            name for name in reading.columns if name_key(name) in copied or _is_constant_within_units(reading, name)
        ]
        kept = []
        for name in reading.columns:
            if name_key(name) in asked or name in labelled:
                kept.append(name)
            elif name in derived:
                reading.sheet.note(
                    f"“{name}” gives the {derived[name]} of the columns before it, so it is no item.", check=True
                )
            elif name_key(name) in signatures or _describes_the_coder(reading, name):
                reading.sheet.note(f"“{name}” only tells the coders apart, so it is no item.")
            elif name in constant:
                is_theme = _is_like_the_items(reading, name, [own for own in reading.columns if own not in constant])
                is_text = reading.sheet.profiles[name].is_varied and not is_theme
                kept += [name] if is_theme else []
                outcome = "Leave it out if it was not coded" if is_theme else "It is read as context, not as an item"
                reading.sheet.note(f"“{name}” never differs between coders. {outcome}.", check=not is_text)
            elif name_key(name) in coded or not _names_the_unit(reading, name) or _is_coded(open_, name):
                kept.append(name)
        others_shared = any(sheets_with[name_key(name)] > 1 for name in kept if name not in labelled)
        if len(labelled) == 1 and len(readings) > 1 and not others_shared and reading.layout == "sheets":
            kept = labelled
        reading.columns = kept or reading.columns


def _is_like_the_items(reading: Reading, name: str, items: list[str]) -> bool:
    """Perfect agreement is believable on a theme, on the other items' labels, and in their midst."""
    profiles, place = reading.sheet.profiles, reading.columns.index
    if profiles[name].is_yes_no or profiles[name].is_varied:
        return profiles[name].is_yes_no
    own, others = set(profiles[name].labels()), (set(profiles[item].labels()) for item in items)
    is_amid = bool(items) and place(items[0]) < place(name) < place(items[-1])
    return is_amid or any(len(own & labels) >= 0.75 * len(own | labels) for labels in others)


def _admit_coded_context(readings: list[Reading]) -> set[str]:
    """A column named like context, such as "length" or "source", is an item where it behaves like one."""
    verdicts: dict[str, bool] = {}
    for reading in readings:
        for name in reading.context:
            profile = reading.sheet.profiles[name]
            if name not in vocabulary.CONTEXT or name in vocabulary.BOOKKEEPING or name_key(name) in verdicts:
                continue
            if 2 * profile.n_filled > len(profile.column) and not profile.is_varied and not profile.is_date:
                verdicts[name_key(name)] = _is_coded(readings, name)
    coded = {name for name, verdict in verdicts.items() if verdict}
    for reading in readings if coded else ():
        added = [name for name in reading.context if name_key(name) in coded]
        reading.columns = [name for name in reading.sheet.columns if name in reading.columns or name in added]
    return coded


def _is_coded(readings: list[Reading], name: str) -> bool:
    """Coders agree beyond chance on what they code, but not always, as they do on what was copied for them."""
    by_unit: dict[object, list[str]] = defaultdict(list)
    for reading in readings[:SHEETS_COMPARED]:
        if (own := reading.sheet.find(name)) and reading.id_col and not reading.sheet.profiles[own].is_prose:
            for unit, cell in zip(*sample_of(reading, own), strict=True):
                by_unit[unit] += [] if cell in MISSING else [cell]
    pairs = [pair for cells in by_unit.values() for pair in pairwise(cells)]
    if not pairs:
        return False
    first, second = map(Sample.of_cells, zip(*pairs, strict=True))
    n_differing = (first.labels != second.labels).sum()
    return n_differing > max(1, 0.02 * len(pairs)) and agreement(first, second).is_beyond_chance


def _signatures(readings: list[Reading]) -> set[str]:
    """Columns that hold one word throughout each coder's sheet, and another in the next, as initials do."""
    words = defaultdict(list)
    for reading in readings:
        for name in reading.columns:
            profile = reading.sheet.profiles[name]
            is_word = profile.n_distinct == 1 and not profile.is_numeric and not profile.is_yes_no
            words[name_key(name)].append(profile.texts[0] if is_word and profile.n_filled >= FEWEST_ROWS else None)
    return {name for name, own in words.items() if all(own) and 1 < len(own) == len(set(own))}


def _describes_the_coder(reading: Reading, name: str) -> bool:
    """In a long sheet: one value for each coder throughout, and not the same for all."""
    sheet, profile = reading.sheet, reading.sheet.profiles[name]
    if not reading.coder_col or profile.is_yes_no:
        return False
    n_coders = sheet.profiles[reading.coder_col].n_distinct
    if not 1 < profile.n_distinct <= n_coders or len(sheet.rows) < 2 * FEWEST_ROWS * n_coders:
        return False
    return count_combinations([sheet.columns[reading.coder_col], sheet.columns[name]]) == n_coders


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
    for reading in readings[:SHEETS_COMPARED]:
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
