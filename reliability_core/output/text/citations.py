"""The works behind each method, in APA style and as BibTeX."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Work:
    authors: str  # "Surname, I." joined by " and "
    year: int
    title: str
    venue: str  # a journal, proceedings or a publisher
    volume: str = ""
    pages: str = ""
    kind: str = "article"

    @property
    def surnames(self) -> list[str]:
        return [author.split(",")[0] for author in self.authors.split(" and ")]

    @property
    def in_text(self) -> str:
        names = self.surnames
        return f"{f'{names[0]} et al.' if len(names) > 2 else ' & '.join(names)}, {self.year}"

    @property
    def apa(self) -> str:
        *others, last = self.authors.split(" and ")
        where = ", ".join(filter(None, [self.venue, self.volume, self.pages.replace("-", "–")]))
        return f"{', '.join([*others, '& ' + last]) if others else last} ({self.year}). {self.title}. {where}."

    def bibtex(self, key: str) -> str:
        venue = {"article": "journal", "book": "publisher", "inproceedings": "booktitle", "misc": "howpublished"}[
            self.kind
        ]
        volume, _, number = self.volume.rstrip(")").partition("(")
        entries = {"author": self.authors, "title": f"{{{self.title}}}", venue: self.venue, "year": self.year}
        entries |= {"volume": volume, "number": number, "pages": self.pages.replace("-", "--")}
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in entries.items() if value)
        return f"@{self.kind}{{{key},\n{lines}}}"


_ENTRIES = tomllib.loads(Path(__file__).with_name("works.toml").read_text("utf-8"))
WORKS = {key: Work(**entry) for key, entry in _ENTRIES.items()}
METRIC_WORKS = {
    "cohen_kappa": "cohen1960",
    "fleiss_kappa": "fleiss1971",
    "krippendorff": "krippendorff2018",
    "conger_kappa": "conger1980",
    "light_kappa": "light1971",
    "gwet_ac": "gwet2008",
    "brennan_prediger": "brennan1981",
    "kendall_w": "kendall1939",
    "icc": "shrout1979",
}


class Citations:
    """Remembers what a text cites, so that its list holds just those works."""

    def __init__(self) -> None:
        self._keys: set[str] = set()

    def __call__(self, key: str) -> str:
        self._keys.add(key)
        return WORKS[key].in_text

    def has(self, key: str) -> bool:
        return key in self._keys

    def of_bands(self, source: str) -> str:
        return self(next(key for key, work in WORKS.items() if work.in_text == source))

    @property
    def references(self) -> list[str]:
        return [work.apa for key, work in WORKS.items() if key in self._keys]

    @property
    def bibtex(self) -> str:
        return "\n\n".join(work.bibtex(key) for key, work in WORKS.items() if key in self._keys) + "\n"
