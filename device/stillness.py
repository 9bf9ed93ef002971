"""When each part of the picture last changed, and which parts have come to rest looking different."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from calibration.plan import Area
from vision import areas

SETTLE_SECONDS = 0.38  # two frames of a live camera
_WIDTH = 320  # pixels at which frames are compared; a block of cubes is about nine of them
_LEAST_CHANGE, _NOISE_TIMES = 9, 6  # of 255; and against the noise, which is larger in a dim room
_FLICKER = 1.25  # the most by which a lamp's flicker or a passing cloud scales the whole picture
_MUCH = 0.2  # of the picture
_RESTING_SECONDS, _RESTING_INTERVAL = 2.0, 0.5  # after so long without a change, frames are compared only so often
_MOST_PATCHES = 5


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)


def _differing(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """A mask of where two small pictures differ by more than their noise."""
    blue, green, red = cv2.split(cv2.absdiff(after, before))
    change = cv2.max(cv2.max(blue, green), red)
    quiet = np.sort(change[::6, ::6], axis=None)
    least = np.clip(_NOISE_TIMES * int(quiet[len(quiet) // 4]), _LEAST_CHANGE, 3 * _LEAST_CHANGE)
    return cv2.erode((change > least).astype(np.uint8), _square(2))


class Stillness:
    """Compares each frame with how each spot looked when it last changed, so that slow moves add up.

    `picture` is that small picture, and `times` has the time of each spot's last change.
    """

    def __init__(self) -> None:
        self.picture: np.ndarray = np.zeros((0, 0, 3), np.uint8)
        self.times = np.zeros((1, 1))
        self.last_change = self._compared_at = -math.inf
        self.brightness = 0.0

    def see(self, frame: np.ndarray, now: float) -> None:
        """Takes the next frame. `now` is in seconds."""
        if now - self.last_change > _RESTING_SECONDS and now - self._compared_at < _RESTING_INTERVAL:
            return
        self._compared_at = now
        size = _WIDTH, max(round(_WIDTH * frame.shape[0] / frame.shape[1]), 1)
        small = cv2.blur(cv2.resize(cv2.resize(frame, (2 * size[0], 2 * size[1])), size), (3, 3))
        self.brightness = sum(cv2.mean(small)) / 3
        if small.shape != self.picture.shape:
            self.picture, self.times, self.last_change = small, np.full(small.shape[:2], float(now)), now
            return
        gain = float(np.median((self.picture[::8, ::8, 1] + 1.0) / (small[::8, ::8, 1] + 1.0)))
        if 1 / _FLICKER < gain < _FLICKER:
            small = cv2.convertScaleAbs(small, alpha=gain)
        moved = _differing(self.picture, small)
        if count := cv2.countNonZero(moved):
            # Where much has changed, the faint changes round it go too, or they would trickle in later.
            around = cv2.dilate(moved, _square(7)).astype(bool) | (count > _MUCH * moved.size)
            self.picture[around], self.times[around], self.last_change = small[around], now, now

    def changed_at(self, area: Area) -> float:
        """When anything in the area last changed."""
        return float(areas.crop(self.times, area).max())

    def is_still(self, area: Area, now: float) -> bool:
        """Whether the area has settled."""
        return self.changed_at(area) <= now - SETTLE_SECONDS


class Changes:
    """Reports each lasting change once. A hand that comes and goes is none. At first, everything is new."""

    def __init__(self) -> None:
        self._picture: np.ndarray = np.zeros((0, 0, 3), np.uint8)
        self._times = np.zeros((0, 0))
        self._up_to = -math.inf

    def settled(self, stillness: Stillness, now: float, ignoring: Iterable[Area] = ()) -> list[Area]:
        """The areas that have come to rest since the last call, and look different."""
        if stillness.last_change <= self._up_to:
            return []
        if self._times.shape != stillness.times.shape:
            self._picture, self._times = stillness.picture.copy(), np.full(stillness.times.shape, -math.inf)
        moving = cv2.dilate((stillness.times > now - SETTLE_SECONDS).astype(np.uint8), _square(15)).astype(bool)
        if not moving.any():
            self._up_to = stillness.last_change
        rested = (stillness.times > self._times) & ~moving
        different = rested & (_differing(self._picture, stillness.picture).astype(bool) | (self._times == -math.inf))
        self._picture[rested], self._times[rested] = stillness.picture[rested], stillness.times[rested]
        for area in ignoring:
            areas.crop(different, area)[:] = False
        _, _, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(different.astype(np.uint8), _square(5)))
        found = [areas.enclosing(different, np.array([(x, y), (x + w, y + h)])) for x, y, w, h, _ in boxes[1:]]
        return found if len(found) <= _MOST_PATCHES else [areas.joined(*found)]
