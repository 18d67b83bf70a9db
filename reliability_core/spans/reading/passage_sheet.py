"""A sheet with offsets, and whose work on which document it is where no column says."""

from collections.abc import Sequence
from dataclasses import dataclass

from reliability_core.data.errors import Choice, Question
from reliability_core.data.wording import quoted
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.sheet import Sheet
from reliability_core.spans.reading.columns import Roles, further_codes
from reliability_core.spans.reading.marks import Marks
from reliability_core.spans.reading.spreadsheet import ONLY_DOCUMENT, read_sheet

PARTS_OF_A_NAME = str.maketrans("_-.", "   ")


@dataclass(frozen=True, eq=False)
class PassageSheet:
    sheet: Sheet
    roles: Roles
    options: ReadOptions
    title: str  # of its file, or of its worksheet where all are in one file
    stated_coder: str

    @property
    def coder(self) -> str:
        return self.stated_coder or self.title

    @property
    def has_several_coders(self) -> bool:
        return "coder" in self.roles and self.sheet.profiles[self.roles["coder"]].n_distinct > 1


def read_sheets(sheets: Sequence[PassageSheet]) -> list[Marks]:
    """Sheets that each hold the work of several coders are each a document."""
    are_documents = len(sheets) > 1 and any(each.has_several_coders for each in sheets)
    found = []
    for each in sheets:
        document = each.options.unit or (each.sheet.table.title if are_documents else ONLY_DOCUMENT)
        more = further_codes(each.sheet, each.roles, each.options)
        found.append(read_sheet(each.sheet, each.roles, each.coder, document, more))
    return found


def ask_about_titles(sheets: Sequence[PassageSheet]) -> None:
    """Names such as P01_Ana and P02_Ana may each hold a document and a coder."""
    unnamed = [each for each in sheets if "coder" not in each.roles and not each.stated_coder]
    parts = [each.title.translate(PARTS_OF_A_NAME).split() for each in unnamed]
    if len(set(map(len, parts))) != 1:
        return
    varying = [own for own in zip(*parts, strict=True) if len(set(own)) > 1]
    if len(varying) != 2 or all(len(set(own)) == len(own) for own in varying):
        return

    def choice(caption: str, coders: Sequence[str], documents: Sequence[str]) -> Choice:
        named = zip(unnamed, coders, documents, strict=True)
        return Choice(
            caption, {"tables": {each.sheet.name: {"coder": coder, "unit": unit} for each, coder, unit in named}}
        )

    fewer, more = sorted(varying, key=lambda own: len(set(own)))
    choices = [
        choice(quoted(dict.fromkeys(coders), 4), coders, other) for coders, other in ((fewer, more), (more, fewer))
    ]
    choices.append(
        choice("Each sheet is another coder's", [each.title for each in unnamed], [ONLY_DOCUMENT] * len(parts))
    )
    raise Question(f"The sheets have names such as “{unnamed[0].title}”. Who are the coders?", choices)
