"""From a file's bytes to its tables, whatever the format."""

import hashlib
import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from reliability_core.data.errors import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, Choice, InputError, Question
from reliability_core.sheets.formats.delimited import detect_encoding, read_delimited
from reliability_core.sheets.formats.markup import read_markup
from reliability_core.sheets.formats.statistical import read_labelled, read_parquet
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.formats.workbook import read_workbook
from reliability_core.sheets.options import Parsing
from reliability_core.sheets.tools.recognise import read_json, recognised

PROJECT_SUFFIX = ".intercoder"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ZIPS = (".zip", ".qdpx")
WEB_PAGE = re.compile(rb"(?i)<(?:html|table|workbook)(?=[\s>])")
OTHER_ENCODINGS = {"utf-8": "UTF-8", "cp1252": "Windows text"}


def _read_text(name: str, data: bytes, parsing: Parsing) -> Table:
    return read_delimited(name, data, parsing.encoding, parsing.delimiter, parsing.split)


def _read_json(name: str, data: bytes, parsing: Parsing) -> Table:
    text = data.decode(parsing.encoding or detect_encoding(name, data))
    return replace(read_json(name, text.removeprefix("\ufeff"), parsing.records), encoding=parsing.encoding)


# A file with any other suffix is read as text.
PARSERS: dict[str, Callable[[str, bytes, Parsing], Table]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".dat"], _read_text),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], _read_json),
    **dict.fromkeys([".sav", ".zsav"], lambda name, data, _: read_labelled(name, data, is_spss=True)),
    ".dta": lambda name, data, _: read_labelled(name, data, is_spss=False),
    ".parquet": lambda name, data, _: read_parquet(name, data),
}
SUFFIXES = (*PARSERS, *WORKBOOK_SUFFIXES, ".ann", ".qde", ".qdpx")  # the last three hold marked passages


@dataclass(frozen=True)
class SourceFile:
    """A file's name and bytes. It is parsed once, however often its reading is corrected."""

    name: str
    data: bytes = field(repr=False)
    _parsed: dict[Parsing, list[Table]] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        _require_size(self.name, len(self.data))

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> SourceFile:
        try:
            if Path(path).is_dir() and any(Path(path).rglob("*.ann")):
                return cls(f"{Path(path).resolve().name}.zip", _zipped_brat_folder(Path(path)))
            _require_size(str(path), os.path.getsize(path))
            return cls(Path(path).name, Path(path).read_bytes())
        except OSError as error:
            raise InputError(f"“{path}” cannot be opened: {error.strerror}. Check its name and folder.") from None

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def tables(self, parsing_of: Callable[[str], Parsing] = lambda name: Parsing()) -> list[Table]:
        """``parsing_of`` is asked for this file's name, or for that of each file in a zip."""
        with refusing(self.name):
            if self.members is not None:
                return [table for member in self.members for table in member.tables(parsing_of)]
            parsing = parsing_of(self.name)
            if parsing not in self._parsed:
                self._parsed[parsing] = list(map(recognised, _read(self.name, self.data, parsing)))
            return self._parsed[parsing]

    @cached_property
    def members(self) -> list[SourceFile] | None:
        """Of a zip that is no workbook."""
        is_zip = zipfile.is_zipfile(io.BytesIO(self.data)) or self.name.lower().endswith((*WORKBOOK_SUFFIXES, *ZIPS))
        if not self.data.startswith(b"PK") or not is_zip or self.name.lower().endswith(PROJECT_SUFFIX):
            return None
        with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            require_unpacked_size(self.name, _unpacked_size(archive))
            return None if _is_workbook(archive) else _sheets_in(self.name, archive)


def _zipped_brat_folder(folder: Path) -> bytes:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".ann", ".txt") and path.is_file())
    _require_size(str(folder), sum(path.stat().st_size for path in paths))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in paths:
            archive.writestr(zipfile.ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
    return content.getvalue()


def _require_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"“{name}” is {size / 1024**2:,.0f} MB, past the limit of 200 MB a file. Split it.")


def require_unpacked_size(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"“{name}” unpacks to {size / 1024**3:,.1f} GB, past the limit of 1 GB. Use a part of it.")


@contextmanager
def refusing(name: str) -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except UnicodeDecodeError as error:
        choices = [
            Choice(f"It is {title} ({encoding})", {"tables": {name: {"encoding": encoding}}})
            for encoding, title in OTHER_ENCODINGS.items()
            if encoding != error.encoding
        ]
        line = error.object.count(10, 0, error.start) + 1
        text = f"“{name}” is not {error.encoding} text: see line {line}. Which encoding does it have?"
        raise Question(text, choices, name) from None
    except BaseException as error:  # each parser has errors of its own, and a Rust panic is no Exception
        raise InputError(
            f"“{name}” cannot be read ({str(error)[:150] or type(error).__name__}). It may be damaged, protected by a "
            "password, or not what its name says. Open it and save it again as CSV or Excel."
        ) from None


def _read(name: str, data: bytes, parsing: Parsing) -> list[Table]:
    suffix = PurePosixPath(name).suffix.lower()
    if not data:
        return [Table(name, [])]
    if suffix == PROJECT_SUFFIX:
        raise InputError(f"“{name}” is a project file. Open it on its own, or with open_project().")
    worksheets = _worksheets(name, data)
    if worksheets is not None:
        return _named(worksheets)
    if suffix in WORKBOOK_SUFFIXES and (markup := WEB_PAGE.search(data[:2000].replace(b"\0", b""))):
        kind = "XML" if markup[0].lower() == b"<workbook" else "a web page (HTML)"
        raise InputError(f"“{name}” is {kind} under a workbook's name. Open it in Excel and save it as .xlsx or CSV.")
    return [PARSERS.get(suffix, _read_text)(name, data, parsing)]


def _worksheets(name: str, data: bytes) -> list[Table] | None:
    """A workbook is known by its first bytes, whatever its name says."""
    if data.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            markups = read_markup(name, archive)
            return read_workbook(name, data, markups, knows_merges="xl/workbook.xml" in archive.namelist())
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return read_workbook(name, data, {})
    return None


def _named(tables: list[Table]) -> list[Table]:
    """A workbook's only worksheet goes by the name of the file."""
    return [replace(tables[0], worksheet="")] if len(tables) == 1 else tables


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))


def _sheets_in(name: str, archive: zipfile.ZipFile) -> list[SourceFile]:
    """Other members come empty, so that the log names them."""
    members, unpacked = [], _unpacked_size(archive)
    for member in archive.infolist():
        if member.is_dir() or any(part.startswith((".", "__MACOSX", "~$")) for part in member.filename.split("/")):
            continue
        path = f"{name}/{member.filename}"
        if not member.filename.lower().endswith(SUFFIXES):
            members.append(SourceFile(path, b""))
            continue
        _require_size(path, member.file_size)
        members.append(SourceFile(path, archive.read(member)))
        if zipfile.is_zipfile(content := io.BytesIO(members[-1].data)):
            with zipfile.ZipFile(content) as inner:
                if not _is_workbook(inner):
                    raise InputError(f"“{name}” holds another zip, “{member.filename}”. Unpack it first.")
                unpacked += _unpacked_size(inner)
            require_unpacked_size(name, unpacked)
    return members


def _unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())
