"""Simulated passages and sets of codes."""

from string import ascii_lowercase

import numpy as np
import pandas as pd

SLOT = 250  # characters, of which a passage takes 40 to 200


def passages(
    rng: np.random.Generator, n_documents: int, slots: int, n_coders: int = 2, error: float = 0.2, spread: float = 0.5
) -> tuple[pd.DataFrame, dict[str, int]]:
    """With each document's length. Documents differ in length and in how hard they are; code 3 is rare."""
    sizes = 1 + rng.poisson(slots * rng.lognormal(-(spread**2) / 2, spread, n_documents))
    document = np.repeat(np.arange(n_documents), sizes)
    n = len(document)
    start = SLOT * (np.arange(n) - np.repeat(np.cumsum(sizes) - sizes, sizes)) + 20
    end, code = start + rng.integers(60, 180, n), rng.choice(4, n, p=[0.45, 0.3, 0.2, 0.05])
    hardness = (error * rng.uniform(0.2, 1.8, n_documents))[document]
    frames = []
    for coder in range(n_coders):
        is_missed, is_other, is_moved = rng.random((3, n)) < hardness * np.array([[0.7], [0.5], [1]])
        columns = {"document": document, "coder": f"c{coder}", "code": np.where(is_other, rng.integers(0, 4, n), code)}
        columns |= {
            "start": start + is_moved * rng.integers(-20, 20, n),
            "end": end + is_moved * rng.integers(-20, 50, n),
        }
        frames.append(pd.DataFrame(columns)[~is_missed])
    return pd.concat(frames), {str(number): int(size) * SLOT for number, size in enumerate(sizes)}


def code_sets(
    rng: np.random.Generator, n_units: int, n_coders: int = 3, error: float = 0.08, n_codes: int = 8
) -> pd.DataFrame:
    """A column for each coder, with cells such as "a;d"."""
    shares, codes = np.linspace(0.4, 0.05, n_codes), np.array(list(ascii_lowercase[:n_codes]))
    truth = rng.random((n_units, n_codes)) < shares
    coded = (
        np.where(rng.random(truth.shape) < 2 * error, rng.random(truth.shape) < shares, truth) for _ in range(n_coders)
    )
    return pd.DataFrame({f"c{coder}": [";".join(codes[row]) or "z" for row in own] for coder, own in enumerate(coded)})
