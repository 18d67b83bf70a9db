import html
import re

import pytest
from streamlit.testing.v1 import AppTest

from pages.ui import server
from tests.studies import ROOT


class Dashboard:
    """The app under AppTest. Each action redraws, and fails the test if a page raised."""

    def __init__(self, beside=None):
        """``beside`` is another tab of the same browser."""
        self.app = AppTest.from_string("from app import main\nmain()", default_timeout=120)
        if beside:
            self.app.session_state.browser = beside.app.session_state.browser
        self.run()

    @property
    def work(self):
        return self.app.session_state.workspace

    def run(self):
        self.app.run()
        assert not self.app.exception, "\n".join([self.app.exception[0].message, *self.app.exception[0].stack_trace])
        return self

    def go(self, page, tab=None):
        if tab:
            self.work.view[{"model": "model part"}.get(page, page)] = tab
        self.app.switch_page(str(ROOT / "pages" / f"{page}.py"))
        return self.run()

    def widget(self, kind, label):
        return next(each for each in getattr(self.app, kind) if each.label.startswith(label))

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget("button", label).click()
        return self.run()

    def upload(self, **files):
        content = [
            (name, each if isinstance(each, bytes) else each.to_csv(index=False).encode(), "text/csv")
            for name, each in files.items()
        ]
        self.app.file_uploader[0].set_value(
            [(name if "." in name else f"{name}.csv", *rest) for name, *rest in content]
        )
        return self.run()

    def add(self, **files):
        return self.upload(**files).click("Add ")

    def replace(self, **files):
        return self.upload(**files).click("Replace ")

    @property
    def text(self):
        parts = [each.proto.body for each in self.app.main.get("html")]
        return " ".join(html.unescape(re.sub("<[^>]+>", " ", " ".join(parts))).split())

    @property
    def refusal(self):
        return " ".join(each.value for each in self.app.error)


@pytest.fixture
def dashboard():
    yield Dashboard()
    server._browsers.clear()
