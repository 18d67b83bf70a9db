"""When two ids name the same unit."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reliability_core.data.arrays import Array
from reliability_core.data.labels import Texts, to_numpy


def loose_ids(texts: Texts) -> Texts:
    """Ids without case or leading zeros, which spreadsheets and people change freely."""
    return pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(texts, "NFD")), r"(^|\| )0+(\d)", r"\1\2")


def units_across_sheets(ids: list[Texts]) -> Array:
    """A unit's code for each id of each sheet, counted in order of first appearance."""
    exact = pc.dictionary_encode(pa.concat_arrays(ids))
    loose = to_numpy(pc.dictionary_encode(loose_ids(exact.dictionary)).indices)[to_numpy(exact.indices)]
    # Where one sheet holds both 7 and 007, they are two units everywhere.
    told_apart = np.zeros(len(loose), bool)
    for own in np.split(loose, np.cumsum([len(each) for each in ids])[:-1]):
        told_apart[own[np.bincount(own)[own] > 1]] = True
    return pd.factorize(np.where(told_apart[loose], len(loose) + to_numpy(exact.indices), loose))[0].astype(np.int32)
