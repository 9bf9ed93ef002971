"""One invented printing of Pier 1: its cards and inspectors."""

import math
from collections.abc import Mapping
from random import Random

import cv2
import numpy as np

from simulator import paint, props
from simulator.art import Art
from simulator.layout import Layout, Place
from simulator.scene import Point, Solid, placed, slab

CARD = 60.0
_PX = 128
_STYLES = ["full", "full", "frame", "frame", "awning", "band", "corner", "panel", "scene"]
_WORDS = ["FISH", "Tea", "market", "Crab", "PIER", "fresh", "Noodle", "stall"]


class PierEdition:
    """Every choice of print follows from `seed`."""

    def __init__(self, seed: int, art: Art | None = None) -> None:
        rng = Random(f"pier {seed}")
        self._seed, self._art = seed, art or Art()
        stretch = math.sqrt(rng.choice([1, 1, 1, rng.uniform(1, 1.55), rng.uniform(0.68, 1.45)]))
        self.size = CARD / stretch, CARD * stretch
        pastel = rng.choice([0, 0, 0, 0.15, 0.3])
        self._colours = {
            letter: paint.mix(paint.pick(rng, name), paint.WHITE, pastel)
            for letter, name in (("R", "red"), ("B", "blue"))
        }
        self._paper = paint.pick(rng, rng.choice(["cream"] * 4 + ["white"] * 2 + ["brown", "black"]))
        self._style, self._typeface = rng.choice(_STYLES), rng.randrange(10**6)
        self._round = rng.choice([0, 0, rng.uniform(2, 6)])
        self._digit_size = rng.choice([rng.uniform(0.13, 0.24)] * 2 + [rng.uniform(0.2, 0.5)])
        inset = self._digit_size * 0.55 + rng.uniform(0.04, 0.1)
        x, y = (inset * min(self.size) / side for side in self.size)
        spots = [(x, y), (x, y), (1 - x, y), (0.5, y), (0.5, 1 - y), (x, 1 - y), (1 - x, 1 - y)]
        self._digit_at = rng.choice(spots + [(0.5, 0.5)] * (1 + 3 * (self._digit_size > 0.33)))
        self._pawn = props.pawn_shape(rng) * CARD * rng.uniform(0.22, 0.42)
        self._pawn_height = rng.uniform(5, 13)
        names = ["any", "any", "yellow", "green", "white", "black", "red", "blue", "purple", "brown"]
        self._pawn_colours = [paint.pick(rng, rng.choice(names)) for _ in range(rng.choice([1] * 5 + [3]))]
        if rng.random() < 0.25:  # the hardest inspector to see has the colour of the drawing that it stands on
            sprite = self._vendor("R1")
            blue, green, red = np.median(sprite[sprite[..., 3] > 127][:, :3], axis=0).tolist()
            self._pawn_colours = [paint.mix((blue, green, red), self._pawn_colours[0], rng.uniform(0, 0.15))]
        self._faces: dict[str, np.ndarray] = {}

    def _rng(self, part: str) -> Random:
        return Random(f"{self._seed} {part}")

    def _blank(self, colour: paint.Colour) -> np.ndarray:
        width, height = (round(_PX * side / CARD) for side in self.size)
        return paint.sheet(width, height, colour)

    def _ground(self, colour: paint.Colour) -> np.ndarray:
        """A card's background in one colour."""
        rng, face = self._rng("ground"), self._blank(colour)
        edge, depth = rng.uniform(0.05, 0.14), rng.uniform(0.16, 0.36)
        pale = paint.mix(colour, rng.choice([self._paper, paint.WHITE]), rng.uniform(0.55, 1))
        if self._style == "frame":
            paint.box(face, (edge, edge, 1 - edge, 1 - edge), pale)
        elif self._style == "panel":
            face[:] = self._paper
            paint.box(face, (edge / 2, edge / 2, 1 - edge / 2, 1 - edge / 2), colour)
        elif self._style == "corner":
            face[:] = self._paper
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

    def _vendor(self, token: str) -> np.ndarray:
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
        paint.stamp(face, self._vendor(token), x, y, size)
        for spot in extras:
            paint.stamp(face, self._art.drawing(own, "thing"), *spot, own.uniform(0.14, 0.26))
        if captioned:
            word = paint.inked(self._art.text(own.choice(_WORDS), self._typeface), paint.BLACK)
            paint.stamp(face, word, 0.5, 0.9 if self._digit_at[1] < 0.6 else 0.1, 0.08, 0.5)

    def _number(self, face: np.ndarray, token: str) -> None:
        rng, size = self._rng("number"), self._digit_size
        colour = self._colours.get(token[0], (70, 40, 60))
        badge = rng.choice([None, None, None, paint.WHITE, self._paper, colour])
        twice, tinted, outlined = rng.random() < 0.2, rng.random() < 0.5, rng.random() < 0.2
        x, y = self._digit_at
        mask = self._art.text(token[1], self._typeface)
        mask = cv2.resize(mask, None, fx=rng.uniform(0.85, 1.2), fy=1)
        for _ in range(2 if twice and y != 0.5 else 1):
            if twice:
                face[:] = face[::-1, ::-1].copy()
            if badge:
                paint.disc(face, x, y, size * 0.8, paint.mix(colour, paint.BLACK, 0.2))
                paint.disc(face, x, y, size * 0.72, badge)
            row, column = int(y * face.shape[0]), int(x * face.shape[1])
            reach = round(size * min(face.shape[:2]) * 0.4)
            under = face[row - reach : row + reach, column - reach : column + reach]
            behind = paint.lightness(cv2.mean(under))
            ink = paint.WHITE if behind < 150 else paint.BLACK
            if tinted and behind - paint.lightness(colour) > 50:
                ink = colour
            # No printer would leave a number to get lost in stripes or in a drawing.
            if outlined or cv2.cvtColor(under, cv2.COLOR_BGR2GRAY).std() > 28:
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

    def _back(self) -> np.ndarray:
        rng = self._rng("back")
        colour = paint.mix(paint.pick(rng, "any"), (110, 100, 30), 0.5)
        face, step = self._blank(colour), rng.randint(8, 40)
        face[::step] = face[:, :: rng.choice([step, 999])] = paint.mix(colour, paint.WHITE, 0.3)
        if rng.random() < 0.5:
            word = paint.inked(self._art.text("PIER", self._typeface), paint.WHITE)
            paint.stamp(face, word, 0.5, 0.5, 0.18, 0.8)
        return face

    def face(self, token: str) -> np.ndarray:
        if token not in self._faces:
            if token == "#":
                face = self._back()
            elif token[0] == "M":
                face = self._momo(token)
            else:
                colour = self._colours.get(token[0])
                face = self._ground(colour) if colour else self._two_colour_ground()
                self._decorate(face, token)
                if token[1] != "-":
                    self._number(face, token)
            rng = self._rng("paper")
            self._faces[token] = paint.mottled(rng, face, rng.uniform(0, 0.05), rng.randint(8, 50))
        return self._faces[token]

    def card(self, token: str, centre: Point | np.ndarray, turn: float, top: float = 0.4) -> Solid:
        return slab(self.face(token), centre, self.size, top, turn, self._round, self._paper)

    def inspector(self, rng: Random, centre: Point | np.ndarray) -> Solid:
        outline = placed(self._pawn, centre, rng.uniform(0, math.tau))
        return Solid(outline, self._pawn_height, rng.choice(self._pawn_colours), layer=2)

    def pier(self, rng: Random, tokens: Mapping[Place, str], origin: Point = (0, 0)) -> Layout:
        """With an equal `rng`, a card lies the same way whatever else is on the table."""
        gap, hands = rng.choice([rng.uniform(0.01, 0.08), rng.uniform(0.03, 0.2)]), rng.random()
        pitch = self.size[0] + gap * CARD, self.size[1] + gap * CARD * rng.uniform(0.8, 1.2)
        rows, columns = (max(axis) + 1 for axis in zip(*tokens, strict=True))
        layout = Layout("pier", (rows, columns), origin, pitch, 0.4)
        turns = rng.choice([[0], [0], [0, 2], [0, 1, 2, 3] if self.size[0] == self.size[1] else [2]])
        slack = CARD * (0.012 + gap * 0.4)
        for place, token in tokens.items():
            own = Random(f"{hands} {place} {token[:2]}")
            slip = np.array([own.uniform(-slack, slack), own.uniform(-slack, slack)])
            centre = layout.centres[place] = layout.node(*place) + slip
            turn = own.gauss(0, 0.015 + gap * 0.2) + own.choice(turns) * math.pi / 2
            layout.solids.append(self.card(token.rstrip("*"), centre, turn))
            layout.looks[place] = token
            digit = placed((np.array(self._digit_at) - 0.5) * self.size, centre, turn)
            tall = self._digit_size * min(self.size)
            if token[1:2].isdigit():
                layout.digits[place] = digit, tall
            if token.endswith("*"):
                layout.solids.append(self.inspector(own, self._stand(own, centre, digit, tall)))
        return layout

    def _stand(self, rng: Random, centre: np.ndarray, digit: np.ndarray, tall: float) -> np.ndarray:
        """Where a player puts an inspector: near the middle, and clear of the number if it can be."""
        clear = np.abs(self._pawn).max() + tall * 0.45
        for attempt in range(30):
            reach = 0.16 + attempt * 0.007
            spot = centre + np.array([rng.uniform(-reach, reach) * side for side in self.size])
            if np.hypot(*(spot - digit)) > clear:
                break
        return spot
