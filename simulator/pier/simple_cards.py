"""Card faces in a simple style: a small picture on a flat colour."""

from random import Random

import cv2
import numpy as np

from simulator import paint
from simulator.art import Art
from simulator.scene import Point

_STYLES = ["full", "full", "frame", "frame", "awning", "band", "corner", "panel", "scene"]
_WORDS = ["FISH", "Tea", "market", "Crab", "PIER", "fresh", "Noodle", "stall"]


class SimpleCards:
    """`pixels` is a face's width and height. Each of `numbers` is an x, a y and a height, as shares of the face."""

    has_a_picture_for_each_number = False  # a few small drawings may take turns

    def __init__(self, rng: Random, seed: int, art: Art, size: Point, pixels: tuple[int, int]) -> None:
        self._seed, self._art, self._pixels = seed, art, pixels
        pastel = rng.choice([0, 0, 0, 0.15, 0.3])
        self._colours = {
            letter: paint.mix(paint.pick(rng, name), paint.WHITE, pastel)
            for letter, name in (("R", "red"), ("B", "blue"))
        }
        self.paper = paint.pick(rng, rng.choice(["cream"] * 4 + ["white"] * 2 + ["brown", "black"]))
        self._style, self._typeface = rng.choice(_STYLES), rng.randrange(10**6)
        self.corner_radius = rng.choice([0, 0, rng.uniform(2, 6)])
        self._digit_size = rng.choice([rng.uniform(0.13, 0.24)] * 2 + [rng.uniform(0.2, 0.5)])
        inset = self._digit_size * 0.55 + rng.uniform(0.04, 0.1)
        x, y = (inset * min(size) / side for side in size)
        spots = [(x, y), (x, y), (1 - x, y), (0.5, y), (0.5, 1 - y), (x, 1 - y), (1 - x, 1 - y)]
        self._digit_at = rng.choice(spots + [(0.5, 0.5)] * (1 + 3 * (self._digit_size > 0.33)))
        self.numbers = [(*self._digit_at, self._digit_size)]
        style = self._rng("number")
        self._badge, self._twice = style.choice([None, None, None, "white", "paper", "colour"]), style.random() < 0.2
        self._tinted, self._outlined, self._digit_width = (
            style.random() < 0.5,
            style.random() < 0.2,
            style.uniform(0.85, 1.2),
        )
        if self._twice and self._digit_at[1] != 0.5:
            self.numbers.append((1 - self._digit_at[0], 1 - self._digit_at[1], self._digit_size))

    def _rng(self, part: str) -> Random:
        return Random(f"{self._seed} {part}")

    def _blank(self, colour: paint.Colour) -> np.ndarray:
        return paint.sheet(*self._pixels, colour)

    def _ground(self, colour: paint.Colour) -> np.ndarray:
        """A card's background in one colour."""
        rng, face = self._rng("ground"), self._blank(colour)
        edge, depth = rng.uniform(0.05, 0.14), rng.uniform(0.16, 0.36)
        pale = paint.mix(colour, rng.choice([self.paper, paint.WHITE]), rng.uniform(0.55, 1))
        if self._style == "frame":
            paint.box(face, (edge, edge, 1 - edge, 1 - edge), pale)
        elif self._style == "panel":
            face[:] = self.paper
            paint.box(face, (edge / 2, edge / 2, 1 - edge / 2, 1 - edge / 2), colour)
        elif self._style == "corner":
            face[:] = self.paper
            paint.disc(face, *self._digit_at, max(depth, self._digit_size * 0.8), colour)
        elif self._style != "full":
            face[:] = paint.mix(paint.pick(rng, "any"), pale, 0.4) if self._style == "scene" else pale
            if rng.random() < 0.6:
                counter = paint.mix(paint.pick(rng, "brown"), colour, rng.uniform(0, 0.6))
                paint.box(face, (0, rng.uniform(0.7, 0.88), 1, 1), counter)
            paint.box(face, (0, 0, 1, depth), colour)
            if self._style != "band":
                stripes, light = rng.randint(5, 11), paint.mix(colour, paint.WHITE, rng.uniform(0.5, 1))
                for n in range(1, stripes, 2):
                    paint.box(face, (n / stripes, 0, (n + 1) / stripes, depth), light)
            elif rng.random() < 0.5:
                face = np.ascontiguousarray(face[::-1])
        return face

    def _two_colour_ground(self) -> np.ndarray:
        red, blue = (self._ground(colour) for colour in self._colours.values())
        y, x = np.mgrid[0 : 1 : red.shape[0] * 1j, 0 : 1 : red.shape[1] * 1j]
        splits = [x < 0.5, x < 0.5, x > 0.5]
        if self._style in ("full", "frame", "panel"):
            splits += [x + y < 1, x < y, y < 0.5]
        elif self._style == "corner":
            splits = [x < self._digit_at[0]]
        return np.where(self._rng("split").choice(splits)[..., None], red, blue)

    def vendor(self, token: str) -> np.ndarray:
        """An edition's vendors are all different, or a few take turns."""
        cast = self._rng("cast").choice([1, 2, 3, 99, 99])
        return self._art.drawing(self._rng(f"vendor {self._rng(token).randrange(cast)}"), "vendor")

    def _decorate(self, face: np.ndarray, token: str) -> None:
        style, own = self._rng("pictures"), self._rng(token if self._seed % 3 else token[1:])
        x, y = (0.5 + (0.5 - at) * style.uniform(0, 0.45) for at in self._digit_at)
        size = style.uniform(0.3, 0.68)
        extras = [(style.uniform(0.15, 0.85), style.uniform(0.6, 0.85)) for _ in range(style.randrange(3))]
        captioned, stall_size = style.random() < 0.2, style.choice([0, 0.25, 0.3, 0.45])
        if token[1] == "-":
            if stall_size:
                paint.stamp(face, self._art.drawing(self._rng("stall"), "thing"), x, y, stall_size)
            return
        paint.stamp(face, self.vendor(token), x, y, size)
        for spot in extras:
            paint.stamp(face, self._art.drawing(own, "thing"), *spot, own.uniform(0.14, 0.26))
        if captioned:
            word = paint.inked(self._art.text(own.choice(_WORDS), self._typeface), paint.BLACK)
            paint.stamp(face, word, 0.5, 0.9 if self._digit_at[1] < 0.6 else 0.1, 0.08, 0.5)

    def _number(self, face: np.ndarray, token: str) -> None:
        size = self._digit_size
        colour = self._colours.get(token[0], (70, 40, 60))
        badge = {None: None, "white": paint.WHITE, "paper": self.paper, "colour": colour}[self._badge]
        x, y = self._digit_at
        mask = self._art.text(token[1], self._typeface)
        mask = cv2.resize(mask, None, fx=self._digit_width, fy=1)
        for _ in self.numbers:
            if self._twice:
                face[:] = face[::-1, ::-1].copy()
            if badge:
                paint.disc(face, x, y, size * 0.8, paint.mix(colour, paint.BLACK, 0.2))
                paint.disc(face, x, y, size * 0.72, badge)
            row, column = int(y * face.shape[0]), int(x * face.shape[1])
            reach = round(size * min(face.shape[:2]) * 0.4)
            under = face[row - reach : row + reach, column - reach : column + reach]
            behind = paint.lightness(cv2.mean(under))
            ink = paint.WHITE if behind < 150 else paint.BLACK
            if self._tinted and behind - paint.lightness(colour) > 50:
                ink = colour
            # No printer would leave a number to get lost in stripes or in a drawing.
            if self._outlined or cv2.cvtColor(under, cv2.COLOR_BGR2GRAY).std() > 28:
                halo = cv2.dilate(np.pad(mask, 5), np.ones((9, 9), np.uint8))
                rim = paint.BLACK if ink == paint.WHITE else paint.WHITE
                paint.stamp(face, paint.inked(halo, rim), x, y, size * len(halo) / len(mask))
            paint.stamp(face, paint.inked(mask, ink), x, y, size)

    def _momo(self, token: str) -> np.ndarray:
        rng = self._rng("momo")
        colour = paint.pick(rng, rng.choice(["yellow", "cream", "grey", "green", "purple", "brown"]))
        colour = self._colours.get(token[1:], paint.mix(colour, paint.WHITE, rng.uniform(0, 0.5)))
        face = self._ground(colour) if rng.random() < 0.4 else self._blank(colour)
        paint.stamp(face, self._art.drawing(rng, "mouse"), 0.5, 0.45, rng.uniform(0.4, 0.72))
        if rng.random() < 0.6:
            word = self._art.text(rng.choice(["MOMO", "Momo"]), self._typeface)
            ink = paint.mix(colour, paint.BLACK, 0.75)
            paint.stamp(face, paint.inked(word, ink), 0.5, rng.choice([0.86, 0.86, 0.12]), 0.11, 0.7)
        return face

    def front(self, token: str) -> np.ndarray:
        """The printed side of a card."""
        if token[0] == "M":
            return self._momo(token)
        colour = self._colours.get(token[0])
        face = self._ground(colour) if colour else self._two_colour_ground()
        self._decorate(face, token)
        if token[1] != "-":
            self._number(face, token)
        return face
