"""Agreement on marked passages, and every table that follows from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, dense, ratio, tabulate
from reliability_core.data.caching import cached_method
from reliability_core.data.errors import require_choice
from reliability_core.data.ratings import positions
from reliability_core.data.spans import Spans
from reliability_core.data.wording import counted
from reliability_core.measures.advice import Recommendation
from reliability_core.measures.coefficients.bands import KRIPPENDORFF, LANDIS_KOCH, Bands
from reliability_core.measures.engine.intervals import Inference, Resampling, infer
from reliability_core.measures.engine.statistic import Statistic
from reliability_core.measures.pools import OVERALL
from reliability_core.measures.rows import COLUMNS
from reliability_core.spans import coefficients
from reliability_core.spans.disagreements import NONE, Kind, cases_of
from reliability_core.spans.line import Line

FEWEST_DOCUMENTS, ENOUGH_DOCUMENTS = 5, 20
LONGEST_NAME = 25  # characters, or some four words: shorter passages are names or terms, whose edges matter
NOT_MARKED = "not marked"
NEEDS_LENGTHS = "it needs each document's text or length, to know how much is not marked"


class SpanMetric(NamedTuple):
    title: str
    build: Callable[[Line, float], Statistic]
    bands: Bands | None = None  # only those that correct for chance have any, and they need the lengths
    lowest: float = 0.0


SPAN_METRICS = {
    "character_kappa": SpanMetric(
        "kappa on characters", lambda line, _: coefficients.character_kappa(line), LANDIS_KOCH, -1
    ),
    "span_f1": SpanMetric("exact F1", lambda line, _: coefficients.f1(line, 1)),
    "overlap_f1": SpanMetric("overlap F1", coefficients.f1),
    "unitizing_alpha": SpanMetric(
        "unitizing alpha", lambda line, _: coefficients.unitizing_alpha(line), KRIPPENDORFF, -np.inf
    ),
}


def _mean_over_pairs(parts: Array) -> Array:
    """From (draws, 2, pairs, codes). A pair with nothing to compare is left out."""
    figures = 1 - parts[:, 0] / np.where(parts[:, 1] > 1e-12 * parts[:, 0], parts[:, 1], np.nan)
    return ratio(np.nansum(figures, 1), np.isfinite(figures).sum(1))


@dataclass(frozen=True, eq=False, repr=False)
class SpanAgreement:
    """``overlap`` is the share of their union that two passages need for ``overlap_f1``."""

    spans: Spans
    overlap: float = 0.5
    resampling: Resampling = field(default_factory=Resampling)
    requested: Sequence[str] = tuple(SPAN_METRICS)

    @cached_property
    def line(self) -> Line:
        return Line(self.spans)

    @property
    def n_documents(self) -> int:
        """Those that two coders worked on."""
        return len(self.line.documents)

    @property
    def n_coders(self) -> int:
        return int(self.line.worked.any(0).sum())

    @property
    def available_metrics(self) -> list[str]:
        return [name for name, metric in SPAN_METRICS.items() if self.line.are_lengths_known or not metric.bands]

    @cached_property
    def recommendation(self) -> Recommendation:
        """The metric that suits these passages, and why."""
        if (self.line.rows.end - self.line.rows.start).median() <= LONGEST_NAME:
            reason = "the passages are short, like names or terms, so each should count once and its edges matter"
            return Recommendation("span_f1", reason)
        reason = "the passages are long, so their edges are open to argument, and it gives credit for overlap"
        if not self.line.are_lengths_known:
            return Recommendation("overlap_f1", f"{reason} without needing the documents' lengths")
        return Recommendation("character_kappa", f"{reason} while allowing for chance")

    @property
    def interval_caution(self) -> str:
        documents = counted(self.n_documents, "document")
        if not self.resampling.bootstrap or self.n_documents >= ENOUGH_DOCUMENTS:
            return ""
        if self.n_documents < FEWEST_DOCUMENTS:
            return f"There is no interval from {documents}: it draws whole ones, and takes {FEWEST_DOCUMENTS} or more."
        return f"With only {documents}, the interval is rough; it is known to hold from {ENOUGH_DOCUMENTS}."

    @cached_property
    def _how(self) -> Resampling:
        draws = self.resampling.bootstrap if self.n_documents >= FEWEST_DOCUMENTS else 0
        return replace(self.resampling, bootstrap=draws, groups=np.arange(self.n_documents), are_subjects=True)

    @cached_method
    def _inferences(self, metric: str) -> tuple[Inference, Inference]:
        """For each code and parent, and overall. Parents repeat their codes, so they stay out of that."""
        spec, n_codes = SPAN_METRICS[metric], len(self.spans.codes)
        statistic, bounds = spec.build(self.line, self.overlap), (spec.lowest, 1.0)

        def overall(parts: list[Array]) -> Array:
            return _mean_over_pairs(np.nansum(parts[0][..., :n_codes], -1, keepdims=True))

        each = infer([statistic], lambda parts: _mean_over_pairs(parts[0]), self._how, bounds)
        return each, infer([statistic], overall, self._how, bounds, prior_share=1 / n_codes)

    @cached_property
    def places(self) -> dict[str, int]:
        """Each code's column on the line, parents before their children. A parent stands for its whole family."""
        codes, parents = self.spans.codes, self.line.families
        column = {code: at for at, code in enumerate([*codes, *parents])}
        return {code: column[code] for code in self.spans.tree.in_order(codes)}

    @cached_property
    def n_passages(self) -> Array:
        """By column."""
        return np.sum([np.bincount(own.code, minlength=self.line.n_codes) for own in self.line.marked], 0)

    @cached_method
    def rows(self, metric: str) -> pd.DataFrame:
        """``metrics`` for any one metric."""
        require_choice("metric", metric, SPAN_METRICS)
        spec, places = SPAN_METRICS[metric], list(self.places.values())
        figures = np.full((len(places) + 1, 3), np.nan)
        if is_available := metric in self.available_metrics:
            each, overall = self._inferences(metric)
            figures[:] = [*(each[place] for place in places), overall[0]]
        rows = pd.DataFrame(figures, columns=["estimate", "ci_lower", "ci_upper"])
        rows = rows.assign(
            item=[*self.places, OVERALL], metric=metric, n_units=self.n_documents, n_coders=self.n_coders
        )
        rows["interpretation"] = rows.estimate.map(spec.bands.interpret) if spec.bands else ""
        rows["interval"] = self._how.interval if self._how.bootstrap else "none"
        why_not = (
            "nobody marked it in a shared document, or everyone marked everything" if is_available else NEEDS_LENGTHS
        )
        rows["note"] = np.where(rows.estimate.isna(), f"Undefined: {why_not}.", self.interval_caution)
        rows["n_passages"] = [*self.n_passages[places], len(self.line.rows)]
        return rows[[*COLUMNS, "n_passages"]]

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """A row per code and metric, and for ``(overall)``. ``n_units`` counts documents."""
        return pd.concat(map(self.rows, self.requested)).sort_index(kind="stable").reset_index(drop=True)

    def point(self, metric: str, code: str = OVERALL) -> float:
        rows = self.rows(metric)
        return float(rows.estimate[positions("code", [code], list(rows["item"]))[0]])

    @cached_property
    def cases(self) -> pd.DataFrame:
        return cases_of(self.line)

    @cached_property
    def kinds(self) -> dict[Kind, int]:
        """How many cases there are of each kind, over all pairs of coders."""
        return dict(zip(Kind, np.bincount(self.cases.kind, minlength=len(Kind)).tolist(), strict=True))

    @cached_property
    def disagreements(self) -> pd.DataFrame:
        """For each pair of coders: the ``kind``, and each side's coder, code, offsets and text."""
        spans, cases = self.spans, self.cases[self.cases.kind != Kind.SAME]
        cases = cases.iloc[np.lexsort((np.maximum(cases.start_a, cases.start_b), cases.document))].reset_index(
            drop=True
        )
        table = pd.DataFrame(
            {"document": spans.documents[cases.document], "kind": np.array(list(map(str, Kind)))[cases.kind]}
        )
        for side in "ab":
            code, start, end = (cases[f"{name}_{side}"] for name in ("code", "start", "end"))
            table[f"coder_{side}"] = pd.Index(spans.coders)[cases[f"coder_{side}"]]
            table[f"code_{side}"] = pd.Index([*spans.codes, NOT_MARKED])[code]
            table[[f"start_{side}", f"end_{side}"]] = pd.concat([start, end], axis=1).astype("Int64").mask(code == NONE)
            if spans.texts:
                table[f"text_{side}"] = list(map(spans.quote, cases.document, start, end, strict=True))
        return table

    def confusion(self, row_coder: str | None = None, column_coder: str | None = None) -> pd.DataFrame:
        """Passages by each coder's code, with "not marked". Without coders, all pairs are added up both ways round."""
        labels, cases = [*self.spans.codes, NOT_MARKED], self.cases
        if row_coder is None or column_coder is None:
            row_coder, column_coder = self.spans.coders if len(self.spans.coders) == 2 else (None, None)

        def counts(own: pd.DataFrame) -> Array:
            rows, columns = (own[name].to_numpy() % len(labels) for name in ("code_a", "code_b"))
            return dense(tabulate(rows, columns, None, (len(labels), len(labels)))).astype(int)

        if row_coder is None or column_coder is None:
            names, table = ("one coder", "another coder"), counts(cases) + counts(cases).T
        else:
            names = row_coder, column_coder
            one, other = (positions("coder", [name], self.spans.coders)[0] for name in names)
            table = counts(cases[(cases.coder_a == one) & (cases.coder_b == other)])
            table += counts(cases[(cases.coder_a == other) & (cases.coder_b == one)]).T
        return pd.DataFrame(table, *(pd.Index(labels, name=name) for name in names))
