"""Sets and trees of codes, in sentences and tables."""

import pandas as pd

from reliability_core.data.trees import CodeTree
from reliability_core.data.wording import counted, decimal, listing, quoted
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.measures.result import Agreement
from reliability_core.output.document import Table
from reliability_core.output.views.common import interval_column, interval_note
from reliability_core.output.views.headline import figure

MOST_PARENTS_NAMED = 5


def sets_sentence(result: Agreement, verb: str = "is", source: str = "") -> str:
    rows = zip(result.set_rows("alpha_masi"), result.set_rows("alpha_jaccard"), strict=True)
    is_one = len(result.set_rows("alpha_masi")) == 1
    figures = [
        f"{figure(result, masi)} with the MASI distance{source} and {figure(result, jaccard)} with Jaccard's"
        + ("" if is_one else f" {masi.item}")
        for masi, jaccard in rows
    ]
    return f"On each unit's whole set of codes, alpha {verb} {'; '.join(figures)}."


def differing_only_below(rows: pd.DataFrame, minimum: float) -> dict[str, list[str]]:
    """The parents that reach the minimum, with those of their children that do not."""
    reaching, weak = rows.code[rows.estimate >= minimum], rows[rows.estimate < minimum]
    return {parent: list(own.code) for parent, own in weak.groupby("parent", sort=False) if parent in set(reaching)}


def only_below_sentences(rows: pd.DataFrame, minimum: float, past: bool = False) -> list[str]:
    """``rows`` has each ``code`` with its ``parent`` and its ``estimate``."""
    agree, differ = ("agreed", "differed") if past else ("agree", "differ")
    estimates = dict(zip(rows.code, rows.estimate, strict=True))
    return [
        f"The coders {agree} on “{parent}” ({decimal(estimates[parent])}), and {differ} only below it, "
        f"on {quoted(own, 4)}."
        for parent, own in list(differing_only_below(rows, minimum).items())[:MOST_PARENTS_NAMED]
    ]


def tree_sentence(rows: pd.DataFrame, past: bool = False) -> str:
    if sentences := only_below_sentences(rows, KRIPPENDORFF.usable_from, past):
        return " ".join(sentences)
    below = rows[rows.n_split_below.fillna(0) > 0].nlargest(MOST_PARENTS_NAMED, "n_split_below")
    if not len(below):
        return ""
    counts = listing([f"“{row.code}” on {counted(row.n_split_below, 'unit')}" for row in below.itertuples()])
    return f"The coders all gave the parent, and differed only below it, for {counts}."


def tree_table(result: Agreement, rows: pd.DataFrame) -> Table:
    names: list[str] = []
    for _, own in rows.groupby("question", sort=False):
        tree = CodeTree({code: parent for code, parent in zip(own.code, own.parent, strict=True) if parent})
        names += map(tree.indented, own.code)
    columns = {"Question": rows.question} if rows.question.nunique() > 1 else {}
    columns |= {"Code": names, "Alpha": rows.estimate, **interval_column(rows, result.resampling)}
    columns |= {"Split units": rows.n_split, "Split only below it": rows.n_split_below}
    note = f"A parent is present wherever a code below it is. {interval_note(result.resampling)}"
    return Table.of("tree", "Parents and children", columns, note)
