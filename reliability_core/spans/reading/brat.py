"""brat's standoff files: a folder for each coder, with an .ann beside each .txt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from reliability_core.data.errors import InputError
from reliability_core.sheets.files import SourceFile
from reliability_core.spans.reading.marks import Mark, Marks, rows_of, text_of

PASSAGE = re.compile(r"T\S*\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\t(.*))?")
OTHER_LINES = {"R": "relation", "*": "relation", "E": "event", "A": "attribute", "M": "attribute"}


def read_brat(files: Mapping[str, SourceFile], owners: Mapping[str, str]) -> list[Marks]:
    """``files`` are by their paths. ``owners`` gives the coder of those for which the caller has named one."""
    paths = [PurePosixPath(name) for name in files if name.lower().endswith(".ann")]
    by_coder = defaultdict(list)
    for path, coder in zip(paths, _folders(paths), strict=True):
        by_coder[owners.get(str(path)) or coder].append(path)
    return [_of_coder(coder, own, files) for coder, own in by_coder.items()]


def _folders(paths: list[PurePosixPath]) -> list[str]:
    """The coders' folders are the outermost that differ and hold the same documents."""
    folders = [[part.removesuffix(".zip") for part in path.parent.parts] or ["coder"] for path in paths]
    for level in range(min(map(len, folders))):
        holders = Counter(
            name for name, _ in {(path.name, own[level]) for path, own in zip(paths, folders, strict=True)}
        )
        if max(holders.values()) > 1:
            return [own[level] for own in folders]
    return [own[-1] for own in folders]


def _of_coder(coder: str, paths: list[PurePosixPath], files: Mapping[str, SourceFile]) -> Marks:
    marks = Marks(coder, coder, rows_of([]))
    n_of_stem, found = Counter(path.stem for path in paths), list[Mark]()
    texts = [file for name, file in files.items() if name.lower().endswith(".txt")]
    n_texts = Counter(PurePosixPath(file.name).stem for file in texts)
    elsewhere = {stem: file for file in texts if n_texts[stem := PurePosixPath(file.name).stem] == n_of_stem[stem] == 1}
    for path in paths:
        document = path.stem if n_of_stem[path.stem] == 1 else f"{path.parent.name}/{path.stem}"
        if text := files.get(str(path.with_suffix(".txt"))) or elsewhere.get(path.stem):
            marks.texts[document] = text_of(text)
        marks.also_read.append((document, coder))
        found += _passages(files[str(path)], document, coder, marks.left_out)
    marks.rows = rows_of(found)
    return marks


def _passages(file: SourceFile, document: str, coder: str, left_out: Counter[str]) -> Iterator[Mark]:
    """Each piece of a broken passage is one of its own."""
    for number, line in enumerate(re.split("\r?\n", text_of(file).removeprefix("\ufeff")), 1):
        if line[:1] in OTHER_LINES:
            left_out[OTHER_LINES[line[0]]] += 1
        if not line.startswith("T"):
            continue
        if not (found := PASSAGE.fullmatch(line)):
            raise InputError(f"“{file.name}”, line {number}: this is not how brat writes a passage. Export it again.")
        pieces = [piece.split() for piece in found[2].split(";")]
        for start, end in pieces:
            yield Mark(document, coder, found[1], int(start), int(end), (found[3] or "") if len(pieces) == 1 else "")
