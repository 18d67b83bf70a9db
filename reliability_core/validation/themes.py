"""``code_agreement``: a model against one human on yes/no themes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key, yes_or_no
from reliability_core.data.reading import Role
from reliability_core.data.wording import quoted
from reliability_core.measures.checks import require_overlap
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.estimates import estimate
from reliability_core.planning.draw import first_sheets
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.read import read_ratings
from reliability_core.sheets.sources import Source
from reliability_core.validation.classification import RATES, label_rates

COLUMNS = ["theme", "n", "prevalence_llm", "prevalence_human", "agreement", "kappa", "kappa_low", "kappa_high", *RATES]
NOTHING_SHARED = "The two sheets share no yes/no column. Give each theme the same column name in both."


def code_agreement(
    llm_coded: Source,
    human_coded: Source,
    id_col: str | Sequence[str] | None = None,
    themes: Sequence[str] | None = None,
    conf_level: float = 0.95,
    *,
    interval: str = "bayes",
    bootstrap: int = 1000,
    seed: int = 0,
    **reading: Any,
) -> pd.DataFrame:
    """A row per yes/no theme: prevalences, agreement, kappa with its interval, and the LLM's precision, recall and F1.

    Themes default to the yes/no columns that both sheets share. Further keywords go to ``read_ratings``.
    """
    resampling = Resampling(interval, conf_level, bootstrap, seed)
    stated: dict[str, Any] = {"id_col": id_col, "columns": themes}
    if themes is None and "reading" not in reading:
        stated["roles"] = dict.fromkeys(_shared_themes(human_coded, llm_coded), "rating")
    ratings = read_ratings({"human": human_coded, "llm": llm_coded}, **(stated | reading))
    rated = (table.named(Role.RATING) for table in ratings.reading.tables if table.rating_columns)
    headers = [{name_key(name) for name in names if name not in vocabulary.LABEL} for names in rated]
    if len(headers) == 2 and all(headers) and not headers[0] & headers[1]:
        raise InputError(NOTHING_SHARED)
    require_overlap(ratings)
    rows = []
    for name, item in ratings.items.items():
        answers = yes_or_no(item.scale.labels)
        humans_labels = [item.scale.labels[code] for code in np.flatnonzero(item.of_coders([0]).label_counts)]
        if answers is None and (themes is not None or (len(item.coders) > 1 and yes_or_no(humans_labels))):
            raise InputError(
                f"The theme “{name}” holds {quoted(item.scale.labels)}. Code it as yes/no, 1/0 or TRUE/FALSE."
            )
        if answers is None or (themes is None and len(item.coders) < 2):
            continue
        panel = Panel(item.rescaled(labels=("no", "yes")), ("human", "llm"))
        row: dict[str, Any] = {"theme": name, "n": panel.n_units}
        if panel.n_units:
            rates = label_rates(panel)
            row["prevalence_human"], row["prevalence_llm"] = rates.sums[[3, 5]] / panel.n_units
            row["agreement"] = rates.sums[:2].sum() / panel.n_units
            row["kappa"], row["kappa_low"], row["kappa_high"] = estimate("cohen_kappa", [panel], resampling)[0]
            row |= dict(zip(RATES, rates.parts[0, 1::2], strict=True))
        rows.append(row)
    if not rows:
        raise InputError(NOTHING_SHARED)
    return pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS[2:], np.float64))


def _shared_themes(*sources: Source) -> list[str]:
    """They are themes however well the two agree on them, which spares the question."""
    sheets = [sheet for source in sources for sheet in first_sheets(source)]
    if len(sheets) != len(sources):
        return []
    shared = [name for name in sheets[0].columns if sheets[1].find(name) and name not in vocabulary.ID]
    return [name for name in shared if sheets[0].profiles[name].is_yes_no]
