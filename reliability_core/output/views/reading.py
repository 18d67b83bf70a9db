"""What the reader understood, as sentences, tables and charts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reliability_core.data.arrays import dense, tabulate
from reliability_core.data.labels import item_phrase, near_misses
from reliability_core.data.ratings import Item, LogEntry, Ratings
from reliability_core.data.wording import counted, listing, quoted
from reliability_core.output.charts.specs import MOST_HEATMAP_ROWS, Heatmap
from reliability_core.output.document import Table


def summary(ratings: Ratings) -> tuple[str, str]:
    """What will be analysed, in a line, and who is in it."""
    size = f"{counted(len(ratings.items), 'item')} and {ratings.units_in_words}"
    n_ratings = counted(len(ratings), "rating")
    if ratings.anonymous:
        return f"Read {n_ratings}: {size}.", "The sheet does not say who gave which rating."
    roles = {
        "Humans": ratings.humans,
        "Models": ratings.models,
        "References": ratings.references,
        "Items": tuple(ratings.items) if len(ratings.items) > 1 else (),
        "Occasions": ratings.occasions.names if ratings.occasions else (),
    }
    parts = [f"{role}: {listing(names, 10)}." for role, names in roles.items() if names]
    n_coders = len(ratings.coders) - len(ratings.references)
    who = [counted(n_coders, "coder"), *([counted(len(ratings.references), "reference")] if ratings.references else [])]
    return f"Read {n_ratings}: {', '.join(who)}, {size}.", " ".join(parts)


def not_counted(ratings: Ratings) -> list[str]:
    """What the sheets held that a result on these ratings does not count."""
    references = [name for name in ratings.reading.references if name not in ratings.coders]
    models = [name for name in ratings.reading.models if name not in ratings.coders]
    sentences = []
    if references:
        sentences.append(f"Kept as a reference, and not counted as a coder: {quoted(references)}.")
    if models:
        sentences.append(f"Models are not counted as coders unless you choose them: {quoted(models)}.")
    if ratings.ledger.left_out:
        sentences.append(ratings.ledger.left_out_sentence)
    return sentences


def coverage(ratings: Ratings) -> tuple[Table, Heatmap]:
    """Who coded what, and how many units the busiest coders share."""
    n_coders, items = len(ratings.coders), list(ratings.items.values())
    subject = np.arange(len(ratings.units)) if ratings.repeated_subjects is None else ratings.repeated_subjects
    keys = pd.unique(np.concatenate([subject[item.unit].astype(np.int64) * n_coders + item.coder for item in items]))
    unit, coder = np.divmod(keys, n_coders)
    n_units = np.bincount(coder, minlength=n_coders)
    role = dict.fromkeys(ratings.references, "reference") | dict.fromkeys(ratings.models, "model")
    columns = {
        "Coder": ratings.coders,
        "Role": [role.get(name, "human") for name in ratings.coders],
        "Units": n_units,
        "Shared": np.bincount(coder[np.bincount(unit)[unit] > 1], minlength=n_coders),
        "Items": np.bincount(np.concatenate([item.coders for item in items]), minlength=n_coders),
    }
    table = Table.of("coverage", "Who coded what", pd.DataFrame(columns), "Shared = units that someone else coded too.")
    busiest = np.sort(np.argsort(-n_units, kind="stable")[:MOST_HEATMAP_ROWS])
    kept = np.isin(coder, busiest)
    coded = tabulate(unit[kept], np.searchsorted(busiest, coder[kept]), None, (len(ratings.units), len(busiest)))
    names = pd.Index(ratings.coders)[busiest]
    return table, Heatmap("Units that each two coders share", pd.DataFrame(dense(coded.T @ coded), names, names))


def scale_table(item: Item) -> Table:
    columns = {"Label": item.scale.labels, "Ratings": item.label_counts}
    if item.scale.definitions:
        columns["Definition"] = [item.scale.definitions.get(label, "") for label in item.scale.labels]
    return Table.of("scale", f"The labels of {item_phrase(item.name)}", pd.DataFrame(columns))


def suggested_merges(item: Item) -> list[tuple[str, str]]:
    """A label that the codebook lists is no slip."""
    found = [] if item.scale.is_continuous else near_misses(item.scale.labels, item.label_counts.tolist())
    return [(slip, label) for slip, label in found if slip not in item.scale.declared][:10]


def likely_slips(ratings: Ratings) -> list[tuple[str, str, str]]:
    """The item, a rare label, and the common one that it resembles."""
    return [(name, *pair) for name, item in ratings.items.items() for pair in suggested_merges(item)]


def ledger_table(ratings: Ratings) -> Table:
    frame = ratings.ledger.to_frame().set_axis(["Sheet", "Read as", "Why", "Cells"], axis=1)
    note = f"The sheets have {counted(ratings.ledger.n_cells, 'cell')} with something in them."
    return Table.of("ledger", "Where every cell went", frame, note)


def log_table(log: Sequence[LogEntry], hides_names: bool = False) -> Table:
    entries = [(entry.where, entry.message) for entry in log]
    entries = [("", "The log is left out, because it names the coders.")] if hides_names else entries
    return Table.of(
        "reading-log", "Reading log", pd.DataFrame(entries, columns=["Source", "What was done"]), is_data=True
    )
