"""Against other libraries, from a DataFrame of text labels. Run: python -m benchmarks.peers"""

import warnings
from collections.abc import Callable
from functools import partial

import evalica
import interrater
import krippendorff
import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

import reliability_core as rc
from benchmarks import studies
from benchmarks.timing import duration, header, row, seconds

DRAWS = 1000
Peers = dict[str, Callable[[], object]]


def encoded(frame: pd.DataFrame) -> np.ndarray:
    return pd.factorize(pd.concat([frame[name] for name in frame]))[0].reshape(frame.shape[1], -1)


def krippendorff_in_a_loop(frame: pd.DataFrame, draws: int) -> list[float]:
    codes, rng = encoded(frame), np.random.default_rng(0)
    counts = (codes[:, :, None] == np.arange(codes.max() + 1)).sum(0)
    resamples = (counts[rng.integers(len(counts), size=len(counts))] for _ in range(draws))
    return [krippendorff.alpha(value_counts=each, level_of_measurement="nominal") for each in resamples]


def interrater_alpha(frame: pd.DataFrame) -> object:
    codes = encoded(frame).T
    categories = interrater.UnorderedCategories([str(code) for code in range(codes.max() + 1)])
    ratings = interrater.Ratings(codes, interrater.RatingsSemantics(codes.shape[1], categories))
    return interrater.KrippendorffAlphaAnalyzer(ratings, interrater.KrippendorffAlphaConfig(DRAWS)).estimate()


def alpha_with_interval(frame: pd.DataFrame) -> Peers:
    return {
        "evalica": lambda: evalica.alpha_bootstrap(frame.T, "nominal", n_resamples=DRAWS, random_state=0),
        "krippendorff in a loop": lambda: krippendorff_in_a_loop(frame, DRAWS),
        "interrater": lambda: interrater_alpha(frame),
    }


def alpha_alone(frame: pd.DataFrame) -> Peers:
    return {
        "krippendorff, no interval": lambda: krippendorff.alpha(encoded(frame), level_of_measurement="nominal"),
        "evalica, no interval": lambda: evalica.alpha(frame.T, "nominal"),
    }


def kappa_alone(frame: pd.DataFrame) -> Peers:
    first, second = (frame[name] for name in frame)
    return {
        "scikit-learn, no interval": lambda: cohen_kappa_score(first, second),
        "statsmodels after pandas.crosstab": lambda: inter_rater.cohens_kappa(pd.crosstab(first, second).to_numpy()),
    }


def compare(job: str, target: float, ours: Callable[[], object], peers: Peers, floor: Callable[[], object]) -> None:
    own = seconds(ours)
    times = sorted((seconds(peer), name) for name, peer in peers.items())
    others = "; ".join(f"{name} {time / own:.3g}x" for time, name in times[1:])
    row(
        job,
        duration(own),
        times[0][1],
        f"**{times[0][0] / own:.3g}x**",
        f"{target}x",
        f"{own / seconds(floor):.1f}x",
        others,
    )


def main() -> None:
    warnings.simplefilter("ignore")
    header("Job", "Intercoder", "Fastest peer", "Speed-up", "Target", "Above the floor", "Other peers")
    jobs = [
        (200, 3, "krippendorff", 4, alpha_with_interval),
        (5_000, 5, "krippendorff", 100, alpha_with_interval),
        (100_000, 5, "krippendorff", 500, alpha_with_interval),
        (1_000_000, 5, "krippendorff", 2, alpha_alone),
        (1_000_000, 2, "cohen_kappa", 1.25, kappa_alone),
    ]
    for n_units, n_coders, metric, target, peers in jobs:
        frame = studies.wide(n_units, n_coders, seed=n_units)
        job = f"{'alpha' if metric == 'krippendorff' else 'kappa'}, {n_units:,} x {n_coders}"
        compare(job, target, partial(rc.agreement, frame, metrics=metric), peers(frame), partial(encoded, frame))
    ratings = studies.crowd(200_000)
    tasks = ratings.rename(columns={"id": "task", "coder": "worker"})
    peer: Peers = {"crowd-kit": lambda: DawidSkene(n_iter=100).fit_predict(tasks)}
    compare(
        "Dawid-Skene, 1,000,000 ratings",
        2,
        lambda: rc.coder_reference(ratings, "dawid_skene"),
        peer,
        partial(encoded, ratings),
    )


if __name__ == "__main__":
    main()
