"""What it takes to get a report's numbers again: a record, a Python snippet and command lines."""

import pprint
import shlex
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.about import __version__
from reliability_core.data.wording import names_as_text
from reliability_core.measures.sets import SET_METRICS
from reliability_core.output.document import Table
from reliability_core.project.analysis import Analysis
from reliability_core.project.corrections.files import PASTED_PREFIX
from reliability_core.project.passages import passage_agreement, passage_metric
from reliability_core.project.scoring import reported_scorecard
from reliability_core.project.settings import DEFAULTS
from reliability_core.raters.measurement import measured_panels
from reliability_core.raters.screening import screening_items

PROJECT_NAME, READING_NAME = "study.intercoder", "reading.json"
SETTING_TITLES = {"conf_level": "Confidence level", "bootstrap": "Draws", "method": "Collapse method"}
LONGEST_CALL = 80
Keywords = dict[str, Any]


def record_table(analysis: Analysis) -> Table:
    rows = [("Version", f"Intercoder {__version__}, NumPy {np.__version__}")]
    for name, value in _settings_in_force(analysis).items():
        if value is not None and value is not False and value != "":
            rows.append((SETTING_TITLES.get(name, name.replace("_", " ").capitalize()), str(value)))
    for number, file in enumerate(analysis.study.files, 1):
        name = f"file {number}" if analysis.settings.hide_names else file.name
        rows.append((f"SHA-256 of {name}", file.checksum))
    return Table.of("record", "Version, settings and file checksums", pd.DataFrame(rows, columns=["Entry", "Value"]))


def _settings_in_force(analysis: Analysis) -> Keywords:
    settings = analysis.settings
    if analysis.study.is_marked:
        spans = passage_agreement(analysis).spans
        chosen = {
            "coders": ", ".join(spans.coders),
            "items": ", ".join(settings.items or ()),
            "metric": passage_metric(analysis),
        }
        return chosen | {
            name: getattr(settings, name) for name in ("overlap", "interval", "conf_level", "bootstrap", "seed")
        }
    unused = ["overlap"] if analysis.can_validate else ["overlap", "margin", "epsilon", "blanks_wrong"]
    return settings.to_dict() | {
        **dict.fromkeys(unused),
        "group": analysis.group,
        "coders": ", ".join(map(analysis.shown, analysis.in_shown_order(analysis.voters))),
        "items": ", ".join(settings.items or ()),
        "models": ", ".join(map(analysis.shown, analysis.in_shown_order(analysis.models))),
        "reference": settings.reference and analysis.shown(settings.reference),
        "metric": analysis.metric if analysis.has_team else None,
        "method": analysis.method,
        "tolerance": settings.tolerance or None,
        "icc": analysis.icc if "measurement-error" in _further_tables(analysis) else None,
        "pass_on": settings.pass_on if settings.pass_mark is not None else None,
    }


def needs_project_file(analysis: Analysis) -> bool:
    """Decisions, hidden names, custom weights, pasted tables and how passages are read are kept nowhere else."""
    if analysis.study.spans:
        return True
    is_pasted = any(file.name.startswith(PASTED_PREFIX) for file in analysis.study.files)
    has_own_weights = not isinstance(analysis.settings.weight, str)
    return analysis.project.has_decisions or analysis.settings.hide_names or has_own_weights or is_pasted


def _changed(analysis: Analysis, *names: str) -> Keywords:
    values = {name: getattr(analysis.settings, name) for name in names}
    return {name: value for name, value in values.items() if value != getattr(DEFAULTS, name)}


def _shared_keywords(analysis: Analysis) -> Keywords:
    changed = _changed(analysis, "items", "interval", "conf_level", "bootstrap", "group")
    return changed | {"seed": analysis.settings.seed}


def _metrics(analysis: Analysis) -> tuple[str, ...]:
    return analysis.metric, *(SET_METRICS if analysis.agreement().has_code_sets else ())


def _agreement_keywords(analysis: Analysis) -> Keywords:
    keywords = {"coders": analysis.coders, "metrics": _metrics(analysis)}
    return keywords | _changed(analysis, "weight", "logarithms", "tolerance") | _shared_keywords(analysis)


def _validation_keywords(analysis: Analysis) -> Keywords:
    keywords: Keywords = {"model": analysis.models}
    if analysis.humans:
        keywords["humans"] = analysis.humans
    if analysis.settings.weight == "linear":
        keywords["weight"] = "linear"
    changed = _changed(analysis, "method", "target", "reference", "margin", "blanks_wrong", "logarithms")
    return keywords | changed | _shared_keywords(analysis)


def _scorecard_keywords(analysis: Analysis) -> Keywords:
    changed = _changed(analysis, "reference", "against", "tolerance", "pass_mark", "pass_on")
    return {"coders": analysis.coders} | changed | _shared_keywords(analysis)


def _further_tables(analysis: Analysis) -> dict[str, str]:
    """Those that the report draws on, as the command names them, with the call that gives each."""
    if not analysis.has_team:
        return {}
    result, tables = analysis.agreement(), {}
    if result.ratings.occasions:
        tables["occasions"] = f"rc.by_occasion(result, {analysis.metric!r})"
    if result.ratings.repeated_subjects is not None and not result.ratings.anonymous:
        tables["within-coders"] = "rc.within_coders(result)"
    if measured_panels(result):
        tables["measurement-error"] = f"rc.measurement_error(result, {analysis.icc!r})"
        tables["limits"] = "rc.limits_of_agreement(result)"
    if result.trees:
        tables["tree"] = "rc.code_tree(result)"
    if screening_items(result):
        tables["screening"] = "rc.screening(result)"
    return tables


def snippet(analysis: Analysis) -> str:
    lines = ["import reliability_core as rc", ""]
    if not analysis.study.files:
        lines.append("# data is the source that the report was made from.")
    if not needs_project_file(analysis):
        lines += _reading_lines(analysis)
        agreement = (
            [_call("result = rc.agreement", _agreement_keywords(analysis)), _printed("result.metrics")]
            if analysis.has_team
            else []
        )
        scorecard = _call("rc.scorecard", _scorecard_keywords(analysis) | {"by_occasion": False})
        validate = _call("result = rc.validate_sample", _validation_keywords(analysis))
    elif analysis.study.files:
        lines.append(f"project = rc.open_project({PROJECT_NAME!r})")
        agreement = (
            ["result = project.agreement()", _printed("result.rows(project.metric)")] if analysis.has_team else []
        )
        scorecard = "rc.scorecard(project, by_occasion=False)"
        validate = "result = project.validation()"
    else:
        return "\n".join([*lines, "# Save it as a file and report on that, to get a project that can be opened again."])
    lines += agreement + [_printed(call) for call in _further_tables(analysis).values()]
    if reported_scorecard(analysis):
        lines += [f"scorecard = {scorecard}", _printed("scorecard")]
    if analysis.can_validate:
        lines += [validate, *_validation_lines(analysis)]
    return "\n".join(lines)


def passages_snippet(analysis: Analysis) -> str:
    if not analysis.study.files:
        return "# Save the passages as a file and report on that, to get a project that can be opened again."
    lines = ["import reliability_core as rc", "", f"result = rc.span_agreement({PROJECT_NAME!r})"]
    return "\n".join([*lines, _printed("result.metrics"), _printed("result.confusion()")])


def _reading_lines(analysis: Analysis) -> list[str]:
    files = analysis.study.files
    source = repr([file.name for file in files]) if files else "data"
    reading = pprint.pformat(analysis.reading.to_dict(), width=110, compact=True, sort_dicts=False)
    return [f"reading = {reading}", f"ratings = rc.read_ratings({source}, reading=reading)"]


def _model_tables(analysis: Analysis) -> list[str]:
    """The tables of a validation that the report draws on, beside its scores."""
    tables = ["verdicts"] if len(analysis.humans) > 1 else []
    return [*tables, "ranking", "differences"] if len(analysis.models) > 1 else tables


def _has_prevalence(analysis: Analysis) -> bool:
    return analysis.settings.random_sample and not analysis.study.ratings.selected_for_errors


def _validation_lines(analysis: Analysis) -> list[str]:
    lines = [_printed(f"result.{table}") for table in ("scores", *_model_tables(analysis))]
    lines += ["for model in result.models:", f"    print(result.alt_test(model, epsilon={analysis.settings.epsilon}))"]
    if _has_prevalence(analysis):
        lines.append("    " + _printed("result.prevalence(model, random_sample=True)"))
    return lines


def _printed(table: str) -> str:
    return f"print({table}.to_string())"


def _call(start: str, keywords: Keywords) -> str:
    arguments = ["ratings"]
    for name, value in keywords.items():
        arguments.append(f"{name}={list(value) if isinstance(value, tuple) else value!r}")
    line = f"{start}({', '.join(arguments)})"
    if len(line) <= LONGEST_CALL:
        return line
    return "\n".join([f"{start}(", *(f"    {argument}," for argument in arguments), ")"])


def commands_lead(analysis: Analysis) -> str:
    if needs_project_file(analysis):
        return "Or on the command line:"
    return f"Or on the command line, with {READING_NAME}, which is in the report's zip archive:"


def commands(analysis: Analysis) -> list[str]:
    """Lines for a POSIX shell, to run in the folder that holds the files."""
    if needs_project_file(analysis):
        source, validation = [PROJECT_NAME], {}
    elif analysis.study.files:
        files = [f"./{file.name}" if file.name.startswith("-") else file.name for file in analysis.study.files]
        source = [*files, "--reading", READING_NAME]
        validation = _validation_keywords(analysis) | _changed(analysis, "epsilon")
    else:
        return []
    calls = []
    if analysis.has_team:
        keywords = {"metrics": _metrics(analysis)} if needs_project_file(analysis) else _agreement_keywords(analysis)
        agreement = ["agreement", *source, *_flags(keywords | _changed(analysis, "icc"))]
        calls += [agreement, *([*agreement, "--table", table] for table in _further_tables(analysis))]
    if reported_scorecard(analysis):
        calls.append(
            ["scorecard", *source, *_flags({} if needs_project_file(analysis) else _scorecard_keywords(analysis))]
        )
    if analysis.can_validate:
        validate = ["validate", *source, *_flags(validation)]
        calls += [validate, *([*validate, "--table", table] for table in _model_tables(analysis))]
        if _has_prevalence(analysis):
            calls.append([*validate, "--random-sample", "--table", "prevalence"])
    return [shlex.join(["intercoder", *call]) for call in calls]


def _flags(keywords: Keywords) -> list[str]:
    flags = []
    for keyword, value in keywords.items():
        name = keyword.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{name}" if value else f"--no-{name}")
        else:
            flags.append(f"--{name}={names_as_text(value) if isinstance(value, tuple) else value}")
    return flags
