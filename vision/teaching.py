"""Stores a lesson, unless it contradicts too much, and checks that it has worked."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from calibration.lessons import NewLesson
from calibration.profile import Profile
from scoring import fields
from scoring.errors import Phrase
from scoring.fields import Json, Place
from vision.errors import LessonRefused, Unreadable
from vision.examples import Examples
from vision.knowledge import Knowledge
from vision.reading import misread
from vision.search import Search
from vision.stages import Labelled, Stages
from vision.subjects import subjects
from vision.whole_table import Candidate

_MOST_CONTRADICTED = 0.25  # a share of the places
_NEW = -1  # in place of the id of a lesson that is not stored yet


@dataclass(frozen=True)
class Learned:
    """A stored lesson, and how its own photo reads now. It has worked only if nothing is `wrong`."""

    lesson: int
    wrong: list[Place]  # the vouched places that are still misread, counted as in the true rows
    advice: Phrase | None  # what is still wrong and what would help; None if nothing is


def photo_key(search: Search, found: Candidate) -> str:
    """The same for every lesson about one thing in one picture, and different for its neighbours."""
    subject = found.stages.subject
    neighbours = [claim.corners.mean(axis=0) for claim in search.claims if claim.subject is subject]
    rank = sum(tuple(centre) < tuple(found.corners.mean(axis=0)) for centre in neighbours)
    return f"{hashlib.sha256(search.picture[::4, ::4].tobytes()).hexdigest()[:24]} {subject.name} {rank}"


def _refuse_contradictions(stages: Stages, lesson: Labelled, others: list[Examples], pieces: int) -> None:
    new = Examples.of(stages.subject, lesson.crops, _NEW)
    places = [lesson.places[row] for _, row in new.origins]
    # A correction labels few places, so the limit is a share of all the pieces.
    allowed = max(1, _MOST_CONTRADICTED * pieces)
    if len(by_photo := stages.denied(new)) > allowed:
        raise LessonRefused(
            "The position does not match the photo at {place}, and at {count} more places. Check it, and which way is north.",
            place=fields.place_name(min(places[n] for n in by_photo)),
            count=len(by_photo) - 1,
        )
    margins = new.outvoted(Examples.joined(others), np.arange(len(places))) if others else np.zeros(0)
    if len(by_lessons := np.flatnonzero(margins > 0)) > allowed:
        raise LessonRefused(
            "This contradicts the other lessons at {place}, and at {count} more places. Check the position, or forget the wrong lesson.",
            place=fields.place_name(min(places[n] for n in by_lessons)),
            count=len(by_lessons) - 1,
        )


def learn(
    profile: Profile,
    knowledge: Knowledge,
    found: Candidate,
    photo: str,
    truth: Json,
    source: str,
    vouched: Collection[Place] | None,
) -> Learned:
    """`truth` has clean rows, and `photo` is from `photo_key`. Raises LessonRefused."""
    stages, subject, rows = found.stages, found.stages.subject, truth["rows"]
    labelled, tokens = stages.labelled(found.look, truth, vouched), subject.tokens(rows)
    if labelled.crops.labelled:
        _refuse_contradictions(stages, labelled, knowledge.lessons(subject, photo), subject.pieces(rows))
    lesson = profile.lessons.add(NewLesson(subject.name, rows, source, replace(labelled.crops, photo=photo).strips()))
    knowledge.refresh()
    try:
        again = stages.read(found.look, knowledge)
    except Unreadable as error:
        return Learned(lesson, sorted(vouched or tokens), error.phrase)
    wrong = sorted(place for place in misread(again, tokens) if vouched is None or place in vouched)
    if not wrong:
        return Learned(lesson, [], None)
    advice = Phrase(
        "This photo is still misread at {place}. Straighten that piece, and teach a closer photo in even light.",
        place=fields.place_name(wrong[0]),
    )
    return Learned(lesson, wrong, advice)


def contradictions(knowledge: Knowledge) -> dict[int, list[int]]:
    """The lessons that give a piece another name than its twins have, each with the rows of those crops."""
    found: dict[int, list[int]] = {}
    for subject in subjects().values():
        if lessons := knowledge.lessons(subject):
            vouched = Examples.joined(lessons)
            for n in vouched.slips():
                lesson, row = vouched.origins[n]
                found.setdefault(lesson, []).append(row)
    return found
