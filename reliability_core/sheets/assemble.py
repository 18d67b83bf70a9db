"""Put the runs of all sheets together as ``Ratings``."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from reliability_core.arrays import Array, is_used
from reliability_core.errors import MAX_CODERS, MAX_RATINGS, InputError, Remedy, require_within
from reliability_core.labels import find_label, name_key, near_misses, yes_or_no
from reliability_core.ratings import Item, LogEntry, Ratings
from reliability_core.scale import build_scale
from reliability_core.sheets import vocabulary
from reliability_core.sheets.codebook import Codebook, Entry
from reliability_core.sheets.ids import match_units
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.probabilities import read_probabilities
from reliability_core.sheets.roles import Reading
from reliability_core.sheets.runs import Roster, Run, runs_of
from reliability_core.sheets.several import spread_labels
from reliability_core.sheets.spelling import spell_labels, where_written
from reliability_core.sheets.strays import require_files_belong
from reliability_core.sheets.ticks import fill_in_ticks
from reliability_core.wording import counted, quoted, rows_phrase

MOST_CODERS_CHECKED = 100


def assemble(readings: list[Reading], codebook: Codebook, options: ReadOptions) -> Ratings:
    units, unit_codes = match_units(readings)
    coders, item_names = Roster(dict(options.rename)), Roster()
    by_item: dict[str, list[Run]] = defaultdict(list)
    for reading, unit in zip(readings, unit_codes, strict=True):
        for run in runs_of(reading, unit, coders, item_names):
            by_item[run.item].append(run)
    origin = quoted([reading.sheet.name for reading in readings], 3)
    require_within(origin, len(coders.names), MAX_CODERS, "coders")
    n_ratings = sum(run.cells.counts[~run.cells.missing_texts].sum() for runs in by_item.values() for run in runs)
    require_within(origin, n_ratings, MAX_RATINGS, "ratings")
    require_files_belong([run for runs in by_item.values() for run in runs], len(units))

    roles = _roles(coders.names, readings, options)
    models = {code for code, name in enumerate(coders.names) if name in roles["models"]}
    by_item = spread_labels(by_item, options)
    if options.items is not None:  # the other items need not even be readable
        wanted = set(map(name_key, options.items))
        if wanted <= set(map(name_key, by_item)):
            by_item = {name: runs for name, runs in by_item.items() if name_key(name) in wanted}
    fill_in_ticks(by_item, coders.names, models)
    _note_missing_cells([run for runs in by_item.values() for run in runs])
    respelled = {**coders.respelled, **item_names.respelled}
    log = [LogEntry("", f"Took “{name}” to be “{known}”.") for name, known in respelled.items()]
    log += _doubtful_coders(coders.names, by_item)
    items = {}
    for name, runs in by_item.items():
        item = _build_item(name, runs, codebook.entry_for(name, list(by_item)), options, models, log)
        if len(item.label) or item.probabilities:
            items[name] = item
        else:
            log.append(LogEntry(name, "Left out: it has no ratings."))
    if not items:
        raise InputError(f"{origin}: every cell for ratings is empty. Fill in the sheet, or check its layout.")
    context, text_column = _context(readings, unit_codes, len(units))
    is_targeted = (
        vocabulary.DRAW_COLUMN in context and (context[vocabulary.DRAW_COLUMN] == vocabulary.TARGETED_DRAW).any()
    )
    return Ratings(
        units,
        tuple(coders.names),
        items,
        context,
        tuple(log),
        tuple(dict.fromkeys(reading.sheet.table.file for reading in readings)),
        anonymous=any(reading.layout == "counts" for reading in readings),
        selected_for_errors=bool(is_targeted),
        text_column=text_column,
        relabelled={"merge": options.merge, "missing": options.missing},
        **roles,
    )


def _roles(coders: list[str], readings: list[Reading], options: ReadOptions) -> dict[str, tuple[str, ...]]:
    def picked(stated: object, guessed: list[str]) -> tuple[str, ...]:
        keys = set(map(name_key, stated if isinstance(stated, tuple) else guessed))
        return tuple(coder for coder in coders if name_key(coder) in keys)

    sheets = [options.rename.get(r.coder, r.coder) for r in readings if r.is_reference_sheet and r.coder]
    references = picked(options.references, sheets + [name for name in coders if name in vocabulary.REFERENCE_NAME])
    models = picked(
        options.models, [name for name in coders if name in vocabulary.MODEL_NAME and name not in references]
    )
    derived = picked(None, [name for name in coders if name in vocabulary.DERIVED and name not in sheets])
    return {
        "models": models,
        "references": tuple(name for name in references if name not in models),
        "derived": derived,
    }


def _doubtful_coders(coders: list[str], by_item: dict[str, list[Run]]) -> list[LogEntry]:
    """A slip in a column of coders' names makes a new coder with few ratings."""
    named = [run.coder for run in next(iter(by_item.values()), []) if run.reading.coder_col]
    if not named or len(coders) > MOST_CODERS_CHECKED:
        return []
    slips = near_misses(coders, np.bincount(np.concatenate(named), minlength=len(coders)).tolist())
    return [
        LogEntry("", f"The coder “{slip}” may be a slip for “{name}”. If so, rename it.", True) for slip, name in slips
    ]


def _note_missing_cells(runs: list[Run]) -> None:
    counts: dict[tuple[Reading, str], int] = defaultdict(int)
    first: dict[tuple[Reading, str], str] = {}
    for run in runs:
        if run.reading.layout == "counts":
            continue
        for code in np.flatnonzero(run.cells.missing_texts & (run.cells.counts > 0)):
            key = run.reading, run.cells.texts[code].as_py()
            counts[key] += run.cells.counts[code]
            if key not in first:
                first[key] = f"column “{run.header}”, {rows_phrase(run.rows[run.cells.codes == code])}"
    for (reading, text), count in counts.items():
        what = counted(count, f"“{text}” cell" if text else "empty cell")
        reading.sheet.note(f"Read {what} as not coded (first in {first[reading, text]}).")


def _build_item(
    name: str, runs: list[Run], entry: Entry, options: ReadOptions, models: set[int], log: list[LogEntry]
) -> Item:
    level = options.level_of(name)
    level = entry.level if entry.level and level == "nominal" and name not in options.levels else level
    if level in ("interval", "ratio") and all(run.cells.values for run in runs) and not options.labels_of(name):
        log.append(LogEntry(name, "Read the numbers behind the value labels, as they are not evenly spaced."))
        runs = [replace(run, cells=run.cells.as_values()) for run in runs]
    rated = [run for run in runs if not run.is_soft_reference]
    spelling = spell_labels(name, rated or runs, options, models, log)
    carried = next((run.cells.declared for run in runs if run.cells.declared), ())
    declared = options.labels_of(name) or list(entry.labels) or carried
    if declared is not carried and not isinstance(options.labels, dict) and yes_or_no(spelling.labels):
        # One list of labels for all items does not hold for the yes/no items among them.
        declared = declared if any(find_label(list(map(str, declared)), x) is not None for x in spelling.labels) else ()
    scale, codes = build_scale(name, spelling.labels, level, declared)
    log += [
        LogEntry(name, f"“{stray}” ({where_written(runs, stray)}) is not among the listed labels.", True)
        for stray in (scale.labels[scale.n_declared :][:20] if scale.n_declared else ())
    ]
    defined = {find_label(scale.labels, label): text for label, text in entry.labels.items() if text}
    scale = replace(scale, definitions={scale.labels[code]: text for code, text in defined.items() if code is not None})

    recode = np.append(codes, np.int32(-1))
    labels = {run: recode[own][run.cells.codes] for run, own in zip(rated, spelling.label_of_text, strict=False)}
    given = [labels.get(run, np.full(len(run.unit), -1, np.int32)) for run in runs]
    kept = [np.flatnonzero(label >= 0) if label.min(initial=0) < 0 else slice(None) for label in given]
    unit = np.concatenate([run.unit[at] for run, at in zip(runs, kept, strict=True)])
    coder = np.concatenate([run.coder[at] for run, at in zip(runs, kept, strict=True)])
    label = np.concatenate([label[at] for label, at in zip(given, kept, strict=True)])
    item = Item(name, scale, unit, coder, label, read_probabilities(runs, given, scale), entry.definition)
    return _without_repeats(item, runs, kept, options, log)


def _without_repeats(item: Item, runs: list[Run], kept: list, options: ReadOptions, log: list[LogEntry]) -> Item:
    """One coder may turn up twice for a unit: in two sheets, or under two spellings."""
    constant = [int(run.coder[0]) for run in runs if len(run.coder) and not run.coder.strides[0]]
    if len(set(constant)) == len(runs) and not any(run.reading.item_col for run in runs) or not len(item.unit):
        return item
    n_coders, n_units = int(item.coder.max()) + 1, int(item.unit.max()) + 1
    keys = item.unit.astype(np.int64) * n_coders + item.coder
    if n_units * n_coders <= 16 * len(keys) and np.count_nonzero(is_used(keys, n_units * n_coders)) == len(keys):
        return item
    repeated = pd.Series(keys).duplicated(options.duplicates or "first").to_numpy()
    if not repeated.any():
        return item
    differs = repeated & ~pd.Series(keys * len(item.scale) + item.label).duplicated().to_numpy()
    if differs.any() and not options.duplicates:
        starts = np.cumsum([0, *(len(run.unit[at]) for run, at in zip(runs, kept, strict=True))])
        places = []
        for index in np.flatnonzero(keys == keys[np.argmax(differs)])[:2]:
            which = int(np.searchsorted(starts, index, "right")) - 1
            places.append(runs[which].place(np.arange(len(runs[which].unit))[kept[which]][index - starts[which]]))
        raise InputError(
            f"One coder gives a unit two labels for “{item.name}”: in {places[0]}, and in {places[1]}. Remove one "
            "sheet, name its coder or item differently, or keep one label of each (--duplicates first or last).",
            [Remedy(f"Keep the {end} of each", {"duplicates": end}) for end in ("first", "last")],
        )
    log.append(LogEntry(item.name, f"Left out {counted(repeated.sum(), 'rating')} that a coder gave twice."))
    return item.where(~repeated)


def _context(readings: list[Reading], unit_codes: list[Array], n_units: int) -> tuple[pd.DataFrame, str | None]:
    """Each unit's first value in every context column, and the column that holds the coded text."""
    context: dict[str, pd.Series] = {}
    names, text_likeness = Roster(), {}
    text_of_item: dict[str | None, str] = {}
    for reading, unit in zip(readings, unit_codes, strict=True):
        sheet = reading.sheet
        for header in [*reading.context, *(reading.id_col if len(reading.id_col) > 1 else [])]:
            column, profile = sheet.columns[header], sheet.profiles[header]
            if not profile.n_filled or reading.is_reference_sheet or (header in sheet.unnamed and profile.is_counter):
                continue
            rows = np.flatnonzero(~column.missing_texts[column.codes])[::-1]
            codes = np.full(n_units, -1, np.int32)
            codes[unit[rows]] = column.codes[rows]
            values = pd.Series(pd.array(column.texts.take(pa.array(codes, mask=codes < 0)), dtype="str"))
            name = names.names[names.code(header)]
            context[name] = context[name].fillna(values) if name in context else values
            is_passage = profile.is_prose and header not in vocabulary.CONTEXT and header not in reading.id_col
            if header in vocabulary.TEXT or is_passage:
                text_likeness[name] = (header in vocabulary.TEXT) + profile.is_prose
                text_of_item.setdefault(reading.item, name)
    if None not in text_of_item and len(set(text_of_item.values())) > 1 and "text" not in context:
        # Each item has its own passage, as the questions of a survey do, so a unit's text is all of them.
        parts = [(f"{item}: " + context[name] + "\n\n").fillna("") for item, name in text_of_item.items()]
        context["text"] = sum(parts[1:], parts[0]).str.strip().replace("", None)
        return pd.DataFrame(context), "text"
    return pd.DataFrame(context), max(text_likeness, key=text_likeness.__getitem__, default=None)
