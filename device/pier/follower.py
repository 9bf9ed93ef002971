"""Watches the pier, and the rest of the table for the drawn card."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.plan import WHOLE, Area
from device.stillness import Changes
from device.view import Sighting, Spot, View
from table.pier.spares import Colours
from table.pier.state import PierState
from table.pier.tracking import PierTracker
from vision import areas, photo
from vision.lattice import outline, points

# In cards, round the pier: where a movement counts, and how much is read at the least. A push can carry a card two.
_WATCHED, _READ = 2.0, 3.5
_COLOUR_PIXELS = 768  # across the picture, when colours are counted
_VIVID, _BLACK = 130, 45  # of 255: the least saturation and brightness at which a pixel is counted by its hue
_HUE_STEP, _GREY_STEP = 6, 43  # of OpenCV's 180 hues, and of 256 greys
_HUES = 180 // _HUE_STEP
_COLOURS = _HUES + 256 // _GREY_STEP + 1


def pier_among(things: Sequence[Sighting]) -> Sighting | None:
    """The pier, if there is one."""
    return next((thing for thing in things if thing.reading.subject == "pier"), None)


def _colours(frame: np.ndarray, pier: Sighting) -> Colours:
    """The colours of each card, and of the rest of the picture, by which the spare inspectors are counted."""
    small = photo.fitted(frame, _COLOUR_PIXELS)
    scale, places = small.shape[1] / frame.shape[1], list(pier.reading.tokens)
    owners = np.zeros(small.shape[:2], np.uint8)  # 0 for the table, then each card's number
    for number, centre in enumerate(points(places), start=1):
        corners = pier.lattice.pixels(centre + outline((1, 1))) * scale
        cv2.fillConvexPoly(owners, np.rint(corners).astype(np.int32), (number,))
    # Brightness is left out but for black and white, so that the counts outlast a change of light.
    hue, saturation, value = cv2.split(cv2.cvtColor(small, cv2.COLOR_BGR2HSV))
    colour = np.where((saturation > _VIVID) & (value > _BLACK), hue // _HUE_STEP, _HUES + value // _GREY_STEP)
    counts = np.bincount((owners.astype(int) * _COLOURS + colour).ravel(), minlength=(len(places) + 1) * _COLOURS)
    elsewhere, *on_cards = counts.reshape(-1, _COLOURS)
    return Colours(dict(zip(places, on_cards, strict=True)), elsewhere)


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
        self.lost = not self.tracker.see(pier.reading, _colours(view.frame, pier))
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
