"""Whether some files hold marked passages, and which reader each is for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.ratings import LogEntry
from reliability_core.data.reading import Rows
from reliability_core.sheets.apply.codebook import Codebook
from reliability_core.sheets.files import SourceFile, refusing
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import PASSAGE_ROLES, ReadOptions
from reliability_core.sheets.propose import own_formats, vocabulary
from reliability_core.sheets.propose.header import find_rows
from reliability_core.sheets.sheet import Sheet, cut
from reliability_core.sheets.sources import Opened
from reliability_core.spans.reading import columns, records, spreadsheet
from reliability_core.spans.reading.brat import read_brat
from reliability_core.spans.reading.fixed_units import are_fixed, has_a_column_per_coder
from reliability_core.spans.reading.marks import Marks, rows_of, text_of
from reliability_core.spans.reading.matching import with_spellings_matched
from reliability_core.spans.reading.passage_sheet import PassageSheet, ask_about_titles, read_sheets
from reliability_core.spans.reading.several_codes import with_codes_split

JSON = (".json", ".jsonl", ".ndjson")
ROWS_SEARCHED = 6  # for a header with offsets, which is all that other sheets pay for


class Finder:
    """``marks`` is empty where the files are ordinary sheets."""

    def __init__(self, opened: Sequence[Opened], options: ReadOptions) -> None:
        self.options = options
        self.log: list[LogEntry] = []
        self.files: dict[str, SourceFile] = {}
        self.owners: dict[str, str] = {}
        self.unopened: list[InputError] = []
        self.sheets: list[PassageSheet] = []
        self.frames = [part for part, _ in opened if isinstance(part, Table)]
        for part, coder in (each for each in opened if isinstance(each.part, SourceFile)):
            try:
                with refusing(part.name):
                    members = part.members if isinstance(part, SourceFile) and part.members is not None else [part]
            except InputError as error:
                self.unopened.append(error)
                continue
            self.files |= {each.name: each for each in members if isinstance(each, SourceFile) and self._is_read(each)}
            self.owners |= dict.fromkeys((each.name for each in members), coder)

    def _is_read(self, file: SourceFile) -> bool:
        return not self.options.for_table(file.name.partition("/")[0], file.name).skip

    @cached_property
    def _every_options(self) -> list[ReadOptions]:
        return [self.options, *map(self.options.for_table, self.options.tables)]

    @cached_property
    def is_stated(self) -> bool:
        has_roles = any(role in PASSAGE_ROLES for each in self._every_options for role in each.roles.values())
        return has_roles or bool(self.options.cut) or any(each.layout == "passages" for each in self._every_options)

    def _named(self, *suffixes: str) -> list[SourceFile]:
        return [file for name, file in self.files.items() if name.lower().endswith(suffixes)]

    def marks(self) -> list[Marks]:
        if self._named(".qde"):
            from reliability_core.spans.reading.refi import read_refi  # only these need an XML parser

            return read_refi(self.files, self.owners)
        if self._named(".ann"):
            return read_brat(self.files, self.owners)
        is_a_layout_stated = any(
            each.id_col or each.columns or each.layout not in (None, "codebook") for each in self._every_options
        )
        if is_a_layout_stated and not self.is_stated:
            return []
        exports = [records.read_records(file, self.owners[file.name], self.is_stated) for file in self._named(*JSON)]
        found = [marks for marks in exports if marks]
        skipped = {marks.source for marks in found}
        tables = [
            table for table in self._tables(skipped) if len(table) and not self.options.for_table(*table.scopes).skip
        ]
        found += filter(None, (self._label_studio(table) for table in tables if table.tool == "Label Studio"))
        self.sheets = self._with_offsets([table for table in tables if table.tool != "Label Studio"], bool(found))
        if self.sheets and not found and not self.is_stated and self._are_ratings():
            return []
        return found + self._of_sheets(is_alone=len(found) + len(self.sheets) == 1)

    def _are_ratings(self) -> bool:
        sources = {each.sheet.table.file for each in self.sheets}
        texts = [file.name for file in self._named(".txt") if file.name not in sources]
        return any(map(has_a_column_per_coder, self.sheets)) or are_fixed(self.sheets, texts)

    def _of_sheets(self, is_alone: bool) -> list[Marks]:
        for each in self.sheets:
            columns.require_roles(each.sheet, each.roles)
            columns.ask_about_doubts(each.sheet, each.roles, each.options, is_alone)
            self.log.append(LogEntry(each.sheet.name, f"Marked passages. {columns.roles_in_words(each.roles)}"))
        ask_about_titles(self.sheets)
        return with_codes_split(with_spellings_matched(read_sheets(self.sheets), self.log), self.options)

    def _tables(self, skipped: set[str]) -> Iterator[Table]:
        """A file that is no table may be a document's text."""
        yield from self.frames
        for name, file in self.files.items():
            with suppress(InputError):
                yield from () if name in skipped else file.tables(self.options.parsing_of)

    def _sheet(self, table: Table) -> tuple[Sheet, ReadOptions]:
        options = self.options.for_table(*table.scopes)
        return cut(table, find_rows(table, options, is_headed=True, may_ask=False)), options

    def _with_offsets(self, tables: list[Table], has_exports: bool) -> list[PassageSheet]:
        likely = [table for table in tables if _has_offset_headers(table)]
        if self.is_stated and not likely and not has_exports:
            likely = [table for table in tables if not table.file.lower().endswith(".txt")]
        is_one_file, sheets = len({table.file for table in likely}) == 1, []
        for table in likely:
            sheet, options = self._sheet(table)
            roles = columns.find_roles(sheet, options)
            is_other = own_formats.is_codebook(sheet) or (len(tables) > 1 and len(sheet.columns) < 3)
            if (self.is_stated and not is_other) or spreadsheet.has_offsets(sheet, roles):
                coder = options.coder or table.coder or self.owners.get(table.file, "")
                sheets.append(PassageSheet(sheet, roles, options, table.title if is_one_file else table.stem, coder))
        return sheets

    def _label_studio(self, table: Table) -> Marks | None:
        sheet = (
            cut(table, Rows(header=(table.tool_header,), first=table.tool_header + 1)) if table.header is None else None
        )
        if sheet is None or not any(
            own.texts[own.codes[0]].as_py().startswith('[{"') for own in sheet.columns.values()
        ):
            return None
        rows = pd.DataFrame({name: column.cells() for name, column in sheet.columns.items()}).to_dict("records")
        with refusing(table.name):
            return records.marks_of(table.name, table.stem, list(map(records.flat_label_studio, rows)), self.is_stated)

    def companions(self, found: list[Marks]) -> list[Marks]:
        """The texts, lengths and codebooks beside the passages. Whatever else there is goes into the log."""
        if self._named(".qde", ".ann"):
            used = {name for name in self.files if "/" in name or name.lower().endswith((".qde", ".ann", ".txt"))}
            return list(self._from_other_sheets(used, set()))
        documents = {name for marks in found for name in marks.rows.document.cat.categories}
        documents |= {name for marks in found for name, _ in marks.also_read}
        sources, texts = {marks.source for marks in found}, Marks("the texts", "", found[0].rows[:0])
        by_stem = {_without_suffix(name): name for name in documents} | {name: name for name in documents}
        plain = [file for file in self._named(".txt") if file.name not in sources]
        used = set(sources)
        for file in plain:
            name = PurePosixPath(file.name).name
            is_the_one = documents == {spreadsheet.ONLY_DOCUMENT} and len(plain) == 1
            if document := spreadsheet.ONLY_DOCUMENT if is_the_one else by_stem.get(name) or by_stem.get(name[:-4]):
                texts.texts[document] = text_of(file)
                used.add(file.name)
        return [texts, *self._from_other_sheets(used, sources)]

    def _from_other_sheets(self, used: set[str], sources: set[str]) -> Iterator[Marks]:
        unread = dict.fromkeys(name for name in self.files if name not in used)
        for table in self._tables(used):
            unread.pop(table.file, None)
            marks = None
            if table.name in sources:
                continue
            if len(table) and not table.file.lower().endswith(".txt"):
                sheet, options = self._sheet(table)
                is_codebook = options.layout == "codebook" or own_formats.is_codebook(sheet)
                marks = (
                    _codebook(sheet)
                    if is_codebook
                    else spreadsheet.read_documents(sheet, columns.find_roles(sheet, options))
                )
            if marks:
                yield marks
            else:
                unread[table.name] = None
        self.log += [
            LogEntry(name, "Left out: no passages were read from it, and it is no document's text.", True)
            for name in unread
        ]


def _without_suffix(name: str) -> str:
    return name.rpartition(".")[0] or name


def _has_offset_headers(table: Table) -> bool:
    top = [table.header] if table.header is not None else table.rows(slice(ROWS_SEARCHED))
    short = [[cell for cell in row if 1 < len(cell) < 30 and cell[0].isalpha()] for row in top]
    return any(all(any(cell in names for cell in row) for names in (vocabulary.START, vocabulary.END)) for row in short)


def _codebook(sheet: Sheet) -> Marks:
    codebook = Codebook()
    codebook.add(sheet, own_formats.codebook_reading(sheet))
    return Marks(sheet.name, "", rows_of([]), parents=codebook.parents)
