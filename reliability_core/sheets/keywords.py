"""The reading options as keywords, so that an editor can offer them. ``api.read_ratings`` describes each."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from reliability_core.data.reading import Reading
from reliability_core.sheets.sources import Source

Names = str | Iterable[str]
Level = Literal["nominal", "ordinal", "interval", "ratio"]
Labels = Iterable[object] | Mapping[str, Iterable[object]]
SavedReading = Reading | str | os.PathLike[str] | Mapping[str, Any]


class ReadingKeywords(TypedDict, total=False):
    """All but ``coders`` and ``items``, which each function names itself."""

    codebook: Source | None
    reading: SavedReading | None
    level: Level | Mapping[str, Level] | None
    levels: Mapping[str, Level] | None
    labels: Labels | None
    layout: str | None
    id_col: Names | None
    coder_col: str | None
    item_col: str | None
    occasion_col: str | None
    label_col: str | None
    columns: Names | None
    roles: Mapping[str, str] | None
    coder_of: Mapping[str, str] | None
    item_of: Mapping[str, str] | None
    unit_of: Mapping[str, str] | None
    occasion_of: Mapping[str, str] | None
    coder: str | None
    item: str | None
    unit: str | None
    occasion: str | None
    worksheet: Names | None
    records: str | None
    encoding: str | None
    delimiter: str | None
    header_row: int | Sequence[int] | None
    first_row: int | None
    last_row: int | None
    where: Mapping[str, Names] | None
    fill_down: Names | None
    empty_rows: bool | None
    skip: bool | None
    duplicates: Literal["first", "last"] | None
    order_by: str | None
    by_position: bool | None
    missing: Iterable[object] | None
    merge: Mapping[Any, Any] | None
    split: Names | Mapping[str, Names] | None
    blanks: Literal["no", "missing"] | None
    decimal: Literal[".", ","] | None
    value_labels: Literal["codes", "words"] | None
    one_of: Names | None
    rename: Mapping[str, str] | None
    kinds: Mapping[str, Literal["human", "model", "reference"]] | None
    models: Names | None
    references: Names | None
    known_coders: Names | None
    cut: Literal["sentences", "paragraphs"] | None
    all_documents: bool | None
    lengths: int | Mapping[Any, int] | None
    tables: Mapping[str, Mapping[str, Any]] | None
