"""Five simulated designs with gaps. Run this module to write them as CSV for lme4_values.R."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

# Units, coders, the fewest and most ratings of a unit, and the deviations of units, coders and error.
DESIGNS = {
    "two of five": (60, 5, 2, 2, (3.0, 1.0, 1.0)),
    "one to six of twelve": (150, 12, 1, 6, (1.0, 0.7, 1.2)),
    "more coders than units": (12, 40, 5, 15, (2.0, 1.5, 0.8)),
    "coders alike": (25, 4, 2, 3, (1.0, 0.0, 1.0)),
    "precise": (400, 8, 2, 4, (5.0, 0.05, 0.1)),
}


def incomplete(name):
    n_units, n_coders, fewest, most, deviations = DESIGNS[name]
    rng = np.random.RandomState(0)  # this generator never changes
    sizes = rng.randint(fewest, most + 1, n_units)
    unit = np.repeat(np.arange(n_units), sizes)
    coder = np.concatenate([rng.permutation(n_coders)[:size] for size in sizes])
    parts = rng.normal(size=n_units)[unit], rng.normal(size=n_coders)[coder], rng.normal(size=len(unit))
    score = 50 + np.dot(deviations, parts)
    return pd.DataFrame({"id": unit, "rater": [f"r{each}" for each in coder], "score": score.round(3)})


if __name__ == "__main__":
    for name in DESIGNS:
        incomplete(name).to_csv(Path(sys.argv[1]) / f"{name}.csv", index=False)
