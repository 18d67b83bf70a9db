"""What a room asked and who answered what, as the project file keeps it."""

from datetime import datetime
from enum import StrEnum

import msgspec


class Way(StrEnum):
    TOGETHER = "together"
    OWN_PACE = "own pace"
    CLASS = "class"


class Status(StrEnum):
    PRESENT = "present"
    REMOVED = "removed"
    AWAITED = "awaited"  # the next device to give this name takes it over


class Unit(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    text: str = ""
    context: dict[str, str] = {}  # what the analysis of the votes needs, such as the unit's interview


class Prompt(msgspec.Struct, frozen=True, omit_defaults=True):
    """An item as it is asked. Without ``labels``, the answer is a number."""

    item: str
    labels: tuple[str, ...]
    level: str | None = None
    definition: str = ""
    definitions: dict[str, str] = {}


class Ballot(msgspec.Struct, frozen=True):
    """Every prompt is asked of every unit. A second ``attempt`` follows a reveal."""

    units: tuple[Unit, ...]
    prompts: tuple[Prompt, ...]
    attempt: int = 1

    @property
    def n_questions(self) -> int:
        return len(self.units) * len(self.prompts)

    def is_about(self, id: str, item: str) -> bool:
        return (self.units[0].id, self.prompts[0].item) == (id, item)


class Person(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    status: Status = Status.PRESENT
    is_simulated: bool = False


class Vote(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """The numbers are positions: among the room's people and ballots, and the ballot's units and prompts."""

    person: int
    ballot: int
    unit: int
    prompt: int
    label: str
    at: datetime


class RoomRecord(msgspec.Struct, frozen=True):
    id: str
    way: Way
    opened_at: datetime
    people: tuple[Person, ...]
    ballots: tuple[Ballot, ...]
    revealed: tuple[int, ...]
    votes: tuple[Vote, ...]

    def __post_init__(self) -> None:
        for vote in self.votes:
            is_known = 0 <= vote.person < len(self.people) and 0 <= vote.ballot < len(self.ballots)
            ballot = self.ballots[vote.ballot] if is_known else Ballot((), ())
            if not (0 <= vote.unit < len(ballot.units) and 0 <= vote.prompt < len(ballot.prompts)):
                raise ValueError("a vote names something that its room lacks")

    @property
    def is_simulated(self) -> bool:
        return any(person.is_simulated for person in self.people)

    def as_revealed(self) -> RoomRecord:
        """Without the votes that are still blind."""
        revealed = set(self.revealed)
        return msgspec.structs.replace(self, votes=tuple(vote for vote in self.votes if vote.ballot in revealed))

    def counted_votes(self, ballots: set[int]) -> list[Vote]:
        """Those on some ballots, without the removed people's."""
        removed = {number for number, person in enumerate(self.people) if person.status is Status.REMOVED}
        return [vote for vote in self.votes if vote.ballot in ballots and vote.person not in removed]
