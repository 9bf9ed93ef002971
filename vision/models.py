"""What a network that names pieces looks at and tells apart. Training and reading both follow this."""

from dataclasses import dataclass

import numpy as np

from vision.lattice import Lattice, cut

FINDER_STRIDE = 4
ATTENTION_HEADS = 4
NOTHING = "nothing"  # every network's class for bare table
HIDDEN = "hidden"  # and for a place that is covered


@dataclass(frozen=True, eq=False)
class Model:
    """A patch is `pixels` wide and covers `span` places. Each head names one thing about it."""

    name: str
    pixels: int
    span: float
    heads: dict[str, tuple[str, ...]]
    twins: float  # the likeness of textures above which two patches may be taken for one piece
    zooms: tuple[float, ...] = (1, 1)  # the learner copies each example at each of these, and at each quarter turn
    shift: float = 0.025  # how far a patch is usually off centre, as a share of it
    embedding: int = 0  # the length of the vector by which the first head compares two patches
    outputs: tuple[str, ...] = ("features", "texture")
    views: int = 2  # the quarter turns at which a doubtful patch is looked at
    asides: tuple[str, ...] = ()  # heads whose doubt earns no further look

    @property
    def head(self) -> str:
        """The first, which names the piece."""
        return next(iter(self.heads))

    def patches(self, picture: np.ndarray, lattice: Lattice, centres: np.ndarray) -> np.ndarray:
        return cut(picture, lattice, centres, self.span, (self.pixels, self.pixels))
