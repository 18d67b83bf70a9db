"""What became of every cell that is not empty."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

import pandas as pd

from reliability_core.data.wording import counted, quoted, rows_phrase


class Use(StrEnum):
    RATING = "rating"
    PROBABILITY = "probability"
    KEY = "key"
    HEADER = "header"
    CONTEXT = "context"
    CODEBOOK = "codebook"
    SET_ASIDE = "set aside"


class Reason(StrEnum):
    """Why something is not read as a rating. The values are stored in readings."""

    STATED = "stated"
    NOT_A_CODER = "not a coder"
    CALCULATED = "calculated"
    UNPAIRED = "unpaired"
    SAME_FOR_ALL = "same for all"
    ABOUT_THE_CODING = "about the coding"
    ONE_CODER = "one coder"
    NO_RATINGS = "no ratings"
    OUTSIDE_THE_TABLE = "outside the table"
    FILTERED = "filtered"
    REPEATED = "repeated"
    NO_ID = "no id"
    NO_ID_COLUMN = "no id column"
    NOT_CODED = "not coded"
    FROM_THE_TOOL = "from the tool"


WHY = {
    Reason.STATED: "as chosen",
    Reason.NOT_A_CODER: "not named like the coders",
    Reason.CALCULATED: "worked out from the ratings",
    Reason.UNPAIRED: "not one of the coders' paired columns",
    Reason.SAME_FOR_ALL: "the same for every coder",
    Reason.ABOUT_THE_CODING: "about the work of coding",
    Reason.ONE_CODER: "only one coder has it",
    Reason.NO_RATINGS: "it holds no ratings of this study",
    Reason.OUTSIDE_THE_TABLE: "above or below the table",
    Reason.FILTERED: "by the row filter",
    Reason.REPEATED: "a repeated id",
    Reason.NO_ID: "no id and no ratings",
    Reason.NO_ID_COLUMN: "it lacks the id column",
    Reason.NOT_CODED: "marked as not coded",
    Reason.FROM_THE_TOOL: "the tool's input or bookkeeping",
}


class LedgerLine(NamedTuple):
    table: str
    use: Use
    reason: Reason | None
    cells: int


@dataclass(frozen=True)
class LeftOut:
    """A table, or some of its columns or rows, that could have held ratings."""

    table: str
    part: Literal["table", "column", "row"]
    reason: Reason
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.part == "table":
            return f"“{self.table}” ({WHY[self.reason]})"
        what = rows_phrase(self.names) if self.part == "row" else quoted(self.names, 40)
        return f"{what} in “{self.table}” ({WHY[self.reason]})"

    def without_names(self) -> str:
        return f"{counted(len(self.names) or 1, self.part)} ({WHY[self.reason]})"


@dataclass(frozen=True)
class Ledger:
    """``n_cells`` is counted in the tables as they came, and the ``lines`` add up to it."""

    n_cells: int = 0
    lines: tuple[LedgerLine, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    hides_names: bool = False

    def cells(self, use: Use | str) -> int:
        return sum(line.cells for line in self.lines if line.use == use)

    def to_frame(self) -> pd.DataFrame:
        rows = [(line.table, str(line.use), WHY[line.reason] if line.reason else "", line.cells) for line in self.lines]
        return pd.DataFrame(rows, columns=list(LedgerLine._fields))

    @property
    def left_out_sentence(self) -> str:
        parts = [each.without_names() if self.hides_names else str(each) for each in self.left_out]
        return f"Not read as ratings: {'; '.join(parts)}." if parts else ""
