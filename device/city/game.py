"""Shake That City, for the watch loop."""

from collections.abc import Sequence

from device.city.follower import CityFollower, boards_among, plain_tiles
from device.eye import Found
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

    def laid_out(self, things: Sequence[Found]) -> LaidOut | None:
        boards = boards_among(things)
        return LaidOut(len(boards), not any(plain_tiles(board.reading) for board in boards)) if boards else None

    def follower(self) -> CityFollower:
        return CityFollower()


GAME = CityWatching()
