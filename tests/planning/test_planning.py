import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.planning.simulate import nominal_table
from tests.studies import SAMPLES, wide

CORPUS, CODEBOOK = SAMPLES / "themes" / "model_large.csv", SAMPLES / "themes" / "codebook.csv"


def fill_in(content, label_for):
    """A coding workbook with every drop-down answered."""
    book, filled = openpyxl.load_workbook(io.BytesIO(content)), io.BytesIO()
    header = [cell.value for cell in book["Coding"][1]]
    for row in book["Coding"].iter_rows(min_row=2):
        for column in range(2, header.index("notes")):
            row[column].value = label_for(row[0].value, header[column])
    book.save(filled)
    return filled.getvalue()


@pytest.mark.parametrize(("shares", "n_coders"), [((70, 30), 2), ((90, 10), 2), ((5, 3, 2), 4)])
def test_the_plan_and_the_later_analysis_agree(shares, n_coders):
    plan, rng = rc.plan_study(0.75, shares, n_coders), np.random.default_rng(1)

    def intervals(n_units):
        studies = (nominal_table(n_units, n_coders, shares, 0.75, rng) for _ in range(120))
        return np.array([rc.agreement(each, metrics=plan.metric).inference(plan.metric)[0][1:] for each in studies])

    assert np.diff(intervals(plan.n_for_width(0.2))).mean() == pytest.approx(0.2, rel=0.06)
    assert (intervals(plan.n_for_threshold(0.6, 0.8))[:, 0] >= 0.6).mean() == pytest.approx(0.8, abs=0.11)


def test_a_pilot_and_a_rare_theme():
    pilot = rc.agreement(wide(100, ("ana", "luis")))
    plan, row = rc.plan_study(pilot=pilot), pilot.row("cohen_kappa")
    assert plan.n_for_width(row.ci_upper - row.ci_lower) == pytest.approx(100, rel=0.15)
    assert plan.n_for_threshold(0.99) is None
    assert "only about 2 of 100" in rc.plan_study(0.7, "98, 2").warning(100)


def test_a_draw_is_seeded_proportional_and_dealt_with_the_chosen_overlap():
    draw = rc.draw_sample(CORPUS, 100, ["a", "b", "c"], by="site", overlap=0.4, seed=3)
    corpus = pd.read_csv(CORPUS).set_index("id")
    assert (corpus.site[draw.units["id"]].value_counts() - corpus.site.value_counts() / 6).abs().max() < 1
    assert sorted(np.bincount(np.concatenate(list(draw.assigned.values())))) == [1] * 60 + [3] * 40
    assert draw.units.equals(rc.draw_sample(CORPUS, 100, ["a", "b", "c"], by="site", overlap=0.4, seed=3).units)
    assert not draw.units.equals(rc.draw_sample(CORPUS, 100, ["a", "b", "c"], by="site", overlap=0.4).units)


def test_workbooks_are_blind_and_read_back_with_no_corrections(command, tmp_path):
    assert (
        command("sample", CORPUS, "-n", 40, "--coders", "ana,luis", "--codebook", CODEBOOK, "-o", tmp_path).status == 0
    )
    paths = [tmp_path / "ana.xlsx", tmp_path / "luis.xlsx"]
    sheets = [pd.read_excel(path, engine="openpyxl") for path in paths]
    assert list(sheets[0]) == ["id", "text", "cost", "time", "safety", "comfort", "access", "notes"]
    assert sheets[0].iloc[:, 2:].isna().all(axis=None)
    assert set(sheets[0]["id"]) == set(sheets[1]["id"])
    assert sheets[0]["id"].tolist() != sheets[1]["id"].tolist()
    assert len(openpyxl.load_workbook(paths[0])["Coding"].data_validations.dataValidation) == 5
    answers = pd.read_csv(CORPUS).set_index("id")
    for path in paths:
        path.write_bytes(fill_in(path.read_bytes(), lambda id, item: answers[item][id]))
    result = rc.agreement(paths)
    assert (result.ratings.coders, result.n_units, result.point("cohen_kappa")) == (("ana", "luis"), 40, 1)
    assert "exists" in command("sample", CORPUS, "-n", 40, "--coders", "ana,luis", "-o", tmp_path).err


def test_a_draw_of_the_least_certain_is_never_reported_as_the_corpus():
    draw = rc.draw_sample(CORPUS, 20, ["ana", "luis"], least_certain="comfort_prob")
    doubt = (pd.read_csv(CORPUS).set_index("id").comfort_prob - 0.5).abs()
    assert doubt[draw.units["id"]].max() <= doubt.drop(draw.units["id"]).min() + 1e-9
    books = rc.coding_workbooks(draw, {"comfort": ["no", "yes"]})
    files = [
        rc.SourceFile(name, fill_in(book, lambda id, _: ("no", "yes")[int(id[1:]) % 2])) for name, book in books.items()
    ]
    assert "not the agreement in the corpus" in rc.agreement(files).metrics.note[0]
    assert "do not estimate agreement in the corpus" in rc.report(files).paragraph
