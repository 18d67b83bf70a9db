"""The front door: lists of labels, keywords that an editor sees, and the name of an only item."""

import inspect
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import reliability_core as rc
from reliability_core.sheets.keywords import ReadingKeywords
from reliability_core.sheets.options import FIELDS
from tests.studies import ROOT, SAMPLES, wide

SHEET = wide(coders=("ana", "luis"))
KAPPA = cohen_kappa_score(SHEET.ana, SHEET.luis)


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pd.Categorical])
def test_two_lists_of_labels_are_two_coders(kind):
    first, second = kind(SHEET.ana), kind(SHEET.luis)
    for result in (rc.agreement(first, second), rc.agreement([first, second]), rc.agreement({"a": first, "b": second})):
        assert (result.point("cohen_kappa"), result.n_units) == pytest.approx((KAPPA, 60))


def test_lists_that_hardly_agree_or_have_gaps_are_not_doubted():
    assert rc.agreement([0, 1, 0, 1] * 9, [0, 0, 1, 1] * 9).point("cohen_kappa") == 0
    assert rc.agreement(["a", None, "b", "a"], ["a", "b", np.nan, "b"]).n_units == 2


def test_lists_of_different_lengths_are_refused():
    with pytest.raises(rc.InputError, match="hold 3 and 2 labels"):
        rc.agreement([1, 2, 1], [1, 2])


def test_series_are_matched_by_their_ids_and_a_doubtful_index_is_asked_about():
    by_id = SHEET.set_index("id")
    assert rc.agreement(by_id.ana, by_id.luis[::-1]).point("cohen_kappa") == pytest.approx(KAPPA)
    with pytest.raises(rc.Question) as asked:
        rc.agreement(SHEET.ana, SHEET.luis[::-1])
    kappas = [
        rc.agreement(SHEET.ana, SHEET.luis[::-1], **each.options).point("cohen_kappa") for each in asked.value.choices
    ]
    assert kappas == pytest.approx([cohen_kappa_score(SHEET.ana, SHEET.luis[::-1]), KAPPA])


def test_many_lists_may_be_rows_or_coders():
    rows = SHEET[["ana", "luis"]].to_numpy().tolist()
    with pytest.raises(rc.Question) as asked:
        rc.agreement(rows)
    assert rc.agreement(rows, **asked.value.choices[0].options).point("cohen_kappa") == pytest.approx(KAPPA)


def test_an_only_item_is_never_shown_as_label(write, command):
    path = write("codes.csv", wide(coders=("ana", "luis", "gpt")).to_csv(index=False))
    report = rc.report(path)
    tables = [table.text() for name, table in report.tables.items() if name != "reference"]
    texts = [
        repr(rc.agreement(path)),
        command("agreement", path).out,
        *tables,
        *(c.description for c in report.charts.values()),
    ]
    assert not [text for text in texts if re.search(r"“label”|^label |\(unnamed\)|: label ", text, re.M)]
    assert rc.agreement(path).confusion("ana", "luis", item="label").to_numpy().sum() == 60
    assert list(rc.read_ratings(SHEET.melt("id", var_name="coder", value_name="tone")).items) == ["tone"]


def test_a_choice_keeps_the_codebook():
    sheet = wide(coders=("rater1", "rater2")).assign(Page=wide(seed=5).ana)
    codebook = pd.DataFrame({"label": ["low", "mid", "high"], "level": "ordinal"})
    with pytest.raises(rc.Question) as asked:
        rc.agreement(sheet, codebook=codebook)
    assert rc.agreement(sheet, **asked.value.choices[0].options).ratings.item().scale.level == "ordinal"


def test_every_reading_option_is_a_named_keyword():
    named = set(inspect.signature(rc.read_ratings).parameters) - {"source"}
    assert named == {*FIELDS, "codebook", "reading"} == {*ReadingKeywords.__annotations__, "coders", "items"}


@pytest.mark.parametrize("name", [name for name in rc.__all__ if inspect.isfunction(getattr(rc, name))])
def test_each_function_documents_all_its_parameters(name):
    function = getattr(rc, name)
    documented = re.findall(r"\w+", inspect.getdoc(function).partition("Parameters\n")[2])
    assert set(inspect.signature(function).parameters) <= set(documented)


def test_a_refusal_names_flags_only_in_the_command(command):
    sheet = SAMPLES / "rubric" / "round_2.csv"
    with pytest.raises(rc.InputError) as refused:
        rc.agreement(sheet, level="ordinal")
    assert "--" not in str(refused.value)
    assert "See --labels or --missing." in command("agreement", sheet, "--level", "ordinal").err


def test_the_package_loads_nothing_until_it_is_used():
    code = "import sys, reliability_core; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\n"


def kappa_of(result):
    return result.scores.set_index("metric").estimate["cohen_kappa"]


def test_series_with_different_indexes_cannot_be_matched_to_a_list():
    labels = pd.Series(["a", "b", "a"])
    with pytest.raises(rc.InputError, match="different indexes"):
        rc.agreement(labels, labels[::-1], ["a", "b", "b"])


def test_series_follow_a_saved_reading():
    sheet = wide()
    first = rc.agreement(sheet.ana, sheet.luis)
    again = rc.agreement(sheet.ana, sheet.luis, reading=first.ratings.reading)
    assert again.metrics.equals(first.metrics)


def test_a_reference_without_ids_is_not_matched_to_units_with_ids():
    sheet = wide(coders=("ana", "gpt"))
    with pytest.raises(rc.InputError, match="no ids"):
        rc.validate_sample(sheet, model="gpt", reference=sheet.ana.tolist())


def test_a_mistyped_reference_file_is_named_as_a_file():
    with pytest.raises(rc.InputError, match=r"gold\.csv") as refusal:
        rc.validate_sample(wide(coders=("ana", "gpt")), model="gpt", reference="gold.csv")
    assert "coder" not in str(refusal.value)


def test_a_reference_file_goes_with_chosen_coders_and_with_a_saved_reading(write):
    sheet = wide(coders=("ana", "luis", "gpt", "truth"))
    path = write("study.csv", sheet.drop(columns="truth").to_csv(index=False))
    gold = write("gold.csv", sheet[["id", "truth"]].to_csv(index=False))
    expected = rc.agreement(sheet.gpt, sheet.truth).point("cohen_kappa")
    for options in ({"coders": ["ana", "gpt"]}, {"reading": rc.read_ratings(path).reading}):
        assert kappa_of(rc.validate_sample(path, model="gpt", reference=gold, **options)) == pytest.approx(expected)


def test_a_question_about_a_reference_frame_can_be_answered():
    sheet = wide(coders=("ana", "gpt"))
    gold = pd.concat([sheet[["id", "ana"]], pd.DataFrame({"id": ["u000"], "ana": ["other"]})])
    with pytest.raises(rc.Question) as asked:
        rc.validate_sample(sheet, model="gpt", reference=gold)
    assert kappa_of(rc.validate_sample(sheet, model="gpt", reference=gold, **asked.value.choices[0].options)) > 0


def test_a_report_takes_models_as_a_reading_option():
    assert rc.report(wide(), models=["bea"]).analysis.humans == ("ana", "luis")
