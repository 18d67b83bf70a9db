"""A corpus or a codebook as a plain sheet, with nothing read as ratings."""

import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.sheets.files import Parsing
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.header import find_rows
from reliability_core.sheets.sheet import Sheet, cut
from reliability_core.sheets.sources import Source, open_source, tables_of


def first_sheets(source: Source) -> list[Sheet]:
    """The tables with rows, each under its first header."""
    tables = tables_of(open_source(source), lambda name: Parsing()).values()
    sheets = (cut(table, find_rows(table, ReadOptions(), is_headed=True, may_ask=False)) for table in tables)
    return [sheet for sheet in sheets if len(sheet.rows) and sheet.table.worksheet not in vocabulary.GUIDE]


def first_sheet(source: Source) -> Sheet:
    if sheets := first_sheets(source):
        return sheets[0]
    name = "The DataFrame" if isinstance(source, pd.DataFrame) else f"“{getattr(source, 'name', source)}”"
    raise InputError(f"{name} has no rows. Give it a header and a row for each unit.")
