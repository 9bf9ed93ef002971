"""Colours and flat drawing. Pictures are BGR bytes; places on them are fractions of their size."""

import colorsys
from collections.abc import Sequence
from functools import cache
from random import Random

import cv2
import numpy as np

Colour = tuple[float, float, float]
Box = tuple[float, float, float, float]
WHITE: Colour = (250, 250, 250)
BLACK: Colour = (20, 20, 20)

# The span of hue (degrees), saturation and value that a printer might call by each name.
NAMED = {
    "red": ((-16, 14), (0.55, 0.95), (0.55, 0.98)),
    "blue": ((194, 232), (0.45, 0.95), (0.45, 0.95)),
    "green": ((90, 160), (0.42, 0.9), (0.36, 0.82)),
    "black": ((0, 360), (0, 0.2), (0.06, 0.27)),
    "grey": ((0, 360), (0, 0.07), (0.47, 0.78)),
    "white": ((0, 360), (0, 0.07), (0.86, 1)),
    "teal": ((160, 185), (0.6, 1), (0.5, 0.9)),
    "orange": ((17, 35), (0.6, 1), (0.88, 1)),
    "yellow": ((46, 70), (0.55, 1), (0.78, 1)),
    "purple": ((268, 305), (0.45, 0.9), (0.45, 0.85)),
    "brown": ((18, 42), (0.28, 0.65), (0.45, 0.85)),
    "lawn": ((72, 140), (0.25, 0.68), (0.48, 0.86)),
    "cream": ((28, 60), (0.03, 0.25), (0.86, 1)),
    "skin": ((10, 28), (0.22, 0.55), (0.38, 0.95)),
    "sky": ((185, 215), (0.08, 0.4), (0.78, 1)),
    "sand": ((30, 52), (0.15, 0.45), (0.68, 0.95)),
    "any": ((0, 360), (0.05, 0.9), (0.2, 1)),
}


def pick(rng: Random, name: str) -> Colour:
    """A random colour that people would call `name`."""
    hue, saturation, value = (rng.uniform(*span) for span in NAMED[name])
    red, green, blue = colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)
    return 255 * blue, 255 * green, 255 * red


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """`a` with `share` of `b` stirred in."""
    blue, green, red = (x + (y - x) * share for x, y in zip(a, b, strict=True))
    return blue, green, red


def lightness(colour: Sequence[float]) -> float:
    return 0.11 * colour[0] + 0.59 * colour[1] + 0.3 * colour[2]


def sheet(width: int, height: int, colour: Colour) -> np.ndarray:
    picture = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(picture, (0, 0), (width, height), colour, -1)
    return picture


def polygon(picture: np.ndarray, points: Sequence | np.ndarray, colour: Colour) -> None:
    scaled = np.asarray(points) * (picture.shape[1], picture.shape[0]) - 0.5
    cv2.fillPoly(picture, [np.int32(scaled * 16)], colour, cv2.LINE_AA, 4)  # type: ignore[list-item]


def box(picture: np.ndarray, where: Box, colour: Colour) -> None:
    height, width = picture.shape[:2]
    left, top, right, bottom = where
    start = round(left * width), round(top * height)
    end = max(start[0], round(right * width) - 1), max(start[1], round(bottom * height) - 1)
    cv2.rectangle(picture, start, end, colour, -1)


def disc(picture: np.ndarray, x: float, y: float, radius: float, colour: Colour) -> None:
    """`radius` is a fraction of the shorter side."""
    height, width = picture.shape[:2]
    centre = int(x * width * 16), int(y * height * 16)
    cv2.circle(picture, centre, int(radius * min(width, height) * 16), colour, -1, cv2.LINE_AA, 4)


def inked(mask: np.ndarray, colour: Colour) -> np.ndarray:
    """A BGRA sprite of one colour, in the shape of `mask`."""
    return np.dstack([sheet(mask.shape[1], mask.shape[0], colour), mask])


def opaque(picture: np.ndarray) -> np.ndarray:
    """A picture as a BGRA sprite."""
    return cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)


def blend(under: np.ndarray, over: np.ndarray, alpha: np.ndarray) -> None:
    weight = alpha.astype(np.float32) * np.float32(1 / 255)
    under[:] = cv2.blendLinear(np.ascontiguousarray(over), under, weight, 1 - weight)


def stamp(picture: np.ndarray, sprite: np.ndarray, x: float, y: float, size: float, widest: float = 0.95) -> None:
    """Centre a BGRA sprite at (x, y), as tall as `size` of the picture's shorter side."""
    height, width = picture.shape[:2]
    tall = max(2, round(size * min(width, height)))
    wide = max(2, min(round(tall * sprite.shape[1] / sprite.shape[0]), int(widest * width)))
    sprite = cv2.resize(sprite, (wide, tall), interpolation=cv2.INTER_AREA)
    left, top = round(x * width - wide / 2), round(y * height - tall / 2)
    sprite = sprite[max(0, -top) : max(0, height - top), max(0, -left) : max(0, width - left)]
    if sprite.size:
        under = picture[max(0, top) :, max(0, left) :][: sprite.shape[0], : sprite.shape[1]]
        blend(under, sprite[..., :3], sprite[..., 3])


@cache
def _noise_bank() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((2048, 2048), dtype=np.float32)


def noise(rng: Random, width: int, height: int, across: int, down: int) -> np.ndarray:
    """Smooth unit noise with `across` by `down` bumps."""
    across, down = min(max(across, 2), 2000), min(max(down, 2), 2000)
    top, left = rng.randrange(2048 - down), rng.randrange(2048 - across)
    bumps = _noise_bank()[top : top + down, left : left + across]
    return cv2.resize(bumps, (width, height), interpolation=cv2.INTER_CUBIC)


def shaded(picture: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """The picture times a one-channel gain."""
    return cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)


def mottled(rng: Random, picture: np.ndarray, strength: float, bumps: int) -> np.ndarray:
    height, width = picture.shape[:2]
    return shaded(picture, 1 + strength * noise(rng, width, height, bumps, bumps))
