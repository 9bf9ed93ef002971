"""What a game's folder gives the watch loop: the object `GAME` in `device/<name>/game.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from calibration.plan import Area
from device.eye import Eye, Spotted
from device.followed import FollowedGame
from scoring.fields import Json


@dataclass(frozen=True)
class LaidOut:
    """A game on the table. It is `fresh` if nobody has played yet."""

    seats: int
    fresh: bool


class Follower(Protocol):
    """Knows where one game's things lie, reads them when they change, and adds the pictures to the game.

    It is `lost` while something is not where it was, or no longer looks like this game.
    """

    followed: FollowedGame

    @property
    def lost(self) -> bool: ...

    @property
    def areas(self) -> Sequence[Area]:
        """What it is watching."""

    def look(self, eye: Eye) -> bool:
        """Reads whatever has changed and settled. Returns whether it saw the game."""

    def find(self, eye: Eye, things: Sequence[Spotted]) -> bool:
        """Picks the game's things out of a search of the whole table. Returns whether they show this game."""

    def teach(self, eye: Eye) -> None:
        """Tells the reader what the game has proved about the latest readings."""


class GamePart(Protocol):
    """One game's part of this layer."""

    def given(self, data: Json) -> Json:
        """The fields of a set-up file that belong to this game. Raises BadInput."""

    def laid_out(self, things: Sequence[Spotted]) -> LaidOut | None:
        """The game that these things make, if any."""

    def follower(self, followed: FollowedGame) -> Follower: ...
