"""Which spellings in an item's cells are one label, and which of them is shown."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.labels import (
    LOOKS_MISSING,
    TICKS,
    YES_NO_PAIRS,
    as_texts,
    label_key,
    label_keys,
    near_misses,
    to_numpy,
    yes_or_no,
)
from reliability_core.data.ratings import LogEntry
from reliability_core.data.wording import counted, listing, rows_phrase
from reliability_core.sheets.apply.runs import Run

MOST_LABELS_CHECKED = 1000


@dataclass(frozen=True)
class Spelling:
    labels: list[str]
    label_of_text: list[Array]  # for each run: -1 where the text is missing


def spell_labels(item: str, runs: list[Run], models: set[int], log: list[LogEntry]) -> Spelling:
    used = [np.flatnonzero((run.cells.counts > 0) & ~run.cells.missing_texts) for run in runs]
    found = pc.dictionary_encode(
        pa.concat_arrays([run.cells.texts.take(at) for run, at in zip(runs, used, strict=True)])
    )
    texts, text_of = found.dictionary, to_numpy(found.indices)
    counts = np.bincount(text_of, np.concatenate([run.cells.counts[at] for run, at in zip(runs, used, strict=True)]))
    keys, shown = label_keys(texts), texts
    if len(texts) <= MOST_LABELS_CHECKED:
        by_humans = np.zeros(len(texts), bool)
        own_codes = np.split(text_of, np.cumsum(list(map(len, used)))[:-1])
        for run, at, codes in zip(runs, used, own_codes, strict=True):
            is_human = np.isin(at, run.cells.codes[~np.isin(run.coder, list(models))]) if models else slice(None)
            by_humans[codes[is_human]] = True
        paired = _as_yes_and_no(shown.to_pylist(), counts, by_humans if by_humans.any() else ~by_humans)
        if paired and not _are_told_apart(runs, used, own_codes, to_numpy(keys), models):
            shown = as_texts(paired)
            keys = label_keys(shown)

    label_of = to_numpy(pc.dictionary_encode(keys).indices)
    ranked = np.lexsort((to_numpy(pc.rank(shown)) if len(texts) else counts, -counts, label_of))
    labels = shown.take(ranked[np.diff(label_of[ranked], prepend=-1) > 0]).to_pylist()

    label_of_text, start = [], 0
    for run, at in zip(runs, used, strict=True):
        label_of_text.append(np.full(len(run.cells.texts), -1, np.int32))
        label_of_text[-1][at] = label_of[text_of[start : start + len(at)]]
        start += len(at)
    if len(texts) <= MOST_LABELS_CHECKED:
        log += _changes(item, runs, texts.to_pylist(), counts, label_of, labels)
    return Spelling(labels, label_of_text)


def _as_yes_and_no(texts: list[str], counts: Array, deciding: Array) -> list[str] | None:
    """Where the ``deciding`` texts all mean yes or no, every such text as the commonest pair of words."""
    if not yes_or_no([text for text, decides in zip(texts, deciding, strict=True) if decides]):
        return None
    answers = [side[0] if (side := yes_or_no([text])) else None for text in texts]
    totals: Counter[str] = Counter()
    spelled = {}
    for index in np.argsort(counts, kind="stable"):
        totals[label_key(texts[index])] += counts[index]
        spelled[label_key(texts[index])] = texts[index]
    pair = max(YES_NO_PAIRS, key=lambda pair: sum(totals[label_key(word)] for word in pair))
    words = {answer: spelled.get(label_key(word), word) for answer, word in zip((True, False), pair, strict=True)}
    return [text if answer is None else words[answer] for text, answer in zip(texts, answers, strict=True)]


def _are_told_apart(runs: list[Run], used: list[Array], codes: list[Array], keys: Array, models: set[int]) -> bool:
    """Whether a word without its opposite, as x is in 0/1/x, is used by several coders beside its supposed synonym."""
    sides = {key: side[0] for key in set(keys.tolist()) if (side := yes_or_no([key]))}
    pairs = [{label_key(word) for word in pair} for pair in YES_NO_PAIRS]
    lone = sides.keys() - {key for pair in pairs if pair <= sides.keys() for key in pair}
    rivals = [
        {key, other}
        for key in lone
        for other in sides
        if sides[key] == sides[other] and key[0] != other[0] and not {key, other} <= TICKS
    ]
    if not rivals:
        return False
    by_coder: dict[int, set[str]] = defaultdict(set)
    for run, at, own in zip(runs, used, codes, strict=True):
        for text, key in zip(at, keys[own], strict=True):
            for coder in set(np.unique(run.coder[run.cells.codes == text]).tolist()) - models:
                by_coder[coder].add(key)
    return any(sum(pair <= own for own in by_coder.values()) >= min(2, max(len(by_coder), 1)) for pair in rivals)


def where_written(runs: list[Run], text: str) -> str:
    """The first column that holds ``text``, with its rows."""
    for run in runs:
        rows = run.rows[run.cells.codes == pc.index(run.cells.texts, text).as_py()]
        if len(rows):
            return f"“{run.table.name}”, column “{run.header}”, {rows_phrase(rows)}"
    return "after merging"


def _changes(
    item: str, runs: list[Run], texts: list[str], counts: Array, label_of: Array, labels: list[str]
) -> list[LogEntry]:
    changed = [
        f"“{text}” as “{labels[label]}” ({counted(count, 'cell')})"
        for text, count, label in zip(texts, counts, label_of, strict=True)
        if labels[label] != text
    ]
    entries = [LogEntry(item, f"Read {listing(changed, 8)}.")] if changed else []
    totals = np.bincount(label_of, counts)
    for label, total in zip(labels, totals, strict=True):
        if label.lower() in LOOKS_MISSING and (len(labels) < 30 or not label.isdigit()):
            message = (
                f"“{label}” ({counted(total, 'cell')}) counts as a label. If it means not coded, declare it missing."
            )
            entries.append(LogEntry(item, message, check=True))
    for slip, label in near_misses(labels, totals.astype(int).tolist())[:20]:
        message = f"“{slip}” ({where_written(runs, slip)}) may be a slip for “{label}”. If so, merge them under Labels."
        entries.append(LogEntry(item, message, check=True))
    return entries
