"""This installation: its version, and where its dashboard and samples are."""

from pathlib import Path

__version__ = "0.1.0"

_PACKAGE = Path(__file__).parent
_IS_INSTALLED = (_PACKAGE / "_dashboard" / "app.py").exists()
DASHBOARD = _PACKAGE / "_dashboard" if _IS_INSTALLED else _PACKAGE.parent
