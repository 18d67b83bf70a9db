"""A model against humans as sentences, tables and charts, for the pages and the reports alike."""

import numpy as np
import pandas as pd

from reliability_core.data.ratings import OVERALL
from reliability_core.data.wording import counted, decimal, listing, percent, quoted, sentence_case, with_interval
from reliability_core.measures.coefficients.bands import LANDIS_KOCH
from reliability_core.output.charts.specs import Intervals, Plot, Series
from reliability_core.output.document import Table
from reliability_core.output.views.agreement import interval_chart, interval_columns, interval_note, item_title
from reliability_core.output.views.reference import METHOD_TITLES
from reliability_core.project.state import Project
from reliability_core.validation.annotator_test import AltTest
from reliability_core.validation.classification import RATES
from reliability_core.validation.result import Validation
from reliability_core.validation.scores import SCORE_TITLES
from reliability_core.validation.verdict import UNKNOWN

GLOSSES = {
    "precision": "Precision: of the units that the model gave a label, the share where the reference agrees.",
    "recall": "Recall: of the reference's units with a label, the share that the model found.",
    "f1": "F1 is their harmonic mean.",
    "brier": "The Brier score is the squared error of the probabilities: 0 is perfect, and 2 the worst.",
    "ranked_probability_score": "The ranked probability score is the like for ordered labels, from 0 to 1.",
    "auc": "AUC is how well the probabilities sort the units: 1 is perfect, and 0.5 is chance.",
}


def covered(item: str) -> str:
    """An item, or the pool of one level's items, in a sentence."""
    level = item.removeprefix("(overall, ").removesuffix(")")
    return f"the {level} items" if item.startswith("(overall, ") else f"“{item}”"


def _verdicts(result: Validation, model: str) -> pd.DataFrame:
    return pd.DataFrame([result.verdict(model, item) for item in result.pools])


def model_verdict(result: Validation, model: str) -> tuple[str, str]:
    """The answer in a sentence, and its grounds."""
    row = result.verdict(model, result.headline_item)
    scope = (
        ""
        if len(result.ratings.items) == 1
        else " overall"
        if row["item"] == OVERALL
        else f" on {covered(row['item'])}"
    )
    answer = f"{model}: {row['verdict']}{scope}." if row["verdict"] == UNKNOWN else f"{model} {row['verdict']}{scope}."
    if len(result.humans) < 2:
        return _against_one_coding(result, model, scope)
    grounds = [row["reason"]]
    if skipped := result.unanswered_items(model):
        grounds.append(f"It has no answers for {quoted(skipped)}.")
    if not np.isnan(row["gap"]):
        gap = with_interval(row["gap"], row["ci_lower"], row["ci_upper"], result.resampling.conf_level)
        alphas = (
            f"Its alpha with the humans is {decimal(row['model_alpha'])} and theirs is {decimal(row['human_alpha'])}"
        )
        grounds.insert(0, f"{alphas}, a gap of {gap} on {counted(row['n_units'], 'unit')}.")
    return answer, " ".join(grounds)


def _against_one_coding(result: Validation, model: str, scope: str) -> tuple[str, str]:
    score = _main_scores(result, model).set_index("item").loc[result.headline_item]
    kappa = with_interval(score.estimate, score.ci_lower, score.ci_upper, result.resampling.conf_level)
    return (
        f"{model} against {result.reference_description}{scope}: kappa is {kappa}.",
        f"There is {UNKNOWN} whether it can stand in for a human: humans disagree too, and it takes a second human "
        "to see by how much. Have someone else code 30 or more of these units.",
    )


def verdicts_table(result: Validation, models: list[str]) -> Table:
    rows = pd.concat([_verdicts(result, model) for model in models], ignore_index=True)
    columns = {"Model": rows.model} if len(models) > 1 else {}
    columns |= {"Item": rows["item"].map(item_title), "Verdict": rows.verdict.map(sentence_case), "Units": rows.n_units}
    columns |= {"Humans": rows.human_alpha, "With model": rows.model_alpha, "Gap": rows.gap}
    note = (
        f"Humans = mean alpha between two humans. With model = mean alpha between the model and a human. {result.rule}"
    )
    return Table(
        "verdicts",
        "The model against the humans' own agreement",
        pd.DataFrame(columns | interval_columns(rows, result.resampling)),
        note,
    )


def _main_scores(result: Validation, model: str) -> pd.DataFrame:
    """A row per item: kappa, agreement, and the rates for yes (or their macro means)."""
    rows = []
    for item, members in result.pools.items():
        scores = result.scores_of(model, item).set_index(["metric", "label"]).to_dict("index")
        label = result.answers(model, item).yes_label if len(members) == 1 else None
        main = scores.get(("cohen_kappa", "")) or scores.get(("weighted_kappa", "")) or {"n_units": 0}
        others = {"agreement": ("percent_agreement", ""), **{rate: (rate, label or "(macro)") for rate in RATES}}
        rows.append(
            {
                "model": model,
                "item": item,
                **main,
                **{name: scores.get(key, {}).get("estimate") for name, key in others.items()},
            }
        )
    figures = ["estimate", "ci_lower", "ci_upper", "agreement", *RATES]
    return pd.DataFrame(rows, columns=["model", "item", "n_units", *figures]).astype(dict.fromkeys(figures, float))


def main_scores_table(result: Validation, models: list[str]) -> Table:
    rows = pd.concat([_main_scores(result, model) for model in models], ignore_index=True)
    columns = {"Model": rows.model} if len(models) > 1 else {}
    columns |= {
        "Item": rows["item"].map(item_title),
        "Units": rows.n_units,
        "Agreement": rows.agreement,
        "Kappa": rows.estimate,
    }
    columns |= interval_columns(rows, result.resampling) | {SCORE_TITLES[rate]: rows[rate] for rate in RATES}
    note = (
        f"The reference is {result.reference_description}. Precision, recall and F1 are for “yes” on yes/no items, and "
        "otherwise macro means over the labels. Kappa is weighted for continuous scores. "
        f"{interval_note(result.resampling)}"
    )
    return Table("model-scores", "Scores against the reference", pd.DataFrame(columns), note, ("Agreement",))


def kappa_chart(result: Validation, model: str) -> Intervals:
    rows = _main_scores(result, model)
    axis = f"Cohen's kappa with {percent(result.resampling.conf_level)} interval"
    return interval_chart(f"Kappa of {model} with the reference", axis, rows["item"], rows, bands=LANDIS_KOCH)


def scores_table(result: Validation, rows: pd.DataFrame, is_data: bool = False) -> Table:
    columns = {"Model": rows.model, "Item": rows["item"].map(item_title)} if is_data else {}
    labels = rows.label.replace({"(macro)": "macro mean", "(weighted)": "weighted mean"})
    columns |= {"Score": rows.metric.map(SCORE_TITLES), "Label": labels, "Estimate": rows.estimate.astype(float)}
    frame = pd.DataFrame(columns | interval_columns(rows, result.resampling) | {"Units": rows.n_units})
    note = " ".join(gloss for metric, gloss in GLOSSES.items() if metric in set(rows.metric))
    return Table("all-model-scores", "All scores", frame, note, is_data=is_data)


def probability_rows(result: Validation, model: str, item: str) -> pd.DataFrame:
    rows = result.scores_of(model, item)
    return rows[rows.metric.isin(["brier", "ranked_probability_score", "auc"])]


def runs_table(result: Validation) -> Table:
    rows = result.runs
    columns = {"Model": rows.model, "Item": rows["item"].map(item_title), "Runs": rows.n_coders, "Alpha": rows.estimate}
    return Table("model-runs", "Repeated runs", pd.DataFrame(columns | interval_columns(rows, result.resampling)))


def usual_reference(project: Project) -> str:
    """What a model is scored against unless a reference is chosen."""
    if len(project.humans) > 1:
        return f"The {len(project.humans):,} humans, collapsed ({METHOD_TITLES[project.method].lower()})"
    return "The one human" if project.humans else "The gold standard"


def failures_table(rows: pd.DataFrame) -> Table:
    titles = [
        "Model",
        "Item",
        "Units",
        "Blank",
        "Refused",
        "Outside codebook",
        "No reference",
        "Kappa",
        "Kappa, blanks wrong",
    ]
    return Table("model-failures", "Answers that were missing or unusable", rows.set_axis(titles, axis=1), is_data=True)


def ceiling_chart(result: Validation, model: str, item: str) -> Plot:
    pairs, row = result.pairs_of(model, item).dropna(subset="estimate"), result.verdict(model, item)
    pairs = pairs[pairs.n_units >= 10].nlargest(2000, "n_units")
    series = []
    for height, kind in enumerate(("model and human", "two humans")):
        own = pairs[pairs.kind == kind]
        hover = [
            f"{each.coder_a} and {each.coder_b}: {decimal(each.estimate)} on {each.n_units:,} units"
            for each in own.itertuples()
        ]
        series.append(
            Series(kind, own.estimate, height + (np.arange(len(own)) % 5 - 2) * 0.09 * (len(own) > 1), "points", hover)
        )
    told = (
        f"Mean alpha is {decimal(row['human_alpha'])} between two humans and {decimal(row['model_alpha'])} "
        f"between {model} and a human."
    )
    lowest = min(pairs.estimate.min(), 0) - 0.03 if len(pairs) else 0
    return Plot(
        f"Pairs of humans beside {model} with each human",
        "Alpha of each pair",
        "",
        series,
        told,
        x_range=(lowest, 1.03),
        y_range=(-0.6, 1.6),
        y_names=(f"{model} and a human", "Two humans"),
    )


def gap_chart(result: Validation, model: str) -> Intervals:
    rows = _verdicts(result, model).rename(columns={"gap": "estimate"})
    marks = [(-result.margin, "margin"), (0, "equal")]
    return interval_chart(
        f"The gap between {model} and the humans", "Gap in alpha: model minus humans", rows["item"], rows, marks=marks
    )


def calibration_chart(bins: pd.DataFrame) -> Plot:
    what = "the model's answer" if bins.label[0].startswith("(chosen") else f"“{bins.label[0]}”"
    hover = [
        f"{percent(row.stated)} stated, {percent(row.observed)} borne out, {row.n_units:,} units"
        for row in bins.itertuples()
    ]
    points = [Series("Bins", bins.stated, bins.observed, "both", hover)]
    limits = (-0.03, 1.03)
    told = f"Calibration of {what}: {listing(hover, 10)}."
    return Plot(
        "Calibration",
        f"Stated probability of {what}",
        "Share borne out",
        points,
        told,
        (),
        (),
        limits,
        limits,
        diagonal=(0, 1),
    )


def threshold_chart(rows: pd.DataFrame) -> Plot:
    series = [Series(SCORE_TITLES[rate], rows.threshold, rows[rate]) for rate in RATES[:2]]
    best = rows.sort_values("f1", ascending=False).iloc[0]
    told = (
        f"Precision and recall for “{best.label}” by threshold. F1 is highest, {decimal(best.f1)}, "
        f"at {best.threshold:.2f}."
    )
    return Plot(
        "Precision and recall across thresholds",
        f"Say “{best.label}” from this probability",
        "",
        series,
        told,
        y_range=(0, 1.03),
    )


def alt_test_table(test: AltTest) -> Table:
    rows = test.humans
    outcome = np.where(
        rows.p_value.isna(), "too few units", np.where(rows.beaten, "model can replace", "not established")
    )
    columns = {
        "Human": rows.human,
        "Ratings": rows.n_rows,
        "Model as close": rows.model_wins,
        "Human as close": rows.human_wins,
    }
    note = (
        "How often each is at least as close to the other humans as its rival. "
        "Tests are corrected by Benjamini-Yekutieli at 5%."
    )
    frame = pd.DataFrame(columns | {"p": rows.p_value, "Result": outcome})
    return Table("alt-test", "The alternative annotator test", frame, note, ("Model as close", "Human as close"))


def ranking_tables(result: Validation, item: str | None = None) -> tuple[Table, Table]:
    ranking, differences = result.compare_models(item)
    ranks = {"Rank": ranking["rank"], "Model": ranking.model, "Alpha": ranking.estimate}
    pairs = {"Model": differences.better, "Against": differences.worse, "Difference": differences.estimate}
    clear = {"Clear lead": np.where(differences.ci_lower > 0, "yes", "no")}
    n_units = ranking.n_units.max() if len(ranking) else 0
    note = f"Krippendorff's alpha with the reference, on the {counted(n_units, 'unit')} that every model answered."
    return (
        Table(
            "model-ranking", "Models ranked", pd.DataFrame(ranks | interval_columns(ranking, result.resampling)), note
        ),
        Table(
            "model-differences",
            "Differences between models",
            pd.DataFrame(pairs | interval_columns(differences, result.resampling) | clear),
            "Paired intervals, not corrected for the number of comparisons.",
        ),
    )


def prevalence_table(result: Validation, rows: pd.DataFrame) -> Table:
    model, humans, corrected = (rows[rows.share == kind].reset_index() for kind in ("model", "humans", "corrected"))
    ends = interval_columns(corrected, result.resampling)
    columns = {"Item": corrected["item"], "Label": corrected.label, "Model": model.estimate, "Humans": humans.estimate}
    note = (
        "The model's share is of the whole corpus and the humans' of their random part. "
        "The corrected share combines them (PPI++)."
    )
    if n_failed := corrected.drop_duplicates("item").n_failed.sum():
        note += f" The model's share leaves out {counted(n_failed, 'unusable answer')}."
    frame = pd.DataFrame(columns | {"Corrected": corrected.estimate} | ends)
    return Table("prevalence", "Prevalence in the corpus", frame, note, ("Model", "Humans", "Corrected", *ends))


def prevalence_chart(rows: pd.DataFrame) -> Intervals:
    names = rows["item"] + ": " + rows.label
    return interval_chart(
        "Prevalence in the corpus", "Share of units", names, rows.assign(series=rows.share.map(sentence_case))
    )
