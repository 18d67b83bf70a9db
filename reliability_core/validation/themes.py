"""A model against one human on yes/no themes."""

from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.labels import item_phrase, yes_or_no
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.wording import quoted, sentence_case
from reliability_core.measures.checks import require_overlap
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.estimates import estimate
from reliability_core.validation.classification import RATES, label_rates

COLUMNS = ["theme", "n", "prevalence_llm", "prevalence_human", "agreement", "kappa", "kappa_low", "kappa_high", *RATES]
NOTHING_SHARED = "The two sheets share no yes/no column. Give each theme the same column name in both."
HUMAN = 0  # the model is the second coder


def theme_table(ratings: Ratings, are_named: bool, resampling: Resampling) -> pd.DataFrame:
    """``are_named`` says that the user chose the items, so that each must be a theme."""
    require_overlap(ratings)
    rows = [_theme_row(item, resampling) for item in ratings.items.values() if _is_theme(item, are_named)]
    if not rows:
        raise InputError(NOTHING_SHARED)
    return pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS[2:], np.float64))


def _is_theme(item: Item, is_named: bool) -> bool:
    is_shared = len(item.coders) > 1
    if yes_or_no(item.scale.labels) is not None:
        return is_named or is_shared
    used_by_human = [item.scale.labels[code] for code in np.flatnonzero(item.of_coders([HUMAN]).label_counts)]
    if is_named or (is_shared and yes_or_no(used_by_human)):
        theme = sentence_case(item_phrase(item.name))
        raise InputError(f"{theme} holds {quoted(item.scale.labels)}. Code it as yes/no, 1/0 or TRUE/FALSE.")
    return False


def _theme_row(item: Item, resampling: Resampling) -> dict[str, Any]:
    panel = Panel(item.rescaled(labels=("no", "yes")), ("human", "llm"))
    row: dict[str, Any] = {"theme": item.name, "n": panel.n_units}
    if not panel.n_units:
        return row
    rates = label_rates(panel)
    both_no, both_yes, _, human_yes, _, model_yes = rates.sums / panel.n_units
    row |= {"prevalence_human": human_yes, "prevalence_llm": model_yes, "agreement": both_no + both_yes}
    row["kappa"], row["kappa_low"], row["kappa_high"] = estimate("cohen_kappa", [panel], resampling)[0]
    return row | dict(zip(RATES, rates.parts[0, 1::2], strict=True))
