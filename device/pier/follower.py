"""Watches the pier, and the rest of the table for the drawn card."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.plan import WHOLE, Area
from device.eye import Eye, Spot, Spotted
from device.followed import FollowedGame
from device.pier.spares import Spares, colours_of
from device.stillness import Changes
from scoring.pier.position import north_west, step, trimmed
from table.pier.tracker.sights import Sight, pier_in
from table.tracker.evidence import Picture, Sighting, turned_place
from vision import areas

# In cards, round the pier. A push can carry a card two.
_WATCHED = 2.0  # where a movement counts
_READ = 3.5  # how much is read, at the least


def pier_among(things: Sequence[Spotted]) -> Spotted | None:
    """The pier, if there is one."""
    return next((thing for thing in things if thing.reading.subject == "pier"), None)


def _what_it_shows(sighting: Sighting) -> object:
    beside = sorted(max(chances, key=chances.__getitem__) for chances in sighting.loose.values())
    return trimmed(sighting.tokens), beside


class PierFollower:
    """See `device.following.Follower`."""

    def __init__(self, followed: FollowedGame) -> None:
        self.followed = followed
        self.lost = True
        self._pier: Spotted | None = None
        self._sighting = Sighting("pier")  # of it, turned to the game's north
        self._quarters = 0  # by which it was turned
        self._number = 0  # in the log, of the last picture that was added
        self._spot: Spot | None = None
        self._changes = Changes()
        self._changed_elsewhere = False
        self._spares = Spares()
        self._taught = False

    @property
    def areas(self) -> list[Area]:
        return [self._spot.area] if self._spot else []

    def look(self, eye: Eye) -> bool:
        if not self._pier or not self._spot:
            return False
        self._changed_elsewhere |= bool(self._changes.settled(eye.stillness, eye.now, ignoring=self.areas))
        # An arm at the table's edge must not hold things up, so only the pier's own surroundings need be still.
        if not self._spot.due(eye) and not (self._changed_elsewhere and self._spot.quiet_until == eye.now):
            return False
        planned = eye.planned("pier")
        area = areas.joined(eye.around(self._pier, _READ), *planned) if planned else WHOLE
        pier = eye.read("pier", area, self._pier.reading.north)
        self._changed_elsewhere = False
        self.lost = True
        return pier is not None and self._take(eye, pier)

    def _take(self, eye: Eye, pier: Spotted) -> bool:
        followed = self.followed
        as_read = Sighting.of(pier.reading)
        fitted = followed.fit(Picture((as_read,), steady=True))
        if not fitted or not isinstance(picture := fitted.evidence[-1], Picture):
            return False
        (sighting,) = picture.sightings
        shot = pier.shot.turned(as_read.shape, fitted.quarters)
        followed.views[0] = pier, shot.counted_from(north_west(pier_in(sighting)))
        if self._is_news(sighting):
            spares = self._spares.add(Sight.of(as_read, len(followed.game.evidence)), colours_of(eye.frame, pier))
            self._number = followed.add(replace(picture, sightings=(replace(sighting, spares=spares),)), eye.now)
        self._pier = pier
        self._sighting = sighting
        self._quarters = fitted.quarters
        self._spot = Spot(eye.around(pier, _WATCHED), eye.now)
        self.lost = False
        self._taught = False
        return True

    def _is_news(self, sighting: Sighting) -> bool:
        """A pier that looks as it did may still settle a doubt. But a player's Undo holds until the pier changes."""
        last = self._sighting
        if _what_it_shows(sighting) != _what_it_shows(last):
            return True
        if self.followed.was_undone(self._number):
            return False
        unsettled = last.unsure or last.covered or self.followed.state.doubts or self.followed.was_cleared
        return bool(unsettled) or not self._lies_as_recorded()

    def _lies_as_recorded(self) -> bool:
        return trimmed(pier_in(self._sighting)).keys() == self.followed.state.tokens().keys()

    def find(self, eye: Eye, things: Sequence[Spotted]) -> bool:
        pier = pier_among(things)
        if pier and self.lost:
            self._changes.settled(eye.stillness, eye.now)  # this reading covers them
            return self._take(eye, pier)
        return bool(pier and self.followed.fit(Picture((Sighting.of(pier.reading),), steady=True)))

    def teach(self, eye: Eye) -> None:
        """The cards that are beyond doubt."""
        if self._taught or not self._pier:
            return
        self._taught = True
        if self._lies_as_recorded():
            state = self.followed.state
            corner = north_west(pier_in(self._sighting))
            truth = {
                turned_place(step(place, corner), self._sighting.shape, -self._quarters): token
                for place, token in state.tokens().items()
                if place not in state.doubted_places(0)
            }
            eye.remember(self._pier.reading, truth)
