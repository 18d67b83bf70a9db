"""One blind workbook per coder. Filled in, they are read back with no corrections."""

import io
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.reading import DRAW_COLUMN, TARGETED_DRAW
from reliability_core.output.writers.excel import new_workbook, write_frame
from reliability_core.planning.draw import Draw, read_codebook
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


def coding_workbooks(draw: Draw, codebook: Any) -> dict[str, bytes]:
    """File names with their contents. A workbook holds ids, texts and the codebook, and nothing else of the corpus."""
    items = read_codebook(codebook)
    names = {coder: re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", coder).strip(" .") + ".xlsx" for coder in draw.assigned}
    if len({name.casefold() for name in names.values()}) < len(names):
        raise InputError("Two coders' names give the same file name. Use letters and digits to tell them apart.")
    return {
        names[coder]: _workbook(draw.units.iloc[rows], items, draw.is_targeted) for coder, rows in draw.assigned.items()
    }


def _workbook(units: pd.DataFrame, items: Sequence[Entry], is_targeted: bool) -> bytes:
    coding = units.assign(
        **{item.name: "" for item in items}, notes="", **({DRAW_COLUMN: TARGETED_DRAW} if is_targeted else {})
    )
    rows = []
    for item in items:
        rows += [(item.name, "", item.definition, "")] if item.definition else []
        rows += [(item.name, label, definition, item.level or "") for label, definition in item.labels.items()]
    codebook = pd.DataFrame(rows, columns=["item", "label", "definition", "level"])
    buffer = io.BytesIO()
    with new_workbook(buffer) as workbook:
        sheet, book, guide = map(workbook.add_worksheet, ("Coding", "Codebook", "Instructions"))
        text, wrapped = (
            workbook.add_format({"num_format": "@", "valign": "top", "text_wrap": wrap}) for wrap in (False, True)
        )
        sheet.set_column(0, 0, 14, text)
        sheet.set_column(1, 1, 70, wrapped)
        sheet.set_column(2, len(items) + 1, 16, text)
        sheet.set_column(len(items) + 2, len(items) + 3, 30, wrapped)
        sheet.freeze_panes(1, 1)
        write_frame(workbook, sheet, coding)
        for column, item in enumerate(items, 2):
            own = codebook.index[(codebook["item"] == item.name) & (codebook.label != "")] + 2
            choices = {"validate": "list", "source": f"=Codebook!$B${own[0]}:$B${own[-1]}"}
            sheet.data_validation(1, column, max(len(units), 1), column, choices)
        book.set_column(0, 1, 24)
        book.set_column(2, 2, 80, wrapped)
        write_frame(workbook, book, codebook)
        guide.set_column(0, 0, 110)
        guide.write_column(0, 0, [*INSTRUCTIONS, *([TARGETED] if is_targeted else [])])
    return buffer.getvalue()
