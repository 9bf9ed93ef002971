"""When each part of the picture last changed, and which parts have come to rest looking different."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from calibration.plan import Area
from vision import areas

SETTLE_SECONDS = 0.38  # two frames of a live camera
_WIDTH = 320  # pixels at which frames are compared; a block of cubes is about nine of them
_LEAST_CHANGE = 9  # of 255
_NOISE_TIMES = 6  # a change must also be this many times the noise, which is larger in a dim room
_FLICKER = 1.25  # the most by which a lamp's flicker or a passing cloud scales the whole picture
_MUCH = 0.2  # of the picture
_RESTING_SECONDS = 2.0  # after so long without a change,
_RESTING_INTERVAL = 0.5  # frames are compared only this often
_MOST_SHAKE = 2.5  # pixels; a camera that has moved further was bumped
_LEAST_CORNERS = 8  # to tell a shake by
_SPECK_PIXELS = 40  # a change no larger may be a cube, or only a glint or a flaw in the video,
_LASTING_SECONDS = 0.9  # so it counts once it has stayed for this long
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


def _halved(picture: np.ndarray) -> np.ndarray:
    return cv2.blur(cv2.resize(picture, None, fx=0.5, fy=0.5), (3, 3))


def _shake(before: np.ndarray, after: np.ndarray) -> np.ndarray | None:
    """The 2×3 matrix by which most of a small picture has moved. None if that is more than a shake, or unclear."""
    before = cv2.cvtColor(before, cv2.COLOR_BGR2GRAY)
    after = cv2.cvtColor(after, cv2.COLOR_BGR2GRAY)
    corners = cv2.goodFeaturesToTrack(before, maxCorners=60, qualityLevel=0.02, minDistance=12)
    if corners is None or len(corners) < _LEAST_CORNERS:
        return None
    moved, _, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(11, 11), maxLevel=1)
    matrix, agreeing = cv2.estimateAffinePartial2D(corners, moved, ransacReprojThreshold=0.3)
    if matrix is None or agreeing.mean() < 0.5:
        return None
    return matrix if np.abs(cv2.transform(corners, matrix) - corners).max() <= _MOST_SHAKE else None


def _larger_than_specks(mask: np.ndarray) -> np.ndarray:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    return np.asarray(mask.astype(bool) & (stats[:, cv2.CC_STAT_AREA] > _SPECK_PIXELS)[labels.astype(int)])


class Stillness:
    """Compares each frame with how each spot looked when it last changed, so that slow moves add up.

    `picture` is that small picture, and `times` has the time of each spot's last change.
    A stand that shakes, a lamp that flickers and specks that come and go are no changes.
    """

    def __init__(self) -> None:
        self.picture: np.ndarray = np.zeros((0, 0, 3), np.uint8)
        self.times: np.ndarray = np.zeros((1, 1))
        self.last_change = -math.inf
        self.brightness = 0.0
        self._compared_at = -math.inf
        self._differing_since: np.ndarray = np.zeros((1, 1))  # infinite where the last frame was like `picture`

    def see(self, frame: np.ndarray, now: float) -> None:
        """Takes the next frame. `now` is in seconds."""
        if now - self.last_change > _RESTING_SECONDS and now - self._compared_at < _RESTING_INTERVAL:
            return
        self._compared_at = now
        height = max(round(_WIDTH * frame.shape[0] / frame.shape[1]), 1)
        double = cv2.resize(frame, (2 * _WIDTH, 2 * height))
        small = _halved(double)
        self.brightness = sum(cv2.mean(small)) / 3
        if small.shape != self.picture.shape:
            self.picture = small
            self.times = np.full(small.shape[:2], float(now))
            self._differing_since = np.full(small.shape[:2], math.inf)
            self.last_change = now
            return
        small = self._lit_alike(small)
        differing = _differing(self.picture, small)
        if differing.any() and (shake := _shake(self.picture, small)) is not None:
            small = self._steadied(double, shake)
            differing = _differing(self.picture, small)
        self._differing_since = np.where(differing, np.minimum(self._differing_since, now), math.inf)
        if differing.any():
            # A small change that has lasted is at rest already, so it never holds up the settling.
            self._take(small, self._differing_since <= now - _LASTING_SECONDS, now - SETTLE_SECONDS)
            self._take(small, _larger_than_specks(differing), now)

    def _lit_alike(self, small: np.ndarray) -> np.ndarray:
        gain = float(np.median((self.picture[::8, ::8, 1] + 1.0) / (small[::8, ::8, 1] + 1.0)))
        return cv2.convertScaleAbs(small, alpha=gain) if 1 / _FLICKER < gain < _FLICKER else small

    def _steadied(self, double: np.ndarray, shake: np.ndarray) -> np.ndarray:
        """The small picture with the shake undone. That is done at double size, where it blurs less."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        size = double.shape[1], double.shape[0]
        moved_back = cv2.warpAffine(double, shake * (1, 1, 2), size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        rim = math.ceil(_MOST_SHAKE)  # which may have been out of view, so is taken to be as it was
        steadied = self.picture.copy()
        steadied[rim:-rim, rim:-rim] = self._lit_alike(_halved(moved_back))[rim:-rim, rim:-rim]
        return steadied

    def _take(self, small: np.ndarray, changed: np.ndarray, at: float) -> None:
        if not changed.any():
            return
        # Where much has changed, the faint changes round it go too, or they would trickle in later.
        around = cv2.dilate(changed.astype(np.uint8), _square(7)).astype(bool) | (changed.mean() > _MUCH)
        self.picture[around] = small[around]
        self.times[around] = np.maximum(self.times[around], at)
        self._differing_since[around] = math.inf
        self.last_change = max(self.last_change, at)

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
        self._times: np.ndarray = np.zeros((0, 0))
        self._up_to = -math.inf

    def settled(self, stillness: Stillness, now: float, ignoring: Iterable[Area] = ()) -> list[Area]:
        """The areas that have come to rest since the last call, and look different."""
        if stillness.last_change <= self._up_to:
            return []
        if self._times.shape != stillness.times.shape:
            self._picture = stillness.picture.copy()
            self._times = np.full(stillness.times.shape, -math.inf)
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
