"""A document with each coder's passages in a column of their own, as HTML in which all of the users' text is text."""

from html import escape
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.wording import listing
from reliability_core.output.charts.specs import COLOURS, series_style
from reliability_core.spans.disagreements import Kind
from reliability_core.spans.result import SpanAgreement

CONTEXT, LONGEST_PIECE = 50, 600  # characters


class Place(NamedTuple):
    """A stretch in which passages overlap each other."""

    start: int
    end: int
    kinds: list[Kind]  # of disagreement


def disagreements_by_document(result: SpanAgreement) -> pd.Series:
    """The most first."""
    cases = result.cases
    counts = cases.document[cases.kind != Kind.SAME].value_counts().reindex(result.line.documents, fill_value=0)
    return counts.sort_values(ascending=False, kind="stable")


def places_in(result: SpanAgreement, document: int, coders: list[int]) -> list[Place]:
    """Those with a disagreement come first, and otherwise in the order of the text."""
    rows, cases = result.spans.rows, result.cases
    rows = rows[(rows.document == document) & rows.coder.isin(coders)].sort_values("start")
    cases = cases[(cases.document == document) & cases.coder_a.isin(coders) & cases.coder_b.isin(coders)]
    is_first = rows.start >= rows.end.cummax().shift(fill_value=-1)
    starts, ends = rows.start[is_first].to_numpy(), rows.end.groupby(is_first.cumsum()).max().to_numpy()
    differing = cases[cases.kind != Kind.SAME]
    place = np.searchsorted(starts, np.maximum(differing.start_a, differing.start_b), "right") - 1
    kinds: list[set[int]] = [set() for _ in starts]
    for at, kind in zip(place.tolist(), differing.kind.tolist(), strict=True):
        kinds[at].add(kind)
    found = [
        Place(int(start), int(end), list(map(Kind, sorted(own))))
        for start, end, own in zip(starts, ends, kinds, strict=True)
    ]
    return sorted(found, key=lambda each: not each.kinds)


def side_by_side(result: SpanAgreement, document: int, coders: list[int], places: list[Place]) -> str:
    spans = result.spans
    rows = spans.rows[spans.rows.document == document]
    header = "".join(f'<th scope="col">{escape(spans.coders[coder])}</th>' for coder in coders)
    body = []
    for start, end, kinds in places:
        here = rows[(rows.start >= start) & (rows.start < end)]
        what = listing(list(map(str, kinds))).capitalize() or "The same"
        cells = (_cell(result, document, start, end, here[here.coder == coder]) for coder in coders)
        body.append(f'<tr><th colspan="{len(coders)}" class="{"differs" if kinds else "agrees"}">{what}</th></tr>')
        body.append("<tr>" + "".join(f'<td dir="auto">{cell}</td>' for cell in cells) + "</tr>")
    return f'<table class="side-by-side"><thead><tr>{header}</tr></thead><tbody>{"".join(body)}</tbody></table>'


def _tag(result: SpanAgreement, code: int) -> str:
    return f'<b class="code" style="--colour: {series_style(COLOURS, code)}">{escape(result.spans.codes[code])}</b>'


def _cell(result: SpanAgreement, document: int, start: int, end: int, own: pd.DataFrame) -> str:
    passages = list(own.sort_values("start")[["start", "end", "code"]].itertuples(index=False, name=None))
    text, nothing = result.spans.texts.get(document), '<i class="not-marked">not marked</i> ' * (not passages)
    if text is None:
        return nothing + "<br>".join(f"{_tag(result, code)} {first:,} to {past:,}" for first, past, code in passages)
    before, after = max(start - CONTEXT, 0), min(end + CONTEXT, len(text))
    before = text.find(" ", before, start) + 1 or before if before else 0
    after = max(text.rfind(" ", end, after), 0) or after if after < len(text) else after
    parts = [nothing, "… " * (before > 0)]
    for first, past in pairwise(sorted({before, after, *(edge for each in passages for edge in each[:2])})):
        covering = [code for opens, closes, code in passages if opens <= first < closes]
        parts += [_tag(result, code) for opens, _, code in passages if opens == first]
        piece = escape(_abridged(text[first:past]))
        parts.append(
            f'<mark style="--colour: {series_style(COLOURS, covering[-1])}">{piece}</mark>' if covering else piece
        )
    return "".join(parts) + " …" * (after < len(text))


def _abridged(piece: str) -> str:
    half = LONGEST_PIECE // 2
    return piece if len(piece) <= LONGEST_PIECE else f"{piece[:half]} […] {piece[-half:]}"
