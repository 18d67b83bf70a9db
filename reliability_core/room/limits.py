"""What a room refuses. docs/rooms.md states these."""

import time
from collections import Counter
from typing import NamedTuple

MAX_PEOPLE = 500
MAX_NAME_LENGTH = 40
MAX_QUESTIONS = 2_000  # units times items, in one handout
MAX_REQUEST_BYTES = 4_096
MAX_CONNECTIONS = 2_000


class Rate(NamedTuple):
    times: int
    seconds: int


REQUESTS_OF_A_PERSON = Rate(100, 10)
REQUESTS_BEFORE_JOINING = Rate(3_000, 10)  # from one address, which a whole class may share
WRONG_CODES_OF_AN_ADDRESS = Rate(10, 60)
WRONG_CODES_OF_ALL = Rate(200, 60)


class Allowance:
    """Counts what each sender does, and forgets it all when the period is over."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._counts: Counter[str] = Counter()
        self._ends_at = 0.0

    def is_spent(self, sender: str) -> bool:
        if time.monotonic() > self._ends_at:
            self._counts.clear()
            self._ends_at = time.monotonic() + self._rate.seconds
        return self._counts[sender] >= self._rate.times

    def spend(self, sender: str) -> None:
        self._counts[sender] += 1
