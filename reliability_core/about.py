"""This installation: its version, and where its dashboard, its samples and the saved studies are."""

import os
from pathlib import Path

from platformdirs import user_data_path

__version__ = "0.2.0"

_PACKAGE = Path(__file__).parent
_IS_INSTALLED = (_PACKAGE / "_dashboard" / "app.py").exists()
DASHBOARD = _PACKAGE / "_dashboard" if _IS_INSTALLED else _PACKAGE.parent


def data_folder() -> Path:
    return Path(os.environ.get("INTERCODER_DATA_DIR") or user_data_path("Intercoder", appauthor=False))
