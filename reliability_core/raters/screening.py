"""Decisions to include or exclude, as in a systematic review."""

import re

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.result import Agreement

INCLUDE = re.compile(r"inclu(?:ded?|sion|ir|[ií]d[oa]|re|s|se)|incl\.?|eligible|einschluss", re.IGNORECASE)
EXCLUDE = re.compile(
    r"exclu(?:ded?|sion|ir|[ií]d[oa]|re|e|se)?|excl\.?|ineligible|not eligible|ausschluss", re.IGNORECASE
)
MOST_LABELS = 3  # with "maybe"
COLUMNS = [
    *["item", "n_units", "n_conflicts", "positive", "positive_lower", "positive_upper"],
    *["negative", "negative_lower", "negative_upper"],
]


def _says_include(header: str) -> bool:
    """As “Include?” and “include_ana” do, and “includes a price” does not."""
    first, *others = re.findall(r"[^\W\d_]+", header) or [""]
    return len(others) < 2 and any(word.lower() in ("include", "included", "eligible") for word in (first, *others))


def _decisions(panel: Panel) -> tuple[int, int] | None:
    """The codes of include and exclude: by those words, or as yes and no on an item that is called so."""
    scale = panel.scale
    if not (1 < len(scale) <= MOST_LABELS and panel.n_units):
        return None
    if scale.yes is not None:
        is_so_called = _says_include(panel.item.name) or all(map(_says_include, panel.coder_names))
        return (scale.yes, 1 - scale.yes) if is_so_called else None
    found = [[code for code, label in enumerate(scale.labels) if word.fullmatch(label)] for word in (INCLUDE, EXCLUDE)]
    return (found[0][0], found[1][0]) if all(len(codes) == 1 for codes in found) else None


def screening_items(result: Agreement) -> dict[str, tuple[int, int]]:
    return {name: codes for name, panel in result.panels.items() if (codes := _decisions(panel))}


def _required(result: Agreement) -> dict[str, tuple[int, int]]:
    if items := screening_items(result):
        return items
    raise InputError("No item has the labels include and exclude. Merge its labels into those.", see=["merge"])


def conflicts_on(panel: Panel) -> Array:
    item = panel.pairable
    return np.unique(item.unit[item.others_matching() < item.ratings_per_unit[item.unit] - 1])


def conflicts(result: Agreement) -> pd.DataFrame:
    """A row for each: its ``item`` and ``unit``."""
    rows = [(name, unit) for name in _required(result) for unit in conflicts_on(result.panels[name])]
    return pd.DataFrame(rows, columns=["item", "unit"])


def screening(result: Agreement) -> pd.DataFrame:
    """The conflicts, and the positive and negative agreement, of each include/exclude item.

    Parameters
    ----------
    result
        From ``agreement``. Such an item has labels like include and exclude, or is a yes/no item called include.

    Returns
    -------
    A row for each: ``n_units`` that two or more screened, ``n_conflicts``, and how often a second coder includes
    (``positive``) or excludes (``negative``) when one does, with intervals.

    Examples
    --------
    >>> import reliability_core as rc
    >>> result = rc.agreement(["include", "exclude", "exclude"], ["include", "include", "exclude"])
    >>> rc.screening(result)[["n_conflicts", "positive"]].round(2).to_numpy().tolist()
    [[1.0, 0.67]]
    """
    rows = []
    for name, codes in _required(result).items():
        panel, labels = result.panels[name], result.label_agreement(name)
        figures = labels.loc[list(codes), ["agreement", "agreement_lower", "agreement_upper"]].to_numpy().ravel()
        rows.append((name, panel.n_units, len(conflicts_on(panel)), *figures))
    return pd.DataFrame(rows, columns=COLUMNS)
