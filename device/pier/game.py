"""Pier 1, for the watch loop."""

from collections.abc import Sequence

from device.eye import Spotted
from device.followed import FollowedGame
from device.following import LaidOut
from device.pier.follower import PierFollower, pier_among
from scoring.fields import Json
from table.pier.setup import parse_level
from table.pier.tracker.seating import could_be_a_game, is_a_ring
from table.tracker.evidence import Sighting


class PierWatching:
    """See `device.following.GamePart`."""

    def given(self, data: Json) -> Json:
        return {"level": parse_level(data)}

    def laid_out(self, things: Sequence[Spotted]) -> LaidOut | None:
        pier = pier_among(things)
        sighting = pier and Sighting.of(pier.reading)
        return LaidOut(1, is_a_ring(sighting)) if sighting and could_be_a_game(sighting) else None

    def follower(self, followed: FollowedGame) -> PierFollower:
        return PierFollower(followed)


GAME = PierWatching()
