"""Things on a table that are not the game: hands, pens, boxes, newspapers, other games."""

import math
from random import Random

import cv2
import numpy as np

from simulator import paint
from simulator.art import Art
from simulator.scene import SQUARE, Point, Solid, placed, rounded, slab

_HALF_MEEPLE = [(0.1, -0.5), (0.18, -0.38), (0.14, -0.2), (0.5, -0.08), (0.46, 0.08), (0.22, 0.06),
                (0.4, 0.5), (0.1, 0.5), (0.01, 0.28)]  # fmt: skip


def pawn_shape(rng: Random) -> np.ndarray:
    """The outline, one unit wide, of a meeple, star, disc or block."""
    kind = rng.random()
    if kind < 0.45:
        return np.array(_HALF_MEEPLE + [(-x, y) for x, y in reversed(_HALF_MEEPLE)])
    if kind < 0.55:
        return SQUARE * 0.75
    angles = np.linspace(0, math.tau, 30, endpoint=False)
    depth = rng.uniform(0.05, 0.17) if kind < 0.8 else 0
    radii = 0.4 + depth * np.cos(angles * rng.choice([3, 5, 5, 6]))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]


def plump_figure(rng: Random) -> np.ndarray:
    """The outline, about one unit wide, of a figure with a round head and stubby limbs."""
    angles = np.linspace(0, math.tau, 40, endpoint=False)
    radii = np.full(len(angles), rng.uniform(0.2, 0.3))
    arm, leg, width = rng.uniform(1.1, 1.5), rng.uniform(2.45, 2.75), rng.uniform(0.25, 0.42)
    for limb in (0, arm, leg, -leg, -arm):
        away = (angles - limb + math.pi) % math.tau - math.pi
        radii = np.maximum(radii, rng.uniform(0.46, 0.55) * np.exp(-((away / width) ** 4) / 2))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]


def hand(rng: Random, tip: Point | np.ndarray, turn: float, size: float = 1) -> list[Solid]:
    """A hand whose fingertips reach `tip`; at `turn` 0 it comes from the south."""
    skin, top = paint.pick(rng, "skin"), rng.uniform(12, 30) * size
    spread, corner = rng.uniform(0, 0.16), rng.choice([0, 1, 1, 1])
    parts = [(0.0, 112.0, 80.0, 90.0, 0.0), (-52.0, 100.0, 20.0, 65.0, -0.6)]
    parts += [(n * (19 + 35 * spread), 38 + abs(n) * 6, 18, 80, n * spread) for n in (-1.5, -0.5, 0.5, 1.5)]
    if rng.random() < 0.75:
        parts.append((0, 260, 58, 240, 0))
    solids = []
    for x, y, width, length, lean in parts:
        face = paint.mottled(rng, paint.sheet(24, 24, skin), rng.uniform(0, 0.05), 4)
        round_off = 1 - corner * 0.3 * np.linspace(-1, 1, 24, dtype=np.float32) ** 4
        face = paint.shaded(face, np.tile(round_off, (24, 1)))
        shapes = rounded(width, length, corner * width * 0.42), SQUARE * (width, length)
        outline, frame = (placed(placed(s, (x, y), lean) * size, tip, turn) for s in shapes)
        solids.append(Solid(outline, top, skin, face, frame, top * 0.4, layer=3, hides=True))
    return solids


def clutter(rng: Random, centre: np.ndarray, size: float) -> Solid:
    """A pen, box or cup of about `size` mm, lying across the line from the origin to `centre`."""
    colour = paint.pick(rng, rng.choice(["any", "yellow", "red", "blue", "black", "white"]))
    if rng.random() < 0.55:
        turn = math.atan2(centre[1], centre[0]) + rng.gauss(0, 0.25)
        pen = rounded(size * rng.uniform(0.1, 0.25), size * rng.uniform(2, 4), 0)
        return Solid(placed(pen, centre, turn), size * 0.15, colour, layer=2)
    shape = rounded(size, size, rng.choice([0, 0, size / 2]))
    return Solid(placed(shape, centre, rng.uniform(0, 2)), size * rng.uniform(0.1, 0.8), colour, layer=2)


def puzzle_page(rng: Random, art: Art) -> list[Solid]:
    """A printed grid with numbers in some of its squares."""
    cells, px = rng.choice([6, 8, 9, 9, 9, 12]), 44
    paper = paint.mix(paint.pick(rng, "cream"), paint.pick(rng, "any"), rng.uniform(0, 0.35))
    ink = paint.pick(rng, rng.choice(["black", "black", "red", "blue"]))
    page, typeface = paint.sheet((cells + 2) * px, (cells + 2) * px, paper), rng.randrange(10**6)
    numerals = [paint.inked(art.text(str(n), typeface), ink) for n in range(1, 10)]
    filled, tinted = rng.uniform(0.1, 0.7), rng.choice([0, 0, 0.15, 0.4])
    tint = paint.mix(paper, paint.pick(rng, "any"), 0.4)
    for row, column in np.ndindex(cells, cells):
        cell = page[(row + 1) * px :, (column + 1) * px :][:px, :px]
        if rng.random() < tinted:
            cell[:] = tint
        if rng.random() < filled:
            paint.stamp(cell, rng.choice(numerals), 0.5, 0.5, 0.55)
    for n in range(cells + 1):
        at, end, weight = (n + 1) * px, (cells + 1) * px, 3 if n % 3 == 0 else 1
        cv2.line(page, (px, at), (end, at), ink, weight)
        cv2.line(page, (at, px), (at, end), ink, weight)
    return [slab(page, (0, 0), (200, 200), 0.2, layer=0)]


def number_tiles(rng: Random, art: Art) -> list[Solid]:
    """Ivory tiles of some other game, scattered or in rows."""
    ivory, typeface, tidy = paint.pick(rng, "cream"), rng.randrange(10**6), rng.random() < 0.3
    size, solids = rng.uniform(12, 30), []
    for n in range(rng.randint(3, 40)):
        face = paint.sheet(40, 56, ivory)
        ink = paint.pick(rng, rng.choice(["red", "blue", "black", "orange"]))
        paint.stamp(face, paint.inked(art.text(str(rng.randint(1, 13)), typeface), ink), 0.5, 0.35, 0.5)
        spot = rng.uniform(-90, 90), rng.uniform(-90, 90)
        centre = ((n % 7 - 3) * size * 1.03, (n // 7 - 1) * size * 2.2) if tidy else spot
        solids.append(slab(face, centre, (size, size * 1.4), 3, 0 if tidy else rng.uniform(0, 7), 2))
    return solids
