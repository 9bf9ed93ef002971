"""Tiles, cells and bonus tiles in a simple style: a small picture on a flat colour."""

from collections.abc import Mapping, Sequence
from random import Random

import cv2
import numpy as np

from simulator import paint
from simulator.art import Art

TILE_PX, CELL_PX = 64, 56
GOAL_LETTERS = {"road": "R", "park": "P", "factory": "F", "shop": "S", "home": "H"}


class SimplePrint:
    """`colours` are the buildings', by letter. Every choice of print follows from `seed`."""

    def __init__(self, seed: int, art: Art, colours: Mapping[str, paint.Colour], typeface: int) -> None:
        self._seed, self._art, self._colours, self._typeface = seed, art, colours, typeface
        self.variants = self._rng("variants").choice([1, 1, 2, 3])  # pictures of each building

    def _rng(self, part: str) -> Random:
        return Random(f"{self._seed} {part}")

    def tile(self, letter: str, variant: int) -> np.ndarray:
        style, rng = self._rng("tiles"), self._rng(f"{letter} {variant}")
        colour = self._colours[letter]
        colour = paint.mix(colour, paint.WHITE, style.choice([0, 0, 0, 0.1, 0.22]))
        face = paint.sheet(TILE_PX, TILE_PX, colour)
        inset, frame, size = style.uniform(0.04, 0.16), style.random(), style.uniform(0.4, 0.82)
        tone, share = style.choice([paint.WHITE, paint.BLACK]), style.uniform(0.15, 0.7)
        inner = (inset, inset, 1 - inset, 1 - inset)
        if frame < 0.25:
            paint.box(face, inner, paint.mix(colour, paint.WHITE, share * 0.85))
        elif frame < 0.55:
            face[:] = paint.mix(colour, tone, share)
            paint.box(face, (inset / 2, inset / 2, 1 - inset / 2, 1 - inset / 2), colour)
        elif frame < 0.62:
            paint.disc(face, 0.5, 0.5, 0.5 - inset, paint.mix(colour, paint.WHITE, share))
        outline_art, grain = style.random() < 0.25, style.uniform(0, 0.08)
        if letter == "R" and style.random() < 0.8:
            road_markings(self._rng("road"), face, colour)
        else:
            sprite = self._art.drawing(rng, letter)
            faint = style.random() < 0.4 and rng.random() < 0.7
            if outline_art:
                grey = cv2.cvtColor(sprite, cv2.COLOR_BGRA2GRAY) * (sprite[..., 3] > 127)
                lines = cv2.dilate(cv2.Canny(np.pad(grey, 3), 60, 160), np.ones((3, 3), np.uint8))
                sprite = paint.inked(lines, paint.mix(colour, paint.WHITE, rng.uniform(0.4, 1)))
            if faint:  # a drawing that barely stands out from its tile
                sprite = cv2.multiply(sprite, np.array([1, 1, 1, rng.uniform(0.22, 0.7)]))
            paint.stamp(face, sprite, rng.gauss(0.5, 0.02), rng.gauss(0.5, 0.02), size, 0.85)
        return paint.mottled(rng, face, grain, 14)

    def cells(self, rng: Random) -> np.ndarray:
        zones = [paint.pick(rng, name) for name in ("lawn", "brown", "grey")]
        if rng.random() < 0.3:  # the hard case: bare ground in the very colour of a park or road
            zones[0] = paint.mix(zones[0], self._colours["P"], rng.uniform(0.4, 1))
            zones[2] = paint.mix(zones[2], self._colours["R"], rng.uniform(0.4, 1))
        ink, strength = rng.choice([paint.WHITE, paint.BLACK]), rng.uniform(0.15, 0.8)
        line, numbered, tufts = rng.choice([1, 1, 2, 2, 3, 4]), rng.random() < 0.55, rng.choice([0, 0, 0, 0, 4, 12])
        x, y, size = rng.choice([(0.5, 0.5, 0.35), (0.82, 0.8, 0.18), (0.2, 0.22, 0.22)])
        rings, picture = rng.random() < 0.97, paint.sheet(6 * CELL_PX, 6 * CELL_PX, ink)
        numerals = [self._art.text(str(n), self._typeface) for n in (1, 2, 3)]
        for row, column in np.ndindex(6, 6):
            zone = min(row, column, 5 - row, 5 - column) if rings else rng.randrange(3)
            ground = paint.mix(zones[zone], paint.pick(rng, "any"), rng.uniform(0, 0.05))
            cell = paint.sheet(CELL_PX, CELL_PX, ground)
            for _ in range(tufts):
                tuft = paint.mix(ground, rng.choice([paint.WHITE, paint.BLACK]), 0.2)
                paint.disc(cell, rng.random(), rng.random(), rng.uniform(0.015, 0.06), tuft)
            if numbered:
                numeral = paint.inked(numerals[zone], paint.mix(ground, ink, strength))
                paint.stamp(cell, numeral, x, y, size)
            cv2.rectangle(cell, (0, 0), (CELL_PX - 1,) * 2, paint.mix(ground, ink, strength), line)
            picture[row * CELL_PX :, column * CELL_PX :][:CELL_PX, :CELL_PX] = cell
        return picture

    def bonus_tile(self, goals: Sequence[str] | None, tall: int) -> np.ndarray:
        """A line tile, lying east to west; no goals means flipped."""
        rng = self._rng("bonus")
        front = paint.pick(rng, rng.choice(["yellow", "yellow", "orange", "cream", "any"]))
        back = paint.pick(rng, rng.choice(["white", "cream", "any"]))
        colour = front if goals else back
        ink = paint.BLACK if paint.lightness(colour) > 110 else paint.WHITE
        face, size = paint.sheet(2 * TILE_PX, tall, colour), rng.uniform(0.35, 0.6)

        def write(words: str, x: float, height: float) -> None:
            paint.stamp(face, paint.inked(self._art.text(words, self._typeface), ink), x, 0.5, height)

        if not goals:
            write("3", 0.5, size)
        for x, goal in zip((0.25, 0.75), goals or (), strict=False):
            if goal == "full":
                write("6", x, size)
                continue
            write("4", x - 0.13, size * 0.7)
            paint.stamp(face, self._goal_icon(goal), x + 0.07, 0.5, size + 0.1, 0.25)
        return face

    def _goal_icon(self, goal: str) -> np.ndarray:
        if goal == "mixed":
            four = [self.tile(letter, 0) for letter in "HSPF"]
            return paint.opaque(np.vstack([np.hstack(four[:2]), np.hstack(four[2:])]))
        return paint.opaque(self.tile(GOAL_LETTERS[goal], 0))

    def decorate_margin(self, rng: Random, board: np.ndarray) -> None:
        """A simple board's margin is bare."""


def road_markings(rng: Random, face: np.ndarray, colour: paint.Colour) -> None:
    ways = rng.choice([(False,), (False, True), (False, True)])
    half, tarmac = rng.uniform(0.14, 0.3), paint.mix(colour, paint.BLACK, rng.choice([0, 0.15, 0.35]))
    line = rng.choice([paint.WHITE, paint.WHITE, paint.pick(rng, "yellow")])
    dashes, width = rng.randint(2, 6), rng.uniform(0.012, 0.035)
    strokes = [((0.0, 0.5 - half, 1.0, 0.5 + half), tarmac)]
    for n in range(dashes):
        strokes.append((((n + 0.2) / dashes, 0.5 - width, (n + 0.8) / dashes, 0.5 + width), line))
    for (a, b, c, d), ink in strokes:
        for upright in ways:
            paint.box(face, (b, a, d, c) if upright else (a, b, c, d), ink)
