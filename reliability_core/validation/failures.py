"""Count a model's blank, refused and out-of-codebook answers, and say how they entered the figures."""

import math
from collections.abc import Sequence

import pandas as pd

from reliability_core.data.wording import counted, decimal
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.estimates import estimate
from reliability_core.validation.alignment import Answers


def _kappas(pool: Sequence[Answers]) -> list[float]:
    """Kappa on the answered units, and with blanks as wrong answers."""
    if not all(answers.counts_matches for answers in pool):
        return [math.nan, math.nan]
    strict = [answers.with_blanks_wrong() for answers in pool]
    return [
        estimate("cohen_kappa", [each.panel for each in own], Resampling(bootstrap=0))[0][0] for own in (pool, strict)
    ]


def failure_counts(model: str, pool: Sequence[Answers]) -> pd.DataFrame:
    rows = []
    for answers in pool:
        unscored = (answers.truth < 0) & (answers.model >= 0) & (answers.soft_truth is None)
        kinds = (answers.judged, answers.blank, answers.refused, answers.unlisted, unscored)
        rows.append(
            [model, answers.item.name, *(int((kind & answers.judged).sum()) for kind in kinds), *_kappas([answers])]
        )
    counts = ["n_units", "blank", "refused", "out_of_codebook", "reference_blank"]
    return pd.DataFrame(rows, columns=["model", "item", *counts, "kappa", "kappa_blanks_wrong"])


def failure_notes(model: str, pool: Sequence[Answers], counts: pd.DataFrame, blanks_wrong: bool | None) -> list[str]:
    totals, notes = counts.sum(numeric_only=True), []
    if totals.refused or totals.out_of_codebook:
        notes.append(
            f"{model} gave {counted(totals.refused, 'refusal')} and {counted(totals.out_of_codebook, 'answer')} "
            "outside the codebook or the humans' labels. They lower recall but not precision. In kappa and alpha "
            "they count as a wrong label, on an ordered scale the farthest. Scores of probabilities use only the "
            "answers that have one."
        )
    if totals.blank:
        how = "They count as wrong in every figure."
        if blanks_wrong is False or (not blanks_wrong and not any(each.was_asked for each in pool)):
            how = "It is taken not to have been asked about them, so every figure is for the rest only."
        elif not blanks_wrong:
            kappas = _kappas(pool)
            how = "The verdict counts them as wrong. The scores leave them out."
            if not math.isnan(kappas[0]):
                how += f" Counted as wrong, they would take kappa from {decimal(kappas[0])} to {decimal(kappas[1])}."
        notes.append(
            f"{model} has no answer for {totals.blank:,.0f} of the {totals.n_units:,.0f} that humans coded. {how}"
        )
    if totals.reference_blank and not any(len(each.scored) for each in pool):
        notes.append("The reference is blank wherever the model answered, so there are no scores. Try another method.")
    elif totals.reference_blank:
        notes.append(
            f"The scores leave out {counted(totals.reference_blank, 'answer')} of {model} where the reference is "
            "blank. The rest are easier, so the scores flatter; the gap uses them all."
        )
    return notes
