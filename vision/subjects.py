"""What the shared reader needs to know of each thing that a photo can show.

Each game's `game.py` has `GAME`, the tuple of its subjects.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from scoring import games
from scoring.errors import Phrase
from scoring.fields import Json
from vision.errors import Absent
from vision.lattice import Place
from vision.models import Model

if TYPE_CHECKING:
    from vision.finder import Found
    from vision.knowledge import Knowledge, Labelled
    from vision.reading import Reading
    from vision.search import Search

Look = TypeVar("Look")  # a subject's patches from one photo, and what its networks made of them


@dataclass(frozen=True)
class Marked:
    """A grid as a person marked it: outer corners in pixels, clockwise from the top left.

    `shape` is its rows and columns, where the game does not fix them.
    """

    corners: np.ndarray
    shape: tuple[int, int] = (3, 3)


class Subject(ABC, Generic[Look]):
    """A pitch is the distance from one piece to its neighbour, in pixels unless it says otherwise."""

    name: str
    game: str
    not_found: Phrase  # what to do when a photo does not show it
    most: int = 1  # on one table
    models: tuple[Model, ...]  # the networks whose patches a lesson keeps; the first sees the whole piece
    labels: dict[str, tuple[str, ...]]  # what a lesson may say of a piece, under each heading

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

    def details(self, reading: "Reading") -> dict[str, Any]:
        """The fields of a reading's JSON that only this subject has."""
        return {}

    def core(self, found: "Found") -> "Found":
        """The part of a rough lattice that is worth a second look."""
        return found

    @abstractmethod
    def look(self, search: "Search", north: str | None, marked: Marked | None) -> Look:
        """Finds one that the search has not yet claimed, claims it, and cuts its patches. Raises Unreadable."""

    @abstractmethod
    def read(self, look: Look, knowledge: "Knowledge") -> "Reading":
        """Raises Unreadable."""

    def read_set(self, look: Look, knowledge: "Knowledge") -> "Reading":
        """Reads a photo of every piece in the box, where the box's counts can help."""
        return self.read(look, knowledge)

    @abstractmethod
    def lesson(self, look: Look, truth: Json, vouched: Collection[Place] | None, knowledge: "Knowledge") -> "Labelled":
        """Labels the patches from a person's `truth`. Raises LessonRefused if it contradicts the photo or the lessons."""

    @abstractmethod
    def proved(self, reading: "Reading", tokens: Mapping[Place, str], vouched: Collection[Place] | None) -> "Labelled":
        """Labels a reading's patches from `tokens`, which are in its own frame, and are taken on trust."""


@cache
def subjects() -> dict[str, Subject]:
    """By name, in the order in which a table lists them."""
    return {subject.name: subject for game in games.parts_in("vision").values() for subject in game}
