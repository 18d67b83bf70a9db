"""Sets of codes and marked passages, against NLTK and scikit-learn. Run: python -m benchmarks.passages"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from nltk.metrics import AnnotationTask, masi_distance
from sklearn.metrics import cohen_kappa_score

import reliability_core as rc
from benchmarks.studies_of_passages import code_sets, passages
from benchmarks.timing import INTERCODER, duration, header, process, row, seconds


def nltk_alpha(sets: pd.DataFrame) -> float:
    triples = [(coder, unit, frozenset(cell.split(";"))) for coder in sets for unit, cell in sets[coder].items()]
    return AnnotationTask(triples, distance=masi_distance).alpha()


def characters(rows: pd.DataFrame, lengths: dict[str, int]) -> np.ndarray:
    offsets = np.cumsum([0, *lengths.values()])
    marked = np.zeros((2, offsets[-1]), np.int8)
    for each in rows.itertuples():
        marked[int(each.coder[1:]), offsets[each.document] + each.start : offsets[each.document] + each.end] = 1
    return marked


def compare(job: str, own: float, peer: str, theirs: float) -> None:
    row(job, duration(own), f"{peer}, no interval", f"**{theirs / own:.1f}x**", "10x")


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    header("Job, with an interval", "Intercoder", "Peer", "Speed-up", "Target")
    for n_codes in (8, 12, 20):
        sets = code_sets(rng, 2000, n_codes=n_codes)
        own = seconds(partial(rc.agreement, sets, split=";", metrics="alpha_masi"))
        compare(f"MASI alpha, 2,000 x 3, {n_codes} codes", own, "NLTK", seconds(partial(nltk_alpha, sets)))

    rows, lengths = passages(rng, 200, 200)
    rows = rows[rows.code == 0]
    arrays = characters(rows, lengths)
    own = seconds(lambda: rc.span_agreement(rows, lengths=lengths, metrics="character_kappa").metrics)
    job = f"Kappa on {arrays.shape[1]:,} characters, {len(rows):,} passages"
    compare(job, own, "scikit-learn", seconds(lambda: cohen_kappa_score(*arrays)))

    header("Passages", "`intercoder spans`, all four coefficients", "Memory", "Target")
    with tempfile.TemporaryDirectory() as folder:
        for n_documents in (1_150, 11_500):
            rows, lengths = passages(rng, n_documents, 50)
            rows.assign(length=rows.document.astype(str).map(lengths)).to_csv(Path(folder, "all.csv"), index=False)
            time, megabytes = process(*INTERCODER, "spans", Path(folder, "all.csv"))
            row(f"{len(rows):,}", duration(time), f"{megabytes:,.0f} MB", "2,000 MB")
