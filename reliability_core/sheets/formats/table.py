"""A grid of text cells, held column by column as codes into the distinct texts."""

import datetime
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CellError

from reliability_core.data.arrays import Array, count_codes, is_used
from reliability_core.data.labels import FEW_TEXTS, MISSING, Texts, as_texts, to_numpy

ABSENT = "<NA>"  # a DataFrame's NaN, which is never an empty cell among ticks
CELLS_WORTH_THREADS = 100_000
PADDING = "\0 \t\r\n\v\f\u00a0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"


@dataclass(frozen=True, eq=False)
class Column:
    codes: Array
    texts: Texts  # distinct and trimmed; some may be unused
    declared: tuple[str, ...] = ()  # labels in order, where the format carries them
    words: Mapping[str, str] = field(default_factory=dict)  # for its codes, where the format has value labels

    @classmethod
    def coded(cls, codes: Array, texts: Any) -> Column:
        """From texts that may repeat or be padded."""
        distinct = pc.dictionary_encode(pc.utf8_trim(as_texts(texts).cast(pa.large_string()), PADDING))
        if len(distinct.dictionary) < len(texts):
            codes = to_numpy(distinct.indices)[codes]
        return cls(codes, distinct.dictionary)

    @classmethod
    def of_texts(cls, cells: Any, absent: str = "") -> Column:
        """From an Arrow array of strings or whole numbers, whose nulls read as ``absent``."""
        encoded = pc.dictionary_encode(cells, null_encoding="encode")
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        codes, texts = to_numpy(encoded.indices), encoded.dictionary.cast(pa.large_string())
        if not texts.null_count and pc.utf8_trim(texts, PADDING).equals(texts):
            return cls(codes, texts)
        return cls.coded(codes, texts.fill_null(absent))

    @classmethod
    def of_values(cls, values: Any, absent: str = "") -> Column:
        """From a pandas column or a sequence of Python values."""
        series = values if isinstance(values, pd.Series) else pd.Series(values, dtype=object)
        if isinstance(series.dtype, pd.CategoricalDtype):
            categories = cls.of_values(series.cat.categories.to_series())
            texts = categories.cells()
            column = cls.coded(series.cat.codes.to_numpy(np.int32) % (len(texts) + 1), [*texts, absent])
            return replace(column, declared=tuple(texts) if series.cat.ordered else ())
        if isinstance(series.dtype, pd.StringDtype):
            return cls.of_texts(pa.array(series), absent)
        if series.dtype == object and pd.api.types.infer_dtype(series) in ("string", "integer"):
            with suppress(UnicodeEncodeError, OverflowError, pa.ArrowException):
                return cls.of_texts(pa.array(series.to_numpy(), from_pandas=True), absent)
        if series.dtype.kind in "iu" and not series.hasnans and series.is_monotonic_increasing and series.is_unique:
            return cls(np.arange(len(series), dtype=np.int32), pa.array(series).cast(pa.large_string()))
        codes, texts = _factorized(series)
        codes = np.where(codes < 0, len(texts), codes).astype(np.int32)
        return cls.coded(codes, pa.concat_arrays([texts, as_texts([absent])]))

    @classmethod
    def constant(cls, text: str, length: int) -> Column:
        return cls(np.broadcast_to(np.int32(0), length), as_texts([text]))

    def __len__(self) -> int:
        return len(self.codes)

    def cells(self, rows: Any = slice(None)) -> list[str]:
        return self.texts_of(self.codes[rows])

    def texts_of(self, codes: Array) -> list[str]:
        if len(self.texts) > FEW_TEXTS:
            return self.texts.take(np.ascontiguousarray(codes)).to_pylist()
        return self._few_texts[codes].tolist()

    @cached_property
    def _few_texts(self) -> Array:
        """For a few cells, a call to Arrow takes longer than the work."""
        return to_numpy(self.texts)

    def mapped(self, change: Callable[[str], str]) -> Column:
        changed = Column.coded(self.codes, [change(text) for text in self.texts.to_pylist()])
        return replace(changed, declared=self.declared, words=self.words)

    def texts_in(self, wanted: Collection[str]) -> Array:
        if len(self.texts) <= FEW_TEXTS:
            return np.array([text in wanted for text in self._few_texts], bool)
        return to_numpy(pc.is_in(self.texts, as_texts(wanted)))

    def replaced(self, is_replaced: Array, text: str) -> Column:
        codes = np.where(is_replaced, len(self.texts), self.codes)
        return Column.coded(codes, pa.concat_arrays([self.texts, as_texts([text])]))

    def worded(self) -> Column:
        return self.mapped(lambda text: self.words.get(text, text)) if self.words else self

    def used_texts(self, most: int | None = None) -> dict[str, int]:
        """The texts that are no mark for "not coded", each with its number of cells."""
        used = np.flatnonzero((self.counts > 0) & ~self.missing_texts)[:most]
        return dict(zip(self.texts_of(used), self.counts[used].tolist(), strict=True))

    def take(self, rows: Any) -> Column:
        codes = self.codes[rows]
        if len(self.texts) <= 2 * len(codes):
            taken = replace(self, codes=codes)
            known = vars(self).keys() & {"_few_texts", "blank_texts", "missing_texts"}
            vars(taken).update({name: vars(self)[name] for name in known})
            return taken
        used, codes = np.unique(codes, return_inverse=True)
        return replace(self, codes=codes, texts=self.texts.take(used))

    @cached_property
    def counts(self) -> Array:
        return count_codes(self.codes, len(self.texts))

    @cached_property
    def blank_texts(self) -> Array:
        return self._few_texts == "" if len(self.texts) <= FEW_TEXTS else to_numpy(pc.binary_length(self.texts)) == 0

    @cached_property
    def missing_texts(self) -> Array:
        return self.texts_in(MISSING)


def stacked(parts: Sequence[Column]) -> Column:
    if len(parts) == 1:
        return parts[0]
    starts = np.cumsum([0, *(len(part.texts) for part in parts)])
    codes = np.concatenate([part.codes + start for part, start in zip(parts, starts, strict=False)])
    return Column.coded(codes, pa.concat_arrays([part.texts for part in parts]))


def row_keys(columns: Sequence[Column]) -> tuple[Array, int]:
    """A code per row for its combination of cells, and a bound on the codes."""
    keys, size = columns[0].codes.astype(np.int64), len(columns[0].texts)
    for column in columns[1:]:
        keys, size = keys * len(column.texts) + column.codes, size * len(column.texts)
        if size > 64 * len(keys):
            keys, distinct = pd.factorize(keys)
            size = len(distinct)
    return keys, size


def count_combinations(columns: Sequence[Column]) -> int:
    if len(columns) == 1:
        return int(np.count_nonzero(columns[0].counts))
    return int(np.count_nonzero(is_used(*row_keys(columns))))


def _factorized(series: pd.Series) -> tuple[Array, pa.Array]:
    """Codes, with -1 for an absent value, and the text of each code."""
    try:
        codes, distinct = pd.factorize(series)
    except TypeError:  # lists and dicts
        codes, distinct = pd.factorize(series.map(cell_text))
    if distinct.dtype.kind in "iu":
        return codes, pa.array(distinct).cast(pa.large_string())
    if {str(series.dtype).lower(), str(distinct.dtype).lower()} & {"float32", "float[pyarrow]"}:
        # Its own shortest digits: widened, 0.1 would be 0.100000001490116.
        return codes, as_texts(cell_text(float(str(value))) for value in distinct.to_numpy(np.float32))
    return codes, as_texts(map(cell_text, distinct.tolist()))


def cell_text(value: object) -> str:
    if type(value) is str and value.isascii():
        return value
    if isinstance(value, float):  # 15 digits, as a spreadsheet shows it
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, CellError):
        return value.value if value.value in MISSING else "#N/A"
    if isinstance(value, list | tuple | set | np.ndarray):
        return "; ".join(map(cell_text, value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value).encode(errors="replace").decode()


@dataclass(frozen=True, eq=False)
class Table:
    """One worksheet, text file or DataFrame. Without ``header``, the header is somewhere among the rows."""

    file: str
    columns: Sequence[Column]
    worksheet: str = ""
    header: Sequence[str] | None = None
    encoding: str = ""
    delimiter: str = ""
    records: str = ""  # the nested field whose entries are the rows
    nested: tuple[str, ...] = ()  # the fields that could be
    in_memory: bool = False
    coder: str = ""  # whose table it is, where the caller says so
    is_hidden: bool = False
    hidden_columns: frozenset[int] = frozenset()
    uncalculated_columns: frozenset[int] = frozenset()  # they have formulas with no stored value
    tool: str = ""  # whose export it is
    tool_header: int = 0  # the row with that tool's column names
    models: frozenset[str] = frozenset()  # the coders whose ratings that tool lists as predictions
    notes: tuple[str, ...] = ()
    split: tuple[str, ...] = ()  # the separator, where the format itself allows several labels
    # Fields in most rows of a text file, and in each row (from 0) that has another number.
    usual_fields: int = 0
    odd_fields: dict[int, int] = field(default_factory=dict)
    sheets: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)  # the ways it has been cut

    @property
    def name(self) -> str:
        return f"{self.file} [{self.worksheet}]" if self.worksheet else self.file

    @property
    def stem(self) -> str:
        return self.file if self.in_memory else PurePosixPath(self.file).stem

    @property
    def title(self) -> str:
        return self.worksheet or self.stem

    @property
    def scopes(self) -> tuple[str, ...]:
        """The names under which options reach this table: its zip, its file, and its own."""
        return self.file.partition("/")[0], self.file, self.name

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def is_written(self, column: Column) -> Array:
        """For each text of the column, whether it fills its cell."""
        if self.in_memory:
            return ~column.blank_texts & ~column.texts_in([ABSENT])
        return ~column.blank_texts

    @cached_property
    def cells_per_row(self) -> Array:
        counts = np.full(len(self), len(self.columns), np.int32)
        for column in self.columns:
            for code in np.flatnonzero(~self.is_written(column)):
                counts -= column.codes == code
        return counts

    def rows(self, which: Any) -> list[list[str]]:
        return [list(row) for row in zip(*(column.cells(which) for column in self.columns), strict=True)]


def coded_columns(code: Callable[[Any], Column], columns: Sequence[Any]) -> list[Column]:
    """Arrow lets go of the interpreter, so long columns are coded side by side."""
    if sum(map(len, columns)) < CELLS_WORTH_THREADS:
        return list(map(code, columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(code, columns))


def table_of_frame(name: str, frame: pd.DataFrame, absent: str = "", **details: Any) -> Table:
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        names = [level or f"id {number + 1}" for number, level in enumerate(frame.index.names)]
        if not set(names) & set(frame.columns):
            frame = frame.reset_index(names=names)
    header = [" / ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name) for name in frame]
    columns = coded_columns(partial(Column.of_values, absent=absent), [values for _, values in frame.items()])
    return Table(name, columns, header=header, **details)
