"""A second grid for the coverage study, on which nothing is tuned.

Run: python -m benchmarks.coverage_held_out [--studies N] [-o FILE]

Its seeds, sizes and shapes are others than those of the first grid. To change the interval, use the first; once this
one has been used to choose anything, it must be replaced.
"""

import argparse
import itertools
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.coverage_models import simulate_model_study
from reliability_core.data.arrays import Array, ratio
from reliability_core.data.scale import Scale
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.estimates import estimate
from reliability_core.planning.simulate import item_of_table, nominal_table, ordinal_table, score_table, with_gaps

SIZES, AGREEMENTS, CODERS = (20, 45, 120, 400), (0.55, 0.8, 0.97), (2, 5)
POPULATION, GROUP_SIZE, N_THEMES = 600_000, 4, 8
RATER_VARIANCE = 0.3
METHODS = ("bayes", "percentile", "analytic")
Rng = np.random.Generator


class Cell(NamedTuple):
    shape: str
    figure: str
    n: int
    coders: int
    agreement: float


class Shape(NamedTuple):
    """``table`` takes the units, the coders, the agreement and a generator. ``n_declared`` is 0 for measurements."""

    table: Callable[[int, int, float, Rng], Array]
    level: str
    figures: tuple[str, ...]
    n_declared: int = 0


def _biased_labels(n: int, coders: int, agreement: float, rng: Rng) -> Array:
    """The first coder turns a sixth of the middle label into the first."""
    table = nominal_table(n, coders, (0.55, 0.3, 0.15), agreement, rng)
    table[(table[:, 0] == 1) & (rng.random(n) < 1 / 6), 0] = 0
    return table


def _with_outliers(n: int, coders: int, agreement: float, rng: Rng) -> Array:
    """One score in thirty has four times the usual error."""
    errors = rng.standard_normal((n, coders)) * np.where(rng.random((n, coders)) < 1 / 30, 4, 1)
    return np.sqrt(agreement) * rng.standard_normal((n, 1)) + np.sqrt(1 - agreement) * errors


def _skewed(n: int, coders: int, agreement: float, rng: Rng) -> Array:
    """Gamma true scores with a skewness of 1.4, and normal errors."""
    return np.sqrt(agreement / 2) * rng.gamma(2, size=(n, 1)) + np.sqrt(1 - agreement) * rng.standard_normal(
        (n, coders)
    )


def _grouped(n: int, coders: int, agreement: float, rng: Rng) -> Array:
    """Half of a unit's true score, and of each coder's error, belongs to its group."""
    of_groups = np.repeat(score_table(-(-n // GROUP_SIZE), coders, agreement, rng), GROUP_SIZE, 0)[:n]
    return (of_groups + score_table(n, coders, agreement, rng) > 0.8).astype(int)


SHAPES = {
    "rare label": Shape(
        lambda n, k, r, rng: with_gaps(nominal_table(n, k, (0.92, 0.08), r, rng), 0.15, rng),
        "nominal",
        ("krippendorff", "gwet_ac"),
        2,
    ),
    "biased coder": Shape(_biased_labels, "nominal", ("conger_kappa",), 3),
    "unused labels": Shape(
        lambda n, k, r, rng: nominal_table(n, k, (0.6, 0.25, 0.1, 0.05), r, rng), "nominal", ("fleiss_kappa",), 15
    ),
    "unused scale points": Shape(
        lambda n, k, r, rng: 9 + ordinal_table(n, k, (1, 3, 5, 5, 3, 1), r, rng),
        "interval",
        ("krippendorff", "icc_3_1"),
        21,
    ),
    "skewed stars": Shape(
        lambda n, k, r, rng: ordinal_table(n, k, (3, 5, 12, 30, 50), r, rng),
        "ordinal",
        ("krippendorff", "squared_kappa"),
        5,
    ),
    "precise measurements": Shape(
        lambda n, k, r, rng: score_table(n, k, 1 - (1 - r) / 100, rng), "interval", ("krippendorff",)
    ),
    "rater effects": Shape(
        lambda n, k, r, rng: score_table(n, k, r, rng) + np.sqrt(RATER_VARIANCE) * rng.standard_normal(k),
        "interval",
        ("icc_2_1", "icc_2_k"),
    ),
    "outliers": Shape(_with_outliers, "interval", ("krippendorff",)),
    "gamma scores": Shape(_skewed, "interval", ("icc_3_1",)),
    "lognormal scores": Shape(
        lambda n, k, r, rng: np.exp(0.8 * score_table(n, k, r, rng)), "interval", ("krippendorff",)
    ),
    "grouped units": Shape(_grouped, "nominal", ("krippendorff",), 2),
    "pooled themes": Shape(
        lambda n, k, r, rng: nominal_table(n, k, (0.88, 0.12), r, rng), "nominal", ("krippendorff",), 2
    ),
}
MODEL_SHARES = (0.6, 0.28, 0.12)


def cells() -> Iterator[Cell]:
    for (name, shape), n, coders, agreement in itertools.product(SHAPES.items(), SIZES, CODERS, AGREEMENTS):
        for figure in shape.figures:
            yield Cell(name, figure, n, coders, agreement)
    for figure, n, agreement in itertools.product(("gap", "f1", "macro_f1", "prevalence"), SIZES, AGREEMENTS):
        yield Cell("model", figure, n, 3, agreement)


def _panel(cell: Cell, n: int, rng: Rng) -> Panel:
    shape = SHAPES[cell.shape]
    table = shape.table(n, cell.coders, cell.agreement, rng)
    scores = np.arange(float(shape.n_declared))
    if not shape.n_declared:
        scores, codes = np.unique(table, return_inverse=True)
        table = codes.reshape(table.shape)
    scale = Scale(("",) * len(scores), scores, shape.level, len(scores))
    weight = "squared" if cell.figure == "squared_kappa" else "unweighted"
    return Panel(item_of_table("item", table, scale), tuple("abcde"), weight)


def simulate_study(cell: Cell, n: int, rng: Rng, draws: int = 1000) -> Callable[[str], tuple[float, float, float]]:
    seed = int(rng.integers(2**31))
    if cell.shape == "model":
        return simulate_model_study(cell.figure, MODEL_SHARES, n, cell.agreement, rng, seed, draws)
    panels = [_panel(cell, n, rng) for _ in range(N_THEMES if cell.shape == "pooled themes" else 1)]
    groups = np.arange(n) // GROUP_SIZE if cell.shape == "grouped units" else None
    metric = "conger_kappa" if cell.figure == "squared_kappa" else cell.figure
    return lambda method: estimate(metric, panels, Resampling(method, 0.95, draws, seed, groups))[0]


@cache
def true_value(cell: Cell) -> float:
    """A very large study's estimate, except where that would still depend on a few raters or extreme units."""
    if cell.shape == "rater effects":
        single = cell.agreement / (1 + RATER_VARIANCE)
        return single if cell.figure == "icc_2_1" else cell.coders * single / (1 + (cell.coders - 1) * single)
    if cell.shape == "lognormal scores":
        return float(np.expm1(0.64 * cell.agreement) / np.expm1(0.64))
    if cell.shape == "precise measurements":
        return 1 - (1 - cell.agreement) / 100
    if cell.figure == "prevalence":
        return MODEL_SHARES[-1]
    return simulate_study(cell, POPULATION, np.random.default_rng(2), draws=0)("bayes")[0]


def run_cell(cell: Cell, n_studies: int) -> dict[str, object]:
    """Studies whose estimate is undefined are not counted. The other methods get a fifth of the studies."""
    truth = true_value(cell._replace(n=0))
    rng = np.random.default_rng([2, zlib.crc32(repr(cell).encode())])
    found: dict[str, list[tuple[float, float, float]]] = {method: [] for method in METHODS}
    for study in range(n_studies):
        interval = simulate_study(cell, cell.n, rng)
        for method in METHODS if study < n_studies // 5 else METHODS[:1]:
            found[method].append(interval(method))
    row: dict[str, object] = {**cell._asdict(), "truth": round(truth, 5)}
    for method, results in found.items():
        _, lower, upper = np.array([result for result in results if not np.isnan(result[0])]).T
        row[method] = round(np.mean((lower <= truth) & (truth <= upper)), 4)
    widths = [np.nanmean(np.minimum(np.diff(found[each][: n_studies // 5])[:, 1], 2)) for each in ("bayes", "analytic")]
    return row | {"relative_width": round(float(ratio(*widths)), 2)}


def summary(table: pd.DataFrame) -> str:
    titles = ["Shape", "Cells", "`bayes` mean", "Worst", "Cells under 92%", "Width at n = 120, mean (worst)"]
    titles += [f"`{method}` mean (worst)" for method in METHODS[1:]]
    lines = [f"| {' | '.join(titles)} |", "|---" * len(titles) + "|"]
    for shape, part in [*table.groupby("shape", sort=False), ("**all**", table)]:
        width = part.relative_width[part.n == 120]
        row = [shape, len(part), f"{part.bayes.mean():.1%}", f"{part.bayes.min():.1%}", (part.bayes < 0.92).sum()]
        row.append(f"{width.mean():.2f} ({width.max():.2f})")
        row += [f"{part[method].mean():.0%} ({part[method].min():.0%})" for method in METHODS[1:]]
        lines.append(f"| {' | '.join(map(str, row))} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000, help="per cell")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("-o", "--output", type=Path, help="a CSV file for every cell")
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.workers) as pool:
        table = pd.DataFrame(pool.map(run_cell, cells(), itertools.repeat(arguments.studies), chunksize=6))
    if arguments.output:
        table.to_csv(arguments.output, index=False)
    print(summary(table))


if __name__ == "__main__":
    main()
