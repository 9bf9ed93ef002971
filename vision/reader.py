"""Reads photos, and learns from them, with one profile."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import cv2
import numpy as np

from calibration.plan import NORTHS
from calibration.profile import Profile
from scoring import fields, questions
from scoring.errors import BadInput
from scoring.fields import Json, Place
from vision import quality, teaching, whole_table
from vision.errors import LessonRefused, Unreadable
from vision.knowledge import Knowledge
from vision.reading import Reading, Table, narrowed
from vision.search import Search
from vision.stages import Stages, stages
from vision.subjects import Marked
from vision.teaching import Learned

__all__ = ["Learned", "Marked", "Reader", "clean_rows"]
_LEAST_MARKED_AREA = 400  # square pixels
Point = tuple[float, float]


def _stages(subject: str) -> Stages:
    return stages()[fields.choice(subject, "kind", tuple(stages()))]


def clean_rows(subject: str, position: Json) -> list[str]:
    """The rows of a typed position of this subject. Raises BadInput."""
    if position.get("kind") is not None and (stated := questions.subject_of(position)) != subject:
        raise BadInput("kind is {stated}, but the photo is being read as {kind}.", stated=stated, kind=subject)
    return _stages(subject).subject.clean_rows(position.get("rows"))


def _check_corners(marked: Marked) -> None:
    corners = marked.corners.astype(np.float32)
    if not cv2.isContourConvex(corners) or cv2.contourArea(corners, True) < _LEAST_MARKED_AREA:
        raise Unreadable("The four corners must go round the grid, clockwise from the top left.")


class Reader:
    """Pictures are upright BGR arrays. The same picture and profile always give the same answer.

    Every method that takes a picture raises Unreadable or BadPhoto, saying what to do differently.
    `north` is one of NORTHS; by default, what the picture shows, or else the top. One thread may use it at a time.
    """

    def __init__(self, profile: Profile | None = None) -> None:
        self._profile, self._knowledge = profile, Knowledge(profile)

    def _search(self, picture: np.ndarray, north: str | None) -> Search:
        if north is not None:
            fields.choice(north, "north", NORTHS)
        quality.check_colour(picture)
        self._knowledge.refresh()
        return Search(picture)

    def _one(
        self, search: Search, sought: Stages, north: str | None, marked: Marked | None, at: Point | None = None
    ) -> whole_table.Candidate:
        if marked:
            _check_corners(marked)
            return whole_table.Candidate(sought, marked.corners, sought.look(search, north, marked))
        return whole_table.one(search, sought, north, at)

    def read(
        self,
        picture: np.ndarray,
        subject: str,
        north: str | None = None,
        marked: Marked | None = None,
        among: Sequence[Sequence[str]] | None = None,
    ) -> Reading:
        """With `among`, the answer is one of those positions' rows."""
        found = self._one(self._search(picture, north), _stages(subject), north, marked)
        reading = found.stages.read(found.look, self._knowledge)
        return reading if among is None else self._among(reading, among)

    def read_table(self, picture: np.ndarray, north: str | None = None, subjects: Sequence[str] | None = None) -> Table:
        """Everything in the picture, or everything of these subjects. Raises only if nothing is found."""
        wanted = None if subjects is None else [_stages(name) for name in subjects]
        return whole_table.read(self._search(picture, north), wanted, north, self._knowledge)

    def read_set(self, picture: np.ndarray, subject: str) -> Reading:
        """A photo of every piece in the box, laid out in rows, for the owner to confirm as a lesson."""
        found = self._one(self._search(picture, None), _stages(subject), None, None)
        return found.stages.read(found.look, self._knowledge, whole_box=True)

    def read_as(
        self,
        picture: np.ndarray,
        kind: str | None = None,
        north: str | None = None,
        among: Sequence[Sequence[str]] | None = None,
    ) -> Reading | Table:
        """As the `read` command: `kind` is a subject or "table". With none, several boards make a table."""
        if kind is not None and kind != questions.TABLE:
            return self.read(picture, kind, north, among=among)
        if kind and among is not None:
            raise BadInput("among picks one position, so it cannot be used with a table.")
        table = self.read_table(picture, north)
        if kind or (among is None and whole_table.is_crowded(table)):
            return table
        reading = whole_table.main_reading(table)
        return reading if among is None else self._among(reading, among)

    def answer(
        self,
        picture: np.ndarray,
        kind: str | None = None,
        north: str | None = None,
        among: Sequence[Sequence[str]] | None = None,
    ) -> dict[str, Any]:
        """The JSON of `read_as`."""
        return self.read_as(picture, kind, north, among).to_json()

    @staticmethod
    def _among(reading: Reading, positions: Sequence[Sequence[str]]) -> Reading:
        return narrowed(reading, [clean_rows(reading.subject, {"rows": rows}) for rows in positions])

    def learn(
        self,
        picture: np.ndarray,
        subject: str,
        truth: Json,
        north: str | None = None,
        marked: Marked | None = None,
        source: str = "lesson",
        vouched: Collection[Place] | None = None,
        at: Point | None = None,
    ) -> Learned:
        """Stores a lesson, in place of any about the same thing in the same picture, and then reads the picture again.

        Only the `vouched` places are learned; by default, all. `at` is the centre of the Thing that is
        meant, where there are several. Raises LessonRefused or BadInput too.
        """
        assert self._profile, "teaching needs a profile"
        rows = clean_rows(subject, fields.mapping(truth, "The true position"))
        search = self._search(picture, north)
        found = self._one(search, _stages(subject), north, marked, at)
        photo = teaching.photo_key(search, found)
        return teaching.learn(self._profile, self._knowledge, found, photo, {**truth, "rows": rows}, source, vouched)

    def teach(self, picture: np.ndarray, subject: str, truth: Json, north: str | None = None, **options: Any) -> int:
        """The id of the lesson that `learn` stores."""
        return self.learn(picture, subject, truth, north, **options).lesson

    def contradictions(self) -> dict[int, list[int]]:
        """The lessons that give a piece another name than its look-alikes have, each with the rows of those crops."""
        self._knowledge.refresh()
        return teaching.contradictions(self._knowledge)

    def for_one_game(self) -> "Reader":
        """A reader with the same lessons, and a memory of its own for `remember`."""
        return Reader(self._profile)

    def remember(self, reading: Reading, rows: Sequence[str], vouched: Collection[Place] | None = None) -> None:
        """Takes it that a reading really showed these rows, which are in its own frame. Nothing is stored."""
        own, shown = stages()[reading.subject], set(reading.chances if vouched is None else vouched) - reading.covered
        if reading.look is not None:
            with suppress(LessonRefused):
                self._knowledge.add_proved(own.subject, own.labelled(reading.look, {"rows": list(rows)}, shown).crops)
