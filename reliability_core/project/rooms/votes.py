"""A room's votes as sheets, which are then read and measured like any others."""

from collections.abc import Iterable, Sequence

import pandas as pd

from reliability_core.data.csv_file import csv_bytes
from reliability_core.data.errors import InputError
from reliability_core.data.labels import UNNAMED_ITEM
from reliability_core.data.reading import ColumnReading, Reading, Role, Rows, TableReading
from reliability_core.project.study import Study
from reliability_core.room.record import Prompt, RoomRecord, Vote
from reliability_core.sheets.files import SourceFile

CODEBOOK = "codebook.csv"
VOTE_ROLES = {"id": Role.ID, "item": Role.ITEM, "coder": Role.CODER, "label": Role.RATING}
CODEBOOK_ROLES = {"item": Role.ITEM, "label": Role.LABEL, "definition": Role.DEFINITION, "level": Role.LEVEL}


def votes_frame(record: RoomRecord, votes: Sequence[Vote]) -> pd.DataFrame:
    """A row for each of these votes, in their order."""
    return pd.DataFrame(
        {
            "id": [record.ballots[vote.ballot].units[vote.unit].id for vote in votes],
            "item": [record.ballots[vote.ballot].prompts[vote.prompt].item for vote in votes],
            "coder": [record.people[vote.person].name for vote in votes],
            "label": [vote.label for vote in votes],
        },
        dtype="str",
    )


def study_of(record: RoomRecord, ballots: Iterable[int]) -> Study:
    """The votes on some ballots, with a reading that leaves nothing to guess: a person called Gemma is no model."""
    votes = sorted(record.counted_votes(set(ballots)), key=lambda vote: (vote.ballot, vote.unit, vote.prompt))
    sheet = _with_context(record, votes)
    if not sheet.duplicated(["id", "item"]).any():
        raise InputError("No two people have voted on the same unit, so there is no agreement to measure.")
    prompts = [record.ballots[vote.ballot].prompts[vote.prompt] for vote in votes]
    codebook = _codebook({prompt.item: prompt for prompt in prompts}.values())
    if (sheet["item"] == UNNAMED_ITEM).all():
        sheet, codebook = sheet.drop(columns="item"), codebook.drop(columns="item")

    name = f"{'simulated ' if record.is_simulated else ''}votes {record.opened_at:%Y-%m-%d}.csv"
    text = "text" if "text" in sheet else None
    tables = (
        _table_reading(name, sheet, VOTE_ROLES).but(layout="long", text=text),
        _table_reading(CODEBOOK, codebook, CODEBOOK_ROLES).but(layout="codebook", use="codebook"),
    )
    columns = {
        "id_col": "id",
        "coder_col": "coder",
        "item_col": "item" if "item" in sheet else "",
        "label_col": "label",
    }
    options = {
        "tables": {name: {"layout": "long", **columns}, CODEBOOK: {"layout": "codebook"}},
        "kinds": dict.fromkeys(sheet.coder, "human"),
    }
    files = SourceFile(name, csv_bytes(sheet)), SourceFile(CODEBOOK, csv_bytes(codebook))
    return Study(files, options, Reading(tables))


def _with_context(record: RoomRecord, votes: Sequence[Vote]) -> pd.DataFrame:
    sheet = votes_frame(record, votes)
    units = [record.ballots[vote.ballot].units[vote.unit] for vote in votes]
    for name in {name: None for unit in units for name in unit.context if name not in VOTE_ROLES}:
        sheet[name] = [unit.context.get(name, "") for unit in units]
    if any(unit.text for unit in units):
        sheet["text"] = [unit.text for unit in units]
        sheet.loc[sheet.id.duplicated(), "text"] = ""  # once is enough, and a class is large
    return sheet


def _codebook(prompts: Iterable[Prompt]) -> pd.DataFrame:
    rows = []
    for prompt in prompts:
        rows.append((prompt.item, "", prompt.definition, prompt.level or ""))
        rows += [(prompt.item, label, prompt.definitions.get(label, ""), "") for label in prompt.labels]
    return pd.DataFrame(rows, columns=list(CODEBOOK_ROLES))


def _table_reading(name: str, frame: pd.DataFrame, roles: dict[str, Role]) -> TableReading:
    columns = tuple(ColumnReading(column, roles.get(column, Role.CONTEXT)) for column in frame)
    return TableReading(name, encoding="utf-8-sig", delimiter=",", rows=Rows(header=(1,), first=2), columns=columns)
