"""CSV that is safe to open in a spreadsheet."""

from csv import QUOTE_NONNUMERIC

import pandas as pd

from reliability_core.data.labels import FORMULA_START

NUMBER = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?"


def _guarded(texts: pd.Series) -> pd.Series:
    """An apostrophe goes before text that would run as a formula. The reader takes it off again."""
    texts = texts.astype("str")
    would_run = texts.str.match(f"'*{FORMULA_START}") & ~texts.str.fullmatch(NUMBER)
    return texts.mask(would_run, "'" + texts)


def _is_text(values: pd.Series) -> bool:
    return values.dtype.kind not in "fiub"


def csv_text(frame: pd.DataFrame) -> str:
    columns = [_guarded(values) if _is_text(values) else values for _, values in frame.items()]
    header = _guarded(pd.Series(frame.columns))
    safe = pd.concat(columns, axis=1).set_axis(header, axis=1)
    if _has_other_delimiters(safe):
        return safe.to_csv(index=False, lineterminator="\n", quoting=QUOTE_NONNUMERIC)
    return safe.to_csv(index=False, lineterminator="\n")


def _has_other_delimiters(frame: pd.DataFrame) -> bool:
    """Where a spreadsheet splits at semicolons, ``a;=1+1`` would become a formula unless it is quoted."""
    texts = [pd.Series(frame.columns)] + [values for _, values in frame.items() if _is_text(values)]
    return any(values.str.contains(f"[;\t] *{FORMULA_START}").any() for values in texts)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """With the byte-order mark that makes Excel show accents."""
    return csv_text(frame).encode("utf-8-sig")
