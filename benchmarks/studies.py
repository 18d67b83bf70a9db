"""Simulated inputs for the benchmarks, as people would have them: text labels and text ids."""

import numpy as np
import pandas as pd

from reliability_core.planning.simulate import nominal_table, score_table

WORDS = np.array(["economy", "health", "migration", "climate", "other"], object)
SHARES = (35, 25, 20, 12, 8)


def ids(n_units: int) -> pd.Index:
    return "doc" + pd.Index(np.arange(n_units)).astype("str")


def wide(n_units: int, coders: int | list[str], seed: int = 0, n_labels: int = 5) -> pd.DataFrame:
    """A column per coder, and no id."""
    names = [f"coder{number}" for number in range(coders)] if isinstance(coders, int) else coders
    labels, shares = (
        (WORDS, SHARES) if n_labels == 5 else (np.array([f"code{n}" for n in range(n_labels)], object), [1] * n_labels)
    )
    return pd.DataFrame(
        labels[nominal_table(n_units, len(names), shares, 0.7, np.random.default_rng(seed))], columns=names
    )


def with_ids(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(ids(len(frame))).reset_index(names="id")


def themes(
    n_units: int, n_items: int = 20, coders: tuple[str, ...] = ("ana", "luis", "bea", "rui"), seed: int = 0
) -> pd.DataFrame:
    """A row per unit and coder, with the text and a yes/no column per theme."""
    rng = np.random.default_rng(seed)
    columns = {"id": ids(n_units).repeat(len(coders)), "coder": np.tile(coders, n_units)}
    columns["text"] = "A simulated passage of ordinary length, which is number " + columns["id"]
    for number in range(n_items):
        share = rng.uniform(0.05, 0.5)
        table = nominal_table(n_units, len(coders), (1 - share, share), rng.uniform(0.5, 0.9), rng)
        columns[f"theme {number + 1}"] = np.array(["no", "yes"], object)[table.ravel()]
    return pd.DataFrame(columns)


def crowd(n_units: int, n_coders: int = 4000, per_unit: int = 5, seed: int = 0) -> pd.DataFrame:
    """A row per rating; each unit gets a few of very many coders."""
    rng = np.random.default_rng(seed)
    steps = rng.integers(1, n_coders // per_unit, (n_units, per_unit))
    coder = (rng.integers(0, n_coders, (n_units, 1)) + steps.cumsum(1)) % n_coders
    labels = WORDS[nominal_table(n_units, per_unit, SHARES, 0.6, rng).ravel()]
    names = "w" + pd.Index(coder.ravel()).astype("str")
    return pd.DataFrame({"id": ids(n_units).repeat(per_unit), "coder": names, "label": labels})


def scores(n_units: int, n_coders: int = 4, seed: int = 0) -> pd.DataFrame:
    table = 50 + 10 * score_table(n_units, n_coders, 0.8, np.random.default_rng(seed))
    return with_ids(pd.DataFrame(table.round(5), columns=[f"coder{number}" for number in range(n_coders)]))
