"""Each shape of study gives the same figure for the same thing in Python, the command, the pages and every report."""

import io
import re
import zipfile

import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.data.wording import decimal, with_interval
from tests.pages.conftest import dashboard  # noqa: F401
from tests.studies import long

HUMANS, MODELS = ("ana", "luis", "bea", "tom"), ("gpt", "gemini")
SHAPES = [(humans, models) for humans in (1, 2, 4) for models in (0, 1, 2) if humans + models > 1]


def text_of(report, format):
    content = report.to_bytes(format)
    if format == "docx":
        return re.sub("<[^>]+>", "", zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml").decode())
    if format == "xlsx":
        return " ".join(
            sheet.to_csv()
            for sheet in pd.read_excel(io.BytesIO(content), None, header=None, engine="openpyxl").values()
        )
    return content.decode().replace("\\", "")


def first(rows, **wanted):
    rows = pd.DataFrame(rows).fillna("")
    return rows[(rows[list(wanted)] == pd.Series(wanted)).all(axis=1)].iloc[0]


def figure(row):
    return with_interval(row.estimate, row.ci_lower, row.ci_upper, 0.95)


@pytest.mark.filterwarnings("ignore::reliability_core.ReferenceWarning")
@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("is_mixed", [False, True])
@pytest.mark.parametrize(("n_humans", "n_models"), SHAPES)
def test_one_figure_everywhere(dashboard, command, write, n_humans, n_models, is_mixed, gaps):  # noqa: F811
    models = MODELS[:n_models]
    study = {"coders": HUMANS[:n_humans] + models, "missing": gaps, "kappa": 0.5}
    sheet = long(["tone"], **study)
    if is_mixed:
        sheet = pd.concat([sheet, long(["stars"], labels=("1", "2", "3", "4"), seed=9, **study)])
    path = write("study.csv", sheet.to_csv(index=False))
    options, flags = ({"levels": {"stars": "ordinal"}}, ["--levels", "stars=ordinal"]) if is_mixed else ({}, [])
    dashboard.upload(study=sheet)
    if is_mixed:
        dashboard.click("An ordered scale")
    report = rc.report(path, **options)
    figures = []

    if n_humans > 1:
        wanted = {"metric": report.analysis.metric, "item": "tone"}
        row = first(rc.agreement(path, **options).metrics, **wanted)
        assert figure(first(command("agreement", path, *flags, "--format", "json").json, **wanted)) == figure(row)
        assert decimal(row.estimate) in dashboard.go("agreement").text
        figures.append(figure(row))
        reference = rc.coder_reference(path, **options).human_label.fillna("").tolist()
        from_command = command("reference", path, *flags, "--format", "json").json
        assert [row["human_label"] or "" for row in from_command] == reference
        assert report.tables["reference"].frame.human_label.fillna("").tolist() == reference
        assert (
            dashboard.go("reference").work.analysis.reference().to_frame().human_label.fillna("").tolist() == reference
        )

    for model in models:
        wanted = {"model": model, "metric": "cohen_kappa", "item": "tone"}
        row = first(rc.validate_sample(path, model=model, **options).scores, **wanted)
        printed = command("validate", path, *flags, "--model", model, "--table", "scores", "--format", "json")
        assert figure(first(printed.json, **wanted)) == figure(row)
        assert figure(first(dashboard.go("model").work.analysis.validation().scores, **wanted)) == figure(row)
        assert not dashboard.refusal
        figures.append(figure(row))

    assert dashboard.go("report").app.code[0].value == report.paragraph
    assert command("report", path, *flags, "-o", path.with_suffix(".txt")).status == 0
    assert path.with_suffix(".txt").read_text("utf-8").startswith(report.paragraph)
    for format in ("txt", "md", "tex", "html", "docx", "xlsx"):
        text = text_of(report, format).replace("−", "-").replace("$-$", "-")
        assert [each for each in figures if each not in text] == [], format
