"""SPSS, Stata and Parquet files."""

import io
from dataclasses import replace
from typing import Any

import pandas as pd

from reliability_core.data.errors import MAX_CELLS, MAX_UNPACKED_BYTES, require_within
from reliability_core.sheets.formats.table import Table, cell_text, table_of_frame


def read_labelled(name: str, data: bytes, is_spss: bool) -> Table:
    import pyreadstat

    read: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    meta = read(io.BytesIO(data), metadataonly=True, user_missing=True)[1]
    require_within(f"“{name}”", (meta.number_rows or 0) * meta.number_columns, MAX_CELLS, "cells")
    frame = read(io.BytesIO(data))[0]
    with_codes = read(io.BytesIO(data), user_missing=True)[0]
    notes = []
    for column in frame:
        if meta.readstat_variable_types[column] == "float" and frame[column].dtype.kind == "f":
            frame[column] = frame[column].astype("float32")
        declared_missing = with_codes[column][frame[column].isna()].dropna()
        if len(declared_missing):
            notes.append(f"“{column}”: read {len(declared_missing):,} declared missing values as missing.")
            frame[column] = (
                frame[column]
                .astype(str if frame[column].dtype == "float32" else object)
                .mask(frame.index.isin(declared_missing.index), "NA")
            )
    table = table_of_frame(name, frame, notes=tuple(notes))
    columns = []
    for header, column in zip(frame, table.columns, strict=True):
        names = meta.variable_value_labels.get(header, {})
        left_out = _declared_missing(meta, header, names)
        words = {cell_text(code): cell_text(text).strip() for code, text in names.items() if code not in left_out}
        columns.append(replace(column, words={code: text for code, text in words.items() if text}))
    return replace(table, columns=columns)


def _declared_missing(meta: Any, column: str, values: Any) -> set[Any]:
    if meta.file_format == "dta":  # .a to .z
        return {value for value in values if isinstance(value, str)}
    ranges = meta.missing_ranges.get(column, [])
    return {value for value in values if any(span["lo"] <= value <= span["hi"] for span in ranges)}


def read_parquet(name: str, data: bytes) -> Table:
    import pyarrow.parquet

    meta = pyarrow.parquet.read_metadata(io.BytesIO(data))
    require_within(f"“{name}”", meta.num_rows * meta.num_columns, MAX_CELLS, "cells")
    unpacked = sum(meta.row_group(index).total_byte_size for index in range(meta.num_row_groups))
    require_within(f"“{name}”", unpacked, MAX_UNPACKED_BYTES, "bytes once unpacked")
    return table_of_frame(name, pd.read_parquet(io.BytesIO(data)))
