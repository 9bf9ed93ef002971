"""Reads photos, and learns from them, with one profile."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from calibration.lessons import NewLesson
from calibration.plan import NORTHS
from calibration.profile import Profile
from scoring import fields, questions
from scoring.errors import BadInput, Phrase
from scoring.fields import Json, Place
from vision import quality, whole_table
from vision.errors import Unreadable
from vision.knowledge import Knowledge
from vision.models import HIDDEN
from vision.reading import Reading, Table, misread, narrowed
from vision.search import Search
from vision.subjects import Marked, Subject, subjects

__all__ = ["Learned", "Marked", "Reader", "clean_rows"]
_LEAST_MARKED_AREA = 400  # square pixels
_TWINS = 0.9
Point = tuple[float, float]


def _subject(name: str) -> Subject:
    return subjects()[fields.choice(name, "kind", tuple(subjects()))]


def clean_rows(subject: str, position: Json) -> list[str]:
    """The rows of a typed position of this subject. Raises BadInput."""
    if position.get("kind") is not None and (stated := questions.subject_of(position)) != subject:
        raise BadInput("kind is {stated}, but the photo is being read as {kind}.", stated=stated, kind=subject)
    return _subject(subject).clean_rows(position.get("rows"))


def _check_corners(marked: Marked) -> None:
    corners = marked.corners.astype(np.float32)
    if not cv2.isContourConvex(corners) or cv2.contourArea(corners, True) < _LEAST_MARKED_AREA:
        raise Unreadable("The four corners must go round the grid, clockwise from the top left.")


def _photo_key(search: Search, subject: Subject, look_at: np.ndarray) -> str:
    """The same for every lesson about one thing in one picture, and different for its neighbours."""
    neighbours = [claim.corners.mean(axis=0) for claim in search.claims if claim.subject is subject]
    rank = sum(tuple(centre) < tuple(look_at) for centre in neighbours)
    return f"{hashlib.sha256(search.picture[::4, ::4].tobytes()).hexdigest()[:24]} {subject.name} {rank}"


@dataclass(frozen=True)
class Learned:
    """A stored lesson, and how its own photo reads now. It has worked only if nothing is `wrong`."""

    lesson: int
    wrong: list[Place]  # the vouched places that are still misread, counted as in the true rows
    advice: Phrase | None  # what is still wrong and what would help; None if nothing is


def _advice(wrong: list[Place], contradicted: bool) -> Phrase:
    place = fields.place_name(wrong[0])
    if contradicted:
        return Phrase(
            "This photo is still misread at {place}, because another lesson gives that piece another name. Forget the lesson that is wrong.",
            place=place,
        )
    return Phrase(
        "This photo is still misread at {place}. Straighten that piece, and teach a closer photo in even light.",
        place=place,
    )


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
        self, search: Search, subject: Subject, north: str | None, marked: Marked | None, at: Point | None = None
    ) -> whole_table.Candidate:
        if marked:
            _check_corners(marked)
            return whole_table.Candidate(subject, marked.corners, subject.look(search, north, marked))
        return whole_table.one(search, subject, north, at)

    def read(
        self,
        picture: np.ndarray,
        subject: str,
        north: str | None = None,
        marked: Marked | None = None,
        among: Sequence[Sequence[str]] | None = None,
    ) -> Reading:
        """With `among`, the answer is one of those positions' rows."""
        found = self._one(self._search(picture, north), _subject(subject), north, marked)
        reading = found.subject.read(found.look, self._knowledge)
        return reading if among is None else self._among(reading, among)

    def read_table(self, picture: np.ndarray, north: str | None = None, subjects: Sequence[str] | None = None) -> Table:
        """Everything in the picture, or everything of these subjects. Raises only if nothing is found."""
        wanted = None if subjects is None else [_subject(name) for name in subjects]
        return whole_table.read(self._search(picture, north), wanted, north, self._knowledge)

    def read_set(self, picture: np.ndarray, subject: str) -> Reading:
        """A photo of every piece in the box, laid out in rows, for the owner to confirm as a lesson."""
        found = self._one(self._search(picture, None), _subject(subject), None, None)
        return found.subject.read_set(found.look, self._knowledge)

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
        found = self._one(search, _subject(subject), north, marked, at)
        photo = _photo_key(search, found.subject, found.corners.mean(axis=0))
        others = Knowledge(self._profile, without=photo)
        labelled = found.subject.lesson(found.look, {**truth, "rows": rows}, vouched, others)
        lesson = self._profile.lessons.add(NewLesson(subject, rows, source, labelled.stored(photo)))
        self._knowledge.refresh()
        try:
            again = found.subject.read(found.look, self._knowledge)
        except Unreadable as error:
            return Learned(lesson, sorted(vouched or found.subject.tokens(rows)), error.phrase)
        wrong = sorted(p for p in misread(again, found.subject.tokens(rows)) if vouched is None or p in vouched)
        return Learned(lesson, wrong, _advice(wrong, lesson in self.contradictions()) if wrong else None)

    def teach(self, picture: np.ndarray, subject: str, truth: Json, north: str | None = None, **options: Any) -> int:
        """The id of the lesson that `learn` stores."""
        return self.learn(picture, subject, truth, north, **options).lesson

    def contradictions(self) -> dict[int, list[int]]:
        """The lessons that give a piece another name than its look-alikes have, each with the rows of those crops."""
        self._knowledge.refresh()
        found: dict[int, list[int]] = {}
        for subject in subjects().values():
            lessons = self._knowledge.lessons(subject.models[0])
            heading = next(iter(subject.labels))
            rows = [(n, row) for n in lessons for row, label in enumerate(lessons[n].under(heading)) if label != HIDDEN]
            if len(rows) < 2:
                continue
            labels = np.array([lessons[n].under(heading)[row].rstrip("*") for n, row in rows])
            guesses = np.array([lessons[n].seen.chances["face"][row] for n, row in rows])
            twins = guesses @ guesses.T > _TWINS
            if subject.name == "pier":
                labels = labels.astype("<U1")
            for index in np.flatnonzero(2 * (twins & (labels == labels[:, None])).sum(axis=1) < twins.sum(axis=1)):
                found.setdefault(rows[index][0], []).append(rows[index][1])
        return found

    def for_one_game(self) -> "Reader":
        """A reader with the same lessons, and a memory of its own for `remember`."""
        return Reader(self._profile)

    def remember(self, reading: Reading, rows: Sequence[str], vouched: Collection[Place] | None = None) -> None:
        """Takes it that a reading really showed these rows, which are in its own frame. Nothing is stored."""
        subject = subjects()[reading.subject]
        if reading.look is not None:
            self._knowledge.add_proved(subject.proved(reading, subject.tokens(rows), vouched))
