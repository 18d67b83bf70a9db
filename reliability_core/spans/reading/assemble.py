"""Join the files' marks, and check them against the texts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import MAX_CODERS, MAX_LABELS, MAX_SPANS, InputError, require_within
from reliability_core.data.labels import natural_key
from reliability_core.data.ratings import LogEntry
from reliability_core.data.spans import Spans
from reliability_core.data.trees import CodeTree
from reliability_core.data.wording import counted, quoted, shorten
from reliability_core.sheets.apply.runs import NameIndex
from reliability_core.sheets.options import ReadOptions, by_name
from reliability_core.sheets.propose import vocabulary
from reliability_core.spans.reading.marks import Marks
from reliability_core.spans.reading.matching import with_coders_named, with_documents_matched
from reliability_core.spans.reading.texts import agreed_texts, located

MOST_EMPTY = 0.02  # more passages of no length are no slips, but another way of counting
MOST_DOCUMENT_CELLS = 200_000_000  # documents times coders


def assemble(found: Sequence[Marks], beside: Sequence[Marks], options: ReadOptions, log: list[LogEntry]) -> Spans:
    origin = quoted([marks.source for marks in found], 3)
    require_within(origin, sum(len(marks.rows) for marks in found), MAX_SPANS, "passages")
    log += [note for marks in found for note in marks.notes]
    found = with_coders_named(with_documents_matched(found), log)
    texts = agreed_texts([*found, *beside])
    found = [replace(marks, rows=located(marks, texts, log)) for marks in found]

    names = {name for marks in found for name in marks.rows.document.cat.remove_unused_categories().cat.categories}
    documents = pd.Index(sorted(names | {name for marks in found for name, _ in marks.also_read}), dtype="str")
    coders = NameIndex(tuple(options.rename.items()))
    codes = NameIndex(tuple((old, new) for old, new in options.merge.items() if isinstance(new, str)))
    rows = pd.concat([_coded(marks.rows, documents, coders, codes) for marks in found], ignore_index=True)
    also_read = [(document, coders.code(coder)) for marks in found for document, coder in marks.also_read]
    require_within(origin, len(coders.names), MAX_CODERS, "coders")
    require_within(origin, len(codes.names), MAX_LABELS, "codes")
    require_within(origin, len(documents) * len(coders.names), MOST_DOCUMENT_CELLS, "pairs of a document and a coder")
    worked = np.full((len(documents), len(coders.names)), options.all_documents)
    worked[rows.document, rows.coder] = True
    worked[documents.get_indexer([name for name, _ in also_read]), [coder for _, coder in also_read]] = True

    plain = {code: texts[name].plain for code, name in enumerate(documents.tolist()) if name in texts}
    lengths = _lengths(documents, plain, [*found, *beside], options)
    _require_inside(rows, documents, coders.names, lengths)
    left_out = +sum((marks.left_out for marks in found), Counter[str]())
    rows = _distinct(rows, log)
    if not len(rows):
        raise InputError(f"{origin}: no passage of text is marked. {left_out_sentence(left_out)}".strip())
    parents = {code: parent for marks in (*found, *beside) for code, parent in marks.parents.items()}
    kinds = {name: _kind(name, options) for name in coders.names}
    log += [
        LogEntry("", f"Took “{name}” to be “{known}”.") for name, known in (coders.respelled | codes.respelled).items()
    ]
    return Spans(
        rows,
        documents,
        tuple(coders.names),
        tuple(codes.names),
        worked,
        lengths,
        plain,
        CodeTree.of(codes.names, parents),
        models=tuple(name for name, kind in kinds.items() if kind == "model"),
        references=tuple(name for name, kind in kinds.items() if kind == "reference"),
        left_out=left_out,
        log=tuple(log),
    )


def left_out_sentence(left_out: Mapping[str, int]) -> str:
    parts = [counted(count, what, _plural(what)) for what, count in left_out.items()]
    return f"Left out: {'; '.join(parts)}." if parts else ""


def _plural(what: str) -> str:
    """Of a phrase whose noun comes before any "of" or "that"."""
    noun = what.split(" of ")[0].split(" that ")[0]
    return what.replace(noun, f"{noun}s", 1).replace("that was", "that were")


def _coded(rows: pd.DataFrame, documents: pd.Index, coders: NameIndex, codes: NameIndex) -> pd.DataFrame:
    def numbered(column: pd.Series, index: NameIndex) -> Array:
        own = column.cat.remove_unused_categories().cat
        known = {name: index.code(name) for name in sorted(own.categories, key=natural_key)}
        return np.array([known[name] for name in own.categories], np.int32)[own.codes]

    document = documents.get_indexer(rows.document.cat.categories).astype(np.int32)[rows.document.cat.codes]
    columns = {"document": document, "coder": numbered(rows.coder, coders), "code": numbered(rows.code, codes)}
    return pd.DataFrame(columns | {"start": rows.start.to_numpy(), "end": rows.end.to_numpy()})


def _lengths(documents: pd.Index, texts: Mapping[int, str], every: Sequence[Marks], options: ReadOptions) -> Array:
    stated = {document: length for marks in every for document, length in marks.lengths.items()}
    if isinstance(options.lengths, int):
        stated = dict.fromkeys(documents, options.lengths)
    elif options.lengths:
        is_the_one = len(documents) == len(options.lengths) == 1
        stated |= dict(zip(documents, options.lengths.values(), strict=True)) if is_the_one else options.lengths
    lengths = pd.Series(stated, dtype=int).reindex(documents, fill_value=-1).to_numpy(copy=True)
    lengths[list(texts)] = list(map(len, texts.values()))
    return lengths


def _require_inside(rows: pd.DataFrame, documents: pd.Index, coders: list[str], lengths: Array) -> None:
    length = lengths[rows.document]
    is_wrong = (rows.start < 0) | (rows.end < rows.start) | ((rows.end > length) & (length >= 0))
    if not is_wrong.any():
        return
    row = rows[is_wrong].iloc[0]
    cause = (
        f"it has {lengths[row.document]:,} characters" if 0 <= row.start <= row.end else "that is no stretch of text"
    )
    more = f" {counted(is_wrong.sum() - 1, 'more passage')} cannot be right either." if is_wrong.sum() > 1 else ""
    raise InputError(
        f"In the document “{shorten(documents[row.document], 70)}”, “{coders[row.coder]}” marks {row.start:,} to "
        f"{row.end:,}, but {cause}.{more} Check the offsets, and that this is the text that was coded."
    )


def _distinct(rows: pd.DataFrame, log: list[LogEntry]) -> pd.DataFrame:
    if (n_empty := (rows.start == rows.end).sum()) > max(1, MOST_EMPTY * len(rows)):
        raise InputError(
            f"{counted(n_empty, 'passage')} of {len(rows):,} end where they start. The end is the first place outside "
            "a passage. If these are numbers of lines or paragraphs, add 1 to each end."
        )
    for is_dropped, why in ((rows.start == rows.end, "of no length"), (rows.duplicated(), "that a coder marked twice")):
        if count := int(is_dropped.loc[rows.index].sum()):
            log.append(LogEntry("", f"Left out {counted(count, 'passage')} {why}.", check=True))
            rows = rows[~is_dropped.loc[rows.index]]
    return rows.reset_index(drop=True)


def _kind(name: str, options: ReadOptions) -> str:
    stated = dict.fromkeys(options.references or (), "reference") | dict.fromkeys(options.models or (), "model")
    usual = "model" if name in vocabulary.MODEL else "reference" if name in vocabulary.ONLY_SETTLED else "human"
    return by_name(stated | options.kinds, name) or usual
