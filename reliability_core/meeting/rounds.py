"""Two rounds of coding: did agreement change, and does each coder agree with themselves?"""

from dataclasses import replace

import pandas as pd

from reliability_core.data.attach import attach
from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key
from reliability_core.measures.difference import difference
from reliability_core.measures.estimates import COLUMNS
from reliability_core.measures.result import Agreement


def compare_rounds(earlier: Agreement, later: Agreement, metric: str | None = None) -> pd.DataFrame:
    """Later minus earlier, per item and overall. Units that both rounds have are drawn together."""
    table = difference(earlier, later, metric=metric, shared_only=False)
    return table.rename(columns={"first": "earlier", "second": "later", "n_first": "n_earlier", "n_second": "n_later"})


def intra_coder(earlier: Agreement, later: Agreement) -> pd.DataFrame:
    """For each coder in both rounds: their agreement with themselves, per item and overall."""
    before = {name_key(coder): coder for coder in earlier.ratings.coders}
    rows = []
    for coder in later.ratings.coders:
        if name_key(coder) not in before:
            continue
        first = earlier.ratings.select([before[name_key(coder)]])
        try:
            both = attach(later.ratings.select([coder]), replace(first, coders=(f"{coder}, earlier",)))
        except InputError:  # the rounds share no units or no items
            continue
        result = Agreement(both, weight=later.weight, resampling=later.resampling)
        own = [result.row(result.recommendation[0], item) | {"coder": coder} for item in result.pools]
        rows += [row for row in own if row["n_units"]]
    return pd.DataFrame(rows, columns=["coder", *COLUMNS])
