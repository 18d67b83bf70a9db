"""How often the intervals of passages and sets hold. Run: python -m benchmarks.coverage_passages [--studies N]

Nothing is tuned on these settings. Once they have been used to choose anything, they must be replaced.
"""

import argparse
import itertools
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

import reliability_core as rc
from benchmarks.studies_of_passages import code_sets, passages
from benchmarks.timing import header, row

CELLS = [
    *itertools.product(["passages"], (20, 60), (2, 3), (0.08, 0.3), (4, 15)),
    *itertools.product(["sets"], (20, 100), (2, 3), (0.03, 0.15), (0,)),
]
CODES = {"(overall)": "overall", "0": "a common code", "3": "a rare code"}


def figures(rng: np.random.Generator, kind: str, n: int, n_coders: int, error: float, slots: int) -> pd.DataFrame:
    draws = 1000 if n < 1000 else 0
    if kind == "sets":
        sets, metrics = code_sets(rng, n, n_coders, error), ["alpha_masi", "alpha_jaccard"]
        found = rc.agreement(sets, split=";", coders=list(sets), metrics=metrics, bootstrap=draws).metrics
        return found.dropna(subset="estimate").assign(item="overall").set_index(["metric", "item"])
    rows, lengths = passages(rng, n, slots, n_coders, error, spread=0.8)
    found = rc.span_agreement(rows, lengths=lengths, all_documents=True, bootstrap=draws).metrics
    return found.assign(item=found["item"].map(CODES)).dropna(subset=["item", "estimate"]).set_index(["metric", "item"])


def held(number: int, n_studies: int) -> pd.Series:
    rng, (kind, n, *rest) = np.random.default_rng(number), CELLS[number]
    truth = figures(rng, kind, 20_000, *rest).estimate
    studies = pd.concat(figures(rng, kind, n, *rest) for _ in range(n_studies))
    truth = truth.reindex(studies.index).to_numpy()
    return ((studies.ci_lower <= truth) & (truth <= studies.ci_upper)).groupby(level=[0, 1]).mean()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200, help="per cell")
    with ProcessPoolExecutor(2) as pool:
        cells = pd.concat(pool.map(held, range(len(CELLS)), itertools.repeat(parser.parse_args().studies)))
    header("Coefficient", "Of", "Cells", "Mean", "Worst", "Cells under 90%")
    for (metric, item), own in cells.groupby(level=[0, 1]):
        row(f"`{metric}`", item, len(own), f"{own.mean():.1%}", f"{own.min():.1%}", (own < 0.9).sum())
