"""Files that do not belong with the others: those of another study, and second copies."""

import re
from collections import defaultdict
from itertools import combinations

import numpy as np

from reliability_core.errors import InputError, Remedy
from reliability_core.labels import name_key
from reliability_core.sheets.runs import Run

COPY_MARK = re.compile(r"(?:\s*\(\d+\)|[\s_-]+(?:copy|c[oó]pia|kopie|copie)(?: \d+)?)+$|^copy of ", re.IGNORECASE)
SHARE_OF_A_COPY, UNITS_COMPARED = 0.95, 2000


def require_files_belong(runs: list[Run], n_units: int) -> None:
    """``skip=False`` is the user's word that a file belongs."""
    by_file: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_file[run.reading.sheet.table.file].append(run)
    if len(by_file) > 1:
        _refuse_copies(by_file)
        _refuse_unrelated(by_file, n_units)


def _is_vouched_for(runs: list[Run]) -> bool:
    return any(run.reading.options.skip is False for run in runs)


def _refuse_copies(by_file: dict[str, list[Run]]) -> None:
    by_stem = defaultdict(list)
    for file, runs in by_file.items():
        reading = runs[0].reading
        if reading.layout == "sheets" and not reading.options.coder and not _is_vouched_for(runs):
            by_stem[name_key(COPY_MARK.sub("", reading.sheet.table.stem))].append(file)
    for files in by_stem.values():
        for pair in combinations(files[:20], 2):
            if not any(COPY_MARK.search(by_file[file][0].reading.sheet.table.stem) for file in pair):
                continue
            first, second = (_cells(by_file[file]) for file in pair)
            units = {unit for _, unit in first} & {unit for _, unit in second}
            keys = [key for key in first.keys() | second.keys() if key[1] in units]
            n_same = sum(first.get(key) == second.get(key) for key in keys)
            if keys and n_same >= SHARE_OF_A_COPY * len(keys):
                raise InputError(
                    f"“{pair[0]}” and “{pair[1]}” look like copies of one coder's file: {n_same:,} of {len(keys):,} "
                    "ratings are the same. Leave one out (the option skip), or rename them if they are two coders'.",
                    [
                        *(Remedy(f"Leave out “{file}”", {"skip": True}, file) for file in pair[::-1]),
                        Remedy("They are two coders", {"skip": False}, pair[1]),
                    ],
                )


def _cells(runs: list[Run]) -> dict[tuple[str, int], str]:
    found: dict[tuple[str, int], str] = {}
    for run in runs:
        rows = np.flatnonzero((run.unit < UNITS_COMPARED) & ~run.cells.missing_texts[run.cells.codes])
        found |= {(run.item, int(unit)): cell for unit, cell in zip(run.unit[rows], run.cells.cells(rows), strict=True)}
    return found


def _refuse_unrelated(by_file: dict[str, list[Run]], n_units: int) -> None:
    if not all(run.reading.id_col for runs in by_file.values() for run in runs):
        return
    files_with = np.zeros(n_units, np.int32)
    for runs in by_file.values():
        files_with[np.concatenate([run.unit for run in _one_per_row_set(runs)])] += 1  # once, though a unit repeats
    apart = [file for file, runs in by_file.items() if all((files_with[run.unit] < 2).all() for run in runs)]
    if not apart:
        return
    coders = {file: set(np.concatenate([np.unique(run.coder) for run in runs])) for file, runs in by_file.items()}
    strays = [
        file
        for file in apart
        if not any(coders[file] & coders[other] for other in by_file if other != file)
        and not _is_vouched_for(by_file[file])
    ]
    if len(apart) == len(by_file):
        # With nothing to compare in any file, the refusal that shows their ids says more.
        if all(len(each) < 2 for each in coders.values()) or any(map(_is_vouched_for, by_file.values())):
            return
        strays.sort(key=lambda file: len(coders[file]))
    if strays:
        raise InputError(
            f"“{strays[0]}” shares no ids and no coders with the other files, so it may not belong to this study. "
            "Leave it out (the option skip), or choose its id column (--id).",
            [
                *(Remedy(f"Leave out “{file}”", {"skip": True}, file) for file in strays[:3]),
                Remedy("It belongs to this study", {"skip": False}, strays[0]),
            ],
        )


def _one_per_row_set(runs: list[Run]) -> list[Run]:
    """The columns of a sheet share one array of units."""
    return list({id(run.unit): run for run in runs}.values())
