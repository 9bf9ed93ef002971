"""What a network that names pieces looks at and tells apart. Training and reading both follow this."""

from dataclasses import dataclass

import numpy as np

from vision.lattice import Lattice, cut

FINDER_STRIDE = 4
ATTENTION_HEADS = 4
NOTHING, HIDDEN = "nothing", "hidden"  # every network's classes for bare table, and for a place that is covered


@dataclass(frozen=True)
class Model:
    """A patch is `pixels` wide and covers `span` places. Each head names one thing about it."""

    name: str
    pixels: int
    span: float
    heads: dict[str, tuple[str, ...]]
    embedding: int = 0  # the length of the vector by which each head compares two patches
    outputs: tuple[str, ...] = ("features",)

    def patches(self, picture: np.ndarray, lattice: Lattice, centres: np.ndarray) -> np.ndarray:
        return cut(picture, lattice, centres, self.span, (self.pixels, self.pixels))
