"""Things on a table that are not the game: hands, pens and boxes; and the shapes of pawns."""

import math
from random import Random

import numpy as np

from simulator import paint
from simulator.paint import Colour
from simulator.scene import SQUARE, Point, Solid, placed, rounded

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
    arm = rng.uniform(1.1, 1.5)
    leg = rng.uniform(2.45, 2.75)
    width = rng.uniform(0.25, 0.42)
    for limb in (0, arm, leg, -leg, -arm):
        away = (angles - limb + math.pi) % math.tau - math.pi
        radii = np.maximum(radii, rng.uniform(0.46, 0.55) * np.exp(-((away / width) ** 4) / 2))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]


def standing(shape: np.ndarray, thickness: float, centre: Point | np.ndarray, turn: float, colour: Colour) -> Solid:
    """A flat figure, stood on its feet. `shape` is its outline as it would lie with its head to the north."""
    width, height = np.ptp(shape, axis=0)
    profile = np.abs(shape - (shape[:, 0].min(), shape[:, 1].max())) / (width, height)
    return Solid(placed(SQUARE * (width, thickness), centre, turn), height, colour, layer=2, profile=profile)


def meeple(rng: Random) -> np.ndarray:
    """The outline, about one unit wide, of a figure with a head, arms and legs; its head is to the north."""
    if rng.random() < 0.4:
        return placed(plump_figure(rng), (0, 0), -math.pi / 2)
    half = np.array([(x + rng.gauss(0, 0.025), y + rng.gauss(0, 0.025)) for x, y in _HALF_MEEPLE])
    outline = np.vstack([half, half[::-1] * (-1, 1)]) * (1, rng.uniform(0.9, 1.35))
    if rng.random() < 0.5:  # each corner is cut off, which rounds it
        onward = np.roll(outline, -1, axis=0) - outline
        outline = np.stack([outline + onward / 4, outline + onward * 3 / 4], axis=1).reshape(-1, 2)
    return outline


def hand(rng: Random, tip: Point | np.ndarray, turn: float, size: float = 1) -> list[Solid]:
    """A hand whose fingertips reach `tip`; at `turn` 0 it comes from the south."""
    skin = paint.pick(rng, "skin")
    top = rng.uniform(12, 30) * size
    spread = rng.uniform(0, 0.16)
    corner = rng.choice([0, 1, 1, 1])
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
