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
        stated = [*self.options.roles, *self.options.coder_of, *self.options.item_of, *self.options.unit_of]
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
        options, is_alone = self.own_options[table.name], len(self.tables) == 1
        is_passed_over = tables.is_passed_over(table, options, self.tables.values())
        self._revise([TableReading(table.name, "nothing", left_out=Reason.STATED if is_passed_over else None)])
        is_guide = table.title in vocabulary.GUIDE and not is_alone and not tables.is_chosen(table, options)
        is_named_aside = is_guide or (table.title in vocabulary.CODEBOOK and options.skip is None)
        if is_named_aside and not is_passed_over and options.layout != "codebook":
            tables.ask_about_lookalike(table, self.tables.values())
        if is_passed_over or is_guide:
            return None
        if table.nested and options.records is None:
            choices = [
                Choice(f"Each entry of “{field}” is a row", for_tables([table.name], {"records": field}))
                for field in table.nested
            ]
            choices.append(Choice("Each record is one row", for_tables([table.name], {"records": ""})))
            raise Question(f"The records of “{table.name}” hold lists. Where are the ratings?", choices, table.name)
        is_book = options.layout == "codebook" or (
            not is_alone and table.title in vocabulary.CODEBOOK and options.skip is None
        )
        is_headed = (
            is_book or options.layout == "crosstab" or (options.layout == "counts" and options.header_row is None)
        )
        is_stated = table.in_memory and bool(options.coders)
        sheet = cut(
            table, find_rows(table, options, is_headed, may_ask=not is_book and not is_stated and not table.tool)
        )
        self._revise(
            [TableReading(table.name, "nothing", rows=sheet.layout, columns=tuple(map(ColumnReading, sheet.columns)))]
        )
        if not len(sheet.rows) and (options.where or options.first_row or options.last_row):
            raise InputError(f"No row of “{table.name}” is left by its filter, first row and last row. Widen them.")
        if not len(sheet.rows):
            return None
        if not is_book and not table.is_hidden and table.title not in vocabulary.ASIDE:
            unseen.ask_about_formulas(sheet, options)
        if is_book or (not is_alone and options.skip is None and own_formats.is_codebook(sheet)):
            self._revise([own_formats.codebook_reading(sheet)])
            return None
        lacks_id = options.id_col and not any(map(sheet.find, options.id_col))
        if table.worksheet and lacks_id and options.id_col == self.options.id_col:
            self._revise([self.draft[table.name].but(left_out=Reason.NO_ID_COLUMN)])
            return None
        return sheet

    def _settle_shapes(self) -> None:
        references = [reading for member in self.members.values() if (reading := own_formats.reference_reading(member))]
        self._revise(references)
        groups = tables.groups_of_alike(
            [each for name, each in self.members.items() if self.draft[name].use == "nothing"]
        )
        is_alone = len(groups) == 1 and not references
        pools = [SheetPool(group, is_alone) for group in groups]
        shapes = list(map(settle_shape, pools))
        # Sheets of one coder each find their ids together, however their other columns are headed.
        owned: dict[object, list[tuple[SheetPool, Shape]]] = defaultdict(list)
        for pool, shape in zip(pools, shapes, strict=True):
            has_items_in_rows = "item" in map(vocabulary.words, pool.headers) or bool(pool.with_role("item"))
            owned[has_items_in_rows if shape.layout == "sheets" else pool].append((pool, shape))
        for alike in owned.values():
            pool, shape = alike[0]
            if len(alike) > 1:
                pool = SheetPool(
                    [member for each, _ in alike for member in each.members], len(owned) == 1 and not references
                )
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
