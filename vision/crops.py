"""What a lesson keeps of its photo: small crops of the pieces, with their labels. They are stored, shown and shared."""

import base64
import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from PIL import Image

from calibration.lessons import SOURCES, Lesson, NewLesson, Strip
from calibration.profile import Profile
from scoring import fields
from scoring.errors import BadInput, Phrase
from vision.models import HIDDEN, Model
from vision.subjects import Subject, subjects

MOST_CROPS = 200  # in one lesson
_INNERMOST_RING = 3


@dataclass(frozen=True)
class Crops:
    """One photo's patches. Every list and array has a row for each piece."""

    patches: dict[str, np.ndarray]  # by the network's name; the first shows the whole piece
    rings: np.ndarray
    labels: dict[str, list[str]]  # under each heading; HIDDEN where nobody vouched for one
    photo: str = ""  # a later lesson with the same one takes this one's place

    @property
    def labelled(self) -> dict[int, str]:
        """The label of each piece that has one, by its row."""
        labels = {n: label for heading in self.labels.values() for n, label in enumerate(heading) if label != HIDDEN}
        return dict(sorted(labels.items()))

    def only(self, rows: list[int]) -> "Crops":
        patches = {model: patches[rows] for model, patches in self.patches.items()}
        labels = {heading: [labels[n] for n in rows] for heading, labels in self.labels.items()}
        return Crops(patches, self.rings[rows], labels)

    def strips(self) -> dict[str, Strip]:
        """The form in which they are stored."""
        notes = {"heads": self.labels, "rings": self.rings.tolist(), "photo": self.photo}
        return {model: Strip(notes, _png(patches)) for model, patches in self.patches.items()}


def thumbnails(patches: Iterable[np.ndarray], side: int) -> np.ndarray:
    """Floats, with mid-grey at 0."""
    return (
        np.array([cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA) for patch in patches], np.float32) - 128
    )


def _png(patches: np.ndarray) -> bytes:
    return cv2.imencode(".png", np.concatenate(list(patches)))[1].tobytes()


def _patches(png: bytes, model: Model, count: int) -> np.ndarray:
    """Raises ValueError unless the PNG is a strip of so many of this network's patches."""
    try:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as strip:
            if strip.size != (model.pixels, model.pixels * count):
                raise ValueError("a lesson's patches have the wrong size")
            pixels = cv2.cvtColor(np.asarray(strip.convert("RGB")), cv2.COLOR_RGB2BGR)
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError("a lesson's patches cannot be read") from error
    return pixels.reshape(count, model.pixels, model.pixels, 3)


def unpacked(subject: Subject, strips: dict[str, Strip]) -> Crops:
    """Raises ValueError, LookupError or the like if they are not those of a lesson."""
    notes = strips[subject.models[0].name].notes
    rings = np.array(notes["rings"], int)
    patches = {m.name: _patches(strips[m.name].png, m, len(rings)) for m in subject.models if m.name in strips}
    stored = {heading: labels for strip in strips.values() for heading, labels in strip.notes["heads"].items()}
    labels = subject.todays_labels(stored)
    for heading, names in labels.items():
        if len(names) != len(rings) or not set(names) <= {HIDDEN, *subject.labels[heading]}:
            raise ValueError("a lesson's labels cannot be read")
    if not set(rings.tolist()) <= set(range(_INNERMOST_RING + 1)):
        raise ValueError("a lesson's places cannot be read")
    return Crops(patches, rings, labels, notes.get("photo", ""))


def stored(profile: Profile, subject: str, lesson: int) -> Crops:
    """Raises StorageError if the lesson is damaged."""
    try:
        return unpacked(subjects()[subject], profile.lessons.strips(lesson))
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise profile.database.damaged(error) from error


def shown(profile: Profile, lesson: Lesson) -> dict[int, tuple[str, np.ndarray]]:
    """The label and the BGR picture of each piece that a lesson teaches, by its row in the lesson.

    A label is a token of the game's notation, or the name of a bonus goal.
    """
    crops = stored(profile, lesson.subject, lesson.id)
    whole_pieces = next(iter(crops.patches.values()))
    return {n: (label, whole_pieces[n]) for n, label in crops.labelled.items()}


def as_data(profile: Profile, lesson: Lesson) -> dict[str, Any] | None:
    """A lesson as JSON data for another owner: its labelled crops, and nothing else of the photo. None if it has none."""
    crops = stored(profile, lesson.subject, lesson.id)
    if not crops.labelled:
        return None
    crops = crops.only(list(crops.labelled))
    return {
        "kind": lesson.subject,
        "source": lesson.source,
        "rows": lesson.rows if lesson.source == "lesson" else [],  # a correction's are of somebody's game
        "rings": crops.rings.tolist(),
        "labels": crops.labels,
        "png": {model: base64.b64encode(_png(patches)).decode() for model, patches in crops.patches.items()},
    }


def from_data(data: object) -> NewLesson:
    """Checks all of what `as_data` gave, and stores nothing. Raises BadInput.

    Adding the same crops twice leaves one lesson in force.
    """
    told = fields.mapping(data, "lesson")
    subject = subjects()[fields.choice(told.get("kind"), "kind", tuple(subjects()))]
    source = fields.choice(told.get("source"), "source", SOURCES)
    rows = [] if told.get("rows") == [] else subject.clean_rows(told.get("rows"))
    listed = fields.listed(told.get("rings"), "rings", 1, MOST_CROPS)
    rings = [fields.whole(ring, "rings", 0, _INNERMOST_RING) for ring in listed]
    labels = {}
    for heading, names in fields.mapping(told.get("labels"), "labels").items():
        allowed = (*subject.labels[fields.choice(heading, "labels", tuple(subject.labels))], HIDDEN)
        names = fields.listed(names, "labels", len(rings), len(rings))
        labels[heading] = [fields.choice(name, "labels", allowed) for name in names]
    pngs = fields.mapping(told.get("png"), "png")
    try:
        patches = {
            model.name: _patches(base64.b64decode(pngs[model.name], validate=True), model, len(rings))
            for model in subject.models
            if model.name in pngs or model is subject.models[0]
        }
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput("A lesson's pictures are damaged, or do not match its labels.") from error
    key = hashlib.sha256(b"".join(strip.tobytes() for strip in patches.values())).hexdigest()[:24]
    crops = Crops(patches, np.array(rings), labels, f"{key} {subject.name} shared")
    if not crops.labelled:
        raise fields.wrong("labels", Phrase("at least one piece"), told.get("labels"))
    return NewLesson(subject.name, rows, source, crops.strips())
