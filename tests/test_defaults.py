"""What is printed when the user chooses nothing."""

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.output.views.headline import verdict
from tests.studies import long, measurements, wide

STARS = ("1", "2", "3", "4", "5")


def headline(source, **options):
    analysis = rc.report(source, **options).analysis
    return " ".join(verdict(analysis.agreement(), analysis.metric))


def test_measurements_are_asked_about_and_then_lead_with_the_icc():
    sizes = measurements()
    with pytest.raises(rc.Question, match="What do they stand for") as asked:
        rc.agreement(sizes)
    assert "That is ICC(2,1)" in headline(sizes, **asked.value.choices[0].options)


def test_a_few_numbers_are_given_both_ways_until_their_level_is_set():
    stars = wide(labels=STARS)
    result = rc.agreement(stars)
    assert result.point("krippendorff_ordinal") == rc.agreement(stars, level="ordinal").point("krippendorff")
    assert result.point("krippendorff") == rc.agreement(stars, level="nominal").point("krippendorff")
    assert "no verdict" in str(result)
    with pytest.raises(rc.Question):
        rc.report(stars)


def test_one_question_settles_every_item_with_numbers():
    sheet = long(["clarity", "depth"], labels=STARS)
    with pytest.raises(rc.Question, match="“clarity” and “depth”") as asked:
        rc.report(sheet)
    assert "(ordinal)" in headline(sheet, **asked.value.choices[0].options)


def test_an_order_makes_an_item_ordinal():
    assert rc.read_ratings(wide(), labels=["low", "mid", "high"]).item().scale.level == "ordinal"


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
@pytest.mark.parametrize("items", [["clarity"], ["clarity", "depth"]])
def test_every_headline_names_its_level(level, items):
    assert level in headline(long(items, labels=STARS), level=level).split(". ")[0]


def test_measurements_with_few_values_get_the_bland_altman_plot():
    charts = rc.report(wide(coders=("ana", "luis"), labels=STARS), level="interval").charts
    assert "confusion-1-bland-altman" in charts


def test_models_and_gold_codings_are_no_coders(command, write):
    sheet = wide(coders=("ana", "luis")).assign(gpt="low", gold=wide(seed=3).ana)
    humans = rc.agreement(sheet[["id", "ana", "luis"]]).point("krippendorff")
    assert rc.agreement(sheet).point("krippendorff") == humans
    rows = command("agreement", write("a.csv", sheet.to_csv(index=False)), "--format", "json").json
    assert [row["estimate"] for row in rows if row["metric"] == "krippendorff"] == [pytest.approx(humans)]


def test_several_items_lead_with_how_many_reach_the_minimum():
    easy, hard = long(["a1", "a2"], kappa=0.98, n=200), long(["b1", "b2", "b3", "b4", "b5"], kappa=0.3, seed=5)
    text = headline(pd.concat([easy, hard]))
    assert text.startswith("2 of 7 items reach the usual minimum")
    assert "almost perfect" not in text


def test_an_item_with_few_units_is_named_beside_the_pooled_figure():
    sheet = pd.concat([long(["tone"], n=1120), long(["frame"], n=2, kappa=0.1, seed=4)])
    assert "1,120" in rc.agreement(sheet).metrics.note.iloc[-1]
    assert "1,120" in rc.report(sheet).paragraph.split("pooled alpha")[-1]


@pytest.mark.parametrize("method", [None, "median", "mean"])
def test_two_measurements_collapse_to_their_midpoint(method):
    sizes = measurements(coders=("ana", "luis"))
    reference = rc.coder_reference(sizes, method, level="interval")
    assert reference.human_label.astype(float).tolist() == pytest.approx(((sizes.ana + sizes.luis) / 2).tolist())


def test_a_soft_reference_is_the_share_who_said_yes():
    sheet = wide(labels=("no", "yes"))
    shares = ((sheet.drop(columns="id") == "yes").sum(axis=1) + 1) / (3 + 2)
    assert rc.coder_reference(sheet, "soft").human_prop.tolist() == pytest.approx(shares.tolist())


@pytest.mark.filterwarnings("ignore::reliability_core.ReferenceWarning")
def test_each_item_is_collapsed_by_a_method_that_suits_it():
    sizes, tones = measurements(), wide()
    sheet = pd.concat([sizes.assign(item="size"), tones.assign(item="tone")])
    reference = rc.coder_reference(sheet.melt(["id", "item"], var_name="coder"), "mean", levels={"size": "interval"})
    labels = reference.set_index("item").human_label
    assert labels["size"].astype(float).tolist() == pytest.approx(sizes.iloc[:, 1:].mean(axis=1).tolist(), abs=1e-3)
    assert labels["tone"].fillna("").tolist() == rc.coder_reference(tones).human_label.fillna("").tolist()


def test_heavy_tails_are_named_and_logarithms_remove_them():
    sizes = measurements(n=100).set_index("id")
    skewed = np.exp((sizes - 50) / 8)
    assert "Compare logarithms" in headline(skewed, level="interval")
    assert "heavy" not in headline(skewed, level="interval", logarithms=True)
    of_logarithms = rc.agreement(skewed, level="interval", logarithms=True).point("icc_2_1")
    assert of_logarithms == pytest.approx(rc.agreement(sizes, level="interval").point("icc_2_1"), abs=1e-6)


def test_ranked_measurements_keep_their_midpoint():
    assert rc.coder_reference(measurements(coders=("ana", "luis")), level="ordinal").human_label.notna().all()


def test_logarithms_hold_for_the_model_too():
    sizes = measurements(coders=("ana", "luis", "gpt")).set_index("id")
    skewed = np.exp(sizes / 8).round(9).astype(str)
    sizes = sizes.astype(str)
    sizes.iloc[0, 2] = skewed.iloc[0, 2] = "I cannot say"
    report = rc.report(skewed, level="interval", logarithms=True)
    expected = rc.validate_sample(sizes, model="gpt", level="interval").gap.gap.item()
    assert report.analysis.validation().gap.gap.item() == pytest.approx(expected, abs=1e-6)
    assert "compared as their logarithms" in report.paragraph
    assert "farthest value" in report.paragraph
    assert report.snippet.count("logarithms=True") > 1


def test_a_gold_coding_among_two_coders_is_named_as_one():
    sheet = wide(coders=("ana", "gold"))
    assert "not agreement among independent coders" in str(rc.agreement(sheet))


def test_a_stray_word_among_numbers_is_named():
    stars = wide(labels=STARS)
    stars.loc[0, "ana"] = "unclear"
    assert "unclear" in str(rc.agreement(stars))
