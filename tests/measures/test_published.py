"""Against published figures, and against other libraries on random data."""

import krippendorff
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import reliability_core as rc
from reliability_core.measures.coefficients.bands import KRIPPENDORFF, LANDIS_KOCH, NEUENDORF
from tests.studies import SAMPLES, estimate, long, wide


def crosstab(*counts):
    return pd.DataFrame(np.repeat([["y", "y"], ["y", "n"], ["n", "y"], ["n", "n"]], counts, 0), columns=["ana", "luis"])


def test_five_speeches():
    ids = {"id_discurso": ["d1", "d2", "d3", "d4", "d5"]}
    human = pd.DataFrame(ids | {"categoria": ["prog", "cons", "tecno", "prog", "cons"]})
    model = pd.DataFrame(ids | {"categoria": ["prog", "cons", "prog", "prog", "cons"]})
    result = rc.agreement({"gold": human, "predicted": model[::-1]})
    assert result.metrics.estimate.round(3).tolist() == [0.8, 0.667, 0.655, 0.69]
    assert result.confusion("gold", "predicted").to_numpy().tolist() == [[2, 0, 0], [0, 2, 0], [0, 1, 0]]
    assert [text.split()[0] for text in result.metrics.interpretation] == [
        "acceptable",
        "substantial",
        "substantial",
        "tentative",
    ]


def test_fleiss_1971():
    result = rc.agreement(SAMPLES / "fleiss1971" / "diagnoses.csv", layout="counts")
    assert (round(estimate(result, "fleiss_kappa"), 3), round(estimate(result, "krippendorff"), 4)) == (0.43, 0.4334)


@pytest.mark.parametrize(
    ("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), ("ratio", 0.797)]
)
def test_krippendorff_2011(level, alpha):
    assert (
        round(estimate(rc.agreement(SAMPLES / "krippendorff2011" / "observers.csv", level=level), "krippendorff"), 3)
        == alpha
    )


def test_shrout_and_fleiss_1979():
    scores = np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]])
    result = rc.agreement(scores, level="interval")
    found = [estimate(result, f"icc_{model}_{size}") for size in "1k" for model in "123"]
    assert np.round(found, 2).tolist() == [0.17, 0.29, 0.71, 0.44, 0.62, 0.91]


@pytest.mark.parametrize(
    ("counts", "kappa"),
    [((40, 9, 6, 45), 0.7), ((80, 10, 5, 5), 0.32), ((45, 15, 25, 15), 0.13), ((25, 35, 5, 35), 0.26)],
)
def test_feinstein_and_cicchetti_1990(counts, kappa):
    assert round(estimate(rc.agreement(crosstab(*counts)), "cohen_kappa"), 2) == kappa


def test_the_paradox_is_explained_with_its_indices():
    result = rc.agreement(crosstab(80, 10, 5, 5), metrics="cohen_kappa")
    assert "prevalence of 87.5%" in result.metrics.note[0]
    assert "AC1" in result.metrics.note[0]
    indices = result.indices.iloc[0]
    assert (indices.prevalence_index, indices.bias_index, indices.max_kappa) == pytest.approx((0.75, 0.05, 0.17 / 0.22))
    assert result.categories.set_index("label").agreement.to_dict() == pytest.approx({"y": 160 / 175, "n": 10 / 25})


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_alpha_matches_the_krippendorff_library(level, seed):
    sheet = wide(labels=("1", "2", "5", "12"), missing=0.3, seed=seed)
    expected = krippendorff.alpha(sheet.drop(columns="id").astype(float).to_numpy().T, level_of_measurement=level)
    assert estimate(rc.agreement(sheet, level=level), "krippendorff") == pytest.approx(expected)


def test_continuous_scores_match_the_krippendorff_library():
    scores = (np.random.default_rng(0).normal(size=(50, 3)) + np.arange(50)[:, None] / 20 + 5).round(4)
    for level in ("ordinal", "interval", "ratio"):
        expected = krippendorff.alpha(scores.T, level_of_measurement=level)
        assert estimate(rc.agreement(scores, level=level), "krippendorff") == pytest.approx(expected)


@pytest.mark.parametrize("weight", ["unweighted", "linear", "quadratic"])
def test_every_pairs_kappa_matches_scikit_learn(weight):
    sheet = wide(labels=("1", "2", "5", "12"), missing=0.2)
    for row in rc.agreement(sheet, weight=weight).pairs.itertuples():
        both = sheet[[row.coder_a, row.coder_b]].dropna().astype(int).to_numpy().T
        expected = cohen_kappa_score(*both, labels=range(1, 13), weights=None if weight == "unweighted" else weight)
        assert (row.estimate, row.n_units) == pytest.approx((expected, both.shape[1]))
        assert row.ci_lower < row.estimate < row.ci_upper


def test_custom_weights_that_are_linear_give_linear_kappa():
    sheet, order = wide(coders=("ana", "luis")), ["low", "mid", "high"]
    weights = pd.DataFrame([[1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1]], order, order)
    linear = rc.agreement(sheet, weight="linear", labels=order)
    assert estimate(rc.agreement(sheet, weight=weights), "cohen_kappa") == pytest.approx(
        estimate(linear, "cohen_kappa")
    )


def test_the_overall_figure_pools_disagreement_within_items():
    result = rc.agreement(long(coders=("ana", "luis")))
    observed = np.array([1 - estimate(result, "percent_agreement", item) for item in ("tone", "frame")])
    expected = observed / [1 - estimate(result, "cohen_kappa", item) for item in ("tone", "frame")]
    assert estimate(result, "cohen_kappa", "(overall)") == pytest.approx(1 - observed.sum() / expected.sum())


def test_items_on_different_levels_are_not_pooled():
    result = rc.agreement(long(labels=("1", "2", "3")), levels={"tone": "ordinal"})
    assert set(result.metrics["item"]) == {"tone", "frame"}


def test_a_breakdown_is_each_groups_own_figure():
    sheet = wide().assign(site=["north", "south"] * 30)
    rows = rc.agreement(sheet).breakdown("site", "krippendorff").set_index("group")
    assert rows.estimate["south"] == pytest.approx(estimate(rc.agreement(sheet[1::2]), "krippendorff"))


def test_bands_at_their_edges():
    assert [LANDIS_KOCH.name_of(value) for value in (0.2, 0.1 * 6, 0.601)] == ["slight", "moderate", "substantial"]
    assert [KRIPPENDORFF.name_of(value) for value in (0.666, 0.667, 0.7 + 0.1)] == [
        "insufficient",
        "tentative",
        "reliable",
    ]
    assert NEUENDORF.name_of(0.9) == "high"


def test_an_icc_with_a_negative_denominator_is_undefined():
    scores = pd.DataFrame({"ana": [1, 5, 2, 4, 3], "luis": [5, 1, 4, 3, 3]})
    assert np.isnan(estimate(rc.agreement(scores, level="interval"), "icc_2_k"))
