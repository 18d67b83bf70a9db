"""The roles in a pool of sheets, and how they are written out as the reading of each sheet."""

from dataclasses import dataclass, field

from reliability_core.data.errors import InputError
from reliability_core.data.ledger import Reason
from reliability_core.data.reading import ColumnReading, Expansion, Position, Role, TableReading
from reliability_core.data.wording import quoted
from reliability_core.sheets.options import by_name
from reliability_core.sheets.profile import share_a_scale
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.pool import PooledSheet, SheetPool
from reliability_core.sheets.propose.totals import is_total
from reliability_core.sheets.sheet import Sheet

MOST_COMPARED = 50


@dataclass
class ColumnRoles:
    """What each column of a pool is. Any that is not named here is context."""

    ratings: dict[str, ColumnReading]
    ids: list[str] = field(default_factory=list)
    coders: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    occasions: list[str] = field(default_factory=list)
    left_out: dict[str, Reason] = field(default_factory=dict)
    position: Position | None = None
    expansion: Expansion | None = None

    @property
    def keys(self) -> dict[str, Role]:
        roles = (
            (self.ids, Role.ID),
            (self.coders, Role.CODER),
            (self.items, Role.ITEM),
            (self.occasions, Role.OCCASION),
        )
        return {name: role for names, role in roles for name in names}


def rating(
    name: str, coder: str | None = None, item: str | None = None, unit: str | None = None, is_reference: bool = False
) -> ColumnReading:
    return ColumnReading(name, Role.RATING, coder, item, unit, is_reference)


def table_readings(pool: SheetPool, roles: ColumnRoles, layout: str) -> list[TableReading]:
    if not roles.ratings:
        raise InputError(
            f"“{pool.table}” has no column of ratings: {quoted(pool.headers)} look like ids, text or notes. "
            "Choose the columns to read, or check the header row and the delimiter.",
            see=["columns"],
        )
    roles.occasions = pool.with_role("occasion")
    roles.left_out = _could_have_been_ratings(pool, roles) | roles.left_out
    readings = []
    for place, member in enumerate(pool.members):
        headers = {name: header for name, own in pool.headers.items() if (header := own[place])}
        columns = _cross_table(member) if layout == "crosstab" else _columns(pool, member, headers, roles, layout)
        filled = [headers[name] for name in pool.written_once if name in roles.keys and name in headers]
        unrated = [column.name for column in columns if column.role in (Role.CONTEXT, Role.ID)]
        rows = member.sheet.layout
        is_aligned = roles.position == "unit" and member.options.by_position
        readings.append(
            TableReading(
                member.sheet.name,
                rows=rows.but(fill_down=(*rows.fill_down, *filled)),
                layout=layout,
                columns=tuple(columns),
                text=coded_text(member.sheet, unrated),
                position="aligned unit" if is_aligned else roles.position,
                expansion=roles.expansion,
                duplicates=member.options.duplicates,
                order_by=member.options.order_by,
            )
        )
    return readings


def _could_have_been_ratings(pool: SheetPool, roles: ColumnRoles) -> dict[str, Reason]:
    """The other columns that share the labels of the ratings, or that were asked about."""
    if all(member.is_fully_stated for member in pool.members):
        return {}
    taken = {*roles.ratings, *roles.keys, *pool.probabilities, *pool.written_once}
    rated = [pool.profile(name) for name in list(roles.ratings)[:MOST_COMPARED]]
    is_grid = len({column.item for column in roles.ratings.values() if column.coder}) > 1
    found = dict.fromkeys(pool.rating_like, Reason.UNPAIRED if is_grid else Reason.NOT_A_CODER)
    closed = pool.headers.keys() - pool.open_columns - taken
    found |= {name: Reason.STATED for name in closed if pool.profile(name).may_be_ratings}
    from_tool = {name for member in pool.members for name in member.preset}
    for name in (name for name in found.keys() & from_tool if not pool.answered(name)):
        found[name] = Reason.FROM_THE_TOOL
        if pool.profile(name).is_numeric or vocabulary.describes_work(name):  # timers and flags
            del found[name]
    coders = {column.coder for column in roles.ratings.values() if column.coder and is_grid}

    def is_like_a_rating(name: str) -> bool:
        names_a_coder = any(vocabulary.extends(name, coder) for coder in coders) and not vocabulary.describes_work(name)
        return names_a_coder or any(share_a_scale(pool.profile(name), each) for each in rated)

    return {
        name: reason
        for name, reason in found.items()
        if name not in taken and (pool.answered(name) or is_like_a_rating(name))
    }


def _columns(
    pool: SheetPool, member: PooledSheet, headers: dict[str, str], roles: ColumnRoles, layout: str
) -> list[ColumnReading]:
    """The keys come first, in the order in which they make up the id."""
    columns = {
        headers[name]: ColumnReading(headers[name], role) for name, role in roles.keys.items() if name in headers
    }
    is_owned = not roles.coders and layout in ("sheets", "applied")
    has_one_item = len({column.item for column in roles.ratings.values()}) == 1 and not roles.items
    names = {header: name for name, header in headers.items()}
    for header in (header for header in member.sheet.columns if header not in columns):
        column = roles.ratings.get(names[header])
        if column is None or member.roles.get(header) == "context":
            columns[header] = ColumnReading(header, left_out=roles.left_out.get(names[header]))
            continue
        if is_owned and not column.is_reference:
            is_final = member.owner in vocabulary.GOLD or member.owner in vocabulary.ONLY_SETTLED
            is_the_key = header in vocabulary.GOLD and len(roles.ratings) == len(pool.members) == 1
            is_final = is_final or (is_the_key and not pool.is_alone)
            column = column.but(coder=member.owner, is_reference=is_final)
        options = member.options
        columns[header] = column.but(
            name=header,
            coder=by_name(options.coder_of, header) or column.coder,
            item=by_name(options.item_of, header) or (options.item if has_one_item else None) or column.item,
            unit=by_name(options.unit_of, header) or column.unit or options.unit,
            occasion=by_name(options.occasion_of, header) or options.occasion,
        )
    rated = [header for header, column in columns.items() if column.role is Role.RATING]
    for header in (headers[name] for name in pool.probabilities if name in headers and rated):
        columns[header] = ColumnReading(header, Role.PROBABILITY, of=_probability_owner(header, rated, member.sheet))
    return list(columns.values())


def _cross_table(member: PooledSheet) -> list[ColumnReading]:
    """The coders' names may stand in the corner, and above the labels."""
    sheet = member.sheet
    corner, *labels = sheet.columns
    above = sheet.table.rows([sheet.layout.header[0] - 2])[0] if sheet.layout.header > (1,) else []
    titles = [sheet.headers[corner], *filter(None, above[sheet.places[corner] + 1 :])]
    down, across = titles if len(set(filter(None, titles))) == len(titles) == 2 else ("rows", "columns")
    item = member.options.item
    if not any(sheet.headers.values()):
        raise InputError(
            f"“{sheet.name}” is no cross table: that needs its labels above the columns and before the rows."
        )
    cells = {name: sheet.columns[name].cells() for name in labels}
    counts = []
    for name in labels:
        others = [own for other, own in cells.items() if other != name] if name in vocabulary.TOTAL else []
        counts.append(ColumnReading(name) if is_total(name, cells[name], others) else rating(name, across, item))
    return [ColumnReading(corner, Role.LABEL, coder=down), *counts]


def _probability_owner(header: str, rated: list[str], sheet: Sheet) -> str:
    """The column of ratings that is named in the header, or else the only model's, or else the one before."""
    named = [name for name in rated if vocabulary.extends(header, name)]
    models = [name for name in rated if name in vocabulary.MODEL]
    before = [name for name in rated if sheet.places[name] < sheet.places[header]]
    if named:
        return max(named, key=len)
    return models[0] if len(models) == 1 else (before[-1:] or rated)[0]


def coded_text(sheet: Sheet, names: list[str]) -> str | None:
    named = [name for name in names if name in vocabulary.TEXT and not sheet.profiles[name].is_numeric]
    if len(named) == 1:
        return named[0]
    passages = [name for name in names if name not in vocabulary.NOTES and sheet.profiles[name].is_prose]
    return next(iter([name for name in named if name in passages] or named or passages), None)
