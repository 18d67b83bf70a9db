"""Files that arrive while a study is open may replace its sheets, add to them, or be another study."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from reliability_core.data.wording import counted, quoted
from reliability_core.project.corrections.files import with_files
from reliability_core.project.corrections.options import corrected, options_of
from reliability_core.project.corrections.replacing import Replacement, replacing, with_the_same_item
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.propose import vocabulary

TEXTS_COMPARED = 200


class Option(NamedTuple):
    caption: str
    study: Study
    starts_a_study: bool = False


class Arrival(NamedTuple):
    """The likeliest of the ``options`` comes first."""

    question: str
    findings: list[str]
    options: list[Option]


def arrival(
    study: Study, files: Sequence[SourceFile], *, was_emptied: bool, has_decisions: bool, hides_names: bool
) -> Arrival:
    """``was_emptied`` says that the user has removed the sheets of ``study``."""
    alone = with_files(Study(), files)
    arrived = list(alone.files)
    is_alike, findings = _comparison(study, alone)
    old_names = _predecessors(study, arrived)
    is_version = bool(old_names)
    if not old_names and len(study.files) == len(arrived) == 1:
        old_names = {arrived[0].name: study.files[0].name}

    adding, replacements = [], []
    if old_names and (not was_emptied or len(old_names) == len(study.files)):
        replacement = replacing(study, arrived, old_names)
        caption = "Replace the old " + ("sheet" if len(old_names) == 1 else "sheets")
        if not hides_names:
            caption = f"Replace {quoted(old_names.values(), 3)}"
        if was_emptied:
            caption = "Go on with this study"
        replacements = list(_replacing_options(caption, replacement, hides_names))
        findings += _column_findings(replacement, hides_names)
    elif was_emptied:
        replacements = [Option("Go on with this study", with_files(Study((), study.options), arrived))]
    if not was_emptied:
        added = _adding(study, [file for file in arrived if file not in study.files])
        adding = [added._replace(study=_with_decided_items_kept(added.study, study)) if has_decisions else added]

    is_replacement = is_version or _has_the_same_coders(study, alone)
    same_study = [*replacements, *adding] if is_replacement else [*adding, *replacements]
    new_study = Option("Start a new study", alone, starts_a_study=True)
    # Many studies number their units alike, so shared ids alone do not make a file a replacement.
    is_likely = is_alike and (is_version or not (was_emptied or is_replacement))
    options = [*same_study, new_study] if is_likely else [new_study, *same_study]
    subject = counted(len(arrived), "new file") if hides_names else quoted([file.name for file in arrived], 3)
    findings.append("This study's corrections and decisions hold for whatever joins it, and not for a new study.")
    if missing := study.options.get("missing"):
        findings.append(f"Here, {quoted(missing)} means “not coded”.")
    if has_decisions and not study.refusal and study.ratings.reading.numbers_rows and not study.ratings.text_column:
        findings.append("The sheets have no ids and no texts, so decisions stay with the numbers of their rows.")
    return Arrival(f"What should be done with {subject}?", findings, [_with_outcome(each) for each in options])


def _comparison(study: Study, alone: Study) -> tuple[bool, list[str]]:
    """Whether the two may well be about the same units, and why."""
    if study.spans and alone.spans:
        documents = alone.spans.documents
        n_shared = int(documents.isin(study.spans.documents).sum())
        return n_shared > 0, [f"This study has {n_shared:,} of the {counted(len(documents), 'document')} that arrived."]
    if alone.spans and not study.refusal:
        return False, ["This study has fixed units, and what arrived are marked passages."]
    if study.refusal or alone.refusal:
        return True, []
    old, new = study.ratings, alone.ratings
    if old.occasions or new.occasions:
        ids, arrived = (each.occasions.subjects if each.occasions else each.units for each in (old, new))
        n_shared = int(arrived.isin(ids).sum())
        return n_shared > 0, [f"This study has {n_shared:,} of the {counted(len(arrived), 'id')} that arrived."]
    places = old.units.get_indexer(new.units)
    (shared,) = (places >= 0).nonzero()
    findings = [f"This study has {len(shared):,} of the {counted(len(new.units), 'id')} that arrived."]
    if old.text_column and new.text_column and len(shared):
        some = shared[:TEXTS_COMPARED]
        if 2 * (old.texts(places[some]) != new.texts(some)).sum() > len(some):
            return False, [*findings, "Their texts are different ones."]
    return len(shared) > 0, findings


def _has_the_same_coders(study: Study, alone: Study) -> bool:
    if study.spans and alone.spans:
        return set(study.spans.coders) <= set(alone.spans.coders)
    return not study.refusal and not alone.refusal and set(study.ratings.coders) <= set(alone.ratings.coders)


def _predecessors(study: Study, files: Sequence[SourceFile]) -> dict[str, str]:
    """For each file that is named like a version of one of the study's, that one's name."""
    present = [file.name for file in study.files]
    found = {file.name: file.name for file in files if file.name in present}
    for file in files:
        free = (name for name in present if name not in found.values() and _plain_name(name) == _plain_name(file.name))
        if file.name not in found and (name := next(free, None)):
            found[file.name] = name
    return found


def _plain_name(name: str) -> str:
    """Without the suffix, and without an ending such as “corrected”, “v2” or “(1)”."""
    stem = PurePosixPath(name).stem
    words = vocabulary.words(stem).split()
    if stem.endswith(")") and words and words[-1].isdigit():
        words.pop()
    if len(words) > 2 and words[-2] == "v" and words[-1].isdigit():
        del words[-2:]
    while len(words) > 1 and (words[-1] in vocabulary.NEWER or words[-1] in vocabulary.OLDER):
        words.pop()
    return " ".join(words)


def _replacing_options(caption: str, replacement: Replacement, hides_names: bool) -> Iterator[Option]:
    columns = list(dict.fromkeys(name for own in replacement.new_columns.values() for name in own))
    if not columns:
        yield Option(caption, replacement.study)
        return
    named = counted(len(columns), "new column") if hides_names else quoted(columns, 3)
    yield Option(f"{caption}, and read {named} too", replacement.study)
    study = replacement.study
    for table, own in replacement.new_columns.items():
        study = corrected(study, {"roles": options_of(study, table).roles | dict.fromkeys(own, "context")}, table)
    yield Option(f"{caption}, and take no ratings from {named}", study)


def _column_findings(replacement: Replacement, hides_names: bool) -> Iterator[str]:
    new = [name for own in replacement.new_columns.values() for name in own]
    differences = [
        ("would bring", "column", new),
        ("would lack", "column", replacement.missing_columns),
        ("would lack", "sheet", replacement.missing_tables),
    ]
    for words, noun, names in differences:
        if names := list(dict.fromkeys(names)):
            listed = "" if hides_names else f": {quoted(names)}"
            yield f"A replacement {words} {counted(len(names), noun)}{listed}."


def _adding(study: Study, files: Sequence[SourceFile]) -> Option:
    taken = {file.name for file in study.files}
    if taken.isdisjoint(file.name for file in files):
        return Option("Add to this study", with_files(study, files))
    renamed = []
    for file in files:
        name = file.name
        while name in taken:
            name = f"another {name}"
        taken.add(name)
        renamed.append(SourceFile(name, file.data))
    return Option("Add beside the old, as another coder's", with_files(study, renamed))


def _with_decided_items_kept(study: Study, before: Study) -> Study:
    for table in before.reader.draft.values():
        study = with_the_same_item(study, table.name, table)
    return study


def _with_outcome(option: Option) -> Option:
    if option.study.spans:
        return option._replace(caption=f"{option.caption} ({option.study.spans.size_in_words})")
    if option.study.refusal:
        return option
    return option._replace(caption=f"{option.caption} ({option.study.ratings.size_in_words})")
