import contextlib
import csv
import io
import re
import shlex
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import docx
import openpyxl
import pandas as pd
import plotly.graph_objects as go
import pytest

import reliability_core as rc
from reliability_core.data.wording import decimal
from reliability_core.output.charts.interactive import to_plotly
from tests.studies import AWKWARD, SAMPLES, cells, long, wide


@pytest.fixture(scope="module")
def themes():
    return rc.report(rc.load_sample("themes"))


@pytest.fixture(scope="module")
def awkward():
    ratings = long(items=AWKWARD[2:4], coders=AWKWARD[:3], labels=AWKWARD).replace({"u001": "=2+2"})
    return rc.report(rc.SourceFile("@<b>.csv", ratings.to_csv(index=False).encode())), ratings


def text_of(report, format):
    content = io.BytesIO(report.to_bytes(format))
    if format == "docx":
        return " ".join(docx.Document(content).element.xpath("//w:t/text()"))
    if format == "xlsx":
        values = [value for sheet in openpyxl.load_workbook(content) for row in sheet.values for value in row]
        return " ".join(decimal(value) if isinstance(value, float) else str(value) for value in values)
    return content.read().decode()


def test_the_paragraph_is_true_and_names_the_weak_items(themes):
    rows = themes.analysis.agreement().rows("krippendorff").set_index("item")
    overall = rows.loc["(overall)"]
    assert themes.paragraph.startswith("Three coders coded 200 units on five items.")
    assert f"{overall.estimate:.3f} (95% CI {overall.ci_lower:.3f} to {overall.ci_upper:.3f})" in themes.paragraph
    assert "3 of 5 items reached the conventional minimum of 0.667" in themes.paragraph
    assert re.search(r"Below it were “access” at 0.625 \(95% CI.*?\) and “comfort”", themes.paragraph)
    assert "it fell short of the humans" in themes.paragraph


@pytest.mark.parametrize(
    "choices",
    [
        {"level": "ordinal"},
        {"level": "interval"},
        {"interval": "bca", "metric": "gwet_ac"},
        {"level": "interval", "metric": "icc_2_1", "interval": "analytic"},
    ],
)
def test_the_references_are_just_the_works_cited(choices):
    report = rc.report(wide(labels=("1", "2", "3")), **choices)
    cited = set(re.findall(r"\b(?:19|20)\d\d\b", report.paragraph))
    assert {re.search(r"\((\d{4})\)", text)[1] for text in report.references} == cited
    assert report.bibtex.count("@") == len(report.references)


@pytest.mark.parametrize("format", ["docx", "html", "xlsx", "md", "tex", "csv"])
def test_every_format_gives_the_same_figures(themes, format):
    text = text_of(themes, format)
    for value in themes.analysis.agreement().rows("krippendorff").ci_lower:
        assert (repr(value) if format == "csv" else decimal(value)) in text


def test_the_archive_and_the_workbook_hold_everything(themes):
    names = zipfile.ZipFile(io.BytesIO(themes.to_bytes("zip"))).namelist()
    assert {"report.docx", "tables/results.tex", "figures/intervals.svg", "figures/pairs.png"} <= set(names)
    book = openpyxl.load_workbook(io.BytesIO(themes.to_bytes("xlsx")))
    assert {"Results", "Pairs", "Confusion matrices", "Reference", "Disagreements", "Reading log"} <= set(
        book.sheetnames
    )


def test_figures_are_valid_plotly(themes):
    for chart in themes.charts.values():
        assert go.Figure(to_plotly(chart).to_dict()).data


def test_users_text_stays_text(awkward):
    report, _ = awkward
    book = openpyxl.load_workbook(io.BytesIO(report.to_bytes("xlsx")))
    assert not [cell for sheet in book for row in sheet.rows for cell in row if cell.data_type == "f"]
    for format in ("docx", "xlsx"):
        assert all(label in text_of(report, format) for label in AWKWARD)
    page = text_of(report, "html")
    assert (page.count("</script>"), "<b>x</b>" in page, "&lt;b&gt;x&lt;/b&gt;" in page) == (2, False, True)
    prose = re.sub(r"(?m)^    .*", "", text_of(report, "md"))
    assert not re.search(r"(?<!\\)<b>|(?<!\\)!\[x\]", prose)
    picture = ElementTree.fromstring(report.to_bytes("svg", "confusion-1"))
    assert set(AWKWARD) <= {node.text for node in picture.iter()}


def test_a_csv_runs_no_formula_and_reads_back_the_same(awkward, write):
    content = awkward[0].to_bytes("csv", "reference")
    assert content.startswith(b"\xef\xbb\xbf")
    found = {cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row}
    assert {cell for cell in found if cell[:1] in tuple("=+-@")} == {"-1"}
    sheet = awkward[0].analysis.reference().to_frame().dropna().rename(columns={"human_label": "label"})
    assert cells(rc.read_ratings(write("ref.csv", content))) == cells(sheet.assign(coder="ref"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(awkward, tmp_path):
    awkward[0].save(tmp_path / "report.tex")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "report.tex"], cwd=tmp_path, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-1500:]


@pytest.mark.parametrize("is_decided", [False, True])
def test_the_snippet_and_the_commands_give_the_same_numbers(is_decided, tmp_path, monkeypatch, command):
    shutil.copytree(SAMPLES / "themes", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    choices = {
        "items": ["cost", "comfort"],
        "seed": 5,
        "conf_level": 0.9,
        "method": "unanimous",
        "metric": "fleiss_kappa",
    }
    report = rc.report(sorted(tmp_path.glob("*.csv")), rename={"coder_a": "it's, a"}, **choices)
    if is_decided:
        report = rc.report(report.analysis.project.decide(report.analysis.ratings.units[0], "cost", "yes"))
        report.save("study.intercoder")
    with zipfile.ZipFile(io.BytesIO(report.to_bytes("zip"))) as archive:
        archive.extractall(members=set(archive.namelist()) & {"reading.json"})
    models = report.analysis.validation()
    expected = [report.analysis.agreement().rows("fleiss_kappa"), models.scores, models.verdicts]
    expected += [models.ranking, models.differences]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(report.snippet, {})
    for line, table in zip(report.commands, expected, strict=True):
        assert table.to_string() in printed.getvalue()
        printed_table = pd.DataFrame(command(*shlex.split(line)[1:], "--format", "json").json)
        pd.testing.assert_frame_equal(printed_table, table, check_dtype=False)


def test_hidden_names_are_in_no_export():
    archive = zipfile.ZipFile(
        io.BytesIO(rc.report(rc.load_sample("themes"), hide_names=True, items=["cost"]).to_bytes("zip"))
    )
    parts = [archive.read(name) for name in archive.namelist()]
    packed = [zipfile.ZipFile(io.BytesIO(part)) for part in parts if part.startswith(b"PK")]
    everything = b"".join([*parts, *(each.read(name) for each in packed for name in each.namelist())])
    assert not re.search(rb"coder\\?_[abc]\b(?!,coder_b)", everything)
    assert b"Coder A" in everything


def test_results_show_themselves_in_a_notebook():
    sheet = wide(coders=("<i>ana", "luis", "gpt"))
    for result, figure in ((rc.agreement(sheet), "intervals"), (rc.validate_sample(sheet, model="gpt"), "ceiling-1")):
        assert "95% CI" in repr(result)
        assert "<table" in result._repr_html_()
        assert "<i>ana" not in result._repr_html_()
        assert isinstance(result.figures()[figure], go.Figure)


def test_a_model_of_any_name_is_not_counted_among_the_coders():
    assert rc.report(wide(coders=("ana", "luis", "zed")), model="zed").paragraph.startswith("Two coders coded")


def test_the_paragraph_says_what_its_figures_leave_out():
    ratings = long(coders=("ana", "luis", "bea", "gpt"), labels=("1", "2", "3")).query(
        "item == 'tone' or coder in ('ana', 'luis')"
    )
    paragraph = rc.report(ratings, level="nominal").paragraph
    assert "16.7% of all possible ratings were missing" in paragraph
    assert "For gpt on “tone”" in paragraph
    assert "no answers for “frame”" in paragraph
    sheet = wide(labels=("1", "2", "3"), missing=0.2)
    report = rc.report(sheet, level="interval", labels=range(1, 4), metric="icc_2_1")
    assert "on all ratings by restricted maximum likelihood" in report.paragraph
    concordance = rc.report(sheet, level="ordinal", metric="kendall_w").paragraph
    assert f"on the {len(sheet.dropna())} units that every coder rated" in concordance
    assert "'labels': ['1', '2', '3']" in report.snippet


def test_hiding_names_changes_no_figure():
    halves = ["no", "yes"]
    sheets = [wide(80, ("zoe", "ana"), halves, seed=seed).assign(item=f"q{seed}") for seed in range(12)]
    project = rc.Project(rc.Study(pd.concat(sheets)))
    for coders in (("zoe", "ana"), ("ana", "zoe")):
        hidden = project.with_settings(hide_names=True, coders=coders)
        pd.testing.assert_frame_equal(hidden.agreement().metrics, project.agreement().metrics)
        pd.testing.assert_frame_equal(
            project.with_settings(coders=coders).agreement().metrics, project.agreement().metrics
        )
