import sys
import time

import pytest

from reliability_core.cli import progress


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_job_counts_the_seconds_at_a_terminal_and_leaves_no_trace(monkeypatch, capsys, is_terminal):
    monkeypatch.setattr(progress, "PATIENCE", 0.01)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with progress.shown():
        time.sleep(0.3)
    printed = capsys.readouterr().err
    assert ("Working" in printed) == is_terminal
    assert not printed.rpartition("\r")[2]
