"""One item's runs as an ``Item``: its scale, its ratings and its probabilities."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, is_used
from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import find_label, item_phrase, yes_or_no
from reliability_core.data.ratings import Item, LogEntry, Probabilities
from reliability_core.data.reading import Reading
from reliability_core.data.scale import Scale, build_scale, level_for_order
from reliability_core.sheets.apply.codebook import Entry
from reliability_core.sheets.apply.runs import Run
from reliability_core.sheets.apply.spelling import spell_labels, where_written

MOST_STRAYS_LOGGED = 20
DENSE = 16  # cells of units by coders for each rating: up to this, marking them is quicker than sorting


def build_item(
    name: str, runs: list[Run], entry: Entry, reading: Reading, coders: list[str], log: list[LogEntry]
) -> tuple[Item, Counter[str]]:
    """The item, and for each table the number of ratings that a coder had given before."""
    rated = [run for run in runs if run.table.expansion != "shares"]
    models = {code for code, coder in enumerate(coders) if coder in reading.models} if reading.models else set()
    spelling = spell_labels(name, rated or runs, models, log)
    scale, codes = _scale(name, spelling.labels, runs, entry, reading)
    for stray in scale.labels[scale.n_declared :][:MOST_STRAYS_LOGGED] if scale.n_declared else ():
        message = f"“{stray}” ({where_written(runs, stray)}) is not among the listed labels."
        log.append(LogEntry(name, message, check=True))
    recode = np.append(codes, np.int32(-1))
    labels = [recode[own][run.cells.codes] for run, own in zip(rated, spelling.label_of_text, strict=False)]
    none = np.zeros(0, np.int32)
    unit = np.concatenate([none, *(run.unit for run in rated)])
    coder = np.concatenate([none, *(run.coder for run in rated)])
    probabilities = _probabilities(name, runs, scale, reading, coders)
    item = Item(name, scale, unit, coder, np.concatenate([none, *labels]), probabilities, entry.definition)
    is_repeat = _repeats(item, rated)
    n_repeated: Counter[str] = Counter()
    if is_repeat.any():
        n_repeated.update(_cell_at(rated, index)[0].table.name for index in np.flatnonzero(is_repeat).tolist())
    return item.where((item.label >= 0) & ~is_repeat), n_repeated


def _scale(name: str, labels: list[str], runs: list[Run], entry: Entry, reading: Reading) -> tuple[Scale, Array]:
    rules, own = reading.rules(name), reading.own_rules(name)
    listed = rules.labels or tuple(entry.labels)
    # One list of labels for all items does not hold for the yes/no items among them.
    if listed and not own.labels and yes_or_no(labels) and all(find_label(listed, label) is None for label in labels):
        listed = ()
    carried = next((run.cells.declared for run in runs if run.cells.declared), ())
    stated: str | None = own.level or rules.level
    if not own.level and stated in (None, "nominal"):
        stated = entry.level or stated
    order = listed if rules.labels else ()
    scale, codes = build_scale(name, labels, stated or level_for_order(order), listed or carried)
    defined = {find_label(scale.labels, label): text for label, text in entry.labels.items() if text}
    definitions = {scale.labels[code]: text for code, text in defined.items() if code is not None}
    return replace(scale, definitions=definitions, is_level_stated=bool(stated or order)), codes


def _probabilities(
    item: str, runs: list[Run], scale: Scale, reading: Reading, coders: list[str]
) -> dict[int, Probabilities]:
    found = {}
    for stated in reading.probabilities:
        if stated.item != item or stated.coder not in coders:
            continue
        coder, units, values = coders.index(stated.coder), [], []
        for run in runs:
            if run.probabilities.keys() >= set(stated.columns):
                own = np.column_stack([run.probabilities[header] for header in stated.columns])
                is_given = (run.coder == coder) & ~np.isnan(own).all(1)
                units.append(run.unit[is_given])
                values.append(own[is_given])
        if units:
            distinct, first = np.unique(np.concatenate(units), return_index=True)
            codes = [find_label(scale.labels, label) for label in stated.labels]
            labels = [
                label if code is None else scale.labels[code] for label, code in zip(stated.labels, codes, strict=True)
            ]
            found[coder] = Probabilities(distinct, tuple(labels), np.concatenate(values)[first])
    return found


def _cell_at(runs: list[Run], index: int) -> tuple[Run, int]:
    for run in runs:
        if index < len(run.unit):
            break
        index -= len(run.unit)
    return run, index


def _each_is_another_coder(runs: list[Run]) -> bool:
    coders = {run.coders[0] for run in runs if run.has_one_coder and run.coders}
    return len(coders) == len(runs) and all(run.has_distinct_units for run in runs)


def _all_differ(keys: Array, n_possible: int) -> bool:
    if n_possible <= DENSE * len(keys):
        return bool(np.count_nonzero(is_used(keys, n_possible)) == len(keys))
    return bool(np.diff(np.sort(keys)).all())


def _repeats(item: Item, runs: list[Run]) -> Array:
    """One coder may turn up twice for a unit: in two sheets or columns, or under two spellings."""
    is_repeat = np.zeros(len(item.label), bool)
    if not len(is_repeat) or _each_is_another_coder(runs):
        return is_repeat
    n_coders, n_units = int(item.coder.max()) + 1, int(item.unit.max()) + 1
    keys = item.unit.astype(np.int64) * n_coders + item.coder
    if _all_differ(keys, n_units * n_coders):
        return is_repeat
    rated = np.flatnonzero(item.label >= 0)
    keep = next((run.table.duplicates for run in runs if run.table.duplicates), None)
    is_repeat[rated] = pd.Series(keys[rated]).duplicated(keep or "first")
    is_same = pd.Series(keys[rated] * len(item.scale) + item.label[rated]).duplicated().to_numpy()
    differing = rated[is_repeat[rated] & ~is_same]
    if len(differing) and not keep:
        cells = [_cell_at(runs, index) for index in rated[keys[rated] == keys[differing[0]]][:2]]
        first, second = (f"“{run.table.name}”, row {run.rows[at]}, column “{run.header}”" for run, at in cells)
        raise Question(
            f"One coder gives a unit two labels for {item_phrase(item.name)}: in {first}, and in {second}. "
            "Which one counts?",
            [Choice(f"Keep the {end} of each", {"duplicates": end}) for end in ("first", "last")],
            cells[1][0].table.name,
            [cells[1][0].header],
        )
    return is_repeat
