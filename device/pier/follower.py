"""Watches the pier, and the rest of the table for the drawn card."""

from collections.abc import Sequence

from calibration.plan import WHOLE, Area
from device.stillness import Changes
from device.view import Sighting, Spot, View
from table.pier.state import PierState
from table.pier.tracking import PierTracker
from vision import areas

# In cards, round the pier: where a movement counts, and how much is read at the least. A push can carry a card two.
_WATCHED, _READ = 2.0, 3.5


def pier_among(things: Sequence[Sighting]) -> Sighting | None:
    """The pier, if there is one."""
    return next((thing for thing in things if thing.reading.subject == "pier"), None)


class PierFollower:
    """See `device.following.Follower`."""

    def __init__(self, state: PierState) -> None:
        self.tracker, self.lost = PierTracker(state), True
        self._pier: Sighting | None = None
        self._spot: Spot | None = None
        self._changes, self._changed_elsewhere = Changes(), False

    @property
    def areas(self) -> list[Area]:
        return [self._spot.area] if self._spot else []

    def latest(self, subject: str, seat: int | None) -> Sighting | None:
        return self._pier

    def look(self, view: View) -> bool:
        if not self._pier or not self._spot:
            return False
        self._changed_elsewhere |= bool(self._changes.settled(view.stillness, view.now, ignoring=self.areas))
        # An arm at the table's edge must not hold things up, so only the pier's own surroundings need be still.
        if not self._spot.due(view) and not (self._changed_elsewhere and self._spot.quiet_until == view.now):
            return False
        planned = view.planned("pier")
        area = areas.joined(view.around(self._pier, _READ), *planned) if planned else WHOLE
        pier = view.read("pier", area, self._pier.reading.north)
        self._changed_elsewhere, self.lost = False, True
        return pier is not None and self._take(view, pier)

    def _take(self, view: View, pier: Sighting) -> bool:
        self.lost = not self.tracker.see(pier.reading)
        if not self.lost:
            self._pier, self._spot = pier, Spot(view.around(pier, _WATCHED), view.now)
        return not self.lost

    def find(self, view: View, things: Sequence[Sighting]) -> bool:
        pier = pier_among(things)
        if not pier or not self.tracker.recognises(pier.reading):
            return False
        if self.lost:
            self._changes.settled(view.stillness, view.now)  # this reading covers them
            self._take(view, pier)
        return True
