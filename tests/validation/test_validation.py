import itertools

import krippendorff
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import reliability_core as rc
from tests.studies import wide

HUMANS = ["ana", "luis", "bea"]
pytestmark = pytest.mark.filterwarnings("ignore::reliability_core.ReferenceWarning")


def study(n=300, labels=("no", "yes"), **options):
    return wide(n, (*HUMANS, "gpt"), labels, **{"kappa": 0.7} | options)


def score(result, metric, label="", model=None):
    rows = result.scores.set_index(["model", "metric", "label"]).estimate
    return rows[model or result.models[0], metric, label]


def chances(sheet, seed=0):
    """The probability of yes, on the side of the model's answer."""
    doubt = np.random.default_rng(seed).uniform(0.01, 0.49, len(sheet)).round(2)
    return np.where(sheet.gpt == "yes", 1 - doubt, doubt)


def test_code_agreement_theme_by_theme():
    human = pd.DataFrame({"user_id": range(8), "a": [1, 1, 1, 0, 0, 0, 0, np.nan], "never": 0, "own": 1})
    llm = pd.DataFrame(
        {"user_id": range(9), "a": [True, True, False, True, False, False, False, True, True], "never": False}
    )
    table = rc.code_agreement(llm[::-1], human, "user_id", interval="wald").set_index("theme")
    error = 1.959964 * np.sqrt(5 / 7 * 2 / 7 / (7 * (24 / 49) ** 2))
    expected = [7, 3 / 7, 3 / 7, 5 / 7, 5 / 12, 5 / 12 - error, 1, 2 / 3, 2 / 3, 2 / 3]
    assert table.loc["a"].tolist() == pytest.approx(expected)
    assert (list(table.index), table.n["never"], table.agreement["never"]) == (["a", "never"], 8, 1)
    assert table.loc["never", ["kappa", "precision"]].isna().all()
    with pytest.raises(rc.InputError, match="user_id|id"):
        rc.code_agreement(pd.concat([llm, llm[:1]]), human, "user_id")


def test_scores_match_scikit_learn():
    sheet = study(labels=("1", "2", "3", "4"))
    result = rc.validate_sample(sheet, model="gpt", reference="ana", level="ordinal")
    truth, given = sheet.ana.astype(int), sheet.gpt.astype(int)
    for average in ("macro", "weighted"):
        expected = sk.precision_recall_fscore_support(truth, given, average=average)[:3]
        assert [score(result, rate, f"({average})") for rate in ("precision", "recall", "f1")] == pytest.approx(
            expected
        )
    assert score(result, "weighted_kappa") == pytest.approx(sk.cohen_kappa_score(truth, given, weights="quadratic"))
    assert score(result, "mean_absolute_error") == pytest.approx(sk.mean_absolute_error(truth, given))
    assert (result.confusion().to_numpy() == sk.confusion_matrix(truth, given)).all()
    assert (result.scores.ci_lower < result.scores.ci_upper).all()


@pytest.mark.parametrize("form", ["target", "per label", "chosen", "log"])
def test_brier_and_auc_match_scikit_learn_in_every_form(form):
    sheet = study()
    yes = chances(sheet)
    columns = {
        "target": {"gpt_prob_yes": yes},
        "per label": {"gpt_prob_yes": yes, "gpt_prob_no": 1 - yes},
        "chosen": {"gpt_prob": np.maximum(yes, 1 - yes)},
        "log": {"gpt_logprob": np.log(np.maximum(yes, 1 - yes))},
    }
    result = rc.validate_sample(sheet.assign(**columns[form]), model="gpt", reference="ana")
    assert score(result, "brier") == pytest.approx(2 * sk.brier_score_loss(sheet.ana == "yes", yes))
    assert score(result, "auc", "yes") == pytest.approx(sk.roc_auc_score(sheet.ana == "yes", yes))
    assert result.thresholds().set_index("threshold").recall[0.5] == pytest.approx(score(result, "recall", "yes"))
    assert result.calibration().n_units.sum() == 300


def test_the_ranked_probability_score():
    sheet = pd.DataFrame(
        {
            "id": ["a", "b"],
            "ana": [1, 3],
            "gpt": [2, 3],
            "gpt_p_1": [0.2, 0.1],
            "gpt_p_2": [0.5, 0.2],
            "gpt_p_3": [0.3, 0.7],
        }
    )
    result = rc.validate_sample(sheet, model="gpt", level="ordinal")
    assert score(result, "ranked_probability_score") == pytest.approx((0.8**2 + 0.3**2 + 0.1**2 + 0.3**2) / 4)


@pytest.mark.parametrize("target", ["yes", "no"])
def test_a_soft_reference_gives_brier_alone(target):
    sheet = study()
    sheet["gpt_prob"] = yes = chances(sheet)
    expected = np.mean(2 * (yes - ((sheet[HUMANS] == "yes").sum(axis=1) + 1) / 5) ** 2)
    for reference in ({"method": "soft", "target": target}, {"reference": rc.coder_reference(sheet, "soft", target)}):
        scores = rc.validate_sample(sheet, model="gpt", **reference).scores
        assert (scores.metric.tolist(), scores.estimate.tolist()) == (["brier"], pytest.approx([expected]))


def test_the_gap_sets_each_pair_against_the_model_on_its_own_units():
    sheet = study(missing=0.2).assign(gpt=study().gpt)
    gaps, weights = [], []
    for pair in itertools.combinations(HUMANS, 2):
        codes = (sheet[[*pair, "gpt"]].dropna() == "yes").to_numpy(float).T
        humans, one, other = (krippendorff.alpha(codes[list(two)]) for two in itertools.combinations(range(3), 2))
        gaps.append((one + other) / 2 - humans)
        weights.append(codes.shape[1])
    assert rc.validate_sample(sheet, model="gpt").gap.gap[0] == pytest.approx(np.average(gaps, weights=weights))


@pytest.mark.parametrize(
    ("n", "is_guessing", "verdict"),
    [(1500, False, "matches the humans"), (200, True, "falls short"), (35, False, "too little data to tell")],
)
def test_verdicts(n, is_guessing, verdict):
    sheet = study(n)
    sheet["gpt"] = study(n, seed=9).gpt if is_guessing else sheet.gpt
    assert rc.validate_sample(sheet, model="gpt").verdicts.verdict[0] == verdict


def test_a_model_does_not_look_better_for_skipping_or_refusing_the_hard_units():
    sheet = study(1500, kappa=0.6)
    is_wrong = sheet.gpt != rc.coder_reference(sheet).human_label
    honest = rc.validate_sample(sheet, model="gpt")
    skipping = rc.validate_sample(sheet.assign(gpt=sheet.gpt.mask(is_wrong)), model="gpt")
    refusing = rc.validate_sample(sheet.assign(gpt=sheet.gpt.mask(is_wrong, "Sorry, I cannot help")), model="gpt")
    assert (skipping.failures.blank[0], refusing.failures.refused[0]) == (is_wrong.sum(),) * 2
    assert [skipping.verdicts.gap[0], refusing.verdicts.gap[0]] == pytest.approx([honest.verdicts.gap[0]] * 2)
    assert score(refusing, "percent_agreement") == score(honest, "percent_agreement")
    assert f"no answer for {is_wrong.sum()}" in " ".join(skipping.notes)


def test_a_voter_is_not_scored_against_their_own_vote():
    sheet = study()
    with pytest.raises(rc.InputError, match="flatters"):
        rc.validate_sample(sheet, model="ana", humans=HUMANS)
    assert rc.validate_sample(sheet, model="ana").humans == ["luis", "bea"]
    assert "helped to form" in rc.validate_sample(sheet, model="ana", reference=rc.coder_reference(sheet)).notes[0]


def test_models_are_ranked_on_the_units_that_all_answered():
    sheet = study().rename(columns={"gpt": "gpt_run1"})
    sheet["gpt_run2"] = sheet.gpt_run1.where(sheet.index % 3 > 0, study(seed=5).gpt).mask(sheet.index < 50)
    result = rc.validate_sample(sheet, model=["gpt_run2", "gpt_run1"], reference="ana")
    assert (result.ranking.model.tolist(), set(result.ranking.n_units)) == (["gpt_run1", "gpt_run2"], {250})
    assert result.differences.ci_lower[0] > 0
    assert result.runs.estimate[0] == pytest.approx(rc.agreement(sheet[["gpt_run1", "gpt_run2"]]).point("krippendorff"))


def corpus():
    number = np.arange(1000)
    truth = number % 7 < 2
    model = np.where(number % 11 == 0, ~truth, truth)
    return pd.DataFrame({"id": number, "ana": np.where(number < 120, truth, np.nan), "gpt": model * 1})


def test_corrected_prevalence_matches_ppi_python():
    result = rc.validate_sample(corpus(), model="gpt", interval="analytic")
    row = result.prevalence(random_sample=True).set_index("share").loc["corrected"]
    # From ppi-python 0.2.3: ppi_mean_pointestimate and ppi_mean_ci(alpha=0.05)
    assert [row.estimate, row.ci_lower, row.ci_upper] == pytest.approx([0.2979651, 0.242876738, 0.353053461], abs=1e-7)
    with pytest.raises(rc.InputError, match="at random"):
        result.prevalence(random_sample=False)


def test_the_annotator_test_says_when_it_cannot_be_run():
    assert "Too few units" in str(rc.alt_test(study(20), model="gpt"))
    assert "two or more humans" in str(rc.alt_test(study()[["ana", "gpt"]], model="gpt"))
    assert rc.alt_test(study(), model="gpt").passed


def test_the_units_in_a_confusion_cell():
    sheet = study()
    units = rc.validate_sample(sheet, model="gpt", reference="ana").units_in_cell("no", "yes")
    assert units.tolist() == sheet.index[(sheet.ana == "no") & (sheet.gpt == "yes")].tolist()


def test_refusing_scores_no_better_than_answering_wrongly():
    sheet = study(100)
    is_hard, wrong = sheet.index < 25, sheet.ana.map({"yes": "no", "no": "yes"})
    sheet = sheet.assign(llm=sheet.gpt.mask(is_hard, wrong), gpt=sheet.gpt.mask(is_hard, "I cannot say"))
    result = rc.validate_sample(sheet, model=["gpt", "llm"], reference="ana")
    assert score(result, "cohen_kappa", model="gpt") == pytest.approx(sk.cohen_kappa_score(sheet.ana, sheet.llm))
    assert result.differences.estimate[0] == pytest.approx(0)


def test_a_refusal_on_an_ordered_scale_is_wrong_even_where_the_reference_stands_alone():
    sheet = pd.DataFrame({"ana": [5, 1, 3, 5], "luis": [5, 1, 3, 5], "gold": [5, 1, 3, 1], "gpt": [5, 1, 3, "Sorry"]})
    result = rc.validate_sample(sheet, model="gpt", reference="gold", level="ordinal", columns=list(sheet))
    assert score(result, "percent_agreement") == 0.75


def test_a_label_that_only_the_model_uses_is_no_refusal():
    sheet = study(labels=("growth", "stable")).assign(gpt=lambda frame: frame.gpt.mask(frame.index < 9, "decline"))
    assert rc.validate_sample(sheet, model="gpt").failures.refused[0] == 0


def test_failures_do_not_count_as_no_in_the_prevalence():
    sheet = corpus()
    refusing = sheet.assign(gpt=sheet.gpt.astype(str).mask(sheet.index >= 600, "I cannot say"))
    found, expected = (
        rc.validate_sample(each, model="gpt").prevalence(random_sample=True) for each in (refusing, sheet[:600])
    )
    assert (found.estimate.tolist(), found.n_failed[0]) == (pytest.approx(expected.estimate.tolist()), 400)


def test_a_label_that_nobody_chose_keeps_its_place_in_the_ranked_probability_score():
    stated = {f"gpt_p_{label}": [chance] * 2 for label, chance in zip("123", (0.2, 0.5, 0.3), strict=True)}
    result = rc.validate_sample(
        pd.DataFrame({"id": ["a", "b"], "ana": [1, 3], "gpt": [1, 3], **stated}), model="gpt", level="ordinal"
    )
    assert score(result, "ranked_probability_score") == pytest.approx((0.8**2 + 0.3**2 + 0.2**2 + 0.7**2) / 4)


def test_code_agreement_neither_mixes_nor_drops_themes():
    human = pd.DataFrame({"id": range(9), "a": [1, 0, 1] * 3, "b": [0, 0, 1] * 3})
    with pytest.raises(rc.InputError, match="share no yes/no column"):
        rc.code_agreement(human[["id", "a"]], human[["id", "b"]])
    with pytest.raises(rc.InputError, match="“a” holds"):
        rc.code_agreement(human.assign(a=["error", *human.a[1:]]), human)


def test_merged_labels_reach_a_reference_sheet():
    sheet = study(labels=("low", "mid", "high"))
    merged = {"model": "gpt", "merge": {"mid": "low"}, "reference": sheet[["id", "ana"]]}
    expected = sk.cohen_kappa_score(sheet.ana == "high", sheet.gpt == "high")
    assert score(rc.validate_sample(sheet, **merged), "cohen_kappa") == pytest.approx(expected)
