"""The JSON of Label Studio, doccano and Prodigy, with a record for each text."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from reliability_core.data.errors import Choice, Question
from reliability_core.data.ratings import LogEntry
from reliability_core.data.wording import counted, quoted, shorten
from reliability_core.sheets.files import SourceFile, refusing
from reliability_core.sheets.formats.records import parse_json
from reliability_core.sheets.tools.label_studio import BOOKKEEPING, label_in, who
from reliability_core.sheets.tools.prodigy import UNNAMED_SESSION, is_marked_by_hand
from reliability_core.spans.reading.marks import Mark, Marks, rows_of, text_of

SIGNS = (b'"start', b'"label": [[', b'"labels": [[', b'"label":[[', b'"labels":[[')
OF_THE_EXPORT = {"id", "annotator", *BOOKKEEPING}
Record = dict[str, Any]


class Annotation(NamedTuple):
    """One coder's work on one text. A passage has a code, a start, an end and maybe a quote."""

    id: object
    text: str | None
    coder: object
    passages: list[tuple[Any, ...]]
    left_out: list[str] = []
    has_choices: bool = False  # it also answers a question about the whole text
    fields: Record = {}  # of a flat export, where an answer and the task's own data look alike


def read_records(file: SourceFile, owner: str, is_stated: bool) -> Marks | None:
    """An export that also has choices is read as those, unless passages are asked for."""
    if not any(sign in file.data for sign in SIGNS):
        return None
    with refusing(file.name):
        content = parse_json(text_of(file).removeprefix("\ufeff"))
        records = content if isinstance(content, list) else [content]
        annotations = [each for record in records if isinstance(record, dict) for each in _annotations(record)]
        return marks_of(file.name, owner or PurePosixPath(file.name).stem, annotations, is_stated)


def marks_of(source: str, owner: str, annotations: list[Annotation], is_stated: bool) -> Marks | None:
    if not any(each.passages for each in annotations) or (not is_stated and _has_choices(source, annotations)):
        return None
    marks, found = Marks(source, owner, rows_of([]), has_own_ids=True), list[Mark]()
    for each in annotations:
        marks.left_out.update(each.left_out)
        if each.text is None and not each.passages:
            continue
        document = _name(each, marks.texts)
        coder = "" if each.coder is None else str(each.coder)
        marks.also_read.append((document, coder))
        found += (
            Mark(document, coder, str(code), int(start), int(end), *quote) for code, start, end, *quote in each.passages
        )
    marks.rows = rows_of(found)
    if n_repeated := len(marks.also_read) - len(set(marks.also_read)):
        message = f"A coder came back to a text {counted(n_repeated, 'time')}. The passages of all those turns count."
        marks.notes.append(LogEntry(source, message, check=True))
    return marks


def _has_choices(source: str, annotations: list[Annotation]) -> bool:
    """A field is an answer if two coders differ on it. One that merely repeats its values may be either."""
    if any(each.has_choices for each in annotations):
        return True
    given = defaultdict(set)
    for each in annotations:
        for name, value in each.fields.items():
            given[name].add((each.id, value))
    doubtful = []
    for name, pairs in given.items():
        n_tasks, n_values = (len(set(part)) for part in zip(*pairs, strict=True))
        if len(pairs) > n_tasks:
            return True
        if 1 < n_values <= n_tasks / 2:
            doubtful.append(name)
    if doubtful:
        choices = [Choice("The passages", {"layout": "passages"}), Choice(quoted(doubtful), {"columns": doubtful})]
        raise Question(f"“{source}” has marked passages, and also {quoted(doubtful)}. Which are compared?", choices)
    return False


def _name(annotation: Annotation, texts: dict[str, str]) -> str:
    """Its id, or the start of its text; numbered where another text has that already."""
    text = annotation.text
    name = stem = shorten(" ".join((text or "").split()), 40) if annotation.id is None else str(annotation.id)
    number = 1
    while text is not None and texts.setdefault(name, text) != text:
        number += 1
        name = f"{stem} ({number})"
    return name


def _annotations(record: Record) -> Iterator[Annotation]:
    if isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list):
        yield from _label_studio(record)
    elif "annotator" in record and "annotation_id" in record:
        yield flat_label_studio(record)
    elif "_input_hash" in record or "_task_hash" in record or isinstance(record.get("spans"), list):
        yield _prodigy(record)
    else:
        yield from _doccano(record)


def _label_studio(task: Record) -> Iterator[Annotation]:
    for entry in task["annotations"]:
        if entry.get("was_cancelled"):
            yield Annotation(None, None, None, [], ["cancelled annotation"])
            continue
        values = [result.get("value", {}) for result in entry["result"]]
        fields = [result.get("to_name") for result in entry["result"]]
        yield _of_values(task.get("id"), task["data"], fields, who(entry), values)
    yield Annotation(None, None, None, [], ["prediction"] * len(task.get("predictions") or ()))


def flat_label_studio(record: Record) -> Annotation:
    """A record of JSON-MIN, or a row of CSV."""
    lists = [json.loads(value) if str(value).startswith('[{"') else value for value in record.values()]
    values = [each for own in lists if isinstance(own, list) for each in own if isinstance(each, dict)]
    if record["annotator"] in (None, ""):
        return Annotation(None, None, None, [])
    annotation = _of_values(record.get("id"), record, [], who({"completed_by": record["annotator"]}), values)
    is_plain = (not isinstance(value, list) and value not in (None, "", annotation.text) for value in lists)
    fields = {name: str(record[name]) for name in compress(record, is_plain) if name not in OF_THE_EXPORT}
    return annotation._replace(fields=fields)


def _of_values(id: object, data: Record, fields: list[Any], coder: object, values: list[Record]) -> Annotation:
    is_text = [type(value.get("start")) is int and "labels" in value and "channel" not in value for value in values]
    passages = [
        (code, value["start"], value["end"], (value.get("text") or "").replace("\\n", "\n"))
        for value, counts in zip(values, is_text, strict=True)
        if counts
        for code in value["labels"]
    ]
    others = [value for value, counts in zip(values, is_text, strict=True) if not counts]
    left_out = [_kind_of(value) for value in others if label_in(value) is None]
    texts = [data[field] for field in (*fields, "text") if isinstance(data.get(field), str)]
    texts = texts or sorted((value for value in data.values() if isinstance(value, str)), key=len, reverse=True)
    return Annotation(id, next(iter(texts), None), coder, passages, left_out, len(left_out) < len(others))


def _kind_of(value: Record) -> str:
    if "x" in value or "points" in value:
        return "coding of an image"
    if "start" in value:
        return "coding of a web page or dialogue" if "startOffset" in value else "coding of audio"
    return "free text" if value else "relation"


def _prodigy(record: Record) -> Annotation:
    if record.get("answer", "accept") != "accept":
        return Annotation(None, None, None, [], ["example that was not accepted"])
    coder = record.get("_annotator_id") or record.get("_session_id")
    coder = None if UNNAMED_SESSION.search(str(coder)) else coder
    spans = record.get("spans") or []
    passages = [
        (span["label"], span["start"], span["end"], span.get("text") or "") for span in spans if "start" in span
    ]
    left_out = ["coding of an image"] * (len(spans) - len(passages)) + ["relation"] * len(record.get("relations") or ())
    is_a_question = "accept" in record or ("_view_id" in record and not is_marked_by_hand(record))
    return Annotation(record.get("id"), record.get("text"), coder, passages, left_out, is_a_question)


def _doccano(record: Record) -> Iterator[Annotation]:
    text = record.get("text", record.get("data"))
    entries = next((record[key] for key in ("annotations", "entities", "label", "labels") if key in record), None)
    if not isinstance(text, str) or not isinstance(entries, list):
        return
    by_user: dict[object, list[tuple[Any, ...]]] = {}
    for entry in entries:
        if isinstance(entry, list) and len(entry) == 3:
            by_user.setdefault(record.get("user"), []).append((entry[2], entry[0], entry[1]))
        elif isinstance(entry, dict) and "start_offset" in entry:
            by_user.setdefault(entry.get("user"), []).append(
                (entry["label"], entry["start_offset"], entry["end_offset"])
            )
    for user, passages in (by_user or {record.get("user"): []}).items():
        yield Annotation(record.get("id"), text, user, passages)
    yield Annotation(None, None, None, [], ["relation"] * len(record.get("relations") or ()))
