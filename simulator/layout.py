"""Pieces laid out on the table, with the truth about each place."""

from dataclasses import dataclass, field

import numpy as np

from simulator.scene import Point, Solid

Place = tuple[int, int]


@dataclass(frozen=True)
class Framing:
    """How people photograph a layout. Lengths are in places."""

    fill: tuple[float, float]  # the least and the most of the frame that it takes up
    blur: float  # the widest blur
    hand: float = 1  # the size of a hand over it; a real one would hide all of a small layout
    litter: float = 1  # the size of the pens and boxes round it
    margin: float = 0.1  # what is kept in the frame round the grid
    clearance: float = 0  # how far other things keep from the grid


@dataclass
class Layout:
    """What one photo is of. Place (0, 0) is at `origin`; `pitch` is in mm, east and south."""

    subject: str
    shape: tuple[int, int]
    origin: Point
    pitch: Point
    height: float
    framing: Framing
    separator: str = ""  # between the tokens of a typed row
    solids: list[Solid] = field(default_factory=list)
    centres: dict[Place, np.ndarray] = field(default_factory=dict)  # where pieces really lie
    looks: dict[Place, str] = field(default_factory=dict)  # what each place shows
    digits: dict[Place, list[tuple[np.ndarray, float]]] = field(
        default_factory=dict
    )  # centre and height of each spot for a number
    pawns: dict[Place, Solid] = field(default_factory=dict)  # what stands on a piece

    def node(self, row: float, column: float) -> np.ndarray:
        """The lattice point of a place."""
        return np.array(self.origin) + np.array(self.pitch) * (column, row)

    def corners(self, margin: float = 0) -> np.ndarray:
        """The corners of the grid, clockwise from north-west, `margin` places further out."""
        low, (south, east) = -0.5 - margin, (n - 0.5 + margin for n in self.shape)
        places = (low, low), (low, east), (south, east), (south, low)
        return np.array([self.node(*place) for place in places])
