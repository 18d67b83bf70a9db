"""The works behind each method, in APA style and as BibTeX."""

from pathlib import Path
from typing import Literal

import msgspec

from reliability_core.about import __version__

VENUE_FIELDS = {"article": "journal", "book": "publisher", "inproceedings": "booktitle", "misc": "howpublished"}


class Work(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    authors: list[tuple[str, str]]  # surname and initials
    year: int
    title: str
    venue: str  # a journal, proceedings or a publisher
    volume: int | None = None
    number: int | None = None
    pages: tuple[int, int] | None = None
    kind: Literal["article", "book", "inproceedings", "misc"] = "article"

    @property
    def names(self) -> list[str]:
        return [f"{surname}, {initials}" if initials else f"{surname}." for surname, initials in self.authors]

    @property
    def in_text(self) -> str:
        surnames = [surname for surname, _ in self.authors]
        who = f"{surnames[0]} et al." if len(surnames) > 2 else " & ".join(surnames)
        return f"{who}, {self.year}"

    @property
    def apa(self) -> str:
        *others, last = self.names
        who = ", ".join([*others, f"& {last}"]) if others else last
        where = [self.venue]
        if self.volume:
            where.append(f"{self.volume}({self.number})")
        if self.pages:
            where.append(f"{self.pages[0]}–{self.pages[1]}")
        return f"{who} ({self.year}). {self.title}. {', '.join(where)}."

    def bibtex(self, key: str) -> str:
        fields = {
            "author": " and ".join(
                f"{name}, {initials}" if initials else f"{{{name}}}" for name, initials in self.authors
            ),
            "title": f"{{{self.title}}}",
            VENUE_FIELDS[self.kind]: self.venue,
            "year": self.year,
            "volume": self.volume,
            "number": self.number,
            "pages": self.pages and f"{self.pages[0]}--{self.pages[1]}",
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{self.kind}{{{key},\n{lines}}}"


WORKS = msgspec.toml.decode(Path(__file__).with_name("works.toml").read_bytes(), type=dict[str, Work])
WORKS["intercoder"] = msgspec.structs.replace(WORKS["intercoder"], title=f"Intercoder (Version {__version__})")


class Citations:
    """Remembers what a text cites, so that its list holds just those works."""

    def __init__(self) -> None:
        self._keys: set[str] = set()

    def __call__(self, key: str) -> str:
        self._keys.add(key)
        return WORKS[key].in_text

    def has(self, key: str) -> bool:
        return key in self._keys

    @property
    def references(self) -> list[str]:
        return [work.apa for key, work in WORKS.items() if key in self._keys]

    @property
    def bibtex(self) -> str:
        return "\n\n".join(work.bibtex(key) for key, work in WORKS.items() if key in self._keys) + "\n"
