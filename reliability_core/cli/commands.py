"""What each subcommand does. Imports wait until needed, so that a small job starts quickly."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from reliability_core.cli.asking import ask, settled
from reliability_core.cli.parser import FURTHER_TABLES
from reliability_core.cli.printing import output_format, tell, write_table
from reliability_core.data.errors import HumansQuestion, InputError
from reliability_core.data.scale import Numbers
from reliability_core.data.wording import counted
from reliability_core.measures.checks import require_overlap
from reliability_core.output.views.common import item_title
from reliability_core.output.views.reading import not_counted
from reliability_core.project.analysis import Analysis
from reliability_core.project.corrections.options import with_levels
from reliability_core.project.levels import deciding_metric
from reliability_core.project.opening import passages_project, project_of
from reliability_core.project.saving import require_not_an_input, save_file, zipped
from reliability_core.project.settings import SETTING_TYPES
from reliability_core.reference.collapse import compare_methods
from reliability_core.sheets.options import FIELDS, combined

READING_OPTIONS = {*FIELDS, "codebook"} - SETTING_TYPES.keys()


def run(arguments: Namespace) -> None:
    inputs = [*arguments.files, *filter(None, [arguments.codebook, getattr(arguments, "reference", None)])]
    for output in filter(None, [arguments.output, getattr(arguments, "save_reading", None)]):
        require_not_an_input(output, inputs)
    jobs = {
        "agreement": _agreement,
        "reference": _reference,
        "validate": _validate,
        "report": _report,
        "scorecard": _scorecard,
        "spans": _spans,
        "sample": _sample,
    }
    jobs[arguments.command](arguments)


def _analysis(
    arguments: Namespace, asked: Sequence[Numbers] = (Numbers.MANY,), reads_only_chosen: bool = False
) -> Analysis:
    """The sheets or the saved project, with the flags on top and every question answered."""
    project = project_of(arguments.files, *_options_and_choices(arguments), reads_only_chosen=reads_only_chosen)
    project = replace(project, study=settled(project.study))
    if project.study.is_marked and arguments.command == "report":
        return _told(Analysis(project))
    if question := Analysis(project).level_question(asked):
        project = replace(project, study=with_levels(project.study, ask(question)))
    if arguments.save_reading:
        if project.study.spans:
            raise InputError("Marked passages have no reading to save. Save a project: report -o study.intercoder.")
        save_file(arguments.save_reading, project.study.ratings.reading.to_json())
    return _told(Analysis(project))


def _options_and_choices(arguments: Namespace) -> tuple[dict[str, Any], dict[str, Any]]:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    choices = {name: value for name, value in given.items() if name in SETTING_TYPES}
    if metric := deciding_metric(given.get("metrics")):
        choices["metric"] = metric
    flags = {name: value for name, value in given.items() if name in READING_OPTIONS}
    return combined(given.get("reading", {}), flags), choices


def _told(analysis: Analysis) -> Analysis:
    """Once the log is printed."""
    study = analysis.study
    log = study.spans.log if study.spans and study.is_marked else study.ratings.log
    tell(*(["The reading log is left out, because it names the coders."] if analysis.settings.hide_names else log))
    return analysis


def _spans(arguments: Namespace) -> None:
    from reliability_core.output.views import passages as views
    from reliability_core.project.passages import passage_agreement, passage_metric

    project = passages_project(arguments.files, *_options_and_choices(arguments))
    analysis = _told(Analysis(replace(project, study=settled(project.study))))
    result = passage_agreement(analysis)
    notes = views.not_counted(result.spans)
    if arguments.table == "metrics":
        write_table(result.metrics, arguments, notes, readable=views.results_table(result).cells())
        tell(*views.verdict(result, passage_metric(analysis)), views.why_this_metric(result))
    elif arguments.table == "confusion":
        write_table(result.confusion().reset_index(allow_duplicates=True), arguments, notes)
    else:
        write_table(result.disagreements, arguments, notes)


def _agreement(arguments: Namespace) -> None:
    analysis = _analysis(arguments, reads_only_chosen=True)
    if arguments.table in FURTHER_TABLES:
        write_table(_further_table(arguments.table, analysis), arguments, not_counted(analysis.ratings))
        return
    result = analysis.agreement().with_metrics(arguments.metrics or None)
    if arguments.labels:
        result.require_listed_labels()
    if arguments.table == "confusion":
        coders = result.ratings.coders
        is_pair = len(coders) == 2 and not result.ratings.anonymous
        counts = result.confusion(*coders) if is_pair else result.confusion_among_all()
        write_table(counts.reset_index(allow_duplicates=True), arguments, not_counted(analysis.ratings))
    elif arguments.table != "metrics":
        write_table(getattr(result, arguments.table), arguments, not_counted(analysis.ratings))
    else:
        rows = result.breakdown(arguments.by) if arguments.by else result.metrics
        write_table(rows, arguments, not_counted(analysis.ratings), readable=rows.drop(columns="note"))
        if output_format(arguments) == "table":
            for row in rows[rows.note != ""].itertuples():
                tell(f"{item_title(row.item)}, {row.metric}: {row.note}")
        if result.unsettled_items:
            tell("The numbers are given both as categories and as an ordered scale. For a verdict, add --level.")


def _further_table(name: str, analysis: Analysis) -> pd.DataFrame:
    from reliability_core.meeting.code_tree import code_tree
    from reliability_core.meeting.units import describe_units
    from reliability_core.raters import measurement, occasions, screening

    result = analysis.agreement_or_retest() if name == "within-coders" else analysis.agreement()
    tables = {
        "occasions": lambda: occasions.by_occasion(result, analysis.metric),
        "within-coders": lambda: occasions.within_coders(result),
        "measurement-error": lambda: measurement.measurement_error(result, analysis.icc),
        "limits": lambda: measurement.limits_of_agreement(result),
        "screening": lambda: screening.screening(result),
        "tree": lambda: code_tree(result),
        "conflicts": lambda: describe_units(result.ratings, screening.conflicts(result)),
    }
    return tables[name]()


def _scorecard(arguments: Namespace) -> None:
    from reliability_core.output.views.scorecard import scorecard_table
    from reliability_core.output.writers.own_pages import own_pages
    from reliability_core.project.scoring import require_standard, scorecard_of

    analysis = _analysis(arguments, asked=())
    require_standard(analysis)
    card = scorecard_of(analysis, arguments.tolerance)
    rows = card.table(by_occasion=arguments.table == "occasions")
    write_table(rows, arguments, not_counted(card.ratings), readable=scorecard_table(card, rows).cells())
    if arguments.pages:
        _write_files(Path(arguments.pages), pages := own_pages(card))
        tell(f"Wrote {counted(len(pages), 'page')} to {arguments.pages}.")


def _reference(arguments: Namespace) -> None:
    from reliability_core.output.views.reference import voters_ceiling

    analysis = _analysis(arguments, reads_only_chosen=True)
    require_overlap(analysis.ratings)
    tell(*voters_ceiling(analysis))
    reference = analysis.reference()
    tell(*reference.notes())
    if arguments.table == "methods":
        frame = compare_methods(reference.ratings, analysis.settings.target)
    elif arguments.table == "blanks":
        frame = reference.blanks()[["id", "item"]]
    else:
        frame = reference.to_frame()
    write_table(frame, arguments, not_counted(analysis.ratings))


def _validate(arguments: Namespace) -> None:
    from reliability_core.output.views.model import model_verdict

    analysis = _analysis(arguments)
    settings = analysis.settings
    try:
        result = analysis.validation(arguments.coders)
    except HumansQuestion as question:
        result = analysis.validation(ask(question).options["humans"])
    tests = {model: result.alt_test(model, epsilon=settings.epsilon) for model in result.models}
    if arguments.table == "alt-test":
        frame = pd.concat(test.to_frame().assign(model=model) for model, test in tests.items())
    elif arguments.table == "prevalence":
        is_random = settings.random_sample
        frame = pd.concat(result.prevalence(model, random_sample=is_random).assign(model=model) for model in tests)
    else:
        frame = getattr(result, arguments.table)
    write_table(frame, arguments, not_counted(result.ratings))
    tell(f"Reference: {result.reference_description}.", *result.notes)
    for model, test in tests.items():
        tell(" ".join([*model_verdict(result, model), str(test)]))


def _report(arguments: Namespace) -> None:
    from reliability_core.output.report import checked_report

    analysis = _analysis(arguments, asked=tuple(Numbers))
    try:
        report = checked_report(analysis)
    except HumansQuestion as question:
        report = checked_report(analysis.with_settings(coders=ask(question).options["humans"]))
    report.save(arguments.output, arguments.part)
    tell(f"Wrote {arguments.output}.")


def _sample(arguments: Namespace) -> None:
    from reliability_core.output.writers.coding_sheets import coding_workbooks
    from reliability_core.planning.draw import draw_sample

    options = {
        name: getattr(arguments, name) for name in ("overlap", "by", "least_certain", "id_col", "text_col", "seed")
    }
    draw = draw_sample(arguments.files[0], arguments.n, arguments.coders, **options)
    files = coding_workbooks(draw, arguments.codebook or dict.fromkeys(arguments.items, arguments.labels))
    _write_files(output := Path(arguments.output), files)
    shared = f"Every coder has {draw.n_shared:,} of the {arguments.n:,} units."
    tell(f"Wrote {counted(len(files), 'workbook')} to {output}. {shared}")


def _write_files(output: Path, files: dict[str, bytes]) -> None:
    if output.suffix.lower() == ".zip":
        save_file(output, zipped(files))
    else:
        _write_folder(output, files)


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    if existing := [name for name in files if (folder / name).exists()]:
        raise InputError(f"“{folder / existing[0]}” exists, and may hold someone's work. Choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder “{folder}” cannot be made: {error.strerror}. Choose another.") from None
    for name, content in files.items():
        save_file(folder / name, content)
