"""The works behind each method, in APA style and as BibTeX."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    authors: str  # "Surname, I." joined by " and "
    year: int
    title: str
    venue: str  # a journal, proceedings or a publisher
    volume: str = ""
    pages: str = ""
    kind: str = "article"

    @property
    def surnames(self) -> list[str]:
        return [author.split(",")[0] for author in self.authors.split(" and ")]

    @property
    def in_text(self) -> str:
        names = self.surnames
        return f"{f'{names[0]} et al.' if len(names) > 2 else ' & '.join(names)}, {self.year}"

    @property
    def apa(self) -> str:
        *others, last = self.authors.split(" and ")
        where = ", ".join(filter(None, [self.venue, self.volume, self.pages.replace("-", "–")]))
        return f"{', '.join([*others, '& ' + last]) if others else last} ({self.year}). {self.title}. {where}."

    def bibtex(self, key: str) -> str:
        venue = {"article": "journal", "book": "publisher", "inproceedings": "booktitle", "misc": "howpublished"}[
            self.kind
        ]
        volume, _, number = self.volume.rstrip(")").partition("(")
        entries = {"author": self.authors, "title": f"{{{self.title}}}", venue: self.venue, "year": self.year}
        entries |= {"volume": volume, "number": number, "pages": self.pages.replace("-", "--")}
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in entries.items() if value)
        return f"@{self.kind}{{{key},\n{lines}}}"


_BULLETIN, _EPM = "Psychological Bulletin", "Educational and Psychological Measurement"
# fmt: off
WORKS = {
    "angelopoulos2023": Work("Angelopoulos, A. N. and Duchi, J. C. and Zrnic, T.", 2023, "PPI++: Efficient prediction-powered inference", "arXiv:2311.01453", kind="misc"),
    "brennan1981": Work("Brennan, R. L. and Prediger, D. J.", 1981, "Coefficient kappa: Some uses, misuses, and alternatives", _EPM, "41(3)", "687-699"),
    "calderon2025": Work("Calderon, N. and Reichart, R. and Dror, R.", 2025, "The alternative annotator test for LLM-as-a-judge: How to statistically justify replacing human annotators with LLMs", "Proceedings of the 63rd Annual Meeting of the Association for Computational Linguistics", kind="inproceedings"),
    "cohen1960": Work("Cohen, J.", 1960, "A coefficient of agreement for nominal scales", _EPM, "20(1)", "37-46"),
    "cohen1968": Work("Cohen, J.", 1968, "Weighted kappa: Nominal scale agreement with provision for scaled disagreement or partial credit", _BULLETIN, "70(4)", "213-220"),
    "conger1980": Work("Conger, A. J.", 1980, "Integration and generalization of kappas for multiple raters", _BULLETIN, "88(2)", "322-328"),
    "dawid1979": Work("Dawid, A. P. and Skene, A. M.", 1979, "Maximum likelihood estimation of observer error-rates using the EM algorithm", "Applied Statistics", "28(1)", "20-28"),
    "devries2008": Work("De Vries, H. and Elliott, M. N. and Kanouse, D. E. and Teleki, S. S.", 2008, "Using pooled kappa to summarize interrater agreement across many items", "Field Methods", "20(3)", "272-282"),
    "efron1987": Work("Efron, B.", 1987, "Better bootstrap confidence intervals", "Journal of the American Statistical Association", "82(397)", "171-185"),
    "efron1993": Work("Efron, B. and Tibshirani, R. J.", 1993, "An introduction to the bootstrap", "Chapman and Hall", kind="book"),
    "fleiss1969": Work("Fleiss, J. L. and Cohen, J. and Everitt, B. S.", 1969, "Large sample standard errors of kappa and weighted kappa", _BULLETIN, "72(5)", "323-327"),
    "fleiss1971": Work("Fleiss, J. L.", 1971, "Measuring nominal scale agreement among many raters", _BULLETIN, "76(5)", "378-382"),
    "gwet2008": Work("Gwet, K. L.", 2008, "Computing inter-rater reliability and its variance in the presence of high agreement", "British Journal of Mathematical and Statistical Psychology", "61(1)", "29-48"),
    "kendall1939": Work("Kendall, M. G. and Babington Smith, B.", 1939, "The problem of m rankings", "The Annals of Mathematical Statistics", "10(3)", "275-287"),
    "koo2016": Work("Koo, T. K. and Li, M. Y.", 2016, "A guideline of selecting and reporting intraclass correlation coefficients for reliability research", "Journal of Chiropractic Medicine", "15(2)", "155-163"),
    "krippendorff2018": Work("Krippendorff, K.", 2018, "Content analysis: An introduction to its methodology (4th ed.)", "SAGE", kind="book"),
    "landis1977": Work("Landis, J. R. and Koch, G. G.", 1977, "The measurement of observer agreement for categorical data", "Biometrics", "33(1)", "159-174"),
    "light1971": Work("Light, R. J.", 1971, "Measures of response agreement for qualitative data: Some generalizations and alternatives", _BULLETIN, "76(5)", "365-377"),
    "mcgraw1996": Work("McGraw, K. O. and Wong, S. P.", 1996, "Forming inferences about some intraclass correlation coefficients", "Psychological Methods", "1(1)", "30-46"),
    "neuendorf2017": Work("Neuendorf, K. A.", 2017, "The content analysis guidebook (2nd ed.)", "SAGE", kind="book"),
    "rubin1981": Work("Rubin, D. B.", 1981, "The Bayesian bootstrap", "The Annals of Statistics", "9(1)", "130-134"),
    "shrout1979": Work("Shrout, P. E. and Fleiss, J. L.", 1979, "Intraclass correlations: Uses in assessing rater reliability", _BULLETIN, "86(2)", "420-428"),
}
# fmt: on
METRIC_WORKS = {
    "cohen_kappa": "cohen1960",
    "fleiss_kappa": "fleiss1971",
    "krippendorff": "krippendorff2018",
    "conger_kappa": "conger1980",
    "light_kappa": "light1971",
    "gwet_ac": "gwet2008",
    "brennan_prediger": "brennan1981",
    "kendall_w": "kendall1939",
    "icc": "shrout1979",
}


class Citations:
    """Remembers what a text cites, so that its list holds just those works."""

    def __init__(self) -> None:
        self._keys: set[str] = set()

    def __call__(self, key: str) -> str:
        self._keys.add(key)
        return WORKS[key].in_text

    def of_bands(self, source: str) -> str:
        return self(next(key for key, work in WORKS.items() if work.in_text == source))

    @property
    def references(self) -> list[str]:
        return [work.apa for key, work in WORKS.items() if key in self._keys]

    @property
    def bibtex(self) -> str:
        return "\n\n".join(work.bibtex(key) for key, work in WORKS.items() if key in self._keys) + "\n"
