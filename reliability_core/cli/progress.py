"""A line that counts the seconds, at a terminal, whenever a job has been silent for one."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

PATIENCE = 1.0  # seconds


@dataclass
class _Line:
    lock: threading.RLock = field(default_factory=threading.RLock)
    silent_since: float = 0.0
    text: str = ""

    def write(self, text: str) -> None:
        if text != self.text:
            print(f"\r{' ' * len(self.text)}\r{text}", end="", file=sys.stderr, flush=True)
            self.text = text


_line = _Line()


@contextmanager
def paused() -> Iterator[None]:
    """For anything else that uses the terminal."""
    with _line.lock:
        _line.write("")
        try:
            yield
        finally:
            _line.silent_since = time.monotonic()


def _count_until(done: threading.Event) -> None:
    while not done.wait(PATIENCE / 5):
        with _line.lock:
            if (seconds := time.monotonic() - _line.silent_since) >= PATIENCE:
                _line.write(f"Working... {seconds:.0f} s")


@contextmanager
def shown() -> Iterator[None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    done = threading.Event()
    counter = threading.Thread(target=_count_until, args=(done,))
    _line.silent_since = time.monotonic()
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()
        _line.write("")
