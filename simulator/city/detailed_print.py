"""Tiles, cells and bonus tiles covered in pictures, in the many styles that publishers use."""

from collections.abc import Mapping, Sequence
from random import Random

import cv2
import numpy as np

from simulator import illustration, paint
from simulator.art import Art
from simulator.city.simple_print import CELL_PX, TILE_PX, SimplePrint, road_markings
from simulator.paint import Colour

# What a building stands on. Only the first two show its colour.
_GROUNDS = ["colour"] * 4 + ["pale", "lawn", "lawn", "plots", "plots", "plots", "plain", "landscape"]
_PICTURES = ["tint", "tint", "tint", "natural", "natural", "natural", "roof"]
_TRIMS = ["frame", "frame", "frame", "frame", "band", "awning", "corner", "corners"]


def _pond(rng: Random) -> np.ndarray:
    """A park may be mostly water, in the very colour of a shop."""
    water = paint.mix(paint.pick(rng, "blue"), paint.pick(rng, "sky"), rng.random())
    shore = np.zeros((64, 64), np.uint8)
    cv2.ellipse(shore, ((32, 32), (60, rng.uniform(34, 60)), rng.uniform(0, 180)), (255,), -1, cv2.LINE_AA)
    pond = np.dstack([illustration.textured(rng, 64, 64, water, rng.uniform(0.03, 0.2)), shore])
    return illustration.outlined(pond, paint.pick(rng, rng.choice(["grey", "sand", "green"])), rng.randint(1, 6))


class DetailedPrint(SimplePrint):
    """A building's colour is always shown by something, if only a roof or a thin frame."""

    def __init__(self, seed: int, art: Art, colours: Mapping[str, Colour], typeface: int) -> None:
        super().__init__(seed, art, colours, typeface)
        rng = self._rng("style")
        self.variants = rng.choice([1, 2, 3, 3, 4])
        self._ground, self._picture = rng.choice(_GROUNDS), rng.choice(_PICTURES)
        colour_shows = self._ground == "colour" or self._picture != "natural"
        self._trim = rng.choice(_TRIMS) if not colour_shows or rng.random() < 0.2 else None
        self._size = rng.uniform(0.62, 0.95 if self._picture == "natural" else 1.1)
        self._texture, self._props = rng.uniform(0.02, 0.12), rng.choice([0, 0, 1, 2, 4])
        self._contrast, self._tint_share = rng.uniform(0.5, 1.3), rng.choice([1, 1, rng.uniform(0.65, 1)])
        self._zones = [paint.pick(rng, "lawn"), paint.pick(rng, "brown"), paint.pick(rng, "grey")]
        # The hard case: tiles printed with the very lawn and paving of the board.
        self._lawn = paint.mix(self._zones[0], paint.pick(rng, "lawn"), rng.choice([0, rng.random(), 1]))
        self._paving = paint.mix(self._zones[2], paint.pick(rng, rng.choice(["grey", "sand"])), rng.random())
        self._plain = paint.pick(rng, rng.choice(["cream", "white", "sand", "sky", "grey"]))
        self._bushes = [illustration.tinted(art.picture(rng, "plant"), paint.pick(rng, "green")) for _ in range(3)]
        self._icons: dict[str, np.ndarray] = {}

    def _plot(self, rng: Random, letter: str) -> np.ndarray:
        """The ground of one tile."""
        colour = self._colours[letter]
        on_lawn = letter == "P" or self._rng(f"plot {letter}").random() < {"H": 0.75, "R": 0.2}.get(letter, 0.25)
        ground = {
            "colour": paint.mix(colour, paint.WHITE, self._rng("wash").choice([0, 0, 0.12, 0.25])),
            "pale": paint.mix(colour, paint.WHITE, 0.5),
            "lawn": self._lawn,
            "plots": self._lawn if on_lawn else self._paving,
            "plain": self._plain,
            "landscape": self._lawn,
        }[self._ground]
        face = illustration.textured(rng, TILE_PX, TILE_PX, ground, self._texture)
        if self._ground == "landscape":
            paint.box(face, (0, 0, 1, rng.uniform(0.35, 0.7)), paint.pick(self._rng("sky"), "sky"))
        return face

    def _building(self, rng: Random, letter: str) -> np.ndarray:
        colour = self._colours[letter]
        # Whatever is drawn, the colour decides, so a building is often drawn as some other thing.
        others = ["P", "plant", "thing"] if letter == "P" else ["H", "S", "F", "thing"]
        sprite = self._art.picture(rng, letter if rng.random() < 0.6 else rng.choice(others))
        if letter == "P" and rng.random() < 0.25:
            sprite = _pond(rng)
        if self._picture == "tint":
            shade = paint.mix(colour, rng.choice([paint.WHITE, paint.BLACK]), rng.uniform(0, 0.2))
            return illustration.tinted(sprite, shade, self._contrast, self._tint_share)
        if self._picture == "roof":
            walls = paint.pick(rng, "green" if letter == "P" else rng.choice(["cream", "sand", "white"]))
            sprite = illustration.tinted(sprite, walls, share=rng.uniform(0.7, 1))
            eaves = round(len(sprite) * rng.uniform(0.42, 0.7)) + 1
            sprite[:eaves] = illustration.tinted(sprite[:eaves], colour, 0.6)
        return sprite

    def _road(self, rng: Random, face: np.ndarray) -> None:
        style, grey = self._rng("road"), self._colours["R"]
        plan = style.choice(["marked", "marked", "crossing", "crossing", "bend"])
        if plan == "marked":
            road_markings(rng if style.random() < 0.5 else style, face, grey)
        elif plan == "crossing":
            edge, stripes = style.uniform(0.15, 0.3), style.randint(3, 7)
            tarmac = paint.mix(grey, paint.BLACK, style.uniform(0, 0.35))
            paint.box(face, (edge, 0, 1 - edge, 1), tarmac)
            paint.box(face, (0, edge, 1, 1 - edge), tarmac)
            for along in np.linspace(edge + 0.04, 0.96 - edge, stripes):
                for near, far in ((0.04, edge - 0.03), (1.03 - edge, 0.96)):
                    paint.box(face, (along - 0.015, near, along + 0.015, far), paint.WHITE)
                    paint.box(face, (near, along - 0.015, far, along + 0.015), paint.WHITE)
            if style.random() < 0.3:
                paint.disc(face, 0.5, 0.5, 0.12, self._lawn)
        else:
            cv2.circle(face, (0, 0), TILE_PX // 2, grey, round(TILE_PX * style.uniform(0.4, 0.7)), cv2.LINE_AA)
            cv2.circle(face, (0, 0), TILE_PX // 2, paint.WHITE, 1, cv2.LINE_AA)
        illustration.scatter(rng, face, lambda: self._art.picture(rng, "R"), rng.randrange(3), (0.15, 0.35))

    def _add_trim(self, face: np.ndarray, colour: Colour) -> None:
        style = self._rng("trim")
        if self._trim == "frame":
            width, inset = style.uniform(0.04, 0.13), style.choice([0, 0, 0, 0.04])
            if style.random() < 0.25:
                illustration.frame(face, style.choice([paint.WHITE, paint.BLACK]), width + inset + 0.025)
            illustration.frame(face, colour, width, inset)
        elif self._trim == "band":
            paint.box(face, (0, style.uniform(0.7, 0.85), 1, 1), colour)
        elif self._trim == "awning":
            illustration.awning(face, (colour, paint.mix(colour, paint.WHITE, style.random())), 0.2, 7, True)
        elif self._trim == "corner":
            illustration.badge(face, style.choice(illustration.BADGES), 0.17, 0.17, style.uniform(0.17, 0.27), colour)
        elif self._trim == "corners":
            reach = style.uniform(0.14, 0.24)
            for x, y in np.ndindex(2, 2):
                illustration.badge(face, "diamond", x, y, reach, colour)

    def tile(self, letter: str, variant: int) -> np.ndarray:
        rng, style = self._rng(f"{letter} {variant}"), self._rng("tiles")
        face = self._plot(rng, letter)
        illustration.scatter(rng, face, lambda: rng.choice(self._bushes), self._props, (0.1, 0.25))
        shadowed, clustered, edged = style.random() < 0.4, style.random() < 0.2, style.random() < 0.2
        if letter == "R" and style.random() < 0.92:
            self._road(rng, face)
        else:
            count = rng.randint(2, 4) if clustered or (letter == "P" and rng.random() < 0.4) else 1
            for _ in range(count):
                sprite, spread = self._building(rng, letter), 0.02 if count == 1 else 0.2
                x, y = 0.5 + rng.uniform(-spread, spread), 0.5 + rng.uniform(-spread, spread)
                size = self._size * rng.uniform(0.85, 1.05) * (1 if count == 1 else 0.62)
                if shadowed:
                    illustration.place(face, paint.inked(sprite[..., 3] // 3, paint.BLACK), x + 0.05, y + 0.05, size)
                illustration.place(face, sprite, x, y, size)
        if self._ground == "colour" and self._picture == "tint" and style.random() < 0.6:
            face = illustration.tinted(face, self._colours[letter], share=0.85)
        if edged and not self._trim:
            illustration.frame(face, style.choice([paint.WHITE, paint.BLACK, self._plain]), style.uniform(0.02, 0.06))
        self._add_trim(face, self._colours[letter])
        return face

    def cells(self, rng: Random) -> np.ndarray:
        ink, strength = rng.choice([paint.WHITE, paint.BLACK, paint.BLACK]), rng.uniform(0.12, 0.6)
        texture, line, corner_dots = rng.uniform(0.02, 0.13), rng.uniform(0.01, 0.06), rng.random() < 0.15
        most_props, largest = rng.choice([0, 1, 2, 3, 6]), rng.choice([0.15, 0.2, 0.28, 0.38])
        numbered, numeral_at = rng.random() < 0.35, rng.choice([(0.5, 0.5, 0.35), (0.82, 0.8, 0.2), (0.2, 0.2, 0.2)])
        stones = [illustration.tinted(bush, paint.pick(rng, rng.choice(["grey", "brown"]))) for bush in self._bushes]
        things = self._bushes + stones + [self._art.picture(rng, "plant")]
        faded = [cv2.multiply(thing, np.array([1, 1, 1, rng.uniform(0.4, 1)])) for thing in things]
        numerals, slabs = [self._art.text(str(n), self._typeface) for n in (1, 2, 3)], rng.choice([0, 0, 8, 14, 19])
        picture = np.empty((6 * CELL_PX, 6 * CELL_PX, 3), np.uint8)
        for row, column in np.ndindex(6, 6):
            zone = min(row, column, 5 - row, 5 - column)
            ground = self._zones[zone]
            cell = illustration.textured(rng, CELL_PX, CELL_PX, ground, texture)
            if zone == 2 and slabs:
                cell[::slabs] = cell[:, ::slabs] = paint.mix(ground, ink, 0.2)
            illustration.scatter(rng, cell, lambda: rng.choice(faded), rng.randint(0, most_props), (0.07, largest))
            if numbered:
                paint.stamp(cell, paint.inked(numerals[zone], paint.mix(ground, ink, strength + 0.2)), *numeral_at)
            illustration.frame(cell, paint.mix(ground, ink, strength), line)
            for x, y in np.ndindex(2, 2) if corner_dots else ():
                illustration.badge(cell, "diamond", x, y, 0.1, paint.mix(ground, ink, strength))
            picture[row * CELL_PX :, column * CELL_PX :][:CELL_PX, :CELL_PX] = cell
        return picture

    def decorate_margin(self, rng: Random, board: np.ndarray) -> None:
        """Cars, trees and kiosks along the edges."""
        board[:] = paint.mottled(rng, board, self._texture, 30)
        sprites = [self._art.picture(rng, subject) for subject in ("R", "R", "plant", "thing")]
        for _ in range(rng.choice([0, 10, 20, 40])):
            along, across = rng.random(), rng.choice([rng.uniform(0.01, 0.1), rng.uniform(0.92, 0.99)])
            x, y = rng.choice([(along, across), (across, along)])
            illustration.place(board, rng.choice(sprites), x, y, rng.uniform(0.025, 0.07))

    def _goal_icon(self, goal: str) -> np.ndarray:
        if goal not in self._icons:
            self._icons[goal] = super()._goal_icon(goal)
        return self._icons[goal]

    def bonus_tile(self, goals: Sequence[str] | None, tall: int) -> np.ndarray:
        """A flipped tile shows only its three points, whatever the style."""
        style = self._rng("bonus style")
        if style.random() < 0.5:
            return paint.mottled(style, super().bonus_tile(goals, tall), self._texture / 2, 12)
        front = paint.pick(style, style.choice(["yellow", "orange", "cream", "sand", "sky", "grey", "any"]))
        back = style.choice([front, paint.pick(style, style.choice(["white", "yellow", "any"]))])
        colour, trim, size = front if goals else back, paint.pick(style, "any"), style.uniform(0.35, 0.6)
        shape, points, framed = style.choice(illustration.BADGES), style.choice(["3", "3", "+3"]), style.random() < 0.4
        signs, pips, priced = style.choice(["4", "4+", "4x"]), style.random() < 0.4, style.random() < 0.3
        face = illustration.textured(style, 2 * TILE_PX, tall, colour, self._texture / 2)
        ink = paint.BLACK if paint.lightness(colour) > 110 else paint.WHITE

        def write(words: str, x: float, height: float) -> None:
            paint.stamp(face, paint.inked(self._art.text(words, self._typeface), ink), x, 0.5, height, 0.22)

        if framed:
            illustration.frame(face, trim, 0.04)
        if not goals:
            illustration.badge(face, shape, 0.5, 0.5, size * 0.7, paint.mix(colour, trim, 0.4))
            write(points, 0.5, size)
        elif priced:
            write("3", 0.5, 0.22)
        for x, goal in zip((0.25, 0.75), goals or (), strict=False):
            if goal != "full":
                write(signs, x - 0.12, size * 0.55)
                paint.stamp(face, self._goal_icon(goal), x + 0.08, 0.5, size + 0.1, 0.25)
            elif pips:
                for across, down in np.ndindex(3, 2):
                    illustration.badge(face, "square", x + (across - 1) * 0.1, 0.37 + down * 0.26, 0.08, ink)
            else:
                write("6", x, size)
        return face
