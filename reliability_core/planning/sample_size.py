"""How many units to double-code, found by running the product's own interval on simulated studies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reliability_core.arrays import Array, dense, is_used
from reliability_core.errors import InputError, require_number
from reliability_core.labels import numbers
from reliability_core.measures.advice import recommend
from reliability_core.measures.intervals import Resampling, infer
from reliability_core.measures.registry import METRICS, Panel
from reliability_core.measures.result import Agreement
from reliability_core.measures.statistic import Statistic, pooled
from reliability_core.planning.simulate import nominal_table, ratings_of_table
from reliability_core.sheets.read import read_ratings
from reliability_core.wording import names_in, percent

SIZES = np.array([10, 20, 35, 60, 100, 170, 300, 550, 1000, 2200, 5000])
STUDIES, DRAWS, POPULATION = 240, 400, 200_000
FEWEST_POSITIVES = 10
MOST_PATTERNS = 150


@dataclass(frozen=True, eq=False)
class Plan:
    """The intervals of simulated studies: ``lower`` and ``upper`` are (sizes, studies)."""

    metric: str
    expected: float
    shares: dict[str, float]
    lower: Array
    upper: Array

    @property
    def widths(self) -> Array:
        return np.nan_to_num(self.upper - self.lower, nan=2.0).mean(1)

    def chances(self, threshold: float) -> Array:
        return np.maximum.accumulate((self.lower >= threshold).mean(1))

    def curve(self, threshold: float) -> pd.DataFrame:
        """For each number of units: the mean width, and the chance that the lower bound clears ``threshold``."""
        return pd.DataFrame({"n_units": SIZES, "width": self.widths, "chance": self.chances(threshold)})

    def n_for_width(self, width: float) -> int | None:
        """The units for an interval this wide from end to end, on average. None past 5,000."""
        require_number("The width", width, 0.001, 2)
        return _first_size(-np.log(self.widths), -np.log(width))

    def n_for_threshold(self, threshold: float, chance: float = 0.8) -> int | None:
        """The units for this ``chance`` that the lower bound reaches ``threshold``. None past 5,000, or never."""
        require_number("The chance", chance, 0.01, 0.99)
        if threshold >= self.expected:
            return None
        shortfall = self.expected - np.quantile(np.nan_to_num(self.lower, nan=-1), 1 - chance, axis=1)
        return _first_size(-np.log(np.maximum(shortfall, 1e-9)), -np.log(self.expected - threshold))

    def warning(self, n_units: int) -> str:
        label, share = min(self.shares.items(), key=lambda entry: entry[1])
        if n_units * share >= FEWEST_POSITIVES:
            return ""
        return (
            f"At {percent(share)}, “{label}” will turn up in only about {n_units * share:.0f} of {n_units:,} "
            "units, too few "
            f"to judge it. It takes about {int(np.ceil(FEWEST_POSITIVES / share)):,} units to expect "
            f"{FEWEST_POSITIVES}."
        )


def _first_size(progress: Array, goal: float) -> int | None:
    progress = np.maximum.accumulate(progress)
    return None if goal > progress[-1] else int(np.ceil(np.exp(np.interp(goal, progress, np.log(SIZES))) - 1e-9))


def plan_study(
    agreement: float = 0.7,
    shares: Sequence[float] | str = (0.5, 0.5),
    n_coders: int = 2,
    *,
    pilot: Agreement | None = None,
    item: str | None = None,
    conf_level: float = 0.95,
    seed: int = 0,
) -> Plan:
    """Plan from the expected kappa, label shares and number of coders, or from one item of a pilot."""
    rng = np.random.default_rng(seed)
    pilot = pilot if pilot is None or isinstance(pilot, Agreement) else Agreement(read_ratings(pilot))
    if pilot is None:
        require_number("The expected agreement", agreement, 0, 0.99)
        require_number("The number of coders", n_coders, 2, 30, whole=True)
        shares = numbers(names_in(shares.replace("%", ""))).tolist() if isinstance(shares, str) else list(shares)
        if not 2 <= len(shares) <= 30 or not all(0 < share < np.inf for share in shares):
            raise InputError("Give the shares of 2 to 30 labels, each above zero, such as 80, 20.")
        table = nominal_table(POPULATION, n_coders, shares, agreement, rng)
        ratings = ratings_of_table(table, [f"label {number + 1}" for number in range(len(shares))])
        panel, metric = Panel(ratings.item(), ratings.coders), recommend(n_coders, "nominal")[0]
        label_shares = np.divide(shares, sum(shares))
    else:
        panel, metric = pilot.panels[pilot.ratings.item(item).name], pilot.recommendation[0]
        if not panel.n_units or np.isnan(pilot.inference(metric, panel.item.name).estimate[0]):
            raise InputError(f"The pilot's agreement on “{panel.item.name}” is undefined. Plan from expected figures.")
        label_shares = panel.pairable.label_counts / len(panel.pairable.label)
    population = panel.statistic(metric)
    if pilot is not None:
        agreement = float(pooled([population.parts])[0, 0])
    rare_units = np.unique(panel.item.unit[panel.item.label != panel.item.label_counts.argmax()])
    is_rare = is_used(population.pattern_of_unit[np.isin(population.units, rare_units)], len(population.counts))
    ends = np.array(
        [[_interval(population, is_rare, n, metric, conf_level, rng) for _ in range(STUDIES)] for n in SIZES]
    )
    named = {label: share for label, share in zip(panel.scale.labels, label_shares, strict=True) if share}
    return Plan(
        metric, agreement, {"any score": 1.0} if panel.scale.is_continuous else named, ends[..., 0], ends[..., 1]
    )


def _interval(
    population: Statistic, is_rare: Array, n: int, metric: str, conf_level: float, rng: np.random.Generator
) -> tuple[float, float]:
    counts: Array = rng.multinomial(n, population.counts / population.counts.sum())
    drawn, n_rare = np.flatnonzero(counts), counts[is_rare].sum()
    observed, counts = dense(population.observed[drawn]), counts[drawn].astype(float)
    if len(drawn) > MOST_PATTERNS:  # blocks of units, as the engine itself uses past its own, larger, limit
        units = rng.permutation(np.repeat(np.arange(len(drawn)), counts.astype(int)))
        observed = np.add.reduceat(observed[units], np.arange(MOST_PATTERNS) * n // MOST_PATTERNS)
        counts = np.ones(MOST_PATTERNS)
    features = np.vstack([observed, dense(population.features[len(population.counts) :])])
    study = replace(population, features=features, counts=counts)
    resampling = Resampling("bayes", conf_level, DRAWS, int(rng.integers(2**31)))
    return infer([study], pooled, resampling, (METRICS[metric].lowest, 1), n_rare=n_rare)[0][1:]
