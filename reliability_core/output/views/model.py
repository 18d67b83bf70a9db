"""A model against humans as sentences and tables."""

import math
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.wording import counted, decimal, listing, quoted, sentence_case, with_interval
from reliability_core.output.document import Table, p_values, percents
from reliability_core.output.views.common import (
    interval_column,
    interval_note,
    interval_title,
    item_column,
    pool_phrase,
)
from reliability_core.output.views.reference import METHOD_TITLES
from reliability_core.project.analysis import Analysis
from reliability_core.validation.annotator_test import AltTest
from reliability_core.validation.classification import RATES
from reliability_core.validation.result import Validation
from reliability_core.validation.scores import FOR_YES, SCORE_TITLES
from reliability_core.validation.verdict import FALLS_SHORT, MATCHES, UNKNOWN, Gap, Verdict

MOST_GROUNDS = 4
# The first of these that an item has stands for it. Measurements have no unweighted kappa, and pooled ones no kappa.
MAIN_COEFFICIENTS = {"cohen_kappa": "kappa", "weighted_kappa": "weighted kappa", "krippendorff": "alpha"}
GLOSSES = {
    "precision": "Precision: of the units that the model gave a label, the share where the reference agrees.",
    "recall": "Recall: of the reference's units with a label, the share that the model found.",
    "f1": "F1 is their harmonic mean.",
    "brier": "The Brier score is the squared error of the probabilities: 0 is perfect, and 2 the worst.",
    "ranked_probability_score": "The ranked probability score is the like for ordered labels, from 0 to 1.",
    "auc": "AUC is how well the probabilities sort the units: 1 is perfect, and 0.5 is chance.",
}


def model_verdict(result: Validation, model: str) -> tuple[str, str]:
    """The answer in a sentence, and its grounds."""
    if len(result.humans) < 2:
        return _against_one_coding(result, model)
    verdicts = {item: result.verdict(model, item) for item in result.summary_items}
    answer = _outcomes(result, model, verdicts)
    if unreliable := [item for item, verdict in verdicts.items() if verdict.gap.humans_are_unreliable]:
        where = "" if len(unreliable) == len(verdicts) else f" {_scope(result, unreliable)}"
        answer = f"The humans do not agree well enough themselves{where}. {answer}"
    grounds = []
    for item, verdict in list(verdicts.items())[:MOST_GROUNDS]:
        if len(verdicts) > 1:
            grounds.append(f"{sentence_case(pool_phrase(result.pools[item]))}:")
        grounds += [verdict.reason, *_gap_sentence(result, verdict.gap)]
    if skipped := result.unanswered_items(model):
        grounds.append(f"It has no answers for {quoted(skipped)}.")
    return answer, " ".join(grounds)


def _scope(result: Validation, items: list[str]) -> str:
    return listing([pool_phrase(result.pools[item]) for item in items], MOST_GROUNDS)


def _outcomes(result: Validation, model: str, verdicts: dict[str, Verdict]) -> str:
    """Every outcome with its items, and then the items that fall short inside a pool that does not."""
    parts = []
    for outcome in (FALLS_SHORT, MATCHES, UNKNOWN):
        items = [item for item, verdict in verdicts.items() if verdict.outcome == outcome]
        if items:
            parts.append(f"{outcome} {_scope(result, items)}" if len(result.ratings.items) > 1 else outcome)
    is_unknown = all(verdict.outcome == UNKNOWN for verdict in verdicts.values())
    answer = f"{model}{':' if is_unknown else ''} {'; '.join(parts)}."
    named = {name for item, own in verdicts.items() if own.outcome == FALLS_SHORT for name in result.pools[item].items}
    if further := [item for item in result.items_that(FALLS_SHORT, model) if item not in named]:
        answer += f" It falls short on {quoted(further)}."
    return answer


def _gap_sentence(result: Validation, gap: Gap) -> list[str]:
    if math.isnan(gap.gap):
        return []
    size = with_interval(gap.gap, gap.ci_lower, gap.ci_upper, result.resampling.conf_level)
    alphas = f"Its alpha with the humans is {decimal(gap.model_alpha)} and theirs is {decimal(gap.human_alpha)}"
    level = result.pools[gap.item].level
    return [f"{alphas} ({level}), a gap of {size} on {counted(gap.n_units, 'unit')}."]


def _against_one_coding(result: Validation, model: str) -> tuple[str, str]:
    scores = main_scores(result, model).set_index("item")
    figures = []
    for item in result.summary_items:
        score = scores.loc[item]
        figure = with_interval(score.estimate, score.ci_lower, score.ci_upper, result.resampling.conf_level)
        scope = f" {pool_phrase(result.pools[item])}" if len(result.ratings.items) > 1 else ""
        figures.append(f"{score.coefficient} is {figure}{scope}")
    return (
        f"{model} against {result.reference_description}: {listing(figures, MOST_GROUNDS)}.",
        f"There is {UNKNOWN} whether it can stand in for a human: humans disagree too, and it takes a second human "
        "to see by how much. Have someone else code 30 or more of these units.",
    )


def usual_reference(analysis: Analysis) -> str:
    """What a model is scored against unless a reference is chosen."""
    if len(analysis.humans) < 2:
        return "The one human" if analysis.humans else "The gold standard"
    how = f" ({METHOD_TITLES[analysis.method].lower()})" if analysis.method else ""
    return f"The {len(analysis.humans):,} humans, collapsed{how}"


def _subjects(rows: pd.DataFrame) -> dict[str, Any]:
    """The columns that say which model and item a row is about."""
    models = {"Model": rows.model} if rows.model.nunique() > 1 else {}
    return models | item_column(rows["item"])


def verdicts_table(result: Validation, models: list[str]) -> Table:
    rows = result.verdicts_of(models)
    columns = {
        **_subjects(rows),
        "Verdict": rows.verdict.map(sentence_case),
        "Units": rows.n_units,
        "Humans": rows.human_alpha,
        "With model": rows.model_alpha,
        "Gap": rows.gap,
        **interval_column(rows, result.resampling),
    }
    note = "Humans = mean alpha between two humans. With model = mean alpha between the model and a human."
    return Table.of("verdicts", "The model against the humans' own agreement", columns, f"{note} {result.rule}")


def main_scores(result: Validation, model: str) -> pd.DataFrame:
    """A row per item: kappa, agreement, and the rates for yes (or their macro means)."""
    rows = []
    for item in result.pools:
        scores = result.scores_of(model, item).set_index(["metric", "label"]).to_dict("index")
        metric = next((name for name in MAIN_COEFFICIENTS if (name, "") in scores), "cohen_kappa")
        row = {"n_units": 0, **scores.get((metric, ""), {}), "model": model, "item": item}
        row["coefficient"] = MAIN_COEFFICIENTS[metric]
        row["agreement"] = scores.get(("percent_agreement", ""), {}).get("estimate")
        for rate in RATES:
            row[rate] = scores.get((rate, main_label(result, model, item)), {}).get("estimate")
        rows.append(row)
    figures = ["estimate", "ci_lower", "ci_upper", "agreement", *RATES]
    columns = ["model", "item", "coefficient", "n_units", *figures]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(figures, float))


def main_label(result: Validation, model: str, item: str) -> str:
    """Whose precision, recall and F1 stand for an item: those of yes, where there is one."""
    pool = result.pools[item]
    yes_labels = [result.answers(model, name).yes_label for name in pool.items]
    if pool.is_pooled:
        return FOR_YES if any(yes_labels) else "(macro)"
    return yes_labels[0] or "(macro)"


def main_scores_table(result: Validation, models: list[str]) -> Table:
    rows = pd.concat([main_scores(result, model) for model in models], ignore_index=True)
    columns = {
        **_subjects(rows),
        "Units": rows.n_units,
        "Agreement": percents(rows.agreement),
        "Kappa": rows.estimate,
        **interval_column(rows, result.resampling),
        **{SCORE_TITLES[rate]: rows[rate] for rate in RATES},
    }
    note = (
        f"The reference is {result.reference_description}. Precision, recall and F1 are for “yes” on yes/no items, and "
        "otherwise macro means over the labels of the humans or the codebook; overall, they are the means of the "
        "items' figures. "
        "For measurements, Kappa is weighted, and their pooled figure is alpha. "
        f"{interval_note(result.resampling)}"
    )
    return Table.of("model-scores", "Scores against the reference", columns, note)


def scores_table(result: Validation, rows: pd.DataFrame, is_data: bool = False) -> Table:
    columns = {"Model": rows.model, **item_column(rows["item"])} if is_data else {}
    columns |= {
        "Score": rows.metric.map(SCORE_TITLES),
        "Label": rows.label.replace(
            {
                "(macro)": "macro mean",
                "(weighted)": "weighted mean",
                FOR_YES: "mean over items (of yes, where there is one)",
            }
        ),
        "Estimate": rows.estimate.astype(float),
        **interval_column(rows, result.resampling),
        "Units": rows.n_units,
    }
    note = " ".join(gloss for metric, gloss in GLOSSES.items() if metric in set(rows.metric))
    return Table.of("all-model-scores", "All scores", columns, note, is_data=is_data)


def probability_rows(result: Validation, model: str, item: str) -> pd.DataFrame:
    rows = result.scores_of(model, item)
    return rows[rows.metric.isin(["brier", "ranked_probability_score", "auc"])]


def runs_table(result: Validation) -> Table:
    rows = result.runs
    columns = {"Model": rows.model, **item_column(rows["item"]), "Runs": rows.n_coders, "Alpha": rows.estimate}
    return Table.of("model-runs", "Repeated runs", columns | interval_column(rows, result.resampling))


def failures_table(rows: pd.DataFrame) -> Table:
    columns = {
        "Model": rows.model,
        **item_column(rows["item"]),
        "Units": rows.n_units,
        "Blank": rows.blank,
        "Refused": rows.refused,
        "Outside codebook": rows.out_of_codebook,
        "No reference": rows.reference_blank,
        "Kappa": rows.kappa,
        "Kappa, blanks wrong": rows.kappa_blanks_wrong,
    }
    return Table.of("model-failures", "Answers that were missing or unusable", columns, is_data=True)


def alt_test_table(test: AltTest) -> Table:
    rows = test.humans
    outcomes = np.select([rows.p_value.isna(), rows.beaten], ["too few units", "model can replace"], "not established")
    columns = {
        "Human": rows.human,
        "Ratings": rows.n_rows,
        "Model as close": percents(rows.model_wins),
        "Human as close": percents(rows.human_wins),
        "p": p_values(rows.p_value),
        "Result": outcomes,
    }
    note = (
        "How often each is at least as close to the other humans as its rival. "
        "Tests are corrected by Benjamini-Yekutieli at 5%."
    )
    return Table.of("alt-test", "The alternative annotator test", columns, note)


def ranking_tables(result: Validation, item: str | None = None) -> tuple[Table, Table]:
    ranking, differences = result.compare_models(item)
    ranks = {"Rank": ranking["rank"], "Model": ranking.model, "Alpha": ranking.estimate}
    ranks |= interval_column(ranking, result.resampling)
    n_units = counted(ranking.n_units.max() if len(ranking) else 0, "unit")
    ranks_note = f"Krippendorff's alpha with the reference, on the {n_units} that every model answered."
    pairs = {
        "Model": differences.better,
        "Against": differences.worse,
        "Difference": differences.estimate,
        **interval_column(differences, result.resampling),
        "Clear lead": np.where(differences.ci_lower > 0, "yes", "no"),
    }
    pairs_note = "Paired intervals, not corrected for the number of comparisons."
    return (
        Table.of("model-ranking", "Models ranked", ranks, ranks_note),
        Table.of("model-differences", "Differences between models", pairs, pairs_note),
    )


def prevalence_table(result: Validation, rows: pd.DataFrame) -> Table:
    corrected = rows[rows.share == "corrected"]
    columns = {
        **item_column(corrected["item"]),
        "Label": corrected.label,
        "Model": percents(rows.estimate[rows.share == "model"]),
        "Humans": percents(rows.estimate[rows.share == "humans"]),
        "Corrected": percents(corrected.estimate),
        interval_title(result.resampling): percents(corrected.ci_lower, corrected.ci_upper),
    }
    note = (
        "The model's share is of the whole corpus and the humans' of their random part. "
        "The corrected share combines them (PPI++)."
    )
    if n_failed := corrected.drop_duplicates("item").n_failed.sum():
        note += f" The model's share leaves out {counted(n_failed, 'unusable answer')}."
    return Table.of("prevalence", "Prevalence in the corpus", columns, note)
