"""How many units to double-code, found by running the product's own interval on simulated studies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, dense, is_used
from reliability_core.data.errors import InputError, require_number
from reliability_core.data.labels import numbers
from reliability_core.data.wording import names_in, percent
from reliability_core.measures.advice import recommend
from reliability_core.measures.coefficients.registry import METRICS, Panel
from reliability_core.measures.engine.clusters import MOST_CLUSTERS
from reliability_core.measures.engine.intervals import Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, one_minus_ratio, only, pooled
from reliability_core.measures.result import Agreement
from reliability_core.planning.simulate import nominal_table, ratings_of_table
from reliability_core.sheets.read import read_ratings

SIZES = np.array([10, 20, 35, 60, 100, 170, 300, 550, 1000, 2200, 5000])
STUDIES, DRAWS, POPULATION_RATINGS = 240, 400, 400_000
FEWEST_POSITIVES = 10
MOST_PATTERNS, MOST_SUMS = 150, 160  # of a study, and of a batch of studies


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
        # The shortfall shrinks about as the root of n, so neighbouring sizes can steady each other's simulation.
        scaled = np.log(np.maximum(shortfall, 1e-9) * np.sqrt(SIZES))
        steadied = np.convolve(np.pad(scaled, 1, "edge"), np.ones(3) / 3, "valid")
        return _first_size(np.log(SIZES) / 2 - steadied, -np.log(self.expected - threshold))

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
        table = nominal_table(POPULATION_RATINGS // n_coders, n_coders, shares, agreement, rng)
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
    rated = panel.item
    has_rare_label = is_used(rated.unit[rated.label != rated.label_counts.argmax()], len(rated.ratings_per_unit))
    is_rare = is_used(population.pattern_of_unit[has_rare_label[population.units]], len(population.counts))
    lower, upper = np.stack([_intervals(population, is_rare, n, metric, conf_level, rng) for n in SIZES], axis=1)
    named = {label: share for label, share in zip(panel.scale.labels, label_shares, strict=True) if share}
    return Plan(metric, agreement, {"any score": 1.0} if panel.scale.is_continuous else named, lower, upper)


def _intervals(
    population: Statistic, is_rare: Array, n: int, metric: str, conf_level: float, rng: np.random.Generator
) -> Array:
    """(2, studies): the ends for studies of ``n`` units each, worked out side by side in batches."""
    shares = population.counts / population.counts.sum()
    at_once = max(
        1, min(MOST_CLUSTERS // min(len(shares), n, MOST_PATTERNS), MOST_SUMS // population.features.shape[1])
    )
    ends = []
    for start in range(0, STUDIES, at_once):
        drawn = rng.multinomial(n, shares, min(at_once, STUDIES - start))
        resampling = Resampling("bayes", conf_level, DRAWS, int(rng.integers(2**31)))
        studies = _side_by_side(population, [_study(population, counts, rng) for counts in drawn])
        result = infer([studies], only, resampling, (METRICS[metric].lowest, 1), n_rare=drawn @ is_rare)
        ends.append([result.lower, result.upper])
    return np.concatenate(ends, axis=1)


def _study(population: Statistic, counts: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """The features and counts of one study's patterns."""
    present = np.flatnonzero(counts)
    features = dense(population.observed[present])
    if len(present) <= MOST_PATTERNS:
        return features, counts[present]
    # Blocks of units, as the engine itself uses past its own, larger, limit.
    units = rng.permutation(np.repeat(np.arange(len(present)), counts[present]))
    starts = np.arange(MOST_PATTERNS) * len(units) // MOST_PATTERNS
    return np.add.reduceat(features[units], starts), np.ones(MOST_PATTERNS)


def _side_by_side(population: Statistic, studies: list[tuple[Array, Array]]) -> Statistic:
    """One statistic with a figure for each study. They share the draws of the prior."""
    width, counts = population.features.shape[1], np.concatenate([own for _, own in studies], dtype=float)
    observed = np.zeros((len(counts), len(studies), width))
    owner = np.repeat(np.arange(len(studies)), [len(own) for _, own in studies])
    observed[np.arange(len(counts)), owner] = np.vstack([features for features, _ in studies])
    pseudo = np.tile(dense(population.features[len(population.counts) :]), len(studies))

    def compute(sums: Array) -> Array:
        return one_minus_ratio(population.compute(sums.reshape(-1, width))).reshape(len(sums), -1)

    features = np.vstack([observed.reshape(len(counts), -1), pseudo])
    return replace(population, features=features, compute=compute, counts=counts)
