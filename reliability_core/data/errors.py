"""The one refusal, and the limits that raise it."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reliability_core.data.wording import listing

MAX_FILE_BYTES = 200 * 1024**2
MAX_UNPACKED_BYTES = 1024**3
MAX_CELLS = 100_000_000
MAX_RATINGS = 20_000_000
MAX_SPANS = 5_000_000
MAX_CODERS = 10_000
MAX_LABELS = 1_000
MAX_DRAWS = 100_000


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the place, the cause and the remedy.

    ``see`` names the keywords that would remedy it. The command shows them as its flags.
    """

    def __init__(self, message: str, see: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.see = tuple(see)


@dataclass(frozen=True)
class Choice:
    """One answer to a ``Question``. ``options`` are keywords for ``read_ratings``, earlier answers included."""

    caption: str
    options: Mapping[str, Any]


class Question(InputError):
    """The sheets can be read in more than one way. ``choices`` lists the answers, the likeliest first.

    ``text`` is the question alone. ``table`` and ``columns`` say what it is about.
    """

    def __init__(self, text: str, choices: Sequence[Choice], table: str = "", columns: Sequence[str] = ()) -> None:
        super().__init__(text)
        self.text = text
        self.choices = tuple(choices)
        self.table = table
        self.columns = tuple(columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text, self.choices, self.table, self.columns)

    def __str__(self) -> str:
        lines = [f"  {choice.caption}\n    {dict(choice.options)}" for choice in self.choices]
        return "\n".join([f"{self.text} Answer with the options of one choice:", *lines])


class LevelQuestion(Question):
    """What some numbers stand for. Its choices' options add to a reading that is otherwise settled."""


class UnknownItems(Question):
    """A level or an order is set for items, named in ``columns``, that the sheets lack."""


class MarkedPassages(InputError):
    """The files hold passages that each coder marked, which are no ratings until they are cut into units."""


class HumansQuestion(Question):
    """Who the humans are, beside a model. Its choices' options name them in ``humans``."""


class ReadingWarning(UserWarning):
    """Something that could have been a rating was left out."""


class ReferenceWarning(UserWarning):
    """A collapsed reference left rows blank."""


def require_choice(what: str, value: object, choices: Collection[Any]) -> None:
    if not isinstance(value, Hashable) or value not in choices:
        raise InputError(f"There is no {what} “{value}”. Choose from {listing(choices, most=20, last='or')}.")


def require_within(place: str, count: float, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{place} holds {count:,.0f} {what}, past the limit of {limit:,}. Use a part of it.")


def require_number(what: str, value: Any, low: float, high: float, *, whole: bool = False) -> None:
    is_number = hasattr(value, "is_integer") or hasattr(value, "__index__")
    if not is_number or not low <= value <= high or (whole and not hasattr(value, "__index__")):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{what} must be {kind} from {low:,} to {high:,}, not {value!r}.")
