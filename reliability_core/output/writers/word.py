"""A report as a Word document with APA-style tables."""

import io
import re
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

from reliability_core.data.wording import printable
from reliability_core.output.charts.images import to_image
from reliability_core.output.document import Block, Code, Figure, Heading, Paragraph, Table, printed_blocks

TEXT_WIDTH, TEXT_HEIGHT = 6.5, 8.0  # inches
CHARACTER_WIDTH, CELL_PADDING = 0.062, 0.17  # inches
MOST_ROWS_KEPT_TOGETHER = 24
FONT = "Times New Roman"
BLACK, WHITE = RGBColor(0, 0, 0), RGBColor(255, 255, 255)
HYPHEN_AS_MINUS = re.compile(r"(?<= )-(?=\d\.\d{3}\b)")  # Word would end a line after it


def word_document(title: str, blocks: list[Block]) -> bytes:
    document = _blank_document(title)
    document.add_heading(title, 1)
    for block, number in printed_blocks(blocks):
        if isinstance(block, Heading):
            document.add_heading(block.text, 2)
        elif isinstance(block, Paragraph):
            _paragraph(document, block)
        elif isinstance(block, Code):
            font = document.add_paragraph().add_run(printable(block.text)).font
            font.name = "Courier New"
            font.size = Pt(8.5)
        elif isinstance(block, Figure):
            _caption(document, number, block.chart.title)
            _picture(document, block)
        else:
            _caption(document, number, block.title)
            _table(document, block)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _blank_document(title: str) -> Any:
    document = docx.Document()
    document.core_properties.author = ""
    document.core_properties.comments = ""
    document.core_properties.title = title
    section = document.sections[0]
    section.left_margin = section.right_margin = Inches(1)
    for name, size in (("Normal", 11), ("Heading 1", 16), ("Heading 2", 13)):
        style = document.styles[name]
        for fonts in style.element.findall(f".//{qn('w:rFonts')}"):
            fonts.attrib.clear()  # a theme font would win over the named one
        style.font.name = FONT
        style.font.size = Pt(size)
        style.font.color.rgb = BLACK
    return document


def _paragraph(document: Any, paragraph: Paragraph) -> None:
    text = HYPHEN_AS_MINUS.sub("−", printable(paragraph.text))
    layout = document.add_paragraph(text).paragraph_format
    if paragraph.is_reference:
        layout.left_indent = Inches(0.5)
        layout.first_line_indent = Inches(-0.5)
        layout.space_after = Pt(4)


def _element(name: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})


def _caption(document: Any, number: str, title: str) -> None:
    paragraph = document.add_paragraph()
    paragraph.add_run(f"{number}\n").bold = True
    paragraph.add_run(printable(title)).italic = True
    layout = paragraph.paragraph_format
    layout.keep_with_next = True
    layout.keep_together = True
    layout.space_before = Pt(10)
    layout.space_after = Pt(4)


def _picture(document: Any, figure: Figure) -> None:
    picture = document.add_picture(io.BytesIO(to_image(figure.chart, "png")))
    shrink = min(1, Inches(TEXT_WIDTH) / picture.width, Inches(TEXT_HEIGHT) / picture.height)
    picture.width, picture.height = int(picture.width * shrink), int(picture.height * shrink)
    picture._inline.docPr.set("descr", printable(figure.chart.description))


def _width_needed(name: str, cells: list[str]) -> float:
    """In inches. A header may wrap between its words, which get a little extra room."""
    longest_word = max(map(len, name.split()), default=0)
    longest_cell = max(map(len, cells), default=0)
    return CELL_PADDING + CHARACTER_WIDTH * max(1.15 * longest_word, longest_cell, 3)


def _widths(rows: list[list[str]], numeric: list[bool]) -> list[float]:
    """Numbers get the room that they need; text shares the rest. A narrow table is stretched a little."""
    needs = [_width_needed(name, cells) for name, *cells in zip(*rows, strict=True)]
    for_numbers = sum(need for need, is_number in zip(needs, numeric, strict=True) if is_number)
    for_text = max(sum(needs) - for_numbers, 0.1)
    room = max(TEXT_WIDTH - for_numbers, 1)
    text_scale = min(1.3, room / for_text)
    widths = [need if is_number else need * text_scale for need, is_number in zip(needs, numeric, strict=True)]
    table_scale = min(1.25, TEXT_WIDTH / sum(widths))
    return [width * table_scale for width in widths]


def _table(document: Any, table: Table) -> None:
    cells = table.cells()
    numeric = table.is_numeric()
    rows = [list(cells.columns)] + [list(row) for row in cells.itertuples(index=False)]
    shades = table.shades() if table.is_matrix else None
    grid = document.add_table(0, len(numeric))
    grid.autofit = False
    for column, width in zip(grid.columns, _widths(rows, numeric), strict=True):
        column.width = Inches(width)
    for index, texts in enumerate(rows):
        is_header = index == 0
        is_last = index == len(rows) - 1
        keep_with_next = len(rows) <= MOST_ROWS_KEPT_TOGETHER and (not is_last or bool(table.note))
        row = _add_row(grid, is_header=is_header)
        for cell, text, is_number in zip(row, texts, numeric, strict=True):
            _write_cell(cell, text, is_number=is_number, keep_with_next=keep_with_next)
            if is_header:
                _add_borders(cell, ["top", "bottom"])
            elif is_last:
                _add_borders(cell, ["bottom"])
        if shades and not is_header:
            for cell, (fill, is_dark) in zip(row[1:], shades[index - 1], strict=True):
                _shade(cell, fill, is_dark)
    _note(document, table.note)


def _add_row(grid: Any, *, is_header: bool) -> Any:
    """The cells of a new row, which no page break splits. A header is repeated on each page."""
    row = grid.add_row()
    properties = row._tr.get_or_add_trPr()
    properties.append(_element("cantSplit"))
    if is_header:
        properties.append(_element("tblHeader"))
    return row.cells


def _write_cell(cell: Any, text: str, *, is_number: bool, keep_with_next: bool) -> None:
    paragraph = cell.paragraphs[0]
    paragraph.add_run(text).font.size = Pt(9)
    layout = paragraph.paragraph_format
    layout.space_before = layout.space_after = Pt(2)
    layout.line_spacing = 1
    layout.keep_with_next = keep_with_next
    layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_number else WD_ALIGN_PARAGRAPH.LEFT


def _add_borders(cell: Any, sides: list[str]) -> None:
    borders = _element("tcBorders")
    cell._tc.get_or_add_tcPr().append(borders)
    borders.extend(_element(side, val="single", sz=6, color="000000") for side in sides)


def _shade(cell: Any, fill: str, is_dark: bool) -> None:
    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", color="auto", fill=fill))
    cell.paragraphs[0].runs[0].font.color.rgb = WHITE if is_dark else BLACK


def _note(document: Any, note: str) -> None:
    """Without a note, the empty paragraph still sets the table off from what follows."""
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.space_before = Pt(4)
    if not note:
        return
    for text, is_italic in (("Note. ", True), (printable(note), False)):
        font = paragraph.add_run(text).font
        font.size = Pt(9)
        font.italic = is_italic
