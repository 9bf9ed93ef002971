"""The stages through which a photo of one subject goes. Each game's `game.py` has `GAME`, the tuple of its Stages."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

import numpy as np

from scoring import games
from scoring.fields import Json, Place
from vision.crops import Crops
from vision.examples import Examples
from vision.knowledge import Knowledge
from vision.learner import Query
from vision.reading import Reading
from vision.ridge import Fits
from vision.search import Search
from vision.subjects import Marked, Subject

Look = TypeVar("Look")  # a subject's patches from one photo, and what its networks made of them


@dataclass(frozen=True)
class Labelled:
    """A look's crops with a person's labels, and the place of each, as that person counts them."""

    crops: Crops
    places: list[Place]


class Stages(ABC, Generic[Look]):
    """To read: `look`, `queries`, `read`. To learn: `look`, `labelled`."""

    subject: Subject

    @abstractmethod
    def look(self, search: Search, north: str | None, marked: Marked | None) -> Look:
        """Finds one that the search has not yet claimed, claims it, and asks the networks. Raises Unreadable."""

    @abstractmethod
    def queries(self, look: Look, fits: Fits) -> list[Query]:
        """What the learner is asked."""

    @abstractmethod
    def read(self, look: Look, knowledge: Knowledge, whole_box: bool = False) -> Reading:
        """Raises Unreadable. In a photo of the `whole_box`, its counts can help."""

    @abstractmethod
    def labelled(self, look: Look, truth: Json, vouched: Collection[Place] | None) -> Labelled:
        """Raises LessonRefused if `truth` has another shape than the photo."""

    def denied(self, lesson: Examples) -> np.ndarray:
        """The rows of a new lesson that its own photo contradicts. Colours may surprise, but twins have one name."""
        return lesson.slips()


@cache
def stages() -> dict[str, Stages]:
    """By the subject's name, in the order in which a table lists them."""
    return {one.subject.name: one for game in games.parts_in("vision").values() for one in game}
