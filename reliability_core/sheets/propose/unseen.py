"""What a workbook holds, and does not show or does not store."""

from collections.abc import Iterable, Mapping, Sequence

from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.reading import Role, TableReading
from reliability_core.data.wording import quoted
from reliability_core.sheets.options import ReadOptions, by_name, for_tables
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.doubts import Doubt, ask_together
from reliability_core.sheets.propose.pool import PooledSheet
from reliability_core.sheets.propose.tables import is_chosen, whether_read
from reliability_core.sheets.sheet import Sheet


def ask_about_hidden_worksheets(members: Iterable[PooledSheet]) -> None:
    for member in members:
        table = member.sheet.table
        if table.is_hidden and not is_chosen(table, member.options) and member.alone.rating_like:
            raise whether_read(f"The worksheet “{table.name}” is hidden. Does it count?", table, is_likely=False)


def ask_about_hidden_columns(readings: Sequence[TableReading], members: Mapping[str, PooledSheet]) -> None:
    names, table = {}, ""
    for reading in (each for each in readings if each.use == "ratings"):
        member = members[reading.name]
        for name in reading.named(Role.RATING):
            is_hidden = member.sheet.places[name] in member.sheet.table.hidden_columns
            if is_hidden and not member.alone.is_named_by_user(name):
                names[name], table = [name], table or reading.name
    if names:
        doubts = [Doubt(name, f"is a hidden column of “{table}”", ("context", "rating")) for name in names]
        raise ask_together(doubts, {"context": "left out", "rating": "read as ratings"}, names, table)


def ask_about_formulas(sheet: Sheet, options: ReadOptions) -> None:
    """A program that writes a workbook leaves its formulas for the spreadsheet to work out."""
    names = [name for name, place in sheet.places.items() if place in sheet.table.uncalculated_columns]
    names = [name for name in names if by_name(options.roles, name) != "context" and name not in vocabulary.SUMMARY]
    if not names:
        return
    text = (
        f"“{sheet.name}” has formulas with no stored value in {quoted(names)}. "
        "Open it in Excel or LibreOffice, let it recalculate, and save it."
    )
    if len(sheet.columns) - len(names) < 2:
        raise InputError(text)
    leave_out = for_tables([sheet.name], {"roles": dict.fromkeys(names, "context")})
    raise Question(f"{text} Or can they be left out?", [Choice("They hold no ratings", leave_out)], sheet.name, names)
