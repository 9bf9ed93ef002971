"""The networks that name cubes and tiles, and the places that they are shown."""

import numpy as np

from vision.lattice import Place
from vision.models import HIDDEN, NOTHING, Model

ODD = "odd"  # a piece of none of the rulebook's colours
BONUS, FLIPPED = "bonus", "flipped"  # half of a bonus tile, face up or turned over

SHAKE = Model("shake", 24, 1.7, {"face": (*"HSFPR", ODD, NOTHING, HIDDEN)}, twins=0.85, embedding=24, views=4)
CITY = Model("city", 40, 1.3, {"face": (*"HSFPR.", ODD, NOTHING, HIDDEN, BONUS, FLIPPED)}, twins=0.78, embedding=24)


def inside(side: int) -> list[Place]:
    return [(row, column) for row in range(side) for column in range(side)]


def places_and_rim(side: int) -> list[Place]:
    """A square grid in reading order, then the places just outside its north, east, south and west sides in turn."""
    return inside(side) + [p for n in range(side) for p in ((-1, n), (n, side), (side, n), (n, -1))]


def rings(places: list[Place], side: int) -> np.ndarray:
    """0 for the rim, 1 for the grid's outer ring, and so on inwards."""
    return np.array([1 + min(r, c, side - 1 - r, side - 1 - c) for r, c in places])
