"""What it takes to get a report's numbers again: a record, a Python snippet and command lines."""

import pprint
import shlex
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.about import __version__
from reliability_core.output.document import Table
from reliability_core.project.corrections import PASTED_PREFIX
from reliability_core.project.state import Project
from reliability_core.project.study import Settings

PROJECT_NAME, READING_NAME = "study.intercoder", "reading.json"


def _settings_in_force(project: Project) -> dict[str, Any]:
    settings: dict[str, Any] = asdict(project.settings) | {
        "coders": project.coders,
        "models": project.models,
        "metric": project.metric,
        "method": project.method,
    }
    for name in ("coders", "models"):
        settings[name] = sorted(map(project.shown, settings[name])) if project.settings.hide_names else settings[name]
    return settings | {"reference": settings["reference"] and project.shown(settings["reference"])}


def record_table(project: Project) -> Table:
    rows = [("Version", f"Intercoder {__version__}, NumPy {np.__version__}")]
    for name, value in _settings_in_force(project).items():
        if value is not None and value is not False and not (isinstance(value, tuple | list) and not value):
            title = {"conf_level": "confidence level", "bootstrap": "draws", "method": "collapse method"}.get(
                name, name
            )
            rows.append(
                (
                    title.replace("_", " ").capitalize(),
                    ", ".join(value) if isinstance(value, tuple | list) else str(value),
                )
            )
    for number, file in enumerate(project.study.files, 1):
        rows.append((f"SHA-256 of {f'file {number}' if project.settings.hide_names else file.name}", file.checksum))
    return Table("record", "Version, settings and file checksums", pd.DataFrame(rows, columns=["Entry", "Value"]))


def needs_project_file(project: Project) -> bool:
    """Decisions, hidden names and pasted tables are kept nowhere else."""
    is_pasted = any(file.name.startswith(PASTED_PREFIX) for file in project.study.files)
    return bool(
        project.decisions or project.settings.hide_names or is_pasted or not isinstance(project.settings.weight, str)
    )


def _changed(project: Project, *names: str) -> dict[str, Any]:
    values = {name: getattr(project.settings, name) for name in names}
    return {name: value for name, value in values.items() if name == "seed" or value != getattr(Settings(), name)}


def _calls(project: Project) -> dict[str, dict[str, Any]]:
    shared = _changed(project, "items", *project.settings.intervals)
    calls = {
        "agreement": {"coders": project.coders, "metrics": (project.metric,), **_changed(project, "weight"), **shared}
    }
    if project.can_validate:
        own = _changed(project, "target", "reference", "margin", "blanks_wrong")
        own |= {} if project.method == "majority" else {"method": project.method}
        own |= {"weight": "linear"} if project.settings.weight == "linear" else {}
        calls["validate"] = {
            "model": project.models,
            **({"humans": project.humans} if project.humans else {}),
            **own,
            **shared,
        }
    return calls


def snippet(project: Project) -> str:
    lines, calls = ["import reliability_core as rc", ""], _calls(project)
    if not project.study.files:
        lines.append("# data is the source that the report was made from.")
    if needs_project_file(project) and not project.study.files:
        return "\n".join([*lines, "# Save it as a file and report on that, to get a project that can be opened again."])
    if needs_project_file(project):
        lines += [f"project = rc.open_project({PROJECT_NAME!r})", _printed("project.agreement().rows(project.metric)")]
        validate = "result = project.validation()"
    else:
        source = repr([file.name for file in project.study.files]) if project.study.files else "data"
        reading = pprint.pformat(project.study.ratings.reading.to_dict(), width=110, compact=True, sort_dicts=False)
        lines += [f"reading = {reading}", f"ratings = rc.read_ratings({source}, reading=reading)"]
        lines += [_call("result = rc.agreement", "ratings", calls["agreement"]), _printed("result.metrics")]
        validate = _call("result = rc.validate_sample", "ratings", calls.get("validate", {}))
    if project.can_validate:
        lines += [validate, _printed("result.scores"), _printed("result.verdicts"), "for model in result.models:"]
        lines.append(f"    print(result.alt_test(model, epsilon={project.settings.epsilon}))")
        if project.settings.random_sample and not project.ratings.selected_for_errors:
            lines.append("    " + _printed("result.prevalence(model, random_sample=True)"))
    return "\n".join(lines)


def _printed(table: str) -> str:
    return f"print({table}.to_string())"


def _call(start: str, first: str, keywords: dict[str, Any]) -> str:
    arguments = [
        first,
        *(f"{name}={list(value) if isinstance(value, tuple) else value!r}" for name, value in keywords.items()),
    ]
    line = f"{start}({', '.join(arguments)})"
    return (
        line if len(line) <= 80 else "\n    ".join([f"{start}(", *(f"{argument}," for argument in arguments)]) + "\n)"
    )


def commands_lead(project: Project) -> str:
    if needs_project_file(project):
        return "Or on the command line:"
    return f"Or on the command line, with {READING_NAME}, which is in the report's zip archive:"


def commands(project: Project) -> list[str]:
    """Lines for a POSIX shell, to run in the folder that holds the files."""
    if needs_project_file(project):
        lines = [f"intercoder agreement {PROJECT_NAME} --metrics {project.metric}"]
        return lines + [f"intercoder validate {PROJECT_NAME}"] * project.can_validate
    files = [f"./{file.name}" if file.name.startswith("-") else file.name for file in project.study.files]
    reading = ["--reading", READING_NAME]
    calls = _calls(project)
    calls.get("validate", {}).update(_changed(project, "epsilon"))
    return [
        shlex.join(["intercoder", name, *files, *reading, *(_flag(key, value) for key, value in keywords.items())])
        for name, keywords in calls.items()
        if files
    ]


def _flag(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return f"--{'' if value else 'no-'}{name.replace('_', '-')}"
    if isinstance(value, tuple):
        value = ",".join('"' + each.replace('"', '""') + '"' if "," in each or '"' in each else each for each in value)
    return f"--{name.replace('_', '-')}={value}"
