"""The methods paragraph says what was done, and nothing else."""

import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.data.wording import decimal
from tests.studies import long, wide


def test_it_owns_the_interval_and_gives_the_software_and_the_seed():
    report = rc.report(wide(), seed=41)
    assert "Intercoder's own method (1,000 draws, seed 41)" in report.paragraph
    assert f"Intercoder {rc.__version__}" in report.paragraph
    assert "@software" in report.bibtex or "@misc" in report.bibtex


def test_the_table_has_a_published_interval_beside_ours():
    published = rc.agreement(wide(), metrics="krippendorff", interval="analytic").metrics.iloc[0]
    table = rc.report(wide()).to_bytes("md", "results").decode()
    assert f"{decimal(published.ci_lower)}, {decimal(published.ci_upper)}" in table


def test_a_reference_is_described_only_if_one_was_used():
    assert "reference" not in rc.report(wide()).paragraph
    assert "reference coding" in rc.report(wide(), method="unanimous").paragraph


def test_mixed_levels_get_an_interval_for_each_item():
    sheet = pd.concat([long(["tone"], kappa=0.9), long(["stars"], labels=("1", "2", "3"), seed=4)])
    assert rc.report(sheet, levels={"stars": "ordinal"}).paragraph.count("(95% CI 0.") == 2


def test_nested_units_are_mentioned():
    sheet = wide().assign(interview=[f"talk {number // 6}" for number in range(60)])
    assert "nested in" in rc.report(sheet, roles={"interview": "context"}, group="interview").paragraph


def test_several_codes_in_a_cell_are_mentioned():
    sheet = wide(labels=("cost; time", "cost", "time; safety"))
    assert "several codes" in rc.report(sheet, split=";").paragraph


def test_one_human_and_two_prompts_are_no_team():
    sheet = wide(100, ("ana", "prompt_a", "prompt_b"))
    report = rc.report(sheet)
    assert "agreement among humans was not assessed" in report.paragraph
    assert report.tables["reference"].frame.human_label.tolist() == sheet.ana.tolist()
    assert rc.report(sheet, coders=["ana"]).paragraph == report.paragraph


def test_the_pairs_figure_covers_every_item_and_says_so():
    assert "all items" in rc.report(long()).charts["pairs"].title


@pytest.mark.parametrize("wanted", ["ranking", "prevalence"])
def test_the_script_gives_all_that_the_report_does(wanted):
    assert wanted in rc.report(rc.load_sample("themes")).snippet


def test_a_mean_f1_over_unlike_items_says_what_it_averages():
    team = {"coders": ("ana", "gpt")}
    sheet = pd.concat([long(["tone"], **team), long(["urgent"], labels=("no", "yes"), **team)])
    assert "macro on the others" in rc.report(sheet).paragraph
