"""The one page that devices load, with its style and script inside it."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from string import Template

from reliability_core.room.limits import MAX_NAME_LENGTH

FOLDER = Path(__file__).with_name("page")
STYLE = (FOLDER / "room.css").read_text("utf-8")
SCRIPT = "\n".join((FOLDER / name).read_text("utf-8") for name in ("drawing.js", "talking.js"))


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


HEADERS = {
    "content-security-policy": (
        f"default-src 'none'; script-src {_allowed(SCRIPT)}; style-src {_allowed(STYLE)}; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


@cache
def device_page(asks_code: bool) -> str:
    template = Template((FOLDER / "room.html").read_text("utf-8"))
    start = "code" if asks_code else "room"
    return template.substitute(style=STYLE, script=SCRIPT, start=start, longest_name=MAX_NAME_LENGTH)
