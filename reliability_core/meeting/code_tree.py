"""Where in a tree of codes the coders part ways."""

import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.estimates import estimate
from reliability_core.measures.result import Agreement
from reliability_core.measures.trees import split_on

COLUMNS = ["question", "code", "parent", "estimate", "ci_lower", "ci_upper", "n_split", "n_split_below"]


def code_tree(result: Agreement) -> pd.DataFrame:
    """Alpha for each code and each parent. A parent is present wherever a code below it is.

    Parameters
    ----------
    result
        From ``agreement``, with codes written ``Parent > Child``, or with a codebook that has a column ``parent``.

    Returns
    -------
    A row per ``code``, parents first: its ``parent``, its alpha with the interval, and ``n_split``, the units on which
    the coders differ about it. For a parent, ``n_split_below`` counts those on which all gave it and differ under it.

    Examples
    --------
    >>> import reliability_core as rc
    >>> result = rc.agreement(["cost > fares", "cost > fuel", "time"], ["cost > fuel", "cost > fuel", "time"])
    >>> rc.code_tree(result)[["code", "n_split", "n_split_below"]].head(2)
               code  n_split  n_split_below
    0          cost        0              1
    1  cost > fares        1           <NA>
    """
    if not result.trees:
        raise InputError(
            "The codes form no tree. Write them as Parent > Child, or give the codebook a column “parent”."
        )
    rows = []
    for branches in result.trees:
        parents = branches.parents
        for code, item in branches.items.items():
            panel = Panel(item, result.ratings.coders, anonymous=result.ratings.anonymous)
            figure = estimate("krippendorff", [panel], result.resampling)[0]
            n_below = len(branches.split_below(code)) if code in parents else None
            parent = branches.tree.parents.get(code, "")
            rows.append((branches.question, code, parent, *figure, len(split_on(item)), n_below))
    return pd.DataFrame(rows, columns=COLUMNS).astype({"n_split_below": "Int64"})
