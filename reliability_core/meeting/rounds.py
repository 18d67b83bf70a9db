"""Two rounds of coding: did agreement change, and does each coder agree with themselves?"""

from dataclasses import replace

import pandas as pd

from reliability_core.data.attach import attach
from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key
from reliability_core.measures.difference import difference
from reliability_core.measures.result import Agreement
from reliability_core.measures.rows import COLUMNS, rows_frame


def compare_rounds(earlier: Agreement, later: Agreement, metric: str | None = None) -> pd.DataFrame:
    """Did agreement change between two rounds of coding?

    Parameters
    ----------
    earlier, later
        Results of ``agreement``. Units that both rounds have are drawn together.
    metric
        The default is the one that is recommended for both, or else alpha.

    Returns
    -------
    A row per item, and overall: ``earlier``, ``later``, their ``difference`` and its interval.

    Examples
    --------
    >>> import reliability_core as rc
    >>> project = rc.load_sample("rubric")
    >>> rc.compare_rounds(project.earlier_agreement(), project.agreement()).difference.round(2).tolist()
    [0.14, 0.22, 0.25, 0.2]
    """
    table = difference(earlier, later, metric=metric, shared_only=False)
    return table.rename(columns={"first": "earlier", "second": "later", "n_first": "n_earlier", "n_second": "n_later"})


def intra_coder(earlier: Agreement, later: Agreement) -> pd.DataFrame:
    """How well does each coder agree with themselves, on the units that they coded twice?

    Parameters
    ----------
    earlier, later
        Results of ``agreement`` on two rounds.

    Returns
    -------
    The columns of ``metrics``, with ``coder``: a row per item, and overall, for each coder who is in both rounds.

    Examples
    --------
    >>> import reliability_core as rc
    >>> earlier = rc.agreement({"ana": list("aabb"), "luis": list("abab")})
    >>> later = rc.agreement({"ana": list("aabb"), "luis": list("aaab")})
    >>> rc.intra_coder(earlier, later)[["coder", "estimate"]]
      coder  estimate
    0   ana       1.0
    1  luis       0.5
    """
    before = {name_key(coder): coder for coder in earlier.ratings.coders}
    coders, rows = [], []
    for coder in later.ratings.coders:
        if name_key(coder) not in before:
            continue
        first = earlier.ratings.select([before[name_key(coder)]])
        try:
            both = attach(later.ratings.select([coder]), replace(first, coders=(f"{coder}, earlier",)))
        except InputError:  # the rounds share no units or no items
            continue
        result = Agreement(both, weight=later.weight, resampling=later.resampling, are_coders_sampled=False)
        for item in result.pools:
            row = result.row(result.recommendation.metric, item)
            if row.n_units:
                coders.append(coder)
                rows.append(row)
    return rows_frame(rows).assign(coder=coders)[["coder", *COLUMNS]]
