"""Draw units from a corpus and deal them out to coders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError, require_number
from reliability_core.data.labels import name_key
from reliability_core.data.reading import DRAW_COLUMN
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.codebook import Codebook, Entry
from reliability_core.sheets.apply.ids import row_ids
from reliability_core.sheets.apply.rows import RepeatedRows
from reliability_core.sheets.apply.runs import probabilities_in
from reliability_core.sheets.first_sheet import first_sheet
from reliability_core.sheets.formats.table import count_combinations
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.keys import KeySearch
from reliability_core.sheets.propose.own_formats import codebook_reading
from reliability_core.sheets.propose.pool import PooledSheet, SheetPool
from reliability_core.sheets.propose.roles import coded_text
from reliability_core.sheets.sheet import Sheet
from reliability_core.sheets.sources import Source

RESERVED_COLUMNS = ("id", "text", "notes", DRAW_COLUMN)


@dataclass(frozen=True, eq=False)
class Draw:
    """``units`` has ``id`` and ``text``; ``assigned`` lists each coder's rows of it, in their own shuffled order."""

    units: pd.DataFrame
    assigned: dict[str, Array]
    n_shared: int
    is_targeted: bool
    seed: int


def guess_columns(corpus: Sheet) -> tuple[list[str], str | None, list[str]]:
    """The corpus's id columns, its text, and its columns of probabilities."""
    pool = SheetPool([PooledSheet(corpus, ReadOptions(), "")], is_alone=True)
    ids = KeySearch(pool).key
    free = [name for name in corpus.columns if name not in ids and not vocabulary.mentions_a_coder(name)]
    shown = [name for name in free if name not in vocabulary.NOTES and name not in vocabulary.LABEL_WORD]
    return ids, coded_text(corpus, shown), pool.probabilities


def draw_sample(
    corpus: Source | Sheet,
    n: int,
    coders: Sequence[str],
    *,
    overlap: float = 1.0,
    by: str | None = None,
    least_certain: str | None = None,
    id_col: str | Sequence[str] | None = None,
    text_col: str | None = None,
    seed: int = 0,
) -> Draw:
    """Draw units from a corpus, and deal them out to coders.

    Parameters
    ----------
    corpus
        A file or DataFrame with a row per unit.
    n
        How many units to draw.
    coders
        The coders' names.
    overlap
        The share of the units that every coder gets. The rest go to one coder each.
    by
        A column to draw in proportion to. The default is a simple random draw.
    least_certain
        A column of a model's probabilities. The units that it is least sure of are drawn, to find errors.
    id_col, text_col
        The id and the text to code, if they are not found.
    seed
        The same seed gives the same draw.

    Returns
    -------
    The ``units`` with their ids and texts, and the rows of them that each coder is ``assigned``.

    Examples
    --------
    >>> corpus = pd.DataFrame({"id": range(500), "text": "..."})
    >>> draw = draw_sample(corpus, 100, ["ana", "luis"], overlap=0.5)
    >>> {coder: len(rows) for coder, rows in draw.assigned.items()}
    {'ana': 75, 'luis': 75}
    """
    sheet = corpus if isinstance(corpus, Sheet) else first_sheet(corpus)
    ids, text, _ = guess_columns(sheet)
    if id_col is not None:
        ids = [sheet.require(name) for name in ([id_col] if isinstance(id_col, str) else id_col)]
    if text_col:
        text = sheet.require(text_col)
    _require_ids(sheet, ids)
    require_number(f"The number of units to draw from “{sheet.name}”", n, 1, len(sheet.rows), whole=True)
    require_number("The overlap", overlap, 0, 1)
    require_number("The seed", seed, 0, 2**63, whole=True)
    keys = [name_key(coder) for coder in coders]
    if not keys or not all(keys) or len(set(keys)) < len(keys):
        raise InputError("Name each coder once, such as ana, luis.")

    rng = np.random.default_rng(seed)
    rows = rng.permutation(_drawn_rows(sheet, n, by, least_certain, rng))
    units = pd.DataFrame(
        {"id": row_ids(sheet, ids).cells(rows), "text": sheet.columns[text].cells(rows) if text else ""}
    )
    n_shared = round(n * overlap)
    assigned = {}
    for index, coder in enumerate(coders):
        own = np.arange(n_shared + index, n, len(coders))
        assigned[coder] = rng.permutation(np.concatenate([np.arange(n_shared), own]))
    return Draw(units, assigned, n_shared, bool(least_certain), seed)


def _require_ids(sheet: Sheet, ids: list[str]) -> None:
    if not ids:
        raise InputError(f"“{sheet.name}” has no id column, so the coded sheets could not be matched to it. Add one.")
    keys = [row_ids(sheet, ids)]
    if count_combinations(keys) < len(sheet.rows):
        raise InputError(f"{RepeatedRows(sheet, keys)} Correct it, or add a second id column.", see=["id_col"])
    first = sheet.columns[ids[0]]
    is_empty = first.missing_texts[first.codes]
    if is_empty.any():
        raise InputError(f"“{sheet.name}”, row {sheet.rows[is_empty][0]}: “{ids[0]}” is empty. Give every unit an id.")


def _drawn_rows(sheet: Sheet, n: int, by: str | None, least_certain: str | None, rng: np.random.Generator) -> Array:
    if by and least_certain:
        raise InputError("Draw either in proportion to a column or the least certain units, not both.")
    shuffled = rng.permutation(len(sheet.rows))
    if least_certain:
        certainty = _certainty(sheet, sheet.require(least_certain))
        return shuffled[np.argsort(certainty[shuffled], kind="stable")[:n]]
    if by:
        return _in_proportion(sheet.columns[sheet.require(by)].codes, shuffled, n, rng)
    return shuffled[:n]


def _in_proportion(strata: Array, shuffled: Array, n: int, rng: np.random.Generator) -> Array:
    """Evenly spaced units of the corpus sorted by stratum: each has the same chance, each stratum its share."""
    ordered = shuffled[np.argsort(strata[shuffled], kind="stable")]
    return ordered[((np.arange(n) + rng.random()) * len(ordered) / n).astype(int)]


def _certainty(sheet: Sheet, column: str) -> Array:
    values = probabilities_in(sheet.columns[column])
    if np.isnan(values).all() or np.nanmax(values) > 1 + 1e-6:
        raise InputError(f"“{sheet.name}”: “{column}” holds no probabilities. Choose a column of numbers from 0 to 1.")
    # Many values near zero are no chosen answer's: they are the probability of yes, which is least certain at a half.
    is_of_one_label = np.nanmean(np.where(np.isnan(values), np.nan, values < 0.2)) > 0.1
    return np.nan_to_num(np.maximum(values, 1 - values) if is_of_one_label else values, nan=-1)


def read_codebook(source: Any) -> list[Entry]:
    """The items to code, from a codebook sheet or a mapping from each item to its labels."""
    if isinstance(source, Mapping):
        entries = [Entry(dict.fromkeys(map(str, labels), ""), name=str(item)) for item, labels in source.items()]
    else:
        codebook = Codebook()
        codebook.add(sheet := first_sheet(source), codebook_reading(sheet))
        entries = list(codebook.entries.values())
    for entry in entries:
        entry.name, entry.labels = entry.name or "label", entry.labels or {"no": "", "yes": ""}
    if not entries:
        raise InputError("The codebook lists no items. Name an item and its labels.")
    if taken := [entry.name for entry in entries if name_key(entry.name) in RESERVED_COLUMNS]:
        raise InputError(f"A coding sheet has its own column {quoted(taken)}. Give the item another name.")
    return entries
