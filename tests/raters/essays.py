"""A simulated calibration: new essays each week, one harsh rater, and one who drifts from harsh to lenient."""

import numpy as np
import pandas as pd


def calibration(seed=0, per_week=20):
    rng = np.random.default_rng(seed)
    week = np.repeat(np.arange(1, 7), per_week)
    gold = rng.integers(2, 6, len(week))
    leanings = {"Ana": 0, "Luis": 0, "Bea": -0.9, "Omar": (week - 3.5) * 0.3}
    scores = {
        name: np.clip(np.round(gold + rng.normal(leaning, 0.4, len(week))), 1, 6).astype(int)
        for name, leaning in leanings.items()
    }
    return pd.DataFrame({"essay": [f"E{n:03}" for n in range(len(week))], "week": week, **scores, "gold": gold})
