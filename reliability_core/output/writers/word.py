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
from reliability_core.output.document import Block, Code, Figure, Heading, Paragraph, Table, numbered

TEXT_WIDTH, TEXT_HEIGHT = 6.5, 8.0  # inches
FONT = "Times New Roman"
HYPHEN_AS_MINUS = re.compile(r"(?<= )-(?=\d\.\d{3}\b)")  # Word would end a line after it


def word_document(title: str, blocks: list[Block]) -> bytes:
    document = docx.Document()
    document.core_properties.author, document.core_properties.comments, document.core_properties.title = "", "", title
    section = document.sections[0]
    section.left_margin = section.right_margin = Inches(1)
    for name, size in (("Normal", 11), ("Heading 1", 16), ("Heading 2", 13)):
        style = document.styles[name]
        for fonts in style.element.findall(f".//{qn('w:rFonts')}"):
            fonts.attrib.clear()  # a theme font would win over the named one
        style.font.name, style.font.size, style.font.color.rgb = FONT, Pt(size), RGBColor(0, 0, 0)
    document.add_heading(title, 1)
    for block, number in numbered(blocks):
        if isinstance(block, Heading):
            document.add_heading(block.text, 2)
        elif isinstance(block, Paragraph):
            layout = document.add_paragraph(HYPHEN_AS_MINUS.sub("−", printable(block.text))).paragraph_format
            if block.is_reference:
                layout.left_indent, layout.first_line_indent, layout.space_after = Inches(0.5), Inches(-0.5), Pt(4)
        elif isinstance(block, Code):
            font = document.add_paragraph().add_run(printable(block.text)).font
            font.name, font.size = "Courier New", Pt(8.5)
        elif isinstance(block, Figure):
            _caption(document, number, block.chart.title)
            _picture(document, block)
        else:
            _caption(document, number, block.title)
            _table(document, block)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _element(name: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})


def _caption(document: Any, number: str, title: str) -> None:
    paragraph = document.add_paragraph()
    paragraph.add_run(f"{number}\n").bold = True
    paragraph.add_run(printable(title)).italic = True
    layout = paragraph.paragraph_format
    layout.keep_with_next, layout.keep_together, layout.space_before, layout.space_after = True, True, Pt(10), Pt(4)


def _picture(document: Any, figure: Figure) -> None:
    picture = document.add_picture(io.BytesIO(to_image(figure.chart, "png")))
    shrink = min(1, Inches(TEXT_WIDTH) / picture.width, Inches(TEXT_HEIGHT) / picture.height)
    picture.width, picture.height = int(picture.width * shrink), int(picture.height * shrink)
    picture._inline.docPr.set("descr", printable(figure.chart.description))


def _widths(rows: list[list[str]], numeric: list[bool]) -> list[float]:
    """Numbers get the room that they need; text shares the rest."""
    needs = [
        0.17 + 0.062 * max(*(1.15 * len(word) for word in name.split() or [""]), *map(len, cells), 3)
        for name, *cells in zip(*rows, strict=True)
    ]
    fixed = sum(need for need, is_number in zip(needs, numeric, strict=True) if is_number)
    squeeze = min(1.3, max(TEXT_WIDTH - fixed, 1) / max(sum(needs) - fixed, 0.1))
    widths = [need if is_number else need * squeeze for need, is_number in zip(needs, numeric, strict=True)]
    return [width * min(1.25, TEXT_WIDTH / sum(widths)) for width in widths]


def _table(document: Any, table: Table) -> None:
    cells, numeric = table.cells(), table.is_numeric()
    rows = [list(cells.columns), *map(list, cells.itertuples(index=False))]
    shades, widths = table.shades() if table.is_matrix else None, _widths(rows, numeric)
    grid = document.add_table(0, len(numeric))
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Inches(width)
    for index, texts in enumerate(rows):
        row = grid.add_row()
        row._tr.get_or_add_trPr().extend([_element("cantSplit"), *([_element("tblHeader")] if index == 0 else [])])
        rules = ["top", "bottom"] if index == 0 else ["bottom"] if index == len(rows) - 1 else []
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            font, layout = paragraph.add_run(text).font, paragraph.paragraph_format
            font.size, layout.space_before, layout.space_after, layout.line_spacing = Pt(9), Pt(2), Pt(2), 1
            layout.keep_with_next = len(rows) < 25 and (index < len(rows) - 1 or bool(table.note))
            layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT if numeric[place] else WD_ALIGN_PARAGRAPH.LEFT
            properties = cell._tc.get_or_add_tcPr()
            if rules:
                properties.append(borders := _element("tcBorders"))
                borders.extend(_element(side, val="single", sz=6, color="000000") for side in rules)
            if shades and index and place:
                fill, is_dark = shades[index - 1][place - 1]
                properties.append(_element("shd", val="clear", color="auto", fill=fill))
                font.color.rgb = RGBColor(*[255 * int(is_dark)] * 3)
    note = document.add_paragraph()
    note.paragraph_format.space_before = Pt(4)
    if table.note:
        for text, is_italic in (("Note. ", True), (printable(table.note), False)):
            font = note.add_run(text).font
            font.size, font.italic = Pt(9), is_italic
