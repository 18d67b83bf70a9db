"""Put the gathered runs together as ``Ratings``."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from reliability_core.data.code_sets import with_parents_implied
from reliability_core.data.errors import InputError
from reliability_core.data.labels import NO_ITEM_NAME, UNNAMED_ITEM, is_unnamed, name_key, near_misses
from reliability_core.data.occasions import Occasions
from reliability_core.data.ratings import Item, LogEntry, Ratings
from reliability_core.data.reading import DRAW_COLUMN, TARGETED_DRAW, Reading, Role
from reliability_core.data.wording import counted, quoted
from reliability_core.sheets.apply.account import ledger_of, table_log
from reliability_core.sheets.apply.cells import relabelled, spread, with_implied_no
from reliability_core.sheets.apply.codebook import Codebook
from reliability_core.sheets.apply.items import build_item
from reliability_core.sheets.apply.one_of import as_labels
from reliability_core.sheets.apply.runs import Gathered, NameIndex, Run

MOST_CODERS_CHECKED = 100


def assemble(gathered: Gathered, reading: Reading) -> Ratings:
    log = [entry for kept in gathered.kept for entry in table_log(kept)] + gathered.log
    codebook = Codebook()
    for kept in gathered.kept:
        if kept.reading.use == "codebook":
            codebook.add(kept.sheet, kept.reading)
    code_sets: dict[str, dict[str, str]] = {}
    by_item = _labelled_runs(gathered, reading, log, code_sets)
    items: dict[str, Item] = {}
    n_repeated: Counter[str] = Counter()
    for name, runs in by_item.items():
        item, own = build_item(name, runs, codebook.entry_for(name, list(by_item)), reading, gathered.coders, log)
        n_repeated += own
        if len(item.label) or item.probabilities:
            items[name] = item
        else:
            log.append(LogEntry(name, "Left out: it has no ratings."))
    used = [kept for kept in gathered.kept if kept.reading.rating_columns]
    sources = tuple(dict.fromkeys(kept.sheet.table.file for kept in used))
    if not items:
        raise InputError(f"{quoted(sources)}: every cell for ratings is empty. Fill in the sheet, or check its layout.")
    log += [
        LogEntry(table, f"Left out {counted(n, 'rating')} that a coder gave twice.") for table, n in n_repeated.items()
    ]
    log += _probability_log(reading) + _doubtful_coders(gathered) + _unmatched(gathered.units, items, len(sources))
    first, *others = items.values()
    if is_unnamed(first.name) and not others:
        items = {UNNAMED_ITEM: replace(first, name=UNNAMED_ITEM)}
    context, text_column = _context(gathered)
    if gathered.occasions:
        context = _on_every_occasion(context, gathered.occasions)
    ratings = Ratings(
        gathered.units,
        tuple(gathered.coders),
        items,
        context,
        tuple(log),
        sources,
        models=tuple(coder for coder in reading.models if coder in gathered.coders),
        references=tuple(coder for coder in reading.references if coder in gathered.coders),
        anonymous=any(kept.reading.expansion == "counts" or kept.reading.position == "nameless coder" for kept in used),
        selected_for_errors=DRAW_COLUMN in context and bool((context[DRAW_COLUMN] == TARGETED_DRAW).any()),
        text_column=text_column,
        occasions=gathered.occasions,
        code_sets=code_sets,
        stated_parents=codebook.parents,
        reading=reading,
        ledger=ledger_of(gathered.kept, reading, n_repeated),
    )
    return with_parents_implied(ratings).select(reading.only_coders, reading.only_items)


def _labelled_runs(
    gathered: Gathered, reading: Reading, log: list[LogEntry], code_sets: dict[str, dict[str, str]]
) -> dict[str, list[Run]]:
    by_item = {}
    n_implied: Counter[str] = Counter()
    for item, runs in gathered.by_item.items():
        runs = relabelled(item, runs, reading, log)
        if reading.rules(item).split or any(run.table.expansion == "applied" for run in runs):
            for label, run in spread(item, runs, reading, log).items():
                name = label if len(gathered.by_item) == 1 else f"{item}: {label}"
                by_item[name] = [run]
                code_sets.setdefault(item, {})[name] = label
        elif item in (reading.one_of or ()):
            by_item[item] = runs
        else:
            by_item[item] = with_implied_no(item, runs, gathered.coders, reading, n_implied)
    if labels := {item: by_item.pop(item) for item in reading.one_of or () if item in by_item}:
        by_item[NO_ITEM_NAME if NO_ITEM_NAME not in by_item else " / ".join(labels)] = as_labels(labels)
        log.append(LogEntry("", f"Read {quoted(labels)} as the labels of one item. A row with no tick is not coded."))
    for table, count in n_implied.items():
        log.append(LogEntry(table, f"Read {counted(count, 'empty cell')} as “no”: only ticks are written.", True))
    wanted = set(map(name_key, reading.only_items or ()))
    if wanted and wanted <= set(map(name_key, by_item)):  # the other items need not even be readable
        return {item: runs for item, runs in by_item.items() if name_key(item) in wanted}
    return by_item


def _probability_log(reading: Reading) -> list[LogEntry]:
    entries = []
    for each in reading.probabilities:
        what = quoted(each.labels) or "the answer given"
        entries.append(
            LogEntry(each.item, f"Read {quoted(each.columns)} of “{each.coder}” as the probability of {what}.")
        )
    return entries


def _doubtful_coders(gathered: Gathered) -> list[LogEntry]:
    """A slip in a column of coders' names makes a new coder with few ratings."""
    named = [run.coder for run in next(iter(gathered.by_item.values())) if not run.has_one_coder]
    if not named or len(gathered.coders) > MOST_CODERS_CHECKED:
        return []
    slips = near_misses(gathered.coders, np.bincount(np.concatenate(named), minlength=len(gathered.coders)).tolist())
    return [
        LogEntry("", f"The coder “{slip}” may be a slip for “{name}”. If so, rename it.", True) for slip, name in slips
    ]


def _unmatched(units: pd.Index, items: dict[str, Item], n_files: int) -> list[LogEntry]:
    if n_files < 2:
        return []
    most = np.zeros(len(units), int)
    for item in items.values():
        counts = item.ratings_per_unit
        most[: len(counts)] = np.maximum(most[: len(counts)], counts)
    alone = units[most == 1]
    message = f"{counted(len(alone), 'unit')} had one coder only, such as {quoted(alone[:3])}."
    return [LogEntry("", message, len(alone) < int((most > 1).sum()))] if len(alone) else []


def _on_every_occasion(context: pd.DataFrame, occasions: Occasions) -> pd.DataFrame:
    """What is said of a subject once holds for all its units."""
    if len(context.columns):
        context = context.fillna(context.groupby(occasions.subject_of_unit).transform("first"))
    return context.assign(**{occasions.column: pd.array(occasions.names, dtype="str")[occasions.of_unit]})


def _context(gathered: Gathered) -> tuple[pd.DataFrame, str | None]:
    """Each unit's first value in every context column, and the column that holds the coded text."""
    context: dict[str, pd.Series] = {}
    text_of_item: dict[str | None, str] = {}
    names = NameIndex()
    for kept in gathered.kept:
        own, unit = kept.reading, gathered.unit_of_row.get(kept.reading.name)
        if unit is None or own.expansion == "crosstab" or all(column.is_reference for column in own.rating_columns):
            continue
        ids = own.named(Role.ID)
        for header in own.named(Role.CONTEXT) + [name for name in ids if len(ids) > 1 or name == own.text]:
            column, profile = kept.sheet.columns[header].worded(), kept.sheet.profiles[header]
            if not profile.n_filled or (not kept.sheet.headers[header] and profile.is_counter):
                continue
            rows = np.flatnonzero(~column.missing_texts[column.codes])[::-1]
            codes = np.full(len(gathered.units), -1, np.int32)
            codes[unit[rows]] = column.codes[rows]
            values = pd.Series(pd.array(column.texts.take(pa.array(codes, mask=codes < 0)), dtype="str"))
            name = names.spelled(header)
            context[name] = context[name].fillna(values) if name in context else values
            if header == own.text:
                items = {column.item for column in own.rating_columns}
                text_of_item.setdefault(items.pop() if len(items) == 1 else None, name)
    if None not in text_of_item and len(set(text_of_item.values())) > 1 and "text" not in context:
        # Each item has its own passage, as the questions of a survey do, so a unit's text is all of them.
        parts = [(f"{item}: " + context[name] + "\n\n").fillna("") for item, name in text_of_item.items()]
        context["text"] = sum(parts[1:], parts[0]).str.strip().replace("", None)
        return pd.DataFrame(context), "text"
    return pd.DataFrame(context), next(iter(text_of_item.values()), None)
