"""The stored game that the camera is following."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

from device.eye import Spotted
from scoring.errors import StorageError
from table.album import Album, Snapshot
from table.record.log import Game
from table.record.store import Games
from table.tracker.evidence import Fitted, Picture, Said, Shot

_CLEARED = Said("cleared")


class FollowedGame:
    """Times in seconds are the camera's. `views` has what last showed each seat, by its id, and where it lay in that."""

    def __init__(self, games: Games, album: Album, game: Game) -> None:
        self._games = games
        self._album = album
        self.game = game
        self.views: dict[int, tuple[Spotted, Shot]] = {}
        self.played_at = -math.inf  # when the camera last saw the game go on
        self._added_at: dict[int, float] = {}  # when each picture was added, by its number in the log
        self._pictured: dict[int, object] = {}  # for each seat, the doubt that its stored photo was kept for

    @property
    def state(self) -> Any:
        return self.game.state

    @property
    def was_cleared(self) -> bool:
        """Whether the game was last known to have left the table."""
        return self.game.evidence[-1:] == [_CLEARED]

    def evidence_at(self, seconds: float) -> int:
        """How many of the pieces of evidence came before the camera's first picture after this moment."""
        numbers = [event.number for event in self.game.events if event.evidence]
        later = (n for n, number in enumerate(numbers) if self._added_at.get(number, -math.inf) > seconds)
        return next(later, len(numbers))

    def was_undone(self, number: int) -> bool:
        """Whether a player has taken back the picture that `add` gave this number."""
        return all(event.number != number for event in self.game.events)

    def fit(self, picture: Picture) -> Fitted | None:
        """See `table.protocol.GamePart.fit`."""
        return self.game.part.fit(self.state, picture, False)

    def add(self, picture: Picture, now: float) -> int:
        """Stores a picture that has been fitted, and returns its number in the log."""
        before = self.game
        self.game = self._games.add(before.id, picture)
        number = self.game.version
        self._added_at[number] = now
        if before.part.events(before.state) != before.part.events(self.state):
            self.played_at = now
        self._keep_photos()
        return number

    def update(self, game: Game) -> None:
        """Takes in what the players have done on their phones, which may have made a doubt worth asking about."""
        changed = game.version != self.game.version
        self.game = game
        if changed and not game.undone:  # adding anything would take their Redo away
            self._keep_photos()

    def clear(self) -> None:
        """The game has left the table, or is no longer watched. Nothing on record need wait for another picture."""
        waiting = any(doubt.matters and not doubt.lasted for doubt in self.state.doubts)
        if (waiting or not self.state.finished) and not self.was_cleared:
            self.game = self._games.add(self.game.id, _CLEARED, joined=True)
            self._keep_photos()

    def _keep_photos(self) -> None:
        """A doubt that is put to the players has a photo to answer by, if the disk has room for one."""
        for doubt in self.state.doubts:
            if not (doubt.is_due and doubt.places and doubt.seat is not None):
                continue
            seat = self.state.ids[doubt.seat]
            about = doubt.places, self.state.tokens(doubt.seat)
            if seat in self.views and self._pictured.get(seat) != about:
                self._pictured[seat] = about
                with suppress(StorageError):
                    self._keep_photo(seat, *self.views.pop(seat))
        self._album.hold(self.game.id, self.state.needed_photos)

    def _keep_photo(self, seat: int, found: Spotted, shot: Shot) -> None:
        name = self._album.add(found.picture, Snapshot.of(found.reading, teaches=not self.game.setup.demo))
        photo = Said("photo", replace(shot, photo=name).to_json(), seat)
        self.game = self._games.add(self.game.id, photo, joined=True)
