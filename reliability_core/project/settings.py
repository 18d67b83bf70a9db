"""The choices that hold for every result of a project."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
import pandas as pd

from reliability_core.data.errors import InputError, require_choice, require_number
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.sheets.options import plain

LISTS_OF_NAMES = ("coders", "items", "models")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """None leaves a choice to the data. Python, the command and the pages share these defaults."""

    coders: tuple[str, ...] | None = None
    items: tuple[str, ...] | None = None
    metric: str | None = None
    weight: str | list[list[float]] | dict[str, dict[str, float]] = "unweighted"
    interval: str = "bayes"
    conf_level: float = 0.95
    bootstrap: int = 1000
    seed: int = 0
    group: str | None = None
    method: str | None = None
    target: str | None = None
    models: tuple[str, ...] | None = None
    reference: str | None = None
    margin: float = 0.1
    epsilon: float = 0.2
    blanks_wrong: bool | None = None
    random_sample: bool = False
    hide_names: bool = False
    logarithms: bool = False
    tolerance: float = 0
    icc: Literal["icc_1_1", "icc_1_k", "icc_2_1", "icc_2_k"] = "icc_2_1"
    against: Literal["reference", "decisions", "others"] | None = None
    pass_on: Literal["exact", "within_tolerance", "kappa"] = "exact"
    pass_mark: float | None = None
    overlap: float = 0.5

    def changed(self, **changes: Any) -> Settings:
        converted = {name: _converted(name, value) for name, value in changes.items()}
        return msgspec.structs.replace(self, **converted).checked()

    def checked(self) -> Settings:
        self.resampling()
        weight_name(self.weight)
        require_number("The margin", self.margin, 0, 1)
        require_number("The overlap", self.overlap, 0.01, 1)
        require_number("The tolerance", self.tolerance, 0, 10**15)
        require_number("The pass mark", self.pass_mark or 0, 0, 1)
        return self

    def resampling(self) -> Resampling:
        return Resampling(self.interval, self.conf_level, self.bootstrap, self.seed)

    def to_dict(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)


SETTING_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
DEFAULTS = Settings()


def _converted(name: str, given: Any) -> Any:
    """From what a caller may pass: one name for a list, a number for a label, a DataFrame of weights."""
    require_choice("setting", name, SETTING_TYPES)
    try:
        return msgspec.convert(_as_json(name, given), SETTING_TYPES[name], strict=False)
    except TypeError, ValueError:
        if name == "weight":
            raise InputError("Custom weights must be a square table of numbers from 0 to 1.") from None
        raise InputError(f"The setting “{name}” cannot be {given!r}.") from None


def _as_json(name: str, given: Any) -> Any:
    if given is None:
        return None
    if name in LISTS_OF_NAMES:
        return [given] if isinstance(given, str) else list(map(str, given))
    if name in ("target", "reference", "group"):
        return str(given)
    if name == "weight" and isinstance(given, Mapping | pd.DataFrame):
        return pd.DataFrame(given).rename(index=str, columns=str).astype(float).to_dict()
    return plain(given)
