"""The blocks of which every report format is made."""

from dataclasses import dataclass

import pandas as pd

from reliability_core.data.wording import decimal, p_value, printable
from reliability_core.output.charts.specs import Chart

LOWER, UPPER, UNDEFINED = " lower", " upper", "–"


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


@dataclass(frozen=True, eq=False)
class Table:
    """Numbers stay numbers in ``frame``. Columns "X lower" and "X upper" print as one interval."""

    name: str
    title: str
    frame: pd.DataFrame
    note: str = ""
    percents: tuple[str, ...] = ()
    is_matrix: bool = False  # counts, with the row labels in the first column; printed shaded
    is_data: bool = False  # too long to print: for the workbook and the CSV files only

    def cells(self) -> pd.DataFrame:
        """The table as it is printed."""
        columns, names = [], [str(name) for name in self.frame.columns]
        for index, name in enumerate(names):
            values = self.frame.iloc[:, index]
            if not self.is_matrix and name.endswith(UPPER) and name.removesuffix(UPPER) + LOWER in names:
                continue
            texts = self._texts(name, values)
            if not self.is_matrix and name.endswith(LOWER) and name.removesuffix(LOWER) + UPPER in names:
                ends = zip(texts, self._texts(name, self.frame.iloc[:, index + 1]), strict=True)
                name, texts = name.removesuffix(LOWER), [a if a == UNDEFINED else f"[{a}, {b}]" for a, b in ends]
            columns.append(pd.Series(texts, name=" ".join(printable(name).split()), dtype="str"))
        return pd.concat(columns, axis=1)

    def text(self) -> str:
        """Aligned columns for a terminal."""
        columns = []
        for (name, cells), is_number in zip(self.cells().items(), self.is_numeric(), strict=True):
            width = max(map(len, [name, *cells]))
            columns.append([cell.rjust(width) if is_number else cell.ljust(width) for cell in [name, *cells]])
        return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))

    def _texts(self, name: str, values: pd.Series) -> list[str]:
        if values.dtype.kind == "f":
            form = "{:.1%}".format if name in self.percents else p_value if name == "p" else decimal
            return [UNDEFINED if pd.isna(value) else form(value) for value in values]
        if values.dtype.kind in "iu":
            return [UNDEFINED if pd.isna(value) else f"{value:,}" for value in values]
        return ["" if pd.isna(value) else " ".join(printable(str(value)).split()) for value in values]

    def is_numeric(self) -> list[bool]:
        """For each column of ``cells``."""
        kept = [self.is_matrix or not str(name).endswith(UPPER) for name in self.frame.columns]
        return [dtype.kind in "fiu" for dtype, keep in zip(self.frame.dtypes, kept, strict=True) if keep]

    def shades(self) -> list[list[tuple[str, bool]]]:
        """For each count of a matrix: its fill as hex digits, and whether it needs white text."""
        counts = self.frame.iloc[:, 1:].to_numpy(float)
        depths = counts / max(counts.max(initial=0), 1)
        return [
            [
                ("".join(f"{round(255 + (end - 255) * depth):02X}" for end in (8, 81, 156)), depth > 0.55)
                for depth in row
            ]
            for row in depths
        ]


Block = Heading | Paragraph | Code | Figure | Table


def numbered(blocks: list[Block]) -> list[tuple[Block, str]]:
    """The blocks that get printed, with "Table 1" and "Figure 1" beside those that have a number."""
    counts = {Table: 0, Figure: 0}
    result = []
    for block in blocks:
        if isinstance(block, Table | Figure):
            if block.is_data if isinstance(block, Table) else block.is_extra:
                continue
            counts[type(block)] += 1
        result.append((block, f"{type(block).__name__} {counts[type(block)]}" if type(block) in counts else ""))
    return result
