import io
import zipfile

import numpy as np
import pandas as pd

import reliability_core as rc
from reliability_core.output.views.headline import figure
from tests.raters.essays import calibration


def reader_study():
    """Simulated: two of four readers measure each case, twice."""
    rng = np.random.default_rng(0)
    sizes, is_given = rng.normal(30, 8, 60), rng.random((60, 4)).argsort(1) < 2
    columns = {
        f"R{reader + 1}_read{read}": np.where(is_given[:, reader], rng.normal(sizes + reader / 2, 2).round(1), np.nan)
        for reader in range(4)
        for read in (1, 2)
    }
    return pd.DataFrame({"case": [f"C{n:02}" for n in range(60)], **columns})


def test_a_reader_study_goes_from_upload_to_a_paragraph(visitor, write):
    sheet = reader_study()
    visitor.upload(write("reads.csv", sheet.to_csv(index=False)))
    visitor.click("on the occasions")
    visitor.click("Measurements")
    visitor.click("See the agreement")
    rows = sheet.melt("case", value_name="label").dropna()
    rows[["rater", "session"]] = rows.pop("variable").str.split("_", expand=True)
    result = rc.agreement(rows, occasion_col="session", level="interval")
    assert visitor.answer.startswith(f"The reliability of one coder's score is {figure(result, result.row('icc_2_1'))}")
    assert "standard error of measurement" in visitor.text
    visitor.flip("The mean of the coders")
    assert f"mean score is {figure(result, result.row('icc_2_k'))}" in visitor.answer
    visitor.tab("Occasions")
    assert "Each coder against themselves" in visitor.text
    visitor.go("Meeting")
    visitor.tab("Rounds")
    assert "From “read1” to “read2”" in visitor.text
    visitor.go("Report")
    for part in ("Four coders coded 60 units, each on two occasions", "ICC(2,k)", "Within coders", "detectable change"):
        assert part in visitor.text


def test_an_essay_calibration_goes_from_upload_to_a_paragraph(visitor, write):
    visitor.upload(write("essays.csv", calibration().to_csv(index=False)))
    visitor.click("Not a rating")
    visitor.click("An ordered scale")
    visitor.go("Meeting")
    visitor.tab("Scorecard")
    visitor.click("Follow the coders over")
    visitor.fill("Pass mark, from 0 to 1", "0.7")
    assert visitor.answer == "2 of 4 coders reach the pass mark, exact agreement of 70%."
    assert "“Omar” drifts higher" in visitor.text
    assert len(zipfile.ZipFile(io.BytesIO(visitor.download("All pages"))).namelist()) == 4
    visitor.go("Report")
    for part in ("120 units, over six occasions", "agreement within 1", "Omar (drifts higher)", "reached by 2 of 4"):
        assert part in visitor.text
