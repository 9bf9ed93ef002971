"""One invented printing of Shake That City: its cubes, tiles, board and bonus tiles."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from simulator import paint
from simulator.art import Art
from simulator.layout import Layout
from simulator.scene import Point, Solid, slab

USUAL_COLOURS = {"H": "red", "S": "blue", "F": "black", "P": "green", "R": "grey"}
_OTHER_COLOURS = ["red", "blue", "green", "black", "white", "orange", "yellow", "purple", "teal"]
_GOAL_LETTERS = {"road": "R", "park": "P", "factory": "F", "shop": "S", "home": "H"}
_TILE_PX, _CELL_PX, _BOARD_TOP = 64, 56, 1.5
CUBE = 8.0
CELL = 22.0


class CityEdition:
    """`plastic` editions have glossy blank pieces in colours other than the rulebook's."""

    def __init__(self, seed: int, art: Art | None = None, plastic: bool = False) -> None:
        rng = Random(f"city {seed}")
        self._seed, self._art, self.plastic = seed, art or Art(), plastic
        names = rng.sample(_OTHER_COLOURS, 5) if plastic else list(USUAL_COLOURS.values())
        self.colour_names = dict(zip(USUAL_COLOURS, names, strict=True))
        self._colours = {x: paint.pick(rng, name) for x, name in self.colour_names.items()}
        self._typeface = rng.randrange(10**6)
        self._body = paint.pick(rng, rng.choice(["black", "black", "black", "white"]))
        self._sticker = rng.uniform(0.72, 0.95) if plastic and rng.random() < 0.6 else 1
        self._cube_round = rng.uniform(0, 0.3 if plastic else 0.12)
        self._cube_gap = rng.uniform(0.005, 0.06) if plastic else rng.uniform(0.03, 0.32)
        self._tile_size = CELL * rng.uniform(0.72 if plastic else 0.85, 1)
        self._tile_round = rng.uniform(0.05, 0.3) if plastic else rng.choice([0, 0, 0.06, 0.12])
        self._thickness = 0.3 if plastic else rng.uniform(0.6, 2.4)
        self._tile_edge = rng.choice([None, paint.pick(rng, "brown"), paint.pick(rng, "grey")])
        self._bonus_depth = CELL * rng.uniform(0.55, 1.05)
        self._margin = CELL * rng.uniform(0.25, 1.3)
        self._bonus_on_board = rng.random() < 0.75
        self._faces: dict[str, list[np.ndarray]] = {}

    def _rng(self, part: str) -> Random:
        return Random(f"{self._seed} {part}")

    def cube(
        self, rng: Random, letter: str, centre: Point | np.ndarray, turn: float, sheen: float | None = None
    ) -> Solid:
        """`sheen` is the lamp's reflection in the top face, as the grey that it makes of black; None for no glare."""
        colour = paint.mix(self._colours[letter], paint.pick(rng, "any"), rng.uniform(0, 0.05))
        face = paint.sheet(48, 48, self._body if self._sticker < 1 else colour)
        if self._sticker < 1:
            shape = slab(face, (0.5, 0.5), (self._sticker,) * 2, 0, radius=self._cube_round)
            paint.polygon(face, shape.outline, colour)
        else:
            bevel = self._rng("bevel")
            rim = paint.mix(colour, bevel.choice([paint.BLACK] * 3 + [paint.WHITE]), 0.3)
            cv2.rectangle(face, (0, 0), (47, 47), rim, bevel.randint(1, 5))
        if self.plastic and rng.random() < 0.06:
            scrawl = self._art.text(rng.choice(["Qi", "gan", "&", "Mx"]), rng.randrange(999))
            paint.stamp(face, paint.inked(scrawl, paint.pick(rng, "any")), 0.5, 0.5, 0.45, 0.6)
        if sheen is not None and rng.random() < (
            0.25 if self.plastic else 0.04
        ):  # the lamp, mirrored in part of the face or all of it
            most = rng.uniform(60, 190 if self.plastic else 110)
            shine = np.clip(paint.noise(rng, 48, 48, 3, 3) * 200 + rng.uniform(50, 400), 0, most)
            shine = np.clip(shine * (1 + paint.noise(rng, 48, 48, 20, 20) * rng.uniform(0, 0.2)), 0, 255)
            paint.blend(face, paint.sheet(48, 48, paint.WHITE), shine)
        face = paint.mottled(rng, face, rng.uniform(0, 0.04), 10)
        edge = self._body if self._sticker < 1 else colour
        if sheen:
            top = face[4:-4, 4:-4] if self._rng("sheen").random() < 0.6 else face  # a bevel reflects elsewhere
            top[:] = np.minimum(np.hypot(top.astype(np.float32), sheen), 255)
        radius = self._cube_round * CUBE * (self._sticker == 1)
        return slab(face, centre, (CUBE, CUBE), CUBE, turn, radius, edge)

    def drop(self, rng: Random, rows: Sequence[str], origin: Point = (0, 0), glare: bool = False) -> Layout:
        """Cubes as the shaker leaves them; "." is a missing cube."""
        gap = self._cube_gap * rng.uniform(0.7, 1.3)
        pitch = CUBE * (1 + gap), CUBE * (1 + gap * rng.uniform(0.7, 1.3))
        layout = Layout("shake", (3, 3), origin, pitch, CUBE)
        if self.plastic and "." not in "".join(rows):
            core = layout.corners(-0.15)
            layout.solids.append(Solid(core, CUBE * 0.8, self._body if self._sticker < 1 else paint.BLACK, layer=0))
        sheen, slope = rng.uniform(30, 125) * (rng.random() < 0.2), np.array([rng.gauss(0, 0.15) for _ in "xy"])
        for row, column in np.ndindex(3, 3):
            if (letter := rows[row][column]) != ".":
                slip = np.array([rng.uniform(-1, 1), rng.uniform(-1, 1)]) * gap * CUBE * 0.45
                centre = layout.centres[row, column] = layout.node(row, column) + slip
                here = sheen * math.exp(slope @ (row - 1, column - 1)) if glare else None
                layout.solids.append(self.cube(rng, letter, centre, rng.gauss(0, gap * 0.35), here))
                layout.looks[row, column] = letter
        return layout

    def _tile_faces(self, letter: str) -> list[np.ndarray]:
        if letter not in self._faces:
            count = self._rng("variants").choice([1, 1, 2, 3])
            self._faces[letter] = [self._tile_face(letter, n) for n in range(count)]
        return self._faces[letter]

    def _tile_face(self, letter: str, variant: int) -> np.ndarray:
        style, rng = self._rng("tiles"), self._rng(f"{letter} {variant}")
        colour = self._colours[letter]
        if self.plastic:
            return paint.sheet(_TILE_PX, _TILE_PX, colour)
        colour = paint.mix(colour, paint.WHITE, style.choice([0, 0, 0, 0.1, 0.22]))
        face = paint.sheet(_TILE_PX, _TILE_PX, colour)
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
            _road_markings(self._rng("road"), face, colour)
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

    def tile(self, rng: Random, letter: str, centre: Point | np.ndarray, turn: float) -> Solid:
        face, size = rng.choice(self._tile_faces(letter)), self._tile_size
        if self._rng("turned").random() < 0.6:
            turn += rng.randrange(4) * math.pi / 2
        radius = self._tile_round * size
        return slab(face, centre, (size, size), self._thickness, turn, radius, self._tile_edge)

    def _board(self, beach: bool, origin: Point) -> Solid:
        rng, px = self._rng("board"), _CELL_PX
        after = round(px * (0.12 if self.plastic else self._margin / CELL))
        wide = self._bonus_on_board and not self.plastic
        before = round(px * (self._bonus_depth / CELL + 0.2)) if wide else after
        side = before + 6 * px + after
        border = paint.pick(rng, rng.choice(["grey", "grey", "cream", "any"]))
        face = paint.sheet(side, side, self._body if self.plastic else border)
        sand, sea = paint.mix(paint.pick(rng, "yellow"), paint.WHITE, 0.5), paint.pick(rng, "blue")
        if not self.plastic:
            if beach:
                for start, colour in ((side - after, sand), (side - after // 2, sea)):
                    face[start:], face[:, start:] = colour, colour
            face[before:-after, before:-after] = self._cells(rng)
            face = paint.mottled(rng, face, rng.uniform(0, 0.07), rng.choice([25, 60, 140]))
        centre = np.array(origin) + (side / 2 - before) / px * CELL - CELL / 2
        return slab(face, centre, (side / px * CELL,) * 2, 0.4, layer=0)

    def _cells(self, rng: Random) -> np.ndarray:
        zones = [paint.pick(rng, name) for name in ("lawn", "brown", "grey")]
        if rng.random() < 0.3:  # the hard case: bare ground in the very colour of a park or road
            zones[0] = paint.mix(zones[0], self._colours["P"], rng.uniform(0.4, 1))
            zones[2] = paint.mix(zones[2], self._colours["R"], rng.uniform(0.4, 1))
        ink, strength = rng.choice([paint.WHITE, paint.BLACK]), rng.uniform(0.15, 0.8)
        line, numbered, tufts = rng.choice([1, 1, 2, 2, 3, 4]), rng.random() < 0.55, rng.choice([0, 0, 0, 0, 4, 12])
        x, y, size = rng.choice([(0.5, 0.5, 0.35), (0.82, 0.8, 0.18), (0.2, 0.22, 0.22)])
        rings, picture = rng.random() < 0.97, paint.sheet(6 * _CELL_PX, 6 * _CELL_PX, ink)
        numerals = [self._art.text(str(n), self._typeface) for n in (1, 2, 3)]
        for row, column in np.ndindex(6, 6):
            zone = min(row, column, 5 - row, 5 - column) if rings else rng.randrange(3)
            ground = paint.mix(zones[zone], paint.pick(rng, "any"), rng.uniform(0, 0.05))
            cell = paint.sheet(_CELL_PX, _CELL_PX, ground)
            for _ in range(tufts):
                tuft = paint.mix(ground, rng.choice([paint.WHITE, paint.BLACK]), 0.2)
                paint.disc(cell, rng.random(), rng.random(), rng.uniform(0.015, 0.06), tuft)
            if numbered:
                numeral = paint.inked(numerals[zone], paint.mix(ground, ink, strength))
                paint.stamp(cell, numeral, x, y, size)
            cv2.rectangle(cell, (0, 0), (_CELL_PX - 1,) * 2, paint.mix(ground, ink, strength), line)
            picture[row * _CELL_PX :, column * _CELL_PX :][:_CELL_PX, :_CELL_PX] = cell
        return picture

    def _bonus_face(self, goals: Sequence[str] | None) -> np.ndarray:
        """A line tile, lying east to west; no goals means flipped."""
        rng, tall = self._rng("bonus"), round(_TILE_PX * self._bonus_depth / CELL)
        front = paint.pick(rng, rng.choice(["yellow", "yellow", "orange", "cream", "any"]))
        back = paint.pick(rng, rng.choice(["white", "cream", "any"]))
        colour = front if goals else back
        ink = paint.BLACK if paint.lightness(colour) > 110 else paint.WHITE
        face, size = paint.sheet(2 * _TILE_PX, tall, colour), rng.uniform(0.35, 0.6)

        def write(words: str, x: float, height: float) -> None:
            paint.stamp(face, paint.inked(self._art.text(words, self._typeface), ink), x, 0.5, height)

        if not goals:
            write("3", 0.5, size)
        for x, goal in zip((0.25, 0.75), goals or (), strict=False):
            if goal == "full":
                write("6", x, size)
                continue
            write("4", x - 0.13, size * 0.7)
            if goal == "mixed":
                four = [self._tile_faces(letter)[0] for letter in "HSPF"]
                icon = np.vstack([np.hstack(four[:2]), np.hstack(four[2:])])
            else:
                icon = self._tile_faces(_GOAL_LETTERS[goal])[0]
            paint.stamp(face, cv2.cvtColor(icon, cv2.COLOR_BGR2BGRA), x + 0.07, 0.5, size + 0.1, 0.25)
        return face

    def city(
        self,
        rng: Random,
        rows: Sequence[str],
        bonus: Sequence[Sequence[str] | None] = (),
        beach: bool = False,
        origin: Point = (0, 0),
    ) -> Layout:
        """`bonus` has the goals of three north and three west tiles, None where one is flipped.

        With an equal `rng`, a tile lies the same way whatever else is on the board.
        """
        layout = Layout("city", (6, 6), origin, (CELL, CELL), self._thickness / 2)
        layout.solids.append(self._board(beach, origin))
        care, hands = rng.uniform(0.3, 1) * (0.2 if self.plastic else 1), rng.random()
        slack = care * (CELL - self._tile_size + 1.2) / 2
        for row, column in np.ndindex(6, 6):
            letter = layout.looks[row, column] = rows[row][column]
            centre = layout.centres[row, column] = layout.node(row, column)
            if letter != ".":
                own = Random(f"{hands} {row} {column}")
                slip = np.array([own.uniform(-slack, slack), own.uniform(-slack, slack)])
                layout.solids.append(self.tile(own, letter, centre + slip, own.gauss(0, 0.05 * care)))
        out = -0.56 - self._bonus_depth / CELL / 2
        for n, goals in enumerate(bonus):
            west, line = n >= 3, n % 3 * 2
            centre = layout.node(*((line + 0.5, out) if west else (out, line + 0.5)))
            face = self._bonus_face(goals[::-1] if goals and west else goals)
            size, turn = (CELL * 1.93, self._bonus_depth), rng.gauss(-west * math.pi / 2, 0.015)
            layout.solids.append(slab(face, centre, size, self._thickness, turn))
            for k in (0, 1):
                place = (line + k, -1) if west else (-1, line + k)
                layout.looks[place] = goals[k] if goals else "flipped"
        if bonus and self._rng("corner").random() < 0.5:
            size, face = (self._bonus_depth,) * 2, self._bonus_face(["mixed", "mixed"])[:, _TILE_PX:]
            layout.solids.append(slab(face, layout.node(out, out), size, self._thickness))
        return layout


def _road_markings(rng: Random, face: np.ndarray, colour: paint.Colour) -> None:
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
