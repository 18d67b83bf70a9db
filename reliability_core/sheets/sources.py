"""From whatever the caller passes to tables with names of their own."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.labels import NO_ITEM_NAME
from reliability_core.data.ratings import Ratings
from reliability_core.data.spans import Spans
from reliability_core.sheets.files import Parsing, SourceFile
from reliability_core.sheets.formats.table import ABSENT, Table, table_of_frame
from reliability_core.sheets.tools.recognise import recognised

# Lists and dicts hold further sources, or labels. The keys of a dict are coders.
type Source = (
    Ratings | Spans | str | os.PathLike[str] | SourceFile | pd.DataFrame | pd.Series | np.ndarray | Sequence | Mapping
)


class Opened(NamedTuple):
    part: SourceFile | Table
    coder: str  # whose it is said to be, or nobody's


def opened_if_files(source: Source) -> Source:
    """Paths are read once, and can then be kept in a project file."""
    parts = source if isinstance(source, list | tuple) else [source]
    if all(isinstance(part, str | os.PathLike | SourceFile) for part in parts):
        return open_files(parts)
    return source


def open_files(sources: Sequence[Any]) -> tuple[Any, ...]:
    """Paths as ``SourceFile``s. Files of one name are told apart by their folders."""
    paths = {index: Path(part) for index, part in enumerate(sources) if isinstance(part, str | os.PathLike)}
    names = Counter(path.name for path in paths.values())
    opened = {index: SourceFile.open(path) for index, path in paths.items()}
    for index, path in paths.items():
        if names[path.name] > 1:
            opened[index] = SourceFile("/".join(path.absolute().parts[-2:]), opened[index].data)
    return tuple(opened.get(index, part) for index, part in enumerate(sources))


def open_source(source: Any, name: str = "DataFrame", coder: str = "") -> list[Opened]:
    if isinstance(source, Opened):
        return [source]
    if isinstance(source, Mapping):
        return [each for key, part in source.items() for each in open_source(part, str(key), str(key))]
    if isinstance(source, list | tuple):
        titles = [f"coder {number + 1}" for number in range(len(source))] if len(source) > 1 else [name]
        return [
            each
            for part, title in zip(open_files(source), titles, strict=False)
            for each in open_source(part, title, coder)
        ]
    if isinstance(source, str | os.PathLike):
        source = SourceFile.open(source)
    if isinstance(source, SourceFile):
        return [Opened(source, coder)]
    if isinstance(source, Ratings):
        source = source.to_frame()
    if isinstance(source, pd.Series):
        source = source.to_frame(NO_ITEM_NAME)
    if isinstance(source, np.ndarray) and source.ndim == 2:
        source = pd.DataFrame(source, columns=[""] * source.shape[1])
    if not isinstance(source, pd.DataFrame):
        raise InputError(
            f"Ratings come from a path, a DataFrame, or a list or dict of those, not {type(source).__name__}."
        )
    return [Opened(table_of_frame(name, source, absent=ABSENT, in_memory=True, coder=coder), coder)]


def with_own_names(opened: Sequence[Opened]) -> list[Opened]:
    """A second file or DataFrame of one name is numbered, as a download would be."""
    named, seen = [], Counter[str]()
    for part, coder in opened:
        seen[part.name] += 1
        if seen[part.name] > 1:
            suffix = Path(part.name).suffix
            name = f"{part.name.removesuffix(suffix)} ({seen[part.name]}){suffix}"
            part = SourceFile(name, part.data) if isinstance(part, SourceFile) else replace(part, file=name)
        named.append(Opened(part, coder))
    return named


def tables_of(opened: Sequence[Opened], parsing_of: Callable[[str], Parsing]) -> dict[str, Table]:
    found = {}
    for part, coder in opened:
        for table in part.tables(parsing_of) if isinstance(part, SourceFile) else [recognised(part)]:
            found[table.name] = table if table.coder == coder else replace(table, coder=coder)
    return found
