"""The id of each row, and the units that the sheets' ids name."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reliability_core.data.arrays import Array, one_index_of_each
from reliability_core.data.ids import loose_ids, units_across_sheets
from reliability_core.data.labels import Texts, for_pandas, to_numpy
from reliability_core.data.ratings import LogEntry
from reliability_core.data.wording import counted
from reliability_core.sheets.formats.table import Column, row_keys
from reliability_core.sheets.sheet import Sheet

JOINER = " | "


def row_ids(sheet: Sheet, id_col: Sequence[str]) -> Column:
    return joined([without_decimal_zeros(sheet.columns[name]) for name in id_col])


def numbered(places: Array, prefix: str = "") -> Column:
    """Places from 0 as texts from 1."""
    texts = _counting_to(int(places.max(initial=0)) + 1)
    return Column(places, pc.utf8_replace_slice(texts, 0, 0, prefix) if prefix else texts)


def _counting_to(last: int) -> Texts:
    """Numbers of one length are the rows of a table of digits, which is far quicker to fill than to format."""
    numbers, digits = [], np.frombuffer(b"0123456789", np.uint8)
    for width in range(1, len(str(last)) + 1):
        first = 10 ** (width - 1)
        table = np.empty((min(last + 1, 10 * first) - first, width), np.uint8)
        for place in range(width):
            cycle = np.repeat(digits[place == 0 :], min(10 ** (width - 1 - place), len(table)))
            table[:, place] = np.tile(cycle, -(-len(table) // len(cycle)))[: len(table)]
        numbers.append(table)
    offsets = np.cumsum(np.repeat([0, *range(1, len(numbers) + 1)], [1, *map(len, numbers)]))
    characters = np.concatenate([table.ravel() for table in numbers])
    return pa.LargeStringArray.from_buffers(last, pa.py_buffer(offsets), pa.py_buffer(characters))


def joined(parts: Sequence[Column]) -> Column:
    if len(parts) == 1:
        return parts[0]
    codes, distinct = pd.factorize(row_keys(parts)[0])
    rows = one_index_of_each(codes, len(distinct))
    texts = [part.texts.take(part.codes[rows]) for part in parts]
    return Column.coded(codes, pc.binary_join_element_wise(*texts, pa.scalar(JOINER, pa.large_string())))


def without_decimal_zeros(column: Column) -> Column:
    characters = column.texts.buffers()[2]
    if characters is None or not any(mark in characters.to_pybytes() for mark in (b".0", b",0")):
        return column
    return Column.coded(column.codes, pc.replace_substring_regex(column.texts, r"^(-?\d+)(?:\.0+|,00?)$", r"\1"))


def match_units(ids: Sequence[Column], log: list[LogEntry]) -> tuple[pd.Index, list[Array]]:
    """The ids of all units, and each sheet's ids as codes into them."""
    if len(ids) == 1 and ids[0].counts.all():
        return _index(ids[0].texts), [ids[0].codes]
    used = [np.flatnonzero(column.counts) for column in ids]
    own = [column.texts.take(at) for column, at in zip(ids, used, strict=True)]
    texts = pa.concat_arrays(own)
    unit_of = np.arange(len(texts), dtype=np.int32)
    if len(ids) > 1:
        unit_of = units_across_sheets(own)
        shown = np.unique(unit_of, return_index=True)[1]
        _note_respelled(texts, texts.take(shown[unit_of]), log)
        texts = texts.take(shown)
    codes, start = [], 0
    for column, at in zip(ids, used, strict=True):
        recode = np.zeros(len(column.texts), np.int32)
        recode[at] = unit_of[start : start + len(at)]
        codes.append(recode[column.codes])
        start += len(at)
    return _index(texts), codes


def matched_across_coders(ids: Column, coders: Column, log: list[LogEntry]) -> Column:
    """Within one sheet too, 7 is 007 and D1 is d1, unless one coder has both."""
    lower = pc.utf8_lower(ids.texts)
    if lower.equals(ids.texts) and not pc.any(pc.starts_with(lower, "0")).as_py():
        return ids
    loose = pc.dictionary_encode(loose_ids(ids.texts))
    if len(loose.dictionary) == len(ids.texts):
        return ids
    group = to_numpy(loose.indices)
    held = pd.DataFrame({"coder": coders.codes, "id": ids.codes, "group": group[ids.codes]}).drop_duplicates()
    told_apart = np.isin(group, held.group[held.duplicated(["coder", "group"])])
    shown = ids.texts.take(np.where(told_apart, np.arange(len(group)), np.unique(group, return_index=True)[1][group]))
    _note_respelled(ids.texts, shown, log)
    return Column.coded(ids.codes, shown)


def _note_respelled(written: Texts, shown: Texts, log: list[LogEntry]) -> None:
    differing = np.flatnonzero(to_numpy(pc.not_equal(written, shown)))
    if len(differing):
        example = f"“{written[differing[0]]}” and “{shown[differing[0]]}”"
        log.append(LogEntry("", f"Matched {counted(len(differing), 'id')} written differently, such as {example}."))


def _index(ids: Texts) -> pd.Index:
    return pd.Index(for_pandas(ids), name="id", copy=False)
