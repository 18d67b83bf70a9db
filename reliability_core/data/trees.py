"""Codes that stand under other codes."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key

STEP = " > "
PATH = re.compile(r"(.*\S)\s*>\s*([^\W\d_][^>]*)")  # not "age > 65"


@dataclass(frozen=True)
class CodeTree:
    parents: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, codes: Collection[str], stated: Mapping[str, str]) -> CodeTree:
        """The part above these codes, from a codebook's parents and from codes written ``Parent > Child``."""
        spelled = {name_key(code): code for code in codes}
        by_key = {name_key(code): parent for code, parent in stated.items()}
        parents: dict[str, str] = {}
        for code in codes:
            line = [code]
            while parent := by_key.get(name_key(line[-1])) or _written_parent(line[-1]):
                parents[line[-1]] = parent = spelled.setdefault(name_key(parent), parent)
                if parent in line:
                    raise InputError(f"In the codebook, “{parent}” stands under itself. Correct its parent.")
                line.append(parent)
        n_children = Counter(parents.values())
        is_a_tree = bool(stated) or any(count > 1 or parent in codes for parent, count in n_children.items())
        return cls(parents if is_a_tree else {})

    def ancestors(self, code: str) -> Iterator[str]:
        while code in self.parents:
            code = self.parents[code]
            yield code

    def families(self, codes: Collection[str]) -> dict[str, list[str]]:
        """For each parent, those of the codes that count towards it: itself, and all below it."""
        found: dict[str, list[str]] = {}
        for code in codes:
            for parent in self.ancestors(code):
                found.setdefault(parent, [parent] if parent in codes else []).append(code)
        return found

    def in_order(self, codes: Collection[str]) -> list[str]:
        """With their parents, each before its children."""
        lines = [[*reversed(list(self.ancestors(code))), code] for code in codes]
        rank = {code: place for place, code in enumerate(dict.fromkeys(code for line in lines for code in line))}
        lines.sort(key=lambda line: [rank[code] for code in line])
        return list(dict.fromkeys(code for line in lines for code in line))

    def indented(self, code: str) -> str:
        """For a list in which its parent stands above it."""
        depth = len(list(self.ancestors(code)))
        is_path = depth and name_key(_written_parent(code)) == name_key(self.parents[code])
        return "› " * depth + (code.rpartition(">")[2].strip() if is_path else code)


def _written_parent(code: str) -> str:
    return found[1] if (found := PATH.fullmatch(code)) else ""
