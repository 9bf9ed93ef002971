"""The stored game that the camera is following."""

import bisect
from dataclasses import replace
from typing import Any

from device.following import Follower
from table.album import Album, Snapshot
from table.record.log import Game
from table.record.store import Games
from table.tracker.evidence import Fitted, Picture, Said


class FollowedGame:
    """See `device.following.Record`. Set `now` to the camera's time before each use."""

    def __init__(self, games: Games, album: Album, game: Game, follower: Follower) -> None:
        self._games = games
        self._album = album
        self.game = game
        self.follower = follower
        self.now = 0.0
        self.played_at = -float("inf")  # when the camera last saw the game go on
        self._added: list[tuple[float, int]] = []  # when it added evidence, and how much there was before
        self._pictured: dict[int, object] = {}  # for each seat, the doubt that its stored photo was kept for

    @property
    def state(self) -> Any:
        return self.game.state

    @property
    def time(self) -> int:
        return len(self.game.evidence)

    def time_at(self, seconds: float) -> int:
        later = bisect.bisect_right(self._added, seconds, key=lambda added: added[0])
        return self._added[later][1] if self._added[later:] else self.time

    def fit(self, picture: Picture) -> Fitted | None:
        return self.game.part.fit(self.state, picture, False)

    def add(self, picture: Picture) -> None:
        before = self.game
        self._added.append((self.now, self.time))
        self.game = self._games.add(before.id, picture)
        if before.part.events(before.state) != before.part.events(self.state):
            self.played_at = self.now
        self._keep_photos()

    def clear(self) -> None:
        """The game has left the table."""
        if not self.state.finished and self.game.evidence[-1:] != [Said("cleared")]:
            self.game = self._games.add(self.game.id, Said("cleared"), joined=True)
            self._keep_photos()

    def _keep_photos(self) -> None:
        """A doubt that is put to the players has a photo to answer by."""
        for doubt in (doubt for doubt in self.state.doubts if doubt.is_due and doubt.seat is not None):
            seat, about = self.state.ids[doubt.seat], (doubt.places, self.state.tokens(doubt.seat))
            if self._pictured.get(seat) != about and (latest := self.follower.latest(seat)):
                self._pictured[seat], (found, shot) = about, latest
                name = self._album.add(found.picture, Snapshot.of(found.reading, teaches=not self.game.setup.demo))
                photo = Said("photo", replace(shot, photo=name).to_json(), seat)
                self.game = self._games.add(self.game.id, photo, joined=True)
        self._album.hold(self.game.id, self.state.needed_photos)
