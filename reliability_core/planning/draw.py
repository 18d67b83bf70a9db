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
from reliability_core.sheets.files import Parsing
from reliability_core.sheets.formats.table import count_combinations
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.header import find_rows
from reliability_core.sheets.propose.keys import KeySearch
from reliability_core.sheets.propose.own_formats import codebook_reading
from reliability_core.sheets.propose.pool import PooledSheet, SheetPool
from reliability_core.sheets.propose.roles import coded_text
from reliability_core.sheets.sheet import Sheet, cut
from reliability_core.sheets.sources import Source, open_source, tables_of

RESERVED_COLUMNS = ("id", "text", "notes", DRAW_COLUMN)


@dataclass(frozen=True, eq=False)
class Draw:
    """``units`` has ``id`` and ``text``; ``assigned`` lists each coder's rows of it, in their own shuffled order."""

    units: pd.DataFrame
    assigned: dict[str, Array]
    n_shared: int
    is_targeted: bool
    seed: int


def first_sheets(source: Source) -> list[Sheet]:
    """The tables with rows, each under its first header."""
    tables = tables_of(open_source(source), lambda name: Parsing()).values()
    sheets = (cut(table, find_rows(table, ReadOptions(), is_headed=True, may_ask=False)) for table in tables)
    return [sheet for sheet in sheets if len(sheet.rows) and sheet.table.worksheet not in vocabulary.GUIDE]


def first_sheet(source: Source) -> Sheet:
    if sheets := first_sheets(source):
        return sheets[0]
    name = "The DataFrame" if isinstance(source, pd.DataFrame) else f"“{getattr(source, 'name', source)}”"
    raise InputError(f"{name} has no rows. Give it a header and a row for each unit.")


def guess_columns(corpus: Sheet) -> tuple[list[str], str | None, list[str]]:
    """The corpus's id columns, its text, and its columns of probabilities."""
    pool = SheetPool([PooledSheet(corpus, ReadOptions(), "")], is_alone=True)
    ids = KeySearch(pool).key
    free = [name for name in corpus.columns if name not in ids and not vocabulary.mentions_a_coder(name)]
    shown = [name for name in free if name not in vocabulary.NOTES and name not in vocabulary.LABEL_WORD]
    return ids, coded_text(corpus, shown), pool.probabilities


def draw_sample(
    corpus: Any,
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
    """Draw ``n`` units at random, in proportion ``by`` a column, or by a column of the model's probabilities.

    The share ``overlap`` of them goes to every coder, and the rest to one coder each.
    """
    sheet = corpus if isinstance(corpus, Sheet) else first_sheet(corpus)
    guessed_id, guessed_text, _ = guess_columns(sheet)
    ids = (
        guessed_id
        if id_col is None
        else [sheet.require(name) for name in ([id_col] if isinstance(id_col, str) else id_col)]
    )
    text_col = sheet.require(text_col) if text_col else guessed_text
    if not ids:
        raise InputError(f"“{sheet.name}” has no id column, so the coded sheets could not be matched to it. Add one.")
    if count_combinations(keys := [row_ids(sheet, ids)]) < len(sheet.rows):
        raise InputError(f"{RepeatedRows(sheet, keys)} Correct it, or add a second id column (--id a,b).")
    if (empty := sheet.columns[ids[0]].missing_texts[sheet.columns[ids[0]].codes]).any():
        raise InputError(f"“{sheet.name}”, row {sheet.rows[empty][0]}: “{ids[0]}” is empty. Give every unit an id.")
    require_number(f"The number of units to draw from “{sheet.name}”", n, 1, len(sheet.rows), whole=True)
    require_number("The overlap", overlap, 0, 1)
    require_number("The seed", seed, 0, 2**63, whole=True)
    if not coders or not all(map(name_key, coders)) or len(set(map(name_key, coders))) < len(coders):
        raise InputError("Name each coder once, such as ana, luis.")
    if by and least_certain:
        raise InputError("Draw either in proportion to a column or the least certain units, not both.")

    rng = np.random.default_rng(seed)
    shuffled = rng.permutation(len(sheet.rows))
    if least_certain:
        rows = shuffled[np.argsort(_certainty(sheet, sheet.require(least_certain))[shuffled], kind="stable")[:n]]
    else:
        rows = _in_proportion(sheet.columns[sheet.require(by)].codes, shuffled, n, rng) if by else shuffled[:n]
    rows = rng.permutation(rows)
    units = pd.DataFrame(
        {"id": row_ids(sheet, ids).cells(rows), "text": sheet.columns[text_col].cells(rows) if text_col else ""}
    )
    n_shared = round(n * overlap)
    assigned = {
        coder: rng.permutation(np.concatenate([np.arange(n_shared), np.arange(n_shared + index, n, len(coders))]))
        for index, coder in enumerate(coders)
    }
    return Draw(units, assigned, n_shared, bool(least_certain), seed)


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
