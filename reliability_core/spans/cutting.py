"""Cut the documents into sentences or paragraphs, which are then units like any others."""

import re

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.code_sets import YES_NO, with_parents_implied
from reliability_core.data.errors import MAX_RATINGS, InputError, require_within
from reliability_core.data.ratings import Item, LogEntry, Ratings
from reliability_core.data.spans import Spans
from reliability_core.data.wording import counted, quoted
from reliability_core.sheets.apply.ids import JOINER
from reliability_core.spans.overlaps import Overlaps, Stretches
from reliability_core.spans.result import FEWEST_DOCUMENTS

BLANK_LINE, LINE_END = re.compile(r"\n\s*\n\s*"), re.compile(r"\n\s*")
SENTENCE_END = re.compile(r"""(?:[.!?…]+["'”’»)\]]*\s+|[。！？]+[”」』]*\s*|\n\s*)""")
NO_END = re.compile(r"(?:^|[^\w'’])(?:[^\W\d_]|Mrs?|Ms|Dra?|Sra?|Prof|St|vs|Nr|Fig)$")


def _units_in(text: str, size: str) -> list[tuple[int, int]]:
    """Without the spaces around them."""
    if size == "paragraphs":
        edges = [found.end() for found in (BLANK_LINE if BLANK_LINE.search(text.strip()) else LINE_END).finditer(text)]
    else:
        edges = [found.end() for found in SENTENCE_END.finditer(text) if _ends_a_sentence(text, found)]
    units = []
    for start, end in zip([0, *edges], [*edges, len(text)], strict=True):
        if words := text[start:end].strip():
            first = text.index(words[0], start)
            units.append((first, first + len(words)))
    return units


def _ends_a_sentence(text: str, found: re.Match[str]) -> bool:
    """Not after an initial or a title, nor before a small letter, as where a line is merely wrapped."""
    if found[0].count("\n") > 1:
        return True
    is_abbreviation = found[0].startswith(". ") and NO_END.search(text[max(found.start() - 6, 0) : found.start()])
    return not is_abbreviation and not text[found.end() : found.end() + 1].islower()


def cut_into(spans: Spans, size: str) -> Ratings:
    """A unit has a code where a passage covers half of it, or lies in it by half."""
    if lacking := [name for code, name in enumerate(spans.documents.tolist()) if code not in spans.texts]:
        raise InputError(f"Cutting into {size} needs the texts, and there is none for {quoted(lacking, 3)}. Add them.")
    found = [(code, *unit) for code in range(len(spans.documents)) for unit in _units_in(spans.texts[code], size)]
    document, start, end = np.array(found, np.int64).reshape(-1, 3).T
    offsets = np.cumsum(spans.lengths) - spans.lengths
    units = Stretches(start + offsets[document], end + offsets[document], document, document)
    n_cells = int(spans.worked.sum(1)[document].sum())
    require_within(f"Cut into {size}, the study", n_cells * len(spans.codes), MAX_RATINGS, "ratings")
    unit, coder = (part.astype(np.int32) for part in np.nonzero(spans.worked[document]))
    cells = unit.astype(np.int64) * len(spans.coders) + coder
    labels = np.zeros((len(spans.codes), len(cells)), np.int32)
    for (own_coder,), rows in spans.rows.groupby(["coder"]):
        code, marked_unit = _marked_units(rows, units, offsets)
        labels[code, np.searchsorted(cells, marked_unit * len(spans.coders) + own_coder)] = 1

    names = spans.documents[document]
    numbers = pd.Index(np.arange(len(document)) - np.searchsorted(document, document) + 1).astype("str")
    texts = [spans.quote(*each) for each in found]
    ratings = Ratings(
        (names + f"{JOINER}{size[:-1]} " + numbers).rename("id"),
        spans.coders,
        {code: Item(code, YES_NO, unit, coder, own) for code, own in zip(spans.codes, labels, strict=True)},
        pd.DataFrame({"document": names, "text": pd.array(texts, dtype="str")}),
        log=(*spans.log, LogEntry("", f"Cut the documents into {counted(len(found), size[:-1])}.")),
        models=spans.models,
        references=spans.references,
        text_column="text",
        code_sets={"": {code: code for code in spans.codes}},
        usual_group="document" if spans.is_shared.sum() >= FEWEST_DOCUMENTS else None,
        stated_parents=spans.tree.parents,
    )
    return with_parents_implied(ratings)


def _marked_units(rows: pd.DataFrame, units: Stretches, offsets: Array) -> tuple[Array, Array]:
    """One coder's codes, each with a unit that has it."""
    document, code = rows.document.to_numpy(), rows.code.to_numpy().astype(np.int64)
    marked = Stretches(
        rows.start.to_numpy() + offsets[document], rows.end.to_numpy() + offsets[document], document, code
    )
    marked = marked.take(np.argsort(marked.start))
    overlaps = Overlaps.of(marked, units)
    counts = 2 * overlaps.shared >= np.minimum(marked.width[overlaps.first], units.width[overlaps.second])
    return marked.code[overlaps.first[counts]], overlaps.second[counts]
