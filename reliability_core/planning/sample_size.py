"""How many units to double-code, found by running the product's own interval on simulated studies."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, dense, is_used, tabulate
from reliability_core.data.errors import InputError, require_number
from reliability_core.data.labels import item_phrase, numbers
from reliability_core.data.ratings import Item
from reliability_core.data.threads import one_blas_thread
from reliability_core.data.wording import names_in, percent
from reliability_core.measures.advice import recommend
from reliability_core.measures.coefficients.registry import METRICS, Panel
from reliability_core.measures.engine.clusters import MOST_CLUSTERS
from reliability_core.measures.engine.intervals import Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, one_minus_ratio, only, pooled
from reliability_core.measures.result import Agreement
from reliability_core.planning.simulate import nominal_table, ratings_of_table

SIZES = np.array([10, 20, 35, 60, 100, 170, 300, 550, 1000, 2200, 5000])
STUDIES = 240  # of each size
DRAWS = 400  # for each study's interval
POPULATION_RATINGS = 400_000
FEWEST_POSITIVES = 10
THREADS = 2  # more would mostly wait for the interpreter
MOST_CODERS = 30
MOST_LABELS = 30
MOST_PATTERNS = 120  # of a study
MOST_SUMS = 1000  # of a batch of studies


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
        """(sizes,): the mean width. An undefined interval counts as the whole range from -1 to 1."""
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
        bound_reached = np.quantile(np.nan_to_num(self.lower, nan=-1), 1 - chance, axis=1)
        shortfall = self.expected - bound_reached
        # The shortfall shrinks about as the root of n, so neighbouring sizes can steady each other's simulation.
        scaled = np.log(np.maximum(shortfall, 1e-9) * np.sqrt(SIZES))
        steadied = np.convolve(np.pad(scaled, 1, "edge"), np.ones(3) / 3, "valid")
        return _first_size(np.log(SIZES) / 2 - steadied, -np.log(self.expected - threshold))

    def warning(self, n_units: int) -> str:
        label, share = min(self.shares.items(), key=lambda entry: entry[1])
        if n_units * share >= FEWEST_POSITIVES:
            return ""
        expected = f"only about {n_units * share:.0f}" if n_units * share >= 1 else "hardly any"
        n_needed = int(np.ceil(FEWEST_POSITIVES / share))
        return (
            f"At {percent(share)}, “{label}” will turn up in {expected} of {n_units:,} units, "
            f"too few to judge it. It takes about {n_needed:,} units to expect {FEWEST_POSITIVES}."
        )


def _first_size(progress: Array, goal: float) -> int | None:
    """The number of units at which ``progress`` (sizes,) reaches ``goal``, interpolated on a log scale."""
    progress = np.maximum.accumulate(progress)
    if goal > progress[-1]:
        return None
    size = np.exp(np.interp(goal, progress, np.log(SIZES)))
    return int(np.ceil(size - 1e-9))  # exp(log(n)) can come out a hair above n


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
    """Plan how many units to double-code, from expected figures or from one item of a pilot.

    Parameters
    ----------
    agreement : float
        The expected kappa, from 0 to 0.99.
    shares : sequence of float, or str
        The expected shares of 2 to 30 labels, such as ``[0.8, 0.2]`` or ``"80, 20"``.
    n_coders : int
        How many coders rate each unit, from 2 to 30.
    pilot : Agreement, optional
        A pilot to draw the studies from, in place of the three figures above.
    item : str, optional
        The pilot's item to plan for.
    conf_level : float
        The confidence level of the intervals.
    seed : int
        The seed of the simulation.

    Returns
    -------
    Plan
        Ask it for ``n_for_width(width)``, ``n_for_threshold(threshold)`` or the whole ``curve(threshold)``.

    Examples
    --------
    >>> import reliability_core as rc
    >>> plan = rc.plan_study(agreement=0.75, shares=[80, 20], n_coders=2)
    >>> plan.metric
    'cohen_kappa'
    >>> round(plan.n_for_width(0.2), -2)
    300
    """
    rng = np.random.default_rng(seed)
    if pilot is None:
        require_number("The expected agreement", agreement, 0, 0.99)
        require_number("The number of coders", n_coders, 2, MOST_CODERS, whole=True)
        shares = _read_shares(shares)
        panel = _simulated_panel(agreement, shares, n_coders, rng)
        metric = recommend(n_coders, "nominal").metric
        label_shares = np.divide(shares, sum(shares))
        population = panel.statistic(metric)
    else:
        panel, metric = _pilot_panel(pilot, item)
        label_shares = panel.pairable.label_counts / len(panel.pairable.label)
        population = panel.statistic(metric)
        agreement = float(pooled([population.parts])[0, 0])

    is_rare = _has_rare_label(panel.item, population)

    def ends_of(n_units: int, own: np.random.Generator) -> Array:
        return _intervals(population, n_units, is_rare=is_rare, metric=metric, conf_level=conf_level, rng=own)

    with one_blas_thread(), ThreadPoolExecutor(THREADS) as pool:
        ends = list(pool.map(ends_of, SIZES.tolist(), rng.spawn(len(SIZES))))
    lower, upper = np.stack(ends, axis=1)
    if panel.scale.is_continuous:
        share_of_label = {"any score": 1.0}
    else:
        share_of_label = {label: share for label, share in zip(panel.scale.labels, label_shares, strict=True) if share}
    return Plan(metric, expected=agreement, shares=share_of_label, lower=lower, upper=upper)


def _read_shares(given: Sequence[float] | str) -> list[float]:
    shares = numbers(names_in(given.replace("%", ""))).tolist() if isinstance(given, str) else list(given)
    if not 2 <= len(shares) <= MOST_LABELS or not all(0 < share < np.inf for share in shares):
        raise InputError(f"Give the shares of 2 to {MOST_LABELS} labels, each above zero, such as 80, 20.")
    return shares


def _simulated_panel(kappa: float, shares: Sequence[float], n_coders: int, rng: np.random.Generator) -> Panel:
    table = nominal_table(POPULATION_RATINGS // n_coders, n_coders, shares=shares, kappa=kappa, rng=rng)
    ratings = ratings_of_table(table, [f"label {number + 1}" for number in range(len(shares))])
    return Panel(ratings.item(), ratings.coders)


def _pilot_panel(pilot: Agreement, item: str | None) -> tuple[Panel, str]:
    """The panel of the pilot's item, and the metric to plan for."""
    panel = pilot.panels[pilot.ratings.item(item).name]
    # The doubt about other coders, which ICC has, does not shrink with more units.
    metric = "krippendorff" if panel.scale.is_measured else pilot.recommendation.metric
    if not panel.n_units or np.isnan(pilot.inference(metric, panel.item.name).estimate[0]):
        raise InputError(
            f"The pilot's agreement on {item_phrase(panel.item.name)} is undefined. Plan from expected figures."
        )
    return panel, metric


def _has_rare_label(item: Item, population: Statistic) -> Array:
    """(patterns,): whether a pattern has any label but the commonest."""
    is_rare_rating = item.label != item.label_counts.argmax()
    is_rare_unit = is_used(item.unit[is_rare_rating], len(item.ratings_per_unit))
    return is_used(population.pattern_of_unit[is_rare_unit[population.units]], len(population.counts))


def _intervals(
    population: Statistic, n_units: int, *, is_rare: Array, metric: str, conf_level: float, rng: np.random.Generator
) -> Array:
    """(2, studies): the ends for studies of ``n_units`` each, worked out side by side in batches."""
    shares = population.counts / population.counts.sum()
    patterns_per_study = min(len(shares), n_units, MOST_PATTERNS)
    sums_per_study = population.features.shape[1]
    batch_size = max(1, min(MOST_CLUSTERS // patterns_per_study, MOST_SUMS // sums_per_study))
    ends = []
    for start in range(0, STUDIES, batch_size):
        drawn = rng.multinomial(n_units, shares, min(batch_size, STUDIES - start))  # (studies, patterns)
        resampling = Resampling("bayes", conf_level=conf_level, bootstrap=DRAWS, seed=int(rng.integers(2**31)))
        studies = _side_by_side(population, [_study(population, counts, rng) for counts in drawn])
        result = infer([studies], only, resampling, bounds=(METRICS[metric].lowest, 1), n_rare=drawn @ is_rare)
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
    blocks = np.arange(len(units)) * MOST_PATTERNS // len(units)
    return dense(tabulate(blocks, units, None, (MOST_PATTERNS, len(present)))) @ features, np.ones(MOST_PATTERNS)


def _side_by_side(population: Statistic, studies: list[tuple[Array, Array]]) -> Statistic:
    """One statistic with a figure for each study. They share the draws of the prior."""
    from scipy import sparse  # slow to import

    width = population.features.shape[1]
    counts = np.concatenate([own for _, own in studies], dtype=float)
    stacked = sparse.coo_array(np.vstack([features for features, _ in studies]))
    study_of_row = np.repeat(np.arange(len(studies)), [len(own) for _, own in studies])
    places = stacked.row, stacked.col * len(studies) + study_of_row[stacked.row]
    observed = sparse.coo_array((stacked.data, places), shape=(len(counts), width * len(studies)))
    pseudo = sparse.coo_array(population.features[len(population.counts) :])

    def compute(sums: Array) -> Array:
        """The sums lie feature by feature in memory, and are kept so, as every step then runs along the draws."""
        own = sums.T[:-width].reshape(width, len(studies), -1) + sums.T[-width:, None]
        return one_minus_ratio(population.compute(own.reshape(width, -1).T)).reshape(len(studies), -1).T

    features = sparse.block_diag([observed, pseudo], format="csr")
    return replace(population, features=features, compute=compute, counts=counts, compute_drawn=None)
