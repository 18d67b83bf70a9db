"""REFI-QDA projects (.qdpx), as NVivo, MAXQDA, ATLAS.ti and QualCoder export them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from reliability_core.data.errors import InputError
from reliability_core.data.trees import STEP
from reliability_core.sheets.files import SourceFile, refusing
from reliability_core.spans.reading.marks import Mark, Marks, rows_of, text_of

OTHER_CODINGS = {
    "PDFSelection": "coding of a PDF region",
    "PictureSelection": "coding of an image",
    "AudioSelection": "coding of audio",
    "VideoSelection": "coding of video",
    "TranscriptSelection": "coding of a recording's time",
}
Path = tuple[str, ...]


class Project:
    """``files`` are the members of its archive. A path in the XML is only ever looked up among them."""

    def __init__(self, xml: SourceFile, files: Mapping[str, SourceFile]) -> None:
        self.name = str(PurePosixPath(xml.name).parent).removeprefix(".") or xml.name
        self._files = {
            PurePosixPath(name).name.lower(): own for name, own in files.items() if name.startswith(self.name)
        }
        with refusing(self.name):
            try:
                self._root: Element = fromstring(xml.data, forbid_dtd=True)
            except DefusedXmlException:
                raise InputError(f"“{self.name}” defines XML entities, which no export does. It is not read.") from None
        self.paths = dict(_code_paths(self._root.find("{*}CodeBook/{*}Codes"), ()))
        self._users = {user.get("guid", "").lower(): user.get("name", "") for user in self._root.iterfind("{*}Users/*")}

    def marks(self, names: Mapping[Path, str], owner: str) -> Marks:
        parents = {names[path]: names[path[:-1]] for path in self.paths.values() if len(path) > 1}
        is_nvivo = "nvivo" in self._root.get("origin", "").lower()
        marks = Marks(self.name, owner, rows_of([]), parents=parents, counts_utf16=is_nvivo)
        found, seen = list[Mark](), Counter[str]()
        with refusing(self.name):
            for source in self._root.iterfind("{*}Sources/*"):
                name = source.get("name") or source.get("guid", "")
                seen[name] += 1
                document = name if seen[name] == 1 else f"{name} ({seen[name]})"
                found += self._passages(source, document, names, marks)
        marks.rows = rows_of(found)
        return marks

    def _passages(self, source: Element, document: str, names: Mapping[Path, str], marks: Marks) -> Iterator[Mark]:
        """A PDF or a recording may have a text of its own inside it."""
        for tag, what in OTHER_CODINGS.items():
            marks.left_out[what] += len(source.findall(f".//{{*}}{tag}/{{*}}Coding"))
        holders = [source, *source.findall("{*}Representation"), *source.findall("{*}Transcript")]
        holders = [each for each in holders if each.find("{*}PlainTextSelection/{*}Coding") is not None]
        marks.left_out["coding of a whole document"] += len(source.findall("{*}Coding"))
        for number, holder in enumerate(holders, 1):
            name = document if number == 1 else f"{document}, text {number}"
            if (text := self._text(holder)) is not None:
                marks.texts[name] = text
            for selection in holder.iterfind("{*}PlainTextSelection"):
                start, end = int(selection.attrib["startPosition"]), int(selection.attrib["endPosition"])
                for coding in selection.iterfind("{*}Coding"):
                    user = (coding.get("creatingUser") or selection.get("creatingUser") or "").lower()
                    code = names[self.paths[coding.findall("{*}CodeRef")[0].attrib["targetGUID"].lower()]]
                    yield Mark(name, self._users.get(user) or user, code, start, end)

    def _text(self, holder: Element) -> str | None:
        name = holder.get("plainTextPath", "").replace("\\", "/").rpartition("/")[2].lower()
        return text_of(self._files[name]) if name in self._files else holder.findtext("{*}PlainTextContent")


def _code_paths(parent: Element | None, above: Path) -> Iterator[tuple[str, Path]]:
    for code in parent.iterfind("{*}Code") if parent is not None else ():
        path = (*above, " ".join(code.get("name", "").split()))
        yield code.get("guid", "").lower(), path
        yield from _code_paths(code, path)


def read_refi(files: Mapping[str, SourceFile], owners: Mapping[str, str]) -> list[Marks]:
    """A code goes by its own name, unless one project has two of that name, or it has two parents."""
    projects = {name: Project(file, files) for name, file in files.items() if name.lower().endswith(".qde")}
    counts = (Counter(path[-1].casefold() for path in set(each.paths.values())) for each in projects.values())
    twice = {name for own in counts for name, count in own.items() if count > 1}
    paths = {path for project in projects.values() for path in project.paths.values()}
    places = {(path[-1].casefold(), path[-2].casefold()) for path in paths if len(path) > 1}
    twice |= {name for name, count in Counter(name for name, _ in places).items() if count > 1}
    names = {path: STEP.join(path) if path[-1].casefold() in twice else path[-1] for path in paths}
    return [each.marks(names, owners.get(name) or PurePosixPath(each.name).stem) for name, each in projects.items()]
