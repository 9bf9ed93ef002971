"""Pieces laid out on the table, with the truth about each place."""

from dataclasses import dataclass, field

import numpy as np

from simulator.scene import Point, Solid

Place = tuple[int, int]


@dataclass
class Layout:
    """A drop, a city or a pier. Place (0, 0) is at `origin`; `pitch` is in mm, east and south."""

    kind: str
    shape: tuple[int, int]
    origin: Point
    pitch: Point
    height: float
    solids: list[Solid] = field(default_factory=list)
    centres: dict[Place, np.ndarray] = field(default_factory=dict)  # where pieces really lie
    looks: dict[Place, str] = field(default_factory=dict)  # what each place shows
    digits: dict[Place, tuple[np.ndarray, float]] = field(default_factory=dict)  # centre, height

    def node(self, row: float, column: float) -> np.ndarray:
        """The lattice point of a place."""
        return np.array(self.origin) + np.array(self.pitch) * (column, row)

    def corners(self, margin: float = 0) -> np.ndarray:
        """The corners of the grid, clockwise from north-west, `margin` places further out."""
        low, (south, east) = -0.5 - margin, (n - 0.5 + margin for n in self.shape)
        places = (low, low), (low, east), (south, east), (south, low)
        return np.array([self.node(*place) for place in places])
