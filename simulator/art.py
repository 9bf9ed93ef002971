"""Lettering and drawings for invented editions, made from nothing but strokes and shapes."""

from random import Random

import cv2
import numpy as np

from simulator import illustration, paint, surfaces

_STROKE_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)
_SIZE = 96


def trimmed(sprite: np.ndarray) -> np.ndarray:
    """A mask or BGRA sprite, cut to what it shows."""
    alpha = sprite if sprite.ndim == 2 else np.ascontiguousarray(sprite[..., 3])
    left, top, width, height = cv2.boundingRect(alpha)
    return sprite[top : top + height, left : left + width] if width else sprite


class Art:
    """The art that ships. Training widens it with installed fonts and libraries of pictures."""

    def text(self, words: str, typeface: int) -> np.ndarray:
        """A mask of `words`; any integer names a typeface."""
        mask = np.zeros((110, 70 * len(words) + 30), np.uint8)
        font, weight = _STROKE_FONTS[typeface % 3], 3 + typeface // 3 % 4
        cv2.putText(mask, words, (10, 80), font, 2.4, (255,), weight, cv2.LINE_AA)
        return trimmed(mask)

    def drawing(self, rng: Random, subject: str) -> np.ndarray:
        """A BGRA sprite of a building (by its letter), a "vendor", a "mouse" or a "thing"."""
        canvas = paint.sheet(_SIZE, _SIZE, (0, 0, 0))
        body, trim = (paint.mix(paint.pick(rng, "any"), paint.WHITE, 0.1) for _ in range(2))
        if subject in ("vendor", "mouse"):
            _face(rng, canvas, paint.pick(rng, "grey") if subject == "mouse" else body, subject)
        elif subject == "P":
            for _ in range(rng.randint(1, 3)):
                x, y = rng.uniform(0.3, 0.7), rng.uniform(0.3, 0.5)
                paint.box(canvas, (x - 0.05, y, x + 0.05, y + 0.48), paint.pick(rng, "brown"))
                paint.disc(canvas, x, y, rng.uniform(0.2, 0.3), paint.pick(rng, "green"))
        elif subject in ("H", "S", "F"):
            _building(rng, canvas, subject, body, trim)
        else:
            for _ in range(rng.randint(2, 6)):
                corners = [(rng.random(), rng.random()) for _ in range(rng.randint(3, 5))]
                paint.polygon(canvas, corners, rng.choice([body, trim]))
                paint.disc(canvas, rng.uniform(0.3, 0.7), rng.uniform(0.3, 0.7), 0.15, trim)
        alpha = np.where(canvas.max(axis=2) > 12, 255, 0).astype(np.uint8)
        return trimmed(np.dstack([canvas, alpha]))

    def picture(self, rng: Random, subject: str) -> np.ndarray:
        """A detailed BGRA sprite, of the same subjects as `drawing`, or of a "plant"."""
        sprite = self.drawing(rng, "P" if subject == "plant" else subject)
        return illustration.outlined(illustration.weathered(rng, sprite), (50, 45, 45))

    def table(self, rng: Random, busy: bool) -> np.ndarray:
        """A square of table top."""
        return surfaces.surface(rng, busy)


def _face(rng: Random, canvas: np.ndarray, fur: paint.Colour, subject: str) -> None:
    for side in (-1, 1):
        if subject == "mouse":
            paint.disc(canvas, 0.5 + side * 0.28, 0.27, 0.21, fur)
            paint.disc(canvas, 0.5 + side * 0.28, 0.27, 0.13, (190, 175, 240))
        else:
            ear = [(0.5 + side * x, y) for x, y in ((0.05, 0.35), (0.33, 0.08), (0.34, 0.55))]
            paint.polygon(canvas, ear, fur)
    paint.disc(canvas, 0.5, 0.6, rng.uniform(0.28, 0.36), fur)
    for side in (-1, 1):
        paint.disc(canvas, 0.5 + side * 0.13, 0.55, 0.04, paint.BLACK)
    paint.disc(canvas, 0.5, 0.7, 0.05, (140, 120, 220))


def _building(rng: Random, canvas: np.ndarray, letter: str, wall: paint.Colour, roof: paint.Colour) -> None:
    eaves = rng.uniform(0.35, 0.5)
    paint.box(canvas, (0.12, eaves, 0.88, 0.95), wall)
    if letter == "H":
        paint.polygon(canvas, [(0.02, eaves), (0.5, 0.05), (0.98, eaves)], roof)
    elif letter == "S":
        for stripe in range(6):
            left = 0.05 + 0.15 * stripe
            paint.box(canvas, (left, 0.2, left + 0.15, eaves), (roof, paint.WHITE)[stripe % 2])
    else:
        for left in (0.2, 0.6):
            paint.box(canvas, (left, rng.uniform(0.02, 0.2), left + 0.14, eaves), roof)
    for left in (0.22, 0.58):
        paint.box(canvas, (left, 0.6, left + 0.2, rng.choice([0.78, 0.95])), roof)
