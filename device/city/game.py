"""Shake That City, for the watch loop."""

from collections.abc import Sequence

from device.city.follower import CityFollower, boards_among, plain_tiles
from device.eye import Spotted
from device.followed import FollowedGame
from device.following import LaidOut
from scoring.city.settings import CitySettings
from scoring.fields import Json
from table.city.setup import CitySetup

_GIVEN = ("side", "bonus", "house_rules", "round")


class CityWatching:
    """See `device.following.GamePart`."""

    def given(self, data: Json) -> Json:
        given = {name: data[name] for name in _GIVEN if data.get(name) is not None}
        CitySetup.parse(given, CitySettings())
        return given

    def laid_out(self, things: Sequence[Spotted]) -> LaidOut | None:
        """Once play has begun, a board with no tile may be a spare, so it is not counted."""
        if not (boards := boards_among(things)):
            return None
        used = sum(bool(plain_tiles(board.reading)) for board in boards)
        return LaidOut(used or len(boards), fresh=not used)

    def follower(self, followed: FollowedGame) -> CityFollower:
        return CityFollower(followed)


GAME = CityWatching()
