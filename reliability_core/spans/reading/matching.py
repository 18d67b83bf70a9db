"""Who is who, and which document is which, across the files."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from reliability_core.data.errors import InputError
from reliability_core.data.ratings import LogEntry
from reliability_core.data.wording import quoted
from reliability_core.spans.reading.marks import Marks
from reliability_core.spans.reading.offsets import Text
from reliability_core.spans.reading.spreadsheet import ONLY_DOCUMENT

ENDING = re.compile(r"\.(?:txt|docx?|rtf|pdf)$", re.IGNORECASE)


def _renamed(marks: Marks, column: str, names: Mapping[str, str]) -> Marks:
    own = marks.rows[column].cat.remove_unused_categories()
    rows = marks.rows.assign(**{column: own.map(lambda name: names.get(name, name)).astype("category")})
    if column == "coder":
        return replace(marks, rows=rows, also_read=[(name, names.get(coder, coder)) for name, coder in marks.also_read])
    also_read = [(names.get(name, name), coder) for name, coder in marks.also_read]
    texts = {names.get(name, name): text for name, text in marks.texts.items()}
    lengths = {names.get(name, name): length for name, length in marks.lengths.items()}
    return replace(marks, rows=rows, also_read=also_read, texts=texts, lengths=lengths)


def _authors(marks: Marks) -> set[str]:
    return {*marks.rows.coder.unique(), *(coder for _, coder in marks.also_read)}


def _documents(marks: Marks) -> set[str]:
    return {*marks.rows.document.unique(), *(name for name, _ in marks.also_read)}


def _with_distinct_owners(found: Sequence[Marks]) -> Sequence[Marks]:
    """Files that all have one name are told apart by their folders or archives."""
    paths = [PurePosixPath(marks.source) for marks in found]
    if len({name for marks, path in zip(found, paths, strict=True) for name in (marks.owner, path.stem)}) > 1:
        return found
    for parts in zip(*(path.parts for path in paths), strict=False):
        if len(set(parts)) > 1:
            return [replace(marks, owner=part.removesuffix(".zip")) for marks, part in zip(found, parts, strict=True)]
    return found


def with_coders_named(found: Sequence[Marks], log: list[LogEntry]) -> list[Marks]:
    """Where each has a copy of one program, all may have the same user name. Their files then name them."""
    found = _with_distinct_owners(found)
    authors = [_authors(marks) - {""} for marks in found]
    is_one_name = len(set().union(*authors)) == 1
    named = []
    for marks, own in zip(found, authors, strict=True):
        twins = [other for other, theirs in zip(found, authors, strict=True) if theirs == own and other is not marks]
        shared = {name for other in twins for name in _documents(marks) & _documents(other)}
        if own and ONLY_DOCUMENT in shared and not is_one_name:
            raise InputError(f"{quoted(own)} has several sheets that name no document. Add a column “document”.")
        if len(own) == 1 and shared and (marks.has_logins or is_one_name):
            log.append(
                LogEntry(marks.source, f"Took it to be the work of “{marks.owner}”, as files share a user.", True)
            )
            marks = _renamed(marks, "coder", dict.fromkeys([*own, ""], marks.owner))
        elif not own:
            marks = _renamed(marks, "coder", {"": marks.owner})
        elif len(own) == 1:
            marks = _renamed(marks, "coder", {"": next(iter(own))})
        elif (marks.rows.coder == "").any():
            raise InputError(
                f"“{marks.source}” does not say who marked some of its passages. Export it with its users."
            )
        else:
            marks = replace(marks, also_read=[each for each in marks.also_read if each[1]])
        named.append(marks)
    return named


def with_spellings_matched(found: Sequence[Marks], log: list[LogEntry]) -> list[Marks]:
    """“P1”, “p1” and “P1.txt” are one document, unless one coder has more than one of them."""
    spellings = defaultdict(set)
    for name in {name for marks in found for name in marks.rows.document.cat.categories}:
        spellings[ENDING.sub("", name).casefold()].add(name)
    alike = [sorted(own) for own in spellings.values() if len(own) > 1]
    if not alike:
        return list(found)
    coders_of = _coders_by_document(found)
    names: dict[str, str] = {}
    for own in alike:
        holders = [coder for name in own for coder in coders_of[name]]
        if len(set(holders)) == len(holders):
            names |= dict.fromkeys(own[1:], own[0])
    log += [LogEntry("", f"Took the document “{name}” to be “{known}”.") for name, known in names.items()]
    return [_renamed(marks, "document", names) if names else marks for marks in found]


def _coders_by_document(found: Sequence[Marks]) -> defaultdict[str, set[str]]:
    coders = defaultdict(set)
    for marks in found:
        for document, coder in marks.rows[["document", "coder"]].drop_duplicates().itertuples(index=False):
            coders[document].add(coder or marks.owner)
    return coders


def with_documents_matched(found: Sequence[Marks]) -> list[Marks]:
    """By their texts, where each project has ids of its own. A text that no other file has keeps its id."""
    if len(found) < 2 or not any(marks.has_own_ids for marks in found):
        return list(found)
    keys = list(map(_text_keys, found))
    n_files_with = Counter(key for own in keys for key in own.values())
    name_of: dict[tuple[str, int], str] = {}
    holders: dict[str, tuple[str, int]] = {}
    matched = []
    for marks, own in zip(found, keys, strict=True):
        for name, key in own.items():
            if key not in name_of:
                other = holders.setdefault(name, key)
                is_a_copy = n_files_with[key] == n_files_with[other] == 1 and _are_alike(key[0], other[0])
                name_of[key] = name if other == key or is_a_copy else f"{name} ({marks.owner})"
        matched.append(_renamed(marks, "document", {name: name_of[key] for name, key in own.items()}))
    return matched


def _text_keys(marks: Marks) -> dict[str, tuple[str, int]]:
    """A text that comes twice is told apart by its turn."""
    seen, keys = Counter[str](), {}
    for name, written in marks.texts.items():
        seen[text := Text(written).plain] += 1
        keys[name] = text, seen[text]
    return keys


def _are_alike(first: str, second: str) -> bool:
    """Then they are copies that differ, which is refused, and not two documents."""
    one, other = set(first.split()), set(second.split())
    return 2 * len(one & other) > len(one | other)
