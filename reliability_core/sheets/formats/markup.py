"""What a workbook's XML says beyond its values, and whether it is small enough to load."""

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from reliability_core.data.errors import MAX_CELLS, require_within

CHUNK_BYTES = 1 << 22
UP_TO_THE_LAST = "cells up to its last filled one"
# A formula that gives empty text is stored so too, but with the type "str".
BARE_FORMULA = re.compile(rb'<c r="([A-Z]+)(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
Place = tuple[int, int]  # row and column, from 0


@dataclass
class Markup:
    """Of one worksheet. Columns count from 0."""

    height: int = 0
    width: int = 0
    merges: list[tuple[Place, Place]] = field(default_factory=list)
    hidden: list[range] = field(default_factory=list)
    uncalculated: set[int] = field(default_factory=set)


def read_markup(name: str, archive: zipfile.ZipFile) -> dict[str, Markup]:
    """By worksheet. Each is loaded as a full rectangle, so one stray far-off cell could take all memory."""
    if "content.xml" in archive.namelist():
        with archive.open("content.xml") as xml:
            found = _OpenDocument(xml).worksheets
        n_cells = sum(each.height * each.width for each in found.values())
        require_within(f"“{name}”", n_cells, MAX_CELLS // 4, UP_TO_THE_LAST)
        return found
    found, titles = {}, _excel_titles(archive)
    for member in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
            with archive.open(member) as xml:
                markup = _excel_worksheet(xml)
            require_within(f"A worksheet of “{name}”", markup.height * markup.width, MAX_CELLS, UP_TO_THE_LAST)
            found[titles.get(PurePosixPath(member).name, member)] = markup
    return found


def _excel_titles(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each worksheet's title, by the name of its XML file."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {files[link]: sheet.attrib["name"] for sheet in sheets for key, link in sheet.items() if key.endswith("}id")}


def _excel_worksheet(xml: IO[bytes]) -> Markup:
    markup, chunk = Markup(height=1, width=26), xml.read(CHUNK_BYTES)
    for tag in re.findall(rb"<(?:\w+:)?col [^>]*>", chunk.partition(b"sheetData")[0]):
        given = dict(re.findall(rb'(\w+)="([^"]*)"', tag))
        if given.get(b"hidden") in (b"1", b"true"):
            markup.hidden.append(range(int(given[b"min"]) - 1, int(given[b"max"])))
    while chunk:
        # Cells that are only formatted close at once, and are never loaded.
        letters = set(re.findall(rb'<c r="([A-Z]{2,})[^>]*[^/]>', chunk))
        markup.width = max([markup.width, *map(_column_number, letters)])
        last_value = max(chunk.rfind(b"</v>"), chunk.rfind(b"</is>"), 0)
        if row := re.match(rb' r="[A-Z]*(\d+)', chunk[max(chunk.rfind(b' r="', 0, last_value), 0) :][:30]):
            markup.height = max(markup.height, int(row[1]))
        if b"</f>" in chunk:
            markup.uncalculated.update(_column_number(each) - 1 for each in set(BARE_FORMULA.findall(chunk)))
        chunk = xml.read(CHUNK_BYTES)
    return markup


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


class _OpenDocument:
    """It can repeat a row, a column or a cell any number of times in a few bytes."""

    def __init__(self, xml: IO[bytes]) -> None:
        self.worksheets: dict[str, Markup] = {}
        self._markup, self._rows, self._columns = Markup(), range(0), range(0)
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(xml)

    def _enter(self, tag: str, given: dict[str, str]) -> None:
        if tag == "table:table":
            self._markup, self._rows, self._columns = Markup(), range(0), range(0)
            title = given.get("table:name", "")
            self.worksheets[f"{title} {len(self.worksheets)}" if title in self.worksheets else title] = self._markup
        elif tag == "table:table-row":
            self._rows = range(self._rows.stop, self._rows.stop + int(given.get("table:number-rows-repeated", 1)))
            self._columns = range(0)
        elif tag in ("table:table-column", "table:table-cell", "table:covered-table-cell"):
            start = self._columns.stop
            self._columns = range(start, start + int(given.get("table:number-columns-repeated", 1)))
            if given.get("table:visibility") == "collapse":
                self._markup.hidden.append(self._columns)
            self._note_cell(given)

    def _note_cell(self, given: dict[str, str]) -> None:
        markup, top, left = self._markup, self._rows.start, self._columns.start
        if not any(key.startswith("office:") for key in given):
            if "table:formula" in given and '""' not in given["table:formula"]:  # empty text is stored as no value
                markup.uncalculated.add(left)
            return
        markup.height, markup.width = self._rows.stop, max(self._columns.stop, markup.width)
        down, across = (int(given.get(f"table:number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down > 1 or across > 1:
            markup.merges.append(((top, left), (top + down - 1, left + across - 1)))
