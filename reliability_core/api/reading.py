"""From a source to ratings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from reliability_core.api.calls import analysis_of, asking, stated
from reliability_core.data.ratings import Ratings
from reliability_core.sheets.keywords import Labels, Level, Names, SavedReading
from reliability_core.sheets.sources import Source


def read_ratings(
    source: Source,
    *,
    coders: Names | None = None,
    items: Names | None = None,
    codebook: Source | None = None,
    reading: SavedReading | None = None,
    level: Level | Mapping[str, Level] | None = None,
    levels: Mapping[str, Level] | None = None,
    labels: Labels | None = None,
    layout: str | None = None,
    id_col: Names | None = None,
    coder_col: str | None = None,
    item_col: str | None = None,
    occasion_col: str | None = None,
    label_col: str | None = None,
    columns: Names | None = None,
    roles: Mapping[str, str] | None = None,
    coder_of: Mapping[str, str] | None = None,
    item_of: Mapping[str, str] | None = None,
    unit_of: Mapping[str, str] | None = None,
    occasion_of: Mapping[str, str] | None = None,
    coder: str | None = None,
    item: str | None = None,
    unit: str | None = None,
    occasion: str | None = None,
    worksheet: Names | None = None,
    records: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header_row: int | Sequence[int] | None = None,
    first_row: int | None = None,
    last_row: int | None = None,
    where: Mapping[str, Names] | None = None,
    fill_down: Names | None = None,
    empty_rows: bool | None = None,
    skip: bool | None = None,
    duplicates: Literal["first", "last"] | None = None,
    order_by: str | None = None,
    by_position: bool | None = None,
    missing: Iterable[object] | None = None,
    merge: Mapping[Any, Any] | None = None,
    split: Names | Mapping[str, Names] | None = None,
    blanks: Literal["no", "missing"] | None = None,
    decimal: Literal[".", ","] | None = None,
    value_labels: Literal["codes", "words"] | None = None,
    one_of: Names | None = None,
    rename: Mapping[str, str] | None = None,
    kinds: Mapping[str, Literal["human", "model", "reference"]] | None = None,
    models: Names | None = None,
    references: Names | None = None,
    known_coders: Names | None = None,
    cut: Literal["sentences", "paragraphs"] | None = None,
    all_documents: bool | None = None,
    lengths: int | Mapping[Any, int] | None = None,
    tables: Mapping[str, Mapping[str, Any]] | None = None,
) -> Ratings:
    """Read coding sheets in any supported format and layout.

    What you state is never doubted. The rest is worked out, and a doubt raises ``Question``. A ``ReadingWarning``
    names whatever was left out and could have been a rating.

    Parameters
    ----------
    source
        A path, a DataFrame, a list of those, or a dict from each coder's name to one of those or to their labels.
    coders, items
        Keep only these.
    codebook
        A sheet with the columns item, label, definition and level.
    reading
        A ``Reading``, or the path of a saved one. It is followed without a question.
    level, levels, labels
        The level of all items or of each, and the labels from lowest to highest.
    layout
        Such as ``wide``, ``long``, ``sheets``, ``transposed``, ``counts`` or ``crosstab``.
    id_col, coder_col, item_col, label_col, columns, roles
        The columns of ids, of coders' and items' names and of ratings; or a role for single columns.
    coder_of, item_of, unit_of, coder, item, unit
        Whose ratings a column holds, on which item and of which unit; or the same for a whole sheet.
    occasion_col, occasion_of, occasion
        The session, week or round: as a column, for each column of ratings, or for a whole sheet.
    worksheet, records, encoding, delimiter
        The worksheets to read, the list in each JSON record that holds the rows, and how text is parsed.
    header_row, first_row, last_row, where, fill_down, empty_rows, skip
        Which rows count, from 1; the columns whose empty cells repeat the one above; whether a sheet is left out.
    duplicates, order_by, by_position
        Which row of a repeated id counts, and by which column of times; or match sheets by the order of their rows.
    missing, merge, split, blanks, decimal, value_labels, one_of
        What cells mean: texts for not coded, labels to merge, the mark between several labels, and so on.
    rename, kinds, models, references, known_coders
        Coders' new names, who is a model or a final coding, and columns that are coders whatever they look like.
    cut, all_documents, lengths
        For marked passages: the units to cut them into, and the options of ``span_agreement``.
    tables
        Options for single sheets, by ``"file"`` or ``"file [worksheet]"``.

    Returns
    -------
    The ratings, with the ``reading`` that gave them, a ``log`` and a ``ledger`` of the cells.

    Examples
    --------
    >>> import pandas as pd
    >>> sheet = pd.DataFrame({"id": [1, 2], "ana": ["yes", "no"], "luis": ["Yes", "yes"]})
    >>> read_ratings(sheet)
    Ratings(4 ratings: 2 units, 1 item, 2 coders)
    """
    options = dict(locals())
    del options["source"]
    with asking(options):
        return analysis_of(source, stated(options)).study.ratings
