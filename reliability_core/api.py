"""The front door: from a source to ratings, and from those to a result.

Each function builds a project with ``project_of`` and asks its ``Analysis``, as the command and the pages do.
"""

import inspect
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from contextlib import contextmanager
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from reliability_core.data.errors import (
    Choice,
    HumansQuestion,
    InputError,
    LevelQuestion,
    Question,
    ReadingWarning,
    ReferenceWarning,
)
from reliability_core.data.ratings import Ratings
from reliability_core.measures.checks import require_overlap
from reliability_core.measures.coefficients.weights import Weight
from reliability_core.output.notebook import (
    AgreementResult,
    ValidationResult,
    presented_agreement,
    presented_validation,
)
from reliability_core.output.report import Report, checked_report
from reliability_core.project.analysis import Analysis
from reliability_core.project.file import is_project_path, open_project_file, project_bytes
from reliability_core.project.levels import deciding_metric
from reliability_core.project.opening import is_sheet, project_of
from reliability_core.project.samples import sample_project
from reliability_core.project.saving import PathLike, save_file
from reliability_core.project.settings import DEFAULTS, SETTING_TYPES
from reliability_core.project.state import ProjectState
from reliability_core.reference.collapse import Reference
from reliability_core.sheets.keywords import Labels, Level, Names, ReadingKeywords, SavedReading
from reliability_core.sheets.label_lists import by_coder, is_label_list
from reliability_core.sheets.options import combined
from reliability_core.sheets.sources import Source
from reliability_core.sheets.themes import name_different_themes, shared_themes
from reliability_core.validation.annotator_test import AltTest
from reliability_core.validation.themes import NOTHING_SHARED, theme_table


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
    tables
        Options for single sheets, by ``"file"`` or ``"file [worksheet]"``.

    Returns
    -------
    The ratings, with the ``reading`` that gave them, a ``log`` and a ``ledger`` of the cells.

    Examples
    --------
    >>> sheet = pd.DataFrame({"id": [1, 2], "ana": ["yes", "no"], "luis": ["Yes", "yes"]})
    >>> read_ratings(sheet)
    Ratings(4 ratings: 2 units, 1 item, 2 coders)
    """
    options = dict(locals())
    del options["source"]
    with _asking(options):
        return _analysis(source, _stated(options)).study.ratings


def agreement(
    source: Source,
    *other_coders: Iterable[object],
    coders: Names | None = None,
    items: Names | None = None,
    metrics: str | Sequence[str] | None = None,
    weight: Weight = DEFAULTS.weight,
    interval: str = DEFAULTS.interval,
    conf_level: float = DEFAULTS.conf_level,
    bootstrap: int = DEFAULTS.bootstrap,
    seed: int = DEFAULTS.seed,
    group: str | None = None,
    logarithms: bool = False,
    tolerance: float = DEFAULTS.tolerance,
    **reading: Unpack[ReadingKeywords],
) -> AgreementResult:
    """Agreement among coders, for each item and over all of them.

    Numbers do not say their level. Until ``level``, ``labels``, ``weight`` or ``metrics`` does, measurements raise
    ``Question``, and a few whole numbers are given both ways, with no verdict.

    Parameters
    ----------
    source
        Sheets, as for ``read_ratings``, or its result. Or one coder's labels, as a list, an array or a Series.
    *other_coders
        The other coders' labels, for the same units in the same order.
    coders, items
        Only these. Models and final or gold codings are left out unless named, wherever two humans remain.
    metrics
        Names such as ``cohen_kappa``, ``krippendorff`` and ``icc_2_1``, or ``"all"``. The default suits the level.
    weight
        ``unweighted``, ``linear``, ``squared``, or a square table of weights from 0 to 1.
    interval
        ``bayes``, ``percentile``, ``bca``, ``analytic`` or ``wald``.
    conf_level, bootstrap, seed
        The interval's level, its number of draws (0 leaves it out) and their seed.
    group
        A context column whose groups are resampled whole, such as the interview of each segment.
    logarithms
        Compare measurements by their logarithms, as suits skewed ones.
    tolerance
        For ``percent_agreement`` and ``percent_unanimous``, scores that differ by no more than this agree.
    **reading
        The options of ``read_ratings``, such as ``id_col``, ``level`` and ``labels``.

    Returns
    -------
    A result whose ``metrics`` has a row per item and coefficient. Its ``pairs``, ``categories`` and ``confusion()``
    are computed when asked for.

    Examples
    --------
    >>> result = agreement(["a", "b", "c", "a", "b"], ["a", "b", "a", "a", "b"])
    >>> result.metrics[["metric", "estimate"]].round(3)
                  metric  estimate
    0  percent_agreement     0.800
    1        cohen_kappa     0.667
    2       fleiss_kappa     0.655
    3       krippendorff     0.690
    """
    if other_coders:
        source = _labels_by_coder([source, *other_coders])
        coders = list(source) if coders is None else coders
    intervals = {"interval": interval, "conf_level": conf_level, "bootstrap": bootstrap, "seed": seed, "group": group}
    choices = {"coders": coders, "items": items, "metric": deciding_metric(metrics), "weight": weight, **intervals}
    with _asking(reading, {} if other_coders else {"coders": coders, "items": items}):
        choices |= {"logarithms": logarithms, "tolerance": tolerance}
        analysis = _analysis(source, reading, choices, reads_only_chosen=True)
        result = analysis.agreement().with_metrics(metrics)
    if reading.get("labels") is not None:
        result.require_listed_labels()
    _ = result.metrics  # so that a refusal comes from this call
    return presented_agreement(result)


def coder_reference(
    source: Source,
    method: str | None = None,
    target: object = None,
    *,
    coders: Names | None = None,
    items: Names | None = None,
    **reading: Unpack[ReadingKeywords],
) -> pd.DataFrame:
    """One reference sheet from several coders.

    Ties are never broken: they stay blank, and a ``ReferenceWarning`` names them.

    Parameters
    ----------
    source
        Sheets, as for ``read_ratings``, or its result.
    method
        ``majority``, ``unanimous``, ``soft``, ``median``, ``mean`` or ``dawid_skene``. The default is the majority,
        and for measurements the median. On mixed levels, a method holds for the items that it suits.
    target
        The label whose share a soft reference gives. The default is yes.
    coders, items
        Only these. Models and gold codings vote only if they are named.
    **reading
        The options of ``read_ratings``.

    Returns
    -------
    A row per unit and item that any coder rated: ``id``, ``item``, ``human_label``, ``n_coders`` and ``n_agree``.
    A soft reference has ``human_prop``, ``human_target`` and ``n_target`` in the place of a label.

    Examples
    --------
    >>> sheet = pd.DataFrame({"ana": ["YES", "NO"], "luis": ["YES", "YES"], "bea": ["YES", "NO"]})
    >>> coder_reference(sheet)[["id", "human_label", "n_agree"]]
      id human_label  n_agree
    0  1         YES        3
    1  2          NO        2
    """
    choices = {"coders": coders, "items": items, "method": method, "target": target}
    with _asking(reading, {"coders": coders, "items": items}):
        analysis = _analysis(source, reading, choices, reads_only_chosen=True)
        require_overlap(analysis.ratings)
        reference = analysis.reference()
    for note in reference.notes():
        warnings.warn(note, ReferenceWarning, stacklevel=2)
    return reference.to_frame()


def validate_sample(
    source: Source,
    *,
    model: Names,
    humans: Names | None = None,
    items: Names | None = None,
    coders: Names | None = None,
    method: str | None = None,
    reference: Source | None = None,
    target: object = None,
    blanks_wrong: bool | None = None,
    margin: float = DEFAULTS.margin,
    weight: Literal["squared", "quadratic", "linear"] | None = None,
    interval: str = DEFAULTS.interval,
    conf_level: float = DEFAULTS.conf_level,
    bootstrap: int = DEFAULTS.bootstrap,
    seed: int = DEFAULTS.seed,
    group: str | None = None,
    logarithms: bool = False,
    **reading: Unpack[ReadingKeywords],
) -> ValidationResult:
    """Score one or more models against a reference, and set them against the humans' own agreement.

    Refusals and answers outside the codebook count as wrong.

    Parameters
    ----------
    source
        Sheets, as for ``read_ratings``, or its result.
    model
        The coder, or the coders, to score.
    humans
        The default is everyone who is neither a model nor a final or gold coding.
    items, coders
        Read only these.
    method, target
        How the humans are collapsed, as in ``coder_reference``.
    reference
        A coder's name or a reference sheet, in the place of the collapsed humans.
    blanks_wrong
        Whether the model's blanks are wrong everywhere, or nowhere. By default they are in the verdict alone.
    margin
        How far the model's alpha may be below the humans' own and still match it.
    weight
        ``squared`` (the default) or ``linear``, for the weighted kappa of ordered items.
    interval, conf_level, bootstrap, seed, group, logarithms
        As for ``agreement``.
    **reading
        The options of ``read_ratings``.

    Returns
    -------
    A result with the tables ``verdicts``, ``scores``, ``ceiling``, ``gap``, ``failures`` and ``ranking``.

    Examples
    --------
    >>> result = validate_sample({"ana": list("abab"), "gpt": list("abaa")}, model="gpt")
    >>> result.scores[["metric", "estimate"]].head(2)
                  metric  estimate
    0  percent_agreement      0.75
    1        cohen_kappa      0.50
    """
    intervals = {"interval": interval, "conf_level": conf_level, "bootstrap": bootstrap, "seed": seed, "group": group}
    scoring = {
        "blanks_wrong": blanks_wrong,
        "margin": margin,
        "weight": weight or DEFAULTS.weight,
        "logarithms": logarithms,
    }
    truth = {"method": method, "reference": reference, "target": target}
    choices = {"models": model, "coders": humans, "items": items, **truth, **scoring, **intervals}
    with _asking(reading, {"coders": coders, "items": items}):
        analysis = _analysis(source, _stated({**reading, "coders": coders}), choices)
        return presented_validation(analysis.validation(analysis.settings.coders))


def alt_test(
    source: Source,
    *,
    model: str,
    humans: Names | None = None,
    items: Names | None = None,
    coders: Names | None = None,
    epsilon: float = DEFAULTS.epsilon,
    scoring: Literal["accuracy", "neg_rmse"] | None = None,
    **reading: Unpack[ReadingKeywords],
) -> AltTest:
    """The alternative annotator test (Calderon, Reichart and Dror, 2025), over all items.

    Parameters
    ----------
    source, model, humans, items, coders, **reading
        As for ``validate_sample``.
    epsilon
        The model's head start: 0.2 against experts, 0.15 against skilled coders and 0.1 against crowd workers.
    scoring
        ``accuracy``, or ``neg_rmse`` for scores, which is the default where every item is ordered.

    Returns
    -------
    The ``winning_rate``, the ``advantage_probability``, whether it ``passed``, and a table of the ``humans``.

    Examples
    --------
    >>> ratings = load_sample("themes").study.ratings
    >>> alt_test(ratings, model="model_large").winning_rate
    1.0
    """
    if scoring == "neg_rmse":
        reading.setdefault("level", "interval")
    result = validate_sample(source, model=model, humans=humans, items=items, coders=coders, bootstrap=0, **reading)
    return result.alt_test(epsilon=epsilon, scoring=scoring)


def code_agreement(
    llm_coded: Source,
    human_coded: Source,
    id_col: Names | None = None,
    themes: Sequence[str] | None = None,
    conf_level: float = DEFAULTS.conf_level,
    *,
    interval: str = DEFAULTS.interval,
    bootstrap: int = DEFAULTS.bootstrap,
    seed: int = DEFAULTS.seed,
    **reading: Any,
) -> pd.DataFrame:
    """A model against one human, theme by theme.

    Parameters
    ----------
    llm_coded, human_coded
        A sheet each, with a row per unit and a yes/no column per theme.
    id_col
        The column that matches their rows, if it is not found.
    themes
        The default is the yes/no columns that both sheets have.
    conf_level, interval, bootstrap, seed
        As for ``agreement``.
    **reading
        The options of ``read_ratings``.

    Returns
    -------
    A row per theme: ``n``, both prevalences, ``agreement``, ``kappa`` with ``kappa_low`` and ``kappa_high``, and the
    model's ``precision``, ``recall`` and ``f1``.

    Examples
    --------
    >>> human = pd.DataFrame({"id": [1, 2, 3, 4], "cost": [1, 1, 0, 0]})
    >>> code_agreement(human.assign(cost=[1, 0, 0, 0]), human)[["theme", "kappa", "precision", "recall"]]
      theme  kappa  precision  recall
    0  cost    0.5        1.0     0.5
    """
    options = _stated({"id_col": id_col, "columns": themes})
    if themes is None and "reading" not in reading and not is_label_list(llm_coded):
        # They are themes however well the two agree on them, which spares a question.
        options["roles"] = dict.fromkeys(shared_themes(human_coded, llm_coded), "rating")
    choices = {"interval": interval, "conf_level": conf_level, "bootstrap": bootstrap, "seed": seed}
    with _asking(reading):
        analysis = _analysis({"human": human_coded, "llm": llm_coded}, options | reading, choices)
    if name_different_themes(analysis.study.ratings.reading):
        raise InputError(NOTHING_SHARED)
    return theme_table(analysis.study.ratings, themes is not None, analysis.settings.resampling())


class ReportKeywords(ReadingKeywords, total=False):
    weight: Weight
    interval: str
    conf_level: float
    bootstrap: int
    seed: int
    group: str | None
    target: object
    margin: float
    epsilon: float
    blanks_wrong: bool | None
    random_sample: bool
    hide_names: bool
    logarithms: bool


def report(
    source: Source | ProjectState,
    *,
    coders: Names | None = None,
    items: Names | None = None,
    metric: str | None = None,
    method: str | None = None,
    model: Names | None = None,
    humans: Names | None = None,
    reference: Source | None = None,
    **choices: Unpack[ReportKeywords],
) -> Report:
    """The text, tables and figures for a paper.

    Parameters
    ----------
    source
        Sheets, a ``Project`` or a project file. A project's own choices hold, unless others are given.
    coders, items
        Only these. ``humans`` is another name for ``coders``.
    metric
        The coefficient to report. The default is the recommended one.
    method, model, reference
        As for ``validate_sample``.
    **choices
        The other keywords of ``agreement``, ``validate_sample`` and ``read_ratings``; ``epsilon``; ``random_sample``
        if the humans' units were drawn at random from the corpus; and ``hide_names``.

    Returns
    -------
    A report with its ``paragraph``, ``bibtex``, ``tables`` and ``charts``. ``save(path)`` writes it in the format
    that the suffix names.

    Examples
    --------
    >>> report(load_sample("themes")).paragraph[:43]
    'Three coders coded 200 units on five items.'
    """
    named = {"coders": humans if coders is None else coders, "items": items, "models": model, "reference": reference}
    is_read = isinstance(source, ProjectState | Ratings) or is_project_path(source)
    # As a reading option, ``models`` says who is one. Once that is settled, it can only say whom to score.
    are_settings = SETTING_TYPES.keys() if is_read or "reading" in choices else SETTING_TYPES.keys() - {"models"}
    settings = {name: value for name, value in choices.items() if name in are_settings}
    settings |= _stated({"metric": metric, "method": method, **named})
    options = {name: value for name, value in choices.items() if name not in are_settings}
    given = [*(source if isinstance(source, list | tuple) else [source]), options.get("codebook")]
    if is_sheet(reference):
        given.append(reference)
    paths = tuple(each for each in given if isinstance(each, str | os.PathLike))
    with _asking(options, {"items": items}):
        return checked_report(_analysis(source, options, settings), paths)


class Project(ProjectState):
    """A study with its choices and decisions. It is immutable: ``with_settings`` and ``decide`` give a new one.

    Parameters
    ----------
    study
        The sheets with their reading options, as in ``Study([SourceFile.open(path)], {"level": "ordinal"})``.

    Examples
    --------
    >>> project = load_sample("rubric").decide("E01", "style", "developing", note="Uneven throughout.")
    >>> project.reference().to_frame().query("source == 'decision'").note.tolist()
    ['Uneven throughout.']
    """

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self)

    @property
    def metric(self) -> str:
        """The coefficient to report."""
        return self.analysis.metric

    def with_options(self, **options: Unpack[ReadingKeywords]) -> "Project":
        """With further reading options, such as ``level``, or those of a choice."""
        return _as_project(self.with_study(project_of(self, options).study))

    def agreement(self) -> AgreementResult:
        """Among the chosen coders, on their original ratings."""
        return presented_agreement(self.analysis.agreement())

    def earlier_agreement(self) -> AgreementResult:
        """The same for the earlier round."""
        return presented_agreement(self.analysis.earlier_agreement())

    def reference(self) -> Reference:
        """The coders collapsed, with the team's decisions in the place of their votes. See ``to_frame()``."""
        return self.analysis.reference()

    def validation(self) -> ValidationResult:
        """The models against the humans."""
        return presented_validation(self.analysis.validation())


def load_sample(name: Literal["themes", "rubric", "fleiss1971", "krippendorff2011"]) -> Project:
    """A sample study.

    Parameters
    ----------
    name
        ``themes`` and ``rubric`` are simulated. ``fleiss1971`` and ``krippendorff2011`` are published tables.

    Returns
    -------
    Its project.

    Examples
    --------
    >>> load_sample("krippendorff2011").study.ratings
    Ratings(41 ratings: 12 units, 1 item, 4 coders)
    """
    return _as_project(sample_project(name))


def open_project(path: PathLike) -> Project:
    """Open a project that Python, the command or the dashboard saved.

    Parameters
    ----------
    path
        A ``.intercoder`` file of this or any earlier release.

    Returns
    -------
    The sheets, their reading, the choices and the decisions. ``save_project`` has an example.
    """
    return _as_project(open_project_file(path))


def save_project(project: ProjectState, path: PathLike) -> None:
    """Write a project, with its sheets, as one file. It is written whole or not at all.

    Parameters
    ----------
    project
        One that was made from files.
    path
        Its name should end in ``.intercoder``.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_project(load_sample("rubric").with_settings(seed=7), f"{folder}/study.intercoder")
    ...     open_project(f"{folder}/study.intercoder").settings.seed
    7
    """
    save_file(path, project_bytes(project))


def _as_project(state: ProjectState) -> Project:
    return Project(*(getattr(state, field.name) for field in fields(state)))


def _stated(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value is not None}


def _labels_by_coder(given: list[Any]) -> dict[str, Any]:
    lists = [list(each) if isinstance(each, Iterator | ValuesView) else each for each in given]
    if not all(map(is_label_list, lists)):
        raise InputError("Several arguments are each one coder's labels. Put several files or sheets in one list.")
    return by_coder(lists)


@contextmanager
def _asking(options: Mapping[str, Any], chosen: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Each choice of a question gets all the options that the next call needs."""
    try:
        yield
    except Question as question:
        if isinstance(question, LevelQuestion | HumansQuestion):  # their options only add to the others
            kept = _stated({**options, **(chosen or {})})
        else:
            kept = _stated({"codebook": options.get("codebook")})
        whole = [Choice(each.caption, combined(kept, _without_resets(each.options))) for each in question.choices]
        raise Question(question.text, whole, question.table, question.columns) from None


def _without_resets(options: Mapping[str, Any]) -> dict[str, Any]:
    """A codebook or a reference sheet is kept apart from the other sheets' options anew on each call."""
    tables = {name: _stated(own) for name, own in options.get("tables", {}).items()}
    return {**options, "tables": tables} if tables else dict(options)


def _analysis(
    source: Source | ProjectState,
    options: Mapping[str, Any],
    choices: Mapping[str, Any] | None = None,
    reads_only_chosen: bool = False,
) -> Analysis:
    """With the sheets read, so that a question or a warning comes from the user's call."""
    analysis = Analysis(project_of(source, options, choices, reads_only_chosen=reads_only_chosen))
    ledger = analysis.everything.ledger
    if ledger.left_out and not isinstance(source, Ratings):
        warnings.warn(ledger.left_out_sentence, ReadingWarning, stacklevel=_caller_level())
    return analysis


def _caller_level() -> int:
    """A warning belongs to the user's line, through however many of this module's functions."""
    frame, level = inspect.currentframe(), 0
    while frame and Path(frame.f_code.co_filename) == Path(__file__):
        frame, level = frame.f_back, level + 1
    return level
