"""The blocks of which every report format is made."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from reliability_core.data.wording import decimal, p_value, printable
from reliability_core.output.charts.specs import Chart

UNDEFINED = "–"
DARKEST_SHADE = (8, 81, 156)
WHITE_TEXT_FROM = 0.55  # of the largest count


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_reference: bool = False


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True, eq=False)
class Figure:
    name: str
    chart: Chart
    is_extra: bool = False  # offered as a file, but not printed


def _as_percent(share: float) -> str:
    return f"{share:.1%}"


class Column(NamedTuple):
    """Values, or with ``upper`` the lower ends of intervals. ``form`` prints those that are not whole numbers."""

    values: Any
    upper: Any = None
    form: Callable[[float], str] = decimal


def percents(values: Any, upper: Any = None) -> Column:
    return Column(values, upper, _as_percent)


def p_values(values: Any) -> Column:
    return Column(values, form=p_value)


@dataclass(frozen=True, eq=False)
class Table:
    """Numbers stay numbers in ``frame``, and are text in ``cells``."""

    name: str
    title: str
    columns: Sequence[tuple[str, Column]]
    note: str = ""
    is_matrix: bool = False  # counts, with the row labels in the first column; printed shaded
    is_data: bool = False  # too long to print: for the workbook and the CSV files only

    @classmethod
    def of(
        cls, name: str, title: str, columns: Mapping[str, Any] | pd.DataFrame, note: str = "", **kinds: bool
    ) -> Table:
        """From titles with their values, which may be ``Column``s."""
        listed = []
        for heading, values in columns.items():
            column = values if isinstance(values, Column) else Column(values)
            upper = None if column.upper is None else _series(column.upper)
            listed.append((str(heading), Column(_series(column.values), upper, column.form)))
        return cls(name, title, listed, note, **kinds)

    def __len__(self) -> int:
        return len(self.columns[0][1].values)

    def head(self, n_rows: int) -> Table:
        def start(column: Column) -> Column:
            return Column(column.values[:n_rows], None if column.upper is None else column.upper[:n_rows], column.form)

        return replace(self, columns=[(heading, start(column)) for heading, column in self.columns])

    def _flat(self) -> Iterator[tuple[str, pd.Series, Column]]:
        """In a spreadsheet an interval takes two columns."""
        for heading, column in self.columns:
            if column.upper is None:
                yield heading, column.values, column
            else:
                yield f"{heading} lower", column.values, column
                yield f"{heading} upper", column.upper, column

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.concat([values.rename(heading) for heading, values, _ in self._flat()], axis=1)

    @property
    def percents(self) -> tuple[str, ...]:
        """The columns of ``frame`` that hold shares."""
        return tuple(heading for heading, _, column in self._flat() if column.form is _as_percent)

    def cells(self) -> pd.DataFrame:
        """The table as it is printed."""
        texts = [pd.Series(_printed(column), name=_one_line(heading), dtype="str") for heading, column in self.columns]
        return pd.concat(texts, axis=1)

    def is_numeric(self) -> list[bool]:
        """For each column of ``cells``."""
        return [column.values.dtype.kind in "fiu" for _, column in self.columns]

    def text(self) -> str:
        """Aligned columns for a terminal."""
        columns = []
        for (name, cells), is_number in zip(self.cells().items(), self.is_numeric(), strict=True):
            width = max(map(len, [name, *cells]))
            columns.append([cell.rjust(width) if is_number else cell.ljust(width) for cell in [name, *cells]])
        return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))

    def shades(self) -> list[list[tuple[str, bool]]]:
        """For each count of a matrix: its fill as hex digits, and whether it needs white text."""
        counts = self.frame.iloc[:, 1:].to_numpy(float)
        depths = counts / max(counts.max(initial=0), 1)
        return [[(_fill(depth), depth > WHITE_TEXT_FROM) for depth in row] for row in depths]


def _series(values: Any) -> pd.Series:
    return values.reset_index(drop=True) if isinstance(values, pd.Series) else pd.Series(values)


def _one_line(text: object) -> str:
    return " ".join(printable(str(text)).split())


def _printed(column: Column) -> list[str]:
    texts = _texts(column.values, column.form)
    if column.upper is None:
        return texts
    ends = zip(texts, _texts(column.upper, column.form), strict=True)
    return [UNDEFINED if lower == UNDEFINED else f"[{lower}, {upper}]" for lower, upper in ends]


def _texts(values: pd.Series, form: Callable[[float], str]) -> list[str]:
    if values.dtype.kind == "f":
        return [UNDEFINED if pd.isna(value) else form(value) for value in values]
    if values.dtype.kind in "iu":
        return [UNDEFINED if pd.isna(value) else f"{value:,}" for value in values]
    return ["" if pd.isna(value) else _one_line(value) for value in values]


def _fill(depth: float) -> str:
    return "".join(f"{round(255 + (end - 255) * depth):02X}" for end in DARKEST_SHADE)


Block = Heading | Paragraph | Code | Figure | Table


def printed_blocks(blocks: Sequence[Block]) -> list[tuple[Block, str]]:
    """Without the tables and figures that are only offered as files, and with "Table 1" or "Figure 1" beside each."""
    n_tables = n_figures = 0
    printed: list[tuple[Block, str]] = []
    for block in blocks:
        if isinstance(block, Table):
            if not block.is_data:
                n_tables += 1
                printed.append((block, f"Table {n_tables}"))
        elif isinstance(block, Figure):
            if not block.is_extra:
                n_figures += 1
                printed.append((block, f"Figure {n_figures}"))
        else:
            printed.append((block, ""))
    return printed
