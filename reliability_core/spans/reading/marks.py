"""What one file says, before anything is checked."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from reliability_core.data.ratings import LogEntry
from reliability_core.sheets.files import SourceFile, refusing
from reliability_core.sheets.formats.delimited import detect_encoding

NAMES = ["document", "coder", "code"]


class Mark(NamedTuple):
    document: str
    coder: str  # empty where the file does not say
    code: str
    start: int
    end: int
    quote: str = ""


@dataclass(eq=False)
class Marks:
    """``rows`` has the columns of ``Mark``, with the names as categories."""

    source: str
    owner: str  # the coder, if the file is one person's
    rows: pd.DataFrame
    texts: dict[str, str] = field(default_factory=dict)  # as written
    lengths: dict[str, int] = field(default_factory=dict)
    also_read: list[tuple[str, str]] = field(default_factory=list)  # documents, and coders who may have marked nothing
    parents: dict[str, str] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    counts_utf16: bool = False  # as its program is known to
    has_logins: bool = True  # its coders are user names, which each copy of a program may give to another person
    notes: list[LogEntry] = field(default_factory=list)
    has_own_ids: bool = False  # each project numbers its documents afresh, so only their texts match them


def rows_of(marks: Iterable[Mark]) -> pd.DataFrame:
    rows = pd.DataFrame(marks, columns=Mark._fields).astype({"start": int, "end": int, "quote": object})
    return rows.astype(dict.fromkeys(NAMES, "str")).astype(dict.fromkeys(NAMES, "category"))


def text_of(file: SourceFile) -> str:
    """Line ends stay as they are, since offsets may count them."""
    with refusing(file.name):
        return file.data.decode(detect_encoding(file.name, file.data)) if file.data else ""
