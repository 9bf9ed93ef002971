"""Pier 1, for the watch loop."""

from collections.abc import Sequence

from device.following import LaidOut
from device.pier.follower import PierFollower, pier_among
from device.view import Sighting
from scoring.fields import Json
from table.pier.setup import parse_level
from table.pier.state import PierState
from table.pier.tracking import could_be_a_game, is_a_ring


class PierWatching:
    """See `device.following.GamePart`."""

    def given(self, data: Json) -> Json:
        return {"level": parse_level(data)}

    def laid_out(self, things: Sequence[Sighting], given: Json) -> LaidOut | None:
        pier = pier_among(things)
        if not pier or not could_be_a_game(pier.reading):
            return None
        fresh = is_a_ring(pier.reading)
        return LaidOut({"names": [""], **given}, fresh, guessed=not fresh)

    def follower(self, state: PierState, guessed: bool) -> PierFollower:
        return PierFollower(state)


GAME = PierWatching()
