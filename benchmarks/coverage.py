"""How often do 95% intervals hold the true value? The first grid, on which the default interval is tuned.

Run: python -m benchmarks.coverage [--studies N] [--family NAME]
"""

import argparse
import itertools
import sys
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.ratings import Item
from reliability_core.data.scale import Scale
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.intervals import INTERVALS, Resampling
from reliability_core.measures.estimates import estimate
from reliability_core.planning.simulate import item_of_table, nominal_table, ordinal_table, score_table, with_gaps

SHARES = {
    "50/50": (0.5, 0.5),
    "80/20": (0.8, 0.2),
    "95/5": (0.95, 0.05),
    "six labels": (0.4, 0.25, 0.15, 0.1, 0.06, 0.04),
    "ordinal": (0.1, 0.2, 0.35, 0.25, 0.1),
}
SIZES, AGREEMENTS, GROUP_SIZE = (20, 30, 60, 150, 500), (0.2, 0.6, 0.9), 5
POPULATION = 400_000
Interval = Callable[[str], tuple[float, float, float]]


@dataclass(frozen=True)
class Cell:
    family: str
    figure: str
    data: str
    n: int
    coders: int
    agreement: float
    missing: float = 0.0


def cells() -> Iterator[Cell]:
    for data, n, coders, agreement, missing in itertools.product(
        [*SHARES, "continuous"], SIZES, (2, 3, 6), AGREEMENTS, (0.0, 0.3)
    ):
        figure = "cohen_kappa" if coders == 2 and data not in ("ordinal", "continuous") else "krippendorff"
        yield Cell(
            "continuous" if data == "continuous" else "ordinal" if data == "ordinal" else "nominal",
            figure,
            data,
            n,
            coders,
            agreement,
            missing,
        )
    for n, agreement in itertools.product((20, 30, 150, 500), AGREEMENTS):
        for figure in (
            "percent_agreement",
            "fleiss_kappa",
            "conger_kappa",
            "light_kappa",
            "gwet_ac",
            "brennan_prediger",
        ):
            yield Cell("other coefficients", figure, "80/20", n, 3, agreement, 0.3)
        yield Cell("other coefficients", "cohen_kappa", "ordinal", n, 2, agreement)
        for figure in ("icc_2_1", "icc_3_k", "kendall_w"):
            yield Cell("other coefficients", figure, "continuous", n, 3, agreement)
        for coders in (2, 4):
            yield Cell("heavy tails", "krippendorff", "lognormal", n, coders, agreement)
        for coders, missing in itertools.product((2, 4), (0.0, 0.3)):
            yield Cell("grouped units", "krippendorff", "80/20", n, coders, agreement, missing)
            yield Cell("20 rare themes", "krippendorff", "95/5", n, coders, agreement, missing)
        for figure, data in itertools.product(("gap", "f1", "macro_f1"), ("50/50", "95/5", "six labels")):
            yield Cell("model", figure, data, n, 3, agreement)
        for data in ("50/50", "80/20", "95/5"):
            yield Cell("corrected prevalence", "prevalence", data, n, 2, agreement)


def simulate_item(cell: Cell, n: int, rng: np.random.Generator, name: str = "item") -> Item:
    if cell.data in ("continuous", "lognormal"):
        normal = score_table(n, cell.coders, cell.agreement, rng)
        scores, table = np.unique(np.exp(normal) if cell.data == "lognormal" else normal, return_inverse=True)
        scale = Scale(("",) * len(scores), scores, "interval", len(scores))
    else:
        shares = SHARES[cell.data]
        level = "ordinal" if cell.data == "ordinal" else "nominal"
        scale = Scale(tuple(map(str, range(len(shares)))), np.arange(len(shares), dtype=float), level, len(shares))
        if cell.family == "grouped units":
            table = grouped_table(cell, n, rng)
        else:
            table = (ordinal_table if level == "ordinal" else nominal_table)(
                n, cell.coders, shares, cell.agreement, rng
            )
    return item_of_table(name, with_gaps(table.reshape(n, -1), cell.missing, rng), scale)


def grouped_table(cell: Cell, n: int, rng: np.random.Generator) -> Array:
    """Groups differ in how common the theme is and in how hard they are to code."""
    clarity = np.sqrt(cell.agreement)
    shape = (n // GROUP_SIZE, 1)
    prevalence, clear = (np.repeat(rng.beta(4 * p, 4 * (1 - p), shape), GROUP_SIZE, 0) for p in (0.2, clarity))
    truth, guess = rng.random((n, 1)) < prevalence, rng.random((n, cell.coders)) < 0.2
    return np.where(rng.random((n, cell.coders)) < clear, truth, guess).astype(int)


def simulate_study(cell: Cell, n: int, rng: np.random.Generator, draws: int = 1000) -> Interval:
    seed = int(rng.integers(2**31))
    if cell.family in ("model", "corrected prevalence"):
        from benchmarks.coverage_models import simulate_model_study

        return simulate_model_study(cell.figure, SHARES[cell.data], n, cell.agreement, rng, seed, draws)
    n_items = 20 if cell.family == "20 rare themes" else 1
    weight = "squared" if (cell.figure, cell.data) == ("cohen_kappa", "ordinal") else "unweighted"
    panels = [Panel(simulate_item(cell, n, rng), tuple("abcdef"), weight) for _ in range(n_items)]
    groups = np.arange(n) // GROUP_SIZE if cell.family == "grouped units" else None
    return lambda method: estimate(cell.figure, panels, Resampling(method, 0.95, draws, seed, groups))[0]


@cache
def true_value(cell: Cell) -> float:
    if cell.family == "corrected prevalence":
        return SHARES[cell.data][1]
    if cell.data == "lognormal":
        return float(np.expm1(cell.agreement) / np.expm1(1))
    if cell.family in ("nominal", "continuous", "20 rare themes"):
        return cell.agreement
    return simulate_study(cell, POPULATION, np.random.default_rng(0), draws=0)("bayes")[0]


def run_cell(cell: Cell, n_studies: int) -> dict[str, object]:
    """Studies whose estimate is undefined are not counted; a defined estimate with no interval is a miss."""
    truth = true_value(Cell(cell.family, cell.figure, cell.data, 0, cell.coders, cell.agreement))
    rng = np.random.default_rng(zlib.crc32(repr(cell).encode()))
    found: dict[str, list[tuple[float, float, float]]] = {method: [] for method in INTERVALS}
    for study in range(n_studies):
        interval = simulate_study(cell, cell.n, rng)
        for method in INTERVALS if study < n_studies // 5 else ["bayes"]:
            found[method].append(interval(method))
    row: dict[str, object] = {**vars(cell), "truth": round(truth, 4)}
    for method, results in found.items():
        _, lower, upper = np.array([result for result in results if not np.isnan(result[0])]).T
        row[method] = round(np.mean((lower <= truth) & (truth <= upper)), 4)
    for method in ("bayes", "analytic"):
        _, lower, upper = np.array(found[method][: n_studies // 5]).T
        row[f"{method}_width"] = round(np.nanmean(np.minimum(upper - lower, 2)), 4)
    return row


def summary(table: pd.DataFrame) -> str:
    lines = [
        "| Family | Cells | `bayes` mean | Worst, n = 20 | Worst, n ≥ 30 | Width at n = 500, mean (worst) | "
        + " | ".join(f"`{method}` mean (worst)" for method in list(INTERVALS)[1:])
        + " |",
        "|---" * 10 + "|",
    ]
    for family, part in [*table.groupby("family", sort=False), ("**all**", table)]:
        large = part[part.n == 500]
        width = large.bayes_width / large.analytic_width
        others = " | ".join(f"{part[method].mean():.0%} ({part[method].min():.0%})" for method in list(INTERVALS)[1:])
        lines.append(
            f"| {family} | {len(part)} | {part.bayes.mean():.1%} | {part.bayes[part.n < 30].min():.1%} | "
            f"{part.bayes[part.n >= 30].min():.1%} | {width.mean():.2f} ({width.max():.2f}) | {others} |"
        )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000, help="per cell; the other methods get a fifth of them")
    parser.add_argument("--family", action="append")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("-o", "--output", type=Path, help="a CSV file for every cell")
    arguments = parser.parse_args()
    chosen = [cell for cell in cells() if not arguments.family or cell.family in arguments.family]
    rows = []
    with ProcessPoolExecutor(arguments.workers) as pool:
        for row in pool.map(run_cell, chosen, itertools.repeat(arguments.studies)):
            rows.append(row)
            print(f"{len(rows)} of {len(chosen)}", *row.values(), file=sys.stderr)
    table = pd.DataFrame(rows)
    if arguments.output:
        table.to_csv(arguments.output, index=False)
    print(summary(table))


if __name__ == "__main__":
    main()
