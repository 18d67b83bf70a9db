"""Studies in their authors' own layouts, read with no corrections."""

import pytest

import reliability_core as rc


@pytest.mark.parametrize(
    ("file", "item", "alpha"),
    [
        ("stance_gpt/coded_units_gpt_nshot.csv", None, 0.711),
        ("ecosent/icr_data.csv", "Economisch", 0.642),
        ("brighter_afrikaans/afr_individuals.csv", "anger", 0.470),
    ],
)
def test_known_alpha(study_data, file, item, alpha):
    project = rc.Project(rc.Study(study_data / "real" / file)).with_options(level="nominal")
    assert round(project.agreement().point("krippendorff", item), 3) == alpha


def test_a_workbook_per_coder_with_a_worksheet_per_item(study_data):
    result = rc.agreement(sorted((study_data / "real" / "fose_survey").glob("*.xlsx")))
    assert result.rows("cohen_kappa").estimate[:3].round(3).tolist() == [0.935, 0.913, 0.975]
