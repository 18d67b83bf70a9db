"""From the texts in cells to the labels that they stand for. Merges come first, and ticks last."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from reliability_core.data.errors import MAX_LABELS, MAX_RATINGS, require_within
from reliability_core.data.labels import MISSING, as_texts, item_phrase, label_key, natural_key, number
from reliability_core.data.ratings import LogEntry
from reliability_core.data.reading import ItemReading, Reading
from reliability_core.data.wording import counted, sentence_case
from reliability_core.sheets.apply.runs import Run
from reliability_core.sheets.apply.spelling import where_written
from reliability_core.sheets.formats.table import Column
from reliability_core.sheets.profile import parts_of

NOT_CODED = "NA"
GROUPED_BY = {".": ",", ",": "."}  # the mark for thousands that goes with each decimal mark


def relabelled(item: str, runs: list[Run], reading: Reading, log: list[LogEntry]) -> list[Run]:
    """With value labels, merges, labels that mean not coded, and numbers without their thousands separators."""
    rules = reading.rules(item)
    runs = _each_in_its_own_words(runs) if reading.value_labels == "words" else _worded(runs, rules)
    if not (rules.merge or reading.missing or rules.decimal):
        return runs
    relabel = _relabelling(rules, reading)
    changed: Counter[str] = Counter()
    for run in runs:
        changed.update({text: count for text, count in run.cells.used_texts().items() if relabel(text) != text})
    for text, count in changed.most_common(20):
        label = "missing" if relabel(text) == NOT_CODED else f"“{relabel(text)}”"
        place = f"{counted(count, 'cell')}; first in {where_written(runs, text)}"
        log.append(LogEntry(item, f"Read “{text}” as {label} ({place})."))
    return [replace(run, cells=run.cells.mapped(relabel)) for run in runs]


def _relabelling(rules: ItemReading, reading: Reading) -> Callable[[str], str]:
    merges = {label_key(old): new for old, new in rules.merge if old not in MISSING}
    missing = set(map(label_key, reading.missing))

    def relabel(text: str) -> str:
        if text in MISSING:
            return text
        label = merges.get(label_key(text), text)
        if label_key(text) in missing or label_key(label) in missing:
            return NOT_CODED
        if rules.decimal and is_grouped(label, GROUPED_BY[rules.decimal]):
            return label.replace(GROUPED_BY[rules.decimal], "")
        return label

    return relabel


def is_grouped(text: str, mark: str) -> bool:
    """Whether the text is a number in which this mark could part the thousands."""
    return bool(re.fullmatch(rf"[-−+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{GROUPED_BY[mark]}\d+)?", text))


def _each_in_its_own_words(runs: list[Run]) -> list[Run]:
    words = runs[0].cells.words
    declared = tuple(dict.fromkeys(words[code] for code in sorted(words, key=natural_key)))
    return [replace(run, cells=replace(run.cells.worded(), declared=declared)) for run in runs]


def _worded(runs: list[Run], rules: ItemReading) -> list[Run]:
    """A code is one label for all coders. It keeps its number unless every code has a word of its own."""
    words = {code: word for run in reversed(runs) for code, word in run.cells.words.items()}
    if not words:
        return runs
    codes = sorted(words, key=lambda code: (np.nan_to_num(number(code)), code))
    used = {text for run in runs for text in run.cells.used_texts() if np.isfinite(number(text))}
    is_uneven = len({number(high) - number(low) for low, high in pairwise(codes)}) > 1
    needs_numbers = rules.level in ("interval", "ratio") and is_uneven and not rules.labels
    if needs_numbers or not used <= words.keys() or len(set(map(label_key, words.values()))) < len(words):
        return runs
    declared = tuple(words[code] for code in codes)
    return [replace(run, cells=replace(run.cells, words=words, declared=declared).worded()) for run in runs]


def spread(item: str, runs: list[Run], reading: Reading, log: list[LogEntry]) -> dict[str, Run]:
    """Several labels for one unit, in a cell or as a list of rows: each label becomes a yes/no item."""
    first, rules = runs[0], reading.rules(item)
    relabel = _relabelling(rules, reading)
    n_coders = max(int(run.coder.max(initial=0)) for run in runs) + 1
    seen, given = [], defaultdict(list)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for run in runs:
        pairs, cells = run.unit.astype(np.int64) * n_coders + run.coder, run.cells
        texts_with = defaultdict(list)
        for code in np.flatnonzero((cells.counts > 0) & ~cells.missing_texts):
            text = cells.texts[code].as_py()
            for label in map(relabel, parts_of(text, rules.split)) if rules.split else [text]:
                if label not in MISSING:
                    texts_with[label_key(label)].append(code)
                    spellings[label_key(label)][label] += cells.counts[code]
        require_within(f"“{run.table.name}”", len(spellings), MAX_LABELS, "different labels")
        is_coded = ~cells.missing_texts | (cells.blank_texts & (run.table.name not in reading.uncoded_blanks))
        seen.append(pairs[is_coded[cells.codes]])
        for key, codes in texts_with.items():
            given[key].append(pairs[np.isin(cells.codes, codes)])
    coded = np.unique(np.concatenate(seen))
    message = f"Each of the {counted(len(given), 'label')} is a yes/no item."
    is_list = first.table.expansion == "applied"
    if is_list and first.table.name not in reading.uncoded_blanks:
        units, coders = np.unique(coded // n_coders), np.unique(coded % n_coders)
        require_within(sentence_case(item_phrase(item)), len(units) * len(coders) * len(given), MAX_RATINGS, "ratings")
        coded = (units[:, None] * n_coders + coders).ravel()
        message += " A coder who lists no code for a unit said no to all. Units that nobody lists are unknown."
    require_within(sentence_case(item_phrase(item)), len(coded) * len(given), MAX_RATINGS, "ratings")
    log.append(LogEntry(item, message, check=is_list))
    unit, coder = (part.astype(np.int32) for part in np.divmod(coded, n_coders))
    by_label = {}
    for key in sorted(given, key=natural_key):
        cells = Column(np.isin(coded, np.concatenate(given[key])).astype(np.int32), as_texts(["no", "yes"]))
        by_label[spellings[key].most_common(1)[0][0]] = Run(
            first.table, first.header, unit, coder, cells, np.zeros_like(unit)
        )
    return by_label


def with_implied_no(
    item: str, runs: list[Run], coders: list[str], reading: Reading, n_filled: Counter[str]
) -> list[Run]:
    """The empty cells of coders who only tick, as "no". They are counted by table in ``n_filled``."""
    ticks_by_table = {ticks.table: ticks for ticks in reading.ticks if item in ticks.items}
    filled = []
    for run in runs:
        if ticks := ticks_by_table.get(run.table.name):
            is_ticking = np.isin(coders, ticks.coders)
            is_implied = is_ticking[run.coder] & run.cells.blank_texts[run.cells.codes]
            run = replace(run, cells=run.cells.replaced(is_implied, _word_for_no(runs)))
            n_filled[run.table.name] += int(is_implied.sum())
        filled.append(run)
    return filled


def _word_for_no(runs: list[Run]) -> str:
    """In the case of the item's "yes"."""
    yes = next((text for run in runs[:10] for text in run.cells.used_texts() if text.lower() == "yes"), "yes")
    if yes.isupper():
        return "NO"
    return "No" if yes.istitle() else "no"
