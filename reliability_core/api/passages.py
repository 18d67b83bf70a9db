"""Passages that each coder marked."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from reliability_core.api.calls import asking, stated, warn_of_reading
from reliability_core.data.errors import require_choice
from reliability_core.data.spans import Spans
from reliability_core.output.notebook import SpanResult
from reliability_core.output.views.passages import points_to_check
from reliability_core.project.analysis import Analysis
from reliability_core.project.opening import passages_project
from reliability_core.project.passages import passage_agreement, spans_of
from reliability_core.sheets.keywords import Names, ReadingKeywords
from reliability_core.sheets.sources import Source
from reliability_core.spans.result import SPAN_METRICS


def read_spans(source: Source, **reading: Unpack[ReadingKeywords]) -> Spans:
    """Read marked passages, of any number of coders.

    Parameters
    ----------
    source, **reading
        As for ``span_agreement``.

    Returns
    -------
    The passages, with their ``documents``, ``coders``, ``codes``, ``log`` and ``to_frame()``.

    Examples
    --------
    >>> import pandas as pd
    >>> read_spans(pd.DataFrame({"document": "d1", "coder": "ana", "start": [0, 9], "end": [5, 12], "code": "cost"}))
    Spans(2 passages: 1 coder, 1 code, 1 document)
    """
    return spans_of(_analysis(source, reading, {}))


def span_agreement(
    source: Source,
    *,
    coders: Names | None = None,
    items: Names | None = None,
    metrics: str | Sequence[str] | None = None,
    overlap: float | None = None,
    interval: str | None = None,
    conf_level: float | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadingKeywords],
) -> SpanResult:
    """Agreement among coders who each marked their own passages, for each code and over all of them.

    Parameters
    ----------
    source
        Sheets or DataFrames with the columns document, coder, start, end and code, and any texts as .txt files;
        REFI-QDA projects; brat folders or zips; the JSON of Label Studio, doccano or Prodigy; or a project.
    coders, items
        Only these coders, and these codes.
    metrics
        Of ``character_kappa``, ``span_f1``, ``overlap_f1`` and ``unitizing_alpha``. The default is all.
    overlap
        The share of their union that two passages need to match in ``overlap_f1``. The default is 0.5.
    interval, conf_level, bootstrap, seed
        As for ``agreement``. Whole documents are drawn.
    **reading
        ``lengths`` gives each document's length, where there is no text; kappa and alpha need one or the other.
        ``all_documents`` says that every coder read every document, even those in which they marked nothing.
        ``roles`` names columns as ``document``, ``coder``, ``start``, ``end``, ``rating`` (the code) or ``quote``.
        ``codebook``, ``rename``, ``merge`` and ``kinds`` are as for ``read_ratings``.

    Returns
    -------
    A result whose ``metrics`` has a row per code and metric. Its ``disagreements`` and ``confusion()`` are computed
    when asked for.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = [("d1", "ana", 0, 10, "cost"), ("d1", "luis", 0, 8, "cost")]
    >>> marked = pd.DataFrame(rows, columns=["document", "coder", "start", "end", "code"])
    >>> result = span_agreement(marked, lengths={"d1": 100})
    >>> [round(result.point(metric), 2) for metric in ("character_kappa", "span_f1", "overlap_f1")]
    [0.88, 0.0, 1.0]
    """
    intervals = {"interval": interval, "conf_level": conf_level, "bootstrap": bootstrap, "seed": seed}
    choices = stated({"coders": coders, "items": items, "overlap": overlap, **intervals})
    requested = list(SPAN_METRICS) if metrics in (None, "all") else [metrics] if isinstance(metrics, str) else metrics
    for metric in requested or ():
        require_choice("metric", metric, SPAN_METRICS)
    result = passage_agreement(_analysis(source, reading, choices))
    return SpanResult(result.spans, result.overlap, result.resampling, requested or tuple(SPAN_METRICS))


def _analysis(source: Source, reading: Mapping[str, Any], choices: Mapping[str, Any]) -> Analysis:
    with asking(reading):
        analysis = Analysis(passages_project(source, stated(reading), choices))
        spans = spans_of(analysis)
    if not isinstance(source, Spans):
        warn_of_reading(" ".join(points_to_check(spans)))
    return analysis
