from fractions import Fraction
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from tests.studies import estimate


def distance(first, second, metric):
    if first == second:
        return 0
    jaccard = Fraction(len(first & second), len(first | second))
    monotonicity = Fraction(2, 3) if first <= second or second <= first else Fraction(1, 3)
    return 1 - jaccard * (monotonicity if metric == "alpha_masi" else 1)


def literal_alpha(units, metric):
    units = [sets for sets in units if len(sets) > 1]
    given = [each for sets in units for each in sets]
    observed = sum(
        distance(*pair, metric) / Fraction(len(sets) - 1) for sets in units for pair in permutations(sets, 2)
    )
    return float(1 - observed * (len(given) - 1) / sum(distance(*pair, metric) for pair in permutations(given, 2)))


@pytest.mark.parametrize("seed", range(8))
def test_set_alpha_matches_the_formula_whatever_the_order_in_a_cell(seed):
    rng = np.random.default_rng(seed)
    codes, usual = np.array(["cost", "time", "safety", "comfort"]), rng.random((20, 1, 4)) < 0.4
    units = [[set(codes[given]) for given in own] for own in usual ^ (rng.random((20, 3, 4)) < 0.15)]
    cells = [["; ".join(rng.permutation(sorted(each))) for each in sets] for sets in units]
    for unit in range(0, 20, 3):
        cells[unit][2] = "NA"
        units[unit].pop()
    sheet = pd.DataFrame(cells, columns=["ana", "luis", "bea"]).rename_axis("id").reset_index()
    result = rc.agreement(rc.SourceFile("codes.csv", sheet.to_csv(index=False).encode()), split=";")
    for metric in ("alpha_masi", "alpha_jaccard"):
        assert estimate(result, metric, "(overall)") == pytest.approx(literal_alpha(units, metric), abs=1e-10)


def test_a_column_for_each_theme_is_a_set_on_request():
    sheet = pd.DataFrame(
        {"ana_cost": [1, 1, 0, 0], "luis_cost": [1, 0, 0, 0], "ana_time": [1, 1, 1, 0], "luis_time": [1, 1, 0, 0]}
    )
    assert "alpha_masi" not in set(rc.agreement(sheet).metrics.metric)
    units = [[{1, 2}, {1, 2}], [{1, 2}, {2}], [{2}, set()], [set(), set()]]
    assert rc.agreement(sheet, metrics="alpha_masi").metrics.estimate.item() == pytest.approx(
        literal_alpha(units, "alpha_masi")
    )
    with pytest.raises(rc.InputError, match="needs sets of codes"):
        rc.agreement(list("abc"), list("abb"), metrics="alpha_masi")


ANA = ["cost > fares; time", "cost > fuel", "cost > fares", "time", "cost", "time"] * 5
LUIS = ["time; cost > fuel", "cost > fares", "cost > fares", "time", "cost > fuel", "time"] * 5


@pytest.mark.parametrize("by_codebook", [False, True])
def test_a_parent_is_present_wherever_a_child_is(by_codebook):
    sheet, options = pd.DataFrame({"ana": ANA, "luis": LUIS}), {"split": ";"}
    if by_codebook:
        sheet = sheet.replace("cost > ", "", regex=True)
        options["codebook"] = pd.DataFrame({"code": ["cost", "fares", "fuel"], "parent": ["", "cost", "cost"]})
    result = rc.agreement(sheet, **options)
    cost = rc.code_tree(result).iloc[0]
    assert (cost.code, cost.estimate, cost.n_split, cost.n_split_below) == ("cost", 1, 0, 15)
    assert estimate(result, "krippendorff", "cost") == 1
    assert "agreed on “cost” (1.000), and differed only below it" in rc.report(sheet, **options).paragraph


def test_a_parent_that_nobody_gives_has_a_row_and_is_not_pooled():
    sheet = pd.DataFrame({"ana": ANA, "luis": LUIS}).query("ana != 'cost'")
    result, flat = (rc.agreement(each, split=";") for each in (sheet, sheet.replace(" > ", " ", regex=True)))
    assert estimate(result, "cohen_kappa", "cost") == 1
    assert result.point("cohen_kappa") == flat.point("cohen_kappa")


def test_a_comparison_is_no_tree_and_a_circle_is_refused():
    assert not rc.agreement(["age > 65", "age > 18", "child"], ["age > 65", "age > 65", "child"]).trees
    circle = pd.DataFrame({"code": ["a", "b"], "parent": ["b", "a"]})
    with pytest.raises(rc.InputError, match="stands under itself"):
        rc.agreement({"ana": list("abab"), "luis": list("abba")}, codebook=circle)


def test_codes_on_lines_of_their_own_are_asked_about():
    sheet = pd.DataFrame({"ana": ["cost\ntime", "time", "cost"], "luis": ["time\ncost", "time", "time"]})
    with pytest.raises(rc.Question, match="several labels") as asked:
        rc.agreement(pd.concat([sheet] * 5, ignore_index=True))
    assert ["\n"] in [choice.options["split"] for choice in asked.value.choices]
