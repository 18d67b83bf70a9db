"""Against other programs' values for published tables and real studies."""

import json
import warnings
from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.measures.coefficients.registry import METRICS

RATES = ("precision", "recall", "f1")


@cache
def ratings_in(path):
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    if "label" not in frame:
        frame = frame.melt("id", var_name="coder", value_name="label").assign(item="label")
    return frame[frame.label != ""]


@cache
def chosen(path, item, coders, majority_of):
    frame = ratings_in(path)
    frame = frame if item in (None, "*") else frame[frame["item"] == item]
    if majority_of:
        with warnings.catch_warnings(action="ignore", category=rc.ReferenceWarning):
            votes = rc.coder_reference(frame[frame.coder.isin(majority_of)], coders=majority_of)
        votes = votes.rename(columns={"human_label": "label"}).assign(coder="@majority").dropna(subset="label")
        frame = pd.concat([frame, votes[["id", "item", "coder", "label"]]])
    return rc.read_ratings(frame[frame.coder.isin(coders)], coders=coders)


@pytest.fixture(scope="module")
def expected(study_data):
    rows = defaultdict(list)
    for line in (study_data / "expected.jsonl").read_text().splitlines():
        row = json.loads(line)
        majority_of = tuple(row["options"].get("majority_of", ()))
        row["ratings"] = lambda key=(study_data / row["file"], row["item"], tuple(row["coders"]), majority_of): chosen(
            *key
        )
        rows[row["metric"]].append(row)
    assert set(rows) <= {*METRICS, *RATES, "alt_test_winning_rate", "alt_test_advantage_probability"}
    return rows


def close_to(value, tolerance=1e-7):
    return pytest.approx(np.nan if value is None else value, abs=tolerance, nan_ok=True)


@pytest.mark.parametrize("metric", METRICS)
def test_coefficients_errors_and_intervals(expected, metric):
    if not expected[metric]:
        pytest.skip("no other program's values for this metric")
    for row in expected[metric]:
        ratings, where = row["ratings"](), {**row, "ratings": None}
        options = {name: value for name, value in row["options"].items() if name != "majority_of"}
        result = rc.agreement(ratings, metrics=metric, interval="analytic", **options)
        found = result.metrics.iloc[0]
        assert found.estimate == close_to(row["estimate"]), where
        panel = result.panels[found["item"]]
        if row.get("se") and len(ratings) == panel.n_units * panel.n_coders:
            # Where the true error is zero, the other program's is the root of a rounding error.
            assert result.standard_error(metric) == close_to(*((0, 1e-6) if row["se"] < 1e-6 else (row["se"],))), where
        if metric.startswith("icc") and None not in row["ci"]:
            assert [found.ci_lower, found.ci_upper] == close_to(np.clip(row["ci"], METRICS[metric].lowest, 1)), where


@cache
def scores(ratings, reference, model):
    """scikit-learn counts a label that only the model gave, as Intercoder does where a codebook lists it."""
    codebook = {"labels": ratings.item().scale.labels, "level": "nominal"}
    return rc.validate_sample(ratings, model=model, reference=reference, bootstrap=0, **codebook).scores.set_index(
        ["metric", "label"]
    )


@pytest.mark.parametrize("metric", RATES)
def test_precision_recall_and_f1(expected, metric):
    assert expected[metric]
    for row in expected[metric]:
        label = row["options"].get("label") or f"({row['options']['average']})"
        assert scores(row["ratings"](), *row["coders"]).estimate[metric, label] == close_to(row["estimate"]), row


@pytest.mark.parametrize("figure", ["winning_rate", "advantage_probability"])
def test_alternative_annotator_test(expected, figure):
    assert expected[f"alt_test_{figure}"]
    for row in expected[f"alt_test_{figure}"]:
        options = {name: row["options"][name] for name in ("model", "epsilon", "scoring")}
        test = rc.alt_test(row["ratings"](), humans=row["coders"][:-1], **options)
        assert getattr(test, figure) == close_to(row["estimate"]), row
