"""What a game's folder gives the watch loop: the object `GAME` in `device/<name>/game.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from calibration.plan import Area
from device.eye import Eye, Found
from scoring.fields import Json
from table.tracker.evidence import Fitted, Picture, Shot


@dataclass(frozen=True)
class LaidOut:
    """A game on the table. It is `fresh` if nobody has played yet."""

    seats: int
    fresh: bool


class Record(Protocol):
    """The stored game, as a follower needs it."""

    @property
    def state(self) -> Any: ...

    @property
    def time(self) -> int:
        """How many pieces of evidence it has."""

    def time_at(self, seconds: float) -> int:
        """How many it had at a moment of the camera's."""

    def fit(self, picture: Picture) -> Fitted | None:
        """See `table.protocol.GamePart.fit`."""

    def add(self, picture: Picture) -> None:
        """Stores a picture that has been fitted."""


class Follower(Protocol):
    """Knows where one game's things lie, reads them when they change, and hands the pictures to the record.

    It is `lost` while something is not where it was, or no longer looks like this game.
    """

    @property
    def lost(self) -> bool: ...

    @property
    def areas(self) -> Sequence[Area]:
        """What it is watching."""

    def look(self, eye: Eye, record: Record) -> bool:
        """Reads whatever has changed and settled. Returns whether it saw the game."""

    def find(self, eye: Eye, record: Record, things: Sequence[Found]) -> bool:
        """Picks the game's things out of a search of the whole table. Returns whether they show this game."""

    def teach(self, eye: Eye, state: Any) -> None:
        """Tells the reader what the game has proved about the latest readings."""

    def latest(self, seat: int) -> tuple[Found, Shot] | None:
        """What last showed the seat with this id, and the Shot of it, which names no photo yet."""


class GamePart(Protocol):
    """One game's part of this layer."""

    def given(self, data: Json) -> Json:
        """The fields of a set-up file that belong to this game. Raises BadInput."""

    def laid_out(self, things: Sequence[Found]) -> LaidOut | None:
        """The game that these things make, if any."""

    def follower(self) -> Follower: ...
