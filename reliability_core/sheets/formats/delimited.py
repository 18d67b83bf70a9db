"""CSV, TSV and pasted text."""

import csv
import io
import re
from collections import Counter
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reliability_core.data.errors import MAX_CELLS, InputError, require_within
from reliability_core.data.labels import FORMULA_START
from reliability_core.sheets.formats.table import Column, Table, coded_columns

SAMPLE_BYTES, SAMPLE_LINES = 400_000, 60
DELIMITERS = ",;\t|"
# What spreadsheets write: Unicode, the Windows code pages, and "CSV (Macintosh)".
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *(f"cp{number}" for number in (*range(1250, 1259), 874, 932, 949)),
    *("gb18030", "big5", "mac-roman"),
)
csv.field_size_limit(2**31 - 1)


def detect_encoding(name: str, data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    encoding = found["encoding"]
    if encoding is None:
        raise InputError(f"“{name}” is not text or a format that Intercoder reads. Save it as CSV or Excel.")
    return encoding


def read_delimited(name: str, data: bytes, encoding: str, delimiter: str, split: str) -> Table:
    """``split`` parts the labels in a cell, and so is not the delimiter."""
    encoding = encoding or detect_encoding(name, data)
    text = data.decode(encoding).removeprefix("\ufeff")
    sample = text[:SAMPLE_BYTES]
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(delimiter, delimiter) or _delimiter(name, sample, split)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise InputError(f"The delimiter must be one plain character, such as a comma or “tab”, not “{delimiter}”.")
    if not sample.strip():
        return Table(name, [], encoding=encoding)
    records = csv.reader(io.StringIO(sample, newline=None), delimiter=delimiter)
    widths = Counter(len(record) for _, record in zip(range(200), records, strict=False) if record)
    usual = max(widths, key=lambda width: (widths[width], width))
    content = text.encode() + (b"" if text.endswith(("\n", "\r")) else b"\n")
    n_lines = content.count(b"\n") or content.count(b"\r")
    require_within(f"“{name}”", usual * n_lines, MAX_CELLS, "cells")
    cells, odd_rows = _parse(content, delimiter, usual)
    require_within(f"“{name}”", max(map(len, odd_rows.values()), default=0) * n_lines, MAX_CELLS, "cells")
    columns = coded_columns(lambda texts: _unescaped(Column.of_texts(texts)), _with_odd_rows(cells, odd_rows))
    odd_fields = {row: len(record) for row, record in odd_rows.items()}
    table = Table(name, columns, encoding=encoding, delimiter=delimiter, usual_fields=usual, odd_fields=odd_fields)
    if any("\n" in cell or "\r" in cell for cell in table.rows([-1])[0]) and content.count(b'"') % 2:
        raise InputError(
            f"“{name}”, row {len(table)}: a quotation mark opens a cell and is never closed, so the rest of the file "
            "would fall into that cell. Close or remove it."
        )
    if len(table) < n_lines - 1:
        _refuse_swallowed_rows(table)
    return table


def _refuse_swallowed_rows(table: Table) -> None:
    """Between two stray quotation marks, whole rows fall into one cell, each with its delimiters."""
    mark = re.escape(table.delimiter) + ("(?! )" if table.delimiter == "," else "")
    per_row = table.usual_fields - 1
    for column in table.columns if per_row > 1 and table.delimiter != " " else ():
        breaks = pc.count_substring(column.texts, "\n").to_numpy()
        marks = pc.count_substring(column.texts, table.delimiter).to_numpy()
        for code in np.flatnonzero((breaks > 1) & (marks >= (breaks - 1) * per_row))[:1000]:
            lines = column.texts[code].as_py().split("\n")[1:-1]
            if all(len(re.findall(mark, line)) == per_row for line in lines):
                raise InputError(
                    f"“{table.name}”, row {np.argmax(column.codes == code) + 1}: a quotation mark opens a cell that "
                    f"takes in the next {breaks[code]:,} rows. Close or remove it."
                )


def _delimiter(name: str, sample: str, split: str) -> str:
    if stated := re.match(r'"?sep=(.)"?[,;\t]*\s', sample):
        return stated[1]
    # Titles and notes hold no delimiter, or a misleading one; the rows below them decide.
    lines = re.sub(r'"[^"]*"', "q", sample).splitlines()[:SAMPLE_LINES]
    body = "\n".join(line for line in lines if any(mark in line for mark in DELIMITERS))
    marks = [mark for mark in DELIMITERS if mark in body]
    # A file may use one mark for both, with the cells of several labels in quotation marks.
    marks = [mark for mark in marks if mark not in split] or marks
    if not marks:
        return " " if name.lower().endswith((".txt", ".dat")) else ","
    if len(marks) == 1:
        return marks[0]
    import clevercsv  # slow to import, and needed only where there is a choice

    dialect = clevercsv.Detector().detect(body.replace("'", "").replace("\\", ""), delimiters=marks)
    return (dialect and dialect.delimiter) or max(marks, key=body.count)


def _parse(content: bytes, delimiter: str, width: int) -> tuple[pa.Table, dict[int, list[str]]]:
    """The rows with ``width`` fields, and the others by their position."""
    odd_rows = {}

    def set_aside(row: Any) -> str:
        odd_rows[row.number - 1] = next(csv.reader(io.StringIO(row.text, newline=None), delimiter=delimiter), [])
        return "skip"

    names = [str(number) for number in range(width)]
    cells = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return cells, odd_rows


def _with_odd_rows(cells: pa.Table, odd_rows: dict[int, list[str]]) -> list[Any]:
    if not odd_rows:
        return cells.columns
    is_odd = np.zeros(len(cells) + len(odd_rows), bool)
    is_odd[list(odd_rows)] = True
    order = np.where(is_odd, len(cells) + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    columns = []
    for index in range(max(cells.num_columns, *map(len, odd_rows.values()))):
        usual = cells.column(index).chunks if index < cells.num_columns else [pa.nulls(len(cells), pa.string())]
        odd = pa.array([record[index] if index < len(record) else "" for record in odd_rows.values()], pa.string())
        columns.append(pa.chunked_array([*usual, odd]).take(order))
    return columns


def _unescaped(column: Column) -> Column:
    """Undo the apostrophe that guards formula-like text, and the ="007" that guards leading zeros."""
    if not pc.any(pc.or_(pc.starts_with(column.texts, "'"), pc.starts_with(column.texts, '="'))).as_py():
        return column
    texts = pc.replace_substring_regex(column.texts, r'^="([^"]*)"$', r"\1")
    return Column.coded(column.codes, pc.replace_substring_regex(texts, f"^'('*{FORMULA_START})", r"\1"))
