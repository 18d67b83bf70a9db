"""The steps of a proposal: the tables, their shape, their doubtful columns, and then what the cells mean."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.ledger import Reason
from reliability_core.data.reading import ColumnReading, Reading, Role, TableReading
from reliability_core.sheets.apply.rows import KeylessRows, RepeatedRows
from reliability_core.sheets.apply.runs import Gathered, gather
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import ReadOptions, for_tables
from reliability_core.sheets.propose import overlap, own_formats, tables, unseen, vocabulary
from reliability_core.sheets.propose.candidates import Shape
from reliability_core.sheets.propose.header import find_rows
from reliability_core.sheets.propose.item_columns import Changes, settle_items
from reliability_core.sheets.propose.item_names import match_items
from reliability_core.sheets.propose.meaning import complete
from reliability_core.sheets.propose.pool import PooledSheet, SheetPool
from reliability_core.sheets.propose.presets import roles_for
from reliability_core.sheets.propose.repeats import keyless_question, repeats_question
from reliability_core.sheets.propose.roles import table_readings
from reliability_core.sheets.propose.shapes import settle_shape
from reliability_core.sheets.sheet import Sheet, cut
from reliability_core.sheets.tools.recognise import presets_for


class Proposer:
    """``draft`` holds each table as far as it is understood, for a page to show beside a question or a refusal."""

    def __init__(self, found: Mapping[str, Table], options: ReadOptions) -> None:
        self.tables, self.options = found, options
        self.own_options = {name: options.for_table(*table.scopes) for name, table in found.items()}
        self.draft = {name: TableReading(name, "nothing") for name in found}
        self.members: dict[str, PooledSheet] = {}
        self.presets: dict[str, Mapping[str, str]] = {}

    def propose(self) -> tuple[Reading, Gathered]:
        tables.require_worksheets(self.options, self.tables.values())
        for name, preset in presets_for(self.tables, self.own_options).items():
            self.presets[name] = preset.roles
            self.own_options[name] = preset.options
        self._settle_tables()
        self._settle_shapes()
        self._change(overlap.settle_missing_ids(list(self.draft.values()), self.members))
        gathered = self._gather()
        overlap.ask_about_strays(gathered, self.members)
        for step in (settle_items, overlap.sheets_as_items, match_items):
            if changes := step(gathered, self.members):
                self._change(changes)
                gathered = self._gather()
        unseen.ask_about_hidden_columns(list(self.draft.values()), self.members)
        overlap.ask_about_copies(gathered, self.members)
        return complete(gathered, self.members, self.options), gathered

    def keeping(self, settled: Sequence[TableReading]) -> tuple[Reading, Gathered]:
        """With the rows and columns of an earlier reading, whatever would be proposed for them today."""
        self._revise(settled)
        for table in settled:
            self.members[table.name] = PooledSheet(
                cut(self.tables[table.name], table.rows), self.own_options[table.name], ""
            )
        gathered = self._gather()
        return complete(gathered, self.members, self.options), gathered

    def _revise(self, readings: Sequence[TableReading]) -> None:
        for reading in readings:
            table = self.tables[reading.name]
            self.draft[table.name] = reading.but(
                encoding=table.encoding, delimiter=table.delimiter, records=table.records
            )

    def _change(self, changes: Changes) -> None:
        for name in {name for name, _ in changes}:
            columns = [changes.get((name, column.name), column) for column in self.draft[name].columns]
            rated = {column.name for column in columns if column.role is Role.RATING}
            columns = [ColumnReading(each.name) if each.of and each.of not in rated else each for each in columns]
            self.draft[name] = self.draft[name].but(columns=tuple(columns))

    def _settle_tables(self) -> None:
        sheets = [sheet for table in self.tables.values() if (sheet := self._sheet(table))]
        self._take(sheets)
        if len(sheets) > 1:
            rated = [each.sheet for each in self.members.values() if tables.may_hold_ratings(each)] or sheets
            files = [sheet.name for sheet in sheets if sheet not in rated and not sheet.table.worksheet]
            self._revise([self.draft[name].but(left_out=Reason.NO_RATINGS) for name in files])
            self._take(rated)
            side = tables.side_tables(list(self.members.values()))
            self._revise([self.draft[each.sheet.name].but(left_out=Reason.NO_RATINGS) for each in side])
            self._take([each.sheet for each in self.members.values() if each not in side])
        unseen.ask_about_hidden_worksheets(self.members.values())
        tables.ask_about_versions(list(self.members.values()))
        tables.ask_about_worksheets(list(self.members.values()), self.options)
        self._require_stated_columns()

    def _require_stated_columns(self) -> None:
        stated = [*self.options.roles, *self.options.coder_of, *self.options.item_of, *self.options.unit_of]
        stated += [*self.options.occasion_of, *filter(None, [self.options.occasion_col])]
        for name in stated if self.members else ():
            if not any(member.sheet.find(name) for member in self.members.values()):
                next(iter(self.members.values())).sheet.require(name)

    def _take(self, sheets: list[Sheet]) -> None:
        owners = tables.owners_of(sheets, self.own_options)
        self.members = {
            sheet.name: PooledSheet(sheet, self.own_options[sheet.name], owners[sheet.name], self.presets[sheet.name])
            for sheet in sheets
        }

    def _sheet(self, table: Table) -> Sheet | None:
        """The table's rows and columns, if it may hold ratings."""
        options = self.own_options[table.name]
        if self._is_passed_over(table, options):
            return None
        if table.nested and options.records is None:
            raise _records_question(table)
        is_codebook = options.layout == "codebook" or (
            self._may_be_codebook(options) and table.title in vocabulary.CODEBOOK
        )
        sheet = _cut_out(table, options, is_codebook)
        columns = tuple(map(ColumnReading, sheet.columns))
        self._revise([TableReading(table.name, "nothing", rows=sheet.layout, columns=columns)])
        if not len(sheet.rows):
            if options.where or options.first_row or options.last_row:
                raise InputError(f"No row of “{table.name}” is left by its filter, first row and last row. Widen them.")
            return None
        if not is_codebook and not table.is_hidden and table.title not in vocabulary.ASIDE:
            unseen.ask_about_formulas(sheet, options)
        if is_codebook or (self._may_be_codebook(options) and own_formats.is_codebook(sheet)):
            self._revise([own_formats.codebook_reading(sheet)])
            return None
        if self._lacks_the_stated_id(sheet, options):
            self._revise([self.draft[table.name].but(left_out=Reason.NO_ID_COLUMN)])
            return None
        return sheet

    def _is_passed_over(self, table: Table, options: ReadOptions) -> bool:
        """The user has left it out, or it is named like instructions. Asks if such a name may mislead."""
        is_left_out = tables.is_passed_over(table, options, self.tables.values())
        self._revise([TableReading(table.name, "nothing", left_out=Reason.STATED if is_left_out else None)])
        if is_left_out:
            return True
        is_guide = table.title in vocabulary.GUIDE and len(self.tables) > 1 and not tables.is_chosen(table, options)
        is_named_codebook = table.title in vocabulary.CODEBOOK and options.skip is None
        if (is_guide or is_named_codebook) and options.layout != "codebook":
            tables.ask_about_lookalike(table, self.tables.values())
        return is_guide

    def _may_be_codebook(self, options: ReadOptions) -> bool:
        """A lone table, or one that the user has said to read, holds ratings."""
        return len(self.tables) > 1 and options.skip is None

    def _lacks_the_stated_id(self, sheet: Sheet, options: ReadOptions) -> bool:
        """A worksheet without the id column that was named for the whole study."""
        if not sheet.table.worksheet or not options.id_col or options.id_col != self.options.id_col:
            return False
        return not any(map(sheet.find, options.id_col))

    def _settle_shapes(self) -> None:
        references = list(filter(None, map(own_formats.reference_reading, self.members.values())))
        self._revise(references)
        unread = [member for name, member in self.members.items() if self.draft[name].use == "nothing"]
        groups = tables.groups_of_alike(unread)
        pools = [SheetPool(group, is_alone=len(groups) == 1 and not references) for group in groups]
        shapes = list(map(settle_shape, pools))
        # Sheets of one coder each find their ids together, however their other columns are headed.
        together: dict[object, list[tuple[SheetPool, Shape]]] = defaultdict(list)
        for pool, shape in zip(pools, shapes, strict=True):
            key = _has_items_in_rows(pool) if shape.layout == "sheets" else pool
            together[key].append((pool, shape))
        for alike in together.values():
            pool, shape = alike[0]
            if len(alike) > 1:
                members = [member for each, _ in alike for member in each.members]
                pool = SheetPool(members, is_alone=len(together) == 1 and not references)
            self._revise(table_readings(pool, roles_for(pool, shape), shape.layout))

    def _gather(self) -> Gathered:
        try:
            return gather(self.tables, list(self.draft.values()), tuple(self.options.rename.items()))
        except KeylessRows as keyless:
            raise keyless_question(keyless, self.draft[keyless.sheet.name]) from None
        except RepeatedRows as repeats:
            reading = self.draft[repeats.sheet.name]
            alike = [
                name
                for name, other in self.draft.items()
                if other.layout == reading.layout and other.named(Role.ID) == reading.named(Role.ID)
            ]
            raise repeats_question(repeats, reading, alike) from None


def _records_question(table: Table) -> Question:
    choices = [
        Choice(f"Each entry of “{field}” is a row", for_tables([table.name], {"records": field}))
        for field in table.nested
    ]
    choices.append(Choice("Each record is one row", for_tables([table.name], {"records": ""})))
    return Question(f"The records of “{table.name}” hold lists. Where are the ratings?", choices, table.name)


def _cut_out(table: Table, options: ReadOptions, is_codebook: bool) -> Sheet:
    has_labels_as_header = options.layout == "crosstab" or (options.layout == "counts" and options.header_row is None)
    is_stated = table.in_memory and bool(options.coders)
    may_ask = not (is_codebook or is_stated or table.tool)
    return cut(table, find_rows(table, options, is_headed=is_codebook or has_labels_as_header, may_ask=may_ask))


def _has_items_in_rows(pool: SheetPool) -> bool:
    return "item" in map(vocabulary.words, pool.headers) or bool(pool.with_role("item"))
