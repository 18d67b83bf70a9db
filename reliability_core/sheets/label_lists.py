"""Plain lists, arrays or Series of labels, one for each coder, as scikit-learn takes them."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.labels import name_key
from reliability_core.data.wording import listing
from reliability_core.sheets.files import SUFFIXES

Options = Mapping[str, Any]


def are_label_lists(source: Any) -> bool:
    parts = list(source.values()) if isinstance(source, Mapping) else source
    return isinstance(parts, list | tuple) and len(parts) > 1 and all(map(is_label_list, parts))


def is_label_list(part: Any) -> bool:
    if isinstance(part, pd.Series | pd.Index | pd.api.extensions.ExtensionArray | np.ndarray):
        return part.ndim == 1
    if not isinstance(part, list | tuple | range) or not part:
        return False
    return part[0] is None or (pd.api.types.is_scalar(part[0]) and not names_a_file(part[0]))


def names_a_file(value: Any) -> bool:
    return isinstance(value, str) and (value.lower().endswith((*SUFFIXES, ".zip")) or os.path.isfile(value))


def by_coder(lists: Any) -> dict[str, Any]:
    """Series go by their names, if those tell them apart."""
    names = [getattr(each, "name", None) for each in lists]
    if None in names or len({name_key(str(name)) for name in names}) < len(names):
        names = [f"coder {number}" for number in range(1, len(names) + 1)]
    return dict(zip(map(str, names), lists, strict=True))


def label_lists_as_sheet(source: Any, options: Options) -> tuple[Any, Options]:
    """A source that the reader takes, and the options that spare it any doubt about who the coders are."""
    if not isinstance(source, Mapping):
        if _holds_rows(source, options):
            return pd.DataFrame(source).to_numpy(), options
        source = by_coder(source)
    sheet, own_options = _as_sheet(source, options)
    return sheet, options if options.get("reading") is not None else own_options


def _as_sheet(source: Mapping[Any, Any], options: Options) -> tuple[Any, Options]:
    stated = {name: value for name, value in options.items() if name not in ("layout", "by_position")}
    columns = {str(name): pd.Series(labels) for name, labels in source.items()}
    if _are_matched_by_index(source, options):
        sheets = {name: pd.DataFrame({"id": own.index, "label": own.array}) for name, own in columns.items()}
        return sheets, stated | {"id_col": ["id"], "layout": "sheets"}
    lengths = [len(own) for own in columns.values()]
    if len(set(lengths)) > 1:
        raise InputError(f"The lists hold {listing(lengths)} labels. Give each a label, or None, for every unit.")
    sheet = pd.DataFrame({name: own.array for name, own in columns.items()})
    return sheet, {"columns": list(columns), "known_coders": list(columns), **stated, "layout": "wide", "id_col": []}


def _holds_rows(lists: Any, options: Options) -> bool:
    """Two lists are two coders. More may as well be the rows of a table."""
    if all(isinstance(each, pd.Series) for each in lists):
        return False
    if options.get("layout") is None:
        if len(lists) == 2:
            return False
        choices = [
            Choice(f"Each list is a coder ({len(lists):,} coders)", {**options, "layout": "transposed"}),
            Choice(f"Each list is a unit ({len(lists):,} units)", {**options, "layout": "wide"}),
        ]
        if len(lists) > len(lists[0]):
            choices.reverse()
        raise Question(f"There are {len(lists):,} lists of labels. What does each stand for?", choices)
    return options["layout"] != "transposed"


def _are_matched_by_index(source: Mapping[Any, Any], options: Options) -> bool:
    indexes = [each.index for each in source.values() if isinstance(each, pd.Series)]
    is_aligned = all(index.equals(indexes[0]) for index in indexes)
    if options.get("by_position") or (len(indexes) < len(source) and is_aligned):
        return False
    if len(indexes) < len(source):
        raise InputError("The Series have different indexes, and a list has none. Give all the same index, or none.")
    hold_ids = all(index.name is not None or index.dtype.kind not in "iu" for index in indexes)
    if options.get("id_col") or (hold_ids and all(index.is_unique for index in indexes)):
        return True
    if is_aligned:
        return False
    choices = [
        Choice("By their position, as scikit-learn does", {**options, "by_position": True}),
        Choice("By their index, as pandas does", {**options, "id_col": ["id"]}),
    ]
    raise Question("The Series have different indexes. How are their labels matched?", choices)
