"""Watches the pier, and the rest of the table for the drawn card."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.plan import WHOLE, Area
from device.eye import Eye, Found, Spot
from device.following import Record
from device.pier.spares import Spares, colours_of
from device.stillness import Changes
from scoring.fields import Place
from scoring.pier.position import north_west, step, trimmed
from table.pier.state import PierState
from table.pier.tracker.sights import Sight, pier_in
from table.tracker.evidence import Picture, Shot, Sighting, turned_place
from vision import areas

# In cards, round the pier. A push can carry a card two.
_WATCHED = 2.0  # where a movement counts
_READ = 3.5  # how much is read, at the least


def pier_among(things: Sequence[Found]) -> Found | None:
    """The pier, if there is one."""
    return next((thing for thing in things if thing.reading.subject == "pier"), None)


def _what_it_shows(sighting: Sighting) -> object:
    beside = sorted(max(chances, key=chances.__getitem__) for chances in sighting.loose.values())
    return trimmed(sighting.tokens), beside


class PierFollower:
    """See `device.following.Follower`."""

    def __init__(self) -> None:
        self.lost = True
        self._pier: Found | None = None
        self._sighting = Sighting("pier")  # of it, turned to the game's north
        self._quarters = 0  # by which it was turned
        self._spot: Spot | None = None
        self._changes = Changes()
        self._changed_elsewhere = False
        self._spares = Spares()
        self._taught = False

    @property
    def areas(self) -> list[Area]:
        return [self._spot.area] if self._spot else []

    def latest(self, seat: int) -> tuple[Found, Shot] | None:
        if not self._pier:
            return None
        reading = self._pier.reading
        shot = Shot("", reading.lattice.matrix.tolist(), reading.north).turned(reading.shape, self._quarters)
        return self._pier, shot.counted_from(north_west(pier_in(self._sighting)))

    def look(self, eye: Eye, record: Record) -> bool:
        if not self._pier or not self._spot:
            return False
        self._changed_elsewhere |= bool(self._changes.settled(eye.stillness, eye.now, ignoring=self.areas))
        # An arm at the table's edge must not hold things up, so only the pier's own surroundings need be still.
        if not self._spot.due(eye) and not (self._changed_elsewhere and self._spot.quiet_until == eye.now):
            return False
        planned = eye.planned("pier")
        area = areas.joined(eye.around(self._pier, _READ), *planned) if planned else WHOLE
        pier = eye.read("pier", area, self._pier.reading.north)
        self._changed_elsewhere, self.lost = False, True
        return pier is not None and self._take(eye, record, pier)

    def _take(self, eye: Eye, record: Record, pier: Found) -> bool:
        fitted = record.fit(Picture((Sighting.of(pier.reading),), steady=True))
        if not fitted or not isinstance(picture := fitted.evidence[-1], Picture):
            return False
        (sighting,), last, state = picture.sightings, self._sighting, record.state
        as_before = last.tokens and _what_it_shows(last) == _what_it_shows(sighting)
        if not (as_before and not (last.unsure or last.covered or state.doubts) and self._lies_as(state)):
            sight = Sight.of(Sighting.of(pier.reading), record.time)
            counts = self._spares.add(sight, colours_of(eye.frame, pier))
            record.add(replace(picture, sightings=(replace(sighting, spares=counts),)))
        self._pier, self._sighting, self._quarters = pier, sighting, fitted.quarters
        self._spot = Spot(eye.around(pier, _WATCHED), eye.now)
        self.lost = self._taught = False
        return True

    def _lies_as(self, state: PierState) -> bool:
        return trimmed(pier_in(self._sighting)).keys() == state.tokens().keys()

    def find(self, eye: Eye, record: Record, things: Sequence[Found]) -> bool:
        pier = pier_among(things)
        if pier and self.lost:
            self._changes.settled(eye.stillness, eye.now)  # this reading covers them
            return self._take(eye, record, pier)
        return bool(pier and record.fit(Picture((Sighting.of(pier.reading),), steady=True)))

    def teach(self, eye: Eye, state: PierState) -> None:
        """The cards that are beyond doubt."""
        if self._pier and not self._taught and self._lies_as(state):
            self._taught, corner = True, north_west(pier_in(self._sighting))

            def as_read(place: Place) -> Place:
                return turned_place(step(place, corner), self._sighting.shape, -self._quarters)

            sure = state.tokens().keys() - set(state.doubted_places(0))
            eye.remember(self._pier.reading, {as_read(place): state.tokens()[place] for place in sure})
