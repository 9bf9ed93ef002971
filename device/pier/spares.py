"""Counts the spare inspectors that lie by the pier, because one that has gone was put somewhere.

Nothing is known of their look until one plainly stands on a card. Its colours are then those that no bare card has,
and that have become scarcer on the rest of the table.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from device.eye import Spotted
from scoring.fields import Place
from scoring.pier.cards import INSPECTORS
from table.pier.tracker.sights import FIRM, Sight
from vision import photo
from vision.lattice import outline, points

_OWN_COLOUR = 4  # times as much of a colour as any bare card has
_SPARES_SHOW = (0.3, 3.0)  # the least and the most of a colour on one spare, against the inspector on the card
_WHOLE = 0.3  # how near to a whole number a count must come to be believed
_COLOUR_PIXELS = 768  # across the picture, when colours are counted
# Of 255: the least saturation and brightness at which a pixel is counted by its hue.
_VIVID = 130
_BLACK = 45
_HUE_STEP = 6  # of OpenCV's 180 hues
_GREY_STEP = 43  # of 256 greys
_HUES = 180 // _HUE_STEP
_COLOURS = _HUES + 256 // _GREY_STEP + 1


@dataclass(frozen=True)
class Colours:
    """How many pixels have each colour: on each of the pier's cards, and elsewhere in the picture."""

    cards: Mapping[Place, np.ndarray]
    elsewhere: np.ndarray


def colours_of(frame: np.ndarray, pier: Spotted) -> Colours:
    """The colours of each card, and of the rest of the picture, by which the spare inspectors are counted."""
    small = photo.fitted(frame, _COLOUR_PIXELS)
    scale = small.shape[1] / frame.shape[1]
    places = list(pier.reading.tokens)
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


class Spares:
    """Pictures are known by their times."""

    def __init__(self) -> None:
        self._placed_at_first = 0
        self._elsewhere: dict[int, np.ndarray] = {}
        self._bare: np.ndarray | None = None  # the most of each colour on any card without an inspector
        self._colours: np.ndarray | None = None  # which ones are the inspectors'

    def add(self, sight: Sight, colours: Colours) -> list[tuple[int, int]]:
        """Takes the next picture. Returns the time and the spares of each picture that has only now been counted."""
        # A picture with a time as late as this one's has been undone.
        self._elsewhere = {time: earlier for time, earlier in self._elsewhere.items() if time < sight.time}
        self._elsewhere[sight.time] = colours.elsewhere
        uncounted = [sight.time]
        if self._colours is None:
            uncounted = list(self._elsewhere)
            odds = {place: sight.inspector[sight.places[place]] for place in colours.cards if place in sight.places}
            for bare in (colours.cards[place] for place in odds if odds[place] < -FIRM):
                self._bare = bare if self._bare is None else np.maximum(self._bare, bare)
            inspected = [colours.cards[place] for place in odds if odds[place] > FIRM]
            if len(self._elsewhere) == 1:
                self._placed_at_first = len(inspected)
            elif len(inspected) > self._placed_at_first:
                self._learn(np.mean(inspected, axis=0), sight.time, INSPECTORS - len(inspected))
        return [(time, count) for time in uncounted if (count := self._count(time)) is not None]

    @property
    def _at_first(self) -> tuple[int, np.ndarray]:
        """The spares in the first picture, and the colours round its pier."""
        return INSPECTORS - self._placed_at_first, next(iter(self._elsewhere.values()))

    def _learn(self, inspected: np.ndarray, time: int, spare: int) -> None:
        """Keeps the colours only if they count the spares rightly now."""
        count, first = self._at_first
        if self._bare is None or count <= 0:
            return
        least, most = (share * count * inspected for share in _SPARES_SHOW)
        self._colours = (inspected > _OWN_COLOUR * self._bare) & (least < first) & (first < most)
        if self._count(time) != spare:
            self._colours = None

    def _count(self, time: int) -> int | None:
        """The spares in a picture; None if that cannot be told."""
        if self._colours is None or not self._colours.any():
            return None
        at_first, first = self._at_first
        count = at_first * self._elsewhere[time][self._colours].sum() / first[self._colours].sum()
        return round(count) if abs(count - round(count)) < _WHOLE else None
