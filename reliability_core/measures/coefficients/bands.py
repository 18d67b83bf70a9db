"""Conventional words for the size of a coefficient. They are conventions, not tests."""

import math
from dataclasses import dataclass

EDGE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Bands:
    source: str
    work: str  # its key among the works cited
    names: tuple[str, ...]
    edges: tuple[float, ...]
    closed_above: tuple[float, ...] = ()  # edges that belong to the band below them
    usable_from: float = 0.0

    def name_of(self, value: float) -> str:
        passed = (
            value > edge + EDGE_TOLERANCE if edge in self.closed_above else value >= edge - EDGE_TOLERANCE
            for edge in self.edges
        )
        return self.names[sum(passed)]

    def is_usable(self, value: float) -> bool:
        return value >= self.usable_from - EDGE_TOLERANCE

    def span(self, lower: float, upper: float) -> str:
        """The bands of an interval's two ends, or nothing where they are the same."""
        if math.isnan(lower) or self.name_of(lower) == self.name_of(upper):
            return ""
        return f"{self.name_of(lower)} to {self.name_of(upper)}"

    def interpret(self, estimate: float) -> str:
        return "undefined" if math.isnan(estimate) else f"{self.name_of(estimate)} ({self.source})"


LANDIS_KOCH = Bands(
    "Landis & Koch, 1977",
    "landis1977",
    ("poor", "slight", "fair", "moderate", "substantial", "almost perfect"),
    (0.0, 0.2, 0.4, 0.6, 0.8),
    closed_above=(0.2, 0.4, 0.6, 0.8),
    usable_from=0.6,
)
KRIPPENDORFF = Bands(
    "Krippendorff, 2018", "krippendorff2018", ("insufficient", "tentative", "reliable"), (0.667, 0.8), usable_from=0.667
)
NEUENDORF = Bands(
    "Neuendorf, 2017",
    "neuendorf2017",
    ("insufficient", "exploratory", "acceptable", "high"),
    (0.7, 0.8, 0.9),
    usable_from=0.8,
)
KOO_LI = Bands(
    "Koo & Li, 2016",
    "koo2016",
    ("poor", "moderate", "good", "excellent"),
    (0.5, 0.75, 0.9),
    closed_above=(0.9,),
    usable_from=0.75,
)
