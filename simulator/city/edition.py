"""One invented printing of Shake That City: its cubes, tiles, board and bonus tiles."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from simulator import paint, photos
from simulator.art import Art
from simulator.city import deals
from simulator.city.detailed_print import DetailedPrint
from simulator.city.simple_print import CELL_PX, TILE_PX, SimplePrint
from simulator.layout import Framing, Layout
from simulator.scene import Point, Solid, slab

USUAL_COLOURS = {"H": "red", "S": "blue", "F": "black", "P": "green", "R": "grey"}
_OTHER_COLOURS = ["red", "blue", "green", "black", "white", "orange", "yellow", "purple", "teal"]
CUBE = 8.0
CELL = 22.0
_DROP_FRAMING = Framing(fill=(0.12, 0.5), blur=0.04, hand=0.5, litter=0.7)
_CITY_FRAMING = Framing(fill=(0.6, 0.98), blur=0.028, hand=0.6, margin=1.1, clearance=1.3)


class CityEdition:
    """`plastic` editions have glossy blank pieces in colours other than the rulebook's.

    `detailed` ones are covered in pictures, as published games are.
    """

    def __init__(self, seed: int, art: Art | None = None, plastic: bool = False, detailed: bool = False) -> None:
        rng = Random(f"city {seed}")
        self._seed, self.art, self.plastic = seed, art or Art(), plastic
        names = rng.sample(_OTHER_COLOURS, 5) if plastic else list(USUAL_COLOURS.values())
        self.colour_names = dict(zip(USUAL_COLOURS, names, strict=True))
        self._colours = {x: paint.pick(rng, name) for x, name in self.colour_names.items()}
        self._print = (DetailedPrint if detailed else SimplePrint)(seed, self.art, self._colours, rng.randrange(10**6))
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
        self._boards: dict[bool, tuple[np.ndarray, int]] = {}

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
            scrawl = self.art.text(rng.choice(["Qi", "gan", "&", "Mx"]), rng.randrange(999))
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
        layout = Layout("shake", (3, 3), origin, pitch, CUBE, _DROP_FRAMING)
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
        if self.plastic:
            return [paint.sheet(TILE_PX, TILE_PX, self._colours[letter])] * self._print.variants
        if letter not in self._faces:
            self._faces[letter] = [self._print.tile(letter, n) for n in range(self._print.variants)]
        return self._faces[letter]

    def tile(self, rng: Random, letter: str, centre: Point | np.ndarray, turn: float) -> Solid:
        face, size = rng.choice(self._tile_faces(letter)), self._tile_size
        if self._rng("turned").random() < 0.6:
            turn += rng.randrange(4) * math.pi / 2
        radius = self._tile_round * size
        return slab(face, centre, (size, size), self._thickness, turn, radius, self._tile_edge)

    def _board(self, beach: bool, origin: Point) -> Solid:
        if beach not in self._boards:
            self._boards[beach] = self._board_face(beach)
        face, before = self._boards[beach]
        centre = np.array(origin) + (len(face) / 2 - before) / CELL_PX * CELL - CELL / 2
        return slab(face, centre, (len(face) / CELL_PX * CELL,) * 2, 0.4, layer=0)

    def _board_face(self, beach: bool) -> tuple[np.ndarray, int]:
        """The printed board, and the width in pixels of its north and west margins."""
        rng, px = self._rng("board"), CELL_PX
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
            self._print.decorate_margin(rng, face)
            face[before:-after, before:-after] = self._print.cells(rng)
            face = paint.mottled(rng, face, rng.uniform(0, 0.07), rng.choice([25, 60, 140]))
        return face, before

    def _bonus_face(self, goals: Sequence[str] | None) -> np.ndarray:
        name = " ".join(goals or ["flipped"])
        if name not in self._faces:
            self._faces[name] = [self._print.bonus_tile(goals, round(TILE_PX * self._bonus_depth / CELL))]
        return self._faces[name][0]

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
        layout = Layout("city", (6, 6), origin, (CELL, CELL), self._thickness / 2, _CITY_FRAMING)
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
            size, face = (self._bonus_depth,) * 2, self._bonus_face(["mixed", "mixed"])[:, TILE_PX:]
            layout.solids.append(slab(face, layout.node(out, out), size, self._thickness))
        return layout

    def random_layout(self, rng: Random, subject: str) -> Layout:
        """A random drop, or a random city."""
        if subject == "shake":
            return self.drop(rng, deals.random_drop(rng), glare=True)
        if self.plastic:
            return self.city(rng, deals.random_city(rng, empty=0))
        bonus = deals.random_bonus(rng) if rng.random() < 0.8 else []
        return self.city(rng, deals.random_city(rng), bonus, beach=rng.random() < 0.4)

    def strays(self, rng: Random, layout: Layout) -> tuple[list[Solid], list[np.ndarray]]:
        """Spare tiles and cubes round a layout, and where those lie that are of the layout's own sort."""
        solids, alike = [], []
        for _ in range(rng.randrange(3)):
            letter, turn = rng.choice("HSFPR"), rng.uniform(0, 7)
            if rng.random() < 0.5:
                solids.append(self.tile(rng, letter, photos.beside(rng, layout, CELL), turn))
            else:
                spot = photos.beside(rng, layout, 1.5 * CUBE)
                solids.append(self.cube(rng, letter, spot, turn))
                alike += [spot] if layout.subject == "shake" else []
        return solids, alike
