"""Segments that were cut beforehand have a start and an end too, but they are ordinary units."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import for_pandas
from reliability_core.sheets.options import for_tables
from reliability_core.sheets.propose.units import FIXED
from reliability_core.spans.reading.columns import CODE, DOCUMENT, LIKE_A_CODE, SOURCE
from reliability_core.spans.reading.passage_sheet import PassageSheet
from reliability_core.spans.reading.spreadsheet import offsets_in

PLACE = ["document", "start", "end"]
MOST_COMPARED = 40  # columns


def has_a_column_per_coder(each: PassageSheet) -> bool:
    """No column names the coder, and two that are not called codes share their labels."""
    if "coder" in each.roles:
        return False
    names = [
        name
        for name in each.sheet.columns
        if name not in each.roles.values() and name not in CODE and name not in LIKE_A_CODE
    ]
    profiles = [each.sheet.profiles[name] for name in names[-MOST_COMPARED:]]
    labels = [set(profile.texts) for profile in profiles if not profile.is_prose]
    return any(2 * len(one & other) > len(one | other) for one, other in combinations(labels, 2))


def are_fixed(sheets: Sequence[PassageSheet], texts: Sequence[str]) -> bool:
    """They are if all coders of a document have each one. ``texts`` are the files that may be documents."""
    as_written = pd.concat(map(_places, sheets))
    rows = as_written.drop_duplicates()
    n_coders = rows.groupby("document").coder.nunique()
    places = rows.drop_duplicates(PLACE)
    if n_coders.max() < 2:
        return _each_comes_as_often(sheets, as_written)
    share = len(rows) / n_coders[places.document].sum()
    if share == 1 and not texts:
        return True
    roles = sheets[0].roles
    ids = [roles[role] for role in PLACE if role in roles]
    if _has_one_row_per_id(rows, roles.get("document")):
        _ask(f"Each coder has one row for each “{ids[0]}”", ids[:1], texts)
    if share >= FIXED or (len(places) < len(rows) and not _overlap(places)):
        _ask("The coders have nearly the same passages", ids, texts)
    return False


def _places(each: PassageSheet) -> pd.DataFrame:
    columns = {role: each.sheet.columns[name] for role, name in each.roles.items()}
    names = {
        role: for_pandas(own.texts.take(own.codes)) for role, own in columns.items() if role in ("document", "coder")
    }
    offsets = {role: offsets_in(columns[role]) for role in ("start", "end")}
    unnamed = {"document": each.title if each.has_several_coders else "", "coder": each.coder}
    return pd.DataFrame(unnamed | names | offsets).dropna()


def _each_comes_as_often(sheets: Sequence[PassageSheet], rows: pd.DataFrame) -> bool:
    """As where the column of coders has a name that is not known. Without a code, nothing speaks for passages."""
    if any("rating" not in each.roles for each in sheets):
        return True
    counts = rows.groupby(PLACE).size()
    return "coder" not in sheets[0].roles and bool(counts.min() == counts.max() > 1)


def _has_one_row_per_id(rows: pd.DataFrame, header: str | None) -> bool:
    """Then start and end may be the times at which it was rated."""
    is_an_id = header is not None and header not in DOCUMENT and header not in SOURCE
    return is_an_id and not rows.duplicated(["document", "coder"]).any()


def _overlap(places: pd.DataFrame) -> bool:
    """Coders who choose their own boundaries soon mark passages that overlap and differ."""
    places = places.sort_values(PLACE)
    return bool((places.start < places.groupby("document").end.shift()).any())


def _ask(finding: str, ids: list[str], texts: Sequence[str]) -> None:
    fixed = {"id_col": ids} | (for_tables(texts, {"skip": True}) if texts else {})
    choices = [
        Choice("Each marked their own passages: one that a coder lacks is a miss", {"layout": "passages"}),
        Choice("The units were fixed beforehand: one that a coder lacks is not coded", fixed),
    ]
    raise Question(f"{finding}. How did those come about?", choices)
