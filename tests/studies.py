"""Small simulated studies, and ways to compare what was read with what was written."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.planning.simulate import nominal_table, with_gaps

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"
AWKWARD = ["=1+1", "@ana", "<b>x</b>", "![x](y)", "50% & $5_a", "</script>", "ação", "-1"]


def wide(n=60, coders=("ana", "luis", "bea"), labels=("low", "mid", "high"), kappa=0.6, missing=0.0, seed=0):
    rng = np.random.default_rng(seed)
    table = with_gaps(nominal_table(n, len(coders), [1] * len(labels), kappa, rng), missing, rng)
    frame = pd.DataFrame(np.array([*labels, None], object)[table], columns=list(coders))
    frame.insert(0, "id", [f"u{number:03}" for number in range(n)])
    return frame


def long(items=("tone", "frame"), seed=0, **study):
    frames = [wide(seed=seed + number, **study).assign(item=item) for number, item in enumerate(items)]
    return pd.concat(frames).melt(["id", "item"], var_name="coder", value_name="label").dropna()


def cells(ratings):
    frame = ratings if isinstance(ratings, pd.DataFrame) else ratings.to_frame()
    return set(frame[["id", "item", "coder", "label"]].itertuples(index=False, name=None))


def question_on(source, **options):
    with pytest.raises(rc.Question) as asked:
        rc.read_ratings(source, **options)
    return asked.value


def by_first_choices(source, most=3, **options):
    for _ in range(most):
        try:
            return rc.read_ratings(source, **options)
        except rc.Question as question:
            options = question.choices[0].options
    return rc.read_ratings(source, **options)


def estimate(result, metric, item=None):
    rows = result.metrics[result.metrics.metric == metric]
    return (rows if item is None else rows[rows["item"] == item]).estimate.item()


def measurements(n=60, coders=("ana", "luis", "bea"), error=3.0, seed=0):
    rng = np.random.default_rng(seed)
    sizes = 50 + 10 * rng.standard_normal((n, 1)) + error * rng.standard_normal((n, len(coders)))
    frame = pd.DataFrame(sizes.round(2), columns=list(coders))
    frame.insert(0, "id", [f"u{number:03}" for number in range(n)])
    return frame
