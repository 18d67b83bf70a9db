"""How often the intervals of rater studies hold. Run: python -m benchmarks.coverage_raters [--studies N]

Nothing is tuned on these settings. Once they have been used to choose anything, they must be replaced.
"""

import argparse
import itertools
import zlib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.timing import header, row
from reliability_core.data.occasions import Occasions
from reliability_core.data.ratings import Ratings
from reliability_core.data.scale import Scale
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.result import Agreement
from reliability_core.planning.simulate import item_of_table
from reliability_core.raters.comparisons import against_labels
from reliability_core.raters.measurement import measurement_error, pair_limits
from reliability_core.raters.occasions import within_coders
from reliability_core.raters.scorecard import FIGURES, Scorecard

POPULATION = 200_000
Interval = tuple[float, float, float]


class Cell(NamedTuple):
    kind: str
    n: int
    coders: int
    per_unit: int
    of_units: float  # the shares of the variance
    of_coders: float
    shape: str = "normal"


def cells() -> Iterator[Cell]:
    teams, shares = ((5, 2), (9, 3), (30, 4)), ((0.55, 0.15), (0.7, 0.0), (0.88, 0.05))
    for n, team, share, shape in itertools.product((25, 70, 180), teams, shares, ("normal", "skewed", "heavy")):
        yield Cell("incomplete", n, *team, *share, shape)
    for n, of_units in itertools.product((20, 50, 120), (0.65, 0.85)):
        yield Cell("occasions", n, 4, 4, of_units, 0)
        yield Cell("limits", n, 2, 2, of_units, 0)
        yield Cell("scorecard", n, 2, 2, of_units, 0)


def _standard(shape: str, size: object, rng: np.random.Generator) -> np.ndarray:
    if shape == "skewed":
        return (rng.gamma(4, size=size) - 4) / 2
    return rng.standard_t(6, size) / np.sqrt(1.5) if shape == "heavy" else rng.standard_normal(size)


def _ratings(scores: np.ndarray, level: str = "interval") -> Ratings:
    values, codes = np.unique(scores, return_inverse=True)
    values = values[~np.isnan(values)]
    scale = Scale(tuple(map(str, values)), values, level, len(values))
    item = item_of_table("item", np.where(np.isnan(scores), -1, codes.reshape(scores.shape)), scale)
    return Ratings(pd.RangeIndex(len(scores)), tuple(map(str, range(scores.shape[1]))), {"item": item})


def _scores(cell: Cell, n: int, rng: np.random.Generator) -> np.ndarray:
    units = np.sqrt(cell.of_units) * _standard(cell.shape, (n, 1), rng)
    error = np.sqrt(1 - cell.of_units - cell.of_coders) * _standard(cell.shape, (n, cell.coders), rng)
    scores = units + np.sqrt(cell.of_coders) * rng.standard_normal(cell.coders) + error
    return np.where(rng.random(scores.shape).argsort(1) < cell.per_unit, scores, np.nan)


def _on_two_occasions(cell: Cell, n: int, rng: np.random.Generator) -> Ratings:
    """Half of a coder's error on a subject comes back."""
    lasting = _scores(cell._replace(of_units=2 * cell.of_units / (1 + cell.of_units)), n, rng)
    scores = np.sqrt((1 + cell.of_units) / 2) * np.repeat(lasting, 2, 0)
    scores += np.sqrt((1 - cell.of_units) / 2) * rng.standard_normal(scores.shape)
    subject, occasion = np.divmod(np.arange(2 * n), 2)
    occasions = Occasions(("first", "second"), occasion, pd.RangeIndex(n), subject, "occasion")
    return replace(_ratings(scores), occasions=occasions)


def study(cell: Cell, n: int, rng: np.random.Generator, draws: int = 1000) -> dict[str, Interval]:
    how = Resampling(bootstrap=draws, seed=int(rng.integers(2**31)))
    if cell.kind == "scorecard":
        stars = np.clip(np.round(3 + 1.2 * _scores(cell, n, rng) + [0.2, 0]), 1, 5)
        ratings = _ratings(stars, "ordinal")
        item = ratings.item()
        pairs = against_labels(item.of_coders([0]), item.labels_by(1, n))
        own = Scorecard(ratings, {"item": pairs}, "reference", how).table().iloc[0]
        found = {f"scorecard: {name}": tuple(own[[name, f"{name}_lower", f"{name}_upper"]]) for name in FIGURES}
        return found | {"adjacent agreement": Agreement(ratings, resampling=how).inference("adjacent_agreement")[0]}
    ratings = _on_two_occasions(cell, n, rng) if cell.kind == "occasions" else _ratings(_scores(cell, n, rng))
    result = Agreement(ratings).resampled(how, None)
    if cell.kind == "limits":
        limits = pair_limits(result, "0", "1", "item")
        return {"Bland-Altman mean": limits[1:4], "Bland-Altman limit": limits[7:]}
    if cell.kind == "occasions":
        within = within_coders(result)[["estimate", "ci_lower", "ci_upper"]].to_numpy()
        among = result.inference("krippendorff")[0]
        return {"among coders, on occasions": among, "within all coders": within[0], "within one coder": within[1]}
    found = {f"incomplete {name}": result.inference(name)[0] for name in ("icc_2_1", "icc_2_k", "icc_3_1")}
    return found | {"SEM and SDC": tuple(measurement_error(result).loc[0, ["sem", "sem_lower", "sem_upper"]])}


@cache
def true_values(cell: Cell) -> dict[str, float]:
    if cell.kind != "incomplete":
        return {name: found[0] for name, found in study(cell, POPULATION, np.random.default_rng(0), 0).items()}
    single = cell.of_units
    return {
        "incomplete icc_2_1": single,
        "incomplete icc_2_k": single / (single + (1 - single) / cell.per_unit),
        "incomplete icc_3_1": single / (1 - cell.of_coders),
        "SEM and SDC": np.sqrt(1 - single),
    }


def run_cell(cell: Cell, n_studies: int) -> list[dict[str, object]]:
    rng = np.random.default_rng(zlib.crc32(repr(cell).encode()))
    studies = [study(cell, cell.n, rng) for _ in range(n_studies)]
    rows = []
    for figure, truth in true_values(cell._replace(n=0)).items():
        _, lower, upper = np.array([own[figure] for own in studies if not np.isnan(own[figure][1])], float).T
        rows.append({**cell._asdict(), "figure": figure, "held": np.mean((lower <= truth) & (truth <= upper))})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=600, help="per cell")
    with ProcessPoolExecutor(2) as pool:
        found = pool.map(run_cell, cells(), itertools.repeat(parser.parse_args().studies))
        table = pd.DataFrame(itertools.chain.from_iterable(found))
    header("Figure", "Cells", "Mean", "Worst", "Cells under 92%")
    for figure, held in table.groupby("figure", sort=False).held:
        row(figure, len(held), f"{held.mean():.1%}", f"{held.min():.1%}", (held < 0.92).sum())
    print(f"\n{table[table.held < 0.92].to_string(index=False)}")


if __name__ == "__main__":
    main()
