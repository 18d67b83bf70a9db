import io
import socket

import pandas as pd
import pytest

import reliability_core as rc
from tests.studies import SAMPLES, wide

THEMES = sorted((SAMPLES / "themes").glob("*.csv"))


@pytest.fixture
def sheet(write):
    return write("codes.csv", wide(coders=("ana", "luis", "bea", "gpt")).to_csv(index=False))


def test_json_is_the_metrics_table_and_notes_go_to_standard_error(sheet, command):
    outcome = command(
        "agreement", sheet, "--coders", "ana,luis", "--labels", "low,mid,high", "--weight", "linear", "--format", "json"
    )
    expected = rc.agreement(sheet, coders=["ana", "luis"], labels=["low", "mid", "high"], weight="linear").metrics
    pd.testing.assert_frame_equal(pd.DataFrame(outcome.json), expected)
    assert "A column per coder" in outcome.err


@pytest.mark.parametrize(
    ("name", "table"),
    [
        *(("agreement", table) for table in ("metrics", "pairs", "categories", "indices")),
        *(("reference", table) for table in ("reference", "blanks", "methods")),
        *(("validate", table) for table in ("scores", "verdicts", "gap", "ceiling", "pairs", "failures", "alt-test")),
        *(("validate", table) for table in ("ranking", "differences", "prevalence")),
    ],
)
def test_every_table_prints_alike_in_every_format(name, table, command):
    arguments = [
        name,
        *THEMES,
        "--items",
        "cost,comfort",
        "--table",
        table,
        *["--random-sample"] * (name == "validate"),
    ]
    n_rows = len(command(*arguments, "--format", "json").json)
    assert len(pd.read_csv(io.StringIO(command(*arguments, "--format", "csv").out))) == n_rows > 0
    n_notes = 0 if name == "validate" else 1  # that the models are left out
    assert len(command(*arguments).out.splitlines()) == 1 + n_rows + n_notes


@pytest.mark.parametrize("method", ["majority", "soft"])
def test_a_reference_sheet_scores_like_the_team_it_came_from(method, command, tmp_path):
    command("reference", *THEMES, "--method", method, "-o", tmp_path / "team.xlsx")
    by_sheet = command("validate", *THEMES, "--reference", tmp_path / "team.xlsx", "--format", "json").json
    by_team = command("validate", *THEMES, "--method", method, "--format", "json").json
    assert [row["estimate"] for row in by_sheet] == pytest.approx([row["estimate"] for row in by_team])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["agreement", "--coders", "ana,nobody"], "no coder “nobody”. Choose from ana"),
        (["agreement", "--metrics", "cohen_kappa"], "compares two coders"),
        (["agreement", "--interval", "exact"], "Choose from bayes"),
        (["agreement", "--conf-level", "95"], "confidence level"),
        (["agreement", "--colour"], "--help"),
        (["agreement", "--id", "key"], "no column “key”"),
        (["agreement", "absent.csv"], "“absent.csv” cannot be opened"),
        (["agreement", "--format", "json", "--table", "pairs", "--layout", "counts"], "not a count"),
        (["reference", "--method", "soft"], "exactly two labels"),
        (["validate", "--model", "ana", "--humans", "ana,luis"], "flatters"),
        (["report", "-o", "out.pdf"], "Choose from docx"),
    ],
)
def test_a_wrong_option_gets_one_message(arguments, words, sheet, command):
    outcome = command(arguments[0], sheet, *arguments[1:])
    assert (outcome.status, outcome.out, outcome.err.count("intercoder: ")) == (2, "", 1)
    assert words in outcome.err


def test_no_input_is_overwritten_and_no_half_file_is_left(sheet, command, tmp_path):
    before = sheet.read_bytes()
    (tmp_path / "link.csv").symlink_to(sheet)
    for output in (sheet, tmp_path / "link.csv"):
        assert "one of the input files" in command("report", sheet, "-o", output).err
    assert command("report", sheet, "-o", tmp_path / "out.svg", "--part", "nothing").status == 2
    assert command("report", sheet, "-o", tmp_path / "out.docx").status == 0
    assert (sheet.read_bytes(), {path.name for path in tmp_path.iterdir()}) == (
        before,
        {"codes.csv", "link.csv", "out.docx"},
    )


def test_a_port_in_use(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in command("dashboard", "--no-browser", "--port", taken.getsockname()[1]).err


def test_a_repeated_flag_adds_up(sheet, command):
    repeated = ["--merge", "low=X", "--merge", "mid=X", "--coders", "ana", "--coders", "luis"]
    together = ["--merge", "low=X,mid=X", "--coders", "ana,luis"]
    first, second = (command("agreement", sheet, *flags, "--table", "confusion").out for flags in (repeated, together))
    assert first == second
    assert "low" not in first


@pytest.mark.parametrize(("typed", "status", "words"), [("9\nx\n1\n", 0, "Not read as ratings: “Page”"), ("", 2, "")])
def test_it_asks_at_a_terminal(typed, status, words, write, command, monkeypatch):
    path = write("codes.csv", wide(coders=("rater1", "rater2")).assign(Page=wide(seed=5).ana).to_csv(index=False))
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    outcome = command("agreement", path)
    assert "1. Not a rating (2 coders, 1 item, 60 units)" in outcome.err
    assert (outcome.status, bool(outcome.out)) == (status, bool(words))
    assert words in outcome.out
