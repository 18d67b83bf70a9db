"""Ways in which a model could look better or worse than it is."""

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.output.views.model import model_verdict
from tests.studies import long, wide

TEAM = ("ana", "luis", "bea", "gpt")


def score(result, metric, label="", item=None):
    rows = result.scores[(result.scores.metric == metric) & (result.scores.label == label)]
    return (rows if item is None else rows[rows["item"] == item]).estimate.item()


def f1(truth, given, label):
    return 2 * ((truth == label) & (given == label)).sum() / ((truth == label).sum() + (given == label).sum())


def test_stray_labels_are_wrong_answers_and_no_categories():
    sheet = wide(120, ("ana", "gpt"), kappa=0.8)
    sheet.loc[:8, "gpt"] = ["medium", "lowish", "very high"] * 3
    result = rc.validate_sample(sheet, model="gpt")
    expected = np.mean([f1(sheet.ana, sheet.gpt, label) for label in ("low", "mid", "high")])
    assert score(result, "f1", "(macro)") == pytest.approx(expected)
    assert "gave 9 " in rc.report(sheet).paragraph


def test_refusals_on_a_scale_are_shown_as_unusable_and_cost_no_precision():
    sheet = wide(120, ("ana", "gpt"), labels=("1", "2", "3", "4", "5"))
    sheet.loc[:9, "gpt"] = "I cannot rate this"
    result = rc.validate_sample(sheet, model="gpt", level="ordinal")
    assert result.confusion().iloc[:, -1].sum() == 10
    for label in "15":
        assert result.confusion()[label].sum() == (sheet.gpt == label).sum()
        assert score(result, "precision", label) == pytest.approx((sheet.ana[sheet.gpt == label] == label).mean())


def test_other_prompts_are_no_humans():
    sheet = wide(100, ("ana", "prompt_a", "prompt_b", "prompt_c"))
    assert rc.validate_sample(sheet, model="prompt_a").humans == ["ana"]


def test_coders_named_like_the_model_are_asked_about():
    sheet = wide(100, ("ana", "luis", "setup_x", "setup_y"))
    with pytest.raises(rc.Question, match="Who are the humans") as asked:
        rc.validate_sample(sheet, model="setup_x")
    assert rc.validate_sample(sheet, model="setup_x", **asked.value.choices[0].options).humans == ["ana", "luis"]


def with_noise(labels, share, seed):
    rng = np.random.default_rng(seed)
    return labels.mask(rng.random(len(labels)) < share, rng.choice(labels.unique(), len(labels)))


def test_a_sloppy_human_does_not_make_a_poor_model_match():
    sheet = wide(600, TEAM, kappa=0.9)
    sheet["gpt"] = with_noise(sheet.gpt, 0.25, 1)
    assert rc.validate_sample(sheet, model="gpt").verdicts.verdict.item() == "falls short"
    verdict = rc.validate_sample(sheet.assign(tom=with_noise(sheet.ana, 0.8, 2)), model="gpt").verdicts.iloc[0]
    assert verdict.verdict != "matches the humans"
    assert "“tom”" in verdict.reason


def test_a_pass_by_a_model_that_always_says_no_is_said_to_show_nothing():
    ratings = rc.load_sample("themes").study.ratings
    sheet = ratings.to_frame().query("coder != 'model_small'")
    sheet = sheet.assign(label=sheet.label.mask(sheet.coder == "model_large", ratings.item("cost").scale.labels[0]))
    result = rc.validate_sample(sheet[["id", "item", "coder", "label"]], model="model_large")
    passes = [test for item in result.items if (test := result.alt_test(item=item)).passed]
    assert ["the test shows nothing here" in str(test) for test in passes] == [True, True]


def test_the_paragraph_says_why_a_model_can_fall_short_and_pass():
    assert "That test asks less than the gap" in rc.report(rc.load_sample("themes")).paragraph


def test_the_headline_names_an_ordinal_item_that_fails():
    stars = wide(300, TEAM, labels=("1", "2", "3", "4"), kappa=0.9, seed=7)
    stars["gpt"] = with_noise(stars.gpt, 0.7, 1)
    stars = stars.assign(item="stars").melt(["id", "item"], var_name="coder", value_name="label")
    sheet = pd.concat([long(coders=TEAM, n=300, kappa=0.9), stars])
    result = rc.validate_sample(sheet, model="gpt", levels={"stars": "ordinal"})
    assert "falls short on “stars”" in model_verdict(result, "gpt")[0]


def test_the_overall_f1_of_themes_is_that_of_yes():
    result = rc.validate_sample(long(coders=("ana", "gpt"), labels=("no", "yes")), model="gpt")
    of_items = [score(result, "f1", "yes", item) for item in result.items]
    assert score(result, "f1", "(yes)") == pytest.approx(np.mean(of_items))
