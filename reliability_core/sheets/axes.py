"""Ratings often come as a grid: files by columns, or the two halves of column names. Which side is the coders?"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reliability_core.labels import MISSING, label_key, name_key, yes_or_no
from reliability_core.sheets import vocabulary
from reliability_core.sheets.ids import loose_ids, row_ids
from reliability_core.sheets.roles import Reading

SAMPLED_ROWS, SAMPLED_NAMES = 400, 10
# The last three cut names that are run together: R1|Q1, cost|Ana and clarity|1.
SEPARATORS = (
    *(" / ", r"[:|]\s*", r"_+", r"\.", r"\s*-\s*", r"\s+"),
    *(r"(?<=\d)(?=[^\W\d_])", r"(?<=[a-z])(?=[A-Z])", r"(?<=[^\W\d_])(?=\d)"),
)
# For each (first name, second name): the ids and the cells of some rows.
Grid = dict[tuple[str, str], tuple[Sequence[object], Sequence[str]]]


def sample_of(reading: Reading, column: str, rows: np.ndarray | None = None) -> tuple[Sequence[object], list[str]]:
    """Ids and cells of the rows with the lowest ids, so that shuffled sheets are sampled on the same units."""
    rows = np.arange(len(reading.sheet.rows)) if rows is None else rows
    if not reading.id_col:
        return rows[:SAMPLED_ROWS].tolist(), reading.sheet.columns[column].cells(rows[:SAMPLED_ROWS])
    ids = row_ids(reading.sheet, reading.id_col).take(rows[: 50 * SAMPLED_ROWS])
    keys = np.array(loose_ids(ids.texts).to_pylist(), object)[ids.codes]
    lowest = np.argsort(keys)[:SAMPLED_ROWS]
    return keys[lowest].tolist(), reading.sheet.columns[column].cells(rows[lowest])


def coder_side_by_names(first: Sequence[str], second: Sequence[str], known_coders: Sequence[str] = ()) -> int | None:
    """0 or 1 where the names on one side alone sound like coders, or those on the other like items."""
    known = set(map(name_key, known_coders))

    def coder_likeness(names: Sequence[str]) -> float:
        as_coder = [4 * (name_key(name) in known) + (name in vocabulary.CODER_NAME) for name in names]
        return float(np.mean(as_coder) - np.mean([name in vocabulary.ITEM_NAME for name in names]))

    lead = coder_likeness(first) - coder_likeness(second)
    return None if abs(lead) < 0.5 else int(lead < 0)


def coder_side_by_agreement(grid: Grid) -> int | None:
    """0 or 1 where ratings clearly agree more along that side: coders agree on a unit, items do not."""
    parts = []
    for (first, second), (ids, cells) in grid.items():
        texts = [text for text in dict.fromkeys(cells) if text not in MISSING]
        answers = yes_or_no(texts)
        labels = dict(zip(texts, map(str, answers) if answers else map(label_key, texts), strict=True))
        if answers and all(answers):
            labels[""] = "False"
        parts += [(first, second, unit, labels[cell]) for unit, cell in zip(ids, cells, strict=True) if cell in labels]
    frame = pd.DataFrame(parts, columns=[0, 1, "unit", "label"])
    lead = _rough_kappa(frame, item=1) - _rough_kappa(frame, item=0)
    return int(lead < 0) if abs(lead) > 0.1 + 1.5 / np.sqrt(max(len(frame), 1)) else None


def _rough_kappa(frame: pd.DataFrame, item: int) -> float:
    def matching_share(keys: list[int | str]) -> float:
        sizes, alike = (frame.groupby(by).size().to_numpy() for by in (keys, [*keys, "label"]))
        return (alike @ (alike - 1)) / (sizes @ (sizes - 1) or np.nan)

    expected = matching_share([item])
    return (matching_share([item, "unit"]) - expected) / (1 - expected or np.nan)


def split_names(names: Sequence[str]) -> dict[str, tuple[str, str]] | None:
    """Column names cut in two, where the halves form a grid of at least two by two."""
    best: dict[str, tuple[str, str]] = {}
    if not 4 <= len(names) <= 5000:
        return None
    for separator in SEPARATORS:
        cuts = {
            name: [(name[: m.start()], name[m.end() :]) for m in re.finditer(separator, name) if m.start() > 0]
            for name in names
        }
        # Beside cost_2 or cost.1, plain cost is the first of the series.
        numbered = [cut for each in cuts.values() for cut in each if cut[1].isdigit()]
        first_number = "0" if any(number == "1" for _, number in numbered) else "1"
        for stem in {stem for stem, _ in numbered} & cuts.keys():
            cuts[stem] = [(stem, first_number)]
        n_first, n_second = (Counter(name_key(cut[side]) for each in cuts.values() for cut in each) for side in (0, 1))
        halves = {}
        for name, each in cuts.items():
            shared = [cut for cut in each if min(n_first[name_key(cut[0])], n_second[name_key(cut[1])]) > 1 and cut[1]]
            if shared:
                halves[name] = shared[-1]
        if len(halves) > len(best):
            best = halves
    sides = [{name_key(cut[side]) for cut in best.values()} for side in (0, 1)]
    is_grid = min(map(len, sides)) > 1 and len(best) >= 0.75 * max(len(sides[0]) * len(sides[1]), len(names) - 2)
    return best if is_grid else None
