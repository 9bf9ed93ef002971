"""Shake That City, for the watch loop."""

from collections.abc import Sequence

from device.city.follower import CityFollower, boards_among
from device.following import LaidOut
from device.view import Sighting
from scoring import fields
from scoring.city.pieces import MAX_PLAYERS, ROUNDS
from scoring.city.settings import CitySettings
from scoring.fields import Json
from table.city.script import rounds_played
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.tracking import plain_tiles

_GIVEN = ("side", "bonus", "house_rules", "round")


class CityWatching:
    """See `device.following.GamePart`."""

    def given(self, data: Json) -> Json:
        given = {name: data[name] for name in _GIVEN if data.get(name) is not None}
        fields.whole(given.get("round", 1), "round", 1, ROUNDS)
        CitySetup.parse({"names": [""], **given}, CitySettings())
        return given

    def laid_out(self, things: Sequence[Sighting], given: Json) -> LaidOut | None:
        tiles = [len(plain_tiles(board.reading)) for board in boards_among(things)[:MAX_PLAYERS]]
        if not tiles:
            return None
        first = given.get("round") or 1 + (rounds_played(tiles) if all(tiles) else 0)
        setup = {"names": [""] * len(tiles), "starter": None, **given, "first": first}
        return LaidOut(setup, fresh=not any(tiles), guessed=first != 1 and not given.get("round"))

    def follower(self, state: CityState, guessed: bool) -> CityFollower:
        return CityFollower(state, guessed)


GAME = CityWatching()
