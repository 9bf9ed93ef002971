"""Parts of a picture of the whole table."""

from collections.abc import Iterable

import cv2
import numpy as np

from calibration.plan import Area
from vision.lattice import Lattice, cut, outline

_SAMPLES, _INNER = 6, slice(1, 5)  # across a place; the outer ones are left out, as they show its neighbours
_BLACK = 12  # of 255: added before taking logarithms, so that noise in dark places counts for little


def bounds(picture: np.ndarray, area: Area) -> tuple[int, int, int, int]:
    """The area in whole pixels; never empty."""
    height, width = picture.shape[:2]
    left, top = min(int(area[0] * width), width - 1), min(int(area[1] * height), height - 1)
    return left, top, max(round(area[2] * width), left + 1), max(round(area[3] * height), top + 1)


def crop(picture: np.ndarray, area: Area) -> np.ndarray:
    """A view of the area, not a copy."""
    left, top, right, bottom = bounds(picture, area)
    return picture[top:bottom, left:right]


def enclosing(picture: np.ndarray, pixels: np.ndarray) -> Area:
    """The smallest area with all of these points that lie in the picture."""
    shares = np.clip(pixels / picture.shape[1::-1], 0, 1)
    (left, top), (right, bottom) = shares.min(axis=0).tolist(), shares.max(axis=0).tolist()
    return left, top, right, bottom


def around(picture: np.ndarray, lattice: Lattice, shape: tuple[int, int], margin: float) -> Area:
    """The area of a grid, with `margin` places to spare on each side."""
    return enclosing(picture, lattice.pixels(outline(shape) + outline((1, 1)) * 2 * margin))


def widened(picture: np.ndarray, area: Area, pixels: float) -> Area:
    """The area with so many pixels more on each side."""
    return enclosing(picture, np.reshape(bounds(picture, area), (2, 2)) + np.array([[-pixels], [pixels]]))


def joined(*areas: Area) -> Area:
    """The smallest area that holds all of these."""
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def centre(area: Area) -> np.ndarray:
    """As shares of the picture's width and height."""
    return np.array([area[0] + area[2], area[1] + area[3]]) / 2


def holds(area: Area, point: np.ndarray) -> bool:
    """Whether a point, given as shares of the picture, lies in the area."""
    return bool(area[0] <= point[0] <= area[2] and area[1] <= point[1] <= area[3])


def without(picture: np.ndarray, areas: Iterable[Area]) -> np.ndarray:
    """A copy with these areas painted out."""
    copy = picture.copy()
    for area in areas:
        part = crop(copy, area)
        cv2.rectangle(part, (0, 0), part.shape[1::-1], cv2.mean(part), cv2.FILLED)
    return copy


def balanced(picture: np.ndarray, gains: tuple[float, ...]) -> np.ndarray:
    """The picture with its blue, green and red multiplied by a plan's gains."""
    return picture if set(gains) == {1} else cv2.transform(picture, np.diag(np.array(gains, float)))


def looks(picture: np.ndarray, lattice: Lattice, shape: tuple[int, int]) -> np.ndarray:
    """A few log colours from each place of a grid, shaped (places, samples, 3): enough to tell that one has changed."""
    rows, columns = shape
    middle, span = (np.array([[columns, rows]]) - 1) / 2, np.array([columns, rows])
    fine = cut(picture, lattice, middle, span, (4 * _SAMPLES * columns, 4 * _SAMPLES * rows))[0]
    coarse = cv2.resize(fine, (_SAMPLES * columns, _SAMPLES * rows), interpolation=cv2.INTER_AREA)
    places = coarse.reshape(rows, _SAMPLES, columns, _SAMPLES, 3).swapaxes(1, 2)[:, :, _INNER, _INNER]
    return np.log(places.reshape(rows * columns, -1, 3).astype(np.float32) + _BLACK)
