"""The facts about each thing that a photo can show. Each game's `subjects.py` has `SUBJECTS`, a tuple of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import numpy as np

from scoring import games
from scoring.errors import Phrase
from vision.errors import Absent
from vision.finder import FoundGrid
from vision.lattice import Place
from vision.models import Model


@dataclass(frozen=True)
class Marked:
    """A grid as a person marked it: outer corners in pixels, clockwise from the top left.

    `shape` is its rows and columns, where the game does not fix them.
    """

    corners: np.ndarray
    shape: tuple[int, int] = (3, 3)


class Subject(ABC):
    """A pitch is the distance from one piece to its neighbour, in pixels unless it says otherwise."""

    name: str
    not_found: Phrase  # what to do when a photo does not show it
    most: int = 1  # on one table
    models: tuple[Model, ...]  # the networks whose patches a lesson keeps; the first sees the whole piece
    labels: dict[str, tuple[str, ...]]  # what a lesson may say of a piece, under each heading
    most_examples: int  # of each label, with which a new piece is compared
    unmatched: tuple[str, ...] = ()  # labels that speak only for their own photo

    # Finding it.
    heat_map: int  # which of the finder's maps marks its pieces
    pitch_mm: float  # roughly, so that one thing in a photo gives the scale of the others
    usual_count: float  # of pieces that the finder sees
    finder_pitch: tuple[float, float]  # the least and the most at which the finder sees them well
    search_sizes: tuple[int, ...]  # the picture's longer side, at each try
    reach: int  # the widest jump from piece to piece, in places
    close_pitch: int  # for the second look, from overhead
    close_margin: float  # places that the second look takes in round the first

    # Trusting the view.
    smallest_pitch: float
    good_pitch: float
    most_blur: float  # as a share of the pitch
    probe_pitch: int  # at which blur is measured
    margin: float  # places to watch round it, for a nudge or the next piece

    def absent(self) -> Absent:
        return Absent("{advice}", advice=self.not_found)

    @abstractmethod
    def clean_rows(self, rows: object) -> list[str]:
        """Typed rows in clean notation. Raises BadInput."""

    @abstractmethod
    def tokens(self, rows: Sequence[str]) -> dict[Place, str]:
        """The pieces in clean rows."""

    @abstractmethod
    def rows(self, tokens: Mapping[Place, str]) -> list[str]: ...

    @abstractmethod
    def shape(self, rows: Sequence[str]) -> tuple[int, int]: ...

    def shifts(self, position: Mapping[Place, str], seen: Mapping[Place, str]) -> list[Place]:
        """The ways in which a position might be moved to lie over what was seen."""
        return [(0, 0)]

    def todays_labels(self, stored: dict[str, list[str]]) -> dict[str, list[str]]:
        """A stored lesson's labels, whichever release wrote them."""
        return stored

    @abstractmethod
    def aspects(self, label: str) -> dict[str, str]:
        """What a label says of a piece. An aspect that is named after a network's head is one of that head's classes."""

    def pieces(self, rows: Sequence[str]) -> int:
        """How many places a lesson with these rows can speak for."""
        return len(self.tokens(rows))

    def core(self, found: FoundGrid) -> FoundGrid:
        """The part of a rough lattice that is worth a second look."""
        return found


@cache
def subjects() -> dict[str, Subject]:
    """By name."""
    return {one.name: one for game in games.NAMES for one in import_module(f"vision.{game}.subjects").SUBJECTS}
