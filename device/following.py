"""What a game's folder gives the watch loop: the object `GAME` in `device/<name>/game.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from calibration.plan import Area
from device.view import Sighting, View
from scoring.fields import Json
from table.tracking import Tracker


@dataclass(frozen=True)
class LaidOut:
    """A game on the table. `setup` is JSON for `parse_setup`, and `fresh` says that nobody has played yet.

    It is `guessed` if how far the game has got could only be estimated.
    """

    setup: Json
    fresh: bool
    guessed: bool = False


class Follower(Protocol):
    """Knows where one game's things lie, reads them when they change, and hands the readings to its `tracker`.

    It is `lost` while something is not where it was, or no longer looks like this game.
    """

    @property
    def tracker(self) -> Tracker: ...

    @property
    def lost(self) -> bool: ...

    @property
    def areas(self) -> Sequence[Area]:
        """What it is watching."""

    def look(self, view: View) -> bool:
        """Reads whatever has changed and settled. Returns whether the tracker has news."""

    def find(self, view: View, things: Sequence[Sighting]) -> bool:
        """Picks the game's things out of a search of the whole table. Returns whether they show this game."""

    def latest(self, subject: str, seat: int | None) -> Sighting | None:
        """The last sighting of one of the game's things."""


class GamePart(Protocol):
    """One game's part of this layer."""

    def given(self, data: Json) -> Json:
        """The fields of a set-up file that belong to this game. Raises BadInput."""

    def laid_out(self, things: Sequence[Sighting], given: Json) -> LaidOut | None:
        """The game that these things make, if any. What is `given` outranks them."""

    def follower(self, state: Any, guessed: bool) -> Follower:
        """A follower that carries on from this state."""
