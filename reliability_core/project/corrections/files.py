"""Adding, replacing and removing files."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from reliability_core.data.errors import InputError, Question
from reliability_core.data.ratings import Ratings
from reliability_core.project.corrections.options import (
    ABOUT_COLUMNS,
    corrected,
    stated_per_table,
    with_options,
)
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.options import combined
from reliability_core.sheets.sources import Source, open_source, with_own_names

PASTED_PREFIX, REFERENCE_SHEET = "pasted table", "reference sheet"


def readable(
    files: Sequence[SourceFile], beside: Sequence[SourceFile] = ()
) -> tuple[list[SourceFile], list[InputError]]:
    """The files that open, or would with a correction, and the refusals of the rest. Passages need not be tables."""
    kept, refusals = [], []
    for file in files:
        try:
            file.tables()
        except InputError as error:
            if not isinstance(error, Question):
                refusals.append(error)
                continue
        kept.append(file)
    if refusals and Study((*beside, *files)).holds_passages:
        return list(files), []
    return kept, refusals


def with_codebook(study: Study, codebook: Source) -> Study:
    return _with_sheet(study, codebook, "codebook.csv", {"layout": "codebook"})


def with_reference_sheet(study: Study, sheet: Source) -> Study:
    """The sheet becomes the coder ``REFERENCE_SHEET``."""
    added = _with_sheet(study, sheet, "reference.csv", {"coder": REFERENCE_SHEET, "layout": "sheets"})
    options = combined(added.options, {"kinds": {REFERENCE_SHEET: "reference"}})
    if options.get("coders"):
        options["coders"] = [*options["coders"], REFERENCE_SHEET]
    return Study(added.source, options)


def _with_sheet(study: Study, sheet: Source, name: str, options: Mapping[str, Any]) -> Study:
    """What was said about the other sheets' columns is not for this one."""
    if isinstance(study.source, Ratings):
        raise InputError("These ratings are already read, so no sheet can be added. Pass the sheets themselves.")
    if isinstance(sheet, pd.DataFrame):
        has_ids = any(sheet.index.names) or sheet.index.dtype.kind not in "iu"
        sheet = SourceFile(name, sheet.to_csv(index=has_ids).encode("utf-8-sig"))
    present = open_source(study.source)
    opened = with_own_names([*present, *open_source(sheet, name)])
    tables = dict(study.options.get("tables", {}))
    for each in opened[len(present) :]:
        tables[each.part.name] = {**dict.fromkeys(ABOUT_COLUMNS), **options, **tables.get(each.part.name, {})}
    are_files = all(isinstance(each.part, SourceFile) and not each.coder for each in opened)
    return Study(tuple(each.part if are_files else each for each in opened), {**study.options, "tables": tables})


def with_files(study: Study, files: Sequence[SourceFile]) -> Study:
    """A file takes the place of one of the same name, unless both come at once."""
    named, arrived = {file.name: file for file in study.files}, set()
    for file in files:
        name = file.name
        while name in arrived and named[name].data != file.data:
            name = f"another {name}"
        arrived.add(name)
        named[name] = file if name == file.name else SourceFile(name, file.data)
    if not study.files:
        return Study(tuple(named.values()), study.options)
    options = stated_per_table(study.options, study)
    for table in study.reader.tables.values():
        if table.scopes[0] in arrived and table.name in options.get("tables", {}):  # its rows are others now
            options = with_options(options, {"first_row": None, "last_row": None}, table.name)
    return _with_filters(Study(tuple(named.values()), options), study)


def _with_filters(study: Study, before: Study) -> Study:
    """A sheet that is added gets the row filter of those that have its columns."""
    filters = [table.rows.where for table in before.reader.draft.values() if table.rows.where]
    added = [table for name, table in study.reader.draft.items() if name not in before.reader.draft] if filters else []
    for table in added:
        names = {column.name for column in table.columns}
        if where := next((dict(each) for each in filters if dict(each).keys() <= names), None):
            study = corrected(study, {"where": where}, table.name)
    return study


def file_of(study: Study, table: str) -> SourceFile:
    """The uploaded file that a table came from. A file that could not be parsed stands for itself."""
    scopes = study.reader.tables[table].scopes if table in study.reader.tables else [table]
    return next(file for file in study.files if file.name in scopes)


def without_file(study: Study, name: str) -> Study:
    files = tuple(file for file in study.files if file.name != name)
    tables = study.options.get("tables", {})
    kept = {key: own for key, own in tables.items() if key != name and not key.startswith((f"{name} [", f"{name}/"))}
    return Study(files, with_options(study.options, {"tables": kept or None})) if files else Study()


def as_earlier_round(study: Study, files: Sequence[SourceFile]) -> Study:
    """Other files, read with the study's codebook and corrections."""
    books = {study.reader.tables[table.name].file for table in study.ratings.reading.tables if table.use == "codebook"}
    books -= set(study.ratings.sources)
    tables, options = study.options.get("tables", {}), dict(study.options)
    if len(study.ratings.sources) == 1 and (own := tables.get(study.ratings.sources[0])):
        options["tables"] = {file.name: own for file in files} | tables
    return Study(with_files(Study(tuple(file for file in study.files if file.name in books)), files).source, options)


def pasted_file(study: Study, text: str) -> SourceFile:
    if not text.strip():
        raise InputError("Nothing was pasted. Copy the cells with their header, and paste them into the box.")
    taken = {file.name for file in study.files}
    names = (f"{PASTED_PREFIX} {number}.txt" for number in range(1, len(taken) + 2))
    return SourceFile(next(name for name in names if name not in taken), text.encode("utf-8-sig", "replace"))
