"""One blind workbook per coder. Filled in, they are read back with no corrections."""

import io
from collections.abc import Sequence
from typing import Any

import pandas as pd

from reliability_core.data.reading import DRAW_COLUMN, TARGETED_DRAW
from reliability_core.output.writers.excel import new_workbook, write_frame
from reliability_core.planning.draw import Draw, read_codebook
from reliability_core.project.saving import file_names
from reliability_core.sheets.apply.codebook import Entry

INSTRUCTIONS = (
    "Code the units on the worksheet “Coding” by yourself, without talking to the other coders.",
    "Choose each label from its drop-down list. The worksheet “Codebook” defines them.",
    "Leave a cell empty only if you did not code it. Put doubts in the column “notes”.",
    "Keep the ids, the headers and the name of this file as they are.",
)
TARGETED = (
    "These units were picked to find errors, not at random. Agreement on them is not the agreement in the corpus."
)

FIRST_ITEM_COLUMN = 2  # after the id and the text


def coding_workbooks(draw: Draw, codebook: Any) -> dict[str, bytes]:
    """An Excel workbook for each coder, with a drop-down list of labels for each item.

    A workbook holds ids, texts and the codebook, and nothing else of the corpus.

    Parameters
    ----------
    draw : Draw
        The units and who codes them, from `draw_sample`.
    codebook : path, DataFrame or mapping
        A codebook sheet, or a mapping from each item to its labels.

    Returns
    -------
    dict of str to bytes
        File names with their contents.

    Examples
    --------
    >>> import reliability_core as rc
    >>> import pandas as pd
    >>> corpus = pd.DataFrame({"id": ["a", "b", "c"], "text": ["Too dear.", "Always late.", "Fine by me."]})
    >>> draw = rc.draw_sample(corpus, 2, ["Ana", "Ben"], id_col="id", text_col="text")
    >>> list(rc.coding_workbooks(draw, {"tone": ["negative", "positive"]}))
    ['Ana.xlsx', 'Ben.xlsx']
    """
    items = read_codebook(codebook)
    names = file_names(draw.assigned, ".xlsx")
    return {
        names[coder]: _workbook(draw.units.iloc[rows], items, draw.is_targeted) for coder, rows in draw.assigned.items()
    }


def _workbook(units: pd.DataFrame, items: Sequence[Entry], is_targeted: bool) -> bytes:
    coding = units.assign(**{item.name: "" for item in items}, notes="")
    instructions = list(INSTRUCTIONS)
    if is_targeted:
        coding[DRAW_COLUMN] = TARGETED_DRAW
        instructions.append(TARGETED)
    codebook = _codebook_table(items)
    buffer = io.BytesIO()
    with new_workbook(buffer) as workbook:
        text = workbook.add_format({"num_format": "@", "valign": "top", "text_wrap": False})
        wrapped = workbook.add_format({"num_format": "@", "valign": "top", "text_wrap": True})

        sheet = workbook.add_worksheet("Coding")
        notes_column = FIRST_ITEM_COLUMN + len(items)
        sheet.set_column(0, 0, 14, text)
        sheet.set_column(1, 1, 70, wrapped)
        sheet.set_column(FIRST_ITEM_COLUMN, notes_column - 1, 16, text)
        sheet.set_column(notes_column, notes_column + 1, 30, wrapped)
        sheet.freeze_panes(1, 1)
        write_frame(workbook, sheet, coding)
        for column, item in enumerate(items, FIRST_ITEM_COLUMN):
            sheet.data_validation(1, column, max(len(units), 1), column, _drop_down(codebook, item))

        sheet = workbook.add_worksheet("Codebook")
        sheet.set_column(0, 1, 24)
        sheet.set_column(2, 2, 80, wrapped)
        write_frame(workbook, sheet, codebook)

        sheet = workbook.add_worksheet("Instructions")
        sheet.set_column(0, 0, 110)
        sheet.write_column(0, 0, instructions)
    return buffer.getvalue()


def _codebook_table(items: Sequence[Entry]) -> pd.DataFrame:
    rows = []
    for item in items:
        if item.definition:
            rows.append((item.name, "", item.definition, ""))
        rows += [(item.name, label, definition, item.level or "") for label, definition in item.labels.items()]
    return pd.DataFrame(rows, columns=["item", "label", "definition", "level"])


def _drop_down(codebook: pd.DataFrame, item: Entry) -> dict[str, str]:
    """A list that points to the item's labels on the worksheet “Codebook”."""
    is_label = (codebook["item"] == item.name) & (codebook.label != "")
    rows = codebook.index[is_label] + 2  # Excel counts from 1, and the header comes first
    return {"validate": "list", "source": f"=Codebook!$B${rows[0]}:$B${rows[-1]}"}
