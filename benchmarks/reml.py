"""Variances of an incomplete design, against lme4. Run: python -m benchmarks.reml

It needs Rscript with lme4 on the path. statsmodels takes minutes on the full size, so it gets a tenth.
"""

import shutil
import subprocess
import tempfile

import numpy as np
import pandas as pd
from statsmodels.formula.api import mixedlm

import reliability_core as rc
from benchmarks.timing import duration, header, row, seconds

N_RATERS, PER_SUBJECT = 50, 3
LME4 = """library(lme4); data <- read.csv(commandArgs(TRUE)[1])
cat(min(replicate(3, system.time(lmer(score ~ 1 + (1 | id) + (1 | rater), data))[["elapsed"]])))"""


def study(n_subjects: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(n_subjects), PER_SUBJECT)
    rater = rng.random((n_subjects, N_RATERS)).argsort(1)[:, :PER_SUBJECT].ravel()
    score = rng.normal(50, 10, n_subjects)[subject] + rng.normal(0, 2, N_RATERS)[rater] + rng.normal(0, 4, len(rater))
    return pd.DataFrame({"id": subject, "rater": [f"r{each}" for each in rater], "score": score.round(1)})


def own(frame: pd.DataFrame) -> float:
    """From the DataFrame to the ICC with its interval."""
    columns = {"id_col": "id", "coder_col": "rater", "label_col": "score"}
    return seconds(lambda: rc.agreement(frame, metrics="icc_2_1", **columns))


def lme4(frame: pd.DataFrame) -> float:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        frame.to_csv(file.name, index=False)
        return float(subprocess.check_output(["Rscript", "-e", LME4, file.name], stderr=subprocess.DEVNULL))


def statsmodels(frame: pd.DataFrame) -> float:
    crossed = {"id": "0 + C(id)", "rater": "0 + C(rater)"}
    return seconds(lambda: mixedlm("score ~ 1", frame.assign(all=1), groups="all", vc_formula=crossed).fit())


if __name__ == "__main__":
    small, usual, large = map(study, (1_000, 10_000, 100_000))
    header("Subjects", "Intercoder", "Compared with", "Ratio", "Target")
    time = own(usual)
    if shutil.which("Rscript"):
        row("10,000", duration(time), "lme4's fit alone", f"**{lme4(usual) / time:.1f}x** as fast", "2x")
    row("1,000", duration(tenth := own(small)), "statsmodels", f"**{statsmodels(small) / tenth:.0f}x** as fast", "2x")
    row("100,000", duration(tenfold := own(large)), "10,000 subjects", f"**{tenfold / time:.1f}x** as long", "12x")
